//! Monte Carlo tree search, with one tree over all the worlds that a seat cannot tell apart.
//!
//! Each player picks for their own reward, so it needs no notion of sides. Where the rules give a `standing`, a playout
//! stops early and is judged by that. Otherwise it is played at random to the end of the round.

use super::determinisation::Worlds;
use super::greedy::standing;
use super::names::Names;
use super::{endgame, tactics};
use crate::game::Runner;
use crate::model::{BitSet, Seat, Word, limits};
use crate::vm::{Move, Rng, RunResult, State};

/// Playouts in one world before the next is entered.
const BATCH: u32 = 16;
/// A slow game gets fewer playouts, so that a level takes about as long in any.
const INSTRUCTIONS_PER_PLAYOUT: u64 = 10_000;
const LONGEST_PLAYOUT: usize = 400;
/// A reward counts for this much less with each decision on the way to it.
const PATIENCE: f32 = 0.985;

type Rewards = [f32; limits::SEATS];

pub fn worlds_for(playouts: u32) -> usize {
    (playouts / (4 * BATCH)).clamp(6, 48) as usize
}

#[derive(Default)]
struct Node {
    /// By the names of their moves, in order.
    children: Vec<(u64, usize)>,
    visits: f32,
    /// How often its move could have been chosen.
    chances: f32,
    /// The sum of the rewards of whoever made its move.
    reward: f32,
}

struct Tree<'n> {
    nodes: Vec<Node>,
    names: &'n Names,
    moves: Vec<Move>,
    path: Vec<(usize, Seat)>,
    round: Word,
    /// With none, the rules give no advice.
    judge: Option<Judge>,
}

/// Turns standings into rewards.
struct Judge {
    /// Each seat's lead at the start, so that rewards tell moves apart however far ahead anyone is.
    leads: Rewards,
    /// A change of standing that matters.
    unit: f32,
}

/// The names of the moves of that seat, best first.
pub fn rank(
    worlds: &mut Worlds,
    names: &Names,
    seat: Seat,
    playouts: u32,
    rng: &mut Rng,
) -> RunResult<Vec<u64>> {
    if let Some(winning) = tactics::winning_move(worlds, names, seat, rng)? {
        return Ok(vec![winning]);
    }
    let runner = worlds.enter(0, rng)?;
    let (round, enough) = (
        runner.round(),
        runner.engine.executed() + u64::from(playouts) * INSTRUCTIONS_PER_PLAYOUT,
    );
    let mut tree = Tree {
        nodes: vec![Node::default()],
        names,
        moves: Vec::new(),
        path: Vec::new(),
        round,
        judge: Judge::new(runner, rng)?,
    };
    let mut root = State::default();
    for playout in 0..playouts {
        match playout % BATCH {
            0 => worlds
                .enter((playout / BATCH) as usize % worlds.count(), rng)?
                .engine
                .save(&mut root),
            _ => worlds.quick.engine.restore(&root),
        }
        worlds.stir(rng);
        tree.play_out(&mut worlds.quick, rng);
        if worlds.quick.engine.executed() > enough {
            break;
        }
    }
    let mut moves = Vec::from_iter(
        tree.nodes[0]
            .children
            .iter()
            .map(|&(name, node)| (name, &tree.nodes[node])),
    );
    rng.shuffle(&mut moves);
    moves.sort_by(|(_, a), (_, b)| {
        b.visits
            .total_cmp(&a.visits)
            .then(b.reward.total_cmp(&a.reward))
    });
    let mut ranked = Vec::from_iter(moves.into_iter().map(|(name, _)| name));
    if let Some(safe) = tactics::first_safe_move(worlds, names, seat, &ranked, rng)? {
        ranked.insert(0, safe);
    }
    if worlds.hide_nothing() {
        let best = endgame::best_move(worlds.enter(0, rng)?, names, seat, &ranked, playouts);
        ranked.splice(..0, best);
    }
    Ok(ranked)
}

impl Tree<'_> {
    fn play_out(&mut self, runner: &mut Runner, rng: &mut Rng) {
        self.path.clear();
        // A line on which the rules fail is of no use to anyone.
        let mut rewards = self
            .descend(runner, rng)
            .and_then(|()| self.rewards(runner, rng))
            .unwrap_or_default();
        for &(node, seat) in self.path.iter().rev() {
            self.nodes[node].visits += 1.0;
            self.nodes[node].reward += rewards[seat.index()];
            rewards = rewards.map(|reward| 0.5 + PATIENCE * (reward - 0.5));
        }
    }

    /// Plays down the tree, and one move more.
    fn descend(&mut self, runner: &mut Runner, rng: &mut Rng) -> RunResult {
        let (mut at, curiosity) = (0, if self.judge.is_some() { 0.25 } else { 0.7 });
        loop {
            runner.engine.moves(&mut self.moves)?;
            let Some(seat) = runner
                .decider()
                .filter(|_| runner.victors(self.round).is_none())
            else {
                return Ok(());
            };
            let (mut best, mut untried, mut unknown) = (None::<(f32, usize, Move)>, None, 0);
            for &chosen in &self.moves {
                let name = self.names.of(runner, &chosen);
                match self.nodes[at]
                    .children
                    .binary_search_by_key(&name, |&(name, _)| name)
                {
                    Ok(place) => {
                        let id = self.nodes[at].children[place].1;
                        let child = &mut self.nodes[id];
                        child.chances += 1.0;
                        // The fourth root grows much as the logarithm's root does, and is the same on every platform.
                        let promise = (child.reward
                            + curiosity
                                * (child.visits * 0.6 * child.chances.sqrt().min(12.0)).sqrt())
                            / child.visits;
                        best = best
                            .filter(|&(most, ..)| most >= promise)
                            .or(Some((promise, id, chosen)));
                    }
                    Err(place) => {
                        unknown += 1;
                        untried = untried
                            .filter(|_| !rng.one_in(unknown))
                            .or(Some((place, name, chosen)));
                    }
                }
            }
            if let Some((place, name, chosen)) = untried {
                let id = self.nodes.len();
                self.nodes.push(Node {
                    chances: 1.0,
                    ..Node::default()
                });
                self.nodes[at].children.insert(place, (name, id));
                self.path.push((id, seat));
                return runner.engine.play(&chosen);
            }
            let Some((_, child, chosen)) = best else {
                return Ok(());
            };
            self.path.push((child, seat));
            runner.engine.play(&chosen)?;
            at = child;
        }
    }

    fn rewards(&self, runner: &mut Runner, rng: &mut Rng) -> RunResult<Rewards> {
        let seats = runner.components().players.len();
        if runner.victors(self.round).is_none() {
            match self.judge {
                Some(_) => runner.engine.pick(rng).map(drop)?,
                None => runner.engine.play_out(rng, LONGEST_PLAYOUT).map(drop)?,
            }
        }
        let playing = runner.seats_in(runner.build.rules.core.playing);
        let (victors, leads) = match (runner.victors(self.round), &self.judge) {
            (None, Some(_)) => (None, leads(runner)?),
            (victors, _) => (victors, Rewards::default()),
        };
        Ok(std::array::from_fn(|seat| match (&victors, &self.judge) {
            _ if seat >= seats => 0.0,
            (Some(victors), _) if !victors.vacant() => f32::from(victors.contains(seat as Word)),
            (None, _) if !playing.contains(seat as Word) => 0.0,
            (_, None) => 1.0 / seats.max(2) as f32,
            // A draw is as good as having no lead.
            (_, Some(judge)) => {
                let gain = (leads[seat] - judge.leads[seat]) / judge.unit;
                0.5 + 0.4 * gain / (1.5 + gain.abs())
            }
        }))
    }
}

/// How far each seat is ahead of the others, on average.
fn leads(runner: &mut Runner) -> RunResult<Rewards> {
    let (mut standings, seats) = (Rewards::default(), runner.components().players.len());
    for seat in runner.components().seats() {
        standings[seat.index()] = standing(runner, seat)? as f32;
    }
    let total: f32 = standings.iter().sum();
    Ok(standings.map(|own| own - (total - own) / (seats.max(2) - 1) as f32))
}

impl Judge {
    /// The unit is learnt from a little random play. Advice that never changes is no advice.
    fn new(runner: &mut Runner, rng: &mut Rng) -> RunResult<Option<Judge>> {
        if runner.compiled.host.standing.is_none() {
            return Ok(None);
        }
        let (root, round, start, mut changes) =
            (runner.state(), runner.round(), leads(runner)?, Vec::new());
        let mut before = start;
        for _ in 0..LONGEST_PLAYOUT {
            if runner.engine.play_out(rng, 1).is_err() || runner.victors(round).is_some() {
                runner.engine.restore(&root);
                before = start;
                continue;
            }
            let now = leads(runner)?;
            let change = now
                .iter()
                .zip(before)
                .take(runner.components().players.len())
                .map(|(now, before)| (now - before).abs())
                .fold(0.0, f32::max);
            changes.extend((change > 0.0).then_some(change));
            before = now;
            if changes.len() == 9 {
                break;
            }
        }
        changes.sort_by(f32::total_cmp);
        Ok(changes
            .get(changes.len() / 2)
            .map(|&unit| Judge { leads: start, unit }))
    }
}
