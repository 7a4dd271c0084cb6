//! Rules that never apply, and pieces that never move.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Case;
use super::sample::Sample;
use super::watcher::Seen;
use crate::analysis::conditions::{Gate, Kind, gates};
use crate::analysis::explorer::Style;
use crate::analysis::test_blocks::reached_by_tests;
use crate::compile::Note;
use crate::model::{KindId, Problem, Site, Type, counted, limits};
use crate::types::{Builtin, Term, TermKind};

/// How far to look for something that has not come up.
const MOST_WORK: u64 = 150_000_000;
/// A part of a condition that has failed this often, each time that all the parts before it held, is not just unlucky.
const CHANCES: u64 = 2000;
/// The same, for a ban that has held only where the move was forbidden anyway.
const MOOT_TIMES: u64 = 100;
/// Rules that are very slow leave too small a sample to call a piece immobile.
const FEWEST_MOVES: u64 = 2000;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Doubt {
    /// Nothing has set it off.
    Unasked,
    Rare,
    Never,
    Impossible,
}

impl Case<'_> {
    pub(super) fn unreached(&self, sample: &mut Sample) -> Vec<Problem> {
        let all = gates(&self.game.build.rules);
        let mut gates = all.clone();
        let optional = self.optional();
        gates.retain(|gate| {
            self.is_judged(gate.site) && !gate.hears_typing && !optional.contains(&gate.site)
        });
        let (impossible, mut open): (Vec<_>, Vec<_>) = gates
            .into_iter()
            .partition(|gate| sample.runner.compiled.impossible.contains(&gate.site));
        // What stands within something impossible needs no word of its own.
        open.retain(|gate| {
            gate.kind.is_noted()
                && !impossible
                    .iter()
                    .any(|outer| Some(outer.site) == gate.within)
        });
        // What a newer hook keeps from running has a finding of its own.
        open.retain(|gate| {
            !sample
                .sightings
                .keys()
                .any(|seen| matches!(seen, Seen::Overruled { older, .. } if *older == gate.site))
        });
        keep_unreached(&mut open, sample);
        if !open.is_empty() {
            let reached = reached_by_tests(self.game, &self.files, self.settled.is_some());
            open.retain(|gate| {
                !reached.contains(&self.game.build.set.sources.place(gate.site.span))
            });
        }
        while !(open.is_empty() && self.immobile(sample).is_empty()) && sample.work() < MOST_WORK {
            sample.explore();
            // Most play is like this, and it is quick.
            let enough = sample.work() + MOST_WORK / 20;
            while sample.work() < enough {
                sample.play(Style::Careful, 1);
            }
            keep_unreached(&mut open, sample);
        }
        let immobile = self.immobile(sample);
        open.retain(
            |gate| !matches!(gate.kind, Kind::Movement(Some(kind)) if immobile.contains(&kind)),
        );
        let totals = sample.watcher.totals(&sample.runner);
        // In a rule that does other things, a ban that is never needed is only caution.
        let is_live = |gate: &Gate| {
            totals
                .get(&Note::Passed(gate.site))
                .is_some_and(|&times| times > 0)
        };
        open.retain(|gate| {
            !totals.contains_key(&Note::Missed(gate.site, limits::NESTING))
                || !all
                    .iter()
                    .any(|other| other.site.rule == gate.site.rule && is_live(other))
        });
        let doubts = open
            .iter()
            .map(|gate| (gate, doubt(gate, &totals)))
            .filter(|(gate, doubt)| gate.within.is_none() || *doubt != Doubt::Unasked);
        let mut by_rule = BTreeMap::<_, Vec<_>>::new();
        for (gate, doubt) in doubts.chain(impossible.iter().map(|gate| (gate, Doubt::Impossible))) {
            by_rule
                .entry(
                    gate.site
                        .rule
                        .ok_or(if let Kind::Movement(kind) = gate.kind {
                            Ok(kind)
                        } else {
                            Err(gate.site)
                        }),
                )
                .or_default()
                .push((gate, doubt));
        }
        let played = format!(
            "{} ({})",
            counted(sample.games as usize, "game"),
            counted(sample.moves as usize, "move")
        );
        let stuck = immobile
            .into_iter()
            .map(|kind| self.never_moves(kind, &played));
        by_rule
            .into_values()
            .map(|gates| self.never_applies(gates, &totals, &played))
            .chain(stuck)
            .collect()
    }

    /// The lines that depend on an option, a variant or a given position, and so may apply at another table.
    fn optional(&self) -> HashSet<Site> {
        let rules = &self.game.build.rules;
        let is_optional = |term: &Term| {
            rules.all_used_by(term).iter().any(|term| {
                matches!(
                    *term.kind,
                    TermKind::Option(_)
                        | TermKind::Changed(_)
                        | TermKind::Builtin(Builtin::PositionGiven, _)
                ) && term.ty != Type::PLAYER
            })
        };
        let lines = rules
            .lines()
            .into_iter()
            .filter(|line| self.is_judged(line.site));
        lines
            .filter(|line| line.terms.iter().any(|term| is_optional(term)))
            .map(|line| line.site)
            .collect()
    }

    fn never_applies(
        &self,
        mut dead: Vec<(&Gate, Doubt)>,
        totals: &HashMap<Note, u64>,
        played: &str,
    ) -> Problem {
        dead.sort_by(|a, b| {
            b.1.partial_cmp(&a.1)
                .unwrap_or(std::cmp::Ordering::Equal)
                .then(a.0.site.cmp(&b.0.site))
        });
        let (gate, doubt) = dead[0];
        let is_live = |other: &Gate| {
            other.site.rule == gate.site.rule
                && totals
                    .get(&Note::Passed(other.site))
                    .is_some_and(|&times| times > 0)
        };
        let all = gates(&self.game.build.rules);
        let is_part = all.iter().any(|other| {
            is_live(other) && dead.iter().all(|(gate, _)| !gate.is_all_of(other.site))
        });
        let subject = match (gate.site.rule, gate.ends_round) {
            (None, _) => "this".into(),
            (_, true) => format!("this ending of {}", self.name(gate.site)),
            _ if is_part => format!("this part of {}", self.name(gate.site)),
            _ => self.name(gate.site),
        };
        let table = if self.game.build.set.has_range_of_players() {
            format!(" at a table of {}", self.game.seats().len())
        } else {
            String::new()
        };
        let (verb, prove) = (
            gate.kind.verb(),
            "a `test` in which it applies shows that it can",
        );
        let is_after = self
            .game
            .build
            .set
            .sources
            .text(gate.within.unwrap_or(gate.site).span)
            .starts_with("after");
        let too_late = if is_after {
            " (`after` sees the game once the thing has been done, and `instead of` sees it before)"
        } else {
            ""
        };
        let problem = match doubt {
            Doubt::Unasked if let (None, Kind::Movement(Some(kind))) = (gate.site.rule, gate.kind) => {
                let name = &self.game.components().kinds[kind.index()].name;
                Problem::new(format!("the piece `{name}` is never used: none stood on the board in {played}"))
                    .hint("draw its letter on the `board`, or let a rule make one")
                    .warning()
            }
            Doubt::Impossible => Problem::new(format!("{subject} never applies{table}: {}", gate.kind.why_impossible()))
                .hint("look for parts that rule each other out, or for something that this game does not have")
                .warning(),
            Doubt::Rare => {
                Problem::new(format!("{subject} is rare: it did not come up in {played}, though parts of its condition did"))
                    .hint(prove)
                    .note()
            }
            Doubt::Never | Doubt::Unasked => Problem::new(format!(
                "{subject} never applies{table}: in {played}, {}",
                if doubt == Doubt::Never { verb } else { gate.kind.why_unasked() }
            ))
            .hint(format!("change the condition, or add the rule that it relies on{too_late}; if it is merely rare, {prove}"))
            .warning(),
        };
        Problem {
            marks: dead
                .iter()
                .take(4)
                .map(|(gate, _)| (gate.site.span, None))
                .collect(),
            ..problem
        }
    }

    /// The kinds that have movement, have stood on the board, and have never had a legal move.
    fn immobile(&self, sample: &Sample) -> Vec<KindId> {
        let has_movement = |kind| {
            self.game
                .build
                .rules
                .movements
                .iter()
                .any(|movement| movement.kind == Some(kind))
        };
        let mobile = &sample.watcher.mobile;
        let mut kinds = Vec::from_iter(
            mobile
                .iter()
                .filter(|&(&kind, &moves)| !moves && has_movement(kind))
                .map(|(&kind, _)| kind),
        );
        // Where nothing has been seen to move, moves may not start with the piece's cell.
        kinds.retain(|_| mobile.values().any(|&moves| moves));
        kinds.retain(|_| sample.moves >= FEWEST_MOVES);
        kinds.sort_unstable();
        kinds
    }

    fn never_moves(&self, kind: KindId, played: &str) -> Problem {
        let lines = self
            .game
            .build
            .rules
            .movements
            .iter()
            .filter(|movement| movement.kind == Some(kind));
        let own = lines
            .map(|movement| movement.site)
            .find(|&site| self.is_judged(site));
        let name = &self.game.components().kinds[kind.index()].name;
        Problem::at(
            own.map(|site| site.span).or(self.last_word()),
            format!("the {name} can never move: it had no legal move in {played}"),
        )
        .hint("its movement may lead off the board, or a rule may forbid it: try `:why` on the move that you expect")
        .warning()
    }
}

fn keep_unreached(gates: &mut Vec<Gate>, sample: &Sample) {
    let totals = sample.watcher.totals(&sample.runner);
    gates.retain(|gate| match gate.kind {
        Kind::Action(action) => !sample.watcher.actions.contains(&action),
        _ => totals
            .get(&Note::Passed(gate.site))
            .is_none_or(|&times| times == 0),
    });
}

/// A condition is judged by how often the furthest part that it reached has had the chance to hold.
fn doubt(gate: &Gate, totals: &HashMap<Note, u64>) -> Doubt {
    let missed = |part| {
        totals
            .get(&Note::Missed(gate.site, part))
            .copied()
            .filter(|&times| times > 0)
    };
    match (0..=limits::NESTING).rev().find_map(missed) {
        None => Doubt::Unasked,
        Some(CHANCES..) => Doubt::Never,
        Some(MOOT_TIMES..) if missed(limits::NESTING).is_some() => Doubt::Never,
        Some(_) => Doubt::Rare,
    }
}
