//! Working out expressions, and running a test's statements, in a game as it stands.

use super::handover::hand_over;
use super::record::Carried;
use super::{Build, Driver, Error, Game, Record, Viewer};
use crate::compile::Note;
use crate::model::{Problem, Seat, Sort, Source, Type, counted, listed};
use crate::syntax;
use crate::types::{CheckedProbe, Probe};
use crate::vm::TraceItem;

impl Game {
    /// The value of an expression in words. `me` is the viewer, who may not read others' secrets.
    pub(crate) fn evaluate(
        &self,
        text: &str,
        me: Option<Seat>,
        viewer: Viewer,
    ) -> Result<String, Error> {
        let mut set = (*self.build.set).clone();
        let file = set.sources.add(Source::new("(typed)", text));
        let expression = syntax::parse_expression(file, &set.sources.get(file).text)
            .map_err(|problem| Error::new(vec![problem], &set.sources))?;
        let build = Build::checked(set, &self.setup, &[Probe::Value(expression)])?;
        let counts_positions = build.rules.repeats.len() > self.build.rules.repeats.len();
        let mut twin = if counts_positions {
            self.replayed_under(build, viewer)?
        } else {
            self.twin(build)
        };
        let viewer = self.eyes(viewer);
        let value = twin.probe(0, me, viewer)?.swap_remove(0);
        let CheckedProbe::Value(_, term, _) = &twin.build.rules.probes[0] else {
            return Ok(String::new());
        };
        let ty = term.ty;
        if let Some(seat) = viewer
            && ty.sort() == Sort::Piece
        {
            let zones = twin.view_of(viewer)?.zones;
            let pieces = if ty == Type::PIECE {
                vec![value.word()]
            } else {
                twin.members(&value)
            };
            if pieces
                .into_iter()
                .any(|piece| twin.is_unseen(Sort::Piece, piece, &zones))
            {
                return Err(self.secret_from(seat));
            }
        }
        let Type::One(Sort::Zone(item)) = ty else {
            return Ok(twin.value(ty, &value));
        };
        let TraceItem::Word(zone) = &value else {
            return Ok(twin.value(ty, &value));
        };
        let name = twin.components().name(Sort::Zone(item), *zone);
        Ok(match twin.view_of(viewer)?.zones.remove(&name) {
            Some(super::Zone::Seen(things)) if things.is_empty() => "nothing".into(),
            Some(super::Zone::Seen(things)) => listed(things.iter().rev(), "and"),
            Some(super::Zone::Hidden(count)) => {
                format!(
                    "{}, unseen",
                    counted(count, &twin.components().type_name(Type::One(item.sort())))
                )
            }
            None => name,
        })
    }

    /// This game played again under a build that has a `repeats` of its own, so that it has counted
    /// every position.
    fn replayed_under(&self, build: Build, viewer: Viewer) -> Result<Game, Error> {
        let named = build.rules.repeats[self.build.rules.repeats.len()..]
            .iter()
            .flat_map(|(_, terms)| terms);
        let uses = build.rules.uses(named, &[]);
        let names_secret = build
            .rules
            .store_ids()
            .any(|id| build.rules.stores[id.index()].seen_by.is_some() && uses.reads(id));
        if let Some(seat) = self.eyes(viewer)
            && names_secret
        {
            return Err(self.secret_from(seat));
        }

        let mut opening = self.record.clone();
        if self.record.carried.is_some() {
            let mut before = Driver::new(
                self.build.clone(),
                self.build.compiled.clone(),
                Record::default(),
            );
            before
                .rewind(&self.record)
                .map_err(|fault| self.build.fault(&fault))?;
            let mut after = build.compiled.new_engine();
            hand_over(&before.engine, &self.build, &mut after, &build)
                .map_err(|fault| build.fault(&fault))?;
            opening.carried = Some(Carried::of(&after));
        }
        let mut driver = Driver::new(build.clone(), build.compiled.clone(), Record::default());
        driver
            .replay(&opening)
            .map_err(|fault| build.fault(&fault))?;
        driver.engine.trace().clear();
        Ok(Game {
            engine: driver.engine,
            ..self.twin(build)
        })
    }

    fn secret_from(&self, seat: Seat) -> Error {
        let problem = Problem::new(format!(
            "that depends on something that {} may not see",
            self.components().seat_name(seat)
        ));
        problem
            .hint("`--open` plays with everything face up")
            .into()
    }

    /// The values of one of the probes that this game was built with.
    pub(crate) fn probe(
        &mut self,
        index: usize,
        me: Option<Seat>,
        viewer: Viewer,
    ) -> Result<Vec<TraceItem>, Error> {
        let entry = self.build.compiled.host.probes[index];
        let (run, marks) = self.peek(me, viewer, |engine| engine.enter(entry, &[]));
        if let Some(seat) = viewer.filter(|_| {
            marks
                .iter()
                .any(|mark| matches!(mark, TraceItem::SecretRead))
        }) {
            return Err(self.secret_from(seat));
        }
        run.map_err(|fault| self.build.fault(&fault))?;
        Ok(self
            .notes(marks)
            .into_iter()
            .filter(|noted| noted.note == Note::Value)
            .flat_map(|noted| noted.values)
            .collect())
    }

    /// Runs a probe that is a statement.
    pub(crate) fn run_probe(&mut self, index: usize) -> Result<(), Error> {
        let entry = self.build.compiled.host.probes[index];
        self.attempt(|engine| engine.enter(entry, &[])).map(drop)
    }
}
