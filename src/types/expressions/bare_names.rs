//! What a name means when it stands alone, with no arguments.
//!
//! One word can have several meanings: `pass` may be an action and a variable, and `Knight` a piece
//! and a card. A local always wins. Among the rest, the guide and the nearest declaration decide.

use super::literals::is_rule_or_action;
use crate::link::Origin;
use crate::model::{Problem, Sort, Span, Tiling, Type, listed};
use crate::syntax::Name;
use crate::types::checker::{Checked, Checker, Fail, Nearness, UnknownNameCause, Within};
use crate::types::{LocalId, Term, TermKind};

impl Checker<'_> {
    /// The innermost parameter, `let` or loop variable of that name.
    pub fn local_named(&self, text: &str) -> Option<LocalId> {
        self.frame.locals.get(text)
    }

    /// Checks a name that has no arguments.
    pub fn bare_name(&mut self, name: &Name, guide: Option<Type>) -> Checked<Term> {
        if let Some(local) = self.local_named(&name.text) {
            return self.local_term(local);
        }
        let mut constants = self.constants_named(&name.text);
        let callable = self.nearness_without_arguments(name)?;

        // A rule or an action often shares its name with a variable. The variable is meant, unless
        // the guide asks for the rule or the action.
        let suited = constants
            .iter()
            .position(|constant| self.suits_guide(constant.ty.sort(), guide));
        if let Some(index) = suited {
            let is_hidden = callable.is_some_and(|nearness| nearness <= Nearness::Builtin);
            if !is_hidden || is_rule_or_action(&constants[index]) {
                return Ok(self.use_constant(name, constants.swap_remove(index)));
            }
        }

        let hides_engine_name = callable.is_some_and(|nearness| nearness < Nearness::Builtin);
        if !hides_engine_name && let Some(term) = self.engine_value(name, guide)? {
            return Ok(term);
        }
        if callable.is_some() {
            return self.call(name, &[], guide);
        }

        // If a function has the name too, its argument has probably been forgotten. A function that
        // a later release added must not spoil a file that worked.
        let function = self.nearness_of_call(name, 1)?;
        let lacks_argument = function.is_some_and(|nearness| nearness < Nearness::LaterBundled);
        if !constants.is_empty() && !lacks_argument {
            return Ok(self.use_constant(name, constants.swap_remove(0)));
        }
        Err(self.meaningless_name(name, guide))
    }

    /// How near the variable, def or builtin is that a bare name can mean. One that a later release
    /// added does not count if the user has a constant of that name.
    fn nearness_without_arguments(&self, name: &Name) -> Checked<Option<Nearness>> {
        let Some(nearness) = self.nearness_of_call(name, 0)? else {
            return Ok(None);
        };
        if nearness >= Nearness::LaterBundled && self.is_users_constant(&name.text) {
            return Ok(None);
        }
        Ok(Some(nearness))
    }

    fn is_users_constant(&self, text: &str) -> bool {
        self.visible(text)
            .iter()
            .any(|(_, symbol)| symbol.origin == Origin::User && symbol.meaning.is_constant())
    }

    /// Gives a constant back, and notes that a kind which a game's own rules name can come into
    /// play.
    fn use_constant(&mut self, name: &Name, constant: Term) -> Term {
        if let TermKind::Card(faces) = &*constant.kind {
            self.note_written_card(name, faces);
        }
        if let TermKind::Word(kind) = *constant.kind
            && constant.ty.sort() == Sort::Kind
            && !self.frame.scope.std
        {
            self.components.kinds[kind as usize].in_play = true;
        }
        constant
    }

    /// The meaning of one of the engine's own bare names, if this is one.
    fn engine_value(&mut self, name: &Name, guide: Option<Type>) -> Checked<Option<Term>> {
        let term = match name.text.as_str() {
            "yes" | "true" => Term::word(1, Sort::Truth),
            "no" | "false" => Term::word(0, Sort::Truth),
            "none" => self.absent_value(name.span, guide)?,
            "me" => Term::new(TermKind::Me, Type::PLAYER),
            "here" => {
                self.call_graph.note_here(self.frame.within, name.span);
                Term::new(TermKind::Here, Type::CELL)
            }
            "this_rule" => Term::new(TermKind::ThisRule, Type::One(Sort::Rule)),
            "this_action" => self.this_action(name.span)?,
            "players" => Term::every(Sort::Player),
            "cells" => Term::every(Sort::Cell),
            "cards" => Term::every(Sort::Card),
            "previous" => self.previous_def(name, &[])?,
            _ => return Ok(None),
        };
        Ok(Some(term))
    }

    /// Checks `none`, whose type can come only from the guide.
    fn absent_value(&self, span: Span, guide: Option<Type>) -> Checked<Term> {
        let Some(ty) = guide else {
            let problem = Problem::at(span, "nothing says what this is none of");
            return Err(problem.hint("give a type, as in `var last: card?`").into());
        };
        if matches!(ty, Type::One(sort) if !sort.can_be_absent()) {
            let message = format!("{} is never absent", self.components.type_with_article(ty));
            return Err(Problem::at(span, message).hint("use 0 or `no`").into());
        }
        Ok(Term::blank(ty))
    }

    /// `this_action` is a constant in a hook that is checked once for each action that it is on.
    fn this_action(&self, span: Span) -> Checked<Term> {
        if let Within::SharedBan(id) | Within::SharedHook(id) = self.frame.within {
            return self.local_term(self.grouping.groups[id.index()].this_action);
        }
        if let Within::Ban(id) | Within::Procedure(id) = self.frame.within
            && let Some(action) = self.procedures[id.index()].action
        {
            return Ok(Term::word(action.word(), Sort::Action));
        }
        let problem = Problem::at(span, "there is no action here");
        Err(problem.hint("use it in a hook such as `after act`").into())
    }

    /// The error for a bare name that has no value, with the best guess at what was meant.
    fn meaningless_name(&self, name: &Name, guide: Option<Type>) -> Fail {
        if let Some(problem) = self.misused_name(name, 0) {
            return problem.into();
        }
        let text = name.text.as_str();
        let unknown = self.unknown_value(name, 0);
        if unknown.cause == UnknownNameCause::Repeal {
            return unknown.into();
        }
        if let Some(known) = self.constant_in_other_case(text) {
            let mut unknown = unknown.hint(format!("did you mean `{known}`?"));
            unknown.problem.replacements = vec![known];
            return unknown.into();
        }

        // An error that can suggest a word is better than one that can only list them.
        let enums = self.enums_suiting(guide);
        let has_close_value = |id| self.suggest_value(id, text).is_some();
        if let Some(&id) = enums.iter().find(|&&id| has_close_value(id)) {
            return self.not_a_value_of(id, text, name.span).into();
        }
        if unknown.cause == UnknownNameCause::Misspelling {
            return unknown.into();
        }

        if let Some(&id) = enums.first() {
            return self.not_a_value_of(id, text, name.span).into();
        }
        if self.suits_guide(Sort::Direction, guide) {
            return not_a_direction(name, self.components.board.tiling).into();
        }
        unknown.into()
    }

    /// The word in lower case, or else with a capital, if that makes it a constant.
    fn constant_in_other_case(&self, text: &str) -> Option<String> {
        let mut capitalised = text.to_ascii_lowercase();
        if let Some(initial) = capitalised.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        [text.to_lowercase(), capitalised]
            .into_iter()
            .find(|spelling| !self.constants_named(spelling).is_empty())
    }
}

fn not_a_direction(name: &Name, tiling: Tiling) -> Problem {
    let message = format!("there is no direction `{}`", name.text);
    let directions = listed(
        tiling.compass().iter().map(|(direction, _)| direction),
        "or",
    );
    Problem::at(name.span, message).hint(format!("it can be {directions}"))
}
