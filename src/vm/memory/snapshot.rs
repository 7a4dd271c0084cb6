//! A copy of all that the next instruction can depend on, apart from the stacks.

use super::{ChanceState, Memory};
use crate::model::Word;

/// The state, the registers and the generator, at one point of a run.
pub struct RunSnapshot {
    words: Vec<Word>,
    planes: Vec<Vec<u64>>,
    chance: ChanceState,
    position_hash: u64,
}

impl RunSnapshot {
    pub fn bytes(&self) -> usize {
        let mut bytes = size_of_val(&self.words[..]);
        for plane in &self.planes {
            bytes += size_of_val(&plane[..]);
        }
        bytes
    }
}

impl Memory {
    pub fn snapshot(&self) -> RunSnapshot {
        let end = self.layout.registers_end;
        let mut planes = Vec::new();
        for index in 0..self.sets.plane_count() {
            planes.push(self.sets.plane(index)[..end.sets].to_vec());
        }
        RunSnapshot {
            words: self.words.0[..end.words].to_vec(),
            planes,
            chance: self.chance.state.clone(),
            position_hash: self.position_hash,
        }
    }

    /// Whether all that the snapshot has is still the same, or is the same again.
    pub fn is_as_in(&self, snapshot: &RunSnapshot) -> bool {
        let mut planes = snapshot.planes.iter().enumerate();
        self.words.0.starts_with(&snapshot.words)
            && planes.all(|(index, plane)| self.sets.plane(index).starts_with(plane))
            && self.chance.is_as_in(&snapshot.chance)
            && self.position_hash == snapshot.position_hash
    }
}
