//! Finds the moves that a text stands for by a `spell` of the rules.

use super::interpreting::Actors;
use super::refusing::{own_choices, quoted_part};
use super::short_moves::unmatched;
use super::{Referee, Ruling};
use crate::game::notation::{
    DeclaredSpelling, SquareNumbers, TypedText, conceivable_moves, declared_spellings,
    fixed_spelling, spell, spelt_marks, stops_in, without_marks,
};
use crate::game::{Error, Refusal};
use crate::model::Seat;
use crate::vm::Move;

impl Referee<'_> {
    /// Rules on the open moves and asides that are spelt so.
    pub(super) fn rule_on_open_spellings(
        &mut self,
        text: &str,
        actors: Actors,
    ) -> Result<Vec<Ruling>, Error> {
        if self.game.build().rules.spellings.is_empty() {
            return Ok(Vec::new());
        }
        let mut rulings = Vec::new();
        let asides = self.game.open_asides(actors.speaker);
        for chosen in self.moves_spelt(text, actors.speaker, &asides) {
            rulings.push(self.rule_on(actors.speaker, chosen)?);
        }
        let bare = without_marks(&mut self.game.driver, text);
        let legal = self.own_moves(actors.mover);
        for chosen in self.moves_spelt(bare, actors.mover, &legal) {
            rulings.push(self.rule_on(actors.mover, chosen)?);
        }
        Ok(rulings)
    }

    /// Rules on a move that is spelt so but is not listed: one that a ban forbids, or else the only
    /// one that there could be.
    pub(super) fn rule_on_closed_spellings(
        &mut self,
        text: &str,
        actors: Actors,
    ) -> Result<Option<Ruling>, Error> {
        let mut conceivable = conceivable_moves(&self.game.driver);
        conceivable.retain(|chosen| self.maker_of(chosen, actors) == Some(actors.mover));
        let spelt = self.moves_spelt(text, actors.mover, &conceivable);
        let is_alone = spelt.len() == 1 && fixed_spelling(&self.game.driver, text).is_none();

        // A seat that is not on turn has no list, but the rules may let it move.
        let mut legal = Vec::new();
        let mut refused = None;
        for chosen in spelt {
            let ruling = self.rule_on(actors.mover, chosen)?;
            if ruling.is_legal() {
                legal.push(ruling);
            } else if refused.is_none() && (is_alone || ruling.is_banned()) {
                refused = Some(ruling);
            }
        }
        self.check_unambiguous(text, &legal)?;
        Ok(legal.into_iter().next().or(refused))
    }

    /// Refuses a text that is no move here, if it is plainly one in other positions.
    pub(super) fn rule_on_unused_spelling(&mut self, text: &str, seat: Seat) -> Option<Ruling> {
        if self.game.is_asking() {
            return None;
        }
        let driver = &mut self.game.driver;
        let site = fixed_spelling(driver, text);
        let is_numbered_move =
            !stops_in(text).is_empty() && matches!(SquareNumbers::of(driver), Ok(Some(_)));
        if site.is_none() && !is_numbered_move {
            return None;
        }
        let refusal = Refusal::NotOpen {
            text: quoted_part(text),
            rule: site.and_then(|site| driver.build.cause(site)),
            open: own_choices(self.game, seat, &self.game.legal),
        };
        Some(unmatched(seat, refusal))
    }

    /// If an option would make a refused text a legal move, the error's hint says so.
    pub(super) fn with_option_hint(&mut self, error: Error, text: &str, seat: Seat) -> Error {
        let legal = self.own_moves(seat);
        let bare = without_marks(&mut self.game.driver, text);
        for spelling in self.spellings_like(bare, seat, &legal) {
            let Some(option) = spelling.needs else {
                continue;
            };
            let name = &self.game.build().rules.options[option.index()].name;
            let meant = spell(&self.game.driver, &spelling.chosen);
            return error.with_hint(&format!(
                "with the option `{name}=yes`, `{bare}` means {meant}"
            ));
        }
        error
    }

    /// The legal moves of a seat. It has none while another is on turn, or a question waits.
    pub(super) fn own_moves(&self, seat: Seat) -> Vec<Move> {
        if self.game.decider() != Some(seat) || self.game.is_asking() {
            return Vec::new();
        }
        self.game.legal.clone()
    }

    fn moves_spelt(&mut self, text: &str, seat: Seat, moves: &[Move]) -> Vec<Move> {
        let mut spellings = self.spellings_like(text, seat, moves);
        spellings.retain(|spelling| spelling.needs.is_none());
        let typed = TypedText::new(text);
        let closeness = |spelling: &DeclaredSpelling| typed.closeness_to(&spelling.text);
        let best = spellings.iter().map(closeness).min().flatten();
        spellings.retain(|spelling| closeness(spelling) == best);

        let mut found: Vec<Move> = spellings.iter().map(|spelling| spelling.chosen).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn spellings_like(&mut self, text: &str, seat: Seat, moves: &[Move]) -> Vec<DeclaredSpelling> {
        let typed = TypedText::new(text);
        let mut spellings = declared_spellings(&mut self.game.driver, seat, moves);
        spellings.retain(|spelling| typed.closeness_to(&spelling.text).is_some());

        let marks = spelt_marks(&self.game.build().rules);
        let mark_of = |text: &str| text.chars().next_back().filter(|last| marks.contains(last));
        spellings.retain(|spelling| mark_of(&spelling.text) == mark_of(text));
        spellings
    }
}
