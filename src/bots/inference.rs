//! Finds shuffles, rolls and secret answers under which a game would have looked just as it did.
//!
//! The game is played again under a guess. Where the wrong card turns up, it is swapped for the right one in the shuffle
//! that placed both. Where anything else goes wrong, something unseen is changed at random, and the change is kept if the
//! game gets as far. The rules then work out every secret variable for themselves.

use super::knowledge::{Behind, Glimpse, Step, Witness};
use super::names::Names;
use crate::game::{Act, Deed, Record, Runner, Sight};
use crate::model::{Components, Item, NONE, Seat, Sort, Type, Word};
use crate::vm::{ChanceEvent, Guess, Move, Rng, RunResult, Status};

const MOST_REPAIRS: usize = 4;
/// What the host does for each step, in instructions.
const WORK_OF_A_STEP: u64 = 300;

/// A way that the game so far could have come about.
#[derive(Clone)]
pub struct World {
    pub guess: Guess,
    pub acts: Vec<Act>,
    /// How many steps, and then glimpses, are as they were seen.
    progress: (usize, usize),
    trail: Trail,
    /// What might get it further.
    swap: Option<Swap>,
    /// Whether it came from another by dealing again all that is unseen.
    pub is_redealt: bool,
}

impl World {
    /// For each shuffle, the cards that have not been seen since. Without `dealt`, only those that have not moved either.
    pub fn unseen(&self, dealt: bool) -> Vec<Vec<Word>> {
        let loose = |shuffle| {
            let mut cards = self.trail.unseen_since(shuffle);
            cards.retain(|&card| {
                dealt || !self.trail.open.contains(&ChanceEvent::Place(shuffle, card))
            });
            cards
        };
        self.trail.shuffles().into_iter().map(loose).collect()
    }
}

#[derive(Clone, Copy)]
struct Swap {
    shuffle: u32,
    wrong: Word,
    right: Word,
}

/// What chance has done so far in a world.
#[derive(Clone, Default)]
struct Trail {
    /// For each card that has not been seen since it was shuffled, the number of that shuffle.
    unseen: Vec<Option<u32>>,
    /// Lots that have mattered and may be changed, oldest first.
    open: Vec<ChanceEvent>,
    answers: u32,
}

pub struct Fitter<'a> {
    pub runner: &'a mut Runner,
    pub start: Record,
    pub steps: &'a [Step],
    pub seat: Seat,
    pub names: &'a Names,
    pub played: u64,
}

enum Slip {
    /// This card should have been a twin of that one.
    Card(Word, Word),
    Other,
}

impl Fitter<'_> {
    pub fn work(&self) -> u64 {
        self.runner.engine.executed() + self.played * WORK_OF_A_STEP
    }

    pub fn fits(&self, world: &World) -> bool {
        world.progress.0 == self.steps.len()
    }

    /// The best that can be found before the work reaches `enough`.
    pub fn find(&mut self, enough: u64, rng: &mut Rng) -> World {
        let hasty = self.repaired(Guess::new(rng.seed()), rng);
        let (mut best, mut in_vain) = (
            if self.fits(&hasty) {
                hasty
            } else {
                self.pass(hasty.guess, false, rng).0
            },
            0,
        );
        while !self.fits(&best) && self.work() < enough {
            let mut guess = best.guess.clone();
            let swap = best.swap.filter(|_| in_vain < 30 || rng.one_in(2));
            match swap {
                Some(Swap {
                    shuffle,
                    wrong,
                    right,
                }) => swap_places(&mut guess, shuffle, wrong, right),
                // A wrong turn early on can take more than one change to mend.
                None => (0..=rng.roll(1 + (in_vain / 100).min(3)))
                    .for_each(|_| best.trail.change_one(&mut guess, true, rng)),
            }
            let other = self.pass(guess, false, rng).0;
            in_vain = if other.progress > best.progress {
                0
            } else {
                in_vain + 1
            };
            if other.progress >= best.progress {
                best = other;
            } else if swap.is_some() {
                // The card may have lain elsewhere in that hand.
                best = self.pass(best.guess, false, rng).0;
            }
        }
        best
    }

    /// Another that fits: with all that is unseen dealt again if that will do, and else after a walk of small changes.
    pub fn vary(&mut self, mut world: World, enough: u64, rng: &mut Rng) -> World {
        let mut guess = world.guess.clone();
        world.trail.change_all(&mut guess, rng);
        let other = self.repaired(guess, rng);
        if self.fits(&other) {
            return World {
                is_redealt: true,
                ..other
            };
        }
        world.is_redealt = false;
        for _ in 0..4 * world.trail.open.len().min(16) {
            let mut guess = world.guess.clone();
            world.trail.change_one(&mut guess, false, rng);
            world = Some(self.repaired(guess, rng))
                .filter(|other| self.fits(other))
                .unwrap_or(world);
            if self.work() > enough {
                break;
            }
        }
        world
    }

    /// A swap on the way leaves what followed from the old cards, so only a pass with none shows that a world fits.
    fn repaired(&mut self, mut guess: Guess, rng: &mut Rng) -> World {
        for pass in 1.. {
            let (mut world, has_swapped) = self.pass(guess, true, rng);
            if !has_swapped || !self.fits(&world) || pass == MOST_REPAIRS {
                world.progress.0 -= usize::from(has_swapped && self.fits(&world));
                return world;
            }
            guess = world.guess;
        }
        unreachable!("the last pass returns")
    }

    /// Only a `hasty` one swaps cards that an earlier step has placed, and goes on. It says whether it did.
    fn pass(&mut self, guess: Guess, hasty: bool, rng: &mut Rng) -> (World, bool) {
        self.runner.engine.chance().guess = Some(guess.clone());
        let cards = self.runner.components().cards.len();
        let (mut trail, mut sight) = (
            Trail {
                unseen: vec![None; cards],
                ..Trail::default()
            },
            Sight::default(),
        );
        let (mut progress, mut has_swapped, mut before) = ((0, 0), false, Default::default());
        let mut left = None;
        'steps: for (at, step) in self.steps.iter().enumerate() {
            self.runner.engine.save(&mut before);
            let shuffles = if at == 0 {
                0
            } else {
                self.runner.engine.chance().luck.shuffles
            };
            for repairs in 0.. {
                let (mut further, mut witness) = (
                    trail.clone(),
                    Witness {
                        seat: self.seat,
                        names: self.names,
                        sight: sight.clone(),
                    },
                );
                let (matched, slip) = self
                    .step(at, step, &mut witness, &mut further, rng)
                    .unwrap_or((0, Some(Slip::Other)));
                let swap = match slip {
                    None => {
                        (trail, sight, progress) = (further, witness.sight, (at + 1, 0));
                        continue 'steps;
                    }
                    Some(Slip::Card(wrong, right)) if repairs < 2 * cards => {
                        further.partner(wrong, right, self.names, rng)
                    }
                    _ => None,
                };
                let Some(Swap {
                    shuffle,
                    wrong,
                    right,
                }) = swap.filter(|swap| hasty || swap.shuffle > shuffles)
                else {
                    (trail, progress, left) = (further, (at, matched), swap);
                    break 'steps;
                };
                self.runner
                    .engine
                    .chance()
                    .guess
                    .iter_mut()
                    .for_each(|guess| swap_places(guess, shuffle, wrong, right));
                self.runner.record.acts.truncate(at.saturating_sub(1));
                self.runner.engine.restore(&before);
                if shuffle <= shuffles {
                    self.runner.exchange_cards(&[wrong, right], &[right, wrong]);
                    self.runner.engine.save(&mut before);
                    has_swapped = true;
                }
            }
        }
        let guess = self.runner.engine.chance().guess.take().unwrap_or(guess);
        (
            World {
                guess,
                acts: self.runner.record.acts.clone(),
                progress,
                trail,
                swap: left,
                is_redealt: false,
            },
            has_swapped,
        )
    }

    /// How many of a step's glimpses come out right, and what went wrong then.
    fn step(
        &mut self,
        at: usize,
        step: &Step,
        witness: &mut Witness,
        trail: &mut Trail,
        rng: &mut Rng,
    ) -> RunResult<(usize, Option<Slip>)> {
        self.played += 1;
        self.runner.engine.chance().shuffled.clear();
        let mut rolls = self.runner.engine.chance().luck.rolls;
        match &step.act {
            _ if at == 0 => {
                self.runner.rewind(&self.start)?;
                rolls = if self.start.carried.is_some() {
                    self.runner.engine.chance().luck.rolls
                } else {
                    0
                };
            }
            Some(act) => match self.here(act)? {
                Some(act) => self.runner.perform(act)?,
                None => return Ok((0, Some(self.missing_card(act, &step.glimpses, trail, rng)))),
            },
            None => {
                let Some((question, seat)) =
                    self.runner.engine.question().zip(self.runner.decider())
                else {
                    return Ok((0, Some(Slip::Other)));
                };
                trail.answers += 1;
                trail.open.push(ChanceEvent::Answer(trail.answers));
                let key = self
                    .runner
                    .engine
                    .chance()
                    .guess
                    .as_ref()
                    .map_or(0, |guess| guess.key(ChanceEvent::Answer(trail.answers)));
                let answer =
                    Move::answer(question.options[(key % question.options.len() as u64) as usize]);
                self.runner
                    .perform(self.runner.act(seat, Deed::Legal, answer))?;
            }
        }
        let seen = witness.look(self.runner)?;
        let chance = self.runner.engine.chance();
        trail
            .open
            .extend((rolls + 1..=chance.luck.rolls).map(ChanceEvent::Roll));
        let mut shuffled = std::mem::take(&mut chance.shuffled).into_iter();
        for (matched, (&(glimpse, behind), expected)) in seen.iter().zip(&step.glimpses).enumerate()
        {
            match behind {
                Behind::Card(card)
                    if glimpse != *expected
                        && glimpse.what == expected.what
                        && glimpse.card.min(expected.card) != NONE =>
                {
                    return Ok((
                        matched,
                        Some(
                            misplaced(&seen[matched..], &step.glimpses[matched..])
                                .unwrap_or(Slip::Card(card, expected.card)),
                        ),
                    ));
                }
                _ if glimpse != *expected => return Ok((matched, Some(Slip::Other))),
                Behind::Card(card) => trail.moved(card, glimpse.card != NONE),
                Behind::Shuffle => shuffled.next().into_iter().for_each(|(number, items)| {
                    trail.shuffled(number, &items, self.runner.components(), glimpse.zone)
                }),
                Behind::Nothing => {}
            }
        }
        Ok((
            seen.len().min(step.glimpses.len()),
            (seen.len() != step.glimpses.len()).then_some(Slip::Other),
        ))
    }

    /// The act with whichever twins of its cards make it what it was.
    fn here(&mut self, act: &Act) -> RunResult<Option<Act>> {
        if act.deed == Deed::NextRound {
            return Ok((self.runner.engine.status() == Status::Amending).then(|| act.clone()));
        }
        let act = self.runner.translated(act)?;
        let mut ways = vec![act.chosen];
        for (at, _) in self
            .runner
            .types_of(&act.chosen)
            .enumerate()
            .filter(|&(at, ty)| ty == Type::One(Sort::Card) && act.chosen.arguments[at] != NONE)
        {
            let with_twin = |mut way: Move, twin| {
                way.arguments[at] = twin;
                way
            };
            ways = ways
                .iter()
                .flat_map(|&way| {
                    self.names
                        .twins(way.arguments[at])
                        .map(move |twin| with_twin(way, twin))
                })
                .take(256)
                .collect();
        }
        for chosen in ways {
            if self.runner.judge(act.seat, &chosen, drop)? == Some(act.deed) {
                return Ok(Some(Act { chosen, ..act }));
            }
        }
        Ok(None)
    }

    /// An act may have failed for want of a card that it names. That card was where it was next seen, or else in a zone of the actor's.
    fn missing_card(&self, act: &Act, glimpses: &[Glimpse], trail: &Trail, rng: &mut Rng) -> Slip {
        let named = self
            .runner
            .types_of(&act.chosen)
            .zip(act.chosen.arguments)
            .filter(|&(ty, card)| ty == Type::One(Sort::Card) && card != NONE);
        let Some(&(_, card)) = rng.pick(&Vec::from_iter(named)) else {
            return Slip::Other;
        };
        let zones = match glimpses.iter().find(|glimpse| glimpse.card == card) {
            Some(glimpse) => vec![glimpse.zone],
            None => self
                .runner
                .components()
                .zones
                .iter()
                .zip(0..)
                .filter(|(zone, _)| zone.owner == Some(act.seat) && zone.holds == Item::Card)
                .map(|(_, at)| at)
                .collect(),
        };
        let mut held = Vec::from_iter(
            zones
                .into_iter()
                .filter(|&zone| zone != NONE)
                .flat_map(|zone| self.runner.engine.stacked(zone)),
        );
        if held.iter().any(|&other| self.names.card(other) == card) {
            return Slip::Other;
        }
        held.retain(|&other| {
            trail
                .partner(other, card, self.names, &mut rng.clone())
                .is_some()
        });
        rng.pick(&held)
            .map_or(Slip::Other, |&wrong| Slip::Card(wrong, card))
    }
}

/// Of cards that go the same way together, one that should not be there and one that should. Their order may be the rules' doing.
fn misplaced(seen: &[(Glimpse, Behind)], expected: &[Glimpse]) -> Option<Slip> {
    let is_alike =
        |glimpse: &Glimpse| (glimpse.what, glimpse.zone) == (expected[0].what, expected[0].zone);
    let (mut missing, mut surplus) = (
        Vec::from_iter(expected.iter().copied().take_while(is_alike)),
        None,
    );
    for (glimpse, behind) in seen.iter().take_while(|(glimpse, _)| is_alike(glimpse)) {
        match (missing.iter().position(|wanted| wanted == glimpse), behind) {
            (Some(at), _) => _ = missing.remove(at),
            (None, &Behind::Card(card)) => surplus = surplus.or(Some(card)),
            _ => {}
        }
    }
    Some(Slip::Card(surplus?, missing.first()?.card))
}

fn swap_places(guess: &mut Guess, shuffle: u32, one: Word, other: Word) {
    let [one, other] = [one, other].map(|card| ChanceEvent::Place(shuffle, card));
    let keys = (guess.key(one), guess.key(other));
    guess.change(one, keys.1);
    guess.change(other, keys.0);
}

impl Trail {
    fn shuffled(&mut self, number: u32, items: &[Word], components: &Components, zone: Word) {
        match components.zones.get(zone as usize).map(|zone| zone.holds) {
            Some(Item::Card) => items
                .iter()
                .for_each(|&card| self.unseen[card as usize] = Some(number)),
            _ => self
                .open
                .extend(items.iter().map(|&piece| ChanceEvent::Place(number, piece))),
        }
    }

    fn moved(&mut self, card: Word, in_sight: bool) {
        let Some(shuffle) = self.unseen[card as usize] else {
            return;
        };
        self.open
            .retain(|&lot| lot != ChanceEvent::Place(shuffle, card));
        match in_sight {
            true => self.unseen[card as usize] = None,
            false => self.open.push(ChanceEvent::Place(shuffle, card)),
        }
    }

    fn shuffles(&self) -> std::collections::BTreeSet<u32> {
        self.unseen.iter().flatten().copied().collect()
    }

    fn unseen_since(&self, shuffle: u32) -> Vec<Word> {
        (0..self.unseen.len() as Word)
            .filter(|&card| self.unseen[card as usize] == Some(shuffle))
            .collect()
    }

    /// A twin of `right` that the same shuffle could as well have put where `wrong` is.
    fn partner(&self, wrong: Word, right: Word, names: &Names, rng: &mut Rng) -> Option<Swap> {
        let shuffle = self.unseen[wrong as usize]?;
        let twins = Vec::from_iter(
            names
                .twins(right)
                .filter(|&twin| self.unseen[twin as usize] == Some(shuffle)),
        );
        rng.pick(&twins).map(|&right| Swap {
            shuffle,
            wrong,
            right,
        })
    }

    /// What has just gone wrong is most likely the fault of a `recent` lot.
    fn change_one(&self, guess: &mut Guess, recent: bool, rng: &mut Rng) {
        let among = if recent && rng.one_in(2) {
            self.open.len().min(3)
        } else {
            self.open.len()
        };
        match rng.pick(&self.open[self.open.len() - among..]) {
            Some(&ChanceEvent::Place(shuffle, card))
                if self.unseen.get(card as usize) == Some(&Some(shuffle)) =>
            {
                let other = rng
                    .pick(&self.unseen_since(shuffle))
                    .copied()
                    .unwrap_or(card);
                swap_places(guess, shuffle, card, other);
            }
            Some(&lot) => guess.change(lot, rng.seed()),
            None => *guess = Guess::new(rng.seed()),
        }
    }

    /// Rolls are left, since most are seen at once.
    fn change_all(&self, guess: &mut Guess, rng: &mut Rng) {
        for shuffle in self.shuffles() {
            let lots = Vec::from_iter(
                self.unseen_since(shuffle)
                    .into_iter()
                    .map(|card| ChanceEvent::Place(shuffle, card)),
            );
            let mut keys = Vec::from_iter(lots.iter().map(|&lot| guess.key(lot)));
            rng.shuffle(&mut keys);
            lots.into_iter()
                .zip(keys)
                .for_each(|(lot, key)| guess.change(lot, key));
        }
        self.open
            .iter()
            .filter(|lot| matches!(lot, ChanceEvent::Answer(_)))
            .for_each(|&lot| guess.change(lot, rng.seed()));
    }
}
