//! Puts what sets a rule off into words, such as "It acts when a player plays any K, about twice a
//! round."

use std::collections::{BTreeMap, BTreeSet};

use super::triggers::{Subject, Trigger, TriggerSample};
use crate::analysis::conditions::ConditionKind;
use crate::game::Build;
use crate::game::words::{spaced, third_person};
use crate::model::{ActionId, Card, Components, EnumId, Word, counted, listed, with_article};

/// More of a rule's lines than this would bury the one that matters.
const MOST_TRIGGERS_TOLD: usize = 2;

/// So few cards are named one by one, unless they are all those of one face.
const MOST_CARDS_NAMED: usize = 8;

/// With more cards than this for each that is left out, it is shorter to name those.
const MOST_FOR_EACH_EXCEPTION: usize = 2;

/// A face that never set a condition off counts against it only if it would have been expected to
/// do so this many times. Fewer are often none by chance.
const FEWEST_EXPECTED_HITS: f64 = 5.0;

/// The conditions that have held, without those that are only bookkeeping beside the others.
pub fn telling_triggers(sample: &TriggerSample) -> Vec<&Trigger> {
    let mut held: Vec<&Trigger> = sample.triggers.iter().filter(|it| it.times > 0).collect();
    if held.iter().any(|trigger| is_choosy(trigger)) {
        held.retain(|trigger| is_choosy(trigger));
    }
    held
}

/// A sentence for each of the most telling of a rule's conditions.
pub fn sentences(sample: &TriggerSample, build: &Build) -> Vec<String> {
    let held = telling_triggers(sample);
    if held.is_empty() && !sample.triggers.is_empty() {
        let rounds = counted(sample.rounds as usize, "sampled round");
        return vec![format!("Nothing set it off in {rounds}.")];
    }

    let mut whats = Vec::new();
    let mut sentences = Vec::new();
    for trigger in held {
        let what = what_sets_off(trigger, build);
        let gist = what.replace("sometimes ", "");
        if whats.contains(&gist) || whats.len() == MOST_TRIGGERS_TOLD {
            continue;
        }
        if sample.needs_mistakes {
            sentences.push("It acts only after somebody's mistake.".into());
            break;
        }
        sentences.push(format!(
            "{what}, {}.",
            how_often(trigger.times, sample.rounds)
        ));
        whats.push(gist);
    }
    sentences
}

/// Whether a condition is other than a hook that every move of its actions sets off.
fn is_choosy(trigger: &Trigger) -> bool {
    let actions = actions_of(trigger);
    let mut chances = trigger.chances.iter();
    let has_missed = chances.any(|(occasion, chances)| {
        actions.contains(&occasion.action) && trigger.hits.get(occasion) != Some(chances)
    });
    has_missed || trigger.condition.kind != ConditionKind::Guard
}

fn actions_of(trigger: &Trigger) -> BTreeSet<ActionId> {
    trigger
        .hits
        .keys()
        .map(|occasion| occasion.action)
        .collect()
}

fn what_sets_off(trigger: &Trigger, build: &Build) -> String {
    let components = build.components();
    let actions = Vec::from_iter(actions_of(trigger));
    let is_always = trigger
        .hits
        .iter()
        .all(|(occasion, hits)| trigger.chances[occasion] == *hits);

    let mut verbs = Vec::new();
    for action in &actions {
        verbs.push(components.actions[action.index()].as_str());
    }
    let mut subjects = String::new();
    if let [action] = actions[..] {
        subjects = subjects_of(trigger, action, is_always, components);
    }
    let to_do = listed(verbs.iter().map(|verb| spaced(verb)), "or") + &subjects;
    let does = listed(verbs.iter().map(|verb| third_person(verb)), "or") + &subjects;

    let sometimes = if is_always { "" } else { "sometimes " };
    match trigger.condition.kind {
        ConditionKind::Ban => format!("It {sometimes}forbids a player to {to_do}"),
        ConditionKind::Waiver => format!("It can let a player {to_do} against an older rule"),
        ConditionKind::Action(_) => format!("It adds a move, and a player {does}"),
        _ if actions.is_empty() => "It acts as a round starts".into(),
        _ => format!("It {sometimes}acts when a player {does}"),
    }
}

/// The cards or the kinds of piece with which an action has set a condition off, after a space.
fn subjects_of(
    trigger: &Trigger,
    action: ActionId,
    is_always: bool,
    components: &Components,
) -> String {
    let mut cards = SetOff::default();
    let mut kinds = SetOff::default();
    for occasion in trigger.chances.keys().filter(|it| it.action == action) {
        let has_hit = trigger.hits.contains_key(occasion);
        match occasion.subject {
            Subject::Card(card) => cards.add(&components.cards[card as usize], has_hit),
            Subject::Kind(kind) => kinds.add(&components.kinds[kind.index()].name, has_hit),
            Subject::Nothing => {}
        }
    }
    if !cards.by.is_empty() {
        if !is_always {
            cards = likely_cards(trigger, action, components);
        }
        return format!(" {}", cards_in_words(&cards, components));
    }
    if kinds.by.is_empty() || kinds.not_by.is_empty() {
        return String::new();
    }
    format!(
        " {}",
        listed(kinds.by.iter().map(|kind| with_article(kind)), "or")
    )
}

/// The things that have set a condition off, and those that have had the chance and never did.
struct SetOff<T> {
    by: Vec<T>,
    not_by: Vec<T>,
}

impl<T> Default for SetOff<T> {
    fn default() -> SetOff<T> {
        SetOff {
            by: Vec::new(),
            not_by: Vec::new(),
        }
    }
}

impl<T> SetOff<T> {
    fn add(&mut self, thing: T, has_hit: bool) {
        if has_hit {
            self.by.push(thing);
        } else {
            self.not_by.push(thing);
        }
    }
}

/// Where a condition holds only now and then, a sample misses some of the cards that it can hold
/// of. So a card is left out only for a face that has had many chances and no hit.
fn likely_cards<'c>(
    trigger: &Trigger,
    action: ActionId,
    components: &'c Components,
) -> SetOff<&'c Card> {
    let mut cards = Vec::new();
    let mut faces: BTreeMap<(EnumId, Word), Tally> = BTreeMap::new();
    for (occasion, &chances) in trigger.chances.iter().filter(|(it, _)| it.action == action) {
        if let Subject::Card(card) = occasion.subject {
            let card = &components.cards[card as usize];
            let hits = trigger.hits.get(occasion).copied().unwrap_or(0);
            for &face in &card.faces {
                faces.entry(face).or_default().add(Tally { chances, hits });
            }
            cards.push(card);
        }
    }

    let is_ruled_out = |face: &(EnumId, Word)| {
        let mut hitting = Tally::default();
        for (_, &tally) in faces
            .iter()
            .filter(|(other, tally)| other.0 == face.0 && tally.hits > 0)
        {
            hitting.add(tally);
        }
        let expected_hits =
            faces[face].chances as f64 * hitting.hits as f64 / hitting.chances as f64;
        faces[face].hits == 0 && expected_hits >= FEWEST_EXPECTED_HITS
    };
    let mut likely = SetOff::default();
    for card in cards {
        likely.add(card, !card.faces.iter().any(is_ruled_out));
    }
    likely
}

#[derive(Clone, Copy, Default)]
struct Tally {
    chances: u64,
    hits: u64,
}

impl Tally {
    fn add(&mut self, more: Tally) {
        self.chances += more.chances;
        self.hits += more.hits;
    }
}

fn cards_in_words(cards: &SetOff<&Card>, components: &Components) -> String {
    if cards.not_by.is_empty() {
        return "any card".into();
    }
    let mut faces = cards.by[0].faces.iter().map(|&(id, _)| id);
    if let Some(id) = faces.find(|&id| is_decided_by(id, cards))
        && cards.by.len() > 1
    {
        let symbols_of = |cards: &[&Card]| {
            let values = values_of(id, cards).into_iter();
            listed(
                values.map(|value| components.face(id, value).symbol()),
                "or",
            )
        };
        if cards.by.len() > MOST_FOR_EACH_EXCEPTION * cards.not_by.len() {
            return format!("any card but {}", symbols_of(&cards.not_by));
        }
        return format!("any {}", symbols_of(&cards.by));
    }

    let symbol_of = |card: &&Card| -> String {
        let faces = card.faces.iter();
        faces
            .map(|&(id, value)| components.face(id, value).symbol())
            .collect()
    };
    if cards.by.len() <= MOST_CARDS_NAMED {
        return format!("{} only", listed(cards.by.iter().map(symbol_of), "or"));
    }
    if cards.not_by.len() <= MOST_CARDS_NAMED {
        return format!(
            "any card but {}",
            listed(cards.not_by.iter().map(symbol_of), "or")
        );
    }
    format!(
        "one of {} cards (such as {})",
        cards.by.len(),
        symbol_of(&cards.by[0])
    )
}

/// Whether one face of a card is enough to tell if it sets the condition off.
fn is_decided_by(id: EnumId, cards: &SetOff<&Card>) -> bool {
    values_of(id, &cards.by).is_disjoint(&values_of(id, &cards.not_by))
}

fn values_of(id: EnumId, cards: &[&Card]) -> BTreeSet<Word> {
    let faces = cards.iter().flat_map(|card| &card.faces);
    faces
        .filter(|face| face.0 == id)
        .map(|face| face.1)
        .collect()
}

fn how_often(times: u64, rounds: u64) -> String {
    let each_round = (times as f64 / rounds as f64).round();
    let rounds_for_each = (rounds as f64 / times as f64).round();
    if each_round > 2.0 {
        format!("about {each_round} times a round")
    } else if each_round == 2.0 {
        "about twice a round".into()
    } else if rounds_for_each > 1.0 {
        format!("about once in {rounds_for_each} rounds")
    } else {
        "about once a round".into()
    }
}
