//! Reads the `=Q` of a move whose action does not pick a kind: the rules either change the piece by
//! themselves, or ask what it becomes. Only trying the move tells which.

use super::short_moves::unmatched;
use super::{Referee, Ruling, Verdict};
use crate::game::notation::{Route, pawn_kind};
use crate::game::{Driver, Error, Refusal};
use crate::model::{KindId, Seat, Sort, Word};
use crate::types::{Builtin, Rules};
use crate::vm::Move;

/// What a move does to the kind of its piece, given the kind that is wanted.
enum Promotion {
    Forced,
    Asked,
    Lacking,
}

impl Referee<'_> {
    /// Holds a legal move to the kind that its piece was said to become.
    pub(super) fn with_promotion(
        &mut self,
        mut ruling: Ruling,
        kind: KindId,
    ) -> Result<Ruling, Error> {
        let Verdict::Legal(chosen) = ruling.verdict else {
            return Ok(ruling);
        };
        match promotion(&mut self.game.driver, ruling.seat, &chosen, kind)? {
            Promotion::Forced => {}
            Promotion::Asked => ruling.further.push(Move::answer(kind.word())),
            Promotion::Lacking => {
                let refusal = Refusal::NoPromotion {
                    attempt: self.game.describer().choice(ruling.seat, &chosen),
                    kind: self.game.driver.components().name(Sort::Kind, kind.word()),
                };
                return Ok(unmatched(ruling.seat, refusal));
            }
        }
        Ok(ruling)
    }
}

fn promotion(
    driver: &mut Driver,
    seat: Seat,
    chosen: &Move,
    kind: KindId,
) -> Result<Promotion, Error> {
    let Some((from, _)) = Route::ends(driver, chosen) else {
        return Ok(Promotion::Lacking);
    };
    let piece = driver.engine.occupant(from.word());
    let old_kind = driver.engine.piece(piece).kind;
    if old_kind == kind.word() {
        return Ok(Promotion::Lacking);
    }

    // Trying the move could tell a secret or foresee a roll, so a Pawn is taken at its word.
    if driver.build.has_secrets() || may_roll(&driver.build.rules, chosen) {
        let is_pawn = pawn_kind(driver.components()).is_some_and(|pawn| pawn.word() == old_kind);
        return Ok(if is_pawn {
            Promotion::Forced
        } else {
            Promotion::Lacking
        });
    }
    let try_move = |driver: &mut Driver| {
        driver.engine.play(chosen)?;
        Ok(promotion_made(driver, seat, piece, kind))
    };
    let peeked = driver.with_scratch_heap(|driver| driver.peek(Some(seat), None, try_move));
    peeked.result.map_err(|fault| driver.build.fault(&fault))
}

fn promotion_made(driver: &Driver, seat: Seat, piece: Word, kind: KindId) -> Promotion {
    if let Some(question) = driver.engine.question()
        && question.player == seat.word()
        && question.sort == Sort::Kind
        && question.options.contains(&kind.word())
    {
        return Promotion::Asked;
    }
    if driver.engine.piece(piece).kind == kind.word() {
        return Promotion::Forced;
    }
    Promotion::Lacking
}

fn may_roll(rules: &Rules, chosen: &Move) -> bool {
    let mut terms = rules.uses_of_whens().terms;
    if let Some(action) = chosen.action {
        terms.extend(rules.uses_of_procedure(rules.actions[action.index()]).terms);
    }
    terms.iter().any(|term| term.is_builtin(Builtin::Random))
}
