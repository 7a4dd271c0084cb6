//! Draws any game from one viewer's view alone, as SVG and a little HTML.
//!
//! Nothing here is given a table or a game, so it cannot draw a secret. Whatever can be tapped has
//! a `data-pick` key, which `chains` uses too.

mod arranged;
mod board;
mod buttons;
mod cards;
mod chains;
mod columns;
mod counters;
mod cover;
mod geometry;
mod glossary;
mod keys;
mod lettering;
mod looks;
mod motions;
mod numbers;
mod on_the_table;
mod pieces;
mod sweep;
mod trick;
mod zones;

use houserules::view::{ActionView, CounterView, KindView, Point, RuleView, SeatView};
use houserules::words::{Narrator, Storyteller};
use houserules::{Game, Seat, bundled};

pub use board::{board, diagram, heat_map, labelled_picture};
pub use buttons::{Row, choice_label};
pub use cards::{card, card_back};
pub use chains::{Chains, TappedMove};
pub use columns::columns;
pub use counters::counters;
pub use cover::cover;
pub use glossary::meaning_of;
pub use keys::PickKey;
pub use looks::Looks;
pub use motions::{Motion, motions};
pub use numbers::{drawn_notices, is_on_the_table};
pub use pieces::{piece_icon, seat_badge};
pub use sweep::Sweep;
pub use trick::trick;
pub use zones::{has_hand_to_sort, open_pile, seat_zones, table_zones};

/// The pictures that a page must hold, for the scene to refer to.
pub const SPRITES: [&str; 2] = [include_str!("pieces.svg"), include_str!("cards.svg")];

/// Colours, type and controls, for every page.
pub const BASE_STYLE: &str = include_str!("base.css");

pub const STYLES: [&str; 6] = [
    include_str!("scene.css"),
    include_str!("board/board.css"),
    include_str!("pieces.css"),
    include_str!("cards.css"),
    include_str!("layouts.css"),
    include_str!("rulebook.css"),
];

/// What the rules say, as far as drawing needs it. It is the same for every viewer, and changes
/// only with the rules.
pub struct RulesOutline {
    pub title: String,
    pub looks: Looks,
    pub actions: Vec<ActionView>,
    kinds: Vec<KindView>,
    counters: Vec<CounterView>,
    pub rules: Vec<RuleView>,
    /// The full names of the bundled house rules that were written for this game, and that it has
    /// not yet used.
    pub house_rules: Vec<&'static str>,
}

impl RulesOutline {
    pub fn of(game: &Game) -> RulesOutline {
        RulesOutline {
            title: game.title().into(),
            looks: Looks::new(&game.seats(), game.most_players(), &game.kinds()),
            actions: game.actions(),
            kinds: game.kinds(),
            counters: game.counters(),
            rules: game.rules(),
            house_rules: unused_house_rules(game),
        }
    }

    pub fn action(&self, name: &str) -> Option<&ActionView> {
        self.actions.iter().find(|action| action.name == name)
    }

    fn letter(&self, kind: &str) -> char {
        let known = self.kinds.iter().find(|known| known.name == kind);
        known.map_or('?', |known| known.letter)
    }
}

/// A house rule stands in the folder `house` beside the files of its game.
fn unused_house_rules(game: &Game) -> Vec<&'static str> {
    let files = game.files();
    let mut names = bundled::house_rules();
    names.retain(|name| {
        let (folder, _) = name.split_once("house/").unwrap_or_default();
        let is_for_game = files.iter().any(|file| file.starts_with(folder));
        is_for_game && !files.contains(&format!("{name}.rules").as_str())
    });
    names
}

/// All that one viewer's picture is made from.
pub struct Scene<'s> {
    pub outline: &'s RulesOutline,
    pub view: &'s SeatView,
    /// The viewer's own seat. A watcher has none.
    pub me: Option<Seat>,
    pub storyteller: Storyteller<'s>,
}

impl<'s> Scene<'s> {
    pub fn new(
        outline: &'s RulesOutline,
        view: &'s SeatView,
        me: Option<Seat>,
        narrator: &Narrator,
    ) -> Scene<'s> {
        Scene {
            outline,
            view,
            me,
            storyteller: Storyteller::new(narrator, view),
        }
    }

    /// Another position of the same game, for a watcher.
    pub fn of_position<'v>(&'v self, view: &'v SeatView) -> Scene<'v> {
        Scene {
            outline: self.outline,
            view,
            me: None,
            storyteller: self.storyteller.clone(),
        }
    }

    pub fn has_board(&self) -> bool {
        !self.view.board.cells.is_empty()
    }

    /// The counters to draw. A board takes their place.
    fn drawn_counters(&self) -> Option<&CounterView> {
        if self.has_board() {
            return None;
        }
        self.outline.counters.first()
    }

    /// The way that the viewer faces. A watcher sits with the first seat.
    fn forward(&self) -> Option<Point> {
        let state = self.view.seats.get(self.me.map_or(0, Seat::index))?;
        Some(state.forward)
    }

    /// The way that a seat faces, in degrees clockwise from the way that the viewer does.
    fn bearing(&self, seat: Seat) -> i32 {
        let (Some(own), Some(state)) = (self.forward(), self.view.seats.get(seat.index())) else {
            return 0;
        };
        let degrees = |way: Point| way.x.atan2(way.y).to_degrees().round() as i32;
        (degrees(state.forward) - degrees(own)).rem_euclid(360)
    }

    pub fn name(&self, seat: Seat) -> &str {
        self.storyteller.seat(seat)
    }
}
