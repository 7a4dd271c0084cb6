//! What is read from a machine, to be compared with another's.

use crate::compile::StateArray;
use crate::game::Driver;
use crate::model::{Type, Word};
use crate::vm::{Engine, Move, RunResult, SetAddress, WordAddress};

pub fn list_moves(driver: &mut Driver) -> RunResult<Vec<Move>> {
    let mut moves = Vec::new();
    driver.engine.moves(&mut moves)?;
    Ok(moves)
}

/// The board, the zones and the game's own variables, as lines that do not depend on where a
/// program keeps them.
pub fn describe_state(engine: &Engine, arrays: &[StateArray]) -> Vec<String> {
    let program = engine.program();
    let turn = engine.word(program.layout.turn);
    let mut lines = vec![format!("{:?}, turn {turn}", engine.status())];
    for cell in program.components.board.cells() {
        for piece in engine.downwards(cell.word()) {
            lines.push(format!("{piece} is {:?}", engine.piece(piece)));
        }
    }
    for zone in 0..program.components.zones.len() {
        lines.push(format!("zone {zone}: {:?}", engine.stacked(zone as Word)));
    }
    // The grammar starts the name of each variable that is to be compared with `v_`.
    for array in arrays.iter().filter(|array| array.name.contains("v_")) {
        lines.push(format!("{}: {}", array.name, describe_array(engine, array)));
    }
    assert!(lines.iter().any(|line| line.contains("v_list")));
    lines
}

fn describe_array(engine: &Engine, array: &StateArray) -> String {
    if array.is_packed {
        return describe_set(engine, SetAddress(array.address));
    }
    let components = &engine.program().components;
    let mut values = Vec::new();
    for index in 0..array.length(components) as Word {
        if let Type::Set(_) = array.ty {
            values.push(describe_set(engine, SetAddress(array.address).at(index)));
        } else {
            let word = engine.word(WordAddress(array.address).at(index));
            values.push(engine.heap().show(components, array.ty, word));
        }
    }
    values.join(", ")
}

fn describe_set(engine: &Engine, address: SetAddress) -> String {
    let members: Vec<_> = engine.set(address).members().collect();
    format!("{members:?}")
}
