//! What a position looks like, in numbers that follow from names alone, so that two rule sets can be compared.

use std::collections::HashMap;

use crate::compile::Note;
use crate::game::Runner;
use crate::model::{BitSet, Bits, Item, NONE, Seat, Sort, Type, Word};
use crate::types::NotationPart;
use crate::vm::{Move, RunResult, Status, TraceItem, hashed, mix};

/// What decides the game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    pub position: u64,
    pub decider: u64,
    pub moves: u64,
    pub asides: u64,
    pub result: u64,
}

#[derive(Default)]
pub struct Onlooker {
    names: HashMap<Sort, Vec<u64>>,
    /// The legal moves when it last looked.
    pub legal: Vec<Move>,
}

impl Onlooker {
    fn name(&mut self, runner: &Runner, sort: Sort, value: Word) -> u64 {
        let (components, layout) = (runner.components(), runner.compiled.program.layout);
        match sort {
            Sort::Number => value as u64,
            _ if value == NONE => 0,
            Sort::Text => hashed(&runner.engine.heap().show(components, Type::TEXT, value)),
            Sort::Piece => match runner.engine.word(layout.cell_of.at(value)) {
                NONE => self.name(
                    runner,
                    Sort::Kind,
                    runner.engine.word(layout.kind_of.at(value)),
                ),
                cell => self.name(runner, Sort::Cell, cell),
            },
            _ => {
                let all = || {
                    (0..components.size(sort) as Word)
                        .map(|value| hashed(&components.name(sort, value)))
                        .collect()
                };
                self.names
                    .entry(sort)
                    .or_insert_with(all)
                    .get(value as usize)
                    .copied()
                    .unwrap_or(0)
            }
        }
    }

    /// The same for moves that are written alike.
    pub fn spelling(&mut self, runner: &Runner, chosen: &Move) -> u64 {
        let Some(action) = runner.build.rules.action(chosen.action) else {
            return runner.engine.question().map_or(0, |question| {
                self.name(runner, question.sort, chosen.arguments[0])
            });
        };
        action.notation.iter().fold(1, |hash, part| match part {
            NotationPart::Words(words) => mix(hash, hashed(words)),
            &NotationPart::Value { parameter, .. } => {
                let (sort, value) = (
                    action.parameters[parameter].ty.sort(),
                    chosen.arguments[action.slot(parameter)],
                );
                if value == NONE && sort.can_be_absent() {
                    hash
                } else {
                    mix(hash, self.name(runner, sort, value))
                }
            }
        })
    }

    fn spellings(&mut self, runner: &Runner, moves: &[Move]) -> u64 {
        let mut all = Vec::from_iter(moves.iter().map(|chosen| self.spelling(runner, chosen)));
        all.sort_unstable();
        all.dedup();
        all.into_iter().fold(0, mix)
    }

    fn members(&mut self, runner: &Runner, sort: Sort, members: Bits) -> u64 {
        members.members().fold(0, |sum: u64, member| {
            sum.wrapping_add(mix(2, self.name(runner, sort, member)))
        })
    }

    pub fn play(&mut self, runner: &mut Runner) -> RunResult<Play> {
        let (layout, mut legal) = (
            runner.compiled.program.layout,
            std::mem::take(&mut self.legal),
        );
        runner.engine.moves(&mut legal)?;
        let mut play = Play {
            moves: self.spellings(runner, &legal),
            ..Play::default()
        };
        self.legal = legal;
        for cell in runner.engine.set(layout.occupied).members() {
            let piece = runner.engine.word(layout.occupant.at(cell));
            let parts = [
                (Sort::Cell, cell),
                (Sort::Kind, runner.engine.word(layout.kind_of.at(piece))),
                (Sort::Player, runner.engine.word(layout.owner_of.at(piece))),
            ];
            play.position =
                play.position
                    .wrapping_add(parts.into_iter().fold(3, |hash, (sort, value)| {
                        mix(hash, self.name(runner, sort, value))
                    }));
        }
        for (zone, at) in runner.components().zones.iter().zip(0..) {
            let held = self.members(
                runner,
                zone.holds.sort(),
                runner.engine.set(layout.contents.at(at)),
            );
            play.position = play
                .position
                .wrapping_add(held.wrapping_mul(self.name(runner, Sort::Zone(zone.holds), at) | 1));
        }
        for seat in runner.components().seats() {
            let asides = runner.offered(seat, runner.compiled.host.asides)?;
            play.asides = mix(play.asides, self.spellings(runner, &asides));
        }
        let status = runner.engine.status();
        play.decider = self.name(
            runner,
            Sort::Player,
            runner.decider().map_or(NONE, Seat::word),
        );
        let winners = if status == Status::Over {
            runner.seats_in(runner.build.rules.core.winners)
        } else {
            runner.engine.set(layout.victors)
        };
        play.result = mix(
            mix(runner.round() as u64, (status == Status::Amending).into()),
            self.members(runner, Sort::Player, winners),
        );
        Ok(play)
    }

    /// What the last act announced, what is shown and to whom, and the values of some variables.
    pub fn words(&mut self, runner: &mut Runner, variables: &[usize]) -> RunResult<u64> {
        let (compiled, mut words) = (runner.compiled.clone(), 0u64);
        let components = &compiled.program.components;
        for seat in components.seats() {
            for &show in &compiled.host.shows {
                // A line that cannot be shown is one that is missing.
                if runner
                    .as_seat(seat, |engine| engine.enter(show, &[NONE]))
                    .is_err()
                {
                    runner.engine.unwind();
                }
            }
        }
        runner.hear(|note, values, heap| {
            if let (Note::Announced | Note::Shown, Some(&TraceItem::Word(text @ 0..))) =
                (note, values.first())
            {
                words = words.wrapping_add(hashed(&heap.show(components, Type::TEXT, text)));
            }
        });
        for secret in runner.sight()?.0.into_iter().filter(|secret| {
            secret.is_zone && secret.audience[0] != components.every(Sort::Player)[0]
        }) {
            words = words.wrapping_add(mix(
                self.name(runner, Sort::Zone(Item::Card), secret.place),
                secret.audience[0],
            ));
        }
        for array in variables.iter().map(|&id| &compiled.arrays[id]) {
            for at in 0..array.length(components) as Word {
                let value = match array.read(&*runner.engine, at) {
                    TraceItem::Set(members) => self.members(runner, array.ty.sort(), *members),
                    word => self.name(runner, array.ty.sort(), word.word()),
                };
                words = mix(words, value);
            }
        }
        Ok(words)
    }
}
