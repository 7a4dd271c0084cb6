//! What the compiler is given besides the rules: how the match starts, and what the program is for.

use crate::model::{Components, FileId, Placement, Seat, Site, Word};

/// How a match starts, beyond what the rules say.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Each chosen option's name and value, as they were typed. The last choice of a name wins.
    pub options: Vec<(String, String)>,
    /// The names of the cards to put on top of the deck after its first shuffle.
    pub stack: Vec<String>,
    pub position: Option<Position>,
    pub piece_needs: PieceNeeds,
}

/// What a game must allow for, whatever its own rules do, because of pieces that earlier rules made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PieceNeeds {
    /// The state has room for at least this many pieces.
    pub room: usize,
    /// Whether some may be nobody's.
    pub has_neutral: bool,
}

impl PieceNeeds {
    /// All that a game with these components may come to need.
    pub fn of(components: &Components) -> PieceNeeds {
        PieceNeeds {
            room: components.piece_room,
            has_neutral: components.has_neutral_pieces,
        }
    }
}

/// A placement to start from, in place of the one drawn in the rules.
#[derive(Clone, Debug)]
pub struct Position {
    pub placements: Vec<Placement>,
    pub fen: Option<FenFields>,
}

/// What a FEN says besides where the pieces stand.
#[derive(Clone, Debug)]
pub struct FenFields {
    pub turn: Seat,
    /// The fields after the side to move.
    pub fields: Vec<String>,
    /// The placements marked with `~`.
    pub marked: Vec<Word>,
}

/// What a program is for. Each can play as the earlier ones can, more slowly.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Purpose {
    /// The program makes moves and does nothing else.
    #[default]
    Moves,
    /// The program adds asides, advice for bots, and who sees what.
    Searching,
    /// The program adds notes of which rules apply.
    Coverage,
    /// The program notes all that happens, and leaves out the notes that only coverage needs.
    Tracing,
}

/// Which program to make of the rules. The state is laid out alike in every mode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mode {
    pub purpose: Purpose,
    /// Whether the optimiser is switched off.
    pub unoptimised: bool,
    /// Whether the program will be given a state that another program has made, so that nothing
    /// can be assumed of a variable.
    pub carried: bool,
    /// Whether loops over the seats start from the second, and not the first. Impartial rules play
    /// the same either way.
    pub renumbered: bool,
    /// Whether the program can also list the moves that are not legal.
    pub attempts: bool,
    /// Whether the program runs the hooks that only `warn`.
    pub warns: bool,
    /// The files in which every condition is covered.
    pub covered_files: Vec<FileId>,
    /// The parts of covered conditions whose truth is noted each time that the condition is asked.
    /// Each is a site, and an index into the `logical_parts` of its condition.
    pub watched_parts: Vec<(Site, usize)>,
    /// Whether a coverage program notes which way each condition goes, and by how much.
    pub notes_branches: bool,
    /// Whether the program notes the texts that it compares.
    pub notes_texts: bool,
    /// The statements and `instead` hooks that do not run, and only note that they would have.
    pub left_out: Vec<Site>,
}

impl From<Purpose> for Mode {
    fn from(purpose: Purpose) -> Mode {
        Mode {
            purpose,
            attempts: purpose == Purpose::Coverage,
            warns: purpose == Purpose::Tracing,
            ..Mode::default()
        }
    }
}
