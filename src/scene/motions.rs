//! What slides where on a page, after something has happened.

use houserules::view::{EventKind, Location, LogEntry, Thing};
use serde::Serialize;

use super::cards::{card, card_back};
use super::pieces::{piece_icon, unseen_piece_icon};
use super::{PickKey, Scene, Sweep};

/// More things than this in the air at once are only a blur.
const MOST_MOTIONS: usize = 24;

#[derive(Serialize)]
pub struct Motion {
    /// With nowhere to come from, the thing appears where it goes.
    from: Option<Place>,
    to: Place,
    /// The name by which a zone marks the thing, if it is seen.
    thing: Option<String>,
    picture: String,
    /// The id by which a pile marks the piece.
    piece: Option<String>,
}

#[derive(Serialize)]
struct Place {
    key: PickKey,
    /// Whose zone it is. An empty one is not drawn, and its seat then stands for it.
    seat: Option<usize>,
}

/// What has been swept from the middle still shows there, and so does not slide away.
pub fn motions(scene: &Scene, entries: &[LogEntry], sweep: &Sweep) -> Vec<Motion> {
    let mut motions: Vec<Motion> = Vec::new();
    for event in entries.iter().flat_map(|entry| &entry.events) {
        let motion = match &event.kind {
            EventKind::Moved {
                from: Some(Location::Zone(name)),
                ..
            } if sweep.things_from(name).next().is_some() => continue,
            EventKind::Moved {
                thing,
                from,
                to: Some(to),
                ..
            } if *to != Location::Unseen => {
                let from = from.as_ref().filter(|&from| *from != Location::Unseen);
                motion(scene, thing, from, to)
            }
            EventKind::PieceChanged {
                cell: Some(cell),
                new,
                ..
            } => motion(
                scene,
                &Thing::Piece(new.clone()),
                None,
                &Location::Cell(cell.clone()),
            ),
            // Nothing that went before is on the table any more.
            EventKind::RoundStarted(_) | EventKind::TakenBack => {
                motions.clear();
                continue;
            }
            _ => continue,
        };

        // A piece that moves twice slides once, from where it was to where it ends.
        let is_same_piece =
            |earlier: &&mut Motion| motion.piece.is_some() && earlier.piece == motion.piece;
        if let Some(earlier) = motions.iter_mut().find(is_same_piece) {
            earlier.to = motion.to;
        } else if motions.len() < MOST_MOTIONS {
            motions.push(motion);
        }
    }
    motions
}

fn motion(scene: &Scene, thing: &Thing, from: Option<&Location>, to: &Location) -> Motion {
    let (name, picture, piece) = match thing {
        Thing::Piece(piece) => {
            let picture = piece_icon(scene, &piece.kind, piece.owner);
            (
                Some(piece.kind.clone()),
                picture,
                piece.id.map(|id| id.number().to_string()),
            )
        }
        Thing::Card(name) => (Some(name.clone()), card(scene.view, name), None),
        Thing::UnseenPiece => (None, unseen_piece_icon(), None),
        _ => (None, card_back(), None),
    };
    Motion {
        from: from.map(|location| place(scene, location)),
        to: place(scene, to),
        thing: name,
        picture: picture.into_string(),
        piece,
    }
}

fn place(scene: &Scene, location: &Location) -> Place {
    let mut seat = None;
    if let Location::Zone(name) = location {
        seat = scene.view.zone(name).and_then(|zone| zone.owner());
    }
    Place {
        key: PickKey::of_location(location),
        seat: seat.map(|seat| seat.index()),
    }
}
