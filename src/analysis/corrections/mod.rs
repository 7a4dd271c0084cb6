//! Corrections: for a declaration with a slip in it, the whole of what was meant.
//!
//! | File | Job |
//! |---|---|
//! | `pieces` | Splits a text into declarations, whatever is wrong with them |
//! | `workbench` | Compiles a text in its place among the game's files |
//! | `search` | Tries what the compiler suggests and what the menus read, until nothing is wrong |
//! | `head` | Reads a rule's name and sentence, however they are written |
//! | `sentences` | Holds a rule that compiles to what its sentence says |
//! | `layout` | Gives a corrected rule its old lines and comments |

mod head;
mod layout;
mod pieces;
mod search;
mod sentences;
mod workbench;

use std::ops::Range;
use std::sync::Arc;

use crate::game::{Error, Game, Recipe, Setup};
use crate::link::Files;
use crate::model::{Cancel, Source, clean};
pub use head::is_rule_word;
use search::Search;
pub use sentences::disagreements;
use workbench::{Slot, Workbench};

/// More meanings than this are no help to choose from.
const MOST_MEANINGS: usize = 3;

/// A declaration in a file that has a slip in it, with what was meant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// The path of the file.
    pub file: String,
    /// The line that the declaration starts on, counted from 1.
    pub line: usize,
    /// Where it stands, in bytes of the text that [`Files`] gave.
    pub range: Range<usize>,
    /// The declaration as it is. Like the meanings, it must be made
    /// [`printable`](crate::words::printable) before it is shown.
    pub original: String,
    /// The whole declaration, corrected. There is one for each likely meaning, and each compiles.
    pub meanings: Vec<String>,
}

/// The corrections for the files that a setup names, in the order of their places.
///
/// There are none for a mistake that has no likely meaning, nor for a file that is only used.
pub fn corrections(
    setup: &Setup,
    files: impl Files + 'static,
    cancel: &Cancel,
) -> Result<Vec<Correction>, Error> {
    let mut recipe = Recipe::new(setup.clone(), Arc::new(files));
    let names = [&setup.game].into_iter().chain(&setup.with);
    let mut found = Vec::new();
    for (added_count, name) in names.enumerate() {
        let shelf = Arc::make_mut(&mut recipe.shelf);
        let index = shelf.find(name, None, &*recipe.files)?;
        let file = shelf.get(index).clone();
        if file.bundled
            || found
                .iter()
                .any(|known: &Correction| known.file == file.path)
        {
            continue;
        }

        // A file is mended on top of the older ones, and whatever is wrong with the newer.
        let mut so_far = recipe.clone();
        so_far.additions.truncate(added_count);
        let mut workbench = Workbench::new(so_far, Slot::File(index), &file.text, cancel);
        let source = Source::new(&file.path, &file.text);
        for (range, meanings) in mend_all(&mut workbench) {
            found.push(Correction {
                file: file.path.clone(),
                line: source.position(range.start as u32).0,
                original: file.text[range.clone()].into(),
                meanings: with_line_ends_of(&file.text, meanings),
                range,
            });
        }
        Arc::make_mut(&mut recipe.shelf).files_mut()[index].text = workbench.text();
    }
    Error::unless_cancelled(cancel)?;
    Ok(found)
}

/// What was meant by some declarations that were typed at a game. Each meaning is the whole text.
pub fn typed_meanings(game: &Game, text: &str, cancel: &Cancel) -> Vec<String> {
    let text = clean(text);
    let recipe = game.build().recipe.clone();
    let mut workbench = Workbench::new(recipe, Slot::Typed, &text, cancel);

    let mut wholes = Vec::new();
    for (range, meanings) in mend_all(&mut workbench).into_iter().rev() {
        if wholes.is_empty() {
            wholes.push(text.clone());
        }
        let mut mended = Vec::new();
        for whole in &wholes {
            for meaning in &meanings {
                mended.push([&whole[..range.start], meaning, &whole[range.end..]].concat());
            }
        }
        if mended.len() > MOST_MEANINGS {
            return Vec::new();
        }
        wholes = mended;
    }
    wholes
}

/// The rules that do what a sentence says, as far as a game's menus have words for it.
pub fn rules_that_say(game: &Game, sentence: &str, cancel: &Cancel) -> Vec<String> {
    let recipe = game.build().recipe.clone();
    let mut workbench = Workbench::new(recipe, Slot::Typed, "rule", cancel);
    let Some(mut search) = Search::new(&mut workbench, 0) else {
        return Vec::new();
    };
    search.rules_that_say(sentence)
}

/// Mends each piece that can be, and gives its place with its meanings.
fn mend_all(workbench: &mut Workbench) -> Vec<(Range<usize>, Vec<String>)> {
    let mut mended = Vec::new();
    while let Some(index) = workbench.next_faulty_piece() {
        let Some(mut search) = Search::new(workbench, index) else {
            break;
        };
        let meanings = search.meanings();
        if let Some(likeliest) = meanings.first() {
            workbench.replace(index, likeliest);
            mended.push((workbench.place_of(index), meanings));
        }
    }
    mended.sort_by_key(|(range, _)| range.start);
    mended
}

fn with_line_ends_of(file: &str, mut meanings: Vec<String>) -> Vec<String> {
    if file.contains("\r\n") {
        for meaning in &mut meanings {
            *meaning = meaning.replace("\r\n", "\n").replace('\n', "\r\n");
        }
    }
    meanings
}
