//! How wide the sets of the state are. Each is as wide as its sort needs.

use super::{Plan, StateArray};
use crate::model::{NONE, Sort, Word};
use crate::vm::{Bank, SetAddress, SetWidths, Width};

impl Plan {
    /// A width that fits every value of a sort.
    pub fn width_of_sort(&self, sort: Sort) -> Width {
        if !sort.is_finite() {
            return self.widest;
        }
        // A sort that no rule keeps in a set, such as the rules themselves, may be over the widest.
        Width::fitting(self.components.size(sort)).min(self.widest)
    }

    /// A width that fits the members of an array's sets, or its words as members.
    pub fn width_of_array(&self, array: &StateArray) -> Width {
        if [self.slots.contents, self.slots.top].contains(&array.slot()) {
            return self.width_of_zones();
        }
        match array.keys[..] {
            [key] if array.is_packed => self.width_of_sort(key),
            _ => self.width_of_sort(array.ty.sort()),
        }
    }

    /// Zones of cards and zones of pieces share the engine's arrays.
    fn width_of_zones(&self) -> Width {
        let zones = self.components.zones.iter();
        let widths = zones.map(|zone| self.width_of_sort(zone.holds.sort()));
        widths.max().unwrap_or(Width::One)
    }

    /// The width of every slot of the state that is in the set bank.
    pub fn state_widths(&self) -> SetWidths {
        let mut widths = SetWidths::default();
        for array in &self.arrays {
            if array.slot().bank != Bank::Set {
                continue;
            }
            let width = self.width_of_array(array);
            let first = SetAddress(array.address);
            if array.is_packed || array.keys.is_empty() {
                widths.insert(first, width);
                continue;
            }
            for index in NONE..array.length(&self.components) as Word {
                widths.insert(first.at(index), width);
            }
        }
        widths
    }
}
