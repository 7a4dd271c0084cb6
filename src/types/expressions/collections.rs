//! Sets and lists: writing them out, and going through them.

use crate::model::{Problem, Sort, Span, Type};
use crate::syntax::{Container, Expression, ForClause};
use crate::types::checker::{Checked, Checker};
use crate::types::{Builtin, Fold, Iteration, Term};

/// `value for each if guard`, before anything says how the values are combined.
pub struct CheckedComprehension {
    pub each: Iteration,
    pub guard: Option<Term>,
    pub value: Term,
}

/// The sort of what a set, a list or a zone holds. Any other value counts as holding itself.
pub fn element_sort(ty: Type) -> Sort {
    match ty {
        Type::One(Sort::Zone(item)) => item.sort(),
        _ => ty.sort(),
    }
}

impl Checker<'_> {
    /// Checks an expression whose place needs a set or a list, of any sort.
    pub fn collection(&mut self, expression: &Expression, guide: Option<Type>) -> Checked<Term> {
        let term = self.infer(expression, guide)?;
        if matches!(term.ty, Type::NUMBER | Type::TRUTH) {
            let problem = self.wrong_type(term.ty, "a set or a list", expression.span);
            let hint = "write a set as in `{a, b}`, or a range as in `1..6`";
            return Err(problem.hint(hint).into());
        }
        self.as_collection(term, expression.span)
    }

    /// Converts a zone to its contents, and one thing to a collection of one.
    pub fn as_collection(&mut self, term: Term, span: Span) -> Checked<Term> {
        match term.ty {
            Type::One(_) => {
                let collection = Type::several(element_sort(term.ty));
                self.convert(term, collection, span)
            }
            Type::Set(_) | Type::List(_) => Ok(term),
        }
    }

    /// Checks `{a, b}` or `[a, b]`.
    pub fn collection_literal(
        &mut self,
        container: Container,
        items: &[Expression],
        span: Span,
        guide: Option<Type>,
    ) -> Checked<Term> {
        if items.is_empty() {
            return empty_collection(container, span, guide);
        }
        let items: Vec<&Expression> = items.iter().collect();
        let item_guide = guide.map(|ty| Type::One(ty.sort()));
        let terms = self.infer_alike(&items, item_guide)?;

        // Each item becomes a collection of its own, so that sets among them are merged.
        let ty = collection_type(container, terms[0].ty.sort());
        let mut parts = Vec::new();
        for (term, item) in terms.into_iter().zip(items) {
            parts.push(self.convert(term, ty, item.span)?);
        }
        if ty.is_set() {
            Ok(join_balanced(Builtin::Union, parts, ty))
        } else {
            Ok(join_balanced(Builtin::Join, parts, ty))
        }
    }

    /// Checks the head of a `for`, and brings its variable into scope.
    pub fn for_clause(&mut self, clause: &ForClause) -> Checked<Iteration> {
        // The variable's name can be the guide, as it is in `for rank in 2..5`.
        let named_type = self.type_named(&clause.name.text);
        let guide = named_type.map(|ty| Type::several(ty.sort()));
        let source = self.collection(&clause.source, guide)?;
        let member_type = Type::One(source.ty.sort());

        let mut first = None;
        if let Some(written) = &clause.first {
            if !source.ty.is_set() {
                let message = "a list is always gone through from its start";
                return Err(Problem::at(written.span, message).into());
            }
            first = Some(self.check(written, member_type)?);
        }

        let local = self.bind(&clause.name.text, Some(member_type));
        let each = Iteration {
            local,
            source,
            first,
        };
        self.pass_names_to_member(&each);
        Ok(each)
    }

    /// The head of a loop that the checker writes itself, with a new local for the member.
    pub fn loop_over(&mut self, source: Term) -> Iteration {
        let local = self.new_local(Some(Type::One(source.ty.sort())));
        Iteration {
            local,
            source,
            first: None,
        }
    }

    /// The head of a loop that the checker writes itself, in which a card from a list of names is
    /// still given by name.
    pub fn loop_keeping_names(&mut self, source: Term) -> Iteration {
        let each = self.loop_over(source);
        self.pass_names_to_member(&each);
        each
    }

    /// A set already holds every copy of a card that is named, but a list holds the name.
    fn pass_names_to_member(&mut self, each: &Iteration) {
        if !each.source.ty.is_set() {
            self.pass_names_to(each.local, &each.source);
        }
    }

    /// Checks `value for each if guard`. The guide is for the value.
    pub fn comprehension(
        &mut self,
        value: &Expression,
        each: &ForClause,
        guard: &Option<Expression>,
        guide: Option<Type>,
    ) -> Checked<CheckedComprehension> {
        self.nested(|checker| {
            let each = checker.for_clause(each)?;
            let guard = checker.guard(guard)?;
            let value = checker.infer(value, guide)?;
            Ok(CheckedComprehension { each, guard, value })
        })
    }

    /// Puts all the values of a comprehension in a set or a list. In a set, values that are
    /// themselves sets are merged.
    pub fn gather(
        &mut self,
        comprehension: CheckedComprehension,
        container: Container,
        span: Span,
    ) -> Checked<Term> {
        let CheckedComprehension { each, guard, value } = comprehension;
        let sort = value.ty.sort();
        if collection_type(container, sort).is_set() {
            let members = self.convert(value, Type::Set(sort), span)?;
            Ok(Term::fold(Fold::Union, each, guard, members))
        } else {
            let entry = self.convert(value, Type::One(sort), span)?;
            Ok(Term::fold(Fold::Gather, each, guard, entry))
        }
    }

    /// The members of a set as a list, in the set's own order.
    pub fn set_to_list(&mut self, set: Term) -> Term {
        let each = self.loop_over(set);
        let member = each.member();
        Term::fold(Fold::Gather, each, None, member)
    }
}

/// The members of a loop's source of which `condition` holds. A list stays a list.
pub fn filter_members(each: Iteration, condition: Term) -> Term {
    let ty = each.source.ty;
    let member = each.member();
    if ty.is_set() {
        let single = Term::builtin(Builtin::Singleton, [member], ty);
        Term::fold(Fold::Union, each, Some(condition), single)
    } else {
        Term::fold(Fold::Gather, each, Some(condition), member)
    }
}

/// Joins terms of type `ty` two by two, so that many make a shallow tree. No terms at all make a
/// blank: the empty set, the empty list, or `no`.
pub fn join_balanced(join: Builtin, mut terms: Vec<Term>, ty: Type) -> Term {
    while terms.len() > 1 {
        let mut pairs = Vec::new();
        let mut unpaired = terms.into_iter();
        while let Some(first) = unpaired.next() {
            match unpaired.next() {
                Some(second) => pairs.push(Term::builtin(join, [first, second], ty)),
                None => pairs.push(first),
            }
        }
        terms = pairs;
    }
    terms.pop().unwrap_or_else(|| Term::blank(ty))
}

/// Braces make a set where there can be one. Numbers and texts always make a list.
fn collection_type(container: Container, sort: Sort) -> Type {
    if container == Container::Set {
        Type::several(sort)
    } else {
        Type::List(sort)
    }
}

/// Checks `{}` or `[]`, whose type can come only from the guide.
fn empty_collection(container: Container, span: Span, guide: Option<Type>) -> Checked<Term> {
    match guide {
        Some(list @ Type::List(_)) => Ok(Term::blank(list)),
        Some(other) => Ok(Term::blank(collection_type(container, element_sort(other)))),
        None => {
            let problem = Problem::at(span, "nothing says what this would hold");
            let hint = "give a type, as in `var seen: set of card`";
            Err(problem.hint(hint).into())
        }
    }
}
