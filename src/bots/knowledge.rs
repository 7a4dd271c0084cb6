//! What one seat has seen of a game. The worlds that fit are found from this alone; for when none does, see `determinisation::blur`.

use super::names::Names;
use crate::compile::Note;
use crate::game::{Act, Record, Runner, Sight};
use crate::model::{BitSet, Item, NONE, Seat, Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::{RunResult, TraceItem, mix};

/// One thing that was seen to happen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glimpse {
    pub what: u64,
    /// A card that was seen, as the first of its twins, and the zone that it was in.
    pub card: Word,
    pub zone: Word,
}

/// What a glimpse was of, in the world where it happened.
#[derive(Clone, Copy)]
pub enum Behind {
    Nothing,
    Card(Word),
    Shuffle,
}

pub struct Step {
    /// The set-up has none, and nor has another's secret answer.
    pub act: Option<Act>,
    pub glimpses: Vec<Glimpse>,
}

/// Looks at a game from one seat.
pub struct Witness<'n> {
    pub seat: Seat,
    pub names: &'n Names,
    pub sight: Sight,
}

/// The set-up, and then each act.
pub fn knowledge(
    telling: &mut Runner,
    truth: &Record,
    seat: Seat,
    names: &Names,
) -> RunResult<Vec<Step>> {
    let mut witness = Witness {
        seat,
        names,
        sight: Sight::default(),
    };
    let mut glimpses = |runner: &mut Runner| {
        witness
            .look(runner)
            .map(|seen| seen.into_iter().map(|(glimpse, _)| glimpse).collect())
    };
    telling.rewind(truth)?;
    let mut steps = vec![Step {
        act: None,
        glimpses: glimpses(telling)?,
    }];
    for act in &truth.acts {
        let is_secret = act.is_answer()
            && act.seat != seat
            && telling
                .engine
                .question()
                .is_some_and(|question| question.secret);
        let mut heard = act.clone();
        for (ty, argument) in telling
            .types_of(&act.chosen)
            .zip(&mut heard.chosen.arguments)
        {
            *argument = match ty {
                Type::One(Sort::Card) => names.card(*argument),
                Type::TEXT => NONE,
                _ => *argument,
            };
        }
        telling.repeat(act)?;
        steps.push(Step {
            act: (!is_secret).then_some(heard),
            glimpses: glimpses(telling)?,
        });
    }
    Ok(steps)
}

impl Witness<'_> {
    /// What the last act showed.
    pub fn look(&mut self, runner: &mut Runner) -> RunResult<Vec<(Glimpse, Behind)>> {
        let (mut seen, mut is_new_round) = (Vec::new(), false);
        let marks = std::mem::take(runner.engine.trace());
        for noted in marks.split_inclusive(|mark| matches!(mark, TraceItem::Note(_))) {
            if let [values @ .., TraceItem::Note(id)] = noted {
                let note = runner.compiled.notes[*id as usize];
                is_new_round |= note == Note::RoundStarted;
                seen.extend(self.glimpse(runner, note, values));
            }
        }
        let sight = runner.sight()?;
        // Nothing is noted of what a round starts with, or of what merely comes into view.
        if is_new_round || sight != self.sight {
            self.survey(runner, &sight, &mut seen);
        }
        self.sight = sight;
        let mut next = mix(
            runner.decider().map_or(NONE, Seat::word) as u64,
            runner.engine.status() as u64,
        );
        if let Some(question) = runner
            .engine
            .question()
            .filter(|question| question.player == self.seat.word())
        {
            let options = question.options.iter().map(|&option| {
                mix(
                    2,
                    self.names.value(runner, Type::One(question.sort), option),
                )
            });
            next = options.fold(next, u64::wrapping_add);
        }
        seen.push(plain(next));
        Ok(seen)
    }

    fn glimpse(
        &self,
        runner: &Runner,
        note: Note,
        values: &[TraceItem],
    ) -> Option<(Glimpse, Behind)> {
        let in_sight = matches!(values.last(), Some(TraceItem::Set(audience)) if audience.contains(self.seat.word()));
        let words = |kind: u64, marks: &[TraceItem]| {
            marks.iter().fold(kind, |hash, mark| {
                mix(hash.rotate_left(9), mark.word() as u64)
            })
        };
        Some(match note {
            Note::CardMoved => {
                let (card, zone) = (values[0].word(), values[1].word());
                (
                    Glimpse {
                        what: words(1, &values[1..]),
                        card: if in_sight {
                            self.names.card(card)
                        } else {
                            NONE
                        },
                        zone,
                    },
                    Behind::Card(card),
                )
            }
            Note::Shuffled => (
                Glimpse {
                    what: 2,
                    card: NONE,
                    zone: values[0].word(),
                },
                Behind::Shuffle,
            ),
            Note::PieceMoved => plain(words(3, &values[if in_sight { 0 } else { 2 }..])),
            Note::PieceChanged if in_sight => plain(words(4, values)),
            Note::FaceChanged(_) if in_sight => plain(words(5, &values[1..])),
            Note::Announced if in_sight => {
                plain(self.names.value(runner, Type::TEXT, values[0].word()))
            }
            Note::Stored(id) if in_sight => {
                let store = &runner.build.rules.stores[id.index()];
                let types = store
                    .keys
                    .iter()
                    .map(|&(_, sort)| Type::One(sort))
                    .chain([store.ty]);
                plain(
                    types
                        .zip(values)
                        .fold(id.index() as u64, |hash, (ty, value)| match value {
                            TraceItem::Set(members) => {
                                mix(hash.rotate_left(9), self.names.set(ty.sort(), members))
                            }
                            _ => mix(
                                hash.rotate_left(9),
                                self.names.value(runner, ty, value.word()),
                            ),
                        }),
                )
            }
            _ => return None,
        })
    }

    /// Every card and variable that is in sight.
    fn survey(&self, runner: &Runner, sight: &Sight, seen: &mut Vec<(Glimpse, Behind)>) {
        let hidden = Vec::from_iter(sight.hidden_from(self.seat));
        let components = runner.components();
        for (zone, at) in components.zones.iter().zip(0..) {
            if zone.holds == Item::Card
                && !hidden
                    .iter()
                    .any(|secret| secret.is_zone && secret.place == at)
            {
                let glimpse = |card| {
                    (
                        Glimpse {
                            what: 6,
                            card: self.names.card(card),
                            zone: at,
                        },
                        Behind::Card(card),
                    )
                };
                let mut held = runner.engine.stacked(at);
                // The order of a hand that is laid down would tell when each card was drawn.
                if zone.owner.is_some() {
                    held.sort_unstable();
                }
                seen.extend(held.into_iter().map(glimpse));
            }
        }
        let arrays = runner
            .compiled
            .arrays
            .iter()
            .zip(&runner.build.rules.stores)
            .enumerate();
        for (id, (array, _)) in arrays.filter(|(_, (array, store))| {
            store.holds.is_none() && !array.keys.contains(&Sort::Card)
        }) {
            let is_hidden = |at: &Word| {
                hidden
                    .iter()
                    .any(|secret| secret.store == StoreId::new(id) && secret.place == *at)
            };
            let value = |at: Word| match array.read(&*runner.engine, at) {
                TraceItem::Set(members) => self.names.set(array.ty.sort(), &members),
                TraceItem::Word(NONE) if array.ty == Type::TEXT => 0,
                word => self.names.value(runner, array.ty, word.word()),
            };
            seen.push(plain(
                (0..array.length(components) as Word)
                    .filter(|at| !is_hidden(at))
                    .map(value)
                    .fold(7, mix),
            ));
        }
    }
}

fn plain(what: u64) -> (Glimpse, Behind) {
    (
        Glimpse {
            what,
            card: NONE,
            zone: NONE,
        },
        Behind::Nothing,
    )
}
