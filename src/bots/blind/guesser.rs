//! Follows a game for one seat, and carries a few pictures of what it cannot see from move to move.
//!
//! Each picture is played on with the moves that the seat has heard, and with a guess for each that it
//! has not. The outcome that looks most like what the seat then sees is kept. Nothing is ever played
//! again from the start, so a decision costs no more for being late in the game.

use std::mem;

use super::glimpse::Glimpse;
use super::picture::{Layout, Picture, number_among};
use super::renumber_pieces;
use crate::bots::Inquiry;
use crate::bots::redealing::{reseed, set_up_donor};
use crate::bots::savepoint::Savepoint;
use crate::game::{Act, Deed, Driver, Record};
use crate::model::{Seat, Word};
use crate::vm::{HeapSize, Rng, RunResult, State, Status, mix};

const PICTURES: usize = 8;
/// How many ways a step is tried in one picture, until one looks right.
const TRIES_AT_A_STEP: usize = 16;
/// A move that is legal in a picture but was refused, or the other way round, counts for so many
/// differences.
const WRONG_VERDICT: usize = 4;

pub struct Guesser {
    seat: Seat,
    /// Stands where the acts that it has followed lead.
    truth: Driver,
    /// Deals the other games from which the first pictures of a round are taken.
    donor: Driver,
    is_following: bool,
    /// They are of the settled position.
    pictures: Vec<Picture>,
    /// The last position of this round at which no question waited.
    settled: Option<State>,
    since_settled: Vec<Report>,
}

/// What the seat knows of an act.
enum Report {
    /// The act itself, and the cells that it names.
    Heard(Act, Vec<Word>),
    /// That a seat has made a move or given an answer.
    Unheard(Seat),
}

/// A position that the seat cannot tell from the true one.
pub struct Guess {
    pub state: State,
    /// The true number of each piece, as in a `Layout`.
    pub true_numbers: Vec<Word>,
}

impl Guesser {
    /// Takes any driver of the searching program.
    pub fn new(seat: Seat, like: &Driver) -> Guesser {
        Guesser {
            seat,
            truth: like.another(),
            donor: Driver::new(like.build.clone(), like.compiled.clone(), Record::default()),
            is_following: false,
            pictures: Vec::new(),
            settled: None,
            since_settled: Vec::new(),
        }
    }

    pub fn executed(&self) -> u64 {
        self.truth.engine.executed() + self.donor.engine.executed()
    }

    /// Follows the acts that have been added to a record, and says whether it got to the end of them.
    pub fn catch_up(
        &mut self,
        record: &Record,
        dreamer: &mut Driver,
        inquiry: Inquiry,
    ) -> RunResult<bool> {
        if !mem::take(&mut self.is_following) {
            self.truth.rewind(record)?;
            self.start_round()?;
        }
        let followed = self.truth.record.acts.len();
        for act in record.acts.iter().skip(followed) {
            if (inquiry.is_stopped)() {
                break;
            }
            self.follow(act, dreamer, inquiry)?;
        }
        self.is_following = true;
        Ok(self.truth.record.acts.len() == record.acts.len())
    }

    /// The dice depend on nothing but how far the game has come.
    fn rng(&self) -> Rng {
        Rng::for_bots(mix(
            self.seat.index() as u64,
            self.truth.record.acts.len() as u64,
        ))
    }

    fn start_round(&mut self) -> RunResult {
        let mut rng = self.rng();
        self.pictures.clear();
        for _ in 0..PICTURES {
            set_up_donor(&mut self.donor, &mut Rng::for_bots(rng.seed()))?;
            self.pictures.push(Picture::of(&self.donor, None));
        }
        self.settle();
        Ok(())
    }

    fn settle(&mut self) {
        let is_settled = self.truth.engine.status() == Status::Moving;
        self.settled = is_settled.then(|| self.truth.state());
        self.since_settled.clear();
    }

    fn follow(&mut self, act: &Act, dreamer: &mut Driver, inquiry: Inquiry) -> RunResult {
        let truth = &mut self.truth;
        let round = truth.round();
        let act = truth.translated(act)?;
        let is_secret = act.is_answer() && truth.engine.question_form().is_some_and(|it| it.secret);
        let has_unheard_moves = truth.build.rules.has_unheard_moves();
        let hearing = has_unheard_moves.then(|| truth.listen_to(&act));
        let cells = truth.cells_named(&act.chosen);
        truth.perform(act.clone())?;
        truth.checkpoint_now_and_then();
        if truth.round() != round {
            return self.start_round();
        }

        let is_heard = hearing.is_none_or(|it| it.is_heard_by(self.seat.index(), &truth.veils()));
        if act.seat == self.seat || is_heard && !is_secret {
            self.since_settled.push(Report::Heard(act, cells));
        } else if act.deed == Deed::Legal && !act.is_aside(&truth.build.rules) {
            self.since_settled.push(Report::Unheard(act.seat));
        }
        if truth.engine.status() != Status::Moving {
            return Ok(());
        }
        if has_unheard_moves {
            let seen = Glimpse::of(truth, self.seat, inquiry.fingerprinter)?;
            let mut rng = self.rng();
            let size = self.lend_heap_to(dreamer);
            let advance = |picture| self.advanced(picture, &seen, dreamer, inquiry, &mut rng);
            self.pictures = self.pictures.iter().map(advance).collect();
            self.reclaim_heap_from(dreamer, size);
        }
        self.settle();
        Ok(())
    }

    /// Gives a driver the true game's heap, but not its history. Nothing can be followed until it is
    /// back.
    pub fn lend_heap_to(&mut self, dreamer: &mut Driver) -> HeapSize {
        mem::swap(self.truth.engine.heap_mut(), dreamer.engine.heap_mut());
        dreamer.engine.heap().size()
    }

    pub fn reclaim_heap_from(&mut self, dreamer: &mut Driver, size: HeapSize) {
        mem::swap(self.truth.engine.heap_mut(), dreamer.engine.heap_mut());
        self.truth.engine.heap_mut().truncate(size);
    }

    /// The picture after the acts since the settled position. A fault may be a picture's own doing,
    /// and then leaves it as it was.
    fn advanced(
        &self,
        picture: &Picture,
        seen: &Glimpse,
        dreamer: &mut Driver,
        inquiry: Inquiry,
        rng: &mut Rng,
    ) -> Picture {
        let mut named = Vec::new();
        for report in &self.since_settled {
            if let Report::Heard(_, cells) = report {
                named.extend(cells.iter().copied());
            }
        }
        let mut best = (usize::MAX, picture.clone());
        let mut start: Option<(Savepoint, Layout)> = None;
        for attempt in 0..TRIES_AT_A_STEP {
            let doubted = rng.pick(&named);
            if attempt == 0 {
                start = self.enter(picture, dreamer, rng);
            } else if let Some(&cell) = doubted {
                start = self.enter(&picture.stirred_at(cell, rng), dreamer, rng);
            }
            let Some((savepoint, layout)) = &start else {
                break;
            };
            savepoint.restore(&mut dreamer.engine);
            let differences = self
                .play_on(layout, dreamer, rng)
                .and_then(|wrong_verdicts| {
                    let guessed = Glimpse::of(dreamer, self.seat, inquiry.fingerprinter)?;
                    Ok(wrong_verdicts * WRONG_VERDICT + guessed.differences(seen))
                });
            if let Ok(differences) = differences
                && differences < best.0
                && dreamer.engine.status() == Status::Moving
            {
                best = (differences, Picture::of(dreamer, Some(layout)));
            }
            if best.0 == 0 {
                break;
            }
        }
        best.1
    }

    /// Puts a driver at the settled position, with a picture laid over it.
    fn enter(
        &self,
        picture: &Picture,
        dreamer: &mut Driver,
        rng: &mut Rng,
    ) -> Option<(Savepoint, Layout)> {
        dreamer.engine.restore(self.settled.as_ref()?);
        reseed(dreamer, rng);
        let layout = picture.lay_over(dreamer, self.seat, rng).ok()?;
        Some((Savepoint::of(&dreamer.engine), layout))
    }

    /// Makes the acts since the settled position, and counts those that would not have gone as they
    /// did.
    fn play_on(&self, layout: &Layout, dreamer: &mut Driver, rng: &mut Rng) -> RunResult<usize> {
        let mut wrong_verdicts = 0;
        for report in &self.since_settled {
            match report {
                Report::Unheard(seat) => {
                    dreamer.engine.attend_to(seat.word());
                    if dreamer.decider() == Some(*seat)
                        && let Some(chosen) = dreamer.engine.pick(rng)?
                    {
                        dreamer.imagine(&dreamer.act(*seat, Deed::Legal, chosen))?;
                    }
                }
                Report::Heard(act, _) => {
                    dreamer.engine.attend_to(act.seat.word());
                    let is_asking = dreamer.engine.status() == Status::Asking;
                    let renumbered =
                        renumber_pieces(dreamer, act, |it| number_among(&layout.true_numbers, it));
                    let Some(act) = renumbered.filter(|it| is_asking || !it.is_answer()) else {
                        wrong_verdicts += 1;
                        continue;
                    };
                    let chosen = act.with_list_made(&mut dreamer.engine);
                    let is_legal = dreamer.judge(act.seat, &chosen, drop)? == Some(Deed::Legal);
                    wrong_verdicts += usize::from(is_legal != (act.deed == Deed::Legal));
                    if is_legal || !act.is_answer() {
                        dreamer.imagine(&act)?;
                    }
                }
            }
        }
        Ok(wrong_verdicts)
    }

    /// Up to so many positions in which the seat has the decision that it truly has.
    pub fn guesses(&self, count: usize, dreamer: &mut Driver, rng: &mut Rng) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for picture in self.pictures.iter().cycle().take(count) {
            let Some((_, layout)) = self.enter(picture, dreamer, rng) else {
                continue;
            };
            layout.shuffle_disguised(dreamer, self.seat, rng);
            if self.play_on(&layout, dreamer, rng).is_err() {
                continue;
            }
            dreamer.engine.attend_to(self.seat.word());
            let has_same_decision = dreamer.decider() == Some(self.seat)
                && dreamer.engine.status() == self.truth.engine.status()
                && dreamer.engine.question_form() == self.truth.engine.question_form();
            if has_same_decision {
                guesses.push(Guess {
                    state: dreamer.state(),
                    true_numbers: layout.true_numbers,
                });
            }
        }
        guesses
    }
}
