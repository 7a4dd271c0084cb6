//! Finds added rules that show one role more of the secrets than the other players see.
//!
//! A seat gains a point for each secret not its own that it sees or is told of in a round, and the
//! secret's owner loses one. In a fair game, no role comes out on top more often than another.

use std::collections::{BTreeMap, BTreeSet};

use super::aloud::zone_of_options;
use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::Case;
use crate::analysis::validate::balance::Share;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::roles::TableRole;
use crate::analysis::validate::round::SampledRound;
use crate::analysis::validate::sample::{Moment, Sample};
use crate::game::{Driver, Secret};
use crate::model::{Item, Problem, RuleId, Seat, Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::RunResult;

/// So many games are played for each kind of round, unless nobody comes out on top in any.
const GAMES_FOR_A_PLAN: usize = 150;
/// If nobody has come out on top after so many games for each kind of round, nobody will.
const QUIET_GAMES_FOR_A_PLAN: usize = 4;
/// At least so many games are played, since a rule may show something only for one card.
const FEWEST_GAMES: usize = 24;
/// The search stops early after this much work.
const MOST_WORK: u64 = 15_000_000;
/// A role is favoured if it is surely the one on top in this share of the rounds that have one.
const USUALLY: f64 = 0.65;

/// Something secret that a seat has come to know of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Glimpse {
    Zone(Word),
    /// One entry of a variable.
    Variable(StoreId, Word),
    /// What a rule that reads secrets has announced to only some.
    Whisper,
}

/// A round in which one seat came to know more than any other.
#[derive(Clone, Copy)]
struct UnevenRound {
    round: SampledRound,
    seat: Seat,
    /// How many acts the game had when that seat first saw anything.
    acts: usize,
}

/// Follows who sees what.
struct SightWatch {
    /// The rules that read something secret, and so can pass it on.
    prying_rules: Vec<Option<RuleId>>,
    /// What each seat has glimpsed in this round, with the seat that it belongs to.
    glimpses: BTreeSet<(Seat, Glimpse, Option<Seat>)>,
    first_glimpses: BTreeMap<Seat, usize>,
    uneven_rounds: Vec<UnevenRound>,
}

/// Who is on top too often.
struct SightFavour {
    /// The role, unless it is whoever types a secret word.
    role: Option<TableRole>,
    share: Share,
    example: UnevenRound,
}

impl Case<'_> {
    /// A warning if some role sees more than the others do, and none did in the baseline.
    pub(in crate::analysis::validate) fn check_sight(
        &self,
        sample: &mut Sample,
        baseline: &mut Sample,
    ) -> Option<Problem> {
        if !self.game.has_secrets() {
            return None;
        }
        let mut favour = self.sight_favour(sample, Conduct::Opportunist);
        if favour.is_none() && self.listens_to_words() {
            favour = self.sight_favour(sample, Conduct::Insider);
        }
        let favour = favour?;
        if self.sight_favour(baseline, Conduct::Plain).is_some() {
            return None;
        }

        let who = match favour.role {
            Some(role) => self.describe_role(sample, role),
            None => "whoever knows what to say".into(),
        };
        let message = format!(
            "{who} gets to see hidden things that the others do not (in {} in which anyone did)",
            favour.share
        );
        let hint = "give every player the same look, or let anyone earn it by what they play";
        let example = &favour.example;
        let record = self.play_again(sample, &example.round, example.acts).ok()?;
        let problem = Problem::at(self.headline(), message).hint(hint).warning();
        Some(problem.with_replay(self.replay(&record)))
    }

    fn sight_favour(&self, sample: &mut Sample, mut conduct: Conduct) -> Option<SightFavour> {
        if sample.ploys.is_empty() {
            conduct = Conduct::Plain;
        }
        let rules = &sample.driver.build.rules;
        let mut lines = rules.fragments();
        lines.retain(|line| {
            self.is_judged(line.site) && !line.terms.iter().all(|term| rules.is_public(term))
        });
        let mut watch = SightWatch {
            prying_rules: lines.iter().map(|line| line.site.rule).collect(),
            glimpses: BTreeSet::new(),
            first_glimpses: BTreeMap::new(),
            uneven_rounds: Vec::new(),
        };

        let work_limit = sample.work() + MOST_WORK;
        let quiet_games = FEWEST_GAMES.max(QUIET_GAMES_FOR_A_PLAN * sample.tour_length());
        for step in 0..GAMES_FOR_A_PLAN * sample.tour_length() {
            let is_quiet = step >= quiet_games && watch.uneven_rounds.is_empty();
            if is_quiet || !sample.has_budget(work_limit) {
                break;
            }
            watch.forget_round();
            let plan = sample.tour_plan(step, PlayStyle::Careful, conduct);
            sample.play_watched(plan, work_limit, &mut |moment| watch.see(moment));
        }
        most_favoured(sample, &watch.uneven_rounds, conduct)
    }
}

impl SightWatch {
    fn see(&mut self, moment: &mut Moment) -> RunResult {
        let driver = &mut *moment.driver;
        if moment.round.victors.is_some() {
            self.close_round(moment.round, driver.components().players.len());
            return Ok(());
        }

        let secrets = driver.sight()?.0;
        for secret in &secrets {
            let store = &driver.build.rules.stores[secret.store.index()];
            // A variable that holds nothing taken from a secret is a rule's own affair.
            if !secret.is_zone && !self.prying_rules.contains(&store.site.rule) {
                continue;
            }
            for seat in secret.audience.members() {
                self.note(driver, seat, Some(secret));
            }
        }

        let secret_zone = |zone| secrets.iter().find(|it| it.is_zone && it.place == zone);
        if let Some(secret) = zone_of_options(driver).and_then(secret_zone)
            && let Some(seat) = driver.engine.asked_player()
        {
            self.note(driver, seat, Some(secret));
        }
        for telling in &moment.monitor.tellings {
            let heap = driver.engine.heap();
            let mut mentions = heap
                .wording(driver.components(), Type::TEXT, telling.text)
                .mentions;
            mentions.retain(|mention| mention.sort == Sort::Card);
            let zones = mentions
                .iter()
                .map(|card| driver.zone_of(Item::Card, card.value));
            let told: Vec<_> = zones.filter_map(secret_zone).collect();

            let is_private = telling.audience != driver.components().every(Sort::Player);
            let is_prying = self.prying_rules.contains(&telling.site.rule);
            for seat in telling.audience.members() {
                for secret in &told {
                    self.note(driver, seat, Some(secret));
                }
                if told.is_empty() && is_private && is_prying {
                    self.note(driver, seat, None);
                }
            }
        }
        Ok(())
    }

    /// Notes that a seat has seen a secret, or been whispered to if none is given.
    fn note(&mut self, driver: &Driver, seat: Word, secret: Option<&Secret>) {
        let Some(seat) = Seat::from_word(seat) else {
            return;
        };
        let glimpse = match secret {
            Some(secret) if secret.is_zone => Glimpse::Zone(secret.place),
            Some(secret) => Glimpse::Variable(secret.store, secret.place),
            None => Glimpse::Whisper,
        };
        let owner = secret.and_then(|secret| owner_of(driver, secret));
        if owner != Some(seat) {
            self.glimpses.insert((seat, glimpse, owner));
            let acts = driver.record.acts.len();
            self.first_glimpses.entry(seat).or_insert(acts);
        }
    }

    fn close_round(&mut self, round: &SampledRound, seats: usize) {
        let mut points = vec![0; seats];
        for &(seat, _, owner) in &self.glimpses {
            points[seat.index()] += 1;
            if let Some(owner) = owner {
                points[owner.index()] -= 1;
            }
        }
        for (&seat, &acts) in &self.first_glimpses {
            let as_high = points
                .iter()
                .filter(|&&other| other >= points[seat.index()]);
            if as_high.count() == 1 {
                self.uneven_rounds.push(UnevenRound {
                    round: *round,
                    seat,
                    acts,
                });
            }
        }
        self.forget_round();
    }

    fn forget_round(&mut self) {
        self.glimpses.clear();
        self.first_glimpses.clear();
    }
}

fn owner_of(driver: &Driver, secret: &Secret) -> Option<Seat> {
    if secret.is_zone {
        return driver.components().zones[secret.place as usize].owner;
    }
    match driver.build.rules.stores[secret.store.index()].keys[..] {
        [(_, Sort::Player)] => Seat::from_word(secret.place),
        _ => None,
    }
}

/// The first role that is usually the one on top.
fn most_favoured(sample: &Sample, uneven: &[UnevenRound], conduct: Conduct) -> Option<SightFavour> {
    let seats = sample.seat_count();
    let mut roles = vec![None];
    if conduct != Conduct::Insider {
        roles = sample
            .role_sources
            .roles(seats)
            .into_iter()
            .map(Some)
            .collect();
    }

    for role in roles {
        let mut share = Share::default();
        let mut example: Option<&UnevenRound> = None;
        for uneven in uneven {
            let holder = match role {
                Some(role) => role.holder(&uneven.round, seats),
                None => Some(uneven.round.plan.lone_seat(seats)),
            };
            let Some(holder) = holder else {
                continue;
            };
            share.add(f64::from(holder == uneven.seat));
            if holder == uneven.seat && example.is_none_or(|known| uneven.acts < known.acts) {
                example = Some(uneven);
            }
        }
        if share.is_surely_above(USUALLY) {
            return Some(SightFavour {
                role,
                share,
                example: *example?,
            });
        }
    }
    None
}
