//! The rules in force, in the order in which a newcomer would read them.

use super::{BoardView, MovementDiagram, RuleView, SeatView};

/// A game's rulebook, or the part of it that differs from another game's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rulebook {
    /// The game's title.
    pub title: String,
    /// Its one line about itself, which may be empty.
    pub summary: String,
    /// If only the differences are given, the title of the game that they are from.
    pub changes_from: Option<String>,
    /// The names of the seats, in order.
    pub seats: Vec<String>,
    /// The chapters that have anything in them.
    pub chapters: Vec<Chapter>,
}

/// What a chapter of a rulebook is about. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ChapterKind {
    /// The rules that players have added at this table, which are those that they look up.
    AddedInPlay,
    /// The ways to win.
    Aim,
    /// The players, the board, the cards, and all that happens before the first turn.
    SetUp,
    /// How each kind of piece moves, and the rules for one kind.
    Pieces,
    /// The moves, and the rules that bear on them.
    Turn,
    /// The asides, and the rules that bear on them.
    AnyTime,
    /// Draws, counts, and the end of a match.
    Endings,
    /// The rules that were laid on the game before it began.
    HouseRules,
    /// The rules of the parent game that are not in force.
    Dropped,
    /// The options, with their values.
    Options,
    /// Credits, and whatever else the authors had to say.
    Notes,
}

impl ChapterKind {
    /// The chapter's heading.
    pub fn title(self) -> &'static str {
        match self {
            ChapterKind::AddedInPlay => "Added rules",
            ChapterKind::Aim => "Aim",
            ChapterKind::SetUp => "Set-up",
            ChapterKind::Pieces => "Pieces",
            ChapterKind::Turn => "A turn",
            ChapterKind::AnyTime => "At any time",
            ChapterKind::Endings => "Endings",
            ChapterKind::HouseRules => "House rules",
            ChapterKind::Dropped => "What no longer holds",
            ChapterKind::Options => "Options",
            ChapterKind::Notes => "Notes",
        }
    }
}

/// One chapter. Its parts are read in the order of these fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chapter {
    /// What it is about.
    pub kind: ChapterKind,
    /// Its plain paragraphs.
    pub paragraphs: Vec<String>,
    /// In the set-up of a game with a board, the first position as a watcher sees it.
    pub start: Option<StartPicture>,
    /// The kinds of piece.
    pub pieces: Vec<PieceEntry>,
    /// The moves, rules or options.
    pub entries: Vec<RulebookEntry>,
}

impl Chapter {
    pub(crate) fn new(kind: ChapterKind) -> Chapter {
        Chapter {
            kind,
            paragraphs: Vec::new(),
            start: None,
            pieces: Vec::new(),
            entries: Vec::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paragraphs.is_empty()
            && self.start.is_none()
            && self.pieces.is_empty()
            && self.entries.is_empty()
    }
}

/// The board before the first move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartPicture {
    /// The words to put with it.
    pub caption: &'static str,
    /// The position.
    pub view: SeatView,
}

impl StartPicture {
    /// The board alone.
    pub fn board(&self) -> &BoardView {
        &self.view.board
    }
}

/// How one kind of piece moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceEntry {
    /// Its name, as words.
    pub heading: String,
    /// How it moves, which may be empty.
    pub sentence: String,
    /// Its picture.
    pub diagram: MovementDiagram,
    /// Its own lines of movement, for authors.
    pub code: Vec<String>,
}

/// A move, a rule or an option.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RulebookEntry {
    /// Its name, as words.
    pub heading: String,
    /// For authors and for those who type: a rule's name, a move's pattern, or an option's setting.
    pub name: String,
    /// What players are told of it.
    pub sentence: String,
    /// What later definitions say of it.
    pub amendments: Vec<String>,
    /// The whole of a rule that was added in play.
    pub added: Option<RuleView>,
}

impl RulebookEntry {
    pub(crate) fn new(heading: String, name: String, sentence: String) -> RulebookEntry {
        RulebookEntry {
            heading,
            name,
            sentence,
            amendments: Vec::new(),
            added: None,
        }
    }

    /// Its sentence, and then its amendments.
    pub fn text(&self) -> String {
        let mut sentences = vec![self.sentence.as_str()];
        sentences.extend(self.amendments.iter().map(String::as_str));
        sentences.join(" ").trim().into()
    }
}
