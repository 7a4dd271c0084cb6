//! Lines of movement: those in a piece's own declaration, and those that rules add to it.

use crate::link::{Member, Scope};
use crate::model::{KindId, Sort, Type};
use crate::syntax::{MovementDecl, Name};
use crate::types::checker::{Checked, Checker, Class, Context, Meaning, Within};
use crate::types::{Movement, Rules};

impl Checker<'_> {
    /// Checks the lines in the newest declaration of every kind.
    pub(super) fn check_own_movements(&mut self) {
        for kind in (0..self.kinds.len()).map(KindId::new) {
            let piece = self.kinds[kind.index()];
            for line in &piece.syntax.movements {
                let checked = self.check_own_movement(kind, line, piece.member);
                if let Some(movement) = self.report(checked) {
                    self.movements.push(movement);
                }
            }
        }
    }

    /// Checks a line in the declaration of a kind. The line belongs to the kind, and not to any
    /// rule that the declaration stands in.
    pub fn check_own_movement(
        &mut self,
        kind: KindId,
        line: &MovementDecl,
        member: &Member,
    ) -> Checked<Movement> {
        let scope = Scope {
            rule: None,
            ..member.scope
        };
        self.check_movement_line(Some(kind), line, scope)
    }

    /// Checks a line that is added to `name`. That is one kind, or `piece` for every kind, or a def
    /// that gives some kinds.
    pub(super) fn check_added_movement(
        &mut self,
        name: &Name,
        line: &MovementDecl,
        scope: Scope,
    ) -> Checked<Movement> {
        if let Some(symbol) = self.lookup_class(name, Class::Kind)?
            && let Meaning::Kind(kind) = symbol.meaning
        {
            return self.check_movement_line(Some(kind), line, scope);
        }
        if name.text == "piece" {
            return self.check_movement_line(None, line, scope);
        }
        if self.callable(name, 0)?.is_none() {
            let problem = self.unknown_name(name, "piece", |class| class == Class::Kind);
            return Err(problem.into());
        }

        let set_of_kinds = Type::Set(Sort::Kind);
        let kinds = self.call(name, &[], Some(set_of_kinds))?;
        let kinds = self.convert(kinds, set_of_kinds, name.span)?;
        let mut movement = self.check_movement_line(None, line, scope)?;
        movement.among = Some(kinds);
        Ok(movement)
    }

    fn check_movement_line(
        &mut self,
        kind: Option<KindId>,
        line: &MovementDecl,
        scope: Scope,
    ) -> Checked<Movement> {
        self.frame = Context::new(scope, Within::Movement);
        self.frame.locals.push("piece", Rules::mover());
        let cells = self.check(&line.cells, Type::CELLS)?;
        let guard = self.guard(&line.guard)?;
        Ok(Movement {
            site: self.site(line.span),
            kind,
            verb: line.verb,
            cells,
            guard,
            among: None,
            is_fallback: false,
        })
    }
}
