//! Picks a colour for each seat and a picture for each kind, from their names.

use std::collections::HashMap;

use houserules::Seat;
use houserules::view::KindView;

/// The armies of pieces.css, in the order in which seats get them, each with the names of seats
/// that call for it.
const ARMIES: [(&str, &[&str]); 11] = [
    ("army-red", &["red", "crimson", "scarlet"]),
    ("army-blue", &["blue", "azure", "navy"]),
    ("army-gold", &["gold", "golden", "yellow"]),
    ("army-green", &["green", "emerald"]),
    ("army-purple", &["purple", "violet"]),
    ("army-orange", &["orange", "amber"]),
    ("army-teal", &["teal", "cyan"]),
    ("army-pink", &["pink", "rose"]),
    (WHITE, &["white", "light", "ivory"]),
    (BLACK, &["black", "dark", "shadow"]),
    (NEUTRAL, &["grey", "gray", "silver"]),
];
const WHITE: &str = "army-white";
const BLACK: &str = "army-black";
const NEUTRAL: &str = "army-grey";

/// How a kind is drawn. Each text is the id of a picture in pieces.svg.
#[derive(Clone, Copy, PartialEq)]
pub enum Picture {
    /// It stands on a base, which has room for an emblem.
    Standing(&'static str),
    /// Its middle has room for an emblem.
    Round(&'static str),
    /// Its middle is taken.
    Token(&'static str),
    /// A cross for one seat, and a ring for the next.
    Mark,
    Letter,
}

/// Pictures that go together. A name can be in several, as a King is.
struct PictureSet {
    pictures: &'static [(&'static str, Picture)],
    is_chequered: bool,
}

/// Of sets that have equally many of a game's kinds, the first is taken.
const SETS: [PictureSet; 4] = [
    PictureSet {
        is_chequered: true,
        pictures: &[
            ("King", Picture::Standing("#piece-king")),
            ("Queen", Picture::Standing("#piece-queen")),
            ("Rook", Picture::Standing("#piece-rook")),
            ("Bishop", Picture::Standing("#piece-bishop")),
            ("Knight", Picture::Standing("#piece-knight")),
            ("Pawn", Picture::Standing("#piece-pawn")),
            ("Amazon", Picture::Standing("#piece-amazon")),
            ("Archbishop", Picture::Standing("#piece-archbishop")),
            ("Chancellor", Picture::Standing("#piece-chancellor")),
            ("Cannon", Picture::Standing("#piece-cannon")),
            ("Maiden", Picture::Standing("#piece-maiden")),
            ("Mandarin", Picture::Standing("#piece-mandarin")),
        ],
    },
    PictureSet {
        is_chequered: true,
        pictures: &[
            ("Man", Picture::Round("#piece-man")),
            ("King", Picture::Token("#piece-crowned")),
        ],
    },
    PictureSet {
        is_chequered: false,
        pictures: &[
            ("General", Picture::Token("#token-general")),
            ("Advisor", Picture::Token("#token-advisor")),
            ("Elephant", Picture::Token("#token-elephant")),
            ("Horse", Picture::Token("#token-horse")),
            ("Chariot", Picture::Token("#token-chariot")),
            ("Cannon", Picture::Token("#token-cannon")),
            ("Soldier", Picture::Token("#token-soldier")),
        ],
    },
    PictureSet {
        is_chequered: false,
        pictures: &[
            ("Disc", Picture::Round("#piece-disc")),
            ("Stone", Picture::Round("#piece-disc")),
            ("Mark", Picture::Mark),
        ],
    },
];

pub struct Looks {
    /// The class of each seat's colour.
    armies: Vec<&'static str>,
    pictures: HashMap<String, Picture>,
    pub is_chequered: bool,
}

impl Looks {
    pub fn new(seat_names: &[&str], kinds: &[KindView]) -> Looks {
        let fit = |set: &&PictureSet| kinds.iter().filter(|kind| set.has(&kind.name)).count();
        let best = SETS.iter().rev().max_by_key(fit).filter(|set| fit(set) > 0);
        Looks {
            armies: armies(seat_names, kinds),
            pictures: pictures(kinds, best),
            is_chequered: best.is_some_and(|set| set.is_chequered),
        }
    }

    pub fn army(&self, owner: Option<Seat>) -> &'static str {
        let army = owner.and_then(|seat| self.armies.get(seat.index()));
        army.copied().unwrap_or(NEUTRAL)
    }

    pub fn picture(&self, kind: &str) -> Picture {
        self.pictures.get(kind).copied().unwrap_or(Picture::Letter)
    }

    /// Black and white are told apart by anyone. Any other armies need more than their colours.
    pub fn needs_emblems(&self) -> bool {
        !matches!(self.armies[..], [_] | [WHITE, BLACK] | [BLACK, WHITE])
    }
}

impl PictureSet {
    fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    fn find(&self, name: &str) -> Option<Picture> {
        let mut pictures = self.pictures.iter();
        let (_, picture) = pictures.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(*picture)
    }
}

/// A seat that is named after a colour has it. The others get those that are left.
fn armies(seat_names: &[&str], kinds: &[KindView]) -> Vec<&'static str> {
    let mut named: Vec<Option<&str>> = Vec::new();
    for name in seat_names {
        let name = name.to_lowercase();
        let army = ARMIES.iter().find(|(_, names)| names.contains(&&*name));
        let army = army.map(|&(class, _)| class);
        named.push(if named.contains(&army) { None } else { army });
    }
    let has_sides = kinds
        .iter()
        .any(|kind| SETS[3].find(&kind.name) != Some(Picture::Mark));
    if named == [None, None] && has_sides {
        return vec![WHITE, BLACK];
    }

    let mut left = ARMIES.map(|(class, _)| class).to_vec();
    left.retain(|&class| !named.contains(&Some(class)));
    let mut left = left.into_iter().cycle();
    let chosen = |army: &Option<_>| army.or_else(|| left.next()).unwrap_or(NEUTRAL);
    named.iter().map(chosen).collect()
}

/// A kind has the picture of its name, or else of the last word of its name, as a `PirateKing`
/// does. No two kinds have the same.
fn pictures(kinds: &[KindView], best: Option<&PictureSet>) -> HashMap<String, Picture> {
    let mut pictures = HashMap::new();
    for name_for_picture in [whole_name, last_word] {
        for kind in kinds {
            let mut sets = best.into_iter().chain(&SETS);
            let found = sets.find_map(|set| set.find(name_for_picture(&kind.name)));
            if let Some(picture) = found
                && !pictures.values().any(|&taken| taken == picture)
            {
                pictures.entry(kind.name.clone()).or_insert(picture);
            }
        }
    }
    pictures
}

fn whole_name(name: &str) -> &str {
    name
}

fn last_word(name: &str) -> &str {
    &name[name.rfind(char::is_uppercase).unwrap_or(0)..]
}
