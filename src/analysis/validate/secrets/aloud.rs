//! Finds a card that goes from one hidden place to another, but is chosen so that all hear which.

use crate::analysis::explorer::PlayStyle;
use crate::analysis::validate::Case;
use crate::analysis::validate::plan::Conduct;
use crate::analysis::validate::sample::{Moment, Sample};
use crate::game::{Driver, Record};
use crate::model::{Item, NONE, Problem, SeatSet, Site, Sort, Type, Word};
use crate::types::{Term, TermKind};
use crate::vm::{RunResult, Status};

/// So many games are played for each kind of round, in which nearly any card comes up.
const GAMES_FOR_A_PLAN: usize = 40;
/// The search stops early after this much work.
const MOST_WORK: u64 = 10_000_000;

/// A judged question whose options all lie in one hidden zone.
#[derive(Clone, Copy)]
struct OpenQuestion {
    asker: Site,
    zone: Word,
    /// The seats that do not see into that zone.
    outsiders: SeatSet,
}

/// Follows the questions of one game.
#[derive(Default)]
struct AnswerWatch {
    waiting: Option<OpenQuestion>,
    /// The cards that have been named in the move that is being made.
    named: Vec<(OpenQuestion, Word)>,
    /// The hook that asked for a card which then went unseen, and the game up to there.
    found: Option<(Site, Record)>,
}

impl Case<'_> {
    /// A warning if a judged question has a hidden card named aloud, which then stays hidden.
    pub(in crate::analysis::validate) fn check_cards_named_aloud(
        &self,
        sample: &mut Sample,
    ) -> Option<Problem> {
        let mut questions = self.game.build().rules.fragments();
        questions.retain(|line| {
            let mut terms = line.terms.iter().flat_map(|term| term.all());
            self.is_judged(line.site) && terms.any(asks_aloud_for_a_card)
        });
        if questions.is_empty() {
            return None;
        }

        let mut shortest: Option<(Site, Record)> = None;
        let work_limit = sample.work() + MOST_WORK;
        for step in 0..GAMES_FOR_A_PLAN * sample.tour_length() {
            let mut watch = AnswerWatch::default();
            let plan = sample.tour_plan(step, PlayStyle::Random, Conduct::Opportunist);
            sample.play_watched(plan, work_limit, &mut |moment| watch.see(self, moment));
            let found = [shortest, watch.found].into_iter().flatten();
            shortest = found.min_by_key(|(_, record)| record.acts.len());
        }

        let (asker, record) = shortest?;
        let is_asked_there = |site: &Site| site.rule == asker.rule && site.span >= asker.span;
        let sites = questions.iter().map(|line| line.site);
        let site = sites.filter(is_asked_there).min().unwrap_or(asker);
        let message = "the whole table hears which card is chosen, though it goes from one hidden \
                       place to another";
        let hint = "write `secretly chooses`; or if all should know, `announce` the card";
        let problem = Problem::at(site.span, message).hint(hint).warning();
        Some(problem.with_replay(self.replay(&record)))
    }
}

impl AnswerWatch {
    fn see(&mut self, case: &Case, moment: &mut Moment) -> RunResult {
        let driver = &mut *moment.driver;
        if self.found.is_some() {
            return Ok(());
        }
        if let Some(question) = self.waiting.take()
            && let Some(act) = driver.record.acts.last()
            && act.is_answer()
        {
            self.named.push((question, act.chosen.arguments[0]));
        }
        // A card that the rule announces is meant to be known.
        for telling in &moment.monitor.tellings {
            let heap = driver.engine.heap();
            let wording = heap.wording(driver.components(), Type::TEXT, telling.text);
            for mention in wording.mentions {
                self.named
                    .retain(|&(_, card)| mention.sort != Sort::Card || mention.value != card);
            }
        }

        if driver.engine.status() == Status::Asking {
            if let Some(asker) = moment.monitor.asker
                && case.is_judged(asker)
            {
                self.waiting = open_question(driver, asker)?;
            }
            return Ok(());
        }
        for (question, card) in self.named.drain(..) {
            let zone = driver.zone_of(Item::Card, card);
            let in_the_dark = outsiders_of(driver, zone)?.intersection(question.outsiders);
            if zone != question.zone && !in_the_dark.is_empty() && moment.round.victors.is_none() {
                self.found = Some((question.asker, driver.record.clone()));
            }
        }
        Ok(())
    }
}

/// The waiting question, if all will hear its answer and its options are cards of one zone.
fn open_question(driver: &mut Driver, asker: Site) -> RunResult<Option<OpenQuestion>> {
    if driver.engine.secretly_asked().is_some() {
        return Ok(None);
    }
    let Some(zone) = zone_of_options(driver) else {
        return Ok(None);
    };
    Ok(Some(OpenQuestion {
        asker,
        zone,
        outsiders: outsiders_of(driver, zone)?,
    }))
}

/// The zone that holds every option of the waiting question, if they are cards and one does.
pub(super) fn zone_of_options(driver: &Driver) -> Option<Word> {
    let question = driver.engine.question()?;
    if question.sort != Sort::Card {
        return None;
    }
    let mut zones = Vec::new();
    for &card in &question.options {
        if card != NONE {
            zones.push(driver.zone_of(Item::Card, card));
        }
    }
    zones.dedup();
    match zones[..] {
        [zone] => Some(zone),
        _ => None,
    }
}

/// The seats that do not see into a zone.
fn outsiders_of(driver: &mut Driver, zone: Word) -> RunResult<SeatSet> {
    let everyone: SeatSet = driver.components().every(Sort::Player).resized();
    let secrets = driver.sight()?.0;
    let secret = secrets
        .iter()
        .find(|secret| secret.is_zone && secret.place == zone);
    Ok(secret.map_or(SeatSet::EMPTY, |secret| {
        everyone.difference(secret.audience)
    }))
}

fn asks_aloud_for_a_card(term: &Term) -> bool {
    let is_aloud = matches!(
        *term.kind,
        TermKind::Choose {
            secretly: false,
            ..
        }
    );
    is_aloud && term.ty.sort() == Sort::Card
}
