//! A program with its memory: lists moves, and plays them.

use std::sync::Arc;

use super::chance::Luck;
use super::memory::{Memory, Waiting};
use super::tables::Tables;
use super::*;
use crate::model::*;

/// What never changes while a program runs.
pub struct Loaded<const N: usize> {
    pub program: Arc<Program>,
    pub tables: Tables<N>,
    /// The state before a match starts.
    pub fresh_words: Vec<Word>,
    pub fresh_sets: Vec<[u64; N]>,
}

pub struct Machine<const N: usize> {
    loaded: Loaded<N>,
    memory: Memory<N>,
}

impl<const N: usize> Machine<N> {
    pub fn new(program: Arc<Program>) -> Machine<N> {
        let mut memory = Memory::new(&program);
        // The compiler has made room for these pieces, and has given each a place of its own.
        memory.set_up(&program).ok();
        let end = program.layout.state_end;
        let loaded = Loaded {
            tables: Tables::new(&program),
            fresh_words: memory.words.0[..end.words].to_vec(),
            fresh_sets: memory.sets.0[..end.sets].to_vec(),
            program,
        };
        Machine { loaded, memory }
    }

    #[inline(always)]
    fn run(&mut self, entry: Label) -> Run {
        let floor = self.memory.flow.calls.len();
        self.memory.run(&self.loaded, entry, floor)
    }

    #[inline(always)]
    fn offer(&mut self) -> Run {
        self.memory.fuel = limits::INSTRUCTIONS;
        self.memory.offers.clear();
        self.run(self.loaded.program.entries.offer)
    }

    #[inline(always)]
    fn is_legal(&mut self, offered: &Move) -> Run<bool> {
        let Some(check) = offered.action.and_then(|action| self.loaded.program.actions[action.index()].check) else {
            return Ok(true);
        };
        self.memory.arguments().copy_from_slice(&offered.arguments);
        self.run(check)?;
        Ok(self.memory.words[self.memory.layout.result] != 0)
    }

    #[inline(always)]
    fn make(&mut self, chosen: &Move) -> Run {
        self.memory.fuel = limits::INSTRUCTIONS;
        if let Some(action) = chosen.action {
            self.memory.arguments().copy_from_slice(&chosen.arguments);
            return self.run(self.loaded.program.actions[action.index()].play);
        }
        let Some(Waiting { asked_at, answer_to, floor, me, .. }) = self.memory.flow.waiting.pop() else { return Ok(()) };
        self.memory.unkeep();
        self.memory.words[answer_to] = chosen.arguments[0];
        self.memory.words[self.memory.layout.me] = me;
        self.memory.run(&self.loaded, Label(asked_at.0 + 1), floor)
    }

    /// Lets the rules deal with a player who has no move. `times` is how often that has happened in a row.
    #[cold]
    fn unstick(&mut self, times: usize) -> Run {
        let entries = self.loaded.program.entries;
        let (mut before, mut after) = (State::default(), State::default());
        self.save(&mut before);
        self.run(entries.stuck)?;
        self.save(&mut after);
        if self.status() == Status::Moving && (before == after || times > limits::MEMBERS) {
            self.run(entries.dead_end)?;
        }
        if times > 2 * limits::MEMBERS {
            return Err(Box::new(Fault { trouble: Trouble::Endless, sites: Vec::new() }));
        }
        Ok(())
    }

    #[inline(always)]
    fn random_move(&mut self, dice: &mut Dice) -> Run<Option<Move>> {
        let mut stuck = 0;
        while self.status() == Status::Moving {
            self.offer()?;
            // Drawing again after a refusal keeps every legal move equally likely.
            while let Some(offered) = self.memory.offers.draw(&self.loaded.program, dice) {
                if self.is_legal(&offered)? {
                    return Ok(Some(offered));
                }
            }
            stuck += 1;
            self.unstick(stuck)?;
        }
        Ok(self.question().and_then(|question| dice.pick(&question.options).copied()).map(Move::answer))
    }
}

impl<const N: usize> Engine for Machine<N> {
    fn program(&self) -> &Arc<Program> {
        &self.loaded.program
    }

    fn clear(&mut self, seed: u64) {
        let Loaded { fresh_words, fresh_sets, .. } = &self.loaded;
        self.memory.words.0[..fresh_words.len()].copy_from_slice(fresh_words);
        self.memory.sets.0[..fresh_sets.len()].copy_from_slice(fresh_sets);
        self.memory.abandon();
        self.memory.heap.clear();
        self.memory.marks.clear();
        self.memory.chance.luck = Luck::new(Dice::for_game(seed));
    }

    fn enter(&mut self, entry: Label, arguments: &[Word]) -> Run {
        self.memory.fuel = limits::INSTRUCTIONS;
        self.memory.arguments().iter_mut().zip(arguments).for_each(|(slot, &argument)| *slot = argument);
        self.run(entry)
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

    fn question(&self) -> Option<Question> {
        let Memory { flow, kept_words, kept_sets, layout, heap, .. } = &self.memory;
        let (waiting, program) = (flow.waiting.last()?, &self.loaded.program);
        let QuestionSite { player, prompt, options, ty, secret } = program.questions[usize::from(waiting.question.0)];
        // Its registers are the last thing that was put aside.
        let word = |at: u16| kept_words[kept_words.len() + usize::from(at) - layout.registers_end.words];
        let options = match ty {
            Type::Set(_) => kept_sets[kept_sets.len() + usize::from(options) - layout.registers_end.sets].members().collect(),
            _ => heap.items(word(options)),
        };
        Some(Question { player: word(player.0), prompt: word(prompt.0), options, sort: ty.sort(), secret })
    }

    fn moves(&mut self, moves: &mut Vec<Move>) -> Run {
        moves.clear();
        let mut stuck = 0;
        while self.status() == Status::Moving {
            self.offer()?;
            self.memory.offers.list(&self.loaded.program, moves);
            let mut legal = 0;
            for at in 0..moves.len() {
                let offered = moves[at];
                if self.is_legal(&offered)? {
                    moves[legal] = offered;
                    legal += 1;
                }
            }
            moves.truncate(legal);
            if legal > 0 {
                return Ok(());
            }
            stuck += 1;
            self.unstick(stuck)?;
        }
        moves.extend(self.question().into_iter().flat_map(|question| question.options).map(Move::answer));
        Ok(())
    }

    fn offered(&mut self, entry: Label) -> Run<Vec<Move>> {
        let mut moves = Vec::new();
        self.memory.offers.clear();
        self.enter(entry, &[])?;
        self.memory.offers.list(&self.loaded.program, &mut moves);
        Ok(moves)
    }

    fn count_moves(&mut self) -> Run<usize> {
        if self.status() == Status::Moving {
            self.offer()?;
            let mut count = 0;
            for offer in 0..self.memory.offers.len() {
                let (members, action) = self.memory.offers.get(&self.loaded.program, offer);
                if self.loaded.program.actions[action.index()].check.is_none() {
                    count += members.count() as usize;
                    continue;
                }
                for member in members.members() {
                    count += usize::from(self.is_legal(&self.memory.offers.spell(&self.loaded.program, offer, member))?);
                }
            }
            if count > 0 {
                return Ok(count);
            }
        }
        let mut listed = Vec::new();
        self.moves(&mut listed).map(|()| listed.len())
    }

    fn play(&mut self, chosen: &Move) -> Run {
        self.make(chosen)
    }

    fn pick(&mut self, dice: &mut Dice) -> Run<Option<Move>> {
        self.random_move(dice)
    }

    fn play_out(&mut self, dice: &mut Dice, most: usize) -> Run<usize> {
        let (round, mut made) = (self.memory.layout.round, 0);
        let this_round = self.memory.words[round];
        while made < most
            && let Some(chosen) = self.random_move(dice)?
            && self.memory.words[round] == this_round
        {
            self.make(&chosen)?;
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
        copy(&mut state.words, &memory.words.0[..end.words]);
        copy(&mut state.sets, memory.sets.0[..end.sets].as_flattened());
        copy(&mut state.kept_words, &memory.kept_words);
        copy(&mut state.kept_sets, memory.kept_sets.as_flattened());
        state.flow.clone_from(&memory.flow);
        state.luck = Some(memory.chance.luck.clone());
    }

    fn restore(&mut self, state: &State) {
        let memory = &mut self.memory;
        memory.abandon();
        memory.words.0[..state.words.len()].copy_from_slice(&state.words);
        memory.sets.0.as_flattened_mut()[..state.sets.len()].copy_from_slice(&state.sets);
        if !state.flow.waiting.is_empty() {
            memory.flow.clone_from(&state.flow);
            memory.kept_words.clone_from(&state.kept_words);
            memory.kept_sets.extend_from_slice(state.kept_sets.as_chunks().0);
        }
        state.luck.iter().for_each(|luck| memory.chance.luck.clone_from(luck));
        memory.mixed = 0;
        memory.marks.clear();
    }

    fn word(&self, at: WordAt) -> Word {
        self.memory.words[at]
    }

    fn set(&self, at: SetAt) -> Bits {
        Bits::from_words(&self.memory.sets[at])
    }

    fn write_word(&mut self, at: WordAt, word: Word) {
        self.memory.words[at] = word;
    }

    fn write_set(&mut self, at: SetAt, set: Bits) {
        self.memory.sets[at] = BitSet::from_words(&set);
    }

    fn show_alone(&mut self, kind: KindId, cell: Cell) {
        let (memory, program) = (&mut self.memory, &self.loaded.program);
        (0..program.starts.len() as Word).for_each(|piece| memory.lift_piece(piece));
        memory.make(program, kind.word(), 0).and_then(|piece| memory.put_on_cell(piece, cell.word())).ok();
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

    fn marks(&mut self) -> &mut Vec<Mark> {
        &mut self.memory.marks
    }

    fn chance(&mut self) -> &mut Chance {
        &mut self.memory.chance
    }

    fn restack(&mut self, zone: Word, items: &[Word]) {
        self.memory.restack(&self.loaded.program, zone, items);
    }

    fn past(&self) -> Past {
        Past { luck: self.memory.chance.luck.clone(), history: self.memory.history.clone() }
    }

    fn inherit(&mut self, past: Past) {
        (self.memory.chance.luck, self.memory.history) = (past.luck, past.history);
    }
}
