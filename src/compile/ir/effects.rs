//! What running a node reads, writes and risks, which says how far the optimiser may move it.

use super::kind::NodeKind;
use super::magnitude::may_overflow;
use super::node::Node;
use crate::types::Fold;
use crate::vm::Routine;

/// Parts of the state, a bit each. The rules' variables share the bits that are not named here,
/// which only makes the optimiser more careful.
pub type StateParts = u64;
/// Where the pieces stand.
pub const BOARD: StateParts = 1;
/// What kind each piece is, and whose.
pub const IDENTITY: StateParts = 2;
/// What each zone holds.
pub const ZONES: StateParts = 4;
/// The engine's own record of the course of play.
pub const FLOW: StateParts = 8;
/// The registers that hold a move's arguments.
pub const ARGUMENTS: StateParts = 16;
/// All that a rule can touch.
const ALL: StateParts = !ARGUMENTS;

/// What running a node does, besides giving its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    pub reads: StateParts,
    pub writes: StateParts,
    /// What is written only inside a lookahead, and then put back.
    pub lookahead_writes: StateParts,
    /// Whether it matters that the node runs, and how often.
    pub has_side_effects: bool,
    /// Whether the node may meet a fault that follows from its arguments, as dividing by zero does.
    /// Such a node runs even where its value is not needed. Running out of room for lists does not
    /// count, since no rule's meaning rests on where that happens.
    pub may_fault: bool,
    /// Whether the node may end the round.
    pub may_halt: bool,
    /// Whether the node is too slow to work out twice, as a fold, a call or a lookahead is.
    pub is_costly: bool,
}

impl Effects {
    const NONE: Effects = Effects {
        reads: 0,
        writes: 0,
        lookahead_writes: 0,
        has_side_effects: false,
        may_fault: false,
        may_halt: false,
        is_costly: false,
    };

    /// The effects of a step that must run, though it changes nothing that a rule can read.
    const UNSEEN: Effects = Effects::writing(0);

    /// What must be assumed of a def whose body has not been lowered yet.
    pub const OF_ANY_DEF: Effects = Effects {
        reads: ALL,
        may_fault: true,
        is_costly: true,
        ..Effects::NONE
    };

    /// What must be assumed of a procedure whose body has not been lowered yet.
    pub const OF_ANY_PROCEDURE: Effects = Effects {
        writes: ALL,
        has_side_effects: true,
        may_halt: true,
        ..Effects::OF_ANY_DEF
    };

    const fn reading(reads: StateParts) -> Effects {
        Effects {
            reads,
            ..Effects::NONE
        }
    }

    const fn writing(writes: StateParts) -> Effects {
        Effects {
            writes,
            has_side_effects: true,
            ..Effects::NONE
        }
    }

    const fn faulting_if(may_fault: bool) -> Effects {
        Effects {
            may_fault,
            ..Effects::NONE
        }
    }

    const fn with_cost(self) -> Effects {
        Effects {
            is_costly: true,
            ..self
        }
    }

    /// The effects of a whole node, its children included.
    pub(super) fn of(kind: &NodeKind, children: &[Node]) -> Effects {
        let mut effects = kind.own_effects(children);
        for child in children {
            effects = effects.and(child.effects);
        }

        match (kind, children) {
            // The steps are undone, and so is any end of the round that they bring about.
            (NodeKind::Lookahead { .. }, [_, value]) => Effects {
                writes: 0,
                lookahead_writes: effects.all_writes() | FLOW,
                has_side_effects: value.effects.has_side_effects,
                may_halt: false,
                is_costly: true,
                ..effects
            },
            // What is hashed is used up at once.
            (NodeKind::PeekAtPosition, _) => Effects {
                has_side_effects: effects.writes != 0,
                ..effects
            },
            // A fault in the first child is caught.
            (NodeKind::Catch, [_, otherwise]) => Effects {
                may_fault: otherwise.effects.may_fault,
                ..effects
            },
            _ => effects,
        }
    }

    /// The effects of running two nodes.
    pub fn and(self, other: Effects) -> Effects {
        Effects {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            lookahead_writes: self.lookahead_writes | other.lookahead_writes,
            has_side_effects: self.has_side_effects | other.has_side_effects,
            may_fault: self.may_fault | other.may_fault,
            may_halt: self.may_halt | other.may_halt,
            is_costly: self.is_costly | other.is_costly,
        }
    }

    /// What is written at any point, whether for good or inside a lookahead.
    pub fn all_writes(self) -> StateParts {
        self.writes | self.lookahead_writes
    }

    /// Whether there is a lookahead anywhere in the node, or in what it calls.
    pub fn has_lookahead(self) -> bool {
        self.lookahead_writes != 0
    }

    /// Whether the node calls a function that had no body yet, as a def that calls itself does.
    /// Only such a call is taken to read everything.
    pub fn has_unknown_call(self) -> bool {
        self.reads == ALL
    }

    /// Whether running the node can be a fault. A lookahead can put a piece on an occupied cell.
    pub fn is_risky(self) -> bool {
        self.may_fault || self.has_lookahead()
    }

    /// Whether the node may be run early, late, twice or not at all.
    pub fn is_pure(self) -> bool {
        !self.has_side_effects && !self.may_fault
    }
}

impl NodeKind {
    /// What a node of this kind does itself, apart from what its children do.
    pub fn own_effects(&self, children: &[Node]) -> Effects {
        match self {
            NodeKind::Word(_)
            | NodeKind::Set(_)
            | NodeKind::Var(_)
            | NodeKind::Table(_)
            | NodeKind::Less
            | NodeKind::Equal(_)
            | NodeKind::If
            | NodeKind::Let(_)
            | NodeKind::Union
            | NodeKind::Intersection
            | NodeKind::Difference
            | NodeKind::Singleton
            | NodeKind::Contains
            | NodeKind::Any
            | NodeKind::Count
            | NodeKind::First
            | NodeKind::Next
            | NodeKind::StartingWith
            | NodeKind::Shift(_)
            | NodeKind::Flanked
            | NodeKind::Flanking
            | NodeKind::Lookahead { .. }
            | NodeKind::At(_)
            | NodeKind::InCases(_)
            | NodeKind::Once
            | NodeKind::Sequence
            | NodeKind::For(_) => Effects::NONE,

            NodeKind::Load(slot)
            | NodeKind::Gather(slot)
            | NodeKind::Having { array: slot, .. } => Effects::reading(slot.parts),
            // No piece can block a single leap.
            NodeKind::Reach(pattern) if pattern.iter().all(|&(_, range)| range == 1) => {
                Effects::NONE
            }
            NodeKind::Reach(_)
            | NodeKind::Attackers
            | NodeKind::Pinned
            | NodeKind::Suspects
            | NodeKind::AttackersAfter
            | NodeKind::PiecesOn
            | NodeKind::CellsOf => Effects::reading(BOARD),

            NodeKind::Add | NodeKind::Subtract => {
                Effects::faulting_if(may_overflow(self, children))
            }
            NodeKind::Fold(Fold::Sum, _) => {
                Effects::faulting_if(may_overflow(self, children)).with_cost()
            }
            NodeKind::Fold(..) | NodeKind::Spread(_) | NodeKind::Numbers | NodeKind::Catch => {
                Effects::NONE.with_cost()
            }
            NodeKind::Call { effects, .. } => effects.with_cost(),
            NodeKind::Routine(routine) => routine_effects(*routine, children),

            NodeKind::Store(slot) => Effects::writing(slot.parts),
            NodeKind::PutCard => Effects::writing(ZONES),
            NodeKind::PutOnCell | NodeKind::PutPiece => Effects::writing(BOARD | ZONES),
            NodeKind::TrialPut | NodeKind::TrialRemove => Effects::writing(BOARD),
            NodeKind::TrialMake => Effects::writing(BOARD | IDENTITY),
            // Any aside may be played while a question waits.
            NodeKind::Ask(_) => Effects::writing(ALL),
            NodeKind::PeekAtPosition => Effects::reading(BOARD | IDENTITY | ZONES | FLOW),
            NodeKind::RecordPosition => Effects {
                reads: BOARD | ZONES | FLOW,
                ..Effects::writing(FLOW)
            },

            NodeKind::While
            | NodeKind::BeginHash(_)
            | NodeKind::Hash
            | NodeKind::NotePinned(_)
            | NodeKind::MarkDirty(_)
            | NodeKind::Note
            | NodeKind::Offer { .. }
            | NodeKind::OfferShift(..) => Effects::UNSEEN,
            NodeKind::OfferReach(..) => Effects {
                reads: BOARD | ZONES,
                ..Effects::UNSEEN
            },
            NodeKind::Halt => Effects {
                may_halt: true,
                ..Effects::UNSEEN
            },
        }
    }
}

fn routine_effects(routine: Routine, arguments: &[Node]) -> Effects {
    match routine {
        Routine::Pair
        | Routine::Range
        | Routine::Rectangle
        | Routine::Append
        | Routine::Join
        | Routine::Length
        | Routine::Without
        | Routine::NextInList
        | Routine::Sorted
        | Routine::Reversed
        | Routine::ListLess
        | Routine::Nth
        | Routine::SameText
        | Routine::SameTexts
        | Routine::Contains
        | Routine::NumbersIn
        | Routine::LettersIn
        | Routine::Line
        | Routine::LineOf
        | Routine::Distance
        | Routine::Between
        | Routine::Counterpart
        | Routine::Laid
        | Routine::Path
        | Routine::PlaceInList
        | Routine::Member => Effects::NONE,

        Routine::Slide | Routine::Ride | Routine::Pile => Effects::reading(BOARD),
        Routine::Stacked | Routine::NthInZone => Effects::reading(ZONES),
        Routine::Distinct | Routine::DistinctPieces => Effects::reading(BOARD | IDENTITY),
        Routine::Asking => Effects::reading(FLOW),
        // There may be too many things to pick from.
        Routine::CountWithin | Routine::NthWithin | Routine::NthSetWithin | Routine::IsWithin => {
            Effects {
                may_fault: true,
                ..Effects::reading(BOARD | IDENTITY)
            }
        }

        Routine::Multiply => {
            Effects::faulting_if(may_overflow(&NodeKind::Routine(routine), arguments))
        }
        // Dividing the lowest number by -1 overflows.
        Routine::Divide => Effects::faulting_if(matches!(arguments[1].word(), None | Some(0 | -1))),
        Routine::Remainder => Effects::faulting_if(matches!(arguments[1].word(), None | Some(0))),

        Routine::Shuffle | Routine::RemoveCard => Effects::writing(ZONES),
        Routine::RemovePiece | Routine::PutOnPile => Effects::writing(BOARD | ZONES),
        Routine::SetKind | Routine::TrialSetKind | Routine::SetOwner | Routine::Make => {
            Effects::writing(BOARD | IDENTITY)
        }
        Routine::Reset => Effects::writing(ALL),

        Routine::Roll
        | Routine::HashText
        | Routine::HashList
        | Routine::HashTexts
        | Routine::TraceWord
        | Routine::TraceSet
        | Routine::TraceSecretRead => Effects::UNSEEN,
    }
}
