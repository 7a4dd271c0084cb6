//! The questions that wait, and their answers.
//!
//! A joint question is put to several players at once. The engine attends to one of them at a time,
//! the first who has yet to answer unless the host says otherwise, and keeps the answers from the
//! rules until the last is in.

use super::bounded_moves::Listing;
use super::bounds::Bounds;
use super::bytecode::{QuestionForm, QuestionOptions};
use super::engine::Engine;
use super::fault::{Fault, FaultKind, RunResult};
use super::memory::{Choices, Heap, Memory, Query, Rng, WaitingRun};
use super::moves::Move;
use crate::model::{NONE, Sort, Type, Word};

#[derive(Clone, Debug)]
pub struct PendingQuestion {
    pub player: Word,
    /// A text on the heap.
    pub prompt: Word,
    /// There are none if it has bounds.
    pub options: Vec<Word>,
    /// The bounds of the answer, as the machine holds them.
    pub bounds: Option<Word>,

    /// The sort of the answer, or of each of the things in it.
    pub sort: Sort,
    pub form: QuestionForm,
}

impl Memory {
    /// The queries of a joint question. One that has no player is answered already, with a blank.
    pub(super) fn joint_queries(
        &self,
        form: QuestionForm,
        list: Word,
    ) -> Vec<(Query, Option<Word>)> {
        let blank = Heap::blank(form.answer);
        let mut queries = Vec::new();
        for (place, query) in self.heap.items(list).into_iter().enumerate() {
            let [player, prompt, options, ref advice @ ..] = self.heap.items(query)[..] else {
                debug_assert!(false, "a query has a player, a prompt and options");
                continue;
            };
            let choices = match form.options {
                QuestionOptions::Bounds => Choices::Bounds(options),
                QuestionOptions::Set | QuestionOptions::List => Choices::List(options),
            };
            let advice = advice.first().copied();
            let query = Query {
                player,
                prompt,
                choices,
                advice,
                place,
            };
            queries.push((query, (player == NONE).then_some(blank)));
        }
        queries
    }

    pub(super) fn list_of_answers(
        &mut self,
        joint: &[(Query, Option<Word>)],
    ) -> Result<Word, FaultKind> {
        let answers = joint.iter().filter_map(|&(_, answer)| answer);
        self.heap.extend(Heap::EMPTY_LIST, answers)
    }
}

impl WaitingRun {
    fn open_queries(&self) -> impl Iterator<Item = Query> {
        let open = self.joint.iter().filter(|(_, answer)| answer.is_none());
        open.map(|&(query, _)| query)
    }
}

impl Engine {
    /// The question that was asked last, if it is still waiting.
    pub fn question(&self) -> Option<PendingQuestion> {
        let query = self.memory.flow.waiting.last()?.query;
        let form = self.question_form()?;
        let (options, bounds) = match query.choices {
            Choices::Set(set) => (set.members().collect(), None),
            Choices::List(list) => (self.memory.heap.items(list), None),
            Choices::Bounds(bounds) => (Vec::new(), Some(bounds)),
        };
        Some(PendingQuestion {
            player: query.player,
            prompt: query.prompt,
            options,
            bounds,
            sort: form.answer.sort(),
            form,
        })
    }

    /// How the waiting question is put. Unlike `question`, it does not list the options.
    pub fn question_form(&self) -> Option<QuestionForm> {
        let waiting = self.memory.flow.waiting.last()?;
        Some(self.program.questions[waiting.question.index()].form)
    }

    /// The type of the word that answers the waiting question.
    pub fn answer_type(&self) -> Option<Type> {
        Some(self.question_form()?.answer)
    }

    /// The player whose answer is attended to.
    pub fn asked_player(&self) -> Option<Word> {
        Some(self.memory.flow.waiting.last()?.query.player)
    }

    /// The player whose answer is attended to, if the question is a secret one.
    pub fn secretly_asked(&self) -> Option<Word> {
        if !self.question_form()?.secret {
            return None;
        }
        self.asked_player()
    }

    /// How many questions are waiting. An aside can ask one on top of another.
    pub fn waiting(&self) -> usize {
        self.memory.flow.waiting.len()
    }

    /// The players who have yet to answer the waiting question, if it is a joint one.
    pub fn undecided(&self) -> Vec<Word> {
        let waiting = self.memory.flow.waiting.last().into_iter();
        let queries = waiting.flat_map(WaitingRun::open_queries);
        queries.map(|query| query.player).collect()
    }

    /// Makes the next answer that player's, if they have yet to answer a joint question. Otherwise
    /// it is the first such player's.
    pub fn attend_to(&mut self, player: Word) {
        let Some(waiting) = self.memory.flow.waiting.last_mut() else {
            return;
        };
        let own = waiting.open_queries().find(|query| query.player == player);
        let first = waiting.open_queries().next();
        waiting.query = own.or(first).unwrap_or(waiting.query);
    }

    /// Has everyone else answer a joint question afresh, as the rules advise or else at random, so
    /// that only this player's answer is wanted.
    pub fn guess_other_answers(&mut self, player: Word, rng: &mut Rng) -> RunResult {
        let joint = self.memory.flow.waiting.last().map(|it| it.joint.clone());
        for (query, _) in joint.unwrap_or_default() {
            if query.player == player || query.player == NONE {
                continue;
            }
            let top = self.memory.flow.waiting.len() - 1;
            self.memory.flow.waiting[top].query = query;
            let answer = match self.advised_answer()? {
                Some(advised) => Some(advised),
                None => self.random_answer(rng)?,
            };
            self.memory.flow.waiting[top].joint[query.place].1 = answer;
        }
        self.attend_to(player);
        Ok(())
    }

    /// The option that is written as this value is, if there is one.
    pub fn fitting_answer(&mut self, value: Word) -> RunResult<Option<Word>> {
        let Some(question) = self.question() else {
            return Ok(None);
        };
        if let Some(bounds) = question.bounds {
            return self.fit(bounds, value);
        }
        if question.options.contains(&value) {
            return Ok(Some(value));
        }
        // One text, or the copies of one card, can be several words.
        if !matches!(question.sort, Sort::Text | Sort::Card) {
            return Ok(None);
        }
        let components = &self.program.components;
        let name = |word| self.heap().show(components, question.form.answer, word);
        let mut options = question.options.iter().copied();
        Ok(options.find(|&option| name(option) == name(value)))
    }

    /// The option that the rules advise a bot to pick, if a question with advice is waiting.
    pub fn advised_answer(&mut self) -> RunResult<Option<Word>> {
        let waiting = self.memory.flow.waiting.last();
        match waiting.and_then(|waiting| waiting.query.advice) {
            Some(advice) => self.fitting_answer(advice),
            None => Ok(None),
        }
    }

    pub(super) fn list_answers(&mut self, moves: &mut Vec<Move>, listing: Listing) -> RunResult {
        let Some(question) = self.question() else {
            return Ok(());
        };
        moves.extend(question.options.into_iter().map(Move::answer));
        match question.bounds {
            Some(bounds) => self.list_within(Move::answer(bounds), [None; 2], moves, listing),
            None => Ok(()),
        }
    }

    /// One of the answers to the waiting question, each as likely as another.
    pub fn random_answer(&mut self, rng: &mut Rng) -> RunResult<Option<Word>> {
        let Some(waiting) = self.memory.flow.waiting.last() else {
            return Ok(None);
        };
        let bounds = match &waiting.query.choices {
            Choices::Set(options) => {
                let earlier = rng.roll(options.count().max(1));
                return Ok(options.members().nth(earlier as usize));
            }
            &Choices::List(options) => return Ok(rng.pick(&self.heap().items(options)).copied()),
            &Choices::Bounds(bounds) => bounds,
        };
        let picked = self.bounds(bounds)?.draw(rng);
        self.memory
            .word_for(picked)
            .map(Some)
            .map_err(Fault::without_site)
    }

    /// The bounds that a word of the machine's stands for.
    pub fn bounds(&mut self, bounds: Word) -> RunResult<Bounds> {
        let bounds = self.memory.bounds(&self.program.components, bounds);
        bounds.map_err(Fault::without_site)
    }

    /// The value within some bounds that is written as this one is, if there is one.
    pub fn fit(&mut self, bounds: Word, value: Word) -> RunResult<Option<Word>> {
        let fitted = self.memory.fit(&self.program.components, bounds, value);
        fitted.map_err(Fault::without_site)
    }

    /// Takes the first argument as an answer, and resumes the run that asked once it has them all.
    pub(super) fn answer(&mut self) -> RunResult {
        let mut answer = self.memory.arguments()[0];
        // A bot that replays a game under a wrong guess can answer a question that was not asked.
        let Some(mut waiting) = self.memory.flow.waiting.pop() else {
            return Ok(());
        };
        if let Some((_, given)) = waiting.joint.get_mut(waiting.query.place) {
            *given = Some(answer);
            let next = waiting.open_queries().next();
            if let Some(next) = next {
                waiting.query = next;
                self.memory.flow.waiting.push(waiting);
                return Ok(());
            }
            let answers = self.memory.list_of_answers(&waiting.joint);
            answer = answers.map_err(Fault::without_site)?;
        }

        self.memory.unspill();
        self.memory.words[waiting.answer_to] = answer;
        self.memory.words[self.memory.layout.me] = waiting.me;
        self.code
            .run(&mut self.memory, waiting.resume, waiting.call_floor)
    }
}
