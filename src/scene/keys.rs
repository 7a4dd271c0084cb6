//! The names by which a page and the server speak of whatever can be tapped.

use houserules::Seat;
use houserules::view::{Location, Value};
use maud::Render;
use serde::{Deserialize, Serialize};

/// Something to tap, such as `cell:e4`. It may stand on several elements of a page.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PickKey(String);

impl PickKey {
    pub fn cell(name: &str) -> PickKey {
        PickKey(format!("cell:{name}"))
    }

    pub fn card(name: &str) -> PickKey {
        PickKey(format!("card:{name}"))
    }

    /// The viewer's own pieces of that kind, off the board.
    pub fn kind(name: &str) -> PickKey {
        PickKey(format!("kind:{name}"))
    }

    pub fn counter(name: &str) -> PickKey {
        PickKey(format!("counter:{name}"))
    }

    pub fn zone(name: &str) -> PickKey {
        PickKey(format!("zone:{name}"))
    }

    pub fn seat(seat: Seat) -> PickKey {
        PickKey(format!("seat:{}", seat.index()))
    }

    /// One of several things to select, which is not on the table.
    pub fn chip(text: &str) -> PickKey {
        PickKey(format!("chip:{text}"))
    }

    /// A button, for what is not on the table. Buttons that do the same have the same name.
    pub fn button(name: &str) -> PickKey {
        PickKey(format!("button:{name}"))
    }

    pub fn of_location(location: &Location) -> PickKey {
        match location {
            Location::Cell(name) => PickKey::cell(name),
            _ => PickKey::zone(location.name()),
        }
    }

    /// What comes before the colon.
    pub fn sort(&self) -> &str {
        self.0.split_once(':').map_or("", |(sort, _)| sort)
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.value(), Some(Value::Cell(_)))
    }

    /// What the key stands for, unless that is a button, a chip or a seat.
    pub fn value(&self) -> Option<Value> {
        let (sort, name) = self.0.split_once(':')?;
        let name = name.to_string();
        match sort {
            "cell" => Some(Value::Cell(name)),
            "card" => Some(Value::Card(name)),
            "kind" => Some(Value::Kind(name)),
            "counter" => Some(Value::Named(name)),
            "zone" => Some(Value::Zone(name)),
            _ => None,
        }
    }
}

impl Render for PickKey {
    fn render_to(&self, buffer: &mut String) {
        self.0.render_to(buffer);
    }
}
