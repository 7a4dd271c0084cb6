//! A program with its memory: lists moves, and plays them.

use std::sync::Arc;

use super::chance::ChanceState;
use super::dispatch::{Step, thread};
use super::memory::{Fresh, Memory, Waiting};
use super::offers::Offer;
use super::tables::Tables;
use super::{
    Carryover, Chance, Engine, Fault, FaultKind, Heap, Label, Move, OfferSite, PendingQuestion,
    Phase, Program, QuestionSite, Rng, RunResult, SetAddress, State, Status, TraceItem,
    WordAddress,
};
use crate::model::{ActionId, BitSet, Bits, Cell, KindId, NONE, Type, Word, limits};

/// What never changes while a program runs.
pub struct Loaded<const N: usize, const B: usize> {
    pub program: Arc<Program>,
    pub steps: Vec<Step<N, B>>,
    pub tables: Tables<B>,
    pub fresh: Fresh<N>,
}

/// A set is `N` words wide, of which cells take up at most `B`.
pub struct Machine<const N: usize, const B: usize> {
    loaded: Loaded<N, B>,
    memory: Memory<N>,
}

impl<const N: usize, const B: usize> Machine<N, B> {
    pub fn new(program: Arc<Program>) -> Machine<N, B> {
        let mut memory = Memory::new(&program);
        // The compiler has made room for these pieces, and has given each a place of its own.
        memory.set_up(&program).ok();
        let end = program.layout.state_end;
        let fresh = Fresh {
            words: memory.words[..end.words].to_vec(),
            sets: memory.sets[..end.sets].to_vec(),
        };
        Machine {
            loaded: Loaded {
                steps: thread(&program.code),
                tables: Tables::new(&program),
                fresh,
                program,
            },
            memory,
        }
    }

    #[inline(always)]
    fn run(&mut self, entry: Label) -> RunResult {
        let floor = self.memory.flow.calls.len();
        self.loaded.run(&mut self.memory, entry, floor)
    }

    /// Puts a candidate's arguments in their registers, and gives its site.
    #[inline(always)]
    fn spell(&mut self, at: usize, member: Word) -> OfferSite {
        let Offer { site, first, .. } = self.memory.offers.all()[at];
        let site = &self.loaded.program.offers[usize::from(site.0)];
        match site.more {
            true => *self.memory.arguments() = self.memory.offers.described(at),
            false => *self.memory.arguments() = [NONE; limits::ACTION_PARAMETERS],
        }
        let (shift, arguments) = (
            site.shift
                .and_then(|shift| self.loaded.tables.shift(shift, first)),
            self.memory.arguments(),
        );
        arguments[0] = shift.map_or(first, |shift| member - shift.by);
        if let Some(argument) = arguments.get_mut(site.slot) {
            *argument = member;
        }
        *site
    }

    #[inline(always)]
    fn offer(&mut self) -> RunResult {
        self.memory.fuel = limits::INSTRUCTIONS;
        self.memory.offers.clear();
        self.memory.idle &= !self.loaded.program.reading_offers.0;
        self.run(self.loaded.program.entries.offer)
    }

    /// Whether the candidate in the argument registers is legal.
    #[inline(always)]
    fn is_legal(&mut self, site: OfferSite) -> RunResult<bool> {
        let Some(check) = site
            .is_checked
            .then(|| self.loaded.program.actions[site.action.index()].check)
            .flatten()
        else {
            return Ok(true);
        };
        self.run(check)?;
        Ok(self.memory.words[self.memory.layout.result] != 0)
    }

    /// Makes the move whose arguments are in their registers.
    #[inline(always)]
    fn make(&mut self, action: Option<ActionId>) -> RunResult {
        self.memory.fuel = limits::INSTRUCTIONS;
        match action {
            Some(action) => self.run(self.loaded.program.actions[action.index()].play),
            None => self.answer(),
        }
    }

    fn answer(&mut self) -> RunResult {
        let answer = self.memory.arguments()[0];
        let Some(Waiting {
            asked_at,
            answer_to,
            floor,
            me,
            ..
        }) = self.memory.flow.waiting.pop()
        else {
            return Ok(());
        };
        self.memory.unkeep();
        self.memory.words[answer_to] = answer;
        self.memory.words[self.memory.layout.me] = me;
        self.loaded
            .run(&mut self.memory, Label(asked_at.0 + 1), floor)
    }

    /// Lets the rules deal with a player who has no move. `times` is how often that has happened in a row.
    #[cold]
    fn unstick(&mut self, times: usize) -> RunResult {
        let entries = self.loaded.program.entries;
        let (mut before, mut after) = (State::default(), State::default());
        self.save(&mut before);
        self.run(entries.stuck)?;
        self.save(&mut after);
        if self.status() == Status::Moving && (before == after || times > limits::MEMBERS) {
            self.run(entries.dead_end)?;
        }
        if times > 2 * limits::MEMBERS {
            return Err(Box::new(Fault {
                kind: FaultKind::Endless,
                sites: Vec::new(),
            }));
        }
        Ok(())
    }

    /// Leaves the move's arguments in their registers, and gives its action, which an answer lacks.
    #[inline(always)]
    fn random_move(&mut self, rng: &mut Rng) -> RunResult<Option<Option<ActionId>>> {
        let mut stuck = 0;
        while self.status() == Status::Moving {
            self.offer()?;
            // Drawing again after a refusal keeps every legal move equally likely.
            for left in (1..self.memory.offers.count() + 1).rev() {
                let (offer, member) = self.memory.offers.find(rng.roll(left));
                let site = self.spell(offer, member);
                if self.is_legal(site)? {
                    return Ok(Some(Some(site.action)));
                }
                self.memory.offers.withdraw(offer, member);
            }
            stuck += 1;
            self.unstick(stuck)?;
        }
        let answer = self
            .question()
            .and_then(|question| rng.pick(&question.options).copied());
        Ok(answer
            .map(|answer| *self.memory.arguments() = Move::answer(answer).arguments)
            .map(|()| None))
    }

    /// Lists what has been offered and is legal.
    fn list(&mut self, moves: &mut Vec<Move>) -> RunResult {
        for offer in 0..self.memory.offers.all().len() {
            if moves.len() > limits::LISTED_MOVES {
                return Err(Box::new(Fault {
                    kind: FaultKind::TooManyMoves,
                    sites: Vec::new(),
                }));
            }
            for member in self.memory.offers.all()[offer].set.members() {
                let site = self.spell(offer, member);
                if self.is_legal(site)? {
                    moves.push(Move {
                        action: Some(site.action),
                        arguments: *self.memory.arguments(),
                    });
                }
            }
        }
        Ok(())
    }
}

impl<const N: usize, const B: usize> Engine for Machine<N, B> {
    fn program(&self) -> &Arc<Program> {
        &self.loaded.program
    }

    fn clear(&mut self, seed: u64) {
        let Fresh { words, sets } = &self.loaded.fresh;
        self.memory.words[..words.len()].copy_from_slice(words);
        self.memory.sets[..sets.len()].copy_from_slice(sets);
        self.memory.abandon();
        self.memory.heap.clear();
        self.memory.marks.clear();
        self.memory.chance.luck = ChanceState::new(Rng::for_game(seed));
    }

    fn enter(&mut self, entry: Label, arguments: &[Word]) -> RunResult {
        self.memory.fuel = limits::INSTRUCTIONS;
        self.memory
            .arguments()
            .iter_mut()
            .zip(arguments)
            .for_each(|(slot, &argument)| *slot = argument);
        self.run(entry)
    }

    fn unwind(&mut self) {
        self.memory.leave_run();
    }

    #[inline(always)]
    fn status(&self) -> Status {
        match self.memory.words[self.memory.layout.phase] {
            _ if !self.memory.flow.waiting.is_empty() => Status::Asking,
            phase if phase == Phase::Playing as Word => Status::Moving,
            phase if phase == Phase::Amending as Word => Status::Amending,
            _ => Status::Over,
        }
    }

    fn waiting(&self) -> usize {
        self.memory.flow.waiting.len()
    }

    fn question(&self) -> Option<PendingQuestion> {
        let Memory {
            flow,
            kept_words,
            kept_sets,
            layout,
            heap,
            ..
        } = &self.memory;
        let (waiting, program) = (flow.waiting.last()?, &self.loaded.program);
        let QuestionSite {
            player,
            prompt,
            options,
            ty,
            secret,
        } = program.questions[usize::from(waiting.question.0)];
        // Its registers are the last thing that was put aside.
        let word =
            |at: u16| kept_words[kept_words.len() + usize::from(at) - layout.registers_end.words];
        let options = match ty {
            Type::Set(_) => kept_sets
                [kept_sets.len() + usize::from(options) - layout.registers_end.sets]
                .members()
                .collect(),
            _ => heap.items(word(options)),
        };
        Some(PendingQuestion {
            player: word(player.0),
            prompt: word(prompt.0),
            options,
            sort: ty.sort(),
            secret,
        })
    }

    fn moves(&mut self, moves: &mut Vec<Move>) -> RunResult {
        moves.clear();
        let mut stuck = 0;
        while self.status() == Status::Moving {
            self.offer()?;
            self.list(moves)?;
            if !moves.is_empty() {
                return Ok(());
            }
            stuck += 1;
            self.unstick(stuck)?;
        }
        moves.extend(
            self.question()
                .into_iter()
                .flat_map(|question| question.options)
                .map(Move::answer),
        );
        Ok(())
    }

    fn offered(&mut self, entry: Label) -> RunResult<Vec<Move>> {
        let mut moves = Vec::new();
        self.memory.offers.clear();
        self.enter(entry, &[])?;
        self.list(&mut moves)?;
        Ok(moves)
    }

    fn count_moves(&mut self) -> RunResult<usize> {
        if self.status() == Status::Moving {
            self.offer()?;
            let mut count = 0;
            for offer in 0..self.memory.offers.all().len() {
                let Offer { set, site, .. } = self.memory.offers.all()[offer];
                if !self.loaded.program.offers[usize::from(site.0)].is_checked {
                    count += set.count() as usize;
                    continue;
                }
                for member in set.members() {
                    let site = self.spell(offer, member);
                    count += usize::from(self.is_legal(site)?);
                }
            }
            if count > 0 {
                return Ok(count);
            }
        }
        let mut listed = Vec::new();
        self.moves(&mut listed).map(|()| listed.len())
    }

    fn play(&mut self, chosen: &Move) -> RunResult {
        *self.memory.arguments() = chosen.arguments;
        self.make(chosen.action)
    }

    fn pick(&mut self, rng: &mut Rng) -> RunResult<Option<Move>> {
        Ok(self.random_move(rng)?.map(|action| Move {
            action,
            arguments: *self.memory.arguments(),
        }))
    }

    fn play_out(&mut self, rng: &mut Rng, most: usize) -> RunResult<usize> {
        let (round, mut made) = (self.memory.layout.round, 0);
        let this_round = self.memory.words[round];
        while made < most
            && let Some(chosen) = self.random_move(rng)?
            && self.memory.words[round] == this_round
        {
            self.make(chosen)?;
            made += 1;
        }
        self.memory.marks.clear();
        Ok(made)
    }

    fn executed(&self) -> u64 {
        self.memory.executed
    }

    fn save(&self, state: &mut State) {
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
            to.clear();
            to.extend_from_slice(from);
        }
        let (memory, end) = (&self.memory, self.memory.layout.state_end);
        copy(&mut state.words, &memory.words[..end.words]);
        copy(&mut state.sets, memory.sets[..end.sets].as_flattened());
        copy(&mut state.kept_words, &memory.kept_words);
        copy(&mut state.kept_sets, memory.kept_sets.as_flattened());
        state.flow.clone_from(&memory.flow);
        state.luck = Some(memory.chance.luck.clone());
    }

    fn restore(&mut self, state: &State) {
        let memory = &mut self.memory;
        memory.abandon();
        memory.words[..state.words.len()].copy_from_slice(&state.words);
        memory.sets.as_flattened_mut()[..state.sets.len()].copy_from_slice(&state.sets);
        if !state.flow.waiting.is_empty() {
            memory.flow.clone_from(&state.flow);
            memory.kept_words.clone_from(&state.kept_words);
            memory
                .kept_sets
                .extend_from_slice(state.kept_sets.as_chunks().0);
        }
        state
            .luck
            .iter()
            .for_each(|luck| memory.chance.luck.clone_from(luck));
        memory.mixed = 0;
        memory.marks.clear();
    }

    fn word(&self, at: WordAddress) -> Word {
        self.memory.words[at]
    }

    fn set(&self, at: SetAddress) -> Bits {
        Bits::from_words(&self.memory.sets[at])
    }

    fn write_word(&mut self, at: WordAddress, word: Word) {
        self.memory.words[at] = word;
        self.memory.idle = 0;
    }

    fn write_set(&mut self, at: SetAddress, set: Bits) {
        self.memory.sets[at] = BitSet::from_words(&set);
        self.memory.idle = 0;
    }

    fn show_alone(&mut self, kind: KindId, cell: Cell) {
        let (memory, program) = (&mut self.memory, &self.loaded.program);
        (0..program.starts.len() as Word).for_each(|piece| memory.lift_piece(piece));
        memory
            .make(program, kind.word(), 0)
            .and_then(|piece| memory.put_on_cell(piece, cell.word()))
            .ok();
    }

    fn stacked(&self, zone: Word) -> Vec<Word> {
        self.memory.stacked(&self.loaded.program, zone).collect()
    }

    fn heap(&self) -> &Heap {
        &self.memory.heap
    }

    fn heap_mut(&mut self) -> &mut Heap {
        &mut self.memory.heap
    }

    fn trace(&mut self) -> &mut Vec<TraceItem> {
        &mut self.memory.marks
    }

    fn chance(&mut self) -> &mut Chance {
        &mut self.memory.chance
    }

    fn restack(&mut self, zone: Word, items: &[Word]) {
        self.memory.restack(&self.loaded.program, zone, items);
    }

    fn make_piece(&mut self, kind: Word, owner: Word) -> Option<Word> {
        self.memory
            .make(&self.loaded.program, kind, owner)
            .ok()
            .filter(|&piece| piece != NONE)
    }

    fn remove_piece(&mut self, piece: Word) {
        self.memory.lift_piece(piece);
    }

    fn past(&self) -> Carryover {
        Carryover {
            luck: self.memory.chance.luck.clone(),
            history: self.memory.history.clone(),
        }
    }

    fn inherit(&mut self, past: Carryover) {
        (self.memory.chance.luck, self.memory.history) = (past.luck, past.history);
    }
}
