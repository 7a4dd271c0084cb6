//! Added rules that single out a seat, where the game says that none may.
//!
//! Naming or numbering a seat is found by reading. What depends only on the order of the seats, such as the `first` of
//! several, is found by playing beside a program that goes through them from the second.

use std::collections::{BTreeMap, HashSet};

use super::Case;
use crate::analysis::appearance::Onlooker;
use crate::analysis::explorer::{Explorer, Style, game_seed};
use crate::compile::{Mode, Note, Purpose};
use crate::game::{Act, Error, Game, Record, Runner};
use crate::model::{BitSet, NONE, Problem, RuleId, Site, Sort, Type, Word, ZoneInfo};
use crate::types::{
    Builtin, DefId, Fold, Fragment, Iteration, Parameter, Primitive, Rules, StepKind, Term,
    TermKind,
};
use crate::vm::{Rng, RunResult, SetAddress, Status, WordAddress};

const WORK: u64 = 6_000_000;
const TRIALS: usize = 40;
const HINT: &str = "pick a player by what they do or where they sit from someone, as in `me`, `next(me)` or `starting with me`";

impl Case<'_> {
    pub(super) fn partiality(
        &self,
        runner: &Runner,
        before: Option<&Game>,
    ) -> Result<Option<Problem>, Error> {
        let Some(before) = before.filter(|_| self.game.build.compiled.impartial) else {
            return Ok(None);
        };
        let partial = |site: Site, how: &str| {
            Problem::at(
                site.span,
                format!("{} is not impartial: {how}", self.name(site)),
            )
            .hint(HINT)
        };
        if let Some((site, how)) = self.singled_out() {
            return Ok(Some(partial(site, &how)));
        }
        let rules = &self.game.build.rules;
        let is_suspect = |line: &Fragment| {
            matches!(line.step, Some(StepKind::For(each, _)) if is_in_order(each))
                || line.terms.iter().any(|term| takes_in_order(rules, term))
        };
        let work = if self.deciding_lines().any(|line| is_suspect(&line)) {
            WORK
        } else {
            WORK / 10
        };
        let Some((record, running)) = self.lopsided(self.game, runner.another(), work)? else {
            return Ok(None);
        };
        // A game that tells its own seats apart cannot be tested like this.
        if self
            .lopsided(before, before.runner(Purpose::Coverage)?, work)?
            .is_some()
        {
            return Ok(None);
        }
        let suspect = self
            .deciding_lines()
            .filter(is_suspect)
            .map(|line| line.site)
            .max_by_key(|site| running.iter().any(|hook| hook.rule == site.rule));
        let rule = self
            .game
            .components()
            .rules
            .iter()
            .position(|rule| Some(rule.span) == self.last_word());
        let how = format!(
            "it depends on which seat comes first, and the game below goes differently if they are counted from {}",
            self.game.seats()[1 % self.game.seats().len()]
        );
        let site = suspect.or(self.last_word().map(|span| Site {
            span,
            rule: rule.map(RuleId::new),
        }));
        Ok(site.map(|site| partial(site, &how).replayed(self.replay(&record))))
    }

    /// The lines of the judged files that do more than tell.
    fn deciding_lines(&self) -> impl Iterator<Item = Fragment<'_>> {
        let rules = &self.game.build.rules;
        let only_tells = |line: &Fragment| {
            matches!(line.step, Some(StepKind::Effect(Primitive::Announce, _)))
                || rules.shows.iter().any(|show| show.site == line.site)
        };
        rules
            .lines()
            .into_iter()
            .filter(move |line| self.is_judged(line.site) && !only_tells(line))
    }

    fn singled_out(&self) -> Option<(Site, String)> {
        let mut followed = HashSet::new();
        self.deciding_lines().find_map(|line| {
            Some((
                line.site,
                line.terms
                    .iter()
                    .find_map(|term| self.tells_apart(term, &mut followed))?,
            ))
        })
    }

    /// How a term, or a definition that it uses, tells one seat from the others.
    fn tells_apart<'t>(&'t self, term: &'t Term, followed: &mut HashSet<DefId>) -> Option<String> {
        let (rules, seats) = (&self.game.build.rules, self.game.seats());
        let is_position = |term: &Term| matches!(&*term.kind, TermKind::Builtin(Builtin::Position, of) if of[0].ty == Type::PLAYER);
        let names_seat = |term: &&Term| matches!(&*term.kind, TermKind::Text(_, holes) if holes.iter().any(|hole| hole.ty.sort() == Sort::Player));
        let mut open = vec![term];
        while let Some(term) = open.pop() {
            match &*term.kind {
                TermKind::Word(seat) if term.ty == Type::PLAYER && *seat != NONE => {
                    return Some(format!("it singles out {}", seats[*seat as usize]));
                }
                // How far apart two players sit is the same from any seat.
                TermKind::Builtin(Builtin::Subtract, both) if both.iter().all(is_position) => {
                    open.extend(both.iter().flat_map(Term::parts))
                }
                _ if is_position(term) => return Some("it goes by the number of a seat".into()),
                TermKind::Builtin(
                    Builtin::Equal | Builtin::Contains | Builtin::NumbersIn,
                    texts,
                ) if texts.iter().filter(names_seat).count() == 1
                    && !texts
                        .iter()
                        .flat_map(Term::all)
                        .any(|term| is_spoken(rules, term)) =>
                {
                    return Some("it goes by the name of a seat".into());
                }
                TermKind::Fold {
                    fold: Fold::First,
                    each,
                    guard: None,
                    ..
                } if is_in_order(each) && matches!(*each.source.kind, TermKind::Every) => {
                    return Some(format!(
                        "it singles out {}, who is the first of the players",
                        seats[0]
                    ));
                }
                TermKind::Call(id, _) => {
                    let defs = rules
                        .versions(*id)
                        .filter(|_| !followed.contains(id))
                        .collect::<Vec<_>>();
                    open.extend(defs.into_iter().map(|def| &def.body).chain(term.parts()));
                    followed.insert(*id);
                }
                _ => open.extend(term.parts()),
            }
        }
        None
    }

    /// The shortest game found that depends on the order of the seats, with the hooks that ran where it first did.
    fn lopsided(
        &self,
        game: &Game,
        runner: Runner,
        work: u64,
    ) -> Result<Option<(Record, Vec<Site>)>, Error> {
        let mut pair = [
            runner,
            game.runner(Mode {
                renumbered: true,
                ..Purpose::Coverage.into()
            })?,
        ];
        let mut shortest: Option<(Record, Vec<Site>)> = None;
        for number in 0.. {
            let seed = game_seed(self.game.setup.seed, number);
            let longest = shortest
                .as_ref()
                .map_or(400, |(record, _)| record.acts.len());
            let explorer = Explorer::new(
                if number % 2 == 0 {
                    Style::Careful
                } else {
                    Style::Rowdy
                },
                seed,
            );
            if let Ok(Some(running)) = parts_ways(&mut pair, explorer, seed, longest) {
                shortest = Some((pair[0].record.clone(), running));
            }
            if longest == 0 || pair[0].engine.executed() + 1000 * number > work {
                break;
            }
        }
        Ok(shortest)
    }
}

fn is_in_order(each: &Iteration) -> bool {
    each.source.ty == Type::PLAYERS && each.first.is_none()
}

fn takes_in_order(rules: &Rules, term: &Term) -> bool {
    rules
        .all_used_by(term)
        .iter()
        .any(|term| matches!(&*term.kind, TermKind::Fold { fold: Fold::First | Fold::Gather, each, .. } if is_in_order(each)))
}

/// Whether it is something that a player has said.
fn is_spoken(rules: &Rules, term: &Term) -> bool {
    let is_local = |parameter: &Parameter| matches!(*term.kind, TermKind::Local(local) if local == parameter.local);
    term.ty == Type::TEXT
        && rules
            .procedures
            .iter()
            .filter(|it| it.action.is_some())
            .flat_map(|it| &it.parameters)
            .any(is_local)
}

/// Plays one game on both, for fewer than `longest` acts.
fn parts_ways(
    pair: &mut [Runner; 2],
    mut explorer: Explorer,
    seed: u64,
    longest: usize,
) -> RunResult<Option<Vec<Site>>> {
    let (mut onlookers, mut cause) = (<[Onlooker; 2]>::default(), None);
    pair.iter_mut()
        .try_for_each(|runner| runner.restart(seed))?;
    while pair[0].record.acts.len() < longest {
        let mut running = Vec::new();
        pair[0].hear(|note, _, _| {
            running.extend(if let Note::Enter(site) = note {
                Some(site)
            } else {
                None
            })
        });
        pair[1].engine.trace().clear();
        let differs = measures(&pair[0]) != measures(&pair[1]);
        if cause.is_none() && differs {
            // Who is asked first, or gets which card from a shuffled deck, favours nobody.
            if pair
                .iter()
                .any(|runner| runner.engine.status() == Status::Asking)
                || !is_one_sided(pair, &mut explorer.rng)?
            {
                return Ok(None);
            }
            cause = Some(running);
        }
        if onlookers[0].play(&mut pair[0])? != onlookers[1].play(&mut pair[1])? {
            return Ok(cause.or_else(|| have_same_cards(pair).then(Vec::new)));
        }
        let Some(act) = explorer.next(&mut pair[0])? else {
            break;
        };
        pair[1].repeat(&act)?;
        pair[0].perform(act)?;
    }
    Ok(None)
}

fn have_same_cards([one, other]: &[Runner; 2]) -> bool {
    let same = |zone| one.engine.stacked(zone) == other.engine.stacked(zone);
    (0..one.components().zones.len() as Word).all(same) && one.engine.status() != Status::Asking
}

/// The size of each zone, and each variable that is not about cards or words.
fn measures(runner: &Runner) -> Vec<i64> {
    let (components, layout) = (runner.components(), runner.compiled.program.layout);
    let mut measures = Vec::from_iter((0..components.zones.len()).map(|zone| {
        runner
            .engine
            .set(layout.contents.at(zone as Word))
            .count()
            .into()
    }));
    for array in runner
        .compiled
        .arrays
        .iter()
        .take(runner.build.rules.stores.len())
        .filter(|array| !array.name.is_empty())
    {
        let places = 0..if array.packed {
            1
        } else {
            array.length(components).min(256) as Word
        };
        match array.ty {
            Type::List(_) => {}
            ty if ty.sort() == Sort::Card => {}
            Type::TEXT => measures.extend(places.map(|at| {
                i64::from(runner.engine.word(WordAddress(array.address).at(at)) == NONE)
            })),
            Type::One(_) if !array.packed => measures.extend(
                places.map(|at| i64::from(runner.engine.word(WordAddress(array.address).at(at)))),
            ),
            _ => measures.extend(
                places.map(|at| runner.engine.set(SetAddress(array.address).at(at))[0] as i64),
            ),
        }
    }
    measures
}

/// Whether the last act leans the same way under any luck. The two are left as they were.
fn is_one_sided(pair: &mut [Runner; 2], rng: &mut Rng) -> RunResult<bool> {
    let whole = pair[0].record.clone();
    let is_shared = |zone: &&ZoneInfo| zone.owner.is_none();
    let shared = Vec::from_iter(
        pair[0]
            .components()
            .zones
            .iter()
            .zip(0..)
            .filter(|(zone, _)| is_shared(zone))
            .map(|(_, at)| at),
    );
    // Somebody has to get the last card.
    if shared
        .iter()
        .all(|&zone| pair[0].engine.stacked(zone).len() <= 1)
        && !shared.is_empty()
    {
        return Ok(false);
    }
    let mut leanings = BTreeMap::<usize, [usize; 2]>::new();
    for _ in 0..TRIALS {
        let seed = rng.seed();
        pair.iter_mut()
            .try_for_each(|runner| with_other_luck(runner, &whole, seed))?;
        for (at, (one, other)) in measures(&pair[0])
            .into_iter()
            .zip(measures(&pair[1]))
            .enumerate()
            .filter(|(_, (one, other))| one != other)
        {
            leanings.entry(at).or_default()[usize::from(one < other)] += 1;
        }
    }
    for runner in pair {
        runner.replay(&whole)?;
        runner.engine.trace().clear();
    }
    Ok(leanings
        .values()
        .any(|&[more, fewer]| more.max(fewer) >= TRIALS * 2 / 5 && more.min(fewer) == 0))
}

/// Plays a game again, with fresh dice and the unseen zones shuffled before its last act.
fn with_other_luck(runner: &mut Runner, record: &Record, seed: u64) -> RunResult {
    let Some((last, acts)): Option<(&Act, _)> = record.acts.split_last() else {
        return runner.restart(seed);
    };
    runner.replay(&Record {
        acts: acts.into(),
        ..record.clone()
    })?;
    let mut rng = Rng::for_game(seed);
    for zone in runner.sight()?.zones_unseen_by_all() {
        let mut held = runner.engine.stacked(zone);
        rng.shuffle(&mut held);
        runner.engine.restack(zone, &held);
    }
    runner.engine.chance().luck.rng = rng;
    runner.repeat(last)
}
