//! Terms: expressions, once they have been checked.
//!
//! A term spells out the conversions that an expression leaves unsaid. In `count(me.hand)` a zone
//! stands for the cards in it, so the term is `Count(Contents(Store(hand, [Me])))`.

use std::sync::Arc;

use super::{Builtin, DefId, LocalId, OptionId, ProcedureId, StoreId};
use crate::model::{EnumId, Sort, Span, TemplateId, Type, Word};

/// A value to be worked out, and its type. Copies of a term share its tree.
#[derive(Clone, Debug)]
pub struct Term {
    pub kind: Arc<TermKind>,
    pub ty: Type,
    /// Where it is written, if it is a whole expression and not a part that the checker has added.
    pub span: Option<Span>,
}

/// How a term's value is worked out.
#[derive(Clone, Debug)]
pub enum TermKind {
    /// A constant: a number, a truth, or the index of a seat, a cell, a kind or the like.
    Word(Word),
    /// The value that stands for nothing in the term's type: `no`, 0, `none`, or an empty set or
    /// list.
    Blank,
    /// The set of all the values of the term's sort.
    Every,
    /// A card that is written by name, such as `Qd`. Its value is the first card with these faces.
    Card(Vec<(EnumId, Word)>),
    /// The set of the cards in a pack, by its index in `Rules::packs`.
    Pack(usize),
    /// The value of a parameter, a `let`, or the variable of a `for`.
    Local(LocalId),
    /// `me`: the player from whose side the code is seen.
    Me,
    /// `here`: the cell of the piece whose movement is being worked out.
    Here,
    /// `this_rule`: the rule that is at work.
    ThisRule,
    /// The value of an `option`.
    Option(OptionId),
    /// The value of a variable, or a zone itself, with a value for each of its keys.
    Store(StoreId, Vec<Term>),
    /// The face of a card that comes from that enumeration. This is what is on the card, before any
    /// rule says what it counts as.
    Face(EnumId, Term),
    /// The value of a def, with an argument for every parameter.
    Call(DefId, Vec<Term>),
    /// The result of one of the engine's operations, with every one of its arguments.
    Builtin(Builtin, Vec<Term>),
    /// A condition, the value if it holds, and the value if it does not.
    If(Term, Term, Term),
    /// A local, the value that is worked out once for it, and the term that uses it.
    Let(LocalId, Term, Term),
    /// `value for each if guard`, with the values combined as `fold` says.
    Fold {
        fold: Fold,
        each: Iteration,
        guard: Option<Term>,
        value: Term,
    },
    /// A text, with a value for each hole in its template.
    Text(TemplateId, Vec<Term>),
    /// A player's answer to a question: `player chooses prompt from options`.
    Choose {
        player: Term,
        /// Whether the answer is kept from the other players.
        secretly: bool,
        /// The words of the question, which are blank if it has none.
        prompt: Term,
        /// The set or list to choose from. For `agrees`, it holds `yes` and `no`.
        options: Term,
        /// What a bot answers, if that is one of the options.
        advice: Option<Term>,
    },
    /// Whether a player would have a legal move among some actions. Each action comes with the
    /// condition after `where`, which reads that action's parameters.
    Can(Term, Vec<(ProcedureId, Option<Term>)>),
    /// Lookahead: the value of a term once the move in question, of that action, has been made.
    Afterwards(ProcedureId, Term),
    /// How often the position has stood, by an index into `Rules::repeats`.
    Repeats(usize),
    /// The answer to a `changed(...)`, by its index in `Rules::changed`.
    Changed(usize),
    /// A player, and a term to be worked out with that player as `me`.
    SeenFrom(Term, Term),
}

/// How the values of a loop are combined into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Whether any of the values is `yes`.
    Any,
    /// The total of the numbers.
    Sum,
    /// The greatest of the numbers, or 0 if there are none.
    Max,
    /// The least of the numbers, or 0 if there are none.
    Min,
    /// The first value, or a blank if there is none.
    First,
    /// The union of the sets.
    Union,
    /// A list of the values.
    Gather,
}

/// The head of a loop: `for local in source starting with first`.
#[derive(Clone, Debug)]
pub struct Iteration {
    /// The local that holds each member in turn.
    pub local: LocalId,
    /// A set or a list.
    pub source: Term,
    /// The member of a set to start with, from which the loop goes round.
    pub first: Option<Term>,
}

impl Iteration {
    /// The term that reads the member which the loop has come to.
    pub fn member(&self) -> Term {
        Term::local(self.local, Type::One(self.source.ty.sort()))
    }

    /// Whether the source is one value, or a few that are written out, as in `card is Qs`.
    pub fn is_written_out(&self) -> bool {
        self.source.is_builtin(Builtin::Singleton) || self.source.is_builtin(Builtin::Append)
    }
}

impl Term {
    pub fn new(kind: TermKind, ty: Type) -> Term {
        Term {
            kind: Arc::new(kind),
            ty,
            span: None,
        }
    }

    /// The kind, for changing. Copies of the term stay as they are.
    pub fn kind_mut(&mut self) -> &mut TermKind {
        Arc::make_mut(&mut self.kind)
    }

    /// `no`, 0, `none`, or an empty set or list, as the type has it.
    pub fn blank(ty: Type) -> Term {
        Term::new(TermKind::Blank, ty)
    }

    /// A constant of that sort.
    pub fn word(word: Word, sort: Sort) -> Term {
        Term::new(TermKind::Word(word), Type::One(sort))
    }

    /// The value of a local, which is of type `ty`.
    pub fn local(local: LocalId, ty: Type) -> Term {
        Term::new(TermKind::Local(local), ty)
    }

    /// The set of all the values of a sort.
    pub fn every(sort: Sort) -> Term {
        Term::new(TermKind::Every, Type::Set(sort))
    }

    /// The face of a card that comes from the enumeration `id`.
    pub fn face(id: EnumId, card: Term) -> Term {
        Term::new(TermKind::Face(id, card), Type::One(Sort::Enum(id)))
    }

    /// One of the engine's operations, whose result is of type `ty`.
    pub fn builtin<const N: usize>(builtin: Builtin, arguments: [Term; N], ty: Type) -> Term {
        Term::new(TermKind::Builtin(builtin, arguments.into()), ty)
    }

    /// `body`, in which `local` stands for `value`.
    pub fn let_in(local: LocalId, value: Term, body: Term) -> Term {
        let ty = body.ty;
        Term::new(TermKind::Let(local, value, body), ty)
    }

    /// The values of a loop, combined into one.
    pub fn fold(fold: Fold, each: Iteration, guard: Option<Term>, value: Term) -> Term {
        let ty = if fold == Fold::Gather {
            Type::List(value.ty.sort())
        } else {
            value.ty
        };
        let kind = TermKind::Fold {
            fold,
            each,
            guard,
            value,
        };
        Term::new(kind, ty)
    }

    /// The opposite of a condition.
    pub fn negated(self) -> Term {
        Term::builtin(Builtin::Not, [self], Type::TRUTH)
    }

    /// The condition that this set or list holds anything.
    pub fn holds_anything(self) -> Term {
        Term::builtin(Builtin::Any, [self], Type::TRUTH)
    }

    /// The kind of the piece that this term gives.
    pub fn kind_of_piece(self) -> Term {
        Term::builtin(Builtin::KindOf, [self], Type::One(Sort::Kind))
    }

    /// Whether the term is a call of that operation of the engine's.
    pub fn is_builtin(&self, wanted: Builtin) -> bool {
        matches!(*self.kind, TermKind::Builtin(builtin, _) if builtin == wanted)
    }

    /// Whether working the term out can ask a player a question.
    pub fn asks(&self) -> bool {
        self.all()
            .iter()
            .any(|term| matches!(*term.kind, TermKind::Choose { .. }))
    }

    /// Whether working the term out can roll a die or ask a question. No def can do either, so
    /// calls need not be followed.
    pub fn is_unforeseeable(&self) -> bool {
        self.all().into_iter().any(Term::is_roll_or_question)
    }

    /// Whether the term itself is a roll or a question, whatever its children are.
    pub(super) fn is_roll_or_question(&self) -> bool {
        matches!(
            *self.kind,
            TermKind::Choose { .. } | TermKind::Builtin(Builtin::Random, _)
        )
    }
}
