//! The two banks, and the stacks beside them.

use std::ops::{Index, IndexMut};

use super::dispatch::Interruption;
use super::history::History;
use super::offers::Offers;
use super::{
    Arguments, BANK, Chance, DirtyFlags, Extent, Heap, Label, Layout, Program, SetAddress,
    TableIndex, TraceItem, WordAddress,
};
use crate::model::{BitSet, Word};

pub type Bank<T> = [T; BANK];

/// Zeroed memory costs nothing until it is touched.
fn bank<T: Clone>(zero: T) -> Box<Bank<T>> {
    vec![zero; BANK]
        .into_boxed_slice()
        .try_into()
        .unwrap_or_else(|_| unreachable!("the vector has the length of a bank"))
}

macro_rules! addressed_by {
    ($address:ty) => {
        impl<T> Index<$address> for [T] {
            type Output = T;

            #[inline(always)]
            fn index(&self, at: $address) -> &T {
                &self[usize::from(at.0)]
            }
        }

        impl<T> IndexMut<$address> for [T] {
            #[inline(always)]
            fn index_mut(&mut self, at: $address) -> &mut T {
                &mut self[usize::from(at.0)]
            }
        }
    };
}
addressed_by!(WordAddress);
addressed_by!(SetAddress);

/// A run that stopped to ask a question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waiting {
    pub asked_at: Label,
    pub question: TableIndex,
    pub answer_to: WordAddress,
    /// How many calls belong to earlier runs.
    pub floor: usize,
    pub me: Word,
    /// How many stretches had been put aside, its own registers included.
    pub kept: usize,
}

/// Where to come back to from a move that was only imagined.
#[derive(Clone, Copy)]
pub struct Imagining {
    pub resume: Label,
    pub calls: usize,
    pub kept: usize,
    pub supposed: usize,
    pub idle: u64,
}

/// Where to resume after a fault, and how deep each stack was at the `Try`.
#[derive(Clone, Copy)]
pub struct Catcher {
    resume: Label,
    calls: usize,
    kept: usize,
    imagining: usize,
    supposed: usize,
}

/// All that a suspended run needs besides the state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flow {
    pub calls: Vec<Label>,
    pub waiting: Vec<Waiting>,
    /// The stretches of each bank that have been put aside, newest last.
    pub kept: Vec<(Extent, Extent)>,
}

/// The state before a match starts.
pub struct Fresh<const N: usize> {
    pub words: Vec<Word>,
    pub sets: Vec<[u64; N]>,
}

pub struct Memory<const N: usize> {
    pub words: Box<Bank<Word>>,
    pub sets: Box<Bank<[u64; N]>>,
    pub layout: Layout,
    pub chance: Chance,
    pub flow: Flow,
    /// How many of the calls belong to earlier runs.
    pub floor: usize,
    pub interrupted: Interruption,
    pub kept_words: Vec<Word>,
    pub kept_sets: Vec<[u64; N]>,
    pub imagining: Vec<Imagining>,
    pub catchers: Vec<Catcher>,
    /// For each change that is only supposed: the piece, and its cell and kind before.
    pub supposed: Vec<[Word; 3]>,
    pub offers: Offers<N>,
    /// The tests that found nothing to do, and whose inputs have not changed since.
    pub idle: u64,
    watching_the_table: DirtyFlags,
    pub heap: Heap,
    pub history: History,
    /// What `Mix` has gathered for the next `Record`.
    pub mixed: u64,
    pub marks: Vec<TraceItem>,
    /// Instructions left for this move. Slow operations take more than one.
    pub fuel: i64,
    /// Instructions run so far.
    pub executed: u64,
    pub scratch: Vec<Word>,
}

impl<const N: usize> Memory<N> {
    pub fn new(program: &Program) -> Memory<N> {
        let mut memory = Memory {
            words: bank(0),
            sets: bank([0; N]),
            layout: program.layout,
            chance: Chance::default(),
            flow: Flow::default(),
            floor: 0,
            interrupted: Interruption::ResumeAt(Label(0)),
            kept_words: Vec::new(),
            kept_sets: Vec::new(),
            imagining: Vec::new(),
            catchers: Vec::new(),
            supposed: Vec::new(),
            offers: Offers::default(),
            idle: 0,
            watching_the_table: program.reading_placement,
            heap: Heap::default(),
            history: History::default(),
            mixed: 0,
            marks: Vec::new(),
            fuel: 0,
            executed: 0,
            scratch: Vec::new(),
        };
        for &(at, word) in &program.words {
            memory.words[at] = word;
        }
        for (at, set) in &program.sets {
            memory.sets[*at] = BitSet::from_words(set);
        }
        memory
    }

    /// Puts a copy of a stretch of each bank aside.
    #[inline(always)]
    pub fn keep(&mut self, start: Extent, end: Extent) {
        self.kept_words
            .extend_from_slice(&self.words[start.words..end.words]);
        self.kept_sets
            .extend_from_slice(&self.sets[start.sets..end.sets]);
        self.flow.kept.push((start, end));
    }

    #[inline(always)]
    pub fn unkeep(&mut self) {
        fn bring_back<T: Copy>(kept: &mut Vec<T>, place: &mut [T]) {
            let start = kept.len() - place.len();
            place.copy_from_slice(&kept[start..]);
            kept.truncate(start);
        }
        if let Some((start, end)) = self.flow.kept.pop() {
            bring_back(
                &mut self.kept_words,
                &mut self.words[start.words..end.words],
            );
            bring_back(&mut self.kept_sets, &mut self.sets[start.sets..end.sets]);
        }
    }

    /// A zone has changed, or which pieces are on the board.
    #[inline(always)]
    pub fn table_changed(&mut self) {
        self.idle &= !self.watching_the_table.0;
    }

    /// Leaves a function, unless it is the entry point.
    #[inline(always)]
    pub fn caller(&mut self) -> Option<Label> {
        if self.flow.calls.len() > self.floor {
            self.flow.calls.pop()
        } else {
            None
        }
    }

    /// Goes back to the end of the move being imagined, if there is one, and else all the way.
    pub fn unwind(&mut self) -> Option<Label> {
        let Some(&Imagining {
            resume,
            calls,
            kept,
            ..
        }) = self.imagining.last()
        else {
            self.abandon();
            return None;
        };
        self.flow.calls.truncate(calls);
        while self.flow.kept.len() > kept {
            self.unkeep();
        }
        Some(resume)
    }

    #[inline(never)]
    pub fn begin_try(&mut self, resume: Label) {
        self.catchers.push(Catcher {
            resume,
            calls: self.flow.calls.len(),
            kept: self.flow.kept.len(),
            imagining: self.imagining.len(),
            supposed: self.supposed.len(),
        });
    }

    /// Goes back to the latest `Try`, if there is one, and gives the place at which to resume.
    pub fn catch(&mut self) -> Option<Label> {
        let catcher = self.catchers.pop()?;
        self.go_back_to(catcher);
        Some(catcher.resume)
    }

    /// Goes back to before the run that has just met a fault.
    pub fn leave_run(&mut self) {
        // Each question that waits has put its registers aside, after all that its own run had.
        let kept = self.flow.waiting.last().map_or(0, |waiting| waiting.kept);
        self.go_back_to(Catcher {
            resume: Label(0),
            calls: self.floor,
            kept,
            imagining: 0,
            supposed: 0,
        });
        self.catchers.clear();
    }

    fn go_back_to(&mut self, catcher: Catcher) {
        // What was supposed inside an imagined move goes when the state before that move comes back.
        if let Some(outermost) = self.imagining.get(catcher.imagining) {
            self.supposed.truncate(outermost.supposed);
        }
        self.imagining.truncate(catcher.imagining);
        self.flow.calls.truncate(catcher.calls);
        while self.flow.kept.len() > catcher.kept {
            self.unkeep();
        }
        self.retract::<N>(catcher.supposed);
        self.idle = 0;
        self.mixed = 0;
    }

    #[inline(never)]
    pub fn note(&mut self, note: Word) {
        if self.imagining.is_empty() {
            self.marks.push(TraceItem::Note(note));
        }
    }

    /// Forgets every run that is under way or waiting.
    pub fn abandon(&mut self) {
        self.flow.calls.clear();
        self.flow.waiting.clear();
        self.flow.kept.clear();
        self.kept_words.clear();
        self.kept_sets.clear();
        self.imagining.clear();
        self.catchers.clear();
        self.supposed.clear();
        self.idle = 0;
    }

    #[inline(always)]
    pub fn arguments(&mut self) -> &mut Arguments {
        self.words[usize::from(self.layout.arguments.0)..]
            .first_chunk_mut()
            .unwrap_or_else(|| unreachable!("the compiler has made room"))
    }
}
