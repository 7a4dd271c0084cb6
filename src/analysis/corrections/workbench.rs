//! Tries out a text in its place among a game's files, with one of its declarations changed.

use std::ops::Range;
use std::sync::Arc;

use super::pieces::pieces_of;
use crate::game::{Error, Game, Recipe, on_deep_stack};
use crate::link::RuleSet;
use crate::model::{Cancel, FileId, Problem};
use crate::{syntax, types};

/// All the tries together may read this many bytes of rules, which takes a second or two.
const MOST_BYTES_READ: usize = 12 << 20;

/// Where the text that is being mended goes.
#[derive(Clone, Copy)]
pub enum Slot {
    /// In place of the file at that index of the shelf.
    File(usize),
    /// On top of everything, as if it were typed.
    Typed,
}

pub struct Workbench<'c> {
    recipe: Recipe,
    slot: Slot,
    pieces: Vec<Piece>,
    bytes_read: usize,
    pub cancel: &'c Cancel,
}

struct Piece {
    place: Range<usize>,
    text: String,
    /// A mistake of syntax hides every other, so such a piece is left out while others are tried.
    parses: bool,
    has_been_tried: bool,
}

/// An error or a misreading in one piece.
#[derive(Clone)]
pub struct Slip {
    /// Where it is, within the piece.
    pub range: Range<usize>,
    pub replacements: Vec<String>,
    pub is_misreading: bool,
}

/// What came of compiling the pieces.
struct Proof {
    /// For each piece, what is wrong in it, in order.
    slips: Vec<Vec<Slip>>,
    /// Whether the compiler got as far as the code, so that no slips means nothing wrong.
    is_complete: bool,
}

impl<'c> Workbench<'c> {
    pub fn new(recipe: Recipe, slot: Slot, text: &str, cancel: &'c Cancel) -> Workbench<'c> {
        let mut pieces = Vec::new();
        for place in pieces_of(text) {
            pieces.push(Piece {
                parses: parses(&text[place.clone()]),
                text: text[place.clone()].into(),
                has_been_tried: false,
                place,
            });
        }
        Workbench {
            recipe,
            slot,
            pieces,
            bytes_read: 0,
            cancel,
        }
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece(&self, index: usize) -> &str {
        &self.pieces[index].text
    }

    /// Where a piece stood before anything was changed.
    pub fn place_of(&self, index: usize) -> Range<usize> {
        self.pieces[index].place.clone()
    }

    pub fn replace(&mut self, index: usize, text: &str) {
        self.pieces[index].text = text.into();
        self.pieces[index].parses = true;
    }

    /// The pieces that parse, as they now are.
    pub fn text(&self) -> String {
        self.assemble(None).0
    }

    /// A piece with something wrong in it that has not been given before.
    pub fn next_faulty_piece(&mut self) -> Option<usize> {
        // Without something that others may use, their own names would seem to be misspelt.
        let is_missed = |piece: &Piece| piece.has_been_tried && !piece.parses;
        if self
            .pieces
            .iter()
            .any(|it| is_missed(it) && !it.text.starts_with("rule"))
        {
            return None;
        }
        let is_unread = |piece: &Piece| !piece.parses && !piece.has_been_tried;
        let mut found = self.pieces.iter().position(is_unread);
        if found.is_none() {
            let proof = self.prove(None)?;
            let mut pairs = self.pieces.iter().zip(proof.slips);
            found = pairs.position(|(piece, slips)| !piece.has_been_tried && !slips.is_empty());
        }
        self.pieces[found?].has_been_tried = true;
        found
    }

    /// What is wrong in a text that takes the place of a piece, unless that cannot be told.
    pub fn slips_in(&mut self, index: usize, text: &str) -> Option<Vec<Slip>> {
        let mut proof = self.prove(Some((index, text)))?;
        let slips = proof.slips.swap_remove(index);
        if slips.is_empty() && !proof.is_complete {
            return None;
        }
        Some(slips)
    }

    /// The rules with nothing in the place of a piece, if they can be linked.
    pub fn rules_without(&mut self, index: usize) -> Option<RuleSet> {
        let (whole, _) = self.assemble(Some((index, "")));
        self.recipe_with(&whole).link_despite_problems().ok()
    }

    /// A new match in which a text takes the place of a piece.
    pub fn game_with(&self, index: usize, text: &str) -> Result<Game, Error> {
        let (whole, _) = self.assemble(Some((index, text)));
        let mut recipe = self.recipe_with(&whole);
        recipe.setup.stack = None;
        recipe.start()
    }

    fn prove(&mut self, change: Option<(usize, &str)>) -> Option<Proof> {
        if self.bytes_read > MOST_BYTES_READ || self.cancel.is_cancelled() {
            return None;
        }
        let (whole, places) = self.assemble(change);
        let set = self.recipe_with(&whole).link_despite_problems().ok()?;
        let lengths = set
            .sources
            .files()
            .map(|file| set.sources.get(file).text.len());
        self.bytes_read += lengths.sum::<usize>();

        let mut outcome = Err(set.problems.clone());
        if set.problems.is_empty() {
            let seats = self.recipe.setup.players;
            outcome = on_deep_stack(|| Ok(types::proofread(&set, seats))).ok()?;
        }
        let is_complete = outcome.is_ok();
        let (Ok(problems) | Err(problems)) = outcome;

        let mut slips = vec![Vec::new(); places.len()];
        for problem in problems {
            let is_here = |file: FileId| set.sources.get(file).text == whole;
            if let Some((index, slip)) = slip_of(problem, &places, is_here) {
                slips[index].push(slip);
            }
        }
        for of_piece in &mut slips {
            of_piece.sort_by_key(|slip| slip.range.start);
        }
        Some(Proof { slips, is_complete })
    }

    /// The pieces that parse, with one changed, and where each of them stands.
    fn assemble(&self, change: Option<(usize, &str)>) -> (String, Vec<Range<usize>>) {
        let mut whole = String::new();
        let mut places = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            let start = whole.len();
            match change {
                Some((changed, text)) if changed == index => whole += text,
                _ if piece.parses => whole += &piece.text,
                _ => {}
            }
            places.push(start..whole.len());
            whole.push('\n');
        }
        (whole, places)
    }

    fn recipe_with(&self, text: &str) -> Recipe {
        let Slot::File(index) = self.slot else {
            return self.recipe.and_typed(text);
        };
        let mut recipe = self.recipe.clone();
        Arc::make_mut(&mut recipe.shelf).files_mut()[index].text = text.into();
        recipe
    }
}

fn parses(text: &str) -> bool {
    let mut problems = Vec::new();
    syntax::parse(FileId::new(0), text, &mut problems);
    problems.is_empty()
}

/// The piece that an error or a misreading is in, with its place there.
fn slip_of(
    problem: Problem,
    places: &[Range<usize>],
    is_here: impl Fn(FileId) -> bool,
) -> Option<(usize, Slip)> {
    let &(span, _) = problem.marks.first()?;
    if !is_here(span.file) || !problem.is_error() && !problem.is_misreading {
        return None;
    }
    let start = span.start as usize;
    let index = places
        .iter()
        .rposition(|place| place.start <= start && !place.is_empty())?;
    let place = &places[index];
    let within = |offset: usize| offset.min(place.end) - place.start;
    let slip = Slip {
        range: within(start)..within(span.end as usize),
        replacements: problem.replacements,
        is_misreading: problem.is_misreading,
    };
    Some((index, slip))
}
