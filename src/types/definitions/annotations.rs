//! Written types, such as `set of card` or `player?`, and the types that names suggest.

use crate::model::{Item, Problem, Sort, Type, did_you_mean};
use crate::syntax::{Annotation, Container, Expression, ExpressionKind, Name};
use crate::types::Term;
use crate::types::checker::{Checked, Checker, Class};

/// The sorts that every game has, by name.
pub const SORTS: [(&str, Sort); 11] = [
    ("number", Sort::Number),
    ("truth", Sort::Truth),
    ("text", Sort::Text),
    ("player", Sort::Player),
    ("piece", Sort::Piece),
    ("kind", Sort::Kind),
    ("card", Sort::Card),
    ("cell", Sort::Cell),
    ("direction", Sort::Direction),
    ("rule", Sort::Rule),
    ("action", Sort::Action),
];

impl Checker<'_> {
    /// The sort of that name. An enumeration hides one of the engine's sorts.
    fn sort_named(&self, name: &str) -> Option<Sort> {
        if let Some(id) = self.enum_named(name) {
            return Some(Sort::Enum(id));
        }
        let &(_, sort) = SORTS.iter().find(|&&(word, _)| word == name)?;
        Some(sort)
    }

    /// The type that a word names: `card` is a card, and `cards` a set of them.
    pub fn type_named(&self, name: &str) -> Option<Type> {
        if let Some(sort) = self.sort_named(name) {
            return Some(Type::One(sort));
        }
        let singular = name.strip_suffix('s')?;
        self.sort_named(singular).map(Type::several)
    }

    /// The type that a word names, where the word must name one.
    pub fn written_type(&self, name: &Name) -> Checked<Type> {
        self.type_named(&name.text)
            .ok_or_else(|| self.unknown_type(name).into())
    }

    fn unknown_type(&self, name: &Name) -> Problem {
        let problem = self.unknown_name(name, "type", |class| class == Class::Enum);
        if problem.hint.is_some() {
            return problem;
        }
        let words = SORTS.map(|(word, _)| word);
        let hint = match did_you_mean(&name.text, words) {
            Some(hint) => hint,
            None => format!("the types are {}, and enumerations", words.join(", ")),
        };
        problem.hint(hint)
    }

    /// What a zone holds, from the word after `of`.
    pub fn item_named(&self, name: &Name) -> Checked<Item> {
        if let Some(ty) = self.type_named(&name.text)
            && let Some(item) = ty.sort().item()
        {
            return Ok(item);
        }
        let problem = Problem::at(name.span, "a zone holds cards or pieces")
            .hint("write `of card` or `of piece`");
        Err(problem.into())
    }

    /// The type that an annotation says, if there is an annotation.
    pub fn annotated_type(&self, annotation: &Option<Annotation>) -> Checked<Option<Type>> {
        let Some(annotation) = annotation else {
            return Ok(None);
        };
        let ty = self.annotation_type(annotation)?;

        let can_be_absent = matches!(ty, Type::One(sort) if sort.can_be_absent());
        if annotation.optional && !can_be_absent {
            let message = format!("{} is never absent", self.components.type_with_article(ty));
            let problem = Problem::at(annotation.name.span, message)
                .hint("leave out the `?`: it starts as 0, no, or empty");
            return Err(problem.into());
        }
        Ok(Some(ty))
    }

    fn annotation_type(&self, annotation: &Annotation) -> Checked<Type> {
        let name = &annotation.name;
        let mut containers = annotation.containers.as_slice();
        // A zone is a single value, so `zone of card` can be an element of a set or a list.
        let element = if let [outer @ .., Container::Zone] = containers {
            containers = outer;
            Type::One(Sort::Zone(self.item_named(name)?))
        } else {
            self.written_type(name)?
        };

        match containers {
            [] => Ok(element),
            [Container::Set] => Ok(Type::several(element.sort())),
            [Container::List] => Ok(Type::List(element.sort())),
            _ => {
                let message = "a set or list holds single values, and not other sets or lists";
                Err(Problem::at(name.span, message).into())
            }
        }
    }

    /// Checks the value that `name` is given, against its written type if it has one. Otherwise the
    /// name guides inference, so that `cards = {}` is a set of cards.
    pub fn check_named_value(
        &mut self,
        value: &Expression,
        written: Option<Type>,
        name: &str,
    ) -> Checked<Term> {
        if let Some(ty) = written {
            return self.check(value, ty);
        }
        // A numeral stays a number whatever it is called, as in `cards = 7`.
        let guide = match *value.kind {
            ExpressionKind::Number(_) => None,
            _ => self.type_named(name),
        };
        self.infer(value, guide)
    }

    /// The value that a variable or an option starts with: the one given, or its type's blank.
    pub(super) fn check_starting_value(
        &mut self,
        name: &Name,
        annotation: &Option<Annotation>,
        start: &Option<Expression>,
    ) -> Checked<Term> {
        let text = &name.text;
        let written = self.annotated_type(annotation)?;
        if let Some(start) = start {
            return self.check_named_value(start, written, text);
        }

        let Some(ty) = written else {
            let message = format!("nothing says what `{text}` is");
            let hint =
                format!("give it a value, as in `{text} = 0`, or a type, as in `{text}: player?`");
            return Err(Problem::at(name.span, message).hint(hint).into());
        };
        let would_start_absent = matches!(ty, Type::One(sort) if sort.can_be_absent());
        let is_optional = matches!(annotation, Some(Annotation { optional: true, .. }));
        if would_start_absent && !is_optional {
            let message = format!("`{text}` has no starting value");
            let type_name = self.components.type_name(ty);
            let hint = format!("give it one with `=`, or write `{type_name}?` to start with none");
            return Err(Problem::at(name.span, message).hint(hint).into());
        }
        Ok(Term::blank(ty))
    }
}
