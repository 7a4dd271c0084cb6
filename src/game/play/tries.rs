//! The moves that a seat may try, where `hide` keeps it from knowing which are legal.
//!
//! A list of the legal moves would tell where unseen pieces stand, and what secret rules forbid. So
//! a seat is shown each move that could be legal as far as it can tell. Ranges are worked out on
//! guessed boards, and a ban counts only if it has read no secret.

use std::collections::BTreeSet;

use super::driver::Driver;
use super::veil::Veil;
use crate::compile::Note;
use crate::game::data::Viewer;
use crate::model::{ActionId, Bits, Cell, Item, NONE, Seat, Site, Sort, Word};
use crate::types::Hidden;
use crate::vm::{Layout, Listing, Move, PieceState, RunResult};

/// A move or an aside whose arguments may be in range, as far as a seat can tell.
#[derive(Clone, Copy)]
pub struct Try {
    pub chosen: Move,
    /// The first ban that the seat can see to forbid it.
    pub objection: Option<Site>,
    /// Whether the seat can see that it is legal, if nothing objects.
    pub is_sure: bool,
    /// Whether the seat is shown it.
    pub is_listed: bool,
}

impl Driver {
    /// All that a seat may try, in the order in which it is offered. The position is left as it is.
    pub fn tries(&mut self, seat: Seat) -> RunResult<Vec<Try>> {
        let veil = self.veil(Viewer::Seat(seat));
        let peeked = self.peek(Some(seat), None, |driver| {
            driver.leave_out_rules(veil.rules);
            let known = driver.known_cells(&veil);
            let mut tries = Vec::new();
            for chosen in driver.attempts(seat, &veil, known)? {
                let is_known = driver
                    .cells_named(&chosen)
                    .iter()
                    .all(|&it| known.contains(it));
                tries.push(driver.weigh_try(seat, chosen, is_known));
            }
            Ok(tries)
        });
        peeked.result
    }

    /// The cells of which a seat sees all that is on them, or that nothing is.
    fn known_cells(&self, veil: &Veil) -> Bits {
        let hides_pieces = self.build.rules.hides(Hidden::Pieces);
        let mut known = Bits::EMPTY;
        for cell in self
            .components()
            .every(Sort::Cell)
            .difference(veil.fog)
            .members()
        {
            let top = self.engine.occupant(cell);
            let looks_empty = top == NONE || veil.pieces.contains(top);
            if !(looks_empty && hides_pieces || veil.disguises(top)) {
                known = known.with(cell);
            }
        }
        known
    }

    /// The moves in range on some guessed boards: one with nothing unseen, and one for each cell that
    /// is not known with a stranger on it. Those that name only known cells may need more strangers
    /// than that, and so the true board has a say in them too.
    fn attempts(&mut self, seat: Seat, veil: &Veil, known: Bits) -> RunResult<Vec<Move>> {
        let mut attempts = self.in_range()?;
        let unknown = self.components().every(Sort::Cell).difference(known);
        if unknown.is_empty() {
            return Ok(attempts);
        }
        attempts.retain(|chosen| !self.names_any(chosen, unknown));

        let true_position = self.state();
        self.clear_unseen(seat, veil)?;
        let mut guessed: BTreeSet<Move> = attempts.into_iter().collect();
        guessed.extend(self.guessed_attempts(seat, veil, Bits::EMPTY));
        let stranger = self.stranger_to(seat);
        if let Some(spare) = self.spare_piece(stranger) {
            let empty = self.engine.set(Layout::EMPTY);
            for cell in unknown.intersection(empty).members() {
                self.engine
                    .rearrange(spare, PieceState { cell, ..stranger })?;
                let mut found = self.guessed_attempts(seat, veil, unknown.without(cell));
                found.retain(|it| {
                    !self
                        .things_named(it)
                        .any(|named| named == (Sort::Piece, spare))
                });
                guessed.extend(found);
            }
        }
        self.engine.restore(&true_position);
        Ok(guessed.into_iter().collect())
    }

    /// The moves in range that name none of some cells. The guess is wrong about any cell that it would
    /// bring out of the fog, and so about a move to it or over it. A fault may be its own doing.
    fn guessed_attempts(&mut self, seat: Seat, veil: &Veil, avoided: Bits) -> Vec<Move> {
        let peeked = self.peek(Some(seat), None, Driver::in_range);
        let mut attempts = peeked.result.unwrap_or_default();
        attempts.retain(|chosen| !self.names_any(chosen, avoided));
        if !veil.fog.is_empty() {
            let wrong = veil.fog.difference(self.veil(Viewer::Seat(seat)).fog);
            attempts.retain(|chosen| {
                !self.names_any(chosen, wrong) && !self.crosses_any(chosen, wrong)
            });
        }
        attempts
    }

    fn crosses_any(&self, chosen: &Move, cells: Bits) -> bool {
        let [from, to, ..] = self.cells_named(chosen)[..] else {
            return false;
        };
        let board = &self.components().board;
        let crossed = board.between(Cell::new(from as usize), Cell::new(to as usize));
        crossed.iter().any(|cell| cells.contains(cell.word()))
    }

    fn in_range(&mut self) -> RunResult<Vec<Move>> {
        match self.compiled.host.attempts {
            Some(entry) => self.engine.offered(entry, Listing::Usual),
            None => Ok(Vec::new()),
        }
    }

    fn names_any(&self, chosen: &Move, cells: Bits) -> bool {
        self.cells_named(chosen)
            .into_iter()
            .any(|cell| cells.contains(cell))
    }

    /// A piece that is not on the board, to stand for one that may be.
    fn spare_piece(&mut self, like: PieceState) -> Option<Word> {
        let mut pieces = 0..self.engine.pieces_made();
        let is_spare = |piece| self.engine.piece(piece).cell == NONE;
        let is_out_of_play = |piece| is_spare(piece) && self.zone_of(Item::Piece, piece) == NONE;
        let found = pieces.clone().find(|&it| is_out_of_play(it));
        let found = found.or_else(|| pieces.find(|&it| is_spare(it)));
        found.or_else(|| self.engine.make_piece(like.kind, like.owner))
    }

    /// Asks the bans about a move. The rules that the seat does not know must have been left out.
    pub fn weigh_try(&mut self, seat: Seat, chosen: Move, is_in_range: bool) -> Try {
        let hides_rules = self.build.rules.hides(Hidden::Rules);
        let mut weighed = Try {
            chosen,
            objection: None,
            is_sure: is_in_range && !hides_rules,
            is_listed: true,
        };
        let Some((action, &entry)) = chosen
            .action
            .and_then(|it| Some((it, self.compiled.host.objections.get(&it)?)))
        else {
            return weighed;
        };
        // Cards and variables are not hidden by `hide`, and a move may depend on them as ever.
        let watcher = self.build.rules.hides_board().then_some(seat);
        let peeked = self.peek(Some(seat), watcher, |it| {
            it.engine.enter(entry, &chosen.arguments)
        });
        weighed.is_sure &= !peeked.has_read_secret();

        let mut has_read_secret = false;
        let mut is_of_ban = false;
        for noted in peeked.notes {
            has_read_secret |= noted.has_read_secret;
            match noted.note {
                Note::NextBan => {
                    has_read_secret = false;
                    is_of_ban = true;
                }
                Note::Banned(site) if !has_read_secret => {
                    weighed.objection = Some(site);
                    // A secret rule may have waived the ban, and a fine is how one finds out.
                    weighed.is_listed = hides_rules && is_of_ban && self.is_punished(seat, action);
                    break;
                }
                _ => {}
            }
        }
        weighed
    }

    /// Whether anything would come of a forbidden attempt at an action.
    pub fn is_punished(&mut self, seat: Seat, action: ActionId) -> bool {
        let entry = self.compiled.host.refused;
        let peeked = self.peek(Some(seat), None, |it| {
            it.engine.enter(entry, &[action.word(), NONE])
        });
        let mut notes = peeked.notes.iter().map(|noted| noted.note);
        notes.any(|note| {
            matches!(
                note,
                Note::Announced | Note::Narrated(_) | Note::CardMoved | Note::PieceMoved
            )
        })
    }
}
