//! Chains for the moves, answers and asides that pick several things.
//!
//! The things are selected first, wherever they stand among the arguments, so that one selection
//! serves every action that could take it.

use std::collections::HashMap;

use houserules::view::{BoundedChoice, Choice, PickBounds, Pickable, Value};

use super::parts::{Part, Wanted};
use super::{Chains, TappedMove};
use crate::scene::buttons::{Button, Row, chip_label};
use crate::scene::on_the_table::OnTheTable;
use crate::scene::{PickKey, Scene};

pub fn picks_several(open: &BoundedChoice) -> bool {
    matches!(open.bounds, PickBounds::Several { .. })
}

impl Chains {
    /// Adds the ways to make one bounded choice. `listed` has those of them that the view lists.
    pub(super) fn add_selection(
        &mut self,
        scene: &Scene,
        table: &OnTheTable,
        open: &BoundedChoice,
        listed: &[&Choice],
    ) {
        let PickBounds::Several {
            least,
            most,
            groups,
            ..
        } = &open.bounds
        else {
            return;
        };
        let action = open.action.as_ref().and_then(|it| scene.outline.action(it));
        let mut picks = Vec::new();
        if let Some(aside) = action.filter(|action| action.is_aside) {
            picks.push(self.action_button(aside, Row::Asides, true));
        }
        let at = picks.len();
        picks.push(self.selection_button(action, !open.arguments.is_empty()));
        picks.extend(self.other_arguments(scene, table, &open.arguments));

        let mut keyed = Vec::new();
        for group in groups {
            keyed.push(self.keyed_things(scene, table, group));
        }
        let mut add = |text, wanted| {
            self.moves.push(TappedMove {
                text,
                picks: picks.clone(),
                part: Some(Part { at, wanted }),
            });
        };
        if let Some(selections) = whole_list(open, listed, &keyed) {
            for (choice, keys) in listed.iter().zip(selections) {
                add(Some(choice.text.clone()), Wanted::These { keys });
            }
            return;
        }
        let written = |(key, thing): &(PickKey, &Pickable)| (key.clone(), thing.text.clone());
        let groups = keyed
            .iter()
            .map(|group| group.iter().map(written).collect());
        let wanted = Wanted::Several {
            around: [open.before.clone(), open.after.clone()],
            least: *least,
            most: *most,
            groups: groups.collect(),
        };
        add(None, wanted);
    }

    /// Each thing with the key that selects it. One that cannot be tapped by itself on the table
    /// has a chip for each of its copies.
    fn keyed_things<'g>(
        &mut self,
        scene: &Scene,
        table: &OnTheTable,
        group: &'g [Pickable],
    ) -> Vec<(PickKey, &'g Pickable)> {
        let mut copies: HashMap<&str, usize> = HashMap::new();
        for thing in group {
            *copies.entry(&thing.text).or_default() += 1;
        }
        let mut keyed = Vec::new();
        for thing in group {
            let count = copies.get(thing.text.as_str()).copied().unwrap_or(1);
            let key = match table.key_of_each(&thing.value, count) {
                Some(key) => key,
                None => self.chips(scene, group, thing, count),
            };
            keyed.push((key, thing));
        }
        keyed
    }

    fn chips(
        &mut self,
        scene: &Scene,
        group: &[Pickable],
        thing: &Pickable,
        count: usize,
    ) -> PickKey {
        let key = match thing.value {
            Value::Seat(seat) => PickKey::seat(seat),
            _ => PickKey::chip(&thing.text),
        };
        let make = |key| Button::new(key, Row::Chips, chip_label(scene, &thing.value, group));
        let key = self.button(key, make);
        if let Some(chip) = self.buttons.iter_mut().rfind(|button| button.key == key) {
            chip.copies = chip.copies.max(count);
        }
        key
    }
}

/// The keys of each listed choice, if those are all the legal ones.
fn whole_list(
    open: &BoundedChoice,
    listed: &[&Choice],
    keyed: &[Vec<(PickKey, &Pickable)>],
) -> Option<Vec<Vec<PickKey>>> {
    if !open.is_listed {
        return None;
    }
    let key_of = |value: &Value| {
        let (key, _) = keyed.iter().flatten().find(|(_, it)| it.value == *value)?;
        Some(key.clone())
    };
    let keys_of = |choice: &&Choice| {
        let argument = choice.arguments.iter().find(|it| it.name == open.name)?;
        match &argument.value {
            Value::Several(values) => values.iter().map(key_of).collect(),
            Value::Seats(seats) => seats.iter().map(|&it| key_of(&Value::Seat(it))).collect(),
            _ => None,
        }
    };
    listed.iter().map(keys_of).collect()
}
