//! Surveys: a look at everything that one seat might try in a position.
//!
//! Play makes just one move at a time, so it seldom shows what a ban forbids, what a waiver allows,
//! or which pieces could have moved.

use super::incident::{Clash, Incident};
use super::monitor::{PlayMonitor, is_in_added_rule};
use crate::compile::Note;
use crate::game::{Deed, Driver};
use crate::model::{Components, KindId, Seat, Site, Type, Word};
use crate::types::{Procedure, Role};
use crate::vm::{Layout, Move, RunResult, Status};

/// A move that a seat might try, with the notes that judging it made.
struct JudgedAttempt<'a> {
    chosen: Move,
    action: &'a Procedure,
    notes: &'a [Note],
}

impl JudgedAttempt<'_> {
    /// The bans that forbid the move, and that no waiver has lifted.
    fn bans(&self) -> impl Iterator<Item = Site> {
        self.notes.iter().filter_map(|note| match note {
            Note::Banned(ban) => Some(*ban),
            _ => None,
        })
    }

    /// Whether the game has a ban of its own on the move, so that added rules make no difference.
    fn is_forbidden_anyway(&self, components: &Components) -> bool {
        self.bans().any(|ban| !is_in_added_rule(components, ban))
    }
}

impl PlayMonitor {
    /// Tries each line of movement for a seat's pieces, and judges each move that it might attempt.
    pub fn survey(&mut self, driver: &mut Driver, seat: Seat) -> RunResult {
        let is_asking = driver.engine.status() == Status::Asking;
        let is_on_turn = !is_asking && driver.decider() == Some(seat);

        self.survey_movement(driver, seat)?;
        if is_on_turn {
            self.note_pieces_on_board(driver, seat);
        }

        self.blocking_bans.clear();
        let build = driver.build.clone();
        let rules = &build.rules;
        let mut notes = Vec::new();
        for chosen in driver.offered(seat, driver.compiled.host.attempts)? {
            let Some(action) = rules.action(chosen.action) else {
                continue;
            };
            if is_asking && action.role != Role::Aside {
                continue;
            }

            notes.clear();
            let deed = driver.judge(seat, &chosen, |note| notes.push(note))?;
            let attempt = JudgedAttempt {
                chosen,
                action,
                notes: &notes,
            };
            self.count_attempt_notes(driver, &attempt);

            if deed == Some(Deed::Legal) {
                self.note_legal_move(driver, &attempt);
                continue;
            }
            self.note_defeated_waivers(driver.components(), &attempt);
            if is_on_turn && action.role == Role::Action {
                self.blocking_bans.extend(attempt.bans());
            }
        }
        Ok(())
    }

    fn survey_movement(&mut self, driver: &mut Driver, seat: Seat) -> RunResult {
        let entry = driver.compiled.host.survey;
        driver.as_seat(seat, |engine| engine.enter(entry, &[]))?;
        self.count_notes(driver);
        driver.engine.trace().clear();
        Ok(())
    }

    fn note_pieces_on_board(&mut self, driver: &Driver, seat: Seat) {
        let owner_cells = driver.compiled.program.layout.owner_cells;
        let cells = driver.engine.set(owner_cells.at(seat.word()));
        for cell in cells.members() {
            if let Some(kind) = kind_on_cell(driver, cell) {
                self.can_move.entry(kind).or_insert(false);
            }
        }
    }

    fn count_attempt_notes(&mut self, driver: &Driver, attempt: &JudgedAttempt) {
        let components = driver.components();
        let is_forbidden_anyway = attempt.is_forbidden_anyway(components);
        let turn_order = driver.build.rules.core.turn_order;

        for &note in attempt.notes {
            // An added ban does nothing where the game has a ban of its own.
            if is_forbidden_anyway
                && let Note::Passed(ban) = note
                && is_in_added_rule(components, ban)
                && attempt.notes.contains(&Note::Banned(ban))
            {
                // Any move is forbidden out of turn, so such a move says nothing about the ban.
                let is_out_of_turn = attempt.bans().any(|other| other.rule == turn_order);
                if !is_out_of_turn {
                    *self.moot_bans.entry(ban).or_default() += 1;
                }
            } else {
                *self.attempt_notes.entry(note).or_default() += 1;
            }
        }
    }

    fn note_legal_move(&mut self, driver: &Driver, attempt: &JudgedAttempt) {
        if let Some(action) = attempt.chosen.action {
            self.legal_actions.insert(action);
        }
        if let Some(kind) = moving_kind(driver, attempt) {
            self.can_move.insert(kind, true);
        }
    }

    /// Notes each added waiver that applied to a move, which another added rule still forbids.
    fn note_defeated_waivers(&mut self, components: &Components, attempt: &JudgedAttempt) {
        if attempt.is_forbidden_anyway(components) {
            return;
        }
        for &(waiver, _) in attempt.action.bans.iter().flat_map(|ban| &ban.waivers) {
            if !is_in_added_rule(components, waiver)
                || !attempt.notes.contains(&Note::Passed(waiver))
            {
                continue;
            }
            for ban in attempt.bans() {
                if ban.rule != waiver.rule {
                    let clash = Clash::Contradicted { waiver, ban };
                    self.incidents.push(Incident::Clash(clash));
                    self.disputed_move = Some(attempt.chosen);
                }
            }
        }
    }
}

/// The kind of piece that a move is made with, if its first argument is a piece or a piece's cell.
fn moving_kind(driver: &Driver, attempt: &JudgedAttempt) -> Option<KindId> {
    if attempt.action.role != Role::Action {
        return None;
    }
    let parameter = attempt.action.picked().next()?;
    let argument = attempt.chosen.arguments[0];
    match parameter.ty {
        Type::CELL => kind_on_cell(driver, argument),
        Type::PIECE => kind_of_piece(driver, argument),
        _ => None,
    }
}

fn kind_on_cell(driver: &Driver, cell: Word) -> Option<KindId> {
    let occupant = Layout::OCCUPANT;
    let piece = driver.engine.word(occupant.at(cell));
    kind_of_piece(driver, piece)
}

fn kind_of_piece(driver: &Driver, piece: Word) -> Option<KindId> {
    let kind_of = driver.compiled.program.layout.kind_of;
    KindId::from_word(driver.engine.word(kind_of.at(piece)))
}
