//! A position to come back to after looking ahead.

use crate::vm::{Engine, HeapSize, State};

/// Going back to one drops the lists and texts that were made since, so that what a bot only
/// imagines does not fill the heap. The default is only room for [`Savepoint::save`].
#[derive(Default)]
pub struct Savepoint {
    state: State,
    heap_size: HeapSize,
}

impl Savepoint {
    pub fn of(engine: &Engine) -> Savepoint {
        let mut savepoint = Savepoint::default();
        savepoint.save(engine);
        savepoint
    }

    /// Moves the savepoint to the engine's position, reusing its room.
    pub fn save(&mut self, engine: &Engine) {
        engine.save(&mut self.state);
        self.heap_size = engine.heap().size();
    }

    pub fn restore(&self, engine: &mut Engine) {
        engine.restore(&self.state);
        engine.heap_mut().truncate(self.heap_size);
    }
}
