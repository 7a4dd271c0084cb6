//! Numbers and bare names, which mean what their context expects.

use crate::link::Origin;
use crate::model::{
    COMPASS, EnumId, Enumeration, Problem, Sort, Span, Type, Word, did_you_mean, listed,
};
use crate::syntax::{Expression, ExpressionKind, Name, Operator};
use crate::types::checker::{Checked, Checker, Class, Meaning, Nearness, Symbol, Within};
use crate::types::{LocalId, Term, TermKind};

impl Checker<'_> {
    /// Whether values of one sort pick out things of another, as kinds do pieces.
    pub fn describes(&self, description: Sort, thing: Sort) -> bool {
        match (description, thing) {
            (Sort::Kind, Sort::Piece) => true,
            (Sort::Enum(id), Sort::Card) => self
                .packs
                .iter()
                .flat_map(|pack| &pack.faces)
                .any(|&(face, _)| face == id),
            _ => false,
        }
    }

    fn suits(&self, sort: Sort, guide: Option<Type>) -> bool {
        guide.is_some_and(|guide| sort == guide.sort() || self.describes(sort, self.element(guide)))
    }

    pub fn number(&mut self, number: i32, span: Span, guide: Option<Type>) -> Checked<Term> {
        let named = self
            .constants(&number.to_string())
            .into_iter()
            .find(|term| self.suits(term.ty.sort(), guide));
        match (named, self.guiding_enums(guide).first()) {
            (Some(term), _) => Ok(term),
            (None, Some(&id)) => Err(self.not_a_value_of(id, &number.to_string(), span).into()),
            (None, _) => Ok(Term::word(number, Sort::Number)),
        }
    }

    /// The enumerations whose values would suit.
    fn guiding_enums(&self, guide: Option<Type>) -> Vec<EnumId> {
        (0..self.components.enums.len())
            .map(EnumId::new)
            .filter(|&id| self.suits(Sort::Enum(id), guide))
            .collect()
    }

    fn not_a_value_of(&self, id: EnumId, text: &str, span: Span) -> Problem {
        let Enumeration { name, values } = &self.components.enums[id.index()];
        let spelled = values
            .iter()
            .find(|value| value.all().any(|way| way.eq_ignore_ascii_case(text)));
        Problem::at(span, format!("there is no {name} `{text}`"))
            .hint(format!(
                "it can be {}",
                listed(values.iter().take(30).map(|value| &value.name), "or")
            ))
            .maybe_hint(did_you_mean(
                text,
                values.iter().map(|value| value.name.as_str()),
            ))
            .maybe_hint(spelled.map(|value| format!("did you mean `{}`?", value.name)))
    }

    /// Everything fixed that a word can stand for, likeliest first.
    fn constants(&self, text: &str) -> Vec<Term> {
        let declared =
            self.visible(text)
                .into_iter()
                .filter_map(|(_, symbol)| match symbol.meaning {
                    Meaning::Player(seat) => Some(Term::word(seat, Sort::Player)),
                    Meaning::Kind(id) => Some(Term::word(id.word(), Sort::Kind)),
                    Meaning::EnumValue(id, value) => Some(Term::word(value, Sort::Enum(id))),
                    Meaning::Rule(id) => Some(Term::word(id.word(), Sort::Rule)),
                    Meaning::Procedure(id) => self.procedures[id.index()]
                        .action
                        .map(|it| Term::word(it.word(), Sort::Action)),
                    _ => None,
                });
        let mut terms: Vec<_> = declared.collect();
        terms.extend(
            self.numbered_seat(text)
                .map(|seat| Term::word(seat, Sort::Player)),
        );
        terms.extend(
            COMPASS
                .iter()
                .position(|&(name, _)| name == text)
                .map(|at| Term::word(at as Word, Sort::Direction)),
        );
        terms.extend(
            self.components
                .board
                .named(text)
                .map(|cell| Term::word(cell.word(), Sort::Cell)),
        );
        terms.extend(
            self.card_faces(text)
                .map(|faces| Term::new(TermKind::Card(faces), Type::One(Sort::Card))),
        );
        terms.sort_by_key(|term| matches!(term.ty.sort(), Sort::Rule | Sort::Action));
        terms
    }

    /// `Qd` as a queen and a diamond.
    fn card_faces(&self, text: &str) -> Option<Vec<(EnumId, Word)>> {
        self.packs
            .iter()
            .filter(|pack| pack.faces.len() > 1)
            .find_map(|pack| {
                let mut rest = text;
                let face = |&(id, _): &(EnumId, Term)| {
                    let values = self.components.enums[id.index()].values.iter().zip(0..);
                    let ways =
                        values.flat_map(|(value, word)| value.all().map(move |way| (way, word)));
                    let (way, word) = ways
                        .filter(|(way, _)| rest.starts_with(way))
                        .max_by_key(|(way, _)| way.len())?;
                    rest = &rest[way.len()..];
                    Some((id, word))
                };
                let faces: Vec<_> = pack.faces.iter().map(face).collect::<Option<_>>()?;
                rest.is_empty().then_some(faces)
            })
    }

    pub fn local_named(&self, text: &str) -> Option<LocalId> {
        self.frame
            .locals
            .iter()
            .rev()
            .find(|(name, _)| name == text)
            .map(|&(_, local)| local)
    }

    pub fn bare_name(&mut self, name: &Name, guide: Option<Type>) -> Checked<Term> {
        if let Some(local) = self.local_named(&name.text) {
            return self.local(local);
        }
        let mut constants = self.constants(&name.text);
        let suited = constants
            .iter()
            .position(|term| self.suits(term.ty.sort(), guide));
        // A rule or an action often shares its name with a variable, which is meant unless it cannot be.
        let mut nearness = self
            .callable(name, 0)?
            .map(|callable| self.nearness_of(callable, &name.text));
        let is_users = |(_, symbol): &(Nearness, Symbol)| {
            symbol.origin == Origin::User && symbol.meaning.is_constant()
        };
        if nearness >= Some(Nearness::LaterBundled) && self.visible(&name.text).iter().any(is_users)
        {
            nearness = None;
        }
        let yields = |at: usize| {
            nearness.is_none_or(|nearness| nearness > Nearness::Builtin)
                || matches!(constants[at].ty.sort(), Sort::Rule | Sort::Action)
        };
        if let Some(at) = suited.filter(|&at| yields(at)) {
            return Ok(self.mentioned(constants.swap_remove(at)));
        }
        if nearness.is_none_or(|nearness| nearness >= Nearness::Builtin)
            && let Some(term) = self.engine_name(name, guide)?
        {
            return Ok(term);
        }
        if nearness.is_some() {
            return self.call(name, &[], guide);
        }
        let function = self
            .callable(name, 1)?
            .map(|callable| self.nearness_of(callable, &name.text));
        if !constants.is_empty()
            && function.is_none_or(|nearness| nearness >= Nearness::LaterBundled)
        {
            return Ok(self.mentioned(constants.swap_remove(0)));
        }
        let problem = self.not_callable(name, 0);
        if !problem.message.starts_with("there is no") {
            return Err(problem.into());
        }
        let capitalised = String::from_iter(name.text.char_indices().map(|(at, c)| {
            if at == 0 {
                c.to_ascii_uppercase()
            } else {
                c.to_ascii_lowercase()
            }
        }));
        if let Some(known) = [name.text.to_lowercase(), capitalised]
            .iter()
            .find(|text| !self.constants(text).is_empty())
        {
            return Err(problem.hint(format!("did you mean `{known}`?")).into());
        }
        let is_near = |problem: &Problem| {
            problem
                .hint
                .as_ref()
                .is_some_and(|hint| hint.starts_with("did"))
        };
        let values = self
            .guiding_enums(guide)
            .into_iter()
            .map(|id| self.not_a_value_of(id, &name.text, name.span));
        let directions = self.suits(Sort::Direction, guide).then(|| {
            Problem::at(name.span, format!("there is no direction `{}`", name.text)).hint(format!(
                "it can be {}",
                listed(COMPASS.map(|(name, _)| name), "or")
            ))
        });
        let mut guesses: Vec<_> = values.chain(directions).chain([problem]).collect();
        Err(guesses
            .swap_remove(guesses.iter().position(is_near).unwrap_or(0))
            .into())
    }

    /// A kind that a game's own rules name can come into play.
    fn mentioned(&mut self, term: Term) -> Term {
        if let (TermKind::Word(kind), Sort::Kind, false) =
            (&*term.kind, term.ty.sort(), self.frame.scope.std)
        {
            self.components.kinds[*kind as usize].in_play = true;
        }
        term
    }

    fn engine_name(&mut self, name: &Name, guide: Option<Type>) -> Checked<Option<Term>> {
        let every = |sort| Term::new(TermKind::Every, Type::Set(sort));
        Ok(Some(match name.text.as_str() {
            "yes" | "true" => Term::word(1, Sort::Truth),
            "no" | "false" => Term::word(0, Sort::Truth),
            "me" => Term::new(TermKind::Me, Type::PLAYER),
            "here" => self.here(name.span),
            "this_rule" => Term::new(TermKind::ThisRule, Type::One(Sort::Rule)),
            "this_action" => {
                let action = match self.frame.within {
                    Within::Ban(id) | Within::Procedure(id) => self.procedures[id.index()].action,
                    _ => None,
                };
                let action = action.ok_or_else(|| {
                    Problem::at(name.span, "there is no action here")
                        .hint("use it in a hook such as `after act`")
                })?;
                Term::word(action.word(), Sort::Action)
            }
            "players" => every(Sort::Player),
            "cells" => every(Sort::Cell),
            "cards" => every(Sort::Card),
            "previous" => self.previous_def(name, None)?,
            "none" => match guide {
                Some(Type::One(sort)) if !sort.can_be_absent() => {
                    let message = format!("{} is never absent", self.components.a(Type::One(sort)));
                    return Err(Problem::at(name.span, message).hint("use 0 or `no`").into());
                }
                Some(ty) => Term::blank(ty),
                None => {
                    return Err(Problem::at(name.span, "nothing says what this is none of")
                        .hint("give a type, as in `var last: card?`")
                        .into());
                }
            },
            _ => return Ok(None),
        }))
    }

    pub fn here(&mut self, span: Span) -> Term {
        self.graph.here(self.frame.within, span);
        Term::new(TermKind::Here, Type::CELL)
    }

    /// Whether an expression could have several types, so that its neighbour should go first.
    pub fn needs_guide(&self, expression: &Expression) -> bool {
        match &*expression.kind {
            ExpressionKind::Number(_) => true,
            ExpressionKind::Name(text) => {
                self.local_named(text).is_none()
                    && (text == "none" || self.constants(text).len() > 1)
            }
            ExpressionKind::Collection(_, items) => items.iter().all(|item| self.needs_guide(item)),
            ExpressionKind::Binary(Operator::Range | Operator::Plus | Operator::Minus, a, b) => {
                self.needs_guide(a) && self.needs_guide(b)
            }
            ExpressionKind::If(arms, otherwise) => {
                arms.iter().all(|(_, it)| self.needs_guide(it)) && self.needs_guide(otherwise)
            }
            _ => false,
        }
    }

    /// The enumeration of the first of its values that an expression names.
    pub fn enum_holding(&self, expression: &Expression) -> Option<EnumId> {
        let text = match &*expression.kind {
            ExpressionKind::Number(number) => number.to_string(),
            ExpressionKind::Name(text) => text.clone(),
            ExpressionKind::Call(..) => return None,
            other => {
                return other
                    .children()
                    .into_iter()
                    .find_map(|child| self.enum_holding(child));
            }
        };
        self.visible(&text)
            .iter()
            .find_map(|(_, symbol)| match symbol.meaning.class() {
                Class::EnumValue(id) => Some(id),
                _ => None,
            })
    }
}
