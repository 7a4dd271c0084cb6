//! Reads what a counting program notes, for anything that an author should hear of.

use std::collections::{HashMap, HashSet};

use rustc_hash::FxHashMap;

use crate::compile::Note;
use crate::game::{Deed, Runner};
use crate::model::{ActionId, BitSet, KindId, Seat, Site, Type, Word, limits};
use crate::types::{Role, StoreId};
use crate::vm::{Move, RunResult, Status, TraceItem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seen {
    Fault,
    DeadEnd,
    EndlessTurn,
    /// The rules themselves have found something amiss.
    Warned(Site),
    /// Within one move, a rule has set what another had just changed.
    Overwritten {
        older: Site,
        newer: Site,
        store: StoreId,
    },
    Overruled {
        older: Site,
        newer: Site,
    },
    /// A ban stops a move that a waiver was meant to allow.
    Contradicted {
        waiver: Site,
        ban: Site,
    },
}

/// How often each condition has held or failed, and what has moved.
#[derive(Default)]
pub struct Watcher {
    pub noted: FxHashMap<Note, u64>,
    pub actions: HashSet<ActionId>,
    /// For each kind that has stood on the board on its owner's turn, whether it had a legal move.
    pub mobile: HashMap<KindId, bool>,
    pub seen: Vec<Seen>,
    /// The move that `Contradicted` is about.
    pub disputed: Option<Move>,
    /// The bans that have stopped the player on turn.
    pub bans: Vec<Site>,
    /// What the rules warned of in the last act.
    pub warnings: Vec<(Site, String)>,
    /// By the number of the note.
    counts: Vec<u64>,
}

impl Watcher {
    /// Hears what the last act set off.
    pub fn listen(&mut self, runner: &mut Runner) {
        let compiled = runner.compiled.clone();
        let is_added = |site: &Site| {
            site.rule
                .is_some_and(|rule| compiled.program.components.rules[rule.index()].added)
        };
        let (mut running, mut written) = (Vec::new(), Vec::<(StoreId, Vec<Word>, Site)>::new());
        self.warnings.clear();
        self.count(runner);
        self.actions.extend(
            runner
                .record
                .acts
                .last()
                .filter(|act| act.deed == Deed::Legal)
                .and_then(|act| act.chosen.action),
        );
        runner.hear(|note, values, heap| match note {
            Note::Warned(site) => {
                self.seen.push(Seen::Warned(site));
                self.warnings.push((
                    site,
                    heap.show(&compiled.program.components, Type::TEXT, values[0].word()),
                ));
            }
            Note::Enter(site) => running.push(site),
            Note::Leave => drop(running.pop()),
            Note::RoundEnded => (running, written) = Default::default(),
            Note::DeadEnd => self.seen.push(Seen::DeadEnd),
            Note::Overruled { older, newer } if is_added(&older) && older.rule != newer.rule => {
                self.seen.push(Seen::Overruled { older, newer })
            }
            Note::Wrote { site, store, blind } => {
                // After a question, the hook that asked it is known only by its own lines.
                let Some(newer) = [site]
                    .into_iter()
                    .chain(running.iter().rev().copied())
                    .find(is_added)
                else {
                    return;
                };
                let keys = Vec::from_iter(values.iter().map(TraceItem::word));
                let last = written
                    .iter()
                    .rfind(|(known, at, _)| (*known, at) == (store, &keys));
                if let Some(&(.., older)) =
                    last.filter(|(.., older)| blind && older.rule != newer.rule)
                {
                    self.seen.push(Seen::Overwritten {
                        older,
                        newer,
                        store,
                    });
                }
                written.push((store, keys, newer));
            }
            _ => {}
        });
    }

    fn count(&mut self, runner: &mut Runner) {
        self.counts.resize(runner.compiled.notes.len(), 0);
        for mark in runner.engine.trace().iter() {
            if let TraceItem::Note(id) = mark {
                self.counts[*id as usize] += 1;
            }
        }
    }

    /// How often each note has been made.
    pub fn totals(&self, runner: &Runner) -> HashMap<Note, u64> {
        let mut totals = HashMap::from_iter(self.noted.clone());
        runner
            .compiled
            .notes
            .iter()
            .zip(&self.counts)
            .for_each(|(&note, count)| *totals.entry(note).or_default() += count);
        totals
    }

    /// Looks at everything that one seat might try here, which play itself never does.
    pub fn survey(&mut self, runner: &mut Runner, seat: Seat) -> RunResult {
        let is_asking = runner.engine.status() == Status::Asking;
        let (compiled, rules, on_turn) = (
            runner.compiled.clone(),
            runner.build.rules.clone(),
            !is_asking && runner.decider() == Some(seat),
        );
        let (layout, components) = (compiled.program.layout, &compiled.program.components);
        runner.as_seat(seat, |engine| engine.enter(compiled.host.survey, &[]))?;
        self.count(runner);
        runner.engine.trace().clear();
        let kind_on = |runner: &Runner, cell| {
            KindId::from_word(
                runner.engine.word(
                    layout
                        .kind_of
                        .at(runner.engine.word(layout.occupant.at(cell))),
                ),
            )
        };
        for cell in runner
            .engine
            .set(layout.owner_cells.at(seat.word()))
            .members()
            .filter(|_| on_turn)
        {
            self.mobile.extend(
                kind_on(runner, cell)
                    .filter(|kind| !self.mobile.contains_key(kind))
                    .map(|kind| (kind, false)),
            );
        }
        self.bans.clear();
        let mut notes = Vec::new();
        for attempt in runner.offered(seat, compiled.host.attempts)? {
            let Some(action) = rules
                .action(attempt.action)
                .filter(|action| !is_asking || action.role == Role::Aside)
            else {
                continue;
            };
            notes.clear();
            let deed = runner.judge(seat, &attempt, |note| notes.push(note))?;
            let is_added = |site: &Site| {
                site.rule
                    .is_some_and(|rule| components.rules[rule.index()].added)
            };
            let standing = notes.iter().filter_map(|note| {
                if let Note::Banned(ban) = note {
                    Some(*ban)
                } else {
                    None
                }
            });
            // An added ban does nothing where the game has a ban of its own.
            let is_moot = standing.clone().any(|ban| !is_added(&ban));
            for &note in &notes {
                let note = match note {
                    Note::Passed(ban)
                        if is_moot
                            && is_added(&ban)
                            && standing.clone().any(|other| other == ban) =>
                    {
                        if standing
                            .clone()
                            .any(|other| other.rule == rules.core.turn_order)
                        {
                            continue;
                        }
                        Note::Missed(ban, limits::NESTING)
                    }
                    other => other,
                };
                *self.noted.entry(note).or_default() += 1;
            }
            if deed == Some(Deed::Legal) {
                self.actions.extend(attempt.action);
                let starts = action
                    .picked()
                    .next()
                    .map(|first| first.ty)
                    .filter(|_| action.role == Role::Action);
                let kind = match starts {
                    Some(Type::CELL) => kind_on(runner, attempt.arguments[0]),
                    Some(Type::PIECE) => KindId::from_word(
                        runner.engine.word(layout.kind_of.at(attempt.arguments[0])),
                    ),
                    _ => None,
                };
                self.mobile.extend(kind.map(|kind| (kind, true)));
                continue;
            }
            if !is_moot {
                let waivers = action
                    .bans
                    .iter()
                    .flat_map(|ban| &ban.waivers)
                    .map(|&(waiver, _)| waiver);
                for waiver in waivers
                    .filter(|waiver| is_added(waiver) && notes.contains(&Note::Passed(*waiver)))
                {
                    for ban in standing.clone().filter(|ban| ban.rule != waiver.rule) {
                        self.seen.push(Seen::Contradicted { waiver, ban });
                        self.disputed = Some(attempt);
                    }
                }
            }
            self.bans
                .extend(standing.filter(|_| on_turn && action.role == Role::Action));
        }
        Ok(())
    }
}
