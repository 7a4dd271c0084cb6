//! The instructions that jump, call, look ahead, ask, and end a round.

use super::dispatch::{Cpu, Next};
use crate::model::{Word, limits};
use crate::vm::bytecode::{
    DirtyFlags, Label, Op, QuestionOptions, QuestionSite, SetAddress, TableIndex, WordAddress,
};
use crate::vm::fault::FaultKind;
use crate::vm::memory::{Choices, Query, Spilled, WaitingRun};

/// Copying this many words of the state takes about as long as an instruction.
const WORDS_COPIED_FOR_ONE_FUEL: usize = 32;

/// Ending a round starts another, so rounds that end at once would loop for ever without a cost.
const FUEL_FOR_ENDING_A_ROUND: i64 = 100;

/// Few games nest more calls than this, so only deeper ones pay for checking the limits.
const MOST_UNCHECKED_CALLS: usize = 64;

/// Whether a push would have to allocate.
#[inline(always)]
pub fn is_full<T>(stack: &Vec<T>) -> bool {
    stack.len() == stack.capacity()
}

impl<const W: usize> Cpu<'_, W> {
    #[inline(always)]
    pub fn jump(&self, label: Label) -> Next {
        Next::Jump(label)
    }

    #[inline(always)]
    pub fn jump_back(&self, label: Label) -> Next {
        Next::JumpBack(label)
    }

    #[inline(always)]
    pub fn for_next_number(
        &mut self,
        counter: WordAddress,
        last: WordAddress,
        label: Label,
    ) -> Next {
        // The test comes before the addition, which would overflow at the largest number.
        if self.word(counter) >= self.word(last) {
            return Next::Step;
        }
        self.write_word(counter, self.word(counter) + 1);
        Next::JumpBack(label)
    }

    #[inline(always)]
    pub fn switch(&self, value: WordAddress, count: TableIndex) -> Next {
        // `NONE` becomes a large number, and so takes the last case too.
        let case = (self.word(value) as u32 as usize).min(count.index());
        match self.code.program.code[self.here().next().index() + case] {
            Op::Case { label } => Next::Jump(label),
            _ => unreachable!("a switch is followed by its cases"),
        }
    }

    #[inline(always)]
    pub fn case(&self, label: Label) -> Next {
        Next::Jump(label)
    }

    #[inline(always)]
    pub fn if_clean(&mut self, label: Label, flag: DirtyFlags) -> Next {
        if self.memory.clean_flags & flag.0 != 0 {
            return Next::Jump(label);
        }
        self.memory.clean_flags |= flag.0;
        Next::Step
    }

    #[inline(always)]
    pub fn mark_dirty(&mut self, flags: DirtyFlags) {
        self.memory.mark_dirty(flags);
    }

    #[inline(always)]
    pub fn call(&mut self, label: Label) -> Next {
        if self.memory.fuel < 0 {
            return Next::Fail(FaultKind::TooManyInstructions);
        }
        if self.memory.flow.calls.len() >= MOST_UNCHECKED_CALLS || is_full(&self.memory.flow.calls)
        {
            return Next::SlowPath;
        }
        self.enter_function(label)
    }

    /// The slow path of a call, which checks the limits and may allocate.
    pub fn checked_call(&mut self, label: Label) -> Next {
        let depth = self.memory.flow.calls.len() - self.memory.call_floor;
        if depth >= limits::CALL_DEPTH * (1 + self.code.program.most_layers) {
            return Next::Fail(FaultKind::TooDeep);
        }
        if self.memory.flow.spilled_bytes() > limits::CALL_BYTES {
            return Next::Fail(FaultKind::CallsTooLarge);
        }
        self.enter_function(label)
    }

    #[inline(always)]
    fn enter_function(&mut self, label: Label) -> Next {
        let return_to = self.here().next();
        self.memory.flow.calls.push(return_to);
        Next::Jump(label)
    }

    #[inline(always)]
    pub fn return_to_caller(&mut self) -> Next {
        match self.memory.pop_call() {
            Some(label) => Next::Jump(label),
            None => Next::Leave,
        }
    }

    #[inline(always)]
    pub fn return_word(&mut self, from: WordAddress) -> Next {
        self.copy(self.memory.layout.result, from);
        self.return_to_caller()
    }

    #[inline(always)]
    pub fn spill(&mut self, frame: TableIndex) {
        self.memory.spill(Spilled::Frame(frame));
    }

    #[inline(always)]
    pub fn unspill(&mut self) {
        self.memory.unspill();
    }

    #[inline(always)]
    pub fn begin_lookahead(&mut self, resume: Label) {
        self.memory.begin_lookahead(resume);
        let copied = self.memory.layout.state_end.words;
        self.memory.fuel -= (copied / WORDS_COPIED_FOR_ONE_FUEL) as i64;
    }

    #[inline(always)]
    pub fn end_lookahead(&mut self) {
        self.memory.end_lookahead();
    }

    #[inline(always)]
    pub fn begin_try(&mut self, resume: Label) {
        self.memory.begin_try(resume);
    }

    #[inline(always)]
    pub fn end_try(&mut self) {
        self.memory.end_try();
    }

    #[inline(always)]
    pub fn halt(&mut self) -> Next {
        // In a lookahead, the end of the round ends only the move that is being looked at.
        if let Some(resume) = self.memory.leave_lookahead_move() {
            return Next::Jump(resume);
        }
        self.memory.abandon_runs();
        self.memory.call_floor = 0;
        // A playout ends with its round.
        self.memory.playout.then = None;
        self.memory.fuel -= FUEL_FOR_ENDING_A_ROUND;
        if self.memory.fuel < 0 {
            return Next::Fail(FaultKind::TooManyInstructions);
        }
        Next::Jump(self.code.program.entries.end_round)
    }

    #[inline(always)]
    pub fn ask(&mut self, to: WordAddress, question: TableIndex) -> Next {
        if self.memory.flow.waiting.len() >= limits::WAITING_QUESTIONS {
            return Next::Fail(FaultKind::TooManyQuestions);
        }
        let site = self.code.program.questions[question.index()];
        let mut joint = Vec::new();
        let query = if site.form.is_joint {
            joint = self
                .memory
                .joint_queries(site.form, self.word(WordAddress(site.options)));
            match joint.iter().find(|(_, answer)| answer.is_none()) {
                Some(&(first, _)) => first,
                None => return self.answer_unasked(to, &joint),
            }
        } else {
            self.query_at(site)
        };

        // An aside may run before the answer comes, and would reuse the registers.
        self.memory.spill(Spilled::Registers);
        let waiting = WaitingRun {
            question,
            query,
            joint,
            answer_to: to,
            resume: self.here().next(),
            call_floor: self.memory.call_floor,
            me: self.word(self.memory.layout.me),
            spills: self.memory.flow.spills.len(),
        };
        self.memory.flow.waiting.push(waiting);
        Next::Finish
    }

    fn query_at(&self, site: QuestionSite) -> Query {
        let options = self.word(WordAddress(site.options));
        let choices = match site.form.options {
            QuestionOptions::Set => {
                Choices::Set(self.memory.sets.read_whole(SetAddress(site.options)))
            }
            QuestionOptions::List => Choices::List(options),
            QuestionOptions::Bounds => Choices::Bounds(options),
        };
        Query {
            player: self.word(site.player),
            prompt: self.word(site.prompt),
            choices,
            advice: site.advice.map(|advice| self.word(advice)),
            place: 0,
        }
    }

    /// Goes straight on from a joint question that nobody has to answer.
    fn answer_unasked(&mut self, to: WordAddress, joint: &[(Query, Option<Word>)]) -> Next {
        match self.memory.list_of_answers(joint) {
            Ok(answers) => {
                self.memory.words[to] = answers;
                Next::Step
            }
            Err(kind) => Next::Fail(kind),
        }
    }

    #[inline(always)]
    pub fn note(&mut self, note: WordAddress) {
        self.memory.trace_note(self.word(note));
    }
}
