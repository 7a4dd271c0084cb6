//! Finds the moves that a text in algebraic stands for.
//!
//! Each piece that fits the text is tried for the seat that speaks, so no other seat's legal moves
//! are looked at, and a move that is forbidden is refused by its ban.

use super::refusing::own_choices;
use super::{Referee, Ruling, Verdict};
use crate::game::notation::{Route, ShortMove, is_capture, pawn_kind, short_moves};
use crate::game::{Error, Refusal};
use crate::model::{Cell, KindId, NONE, Seat, Sort, Type};
use crate::vm::Move;

/// What the ways to understand a text have come to.
#[derive(Default)]
struct Findings {
    /// The rulings on moves whose piece does go where the text says.
    fitting: Vec<Ruling>,
    /// Why there are no such moves.
    misses: Vec<Ruling>,
}

impl Referee<'_> {
    /// If the text has another meaning, only a form that is plainly algebraic counts, so that an
    /// illegal `b2c3` is never played by a Bishop.
    pub(super) fn rule_on_algebraic(
        &mut self,
        text: &str,
        seat: Seat,
        has_other_meaning: bool,
    ) -> Result<Vec<Ruling>, Error> {
        if self.game.is_asking() {
            return Ok(Vec::new());
        }
        let components = self.game.driver.components();
        let board = &components.board;
        let forms = short_moves(components, text).into_iter();
        let (mut standard, mut loose): (Vec<_>, Vec<_>) = forms.partition(|form| form.is_standard);
        if has_other_meaning {
            let has_pawns = pawn_kind(components).is_some();
            standard.retain(|form| form.kind.is_some() || has_pawns && form.row.is_none());
        }
        if has_other_meaning || standard.iter().any(|form| form.is_pawn_capture(board)) {
            loose.clear();
        }

        let mut findings = Findings::default();
        for forms in [standard, loose] {
            for form in &forms {
                self.add_findings(form, seat, &mut findings)?;
            }
            if !findings.fitting.is_empty() {
                return Ok(findings.fitting);
            }
        }
        findings.misses.truncate(1);
        Ok(findings.misses)
    }

    fn add_findings(
        &mut self,
        form: &ShortMove,
        seat: Seat,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let Some(candidates) = self.candidates(form, seat) else {
            return self.add_promotions(form, seat, findings);
        };
        let mut out_of_reach = Vec::new();
        let mut misdescribed = None;
        for (route, chosen) in candidates {
            let ruling = self.rule_on(seat, chosen)?;
            if let Verdict::OutOfRange(_, index) = ruling.verdict
                && index <= route.to
            {
                if index == route.to {
                    out_of_reach.push(ruling);
                }
            } else if self.agrees_on_capture(form, seat, &chosen) {
                findings.fitting.push(ruling);
            } else {
                misdescribed = Some(chosen);
            }
        }

        let miss = match misdescribed {
            Some(chosen) if form.takes => {
                let attempt = self.game.describer().choice(seat, &chosen);
                unmatched(seat, Refusal::NothingToTake(attempt))
            }
            None if out_of_reach.len() == 1 => out_of_reach.remove(0),
            Some(_) | None => unmatched(seat, self.why_none_goes(form, seat)),
        };
        findings.misses.push(miss);
        Ok(())
    }

    /// For a text that ends with a kind, where no action picks one.
    fn add_promotions(
        &mut self,
        form: &ShortMove,
        seat: Seat,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let Some(kind) = form.promotion(self.game.driver.components()) else {
            return Ok(());
        };
        let unpromoted = ShortMove {
            rest: String::new(),
            ..form.clone()
        };
        let mut found = Findings::default();
        self.add_findings(&unpromoted, seat, &mut found)?;
        for ruling in found.fitting {
            findings.fitting.push(self.with_promotion(ruling, kind)?);
        }
        findings.misses.extend(found.misses);
        Ok(())
    }

    /// The kind that must move. With no letter it is the Pawn, unless the piece's cell is given.
    fn moving_kind(&self, form: &ShortMove) -> Option<KindId> {
        let components = self.game.driver.components();
        if form.kind.is_some() || form.origin(&components.board).is_some() {
            return form.kind;
        }
        pawn_kind(components)
    }

    /// The moves of each piece that fits. There is no list at all if no action is written so.
    fn candidates(&self, form: &ShortMove, seat: Seat) -> Option<Vec<(Route, Move)>> {
        let driver = &self.game.driver;
        let origins = self.origins(form);
        let mut candidates = None;
        for action in driver.build.actions() {
            let Some(route) = Route::of(action) else {
                continue;
            };
            for unstarted in route.moves_to(driver, action, form.to, &form.rest) {
                let list: &mut Vec<_> = candidates.get_or_insert_default();
                for &cell in &origins {
                    let chosen = route.starting_at(driver, unstarted, cell);
                    let filled = self.filled_in(chosen, seat).into_iter();
                    list.extend(filled.map(|chosen| (route, chosen)));
                }
            }
        }
        candidates
    }

    fn origins(&self, form: &ShortMove) -> Vec<Cell> {
        let driver = &self.game.driver;
        let board = &driver.components().board;
        let kind = self.moving_kind(form);
        let mut origins = Vec::new();
        for cell in board.cells() {
            let occupant = driver.engine.occupant(cell.word());
            if occupant == NONE || !form.allows_origin(board, cell) {
                continue;
            }
            if kind.is_none_or(|kind| kind.word() == driver.engine.piece(occupant).kind) {
                origins.push(cell);
            }
        }
        origins
    }

    /// The seat's legal moves that differ only in what the text leaves out, such as which die is
    /// used, or else the move itself. A kind is never filled in, since a promotion must be said.
    fn filled_in(&self, chosen: Move, seat: Seat) -> Vec<Move> {
        let driver = &self.game.driver;
        let mut gaps = Vec::new();
        for (index, ty) in driver.types_of(&chosen).enumerate() {
            if chosen.arguments[index] == NONE && ty != Type::One(Sort::Kind) {
                gaps.push(index);
            }
        }
        if gaps.is_empty() || driver.decider() != Some(seat) {
            return vec![chosen];
        }

        let mut filled = Vec::new();
        for &legal in &self.game.legal {
            let mut with_gaps = legal;
            for &index in &gaps {
                with_gaps.arguments[index] = NONE;
            }
            if with_gaps == chosen {
                filled.push(legal);
            }
        }
        if filled.is_empty() {
            filled.push(chosen);
        }
        filled
    }

    /// A capture may leave its `x` out, but a cell alone is never a Pawn's capture from the side.
    fn agrees_on_capture(&mut self, form: &ShortMove, seat: Seat, chosen: &Move) -> bool {
        let is_cell_alone = form.kind.is_none() && form.column.is_none() && form.row.is_none();
        let is_pawn_step = is_cell_alone && self.moving_kind(form).is_some();
        let driver = &mut self.game.driver;
        if form.takes {
            return is_capture(driver, seat, chosen);
        }
        let board = &driver.components().board;
        let ends = Route::ends(driver, chosen);
        let keeps_file =
            ends.is_some_and(|(from, to)| board.address(from).column == board.address(to).column);
        !is_pawn_step || keeps_file || !is_capture(driver, seat, chosen)
    }

    fn why_none_goes(&self, form: &ShortMove, seat: Seat) -> Refusal {
        let driver = &self.game.driver;
        let components = driver.components();
        let board = &components.board;
        let kind = self.moving_kind(form);
        let kind = kind.map(|kind| components.kinds[kind.index()].name.clone());

        if let Some(origin) = form.origin(board) {
            let cell = board.name(origin);
            let occupant = driver.engine.occupant(origin.word());
            let Some(piece) = self.game.describer().piece(occupant) else {
                return Refusal::NoPiece(cell);
            };
            if piece.owner != Some(seat) {
                return Refusal::NotYourPiece { seat, piece, cell };
            }
            if let Some(named) = kind.clone()
                && named != piece.kind
            {
                return Refusal::WrongKind { piece, cell, named };
            }
        }

        let column = form
            .column
            .map(|column| &board.names.columns[column as usize]);
        let row = form.row.map(|row| &board.names.rows[row as usize]);
        let from = match (column, row) {
            (Some(column), Some(row)) => Some(format!("{column}{row}")),
            (Some(column), None) => Some(format!("file {column}")),
            (None, Some(row)) => Some(format!("rank {row}")),
            (None, None) => None,
        };
        let mut arriving = self.game.legal.clone();
        arriving.retain(|chosen| Route::ends(driver, chosen).is_some_and(|(_, to)| to == form.to));
        Refusal::NoneCanGo {
            seat,
            kind,
            from,
            to: board.name(form.to),
            open: own_choices(self.game, seat, &arriving),
        }
    }
}

pub fn unmatched(seat: Seat, refusal: Refusal) -> Ruling {
    Ruling::new(seat, Verdict::Unmatched(Box::new(refusal)))
}
