//! The game as one seat may know it. Whatever can be secret reaches the screen and the JSON through
//! this.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::Value;

use super::{Error, Game, Viewer};
use crate::compile::Note;
use crate::link::Origin;
use crate::model::{Cell, Item, KindId, NONE, Seat, Sort, Type, Word};
use crate::types::StoreId;
use crate::vm::{Status, TraceItem};

/// The game as one seat may know it. It serialises to the fields of `play --json`, `variables`
/// among them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// Whoever must decide now.
    pub turn: Option<String>,
    /// All that they may choose. It is empty on others' turns.
    pub moves: Vec<String>,
    /// Whether the whole match is over.
    pub over: bool,
    /// The winners of the match, in seat order.
    pub winners: Vec<String>,
    /// For each occupied cell, the owner and kind of its piece, as in `white King`.
    pub board: BTreeMap<String, String>,
    /// Every zone, by its name.
    pub zones: BTreeMap<String, Zone>,
    /// The asides that are open, each after the seat that can make it, as in `golden: resign`.
    pub asides: Vec<String>,
    /// The question that is waiting for an answer.
    pub question: Option<Question>,
    /// The lines that the rules `show`.
    pub notices: Vec<String>,
    /// The number of the round, from 1.
    pub round: i32,
    /// Each seat's `score`, if the rules have such a variable.
    pub score: BTreeMap<String, i32>,
    /// Only for serialising, so that the JSON library is no part of the API.
    pub(crate) variables: BTreeMap<String, Value>,
}

/// What a zone holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Zone {
    /// The names of its cards, or the kinds of its pieces. The last is on top.
    Seen(Vec<String>),
    /// Only how many there are.
    Hidden(usize),
}

/// A question that a player has been asked. Its options are the view's moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// Who must answer.
    pub seat: String,
    /// The question in words.
    pub text: String,
    /// Whether the others will not hear the answer.
    pub secret: bool,
}

/// The keys of each secret store that the viewer can see.
struct Visible(HashMap<(StoreId, Vec<Word>), bool>);

impl Visible {
    fn reaches(&self, store: StoreId, keys: Vec<Word>) -> bool {
        self.0.get(&(store, keys)).copied().unwrap_or(true)
    }
}

impl Game {
    /// The game as that seat may know it, or with `None`, all of it.
    pub fn view(&mut self, seat: Option<&str>) -> Result<View, Error> {
        let viewer = seat.map(|seat| self.seat_named(seat)).transpose()?;
        self.view_of(viewer)
    }

    pub(crate) fn view_of(&mut self, seat: Viewer) -> Result<View, Error> {
        let readers = Vec::from_iter(
            self.components()
                .seats()
                .filter(|&reader| seat.is_none_or(|seat| seat == reader)),
        );
        self.view_for(seat, &readers)
    }

    /// The view, with the lines that the rules show to just those readers.
    pub(crate) fn view_for(&mut self, seat: Viewer, readers: &[Seat]) -> Result<View, Error> {
        let viewer = self.eyes(seat);
        let sight = self.visible_to(viewer)?;
        let notices = self.notices(readers, viewer);
        let zones = self.zones(&sight);
        let mut asides = Vec::new();
        for seat in self
            .components()
            .seats()
            .filter(|&seat| viewer.is_none_or(|viewer| viewer == seat))
        {
            let open = self.asides(seat);
            asides.extend(
                self.spell_all(&open)
                    .iter()
                    .map(|aside| format!("{}: {aside}", self.components().seat_name(seat))),
            );
        }
        let decides = viewer.is_none() || viewer == self.decider();
        let variables = self.variables(&sight, &zones);
        let score = |seat: &str| {
            Some((
                seat.to_string(),
                variables.get(&format!("{seat}.score"))?.as_i64()? as i32,
            ))
        };
        Ok(View {
            turn: self.turn().map(String::from),
            moves: if decides { self.moves() } else { Vec::new() },
            over: self.is_over(),
            winners: self.winners().into_iter().map(String::from).collect(),
            board: self
                .components()
                .board
                .cells()
                .filter_map(|cell| self.cell_entry(cell))
                .collect(),
            zones,
            question: self.question(decides),
            round: self.round(),
            score: self.seats().into_iter().filter_map(score).collect(),
            asides,
            notices,
            variables,
        })
    }

    fn visible_to(&mut self, viewer: Viewer) -> Result<Visible, Error> {
        let who_sees = self.build.compiled.host.sight;
        let (run, marks) = self.peek(viewer, None, |engine| engine.enter(who_sees, &[]));
        run.map_err(|fault| self.build.fault(&fault))?;
        let mut sight = HashMap::new();
        for noted in self.notes(marks) {
            if let Note::Audience(store) = noted.note {
                let keys = (0..noted.values.len() - 1)
                    .map(|at| noted.word(at))
                    .collect();
                sight.insert((store, keys), noted.audience().includes(viewer));
            }
        }
        Ok(Visible(sight))
    }

    /// Whether a value is a piece or a card in a zone that the viewer sees only the size of.
    pub(super) fn is_unseen(
        &self,
        sort: Sort,
        value: Word,
        zones: &BTreeMap<String, Zone>,
    ) -> bool {
        let layout = &self.engine.program().layout;
        let stacks = match sort.item() {
            Some(Item::Piece) => layout.piece_stacks,
            Some(Item::Card) => layout.card_stacks,
            None => return false,
        };
        let zone = self
            .components()
            .zones
            .get(self.engine.word(stacks.zone.at(value)) as usize);
        zone.is_some_and(|zone| matches!(zones.get(&zone.name), Some(Zone::Hidden(_))))
    }

    /// The owner and kind of the piece on a cell.
    pub(crate) fn piece_on(&self, cell: Cell) -> Option<(Seat, KindId)> {
        let layout = &self.engine.program().layout;
        let piece = self.engine.word(layout.occupant.at(cell.word()));
        Seat::from_word(self.engine.word(layout.owner_of.at(piece))).zip(KindId::from_word(
            self.engine.word(layout.kind_of.at(piece)),
        ))
    }

    fn cell_entry(&self, cell: Cell) -> Option<(String, String)> {
        let ((owner, kind), components) = (self.piece_on(cell)?, self.components());
        Some((
            components.board.name(cell),
            format!(
                "{} {}",
                components.seat_name(owner),
                components.kinds[kind.index()].name
            ),
        ))
    }

    fn zones(&self, sight: &Visible) -> BTreeMap<String, Zone> {
        let (components, mut zones) = (self.components(), BTreeMap::new());
        let mut all = components.zones.iter().zip(0..);
        for (id, store) in self
            .build
            .rules
            .stores
            .iter()
            .enumerate()
            .filter(|(_, store)| store.holds.is_some())
        {
            let keys = store.keys.first().map(|&(_, sort)| components.size(sort));
            for (key, (zone, index)) in all.by_ref().take(keys.unwrap_or(1)).enumerate() {
                let held = self.engine.stacked(index);
                zones.insert(
                    zone.name.clone(),
                    match sight.reaches(StoreId::new(id), Vec::from_iter(keys.map(|_| key as Word)))
                    {
                        true => Zone::Seen(
                            held.iter()
                                .rev()
                                .map(|&thing| self.spell_value(zone.holds.sort(), thing))
                                .collect(),
                        ),
                        false => Zone::Hidden(held.len()),
                    },
                );
            }
        }
        zones
    }

    fn question(&self, is_asked: bool) -> Option<Question> {
        let seat = self.turn()?.to_string();
        if self.engine.status() == Status::Amending {
            return Some(Question {
                text: format!(
                    "{seat} adds a rule: one typed out, as in `rule NAME \"Its sentence.\" {{ ... }}`, or the name of a file."
                ),
                seat,
                secret: false,
            });
        }
        let question = self.engine.question()?;
        let prompt = (question.prompt != NONE && (is_asked || !question.secret))
            .then(|| self.spell_value(Sort::Text, question.prompt));
        let text = match (prompt, question.sort) {
            (Some(prompt), Sort::Truth)
                if prompt.starts_with("to ") || prompt.starts_with("that ") =>
            {
                format!("Does {seat} agree {prompt}?")
            }
            (Some(prompt), _) => format!(
                "{seat} chooses {prompt}{}.",
                if question.secret { ", in secret" } else { "" }
            ),
            (None, _) if question.secret && !is_asked => format!("{seat} chooses in secret."),
            (None, sort) => format!(
                "{seat} chooses {}.",
                self.components().type_with_article(Type::One(sort))
            ),
        };
        Some(Question {
            seat,
            text,
            secret: question.secret,
        })
    }

    /// For keys other than a seat, only the values that are not blank.
    fn variables(
        &self,
        sight: &Visible,
        zones: &BTreeMap<String, Zone>,
    ) -> BTreeMap<String, Value> {
        let (components, mut variables) = (self.components(), BTreeMap::new());
        let mut stores = Vec::from_iter(
            self.build
                .rules
                .stores
                .iter()
                .zip(&self.build.compiled.arrays)
                .enumerate(),
        );
        // Of two variables with one name, the first keeps the plain key.
        stores.sort_by_key(|(_, (store, _))| store.origin == Origin::LaterRelease);
        for (id, (store, array)) in stores
            .into_iter()
            .filter(|(_, (store, _))| !store.is_core && store.holds.is_none())
        {
            for index in 0..array.length(components) {
                let (id, keys, at) = (
                    StoreId::new(id),
                    array.keys_at(components, index),
                    index as Word,
                );
                let value = self.json(store.ty, &array.read(&self.engine, at));
                let is_blank = [
                    Value::Null,
                    false.into(),
                    0.into(),
                    Value::Array(Vec::new()),
                ]
                .contains(&value);
                // A key would name the hidden thing. What never changes about a card is known from
                // the rules.
                let is_unseen = |(&sort, &key): (&Sort, &Word)| {
                    self.is_unseen(sort, key, zones)
                        && (sort == Sort::Piece || self.build.rules.assigned.contains(&id))
                };
                if array.keys.iter().zip(&keys).any(is_unseen) {
                    continue;
                }
                if sight.reaches(id, keys.clone())
                    && (!is_blank || matches!(array.keys[..], [] | [Sort::Player]))
                {
                    let name = self.variable_name(id, &keys);
                    let rule = store
                        .site
                        .rule
                        .filter(|_| variables.contains_key(&name))
                        .map(|rule| format!(" in {}", components.rules[rule.index()].name));
                    variables.insert(name + &rule.unwrap_or_default(), value);
                }
            }
        }
        variables
    }

    fn json(&self, ty: Type, value: &TraceItem) -> Value {
        match (ty, value) {
            (Type::NUMBER, TraceItem::Word(number)) => (*number).into(),
            (Type::TRUTH, TraceItem::Word(truth)) => (*truth != 0).into(),
            (Type::One(_), TraceItem::Word(NONE)) => Value::Null,
            (Type::One(sort), TraceItem::Word(value)) => self.spell_value(sort, *value).into(),
            _ => self
                .members(value)
                .into_iter()
                .map(|member| self.json(Type::One(ty.sort()), &TraceItem::Word(member)))
                .collect(),
        }
    }
}
