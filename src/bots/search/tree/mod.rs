//! The tree of the Monte Carlo search: selection, expansion and backpropagation.
//!
//! A node stands for a sequence of moves, known by their fingerprints, and so is shared by every
//! determinisation in which that sequence can be played. Each player picks for their own reward, so
//! the search needs no notion of sides.

mod edge;
mod priors;
mod proof;

use rustc_hash::FxHashMap;

use super::rewards::{NEUTRAL_REWARD, NO_REWARDS, PlayoutScorer, SeatRewards};
use crate::bots::evaluation::list_candidates;
use crate::bots::fingerprints::{Fingerprinter, MoveFingerprint};
use crate::game::Driver;
use crate::model::Seat;
use crate::vm::{Move, MoveTag, Rng, RunResult};
use edge::{RewardTally, SearchEdge};
use priors::Priors;
use proof::{Proof, Prospect};

/// The node for the position in which the bot must decide.
const ROOT: NodeId = NodeId(0);
/// A reward counts for this much less with each decision on the way to it, so that a bot wins soon
/// and loses late.
const DISCOUNT: f32 = 0.985;
/// The weight of exploration when playouts are random.
const EXPLORATION_WITH_RANDOM_PLAYOUTS: f32 = 0.35;
/// The weight of exploration when rewards come from standings.
const EXPLORATION_WITH_STANDINGS: f32 = 0.3;
/// Where playouts are random, a move gets one more of them for each so many of its rivals before
/// it has a node, since a node has an edge for every move.
const MOVES_PER_PLAYOUT_BEFORE_A_NODE: usize = 16;
/// The tree stops growing at this many edges, which take about 100 MB.
const MOST_EDGES: usize = 1_500_000;
/// What the host does for each playout, each move that it weighs, and each random move, in
/// instructions.
const WORK_PER_PLAYOUT: u64 = 100;
const WORK_PER_MOVE_WEIGHED: u64 = 5;
const WORK_PER_RANDOM_MOVE: u64 = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

#[derive(Default)]
struct SearchNode {
    edges: Vec<SearchEdge>,
}

/// A move that the current playout has made in the tree.
#[derive(Clone, Copy)]
struct TreeStep {
    node: NodeId,
    edge: usize,
    mover: Seat,
    /// Whether the node is always the same position, in which the same moves are listed.
    is_certain: bool,
}

/// The statistics of all the playouts for one decision.
pub struct SearchTree<'f> {
    nodes: Vec<SearchNode>,
    edge_count: usize,
    /// Where each edge is in its node, unless the node is certain and has them as they are listed.
    edge_indices: FxHashMap<(NodeId, MoveFingerprint), usize>,
    priors: Priors,
    fingerprinter: &'f Fingerprinter,
    scorer: PlayoutScorer,
    /// Whether nothing is hidden, and every move can be listed.
    is_open: bool,
    has_met_luck: bool,
    is_solved: bool,
    host_work: u64,
    /// The legal moves where the current playout stands, and the index of the edge for each.
    moves: Vec<Move>,
    available: Vec<usize>,
    /// The current playout's way down from the root, and its moves from there on.
    path: Vec<TreeStep>,
    later_moves: Vec<MoveTag>,
}

impl SearchTree<'_> {
    /// A tree that has only its root.
    pub fn new(
        fingerprinter: &Fingerprinter,
        scorer: PlayoutScorer,
        is_open: bool,
    ) -> SearchTree<'_> {
        SearchTree {
            nodes: vec![SearchNode::default()],
            edge_count: 0,
            edge_indices: FxHashMap::default(),
            priors: Priors::new(),
            fingerprinter,
            scorer,
            is_open,
            has_met_luck: false,
            is_solved: false,
            host_work: 0,
            moves: Vec::new(),
            available: Vec::new(),
            path: Vec::new(),
            later_moves: Vec::new(),
        }
    }

    /// Whether the game is open, and no line in the tree has had a roll or a shuffle.
    pub fn has_met_no_luck(&self) -> bool {
        self.is_open && !self.has_met_luck
    }

    /// Whether the best move is known for sure.
    pub fn is_solved(&self) -> bool {
        self.is_solved
    }

    pub fn host_work(&self) -> u64 {
        self.host_work
    }

    /// Plays one line from the root, where the driver must stand, and learns from how it ends.
    pub fn run_playout(&mut self, driver: &mut Driver, rng: &mut Rng) {
        self.path.clear();
        self.later_moves.clear();
        self.host_work += WORK_PER_PLAYOUT;
        // A line on which the rules fault is of no use to anyone.
        let rewards = self.play_line(driver, rng).unwrap_or(NO_REWARDS);
        self.host_work += WORK_PER_RANDOM_MOVE * self.later_moves.len() as u64;
        self.backpropagate(rewards);
    }

    /// The moves from the root: sure wins first and sure losses last, and otherwise the most
    /// visited, then the best rewarded, and then by lot.
    pub fn ranked_moves(&self, rng: &mut Rng) -> Vec<MoveFingerprint> {
        let Some(&TreeStep { mover, .. }) = self.path.first() else {
            return Vec::new();
        };
        let prospect = |edge: &SearchEdge| match edge.proof.map(|proof| proof.prospect(mover)) {
            // The best of the unproven moves may do better than share a win.
            Some(Prospect::SharedWin { .. }) if !self.is_solved => Prospect::Draw,
            prospect => prospect.unwrap_or(Prospect::Draw),
        };
        let mut edges: Vec<_> = self.edges(ROOT).iter().collect();
        rng.shuffle(&mut edges);
        edges.sort_by(|one, other| {
            let by_prospect = prospect(other).cmp(&prospect(one));
            let by_visits = other.first.count.total_cmp(&one.first.count);
            let by_reward = other.first.total.total_cmp(&one.first.total);
            by_prospect.then(by_visits).then(by_reward)
        });
        edges.iter().map(|edge| edge.fingerprint).collect()
    }

    fn edges(&self, node: NodeId) -> &[SearchEdge] {
        &self.nodes[node.0 as usize].edges
    }

    fn edges_mut(&mut self, node: NodeId) -> &mut Vec<SearchEdge> {
        &mut self.nodes[node.0 as usize].edges
    }

    /// Plays down the tree and on from there, unless it comes to a move whose end is known.
    fn play_line(&mut self, driver: &mut Driver, rng: &mut Rng) -> RunResult<SeatRewards> {
        let luck_at_root = driver.engine.chance_used();
        let mut next = Some(ROOT);
        while let Some(node) = next {
            list_candidates(driver, &mut self.moves)?;
            let has_ended = self.scorer.has_round_ended(driver);
            let is_certain = self.is_open && driver.engine.chance_used() == luck_at_root;
            self.has_met_luck |= !is_certain && !has_ended;
            if has_ended && is_certain {
                self.prove_last_step(driver);
            }
            let Some(mover) = driver.decider().filter(|_| !has_ended) else {
                break;
            };

            self.find_edges(node, driver, mover, is_certain, rng);
            let Some(choice) = self.select(node, mover) else {
                break;
            };
            let edge = self.available[choice];
            self.path.push(TreeStep {
                node,
                edge,
                mover,
                is_certain,
            });
            if let Some(proof) = self.edges(node)[edge].proof {
                return Ok(self.scorer.rewards_of(driver, &proof.victors()));
            }
            driver.engine.play(&self.moves[choice])?;
            next = self.child_of(node, edge, driver);
        }
        self.scorer
            .finish_playout(driver, &mut self.later_moves, rng)
    }

    fn prove_last_step(&mut self, driver: &Driver) {
        if let Some(&step) = self.path.last() {
            let proof = self.scorer.victors(driver).as_ref().map(Proof::of_end);
            self.edges_mut(step.node)[step.edge].proof = proof;
        }
    }

    /// Finds the edge for each of the moves, and adds those that are new.
    fn find_edges(
        &mut self,
        node: NodeId,
        driver: &Driver,
        mover: Seat,
        is_certain: bool,
        rng: &mut Rng,
    ) {
        self.host_work += WORK_PER_MOVE_WEIGHED * self.moves.len() as u64;
        self.available.clear();
        if is_certain && self.edges(node).len() == self.moves.len() {
            self.available.extend(0..self.moves.len());
            return;
        }

        for index in 0..self.moves.len() {
            let chosen = &self.moves[index];
            let fingerprint = self.fingerprinter.of_move(driver, chosen);
            let tag = MoveTag::of(mover.word(), chosen);
            let next_index = self.edges(node).len();
            let edge = if is_certain {
                next_index
            } else {
                *self
                    .edge_indices
                    .entry((node, fingerprint))
                    .or_insert(next_index)
            };
            if edge == next_index {
                self.add_edge(node, fingerprint, tag, rng);
            }
            self.available.push(edge);
        }
    }

    fn add_edge(
        &mut self,
        node: NodeId,
        fingerprint: MoveFingerprint,
        tag: MoveTag,
        rng: &mut Rng,
    ) {
        let mut at_any_time = self.priors.of(tag);
        // Moves of which as much is known are tried in no set order.
        at_any_time.total += rng.roll(1000) as f32 * 1e-5;
        self.edge_count += 1;
        self.edges_mut(node).push(SearchEdge {
            fingerprint,
            tag,
            child: None,
            availability: 0.0,
            first: RewardTally::default(),
            at_any_time,
            proof: None,
        });
    }

    /// The index of the move with the highest upper bound, of those not known to lose. Every move is
    /// counted as having been available.
    fn select(&mut self, node: NodeId, mover: Seat) -> Option<usize> {
        let edges = &mut self.nodes[node.0 as usize].edges;
        let mut best = None;
        let mut best_bound = f32::NEG_INFINITY;
        for (choice, &index) in self.available.iter().enumerate() {
            let edge = &mut edges[index];
            edge.availability += 1.0;
            let bound = if edge.proof.is_some_and(|proof| proof.is_loss_for(mover)) {
                0.0
            } else if self.scorer.uses_standings() {
                edge.upper_bound(EXPLORATION_WITH_STANDINGS)
            } else {
                edge.rapid_upper_bound(EXPLORATION_WITH_RANDOM_PLAYOUTS)
            };
            if bound > best_bound {
                best = Some(choice);
                best_bound = bound;
            }
        }
        best
    }

    /// The node that an edge leads to, which is added if the time has come.
    fn child_of(&mut self, node: NodeId, index: usize, driver: &Driver) -> Option<NodeId> {
        let edge = &self.edges(node)[index];
        let mut visits_needed = 1;
        if !self.scorer.uses_standings() {
            visits_needed += self.moves.len() / MOVES_PER_PLAYOUT_BEFORE_A_NODE;
        }
        let is_due = edge.first.count >= visits_needed as f32 && self.edge_count < MOST_EDGES;
        if edge.child.is_none() && (is_due || self.scorer.has_round_ended(driver)) {
            let child = NodeId(self.nodes.len() as u32);
            self.nodes.push(SearchNode::default());
            self.edges_mut(node)[index].child = Some(child);
        }
        self.edges(node)[index].child
    }

    /// Credits each move of the playout with the reward of the seat that made it, and carries up
    /// whatever has been proved.
    fn backpropagate(&mut self, mut rewards: SeatRewards) {
        self.priors.start_playout();
        for &tag in &self.later_moves {
            self.priors.note_made(tag);
        }

        let mut proof = None;
        for step in self.path.iter().rev() {
            let reward = rewards[step.mover.index()];
            let edges = &mut self.nodes[step.node.0 as usize].edges;
            let taken = &mut edges[step.edge];
            taken.first.add(reward);
            taken.proof = taken.proof.or(proof);
            self.priors.note_made(taken.tag);
            let may_be_proved = step.is_certain && taken.proof.is_some();

            for edge in &mut *edges {
                if self.priors.credit_if_made(edge.tag, reward) {
                    edge.at_any_time.add(reward);
                }
            }
            proof = may_be_proved
                .then(|| Proof::of_choice(edges, step.mover))
                .flatten();
            for reward in &mut rewards {
                *reward = NEUTRAL_REWARD + DISCOUNT * (*reward - NEUTRAL_REWARD);
            }
        }
        self.is_solved = proof.is_some();
    }
}
