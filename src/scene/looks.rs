//! Picks a colour for each seat and a picture for each kind, from their looks and their names.

use std::collections::HashMap;

use houserules::Seat;
use houserules::view::{BoardLook, KindLook, KindView};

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
    ("army-grey", &["grey", "gray", "silver"]),
];
const WHITE: &str = "army-white";
const BLACK: &str = "army-black";

/// The colour of whatever is nobody's. No seat has it.
const NEUTRAL: &str = "army-none";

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
    /// It is wood for every seat, and points the way that its owner faces.
    Wedge,
    /// It fills its cell.
    Tile,
    /// A token with the kind's letter or text.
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
            ("Crowned", Picture::Token("#piece-crowned")),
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
            ("Stone", Picture::Round("#piece-stone")),
            ("Marble", Picture::Round("#piece-marble")),
            ("Mark", Picture::Mark),
            ("Cross", Picture::Token("#piece-cross")),
            ("Ring", Picture::Token("#piece-ring")),
            ("Token", Picture::Letter),
            ("Wedge", Picture::Wedge),
            ("Tile", Picture::Tile),
            ("Crate", Picture::Token("#piece-crate")),
            ("Tower", Picture::Standing("#piece-tower")),
            ("Flag", Picture::Standing("#piece-flag")),
            ("Star", Picture::Round("#piece-star")),
            ("Shield", Picture::Round("#piece-shield")),
            ("Arrow", Picture::Token("#piece-arrow")),
            ("Ship", Picture::Token("#piece-ship")),
            ("Duck", Picture::Token("#piece-duck")),
        ],
    },
];

pub struct Looks {
    /// The class of each seat's colour.
    armies: Vec<&'static str>,
    pictures: HashMap<String, Picture>,
    texts: HashMap<String, String>,
    /// How the board is drawn if the rules do not say.
    pub usual_board: BoardLook,
}

impl Looks {
    pub fn new(seat_names: &[&str], most_seats: usize, kinds: &[KindView]) -> Looks {
        let names = Vec::from_iter(kinds.iter().map(|it| it.look.picture.unwrap_or(&it.name)));
        let fit = |set: &&PictureSet| names.iter().filter(|name| set.has(name)).count();
        let best = SETS.iter().rev().max_by_key(fit).filter(|set| fit(set) > 0);
        let usual_board = if best.is_some_and(|set| set.is_chequered) {
            BoardLook::Chequered
        } else {
            BoardLook::Plain
        };
        let text_of = |kind: &KindView| Some((kind.name.clone(), kind.look.text.clone()?));
        Looks {
            armies: armies(seat_names, most_seats, kinds),
            pictures: pictures(kinds, best),
            texts: kinds.iter().filter_map(text_of).collect(),
            usual_board,
        }
    }

    pub fn army(&self, owner: Option<Seat>) -> &'static str {
        let army = owner.and_then(|seat| self.armies.get(seat.index()));
        army.copied().unwrap_or(NEUTRAL)
    }

    pub fn picture(&self, kind: &str) -> Picture {
        self.pictures.get(kind).copied().unwrap_or(Picture::Letter)
    }

    /// What is written on a kind's picture.
    pub fn text(&self, kind: &str) -> Option<&str> {
        self.texts.get(kind).map(String::as_str)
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
fn armies(seat_names: &[&str], most_seats: usize, kinds: &[KindView]) -> Vec<&'static str> {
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
    // Where more could play, a seat keeps the colour that the form for a new table has shown.
    if named == [None, None] && has_sides && most_seats == 2 {
        return vec![WHITE, BLACK];
    }

    let mut left = ARMIES.map(|(class, _)| class).to_vec();
    left.retain(|&class| !named.contains(&Some(class)));
    let mut left = left.into_iter().cycle();
    let chosen = |army: &Option<_>| army.or_else(|| left.next()).unwrap_or(NEUTRAL);
    named.iter().map(chosen).collect()
}

/// A kind has the picture that it asks for. One with no look has the picture of its name, or else
/// of the last word of its name, as a `PirateKing` does, and no two of those have the same.
fn pictures(kinds: &[KindView], best: Option<&PictureSet>) -> HashMap<String, Picture> {
    let has_no_look = |kind: &&KindView| kind.look == KindLook::default();
    let mut pictures = HashMap::new();
    for name_for_picture in [whole_name, last_word] {
        for kind in kinds.iter().filter(has_no_look) {
            if let Some(picture) = picture_named(name_for_picture(&kind.name), best)
                && !pictures.values().any(|&taken| taken == picture)
            {
                pictures.entry(kind.name.clone()).or_insert(picture);
            }
        }
    }
    for kind in kinds {
        // Among men, a kind that is called King is a crowned one. One that asks for a king is not.
        let preferred = best.filter(|_| kind.look.picture != Some("king"));
        if let Some(picture) = kind
            .look
            .picture
            .and_then(|it| picture_named(it, preferred))
        {
            pictures.insert(kind.name.clone(), picture);
        }
    }
    pictures
}

fn picture_named(name: &str, preferred: Option<&PictureSet>) -> Option<Picture> {
    let mut sets = preferred.into_iter().chain(&SETS);
    sets.find_map(|set| set.find(name))
}

fn whole_name(name: &str) -> &str {
    name
}

fn last_word(name: &str) -> &str {
    &name[name.rfind(char::is_uppercase).unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use houserules::view::PICTURES;

    use super::picture_named;
    use crate::scene::SPRITES;
    use crate::scene::pieces::picture_id;

    #[test]
    fn every_picture_that_rules_can_ask_for_is_drawn() {
        for name in PICTURES {
            let picture = picture_named(name, None).expect(name);
            let id = picture_id(picture, None).trim_start_matches('#');
            assert!(SPRITES[0].contains(&format!("id=\"{id}\"")), "{name}");
        }
    }
}
