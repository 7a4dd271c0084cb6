//! The routines that read texts.

use crate::model::{Components, NONE, Type, Word, is_heard, loosely};
use crate::vm::fault::FaultKind;
use crate::vm::memory::{Heap, Memory};

impl Memory {
    /// Writes a text out, at a cost of one instruction for each byte.
    fn spelled(&mut self, components: &Components, text: Word) -> String {
        let spelled = self.heap.show(components, Type::TEXT, text);
        self.fuel -= spelled.len() as i64;
        spelled
    }

    fn sound_alike(&mut self, components: &Components, a: Word, b: Word) -> bool {
        let a = self.spelled(components, a);
        let b = self.spelled(components, b);
        loosely(&a) == loosely(&b)
    }

    pub(super) fn is_same_text(&mut self, components: &Components, a: Word, b: Word) -> bool {
        if a == b {
            return true;
        }
        a != NONE && b != NONE && self.sound_alike(components, a, b)
    }

    pub(super) fn are_same_texts(&mut self, components: &Components, a: Word, b: Word) -> bool {
        if self.heap.length(a) != self.heap.length(b) {
            return false;
        }
        for (a, b) in self.heap.items(a).into_iter().zip(self.heap.items(b)) {
            if !self.sound_alike(components, a, b) {
                return false;
            }
        }
        true
    }

    pub(super) fn text_contains(
        &mut self,
        components: &Components,
        text: Word,
        part: Word,
    ) -> bool {
        if text == NONE || part == NONE {
            return false;
        }
        let text = self.spelled(components, text);
        let part = self.spelled(components, part);
        text.contains(&part)
    }

    /// The runs of digits in a text. One that is too long to be a number is left out.
    pub(super) fn numbers_in(
        &mut self,
        components: &Components,
        text: Word,
    ) -> Result<Word, FaultKind> {
        let spelled = self.spelled(components, text);
        let runs = spelled.split(|character: char| !character.is_ascii_digit());
        let numbers = runs.filter_map(|digits| digits.parse().ok());
        self.heap.extend(Heap::EMPTY_LIST, numbers)
    }

    pub(super) fn letters_in(
        &mut self,
        components: &Components,
        text: Word,
    ) -> Result<Word, FaultKind> {
        let mut letters = Heap::EMPTY_LIST;
        if text == NONE {
            return Ok(letters);
        }
        for character in self.spelled(components, text).chars() {
            if is_heard(character) {
                let letter = self.heap.typed_text(&character.to_string());
                letters = self.heap.append(letters, letter)?;
            }
        }
        Ok(letters)
    }
}
