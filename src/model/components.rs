//! What a game is made of: its seats, board, pieces, cards, zones and rules.
//!
//! The machine holds each of these as a bare index, and `Components` is the key to them all. The
//! card 3 is `cards[3]`.

use super::{
    Bits, Board, BoardLook, Cell, EnumId, Item, KindId, KindLook, Orientation, RuleId, Seat, Sort,
    Span, Type, Word, limits,
};

/// The variable that front ends show beside each seat. It stays public when the board is hidden.
pub const SCORE: &str = "score";

/// A seat at the table, and how it sees the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: String,
    pub orientation: Orientation,
}

/// A kind of piece, such as the Rook.
#[derive(Clone, Debug)]
pub struct PieceKind {
    pub name: String,
    /// The kind's letter, as a capital.
    pub letter: char,
    /// Other capitals that positions from elsewhere may have for the kind.
    pub other_letters: Vec<char>,
    /// Whether this game can ever have one. std offers kinds that a game may not use.
    pub in_play: bool,
    /// Whether such a piece is nobody's, where it is drawn or is made with no owner.
    pub is_neutral: bool,
    pub look: KindLook,
}

/// A value of an enumeration: its name, and the short ways to write it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spellings {
    pub name: String,
    pub short: Vec<String>,
}

impl Spellings {
    /// Every spelling, with the short ones first.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.short.iter().chain([&self.name]).map(String::as_str)
    }

    /// The spelling that is used in a card's name: the first short one, or else the name.
    pub fn shortest(&self) -> &str {
        self.short.first().unwrap_or(&self.name)
    }

    /// The spelling to draw: a symbol such as ♣ where there is one, or else the shortest.
    pub fn symbol(&self) -> &str {
        match self.short.iter().find(|short| !short.is_ascii()) {
            Some(symbol) => symbol,
            None => self.shortest(),
        }
    }
}

/// A type with named values, such as `suit`.
#[derive(Clone, Debug)]
pub struct Enumeration {
    pub name: String,
    pub values: Vec<Spellings>,
}

/// One card. Its copies have the same name and faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub name: String,
    /// What is printed on the card, such as a rank and a suit, in the order of its name.
    pub faces: Vec<(EnumId, Word)>,
    /// The index of the first card that has this name.
    pub first_copy: usize,
}

/// One place for cards or pieces. `zone hand(player)` makes one for each seat.
#[derive(Clone, Debug)]
pub struct ZoneInfo {
    /// The name in the zone's declaration, such as `hand`.
    pub declared_name: String,
    /// The name of this very zone, such as `p1.hand`.
    pub name: String,
    pub holds: Item,
    pub owner: Option<Seat>,
}

/// A named rule that is in force.
#[derive(Clone, Debug)]
pub struct RuleInfo {
    pub name: String,
    pub sentence: String,
    /// The place of the rule's name in its declaration.
    pub span: Span,
    /// The whole declaration.
    pub whole: Span,
    /// Whether the rule came on top of the game: by `--with`, or in play.
    pub added: bool,
    /// Whether the rule is only a sentence, with no members.
    pub bare: bool,
    /// Whether added rules are kept from repealing or replacing it.
    pub fixed: bool,
    /// Whether the rule has taken the place of one of the game's own.
    pub stands_in: bool,
    /// The secret rules that repeal or replace it. It holds only while they are all suspended.
    pub repealed_by: Vec<RuleId>,
}

/// A text with holes: `parts` has one more entry than `holes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    pub parts: Vec<String>,
    pub holes: Vec<Type>,
}

/// A piece on the board or in a zone when a round starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub kind: KindId,
    /// A neutral piece has none.
    pub owner: Option<Seat>,
    pub place: Place,
}

/// Where a piece starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Cell(Cell),
    /// The piece starts in the zone `hand` of its owner.
    Hand,
}

/// Everything of one game that a value can stand for. A value is an index into one of the lists.
#[derive(Clone, Debug, Default)]
pub struct Components {
    pub players: Vec<Player>,
    /// Each number of players that the rules allow, from the fewest.
    pub player_counts: Vec<usize>,
    pub board: Board,
    pub board_look: Option<BoardLook>,
    /// Whether a piece can be nobody's. The optimiser takes short cuts where none can.
    pub has_neutral_pieces: bool,
    pub kinds: Vec<PieceKind>,
    pub placements: Vec<Placement>,
    /// How many pieces there can be at once.
    pub piece_room: usize,
    pub cards: Vec<Card>,
    pub enums: Vec<Enumeration>,
    pub zones: Vec<ZoneInfo>,
    pub rules: Vec<RuleInfo>,
    /// The names of the actions and the asides.
    pub actions: Vec<String>,
    pub templates: Vec<Template>,
}

impl Components {
    /// One more than the largest value of a finite sort. Any other sort has the size 0.
    pub fn size(&self, sort: Sort) -> usize {
        match sort {
            Sort::Number | Sort::Text => 0,
            Sort::Truth => 2,
            Sort::Player => self.players.len(),
            Sort::Piece => self.piece_room,
            Sort::Kind => self.kinds.len(),
            Sort::Card => self.cards.len(),
            Sort::Cell => self.board.square_count(),
            Sort::Direction => self.board.tiling.compass().len(),
            Sort::Rule => self.rules.len(),
            Sort::Action => self.actions.len(),
            Sort::Zone(_) => self.zones.len(),
            Sort::Enum(id) => self.enums[id.index()].values.len(),
        }
    }

    /// The set of all the values of a finite sort.
    pub fn every(&self, sort: Sort) -> Bits {
        let count = self.size(sort).min(limits::MEMBERS);
        let values = 0..count as Word;
        match sort {
            Sort::Cell => self.board.cells,
            Sort::Zone(item) => {
                Bits::of(values.filter(|&zone| self.zones[zone as usize].holds == item))
            }
            _ => Bits::of(values),
        }
    }

    /// The spellings of a value of an enumeration, such as a card's suit.
    pub fn face(&self, id: EnumId, value: Word) -> &Spellings {
        &self.enums[id.index()].values[value as usize]
    }

    /// For each card, the first card that has its name.
    pub fn first_copies(&self) -> impl Iterator<Item = Word> {
        (0..self.cards.len()).map(|index| self.first_copy(index) as Word)
    }

    pub fn first_copy(&self, index: usize) -> usize {
        self.cards[index].first_copy
    }

    /// Every seat, round the table from `first`, so that no seat is always the first. With `NONE`,
    /// they are in their own order.
    pub fn seats_from(&self, first: Word) -> impl Iterator<Item = Seat> + use<> {
        let count = self.players.len();
        let first = first.max(0) as usize;
        (0..count).map(move |step| Seat::new((first + step) % count))
    }

    /// Every seat, in order.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.players.len()).map(Seat::new)
    }

    /// A seat's name, such as `white` or `p1`.
    pub fn seat_name(&self, seat: Seat) -> &str {
        &self.players[seat.index()].name
    }

    /// How a seat sees the board. `NONE` sees it as it is drawn.
    pub fn orientation(&self, seat: Word) -> Orientation {
        match self.players.get(seat as usize) {
            Some(player) => player.orientation,
            None => Orientation::AS_DRAWN,
        }
    }

    /// The newest kind whose own letter that is, or else the newest that has it among its other
    /// letters. Case makes no difference.
    pub fn kind_lettered(&self, letter: char) -> Option<KindId> {
        let is_letter = |other: &char| other.to_lowercase().eq(letter.to_lowercase());
        if let Some(index) = self.kinds.iter().rposition(|kind| is_letter(&kind.letter)) {
            return Some(KindId::new(index));
        }
        let has_other_letter = |kind: &PieceKind| kind.other_letters.iter().any(is_letter);
        self.kinds
            .iter()
            .rposition(has_other_letter)
            .map(KindId::new)
    }
}
