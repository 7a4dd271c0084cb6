//! What editors need to know of a rule file. None of it is promised to stay as it is.
//!
//! Every offset and range counts bytes of the text as it was given, with its line ends and byte
//! order mark. An [`Analysis`] is of one text, and answers every question about it.

mod analysis;
mod comments;
mod completion;
mod findings;
mod hover;
mod outline;
mod references;
mod signatures;
mod symbols;
mod testing;
mod typing;

use crate::game::{Error, on_deep_stack};
pub use crate::link::{bundled_names, bundled_text};
use crate::model::{Source, Sources};
use crate::syntax;
pub use crate::syntax::BracketCounter;
pub use analysis::{Analysis, FilePlace};
pub use comments::{SECTION_MARK, opening_comment};
pub use completion::{Completion, Completions};
pub use findings::Finding;
pub use hover::Hover;
pub use outline::{Outline, OutlinePart, PartKind};
pub use references::{Reference, Referent};
pub use signatures::SignatureHelp;
pub use symbols::{FileSymbol, NameKind, symbols};
pub use testing::TestRun;

/// A rule file laid out in the one style. `path` is what an error calls it.
pub fn formatted(path: &str, text: &str) -> Result<String, Error> {
    let mut sources = Sources::default();
    let file = sources.add(Source::new(path, text));
    on_deep_stack(|| {
        syntax::formatted(file, text).map_err(|problems| Error::new(problems, &sources))
    })
}

/// Whether a word can be the name of something.
pub fn is_name(word: &str) -> bool {
    let declared = symbols(&format!("def {word} = {word}"));
    let is_one_word = matches!(&declared[..], [only] if only.name == word);
    is_one_word && word != "not"
}
