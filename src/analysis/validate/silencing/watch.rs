//! Counts the moves that a later rule does not act on.

use std::collections::BTreeMap;

use crate::analysis::validate::roles::TableRole;
use crate::analysis::validate::sample::Moment;
use crate::game::Record;
use crate::model::{ActionId, Seat, Word};
use crate::vm::Status;

/// A share of fewer moves than this means little.
const FEWEST_MOVES: usize = 100;
/// A rule that is silenced for this share of the moves is never heard, but for the odd move.
pub const NEARLY_ALWAYS: f64 = 0.9;
/// A pause in the rules may be a rule's whole point, but not for this share of the moves.
const MOSTLY: f64 = 0.7;

/// Some of the moves of a game. Those that it is gravest to silence sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveGroup {
    All,
    /// The moves of an action that leaves something to choose, as rules are mostly about those.
    Action(ActionId),
    /// The moves of whoever has a role.
    Role(TableRole),
}

/// How many moves of a group were made, and after how many the later rule did not act.
#[derive(Default)]
struct MoveCount {
    made: usize,
    unheard: usize,
    /// The shortest game that ends with a move that went unheard.
    example: Option<Record>,
}

/// Follows the later rule through some games.
pub struct SilenceWatch {
    roles: Vec<TableRole>,
    /// The counts for each group of moves, in the rounds with each number.
    counts: BTreeMap<(MoveGroup, Word), MoveCount>,
    /// Who is making which move, until the later rule has had its chance to act on it.
    pending: Option<(Seat, ActionId)>,
    acts_seen: usize,
}

/// Moves that a later rule does not act on.
pub struct Silence {
    pub group: MoveGroup,
    pub round: Word,
    pub rate: f64,
    pub example: Record,
}

impl SilenceWatch {
    pub fn new(roles: Vec<TableRole>) -> SilenceWatch {
        SilenceWatch {
            roles,
            counts: BTreeMap::new(),
            pending: None,
            acts_seen: 0,
        }
    }

    /// Takes in a moment of a game. `has_acted` says whether the later rule ran in the latest act.
    pub fn see(&mut self, moment: &Moment, has_acted: bool) {
        let driver = &*moment.driver;
        let acts = &driver.record.acts;
        match acts.last() {
            None => self.pending = None,
            Some(act) if acts.len() != self.acts_seen && act.is_move(&driver.build.rules) => {
                self.pending = act.chosen.action.map(|action| (act.seat, action));
            }
            Some(_) => {}
        }
        self.acts_seen = acts.len();
        if !has_acted && driver.engine.status() == Status::Asking {
            return;
        }
        let Some((mover, action)) = self.pending.take() else {
            return;
        };
        // A win stops whatever is running, so the move that ends a round is no evidence.
        if moment.round.victors.is_some() {
            return;
        }

        for group in self.groups_of(moment, mover, action) {
            let count = self.counts.entry((group, moment.round.number)).or_default();
            count.made += 1;
            if has_acted {
                continue;
            }
            count.unheard += 1;
            let known = count.example.as_ref();
            if known.is_none_or(|known| acts.len() < known.acts.len()) {
                count.example = Some(driver.record.clone());
            }
        }
    }

    fn groups_of(&self, moment: &Moment, mover: Seat, action: ActionId) -> Vec<MoveGroup> {
        let mut groups = vec![MoveGroup::All];
        let procedure = moment.driver.build.rules.action(Some(action));
        if procedure.is_some_and(|procedure| procedure.picked().next().is_some()) {
            groups.push(MoveGroup::Action(action));
        }
        let seats = moment.driver.components().players.len();
        for &role in &self.roles {
            if role.holder(moment.round, seats) == Some(mover) {
                groups.push(MoveGroup::Role(role));
            }
        }
        groups
    }

    /// The gravest silence, in the first round that has it.
    pub fn worst_silence(self) -> Option<Silence> {
        let mut silences = Vec::new();
        for ((group, round), count) in self.counts {
            let rate = count.unheard as f64 / count.made as f64;
            let is_silenced = rate >= NEARLY_ALWAYS || group == MoveGroup::All && rate >= MOSTLY;
            if let Some(example) = count.example
                && count.made >= FEWEST_MOVES
                && is_silenced
            {
                silences.push(Silence {
                    group,
                    round,
                    rate,
                    example,
                });
            }
        }
        let silences = silences.into_iter();
        silences.min_by_key(|silence| silence.rate < NEARLY_ALWAYS)
    }
}
