//! The names of a game's values and types, for writing them and for reading what is typed.
//!
//! The Queen of spades is written `Qs`, and may also be typed as `qs` or `Q♠`.

use super::{Card, Cell, Components, Item, Sort, Spellings, Type, Word, tidy, with_article};

/// A card's spellings multiply with each face that it has, so only this many are kept.
const MOST_CARD_SPELLINGS: usize = 64;

impl Components {
    /// The name of a value, or `none` if it is absent. Pieces and texts have no names here, since
    /// only the machine knows what they are.
    pub fn name(&self, sort: Sort, value: Word) -> String {
        self.name_if_present(sort, value)
            .unwrap_or_else(|| "none".into())
    }

    fn name_if_present(&self, sort: Sort, value: Word) -> Option<String> {
        // `NONE` becomes an index that is beyond every list.
        let index = value as usize;
        let name = match sort {
            Sort::Piece | Sort::Text => return None,
            Sort::Number => value.to_string(),
            Sort::Truth if value == 0 => "no".into(),
            Sort::Truth => "yes".into(),
            Sort::Player => self.players.get(index)?.name.clone(),
            Sort::Kind => self.kinds.get(index)?.name.clone(),
            Sort::Card => self.cards.get(index)?.name.clone(),
            Sort::Cell => self.board.name(Cell::from_word(value)?),
            Sort::Direction => self.board.tiling.compass().get(index)?.0.into(),
            Sort::Rule => self.rules.get(index)?.name.clone(),
            Sort::Action => self.actions.get(index)?.clone(),
            Sort::Zone(_) => self.zones.get(index)?.name.clone(),
            Sort::Enum(id) => self.enums[id.index()].values.get(index)?.name.clone(),
        };
        Some(name)
    }

    /// The first value of a finite sort that has exactly that name, or else the first that can be
    /// spelt so in any letter case.
    pub fn value_named(&self, sort: Sort, name: &str) -> Option<Word> {
        let values = self.every(sort);
        let exact_name = name.trim();
        if let Some(value) = values
            .members()
            .find(|&value| self.name(sort, value) == exact_name)
        {
            return Some(value);
        }
        let spelling = tidy(name);
        values
            .members()
            .find(|&value| self.spellings(sort, value).contains(&spelling))
    }

    /// Every way to type a value, in lower case. Its name comes last.
    pub fn spellings(&self, sort: Sort, value: Word) -> Vec<String> {
        let mut spellings = match sort {
            Sort::Truth if value == 0 => vec!["false".into(), "n".into()],
            Sort::Truth => vec!["true".into(), "y".into()],
            Sort::Kind => vec![self.kinds[value as usize].letter.into()],
            Sort::Enum(id) => self.face(id, value).short.clone(),
            Sort::Card => self.card_spellings(&self.cards[value as usize]),
            _ => Vec::new(),
        };
        spellings.push(self.name(sort, value));
        spellings
            .iter()
            .map(|spelling| spelling.to_lowercase())
            .collect()
    }

    /// A card is spelt as any spelling of each of its faces, one after the other.
    fn card_spellings(&self, card: &Card) -> Vec<String> {
        let mut spellings = vec![String::new()];
        for &(id, value) in &card.faces {
            spellings = followed_by_face(&spellings, self.face(id, value));
        }
        spellings
    }

    /// A type as an author would write it.
    pub fn type_name(&self, ty: Type) -> String {
        let sort_name = match ty.sort() {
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
            Type::One(_) => sort_name.into(),
            Type::Set(_) => format!("set of {sort_name}"),
            Type::List(_) => format!("list of {sort_name}"),
        }
    }

    /// A type's name with its article, such as "a card" or "an action".
    pub fn type_with_article(&self, ty: Type) -> String {
        with_article(&self.type_name(ty))
    }
}

/// Each prefix followed by each spelling of a face, as far as the limit.
fn followed_by_face(prefixes: &[String], face: &Spellings) -> Vec<String> {
    let mut longer = Vec::new();
    for prefix in prefixes {
        for spelling in face.all() {
            if longer.len() == MOST_CARD_SPELLINGS {
                return longer;
            }
            longer.push(format!("{prefix}{spelling}"));
        }
    }
    longer
}
