//! Emits the instructions that offer a set of moves.

use super::{Emitter, intern};
use crate::compile::ir::{Node, Offered};
use crate::model::{ActionId, NONE, Offset};
use crate::vm::{Label, OfferSite, Op, Pattern, SetAddress};

/// In a move from one cell to another, the index of the argument that says where to.
const TARGET_ARGUMENT: usize = 1;

impl Emitter<'_, '_> {
    /// Offers a move for each of `members`, which fills the argument numbered `slot`. If `more` is
    /// set, the arguments besides that one and the first two are in the argument registers.
    pub fn emit_offer(
        &mut self,
        offered: Offered,
        slot: usize,
        more: bool,
        [first, second]: [&Node; 2],
        members: &Node,
    ) {
        let first = self.emit_word(first);
        let second = self.emit_word(second);
        let (set, mask) = self.emit_as_intersection(members);
        if more {
            self.push(Op::OfferMore {});
        }
        let mut site = OfferSite {
            slot,
            more,
            ..self.site_of_targets(offered)
        };
        if more || slot != TARGET_ARGUMENT {
            site.pinned = None;
        }
        let offer = self.add_offer_site(offered, site);
        self.push(Op::Offer {
            offer,
            first,
            second,
            set,
            mask,
        });
    }

    /// Offers a move to each of `targets`, from the cell one leap back in a seat's view.
    pub fn emit_offer_shift(
        &mut self,
        offered: Offered,
        leap: Offset,
        targets: &Node,
        seat: &Node,
    ) {
        let shift = intern(&mut self.program.shifts, leap);
        let seat_address = self.emit_word(seat);
        let site = OfferSite {
            shift: Some(shift),
            ..self.site_of_targets(offered)
        };
        let offer = self.add_offer_site(offered, site);

        // If the targets are found by this very leap, the instruction can find them itself.
        if let Some(masked) = self.as_masked_shift(targets)
            && masked.leap == leap
            && masked.seat == seat
        {
            let from = self.emit_set(masked.from);
            let mask = self.emit_set(masked.mask);
            self.push(Op::OfferShift {
                offer,
                from,
                shift,
                seat: seat_address,
                mask,
            });
            return;
        }

        let (set, mask) = self.emit_as_intersection(targets);
        let second = self.word_constant(NONE);
        self.push(Op::Offer {
            offer,
            first: seat_address,
            second,
            set,
            mask,
        });
    }

    /// Offers a move from each of `cells` to each cell of `mask` that a pattern reaches from it.
    pub fn emit_offer_reach(
        &mut self,
        offered: Offered,
        pattern: &Pattern,
        cells: &Node,
        seat: &Node,
        mask: &Node,
    ) {
        let (from, among) = self.emit_as_intersection(cells);
        let seat = self.emit_word(seat);
        let mask = self.emit_set(mask);
        let pattern = intern(&mut self.program.patterns, pattern.clone());
        let site = self.site_of_targets(offered);
        let offer = self.add_offer_site(offered, site);
        self.push(Op::OfferReach {
            offer,
            from,
            among,
            pattern,
            seat,
            mask,
        });
    }

    /// The site for moves from one cell to another, where the offered set holds the cells moved to.
    fn site_of_targets(&mut self, offered: Offered) -> OfferSite {
        let action = offered.action;
        OfferSite {
            action,
            slot: TARGET_ARGUMENT,
            more: false,
            shift: None,
            // The labels are not known until every function has been emitted.
            check: offered.is_checked.then(Label::default),
            play: Label::default(),
            pinned: offered
                .fails_only_if_pinned
                .then(|| self.pinned_cells_of(action)),
        }
    }

    /// Where the machine finds the cells from which an action's moves must be checked.
    pub fn pinned_cells_of(&mut self, action: ActionId) -> SetAddress {
        let entry = self.pinned_cells.entry(action);
        *entry.or_insert_with(|| self.registers.reserve_for_cells(1))
    }
}
