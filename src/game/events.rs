//! What happened, decoded from the program's marks. It is kept in words, which outlive a change of
//! rules.

use std::sync::Arc;

use super::{Game, Viewer};
use crate::compile::Note;
use crate::model::{
    Bits, Cell, Item, NONE, Seat, SeatSet, Site, Sort, Type, Word, listed, with_article,
};
use crate::types::StoreId;
use crate::vm::TraceItem;

/// The set-up, or one input, with all that it set off.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub by: Option<(Seat, String)>,
    /// Whether it is an answer that only its player knows.
    pub secret: bool,
    /// Whether it is a secret answer that follows the same player's last, with nothing between that
    /// another seat could see.
    pub is_asked_again: bool,
    /// For an answer that all hear, the words of its question.
    pub asked: Option<String>,
    pub refused: bool,
    /// The rules that it added, each with who added it and when.
    pub added: Vec<(String, String)>,
    pub events: Vec<Event>,
    /// What the rules have warned of, and where.
    pub warnings: Vec<(Site, String)>,
    /// The cells that pieces left or reached.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Event {
    /// The innermost hook that was running.
    pub cause: Option<Arc<Cause>>,
    pub what: What,
    pub audience: Audience,
}

/// The hooks that are running, innermost last.
pub type Causes = Vec<Option<Arc<Cause>>>;

#[derive(Debug, PartialEq)]
pub struct Cause {
    pub rule: String,
    pub sentence: String,
    pub place: String,
    /// Whether the rule was added on top of the game.
    pub added: bool,
    /// Whether the file that was loaded as the game is only this rule's, as when a house rule is
    /// tested.
    pub under_test: bool,
}

#[derive(Clone, Debug)]
pub enum What {
    /// Others see only that something went. A piece has an owner, and may leave a cell, which is
    /// not a zone.
    Went {
        thing: String,
        owner: Option<String>,
        from: Option<String>,
        to: Option<String>,
        on_board: [bool; 2],
    },
    Happened(String),
    /// A variable changed.
    Stored(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Audience(SeatSet);

impl Audience {
    pub const ALL: Audience = Audience(SeatSet::FULL);

    pub fn includes(self, viewer: Viewer) -> bool {
        viewer.is_none_or(|seat| self.0.contains(seat.word()))
    }
}

impl Entry {
    /// Whether it is that seat's secret answer, and no other seat saw anything come of it.
    pub fn is_only_known_to(&self, seat: Seat) -> bool {
        let is_unnoticed = |event: &Event| {
            !matches!(event.what, What::Went { .. })
                && event.audience.0.without(seat.word()).is_empty()
        };
        self.secret
            && self.by.as_ref().is_some_and(|(by, _)| *by == seat)
            && self.events.iter().all(is_unnoticed)
    }

    pub fn tell(&mut self, text: &str) {
        self.events.push(Event {
            cause: None,
            what: What::Happened(text.into()),
            audience: Audience::ALL,
        });
    }
}

/// A note with its values.
pub struct Noted {
    pub note: Note,
    pub values: Vec<TraceItem>,
    /// Whether a secret was read since the note before.
    pub peeked: bool,
}

impl Noted {
    pub fn word(&self, at: usize) -> Word {
        self.values.get(at).map_or(NONE, TraceItem::word)
    }

    pub fn audience(&self) -> Audience {
        if let Some(TraceItem::Set(seats)) = self.values.last() {
            Audience(seats.resized())
        } else {
            Audience::ALL
        }
    }
}

impl Game {
    pub(crate) fn notes(&self, marks: Vec<TraceItem>) -> Vec<Noted> {
        let (mut notes, mut values, mut peeked) = (Vec::new(), Vec::new(), false);
        for mark in marks {
            match mark {
                TraceItem::Note(id) => notes.push(Noted {
                    note: self.build.compiled.notes[id as usize],
                    values: std::mem::take(&mut values),
                    peeked: std::mem::take(&mut peeked),
                }),
                TraceItem::SecretRead => peeked = true,
                value => values.push(value),
            }
        }
        notes
    }

    /// An answer goes on inside the hooks that asked for it.
    pub(crate) fn entry(&mut self, marks: Vec<TraceItem>, is_answer: bool) -> Entry {
        let (mut entry, mut causes) = (
            Entry::default(),
            self.askers.pop_if(|_| is_answer).unwrap_or_default(),
        );
        for noted in self.notes(marks) {
            match noted.note {
                Note::Enter(site) => {
                    causes.push(self.cause(site).or(causes.last().cloned().flatten()))
                }
                Note::Passed(site) => drop(self.reached.insert(site)),
                Note::Warned(site) => entry
                    .warnings
                    .push((site, self.spell_value(Sort::Text, noted.word(0)))),
                Note::Leave => drop(causes.pop()),
                Note::RoundEnded => causes.clear(),
                _ => {
                    if noted.note == Note::PieceMoved {
                        entry.cells.extend(
                            [2, 4]
                                .into_iter()
                                .filter_map(|at| Cell::from_word(noted.word(at))),
                        );
                    }
                    let event = |(what, audience)| Event {
                        cause: causes.last().cloned().flatten(),
                        what,
                        audience,
                    };
                    entry.events.extend(self.what(&noted).map(event));
                }
            }
        }
        self.askers.resize(self.engine.waiting(), causes);
        entry
    }

    fn cause(&self, site: Site) -> Option<Arc<Cause>> {
        let (rule, set) = (
            &self.components().rules[site.rule?.index()],
            &self.build.set,
        );
        Some(Arc::new(Cause {
            rule: rule.name.clone(),
            sentence: rule.sentence.clone(),
            place: set.sources.place(site.span),
            added: rule.added,
            under_test: Some(site.span.file) == set.file && !set.is_whole,
        }))
    }

    fn what(&self, noted: &Noted) -> Option<(What, Audience)> {
        let components = self.components();
        let name = |sort, at| components.name(sort, noted.word(at));
        let present = |sort, at| (noted.word(at) != NONE).then(|| name(sort, at));
        let zone = Sort::Zone(Item::Card);
        let public = |text: String| Some((What::Happened(text), Audience::ALL));
        let what = match noted.note {
            Note::PieceMoved => What::Went {
                thing: name(Sort::Kind, 0),
                owner: Some(name(Sort::Player, 1)),
                from: present(Sort::Cell, 2).or(present(zone, 3)),
                to: present(Sort::Cell, 4).or(present(zone, 5)),
                on_board: [2, 4].map(|at| noted.word(at) != NONE),
            },
            Note::CardMoved => What::Went {
                thing: name(Sort::Card, 0),
                owner: None,
                from: present(zone, 1),
                to: present(zone, 2),
                on_board: [false; 2],
            },
            Note::PieceChanged if [1, 3, 4].iter().all(|&at| noted.word(at) != NONE) => {
                let place = present(Sort::Cell, 0)
                    .map(|cell| format!(" on {cell}"))
                    .unwrap_or_default();
                let new = match noted.word(2) == noted.word(4) {
                    true => with_article(&name(Sort::Kind, 3)),
                    false => format!("{}'s", name(Sort::Player, 4)),
                };
                What::Happened(format!(
                    "{}'s {}{place} becomes {new}.",
                    name(Sort::Player, 2),
                    name(Sort::Kind, 1)
                ))
            }
            Note::FaceChanged(id) => What::Happened(format!(
                "The {} of {} becomes {}.",
                components.enums[id.index()].name,
                name(Sort::Card, 0),
                name(Sort::Enum(id), 1)
            )),
            Note::Announced => What::Happened(self.spell_value(Sort::Text, noted.word(0))),
            Note::Stored(id) => return self.stored(id, noted),
            Note::Shuffled => return public(format!("{} is shuffled.", name(zone, 0))),
            Note::RoundStarted if noted.word(0) > 1 => {
                return public(format!("Round {} begins.", noted.word(0)));
            }
            Note::DeadEnd => {
                return public("There is no legal move, and no rule says what happens.".into());
            }
            Note::Won => {
                let verb = if matches!(&noted.values[0], TraceItem::Set(winners) if winners.count() > 1)
                {
                    "win"
                } else {
                    "wins"
                };
                return public(format!(
                    "{} {verb}.",
                    self.value(Type::PLAYERS, &noted.values[0])
                        .replace("nobody", "Nobody")
                ));
            }
            _ => return None,
        };
        Some((what, noted.audience()))
    }

    fn stored(&self, id: StoreId, noted: &Noted) -> Option<(What, Audience)> {
        let store = &self.build.rules.stores[id.index()];
        let name = self.variable_name(
            id,
            &Vec::from_iter((0..store.keys.len()).map(|at| noted.word(at))),
        );
        let show = |members: Bits| self.value(store.ty, &TraceItem::Set(members.into()));
        let what = match &noted.values[store.keys.len()..] {
            [TraceItem::Set(new), TraceItem::Set(old), ..] if new.difference(**old).is_empty() => {
                match old.difference(**new) {
                    gone if id == self.build.rules.core.playing => What::Happened(format!(
                        "{} {} out.",
                        show(gone),
                        if gone.count() > 1 { "are" } else { "is" }
                    )),
                    gone => What::Stored(format!("{name} -= {}", show(gone))),
                }
            }
            [TraceItem::Set(new), TraceItem::Set(old), ..] if old.difference(**new).is_empty() => {
                What::Stored(format!("{name} += {}", show(new.difference(**old))))
            }
            values => What::Stored(format!(
                "{name} = {}",
                self.value(store.ty, values.first()?)
            )),
        };
        Some((what, noted.audience()))
    }

    /// `wins`, `p1.wins` or `owed(p1, the_call)`.
    pub(crate) fn variable_name(&self, id: StoreId, keys: &[Word]) -> String {
        let store = &self.build.rules.stores[id.index()];
        let keys: Vec<_> = store
            .keys
            .iter()
            .zip(keys)
            .map(|(&(_, sort), &key)| self.spell_value(sort, key))
            .collect();
        match &keys[..] {
            [] => store.name.clone(),
            [key] => format!("{key}.{}", store.name),
            _ => format!("{}({})", store.name, keys.join(", ")),
        }
    }

    /// The members of a set or list.
    pub(crate) fn members(&self, value: &TraceItem) -> Vec<Word> {
        match value {
            TraceItem::Set(members) => members.members().collect(),
            TraceItem::Word(list) => self.engine.heap().items(*list),
            _ => Vec::new(),
        }
    }

    pub(crate) fn value(&self, ty: Type, value: &TraceItem) -> String {
        let layout = &self.engine.program().layout;
        let one = |value: Word| match (
            ty.sort(),
            self.engine
                .word(layout.kind_of.at(if ty.sort() == Sort::Piece {
                    value
                } else {
                    NONE
                })),
        ) {
            (Sort::Piece, kind) if kind != NONE => {
                let (owner, cell) = (
                    self.engine.word(layout.owner_of.at(value)),
                    Cell::from_word(self.engine.word(layout.cell_of.at(value))),
                );
                let place = cell
                    .map(|cell| format!(" on {}", self.components().board.name(cell)))
                    .unwrap_or_default();
                format!(
                    "{}'s {}{place}",
                    self.components().name(Sort::Player, owner),
                    self.components().name(Sort::Kind, kind)
                )
            }
            (sort, _) => self.spell_value(sort, value),
        };
        match (ty, value) {
            (Type::One(_), TraceItem::Word(value)) => one(*value),
            _ if self.members(value).is_empty() => if ty.sort() == Sort::Player {
                "nobody"
            } else {
                "nothing"
            }
            .into(),
            _ => listed(self.members(value).into_iter().map(one), "and"),
        }
    }
}
