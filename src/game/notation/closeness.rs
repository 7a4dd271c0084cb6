//! Picks the one of several names that a typed text means.

use crate::model::{loosely, tidy};

/// How nearly a typed text is the name of something, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    Exact,
    /// Only letter case and spacing differ.
    Tidy,
    /// Punctuation differs too.
    Loose,
    /// It is another spelling that the rules declare, such as `h` for hearts.
    ShortForm,
}

/// A typed text, in each of the forms in which it is compared.
pub struct TypedText<'t> {
    exact: &'t str,
    pub tidy: String,
    loose: String,
}

impl TypedText<'_> {
    pub fn new(text: &str) -> TypedText<'_> {
        let tidy = tidy(text);
        TypedText {
            exact: text.trim(),
            loose: loosely(&tidy),
            tidy,
        }
    }

    pub fn closeness_to(&self, name: &str) -> Option<Closeness> {
        if self.exact == name.trim() {
            Some(Closeness::Exact)
        } else if self.tidy == tidy(name) {
            Some(Closeness::Tidy)
        } else if self.loose == loosely(name) {
            Some(Closeness::Loose)
        } else {
            None
        }
    }
}

/// The one candidate that is closer than all the others. Of several with the very same name, it is
/// the first.
pub fn closest<T: Copy>(mut candidates: Vec<(Closeness, T)>) -> Option<T> {
    candidates.sort_by_key(|&(closeness, _)| closeness);
    match candidates[..] {
        [] => None,
        [(best, _), (second, _), ..] if best == second && best != Closeness::Exact => None,
        [(_, value), ..] => Some(value),
    }
}
