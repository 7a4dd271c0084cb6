//! What a game is made of, by name: the key to every word that the machine holds.

use super::{
    BitSet, Bits, Board, COMPASS, Cell, EnumId, Item, KindId, Orientation, Seat, Sort, Span, Type,
    Word, limits, tidy, with_article,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub name: String,
    pub orientation: Orientation,
}

#[derive(Clone, Debug)]
pub struct PieceKind {
    pub name: String,
    /// A capital.
    pub letter: char,
    /// Capitals that positions from elsewhere may have for it.
    pub other_letters: Vec<char>,
    /// Whether this game can ever have one. std offers kinds that a game may not use.
    pub in_play: bool,
}

/// A name, and the short ways to write it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spellings {
    pub name: String,
    pub short: Vec<String>,
}

impl Spellings {
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.short.iter().chain([&self.name]).map(String::as_str)
    }

    /// How it is written as part of a card's name.
    pub fn shortest(&self) -> &str {
        self.short.first().unwrap_or(&self.name)
    }

    /// A symbol where there is one, for drawing.
    pub fn symbol(&self) -> &str {
        let symbol = self.short.iter().find(|short| !short.is_ascii());
        symbol.map_or(self.shortest(), String::as_str)
    }
}

#[derive(Clone, Debug)]
pub struct Enumeration {
    pub name: String,
    pub values: Vec<Spellings>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub name: String,
    /// What is printed on it, in the order of its name.
    pub faces: Vec<(EnumId, Word)>,
}

#[derive(Clone, Debug)]
pub struct ZoneInfo {
    /// `hand`.
    pub word: String,
    /// `p1.hand`.
    pub name: String,
    pub holds: Item,
    pub owner: Option<Seat>,
}

#[derive(Clone, Debug)]
pub struct RuleInfo {
    pub name: String,
    pub sentence: String,
    pub span: Span,
    /// Whether it came on top of the game: by `--with`, or in play.
    pub added: bool,
    /// Whether it is only a sentence.
    pub bare: bool,
    pub fixed: bool,
    /// Whether it has taken the place of one of the game's own.
    pub stands_in: bool,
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
    pub owner: Seat,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Cell(Cell),
    /// The zone `hand` of its owner.
    Hand,
}

#[derive(Clone, Debug, Default)]
pub struct Components {
    pub players: Vec<Player>,
    pub board: Board,
    pub kinds: Vec<PieceKind>,
    pub placements: Vec<Placement>,
    /// How many pieces there can be at once.
    pub piece_room: usize,
    pub cards: Vec<Card>,
    pub enums: Vec<Enumeration>,
    pub zones: Vec<ZoneInfo>,
    pub rules: Vec<RuleInfo>,
    pub actions: Vec<String>,
    pub templates: Vec<Template>,
}

impl Components {
    /// One more than the largest value of a finite sort.
    pub fn size(&self, sort: Sort) -> usize {
        match sort {
            Sort::Number | Sort::Text => 0,
            Sort::Truth => 2,
            Sort::Player => self.players.len(),
            Sort::Piece => self.piece_room,
            Sort::Kind => self.kinds.len(),
            Sort::Card => self.cards.len(),
            Sort::Cell => self.board.squares(),
            Sort::Direction => COMPASS.len(),
            Sort::Rule => self.rules.len(),
            Sort::Action => self.actions.len(),
            Sort::Zone(_) => self.zones.len(),
            Sort::Enum(id) => self.enums[id.index()].values.len(),
        }
    }

    pub fn every(&self, sort: Sort) -> Bits {
        let all = 0..self.size(sort).min(limits::MEMBERS) as Word;
        match sort {
            Sort::Cell => self.board.cells,
            Sort::Zone(item) => {
                Bits::of(all.filter(|&zone| self.zones[zone as usize].holds == item))
            }
            _ => Bits::of(all),
        }
    }

    /// The name of a value. Pieces and texts have none of their own: ask the machine.
    pub fn name(&self, sort: Sort, value: Word) -> String {
        let at = value as usize;
        let name = match sort {
            Sort::Number => Some(value.to_string()),
            Sort::Truth => Some(if value == 0 { "no" } else { "yes" }.into()),
            Sort::Piece | Sort::Text => None,
            Sort::Player => self.players.get(at).map(|it| it.name.clone()),
            Sort::Kind => self.kinds.get(at).map(|it| it.name.clone()),
            Sort::Card => self.cards.get(at).map(|it| it.name.clone()),
            Sort::Cell => Cell::from_word(value).map(|cell| self.board.name(cell)),
            Sort::Direction => COMPASS.get(at).map(|it| it.0.into()),
            Sort::Rule => self.rules.get(at).map(|it| it.name.clone()),
            Sort::Action => self.actions.get(at).cloned(),
            Sort::Zone(_) => self.zones.get(at).map(|it| it.name.clone()),
            Sort::Enum(id) => self.enums[id.index()]
                .values
                .get(at)
                .map(|it| it.name.clone()),
        };
        name.unwrap_or_else(|| "none".into())
    }

    /// The first value of a finite sort with that name, in any letter case.
    pub fn named(&self, sort: Sort, name: &str) -> Option<Word> {
        let (name, lower) = (name.trim(), tidy(name));
        let values = || self.every(sort).members();
        let exact = values().find(|&value| self.name(sort, value) == name);
        exact.or_else(|| values().find(|&value| self.spellings(sort, value).contains(&lower)))
    }

    /// Every way to type a value, in lower case.
    pub fn spellings(&self, sort: Sort, value: Word) -> Vec<String> {
        let mut ways = match sort {
            Sort::Truth => vec![
                (value != 0).to_string(),
                ["n", "y"][usize::from(value != 0)].into(),
            ],
            Sort::Kind => vec![self.kinds[value as usize].letter.into()],
            Sort::Enum(id) => self.face(id, value).short.clone(),
            Sort::Card => self.cards[value as usize].faces.iter().fold(
                vec![String::new()],
                |starts, &(id, face)| {
                    let longer = |start: &String| {
                        self.face(id, face)
                            .all()
                            .map(|way| format!("{start}{way}"))
                            .collect::<Vec<_>>()
                    };
                    starts.iter().flat_map(longer).take(64).collect()
                },
            ),
            _ => Vec::new(),
        };
        ways.push(self.name(sort, value));
        ways.iter().map(|way| way.to_lowercase()).collect()
    }

    pub fn face(&self, id: EnumId, value: Word) -> &Spellings {
        &self.enums[id.index()].values[value as usize]
    }

    /// For each card, the first that has its name.
    pub fn first_copies(&self) -> impl Iterator<Item = Word> {
        self.cards.iter().map(|card| {
            self.cards
                .iter()
                .position(|other| other.name == card.name)
                .unwrap_or(0) as Word
        })
    }

    /// Round the table, so that no seat is always the first.
    pub fn seats_from(&self, first: Word) -> impl Iterator<Item = Seat> + use<> {
        let count = self.players.len();
        (0..count).map(move |step| Seat::new((first.max(0) as usize + step) % count))
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.players.len()).map(Seat::new)
    }

    pub fn seat_name(&self, seat: Seat) -> &str {
        &self.players[seat.index()].name
    }

    /// The view of a seat, or the board as drawn for nobody.
    pub fn orientation(&self, seat: Word) -> Orientation {
        self.players
            .get(seat as usize)
            .map_or(Orientation::AS_DRAWN, |player| player.orientation)
    }

    /// The newest kind with that letter.
    pub fn kind_lettered(&self, letter: char) -> Option<KindId> {
        let same = |kind: &PieceKind| kind.letter.to_lowercase().eq(letter.to_lowercase());
        let also = |kind: &PieceKind| {
            kind.other_letters
                .iter()
                .any(|other| other.to_lowercase().eq(letter.to_lowercase()))
        };
        self.kinds
            .iter()
            .rposition(same)
            .or_else(|| self.kinds.iter().rposition(also))
            .map(KindId::new)
    }

    /// A type as an author would write it.
    pub fn type_name(&self, ty: Type) -> String {
        let sort = match ty.sort() {
            Sort::Number => "number",
            Sort::Truth => "truth",
            Sort::Text => "text",
            Sort::Player => "player",
            Sort::Piece => "piece",
            Sort::Kind => "kind",
            Sort::Card => "card",
            Sort::Cell => "cell",
            Sort::Direction => "direction",
            Sort::Rule => "rule",
            Sort::Action => "action",
            Sort::Zone(Item::Piece) => "zone of piece",
            Sort::Zone(Item::Card) => "zone of card",
            Sort::Enum(id) => &self.enums[id.index()].name,
        };
        match ty {
            Type::One(_) => sort.into(),
            Type::Set(_) => format!("set of {sort}"),
            Type::List(_) => format!("list of {sort}"),
        }
    }

    /// "a card", "an action".
    pub fn a(&self, ty: Type) -> String {
        with_article(&self.type_name(ty))
    }
}
