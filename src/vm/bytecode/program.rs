//! A compiled game.

use super::{
    DirtyFlags, Extent, Label, Layout, Op, SetAddress, SetWidths, TableIndex, Width, WordAddress,
};
use crate::model::{ActionId, Bits, Components, KindId, Offset, Site, Type, Word, limits};

#[derive(Debug, Default)]
pub struct Program {
    pub components: Components,
    pub layout: Layout,
    pub code: Vec<Op>,
    /// For each instruction, its index in `origins`. The engine's own instructions have none.
    pub sites: Vec<Option<usize>>,
    /// Each site that has code, with the index of the one that it stands in or was inlined into.
    pub origins: Vec<(Site, Option<usize>)>,
    /// The constants and starting values of the word bank. Any other word starts as zero.
    pub words: Vec<(WordAddress, Word)>,
    /// The constants and starting values of the set bank. Any other set starts empty.
    pub sets: Vec<(SetAddress, Bits)>,
    pub set_widths: SetWidths,
    /// A width that fits every set of this game.
    pub widest: Width,
    pub starting_pieces: Vec<StartingPiece>,
    /// The zones that keep what they hold from round to round.
    pub lasting_zones: Vec<Word>,
    /// The top of the deck after its first shuffle.
    pub stack: Vec<Word>,

    pub patterns: Vec<Pattern>,
    pub shifts: Vec<Offset>,
    /// The kinds that attack by a fixed pattern, with that pattern reversed.
    pub attacks: Vec<(KindId, Pattern)>,
    /// The same for patterns that only say where some other attack cannot come from.
    pub loose_attacks: Vec<(KindId, Pattern)>,
    pub offers: Vec<OfferSite>,
    pub questions: Vec<QuestionSite>,
    pub frames: Vec<Frame>,
    /// The most hooks and older versions that one call in the rules can pass through. The machine
    /// may make a call for each, and those do not count towards the limit on depth.
    pub most_layers: usize,
    /// The flags of the tests that read a zone, or which pieces are on the board.
    pub reading_placement: DirtyFlags,
    /// The flags of the values that are kept only until moves are next offered.
    pub reading_offers: DirtyFlags,
    pub actions: Vec<ActionCode>,
    /// Whether some move of the player on turn is offered by its bounds.
    pub has_bounded_moves: bool,
    /// Whether a random move is taken from the list of the legal ones. That is slower, but which is
    /// taken then depends on nothing else, such as the rules that a bot does not know.
    pub draws_from_list: bool,
    pub entries: EntryPoints,
}

impl Program {
    /// Where an instruction comes from, innermost first.
    pub fn sites_of(&self, instruction: usize) -> impl Iterator<Item = Site> {
        let outer = |&origin: &usize| self.origins[origin].1;
        let origins = std::iter::successors(self.sites[instruction], outer);
        origins.map(|origin| self.origins[origin].0)
    }

    /// Whether another program has the same instructions and data, wherever they were written.
    pub fn is_same_code(&self, other: &Program) -> bool {
        self.code == other.code
            && self.words == other.words
            && self.sets == other.sets
            && self.starting_pieces == other.starting_pieces
            && self.lasting_zones == other.lasting_zones
            && self.patterns == other.patterns
            && self.shifts == other.shifts
            && self.attacks == other.attacks
            && self.loose_attacks == other.loose_attacks
    }

    /// The width of a set of cells.
    pub fn board_width(&self) -> Width {
        Width::fitting(self.components.board.square_count())
    }
}

/// Leaps, each with the most times that it can be repeated.
pub type Pattern = Vec<(Offset, Word)>;

/// A piece at the start of a round. One of its cell and its zone is `NONE`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StartingPiece {
    pub kind: KindId,
    /// A seat, or `NOBODY`.
    pub owner: Word,
    pub cell: Word,
    pub zone: Word,
}

/// How to turn each member of an offered set into a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OfferSite {
    pub action: ActionId,
    /// The argument that the set's members fill.
    pub slot: usize,
    /// Whether arguments besides that one and the first two were given by `OfferMore`.
    pub more: bool,
    /// The leap that leads from the first argument to each member, if there is one.
    pub shift: Option<TableIndex>,
    /// The action's check, if these moves must still pass it.
    pub check: Option<Label>,
    /// The action's entry point. It is here too, so that a playout need not look the action up.
    pub play: Label,
    /// The cells of the pinned pieces, if a move from any other cell is sure to pass.
    pub pinned: Option<SetAddress>,
}

/// The registers from which an `Ask` takes its question.
#[derive(Clone, Copy, Debug)]
pub struct QuestionSite {
    pub player: WordAddress,
    pub prompt: WordAddress,
    /// The form says which bank this register is in.
    pub options: u16,
    pub advice: Option<WordAddress>,
    pub form: QuestionForm,
}

/// How a question is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QuestionForm {
    /// The type of the word that answers it. Several things are answered as a list.
    pub answer: Type,
    pub options: QuestionOptions,
    /// Whether the other players do not hear the answer as it is given.
    pub secret: bool,
    /// Whether it is put to several players at once. Its options are then a list with a query for
    /// each: a list of the player, the prompt, the options, and the advice if there is any. Its
    /// answer is the list of theirs.
    pub is_joint: bool,
}

/// The form in which a question has its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QuestionOptions {
    Set,
    List,
    Bounds,
}

/// The registers of one function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub start: Extent,
    pub end: Extent,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ActionCode {
    /// Asks the bans that offering the move left open.
    pub check: Option<Label>,
    pub play: Label,
    /// Says whether the rules advise a bot to make a move, if they ever do.
    pub advice: Option<Label>,
    /// The argument for which an offer has bounds, and not a value, if there is one.
    pub bounded: Option<usize>,
}

/// Where the engine enters every program.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntryPoints {
    pub start: Label,
    pub next_round: Label,
    pub end_round: Label,
    /// Offers the candidate moves.
    pub offer: Label,
    /// For each seat, a way into `offer` that need not ask whose turn it is.
    pub offer_for: [Label; limits::SEATS],
    /// Finds the pinned pieces for the moves on offer, which pays only if all are to be checked.
    pub find_pins: Option<Label>,
    /// Lets the rules deal with a player who has no move.
    pub stuck: Label,
    /// Ends a round in which nobody can move and no rule says what happens.
    pub dead_end: Label,
}
