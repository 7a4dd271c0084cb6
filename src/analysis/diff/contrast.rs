//! How two games differ after the same moves, in words.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::game::{Detail, Error, Game, View, Zone};
use crate::model::{Replay, listed, with_article};

const MOST_LISTED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Moves,
    Effects,
    Result,
    Words,
}

/// Where some moves have led.
pub struct Ending {
    pub view: Option<View>,
    /// The step that was refused, and why.
    pub refused: Option<(usize, String)>,
    story: Vec<String>,
    hidden: Vec<String>,
}

impl Ending {
    /// A rule's own variables come and go with it, and so are left out.
    pub fn plays_like(&self, other: &Ending) -> bool {
        let shared = |one: &Ending, other: &Ending| {
            let mut view = one.view.clone()?;
            view.variables.retain(|name, _| {
                other
                    .view
                    .as_ref()
                    .is_some_and(|other| other.variables.contains_key(name))
            });
            Some((
                view,
                one.refused.as_ref().map(|&(at, _)| at),
                one.story.clone(),
                one.hidden.clone(),
            ))
        };
        shared(self, other) == shared(other, self)
    }

    pub fn of(game: Result<Game, Error>, moves: &[String]) -> (Option<Game>, Ending) {
        let mut game = match game {
            Ok(game) => game,
            Err(error) => {
                return (
                    None,
                    Ending {
                        view: None,
                        refused: Some((0, error.to_string())),
                        story: Vec::new(),
                        hidden: Vec::new(),
                    },
                );
            }
        };
        let mut refused = None;
        for (at, line) in moves.iter().enumerate() {
            refused = game
                .follow(line)
                .err()
                .map(|error| (at, error.to_string(), error.was_punished()));
            if refused.as_ref().is_some_and(|&(.., punished)| !punished) {
                break;
            }
        }
        let story = game
            .log
            .last()
            .map(|entry| game.account(entry, None, Detail::Table))
            .unwrap_or_default();
        let mut hidden = Vec::new();
        for seat in game.components().seats() {
            let zones = game
                .view_of(Some(seat))
                .map(|view| view.zones)
                .unwrap_or_default();
            let unseen = zones
                .into_iter()
                .filter(|(_, zone)| matches!(zone, Zone::Hidden(_)));
            hidden.extend(
                unseen
                    .map(|(zone, _)| format!("{zone} from {}", game.components().seat_name(seat))),
            );
        }
        let ending = Ending {
            view: game.view_of(None).ok(),
            refused: refused.map(|(at, why, _)| (at, why)),
            story,
            hidden,
        };
        (Some(game), ending)
    }
}

pub fn contrast(games: &[Game; 2], replay: &Replay) -> (Aspect, Vec<[String; 2]>) {
    let [(mut one, first), (mut other, second)] = games
        .each_ref()
        .map(|game| Ending::of(game.dealt(replay.seed), &replay.moves));
    let endings = [&first, &second];
    let [Some(a), Some(b)] = endings.map(|ending| ending.view.as_ref()) else {
        let state = |ending: &Ending| {
            ending
                .refused
                .as_ref()
                .map_or("it goes on".into(), |(_, why)| format!("it fails: {why}"))
        };
        return (Aspect::Effects, vec![endings.map(state)]);
    };
    if first.refused.is_some() != second.refused.is_some() {
        let last = replay.moves.last().map_or("", String::as_str);
        return (
            Aspect::Moves,
            vec![endings.map(|it| {
                it.refused
                    .as_ref()
                    .map_or(format!("`{last}` is played"), |(_, why)| why.clone())
            })],
        );
    }
    let result = |game: &Option<Game>, view: &View| match game {
        Some(game) if view.over => game.result(),
        Some(game) if game.wants_rule() => {
            format!(
                "round {} is over, and {} adds a rule",
                view.round,
                view.turn.as_deref().unwrap_or_default()
            )
        }
        _ if view.round > 1 => format!("play goes on, in round {}", view.round),
        _ => "play goes on".into(),
    };
    let results = [result(&one, a), result(&other, b)];
    let views = [a, b];
    let mut effects = entries(views.map(|view| &view.board), |cell, piece| {
        format!(
            "{cell} holds {}",
            piece.map_or("nothing".into(), |it| with_article(it))
        )
    });
    effects.extend(entries(
        views.map(sorted_zones).each_ref(),
        |zone, held| match held {
            Some(held) if held.len() > 12 => format!("{zone} holds {} things", held.len()),
            _ => format!(
                "{zone} holds {}",
                held.map_or("nothing".into(), |held| listed(held, "and"))
            ),
        },
    ));
    effects.truncate(MOST_LISTED);
    if results[0] != results[1] {
        return (Aspect::Result, [vec![results], effects].concat());
    }
    let turns = views.map(|view| {
        view.question.as_ref().map_or(
            format!("it is {}'s turn", view.turn.as_deref().unwrap_or("nobody")),
            |it| it.text.clone(),
        )
    });
    effects.extend((turns[0] != turns[1]).then_some(turns));
    if !effects.is_empty() {
        effects.dedup();
        return (Aspect::Effects, effects);
    }
    let open = views.map(|view| [&view.moves[..], &view.asides].concat());
    let mut moves = Vec::new();
    for (side, without) in [(0, &mut other), (1, &mut one)] {
        let only = Vec::from_iter(
            open[side]
                .iter()
                .filter(|line| !open[1 - side].contains(line)),
        );
        let Some(example) = only.first() else {
            continue;
        };
        let why = without
            .as_mut()
            .and_then(|game| game.why(example, Default::default()).ok())
            .filter(|why| !why.ends_with(" is legal."))
            .unwrap_or(format!("{example} is not on offer"));
        let more = (only.len() > MOST_LISTED).then(|| format!("{} more", only.len() - MOST_LISTED));
        let legal = listed(only.iter().take(MOST_LISTED).copied().chain(&more), "and");
        let mut both = [
            format!(
                "{legal} {} legal",
                if only.len() == 1 { "is" } else { "are" }
            ),
            why.lines().next().unwrap_or_default().into(),
        ];
        both.rotate_left(side);
        moves.push(both);
    }
    if !moves.is_empty() {
        return (Aspect::Moves, moves);
    }
    let mut words = Vec::new();
    for (verb, lines) in [
        ("says", endings.map(|it| &it.story)),
        ("shows", views.map(|it| &it.notices)),
        ("hides", endings.map(|it| &it.hidden)),
    ] {
        let only = [0, 1].map(|side| {
            Vec::from_iter(
                lines[side]
                    .iter()
                    .filter(|line| !lines[1 - side].contains(line))
                    .map(|line| line.trim()),
            )
        });
        words.extend((only[0] != only[1]).then(|| {
            only.map(|lines| {
                if lines.is_empty() {
                    format!("it {verb} no more")
                } else {
                    format!("it {verb}: {}", lines.join(" / "))
                }
            })
        }));
    }
    let mut variables = views.map(|view| view.variables.clone());
    variables[0].retain(|name, _| b.variables.contains_key(name));
    variables[1].retain(|name, _| a.variables.contains_key(name));
    words.extend(entries(variables.each_ref(), |name, value| {
        format!("{name} is {}", value.cloned().unwrap_or_default())
    }));
    (Aspect::Words, words)
}

/// Without those that are empty.
fn sorted_zones(view: &View) -> BTreeMap<String, Vec<String>> {
    let sorted = |(name, zone): (&String, &Zone)| {
        let Zone::Seen(mut held) = zone.clone() else {
            return None;
        };
        held.sort();
        (!held.is_empty()).then(|| (name.clone(), held))
    };
    view.zones.iter().filter_map(sorted).collect()
}

fn entries<T: PartialEq>(
    maps: [&BTreeMap<String, T>; 2],
    tell: impl Fn(&str, Option<&T>) -> String,
) -> Vec<[String; 2]> {
    let keys = BTreeSet::from_iter(maps.iter().flat_map(|map| map.keys()));
    keys.into_iter()
        .filter(|&key| maps[0].get(key) != maps[1].get(key))
        .map(|key| maps.map(|map| tell(key, map.get(key))))
        .collect()
}
