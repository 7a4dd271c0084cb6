//! The lines that the rules `show`, as some seats may read them.

use super::{Game, Viewer};
use crate::compile::Note;
use crate::model::{Bits, NONE, Seat, Sort, listed};
use crate::vm::{Label, TraceItem};

struct Notice {
    text: String,
    readers: Bits,
}

impl Game {
    /// A line that several of the readers get stands once. One that not all of them get says whom
    /// it is for.
    pub(super) fn notices(&mut self, readers: &[Seat], viewer: Viewer) -> Vec<String> {
        let mut notices = Vec::<Notice>::new();
        for &reader in readers {
            for show in self.build.compiled.host.shows.clone() {
                for text in self.lines_shown(show, reader, viewer) {
                    match notices
                        .iter_mut()
                        .find(|known| known.text == text && !known.readers.contains(reader.word()))
                    {
                        Some(known) => known.readers = known.readers.with(reader.word()),
                        None => notices.push(Notice {
                            text,
                            readers: Bits::of([reader.word()]),
                        }),
                    }
                }
            }
        }
        notices
            .into_iter()
            .map(|notice| self.addressed(notice, readers.len()))
            .collect()
    }

    /// A line that has read a secret is left out. A fault takes the place of the lines that it cuts
    /// short.
    fn lines_shown(&mut self, show: Label, reader: Seat, viewer: Viewer) -> Vec<String> {
        let (run, marks) = self.peek(Some(reader), None, |engine| {
            engine.enter(show, &[viewer.map_or(NONE, Seat::word)])
        });
        let mut since_last_line = marks
            .iter()
            .rev()
            .take_while(|mark| !matches!(mark, TraceItem::Note(_)));
        let is_fault_secret = since_last_line.any(|mark| matches!(mark, TraceItem::SecretRead));
        let mut lines = Vec::new();
        for noted in self.notes(marks) {
            match noted.note {
                Note::LinesListed if noted.peeked => return Vec::new(),
                Note::Shown if !noted.peeked && noted.word(0) != NONE => {
                    lines.push(self.spell_value(Sort::Text, noted.word(0)))
                }
                _ => {}
            }
        }
        if let Err(fault) = run
            && !is_fault_secret
        {
            lines.push(format!(
                "A line cannot be shown: {}.",
                self.build.fault(&fault).with_place()
            ));
        }
        lines
    }

    /// "Your card is the 5" means nothing without its reader.
    fn addressed(&self, Notice { text, readers }: Notice, all_readers: usize) -> String {
        let names = Vec::from_iter(
            readers
                .members()
                .map(|seat| self.components().name(Sort::Player, seat)),
        );
        let first_word = text.split([' ', '\'', ':']).next();
        let is_clear =
            names.len() == all_readers || names.iter().all(|name| first_word == Some(name));
        if is_clear {
            text
        } else {
            format!("For {}: {text}", listed(names, "and"))
        }
    }
}
