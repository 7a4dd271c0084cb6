//! Working out expressions, and running a test's statements, in a game as it stands.

use super::{Build, Error, Game, Viewer};
use crate::compile::Note;
use crate::model::*;
use crate::syntax;
use crate::types::{CheckedProbe, Probe};
use crate::vm::Mark;

impl Game {
    /// The value of an expression in words. `me` is the viewer, who may not read others' secrets.
    pub(crate) fn evaluate(&self, text: &str, me: Option<Seat>, viewer: Viewer) -> Result<String, Error> {
        let mut set = (*self.build.set).clone();
        let file = set.sources.add(Source::new("(typed)", text));
        let expression = syntax::parse_expression(file, &set.sources.get(file).text)
            .map_err(|problem| Error::new(vec![problem], &set.sources))?;
        let mut twin = self.twin(Build::checked(set, &self.setup, &[Probe::Value(expression)])?);
        let viewer = self.eyes(viewer);
        let value = twin.probe(0, me, viewer)?.swap_remove(0);
        let CheckedProbe::Value(_, term, _) = &twin.build.rules.probes[0] else { return Ok(String::new()) };
        let (Type::One(Sort::Zone(item)), Mark::Word(zone)) = (term.ty, &value) else { return Ok(twin.value(term.ty, &value)) };
        let name = twin.components().name(Sort::Zone(item), *zone);
        Ok(match twin.view_of(viewer)?.zones.remove(&name) {
            Some(super::Zone::Seen(things)) if things.is_empty() => "nothing".into(),
            Some(super::Zone::Seen(things)) => listed(things.iter().rev(), "and"),
            Some(super::Zone::Hidden(count)) => {
                format!("{}, unseen", counted(count, &twin.components().type_name(Type::One(item.sort()))))
            }
            None => name,
        })
    }

    /// The values of one of the probes that this game was built with.
    pub(crate) fn probe(&mut self, index: usize, me: Option<Seat>, viewer: Viewer) -> Result<Vec<Mark>, Error> {
        let entry = self.build.compiled.host.probes[index];
        let (run, marks) = self.peek(me, viewer, |engine| engine.enter(entry, &[]));
        if let Some(seat) = viewer.filter(|_| marks.iter().any(|mark| matches!(mark, Mark::Peek))) {
            let problem =
                Problem::new(format!("that depends on something that {} may not see", self.components().seat_name(seat)));
            return Err(problem.hint("`--open` plays with everything face up").into());
        }
        run.map_err(|fault| self.build.fault(&fault))?;
        Ok(self.notes(marks).into_iter().filter(|noted| noted.note == Note::Value).flat_map(|noted| noted.values).collect())
    }

    /// Runs a probe that is a statement.
    pub(crate) fn run_probe(&mut self, index: usize) -> Result<(), Error> {
        let entry = self.build.compiled.host.probes[index];
        self.attempt(|engine| engine.enter(entry, &[])).map(drop)
    }
}
