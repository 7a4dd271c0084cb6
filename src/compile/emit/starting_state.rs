//! Writes into a program the values that its state has before any code runs.
//!
//! The banks start zeroed, so a variable that starts as 0 or as the empty set needs no entry.

use crate::compile::StateArray;
use crate::compile::ir::{IDENTITY, Node, default_value};
use crate::compile::lower::Lowerer;
use crate::model::{EnumId, Sort};
use crate::types::StoreId;
use crate::vm::{Program, SetAddress, WordAddress};

/// Adds the starting values of the variables, of the empty board and of the cards' faces.
pub fn write_starting_state(program: &mut Program, lowerer: &Lowerer) {
    let plan = lowerer.plan;
    for (index, array) in plan.arrays.iter().enumerate() {
        let store = lowerer.rules.stores.get(index);
        let is_zone = store.is_some_and(|store| store.holds.is_some());
        if is_zone {
            continue;
        }
        // Code gives a variable its starting value if that is not a constant.
        let start = match lowerer.constant_starts.get(&StoreId::new(index)) {
            Some(Some(constant)) => constant.clone(),
            Some(None) | None => default_value(array.ty),
        };
        write_array(program, lowerer, array, &start);
    }

    let all_cells = lowerer.builder.every(Sort::Cell);
    write_value(program, plan.slots.empty.address, &all_cells);
    write_faces(program, lowerer);
}

/// Gives every entry of an array the same value.
fn write_array(program: &mut Program, lowerer: &Lowerer, array: &StateArray, start: &Node) {
    let absent = default_value(array.ty);
    match array.keys[..] {
        [] => write_value(program, array.address, start),
        [key] if array.is_packed => {
            if *start != absent {
                write_value(program, array.address, &lowerer.builder.every(key));
            }
        }
        _ => {
            // The slot before an array holds what an absent index reads.
            write_value(program, array.address - 1, &absent);
            let length = array.length(&lowerer.plan.components);
            for address in (array.address..).take(length) {
                write_value(program, address, start);
            }
        }
    }
}

fn write_faces(program: &mut Program, lowerer: &Lowerer) {
    for (index, slot) in lowerer.plan.faces.iter().enumerate() {
        let is_on_no_card = slot.parts == IDENTITY;
        if is_on_no_card {
            continue;
        }
        let faces = lowerer.printed_faces(EnumId::new(index));
        for (address, face) in (slot.address..).zip(faces) {
            program.words.push((WordAddress(address), face));
        }
    }
}

fn write_value(program: &mut Program, address: u16, value: &Node) {
    if let Some(word) = value.word()
        && word != 0
    {
        program.words.push((WordAddress(address), word));
    }
    if let Some(set) = value.set()
        && !set.is_empty()
    {
        program.sets.push((SetAddress(address), set));
    }
}
