//! Plays a sample of games, and counts which moves make each of a rule's conditions hold.

use std::collections::BTreeMap;

use crate::analysis::conditions::{ConditionKind, RuleCondition, rule_conditions};
use crate::analysis::explorer::{PlayStyle, StyledPlayer};
use crate::compile::{Mode, Note, Purpose};
use crate::game::{Act, Deed, Driver, Error, Game, Record};
use crate::model::{ActionId, Cancel, KindId, NONE, RuleId, Seat, Site, Sort, Type, Word};
use crate::types::{Ban, Rules};
use crate::vm::{Move, RunResult, Status};
use std::mem;

/// So many rounds tell "once in three" from "once in five", and show each card some dozens of times.
const MOST_ROUNDS: u64 = 200;

/// Slow rules get fewer rounds. This is a few hundredths of a second.
const MOST_WORK: u64 = 12_000_000;

/// What the host does for each act and for each move that it judges, as a number of instructions.
const WORK_OF_AN_ACT: u64 = 100;

/// A rule may act with nothing to show for it, so there are a few examples to choose from.
const EXAMPLES_KEPT: usize = 4;

/// A game is left after this many acts, since it may have no end.
const LONGEST_GAME: usize = 2000;

/// A kind of move: an action, with the card or the kind of piece that it is made with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occasion {
    pub action: ActionId,
    pub subject: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Nothing,
    /// The first copy of a card.
    Card(Word),
    Kind(KindId),
}

/// One of a rule's conditions, with what has made it hold.
pub struct Trigger {
    pub condition: RuleCondition,
    /// How often each kind of move was made, or for a ban or a waiver, was open to be tried.
    pub chances: BTreeMap<Occasion, u64>,
    pub hits: BTreeMap<Occasion, u64>,
    /// How many acts or positions it has held in, the deal included.
    pub times: u64,
    /// The first few games in which it has held.
    pub examples: Vec<Example>,
}

/// A game in which a condition has held.
pub struct Example {
    pub record: Record,
    pub kind: ExampleKind,
}

#[derive(Clone, Copy)]
pub enum ExampleKind {
    /// It held in the last act, or in the deal if there is none.
    Acted,
    /// At the end, it forbids a seat's move.
    Forbids(Seat, Move),
    /// At the end, it lets a seat make a move.
    Allows(Seat, Move),
}

pub struct TriggerSample {
    /// In the order of the rule's lines.
    pub triggers: Vec<Trigger>,
    pub rounds: u64,
    /// Whether the players had to make mistakes for any of the conditions to hold.
    pub needs_mistakes: bool,
}

struct Sampler<'c> {
    driver: Driver,
    /// The actions that the rule has a ban or a waiver for.
    judged_actions: Vec<ActionId>,
    sample: TriggerSample,
    host_work: u64,
    cancel: &'c Cancel,
}

/// Samples careful play, and if that never sets the rule off, play with mistakes in it.
pub fn sample_triggers(
    trial: &Game,
    rule: RuleId,
    cancel: &Cancel,
) -> Result<TriggerSample, Error> {
    let careful = sample_in_style(trial, rule, PlayStyle::Careful, cancel)?;
    if careful.triggers.is_empty() || careful.has_any_held() {
        return Ok(careful);
    }
    let rowdy = sample_in_style(trial, rule, PlayStyle::Rowdy, cancel)?;
    Ok(if rowdy.has_any_held() { rowdy } else { careful })
}

fn sample_in_style(
    trial: &Game,
    rule: RuleId,
    style: PlayStyle,
    cancel: &Cancel,
) -> Result<TriggerSample, Error> {
    let mut conditions = rule_conditions(&trial.build().rules);
    conditions.retain(|condition| condition.site.rule == Some(rule) && is_trigger(condition.kind));
    // A hook that is all one `if` acts only when that holds.
    let inner = conditions.clone();
    conditions.retain(|hook| !inner.iter().any(|it| it.is_all_of(hook.site)));

    let sample = TriggerSample {
        triggers: conditions.into_iter().map(Trigger::new).collect(),
        rounds: 0,
        needs_mistakes: style == PlayStyle::Rowdy,
    };
    if sample.triggers.is_empty() {
        return Ok(sample);
    }
    let mut mode = Mode::from(Purpose::Coverage);
    mode.covered_files = vec![trial.build().set.rules[rule.index()].span.file];
    let mut sampler = Sampler {
        driver: trial.driver_for(mode)?,
        judged_actions: actions_judged_by(rule, &trial.build().rules),
        sample,
        host_work: 0,
        cancel,
    };
    for seed in 0.. {
        if sampler.is_done() {
            break;
        }
        // A fault ends only its own game. It is for the validator to report.
        sampler.play_game(style, seed).ok();
    }
    Error::unless_cancelled(cancel)?;
    Ok(sampler.sample)
}

fn actions_judged_by(rule: RuleId, rules: &Rules) -> Vec<ActionId> {
    let is_own = |site: &Site| site.rule == Some(rule);
    let has_a_say =
        |ban: &Ban| is_own(&ban.site) || ban.waivers.iter().any(|(site, _)| is_own(site));
    let judged = rules
        .procedures
        .iter()
        .filter(|it| it.bans.iter().any(has_a_say));
    judged.filter_map(|procedure| procedure.action).collect()
}

fn is_trigger(kind: ConditionKind) -> bool {
    matches!(
        kind,
        ConditionKind::Guard
            | ConditionKind::Ban
            | ConditionKind::Waiver
            | ConditionKind::Action(_)
    )
}

impl TriggerSample {
    fn has_any_held(&self) -> bool {
        self.triggers.iter().any(|trigger| trigger.times > 0)
    }
}

impl Trigger {
    fn new(condition: RuleCondition) -> Trigger {
        Trigger {
            condition,
            chances: BTreeMap::new(),
            hits: BTreeMap::new(),
            times: 0,
            examples: Vec::new(),
        }
    }

    fn count(&mut self, occasion: Occasion, has_held: bool) {
        *self.chances.entry(occasion).or_default() += 1;
        if has_held {
            *self.hits.entry(occasion).or_default() += 1;
        }
    }

    fn note_time(&mut self, record: &Record, kind: ExampleKind) {
        self.times += 1;
        if self.examples.len() < EXAMPLES_KEPT {
            let record = record.clone();
            self.examples.push(Example { record, kind });
        }
    }
}

impl Sampler<'_> {
    fn is_done(&self) -> bool {
        let work = self.driver.engine.executed() + self.host_work;
        self.sample.rounds >= MOST_ROUNDS || work >= MOST_WORK || self.cancel.is_cancelled()
    }

    fn play_game(&mut self, style: PlayStyle, seed: u64) -> RunResult {
        self.host_work += WORK_OF_AN_ACT;
        self.sample.rounds += 1;
        self.driver.restart(seed)?;
        let mut player = StyledPlayer::new(style, seed);
        let mut round = self.driver.round();
        let mut occasion = None;
        let mut notes = Vec::new();
        while self.driver.record.acts.len() < LONGEST_GAME {
            self.driver.hear(|note, _, _| notes.push(note));
            // What a move sets off is known only once its questions are answered.
            if self.driver.engine.status() != Status::Asking {
                self.count_act(occasion.take(), &mem::take(&mut notes));
            }
            if self.driver.round() != round {
                round = self.driver.round();
                self.sample.rounds += 1;
            }
            if self.is_done() {
                break;
            }
            self.try_every_move()?;

            let Some(act) = player.next(&mut self.driver)? else {
                break;
            };
            occasion = occasion.or(self.occasion_of(&act));
            self.host_work += WORK_OF_AN_ACT;
            self.driver.engine.trace().clear();
            self.driver.perform(act)?;
        }
        Ok(())
    }

    fn occasion_of(&self, act: &Act) -> Option<Occasion> {
        if act.deed != Deed::Legal {
            return None;
        }
        occasion_of(&self.driver, &act.chosen)
    }

    /// Counts the hooks that the latest act has set off.
    fn count_act(&mut self, occasion: Option<Occasion>, notes: &[Note]) {
        // A move that ends the round is cut short, and so tells nothing of what it would set off.
        let was_cut_short = notes.contains(&Note::RoundEnded);

        let whens = &self.driver.build.rules.whens;
        for trigger in &mut self.sample.triggers {
            let site = trigger.condition.site;
            let is_when = whens.iter().any(|when| when.site == site);
            let has_held = match trigger.condition.kind {
                ConditionKind::Action(action) => occasion.is_some_and(|it| it.action == action),
                // A `when` runs only as its condition becomes true, and not while it stays so.
                ConditionKind::Guard if is_when => notes.contains(&Note::Enter(site)),
                ConditionKind::Guard => notes.contains(&Note::Passed(site)),
                _ => continue,
            };
            if let Some(occasion) = occasion
                && (has_held || !was_cut_short)
            {
                trigger.count(occasion, has_held);
            }
            if has_held {
                trigger.note_time(&self.driver.record, ExampleKind::Acted);
            }
        }
    }

    /// Counts the bans and waivers that decide a move, for the seat on turn and for the next.
    fn try_every_move(&mut self) -> RunResult {
        if self.judged_actions.is_empty() || self.driver.engine.status() != Status::Moving {
            return Ok(());
        }
        let mut deciding = vec![None; self.sample.triggers.len()];
        for seat in self.driver.seats_from_turn().take(2) {
            for chosen in self
                .driver
                .offered(seat, self.driver.compiled.host.attempts)?
            {
                self.try_move(seat, chosen, &mut deciding)?;
            }
        }
        for (trigger, kind) in self.sample.triggers.iter_mut().zip(deciding) {
            if let Some(kind) = kind {
                trigger.note_time(&self.driver.record, kind);
            }
        }
        Ok(())
    }

    /// `deciding` gets, for each trigger that has decided the move, how it has.
    fn try_move(
        &mut self,
        seat: Seat,
        chosen: Move,
        deciding: &mut [Option<ExampleKind>],
    ) -> RunResult {
        let Some(occasion) = occasion_of(&self.driver, &chosen) else {
            return Ok(());
        };
        if !self.judged_actions.contains(&occasion.action) {
            return Ok(());
        }
        self.host_work += WORK_OF_AN_ACT;
        let mut notes = Vec::new();
        let deed = self.driver.judge(seat, &chosen, |note| notes.push(note))?;

        for (trigger, deciding) in self.sample.triggers.iter_mut().zip(deciding) {
            let site = trigger.condition.site;
            let is_another_ban = |note: &Note| matches!(note, Note::Banned(ban) if *ban != site);
            if deed.is_none() || notes.iter().any(is_another_ban) {
                continue;
            }
            let (note, kind) = match trigger.condition.kind {
                ConditionKind::Ban => (Note::Banned(site), ExampleKind::Forbids(seat, chosen)),
                ConditionKind::Waiver => (Note::Passed(site), ExampleKind::Allows(seat, chosen)),
                _ => continue,
            };
            let has_held = notes.contains(&note);
            trigger.count(occasion, has_held);
            if has_held {
                *deciding = Some(kind);
            }
        }
        Ok(())
    }
}

fn occasion_of(driver: &Driver, chosen: &Move) -> Option<Occasion> {
    let action = chosen.action?;
    let first = chosen.arguments[0];
    let piece = match driver.types_of(chosen).next() {
        Some(Type::One(Sort::Card)) => {
            let card = driver.components().first_copy(first as usize);
            let subject = Subject::Card(card as Word);
            return Some(Occasion { action, subject });
        }
        Some(Type::CELL) => driver.engine.occupant(first),
        Some(Type::PIECE) => first,
        _ => NONE,
    };
    let mut subject = Subject::Nothing;
    if piece != NONE
        && let Some(kind) = KindId::from_word(driver.engine.piece(piece).kind)
    {
        subject = Subject::Kind(kind);
    }
    Some(Occasion { action, subject })
}
