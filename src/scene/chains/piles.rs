//! The piles that people tap for a move that does not pick them. Its sentence says which.

use houserules::view::{ActionView, Choice, Value, ZoneContents, ZoneView};

use crate::scene::Scene;
use crate::scene::zones::keeps_its_place;

/// The face-down pile that an action's sentence speaks of. People tap the stock in order to draw.
pub fn pile_named_by<'s>(scene: &'s Scene, action: &ActionView) -> Option<&'s ZoneView> {
    scene.view.zones.iter().find(|zone| {
        let is_face_down = matches!(zone.contents, ZoneContents::UnseenCards(_));
        is_face_down && zone.key.is_none() && speaks_of(action, zone)
    })
}

/// Where a move that picks only a card puts it, if the sentence speaks of a pile for each of its
/// faces, such as one for each suit.
pub fn pile_for_card<'s>(scene: &'s Scene, choice: &Choice) -> Option<&'s ZoneView> {
    let [only] = &choice.arguments[..] else {
        return None;
    };
    let Value::Card(name) = &only.value else {
        return None;
    };
    let faces = &scene.view.card(name)?.faces;
    let action = scene.outline.action(choice.action.as_ref()?)?;
    scene.view.zones.iter().find(|zone| {
        let Some(Value::Named(key)) = &zone.key else {
            return false;
        };
        let is_for_card = faces.iter().any(|face| face.name == *key);
        is_for_card && speaks_of(action, zone) && keeps_its_place(scene, zone)
    })
}

fn speaks_of(action: &ActionView, zone: &ZoneView) -> bool {
    let name = zone.declared_name.to_lowercase();
    let sentence = action.sentence.to_lowercase();
    let mut words = sentence.split(|it: char| !it.is_alphanumeric());
    words.any(|word| word == name)
}
