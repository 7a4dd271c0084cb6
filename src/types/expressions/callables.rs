//! What a name means when it is given some arguments, and the error for when it means nothing.
//!
//! The number of arguments takes part in the choice: `cells` is the whole board, and `cells(me)` is
//! where my pieces stand.

use crate::link::std_file_defining;
use crate::model::{EnumId, Problem, Sort, counted};
use crate::syntax::Name;
use crate::types::Primitive;
use crate::types::checker::{
    Checked, Checker, Class, Fail, Meaning, Nearness, Symbol, UnknownName,
};
use crate::types::tree::SpecialForm;
use crate::types::tree::builtins::{SIGNATURES, Signature};

/// To explain a call that fails, each number of arguments below this is tried. Few functions take
/// more, and each try costs a lookup.
const ARGUMENT_COUNTS_TRIED: usize = 8;

/// Something that gives a value when it is called. It may take no arguments.
#[derive(Clone, Copy)]
pub enum Callable {
    /// A def, a variable, a zone, an option or a pack.
    Declared(Nearness, Symbol),
    /// A builtin function. If several signatures accept the call, this is the first.
    Builtin(&'static Signature),
    /// A function that the checker has code of its own for.
    Special(SpecialForm),
    /// An enumeration, as the function that gives a card's face: `rank(card)`.
    Face(EnumId),
}

impl Checker<'_> {
    /// What a name means when it is given `count` arguments. The nearest meaning wins.
    pub fn callable(&self, name: &Name, count: usize) -> Checked<Option<Callable>> {
        let text = name.text.as_str();
        let takes_count = |meaning| self.can_take_arguments(meaning, count);
        if let Some(engines) = self.engine_callable(text, count) {
            let engine_nearness = self.nearness_of_callable(engines, text);
            let is_hidden = self.visible(text).iter().any(|(nearness, symbol)| {
                *nearness < engine_nearness && takes_count(symbol.meaning)
            });
            if !is_hidden {
                return Ok(Some(engines));
            }
        }
        let declared = self.lookup(name, takes_count)?;
        Ok(declared.map(|(nearness, symbol)| Callable::Declared(nearness, symbol)))
    }

    /// How near the thing is that a name means when it is given `count` arguments.
    pub fn nearness_of_call(&self, name: &Name, count: usize) -> Checked<Option<Nearness>> {
        let callable = self.callable(name, count)?;
        Ok(callable.map(|callable| self.nearness_of_callable(callable, &name.text)))
    }

    fn nearness_of_callable(&self, callable: Callable, name: &str) -> Nearness {
        match callable {
            Callable::Declared(nearness, _) => nearness,
            Callable::Face(_) => Nearness::Builtin,
            Callable::Builtin(_) | Callable::Special(_) => self.builtin_nearness(name),
        }
    }

    /// What the engine itself provides under a name, for `count` arguments.
    fn engine_callable(&self, name: &str, count: usize) -> Option<Callable> {
        // A builtin that a later release added never takes the place of a game's own face.
        let face = self.face_function(name, count);
        if face.is_some() && self.builtin_nearness(name) > Nearness::Builtin {
            return face;
        }

        let mut signatures = SIGNATURES.iter();
        if let Some(signature) = signatures.find(|signature| signature.accepts(name, count)) {
            return Some(Callable::Builtin(signature));
        }
        if let Some(special) = SpecialForm::named(name)
            && (count > 0 || special == SpecialForm::Repeats)
        {
            return Some(Callable::Special(special));
        }
        face
    }

    /// An enumeration that is on the cards is also a function of one card.
    fn face_function(&self, name: &str, count: usize) -> Option<Callable> {
        let id = self.enum_named(name)?;
        if count == 1 && self.describes(Sort::Enum(id), Sort::Card) {
            Some(Callable::Face(id))
        } else {
            None
        }
    }

    /// Whether a declaration gives a value when it is called with `count` arguments.
    fn can_take_arguments(&self, meaning: Meaning, count: usize) -> bool {
        match meaning {
            Meaning::Def(id) => {
                let (fewest, most) = self.def_arity(id);
                (fewest..=most).contains(&count)
            }
            Meaning::Store(id) => count == self.stores[id.index()].syntax.keys.len(),
            Meaning::Option(_) | Meaning::Pack(_) => count == 0,
            _ => false,
        }
    }

    /// The error for a name that means nothing when it is given `count` arguments.
    pub fn not_callable(&self, name: &Name, count: usize) -> Fail {
        match self.misused_name(name, count) {
            Some(problem) => problem.into(),
            None => self.unknown_value(name, count).into(),
        }
    }

    /// The error for a name that does mean something, but takes another number of arguments or has
    /// no value.
    pub fn misused_name(&self, name: &Name, count: usize) -> Option<Problem> {
        let text = &name.text;
        let is_callable_with = |&other: &usize| matches!(self.callable(name, other), Ok(Some(_)));
        if let Some(needed) = (0..ARGUMENT_COUNTS_TRIED).find(is_callable_with) {
            return Some(takes_other_count(name, needed, count));
        }

        if Primitive::named(text).is_some() || self.is_name_of(name, Class::Procedure) {
            let message = format!("`{text}` does something, and has no value");
            let hint = "put it on a line of its own, inside `{ ... }`";
            return Some(Problem::at(name.span, message).hint(hint));
        }
        None
    }

    /// The error for a name that is no value at all, with a hint for the commonest mistakes.
    pub fn unknown_value(&self, name: &Name, count: usize) -> UnknownName {
        let text = &name.text;
        let unknown = self.diagnose_unknown_name(name, "name", &|class| class != Class::Procedure);
        if count == 0 && self.enum_named(text).is_some() {
            unknown.hint(format!("that is a type: its values are `every({text})`"))
        } else if count == 1 && self.is_name_of(name, Class::Kind) {
            unknown.hint(format!(
                "that is a kind: a player's are `{text} in me.pieces`, and one of them is \
                 `first({text} in me.pieces)`"
            ))
        } else if text == "abs" {
            unknown.hint("write `max(x, -x)`")
        } else if self.components.board.has_gap_named(text) {
            unknown.hint("that is a gap in the board, and not a cell")
        } else if self.components.board.square_count() > 0
            && let Some(file) = std_file_defining(text)
        {
            unknown.hint(format!("that is in the library: write `use {file}`"))
        } else {
            unknown
        }
    }

    /// Whether a name clearly means a declaration of that class.
    fn is_name_of(&self, name: &Name, class: Class) -> bool {
        matches!(self.lookup_class(name, class), Ok(Some(_)))
    }
}

/// The error for a call that has `given` arguments where it needs `needed`.
fn takes_other_count(name: &Name, needed: usize, given: usize) -> Problem {
    let text = &name.text;
    let arguments = counted(needed, "argument");
    let hint = if needed == 1 && given == 0 {
        format!("say whose or of what, as in `{text}(...)` or `me.{text}`")
    } else if needed == 0 {
        format!("write just `{text}`")
    } else {
        format!("give it {arguments}")
    };
    let message = format!("`{text}` takes {arguments}, not {given}");
    Problem::at(name.span, message).hint(hint)
}
