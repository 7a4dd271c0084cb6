//! What the explorer aims for, and how near a position has come to each aim.
//!
//! Each condition should hold and fail, and each comparison should be met exactly and missed by one
//! on either side. The *distance* from such a goal is how far the two sides were from it.

use rustc_hash::FxHashMap;

use crate::compile::{Measure, Note};
use crate::game::Driver;
use crate::model::{Span, Word, ids};
use crate::types::Rules;
use crate::vm::TraceItem;

ids! {
    /// A goal, among those of one explorer.
    GoalId,
}

/// What should happen at some place in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aim {
    /// The hook runs, or the ban, the waiver or the line of movement applies.
    Applies,
    Holds,
    Fails,
    /// The first side of the comparison is this much more than the second.
    Gap(Measure, Word),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Goal {
    pub span: Span,
    pub aim: Aim,
    /// The hook that should end the round at that very moment, so that two endings meet.
    pub ending: Option<Span>,
}

/// The gaps that lie at the boundary of a comparison.
fn gaps_of(measure: Measure) -> &'static [Word] {
    match measure {
        Measure::Nothing => &[],
        Measure::Order | Measure::Equality => &[-1, 0, 1],
        Measure::Size => &[0, 1, 2],
    }
}

/// Every goal that has been thought of.
#[derive(Default)]
pub struct Goals {
    list: Vec<Goal>,
    ids: FxHashMap<Goal, GoalId>,
}

impl Goals {
    pub fn get(&self, id: GoalId) -> Goal {
        self.list[id.index()]
    }

    pub fn all(&self) -> impl Iterator<Item = Goal> {
        self.list.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    fn id_of(&mut self, goal: Goal) -> GoalId {
        *self.ids.entry(goal).or_insert_with(|| {
            self.list.push(goal);
            GoalId::new(self.list.len() - 1)
        })
    }
}

/// The goals that one note of a program bears on.
#[derive(Default)]
struct NoteGoals {
    on_holding: Option<GoalId>,
    on_failing: Option<GoalId>,
    gaps: Vec<(Word, GoalId)>,
    /// Whether it is a comparison in the head of a `when`, where endings stand.
    is_in_when: bool,
}

/// How near the last position came to each goal that it has a bearing on.
#[derive(Default)]
pub struct Distances {
    by_goal: Vec<Option<u32>>,
    touched: Vec<GoalId>,
}

impl Distances {
    pub fn get(&self, goal: GoalId) -> Option<u32> {
        self.by_goal.get(goal.index()).copied().flatten()
    }

    pub fn iter(&self) -> impl Iterator<Item = (GoalId, u32)> {
        let touched = self.touched.iter();
        touched.filter_map(|&goal| Some((goal, self.get(goal)?)))
    }

    fn clear(&mut self) {
        for goal in self.touched.drain(..) {
            self.by_goal[goal.index()] = None;
        }
    }

    fn lower(&mut self, goal: GoalId, distance: u32) {
        if self.by_goal.len() <= goal.index() {
            self.by_goal.resize(goal.index() + 1, None);
        }
        match &mut self.by_goal[goal.index()] {
            Some(known) => *known = distance.min(*known),
            unknown => {
                *unknown = Some(distance);
                self.touched.push(goal);
            }
        }
    }
}

/// Turns the notes of one program into distances.
pub struct GoalReader {
    by_note: Vec<NoteGoals>,
    /// Each goal of a comparison in a `when`, with its distance when it was last worked out. An
    /// ending keeps the older ones from being looked at, so this is all that is known of them.
    last_in_whens: Vec<(GoalId, u32)>,
}

impl GoalReader {
    pub fn new(driver: &Driver, goals: &mut Goals) -> GoalReader {
        let in_whens = conditions_in_whens(&driver.build.rules);
        let mut by_note = Vec::new();
        for note in &driver.compiled.notes {
            let mut goal_at = |span, aim| {
                goals.id_of(Goal {
                    span,
                    aim,
                    ending: None,
                })
            };
            let mut of_note = NoteGoals::default();
            match *note {
                Note::Passed(site) => of_note.on_holding = Some(goal_at(site.span, Aim::Applies)),
                Note::Branch(span, measure) => {
                    of_note.on_holding = Some(goal_at(span, Aim::Holds));
                    of_note.on_failing = Some(goal_at(span, Aim::Fails));
                    for &gap in gaps_of(measure) {
                        of_note
                            .gaps
                            .push((gap, goal_at(span, Aim::Gap(measure, gap))));
                    }
                    of_note.is_in_when = in_whens.contains(&span);
                }
                _ => {}
            }
            by_note.push(of_note);
        }
        GoalReader {
            by_note,
            last_in_whens: Vec::new(),
        }
    }

    /// Takes the driver's notes, and leaves in `distances` what they say.
    pub fn read(&mut self, driver: &mut Driver, goals: &mut Goals, distances: &mut Distances) {
        distances.clear();
        let mut running_hooks = Vec::new();
        let mut ending = None;
        let mut in_whens = Vec::new();

        let is_note = |item: &TraceItem| matches!(item, TraceItem::Note(_));
        for noted in driver.engine.trace().split_inclusive(is_note) {
            let [values @ .., TraceItem::Note(id)] = noted else {
                continue;
            };
            match driver.compiled.notes[*id as usize] {
                Note::Enter(site) => running_hooks.push(site.span),
                Note::Leave => drop(running_hooks.pop()),
                Note::Won => ending = running_hooks.last().copied(),
                _ => {}
            }
            let of_note = &self.by_note[*id as usize];
            of_note.measure(values, distances);
            if of_note.is_in_when {
                in_whens.extend(of_note.gaps.iter().map(|&(_, goal)| goal));
            }
        }
        driver.engine.trace().clear();

        for goal in in_whens {
            self.last_in_whens.retain(|&(known, _)| known != goal);
            self.last_in_whens
                .extend(distances.get(goal).map(|distance| (goal, distance)));
        }
        if ending.is_some() {
            for (goal, distance) in self.last_in_whens.drain(..) {
                let together = Goal {
                    ending,
                    ..goals.get(goal)
                };
                distances.lower(goals.id_of(together), distance);
            }
        }
    }

    /// Forgets the game that was being read.
    pub fn restart(&mut self) {
        self.last_in_whens.clear();
    }
}

impl NoteGoals {
    /// A note with no values stands for something that has applied.
    fn measure(&self, values: &[TraceItem], distances: &mut Distances) {
        let has_held = values.first().is_none_or(|value| value.word() != 0);
        let reached = if has_held {
            self.on_holding
        } else {
            self.on_failing
        };
        if let Some(goal) = reached {
            distances.lower(goal, 0);
        }
        if let [_, first, second] = values {
            let gap = first.word().saturating_sub(second.word());
            for &(wanted, goal) in &self.gaps {
                distances.lower(goal, gap.abs_diff(wanted));
            }
        }
    }
}

/// Where the conditions in the heads of `when`s are written, with their parts.
fn conditions_in_whens(rules: &Rules) -> Vec<Span> {
    let terms = rules.whens.iter().flat_map(|when| when.condition.all());
    terms.filter_map(|term| term.span).collect()
}
