//! The machine as the rest of the crate sees it, whatever the width of its sets.

use std::sync::Arc;

use super::chance::ChanceState;
use super::history::History;
use super::machine::Machine;
use super::memory::Flow;
use super::{Arguments, Chance, Heap, Label, Program, Rng, RunResult, SetAddress, WordAddress};
use crate::model::{ActionId, BitSet, Bits, Cell, KindId, NONE, Sort, Word, limits};

/// An action with its arguments, or the answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub action: Option<ActionId>,
    pub arguments: Arguments,
}

impl Move {
    pub fn answer(option: Word) -> Move {
        let mut arguments = [NONE; limits::ACTION_PARAMETERS];
        arguments[0] = option;
        Move {
            action: None,
            arguments,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Moving,
    Asking,
    /// Between rounds, waiting for a new rule.
    Amending,
    Over,
}

#[derive(Clone, Debug)]
pub struct PendingQuestion {
    pub player: Word,
    pub prompt: Word,
    pub options: Vec<Word>,
    pub sort: Sort,
    pub secret: bool,
}

/// What a program tells its host. Values come before the note that they belong to.
#[derive(Clone, Debug)]
pub enum TraceItem {
    Word(Word),
    Set(Box<Bits>),
    Note(Word),
    SecretRead,
}

impl TraceItem {
    pub fn set(&self) -> Bits {
        if let TraceItem::Set(set) = self {
            **set
        } else {
            Bits::EMPTY
        }
    }

    pub fn word(&self) -> Word {
        if let TraceItem::Word(word) = self {
            *word
        } else {
            NONE
        }
    }
}

/// A copy of everything that a move can change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub(super) words: Vec<Word>,
    pub(super) sets: Vec<u64>,
    pub(super) luck: Option<ChanceState>,
    pub(super) flow: Flow,
    pub(super) kept_words: Vec<Word>,
    pub(super) kept_sets: Vec<u64>,
}

pub trait Engine: Send + Sync {
    fn program(&self) -> &Arc<Program>;
    /// Forgets the match, ready for a new one.
    fn clear(&mut self, seed: u64);
    /// Runs an entry point. After a fault, restore or clear the state.
    fn enter(&mut self, entry: Label, arguments: &[Word]) -> RunResult;
    /// Leaves a run that has met a fault, if it changed nothing but what it was imagining.
    fn unwind(&mut self);
    fn status(&self) -> Status;
    fn question(&self) -> Option<PendingQuestion>;
    /// How many questions are waiting. An aside can ask one on top of another.
    fn waiting(&self) -> usize;
    /// Lists the legal moves. While there are none, it lets the rules deal with that first.
    fn moves(&mut self, moves: &mut Vec<Move>) -> RunResult;
    /// The moves that another entry point offers.
    fn offered(&mut self, entry: Label) -> RunResult<Vec<Move>>;
    /// As many as `moves` would list.
    fn count_moves(&mut self) -> RunResult<usize>;
    fn play(&mut self, chosen: &Move) -> RunResult;
    /// One of the moves that `moves` would list, each as likely as any other.
    fn pick(&mut self, rng: &mut Rng) -> RunResult<Option<Move>>;
    /// Plays uniformly random moves until the round ends or `most` are made, and gives their number.
    fn play_out(&mut self, rng: &mut Rng, most: usize) -> RunResult<usize>;
    /// How many instructions it has ever run.
    fn executed(&self) -> u64;

    fn save(&self, state: &mut State);
    fn restore(&mut self, state: &State);
    fn word(&self, at: WordAddress) -> Word;
    fn set(&self, at: SetAddress) -> Bits;
    fn write_word(&mut self, at: WordAddress, word: Word);
    fn write_set(&mut self, at: SetAddress, set: Bits);
    /// Clears the board but for one piece of the first seat's, to see how it moves.
    fn show_alone(&mut self, kind: KindId, cell: Cell);
    /// What a zone holds, top first.
    fn stacked(&self, zone: Word) -> Vec<Word>;
    fn heap(&self) -> &Heap;
    fn heap_mut(&mut self) -> &mut Heap;
    fn trace(&mut self) -> &mut Vec<TraceItem>;
    fn chance(&mut self) -> &mut Chance;
    /// Makes a zone hold just these, top first. Whatever it held and that has no other place is out of play.
    fn restack(&mut self, zone: Word, items: &[Word]);
    /// A new piece, not yet anywhere, if there is room for one.
    fn make_piece(&mut self, kind: Word, owner: Word) -> Option<Word>;
    fn remove_piece(&mut self, piece: Word);
    /// What carries over to another program, besides the state's values.
    fn past(&self) -> Carryover;
    fn inherit(&mut self, past: Carryover);
}

#[derive(Clone)]
pub struct Carryover {
    pub(super) luck: ChanceState,
    pub(super) history: History,
}

impl Carryover {
    pub fn has_used_chance(&self) -> bool {
        self.luck.rolls > 0 || self.luck.shuffles > 0
    }
}

/// A machine whose sets are just wide enough.
pub fn engine(program: Arc<Program>) -> Box<dyn Engine> {
    match (program.members, program.components.board.squares()) {
        (0..=64, _) => Box::new(Machine::<1, 1>::new(program)),
        (65..=128, 0..=64) => Box::new(Machine::<2, 1>::new(program)),
        (65..=128, _) => Box::new(Machine::<2, 2>::new(program)),
        (129..=256, _) => Box::new(Machine::<4, 4>::new(program)),
        (_, 0..=64) => Box::new(Machine::<16, 1>::new(program)),
        (_, 0..=512) => Box::new(Machine::<16, 8>::new(program)),
        _ => Box::new(Machine::<16, 16>::new(program)),
    }
}
