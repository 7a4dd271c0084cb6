//! Proves that the steps of a trial move are a plain move: the piece on one cell goes to another,
//! in place of any piece there, and nothing else happens.
//!
//! The steps are run on the little that matters of a position, once with a victim and once without.
//! Where they may do more, as for castling, the proof has the proviso that they do not.

use crate::compile::ir::{Node, NodeKind, Var, load, var};
use crate::compile::optimise::Builder;
use crate::model::NONE;

pub struct PlainMove<'m, 'a> {
    pub builder: &'m Builder<'a>,
    pub from: Var,
    pub to: Var,
}

/// What a value is known to be.
#[derive(Clone, Copy, PartialEq)]
enum MovePart {
    Origin,
    Target,
    MovingPiece,
    Victim,
    /// Something else that is not absent.
    Present,
    Absent,
}

/// How far the move has got.
struct MoveSoFar {
    is_victim_there: bool,
    has_changed: bool,
    has_moved: bool,
    named: Vec<(Var, Option<MovePart>)>,
    /// The values of the variables that were bound before anything changed.
    definitions: Vec<(Node, Node)>,
    provisos: Vec<Node>,
}

impl PlainMove<'_, '_> {
    /// What must hold beforehand for the steps to be a plain move, if they can be one.
    pub fn provisos_for(&self, steps: &Node) -> Option<Vec<Node>> {
        let mut provisos = Vec::new();
        for is_victim_there in [false, true] {
            let mut so_far = MoveSoFar {
                is_victim_there,
                has_changed: false,
                has_moved: false,
                named: vec![
                    (self.from, Some(MovePart::Origin)),
                    (self.to, Some(MovePart::Target)),
                ],
                definitions: Vec::new(),
                provisos,
            };
            self.run(steps, &mut so_far)?;
            provisos = so_far.has_moved.then_some(so_far.provisos)?;
        }
        Some(provisos)
    }

    /// Takes a condition to have some outcome, if it can be asked before the move instead.
    fn assume(&self, condition: &Node, outcome: bool, so_far: &mut MoveSoFar) -> Option<()> {
        let may_have_changed = so_far.has_changed && condition.effects.reads != 0;
        let mut proviso = self.builder.replace(condition, &so_far.definitions);
        let is_local = |&(name, _): &(Var, _)| proviso.mentions(name);
        if may_have_changed
            || !condition.effects.is_pure()
            || so_far.named[2..].iter().any(is_local)
        {
            return None;
        }
        if !outcome {
            proviso = self.builder.not(&proviso);
        }
        if !so_far.provisos.contains(&proviso) {
            so_far.provisos.push(proviso);
        }
        Some(())
    }

    /// Gives `None` if the step may do anything else.
    fn run(&self, step: &Node, so_far: &mut MoveSoFar) -> Option<()> {
        match (&step.kind, &step.children[..]) {
            (NodeKind::Sequence | NodeKind::At(_), steps) => {
                steps.iter().try_for_each(|step| self.run(step, so_far))
            }
            (&NodeKind::Let(name), [value, body]) if value.effects.is_pure() => {
                let part = self.part(value, so_far);
                so_far
                    .definitions
                    .retain(|(defined, _)| !defined.is_var(name));
                if !so_far.has_changed {
                    let definition = self.builder.replace(value, &so_far.definitions);
                    so_far.definitions.push((var(name), definition));
                }
                so_far.named.push((name, part));
                self.run(body, so_far)?;
                so_far
                    .definitions
                    .retain(|(defined, _)| !defined.is_var(name));
                so_far.named.pop().map(drop)
            }
            (NodeKind::If, [condition, then, otherwise]) => match self.holds(condition, so_far) {
                Some(true) => self.run(then, so_far),
                Some(false) => self.run(otherwise, so_far),
                None if then.is_nothing() || otherwise.is_nothing() => {
                    self.assume(condition, then.is_nothing(), so_far)
                }
                None => None,
            },
            (NodeKind::TrialRemove, [piece]) => {
                let is_victim = matches!(
                    self.part(piece, so_far)?,
                    MovePart::Victim | MovePart::Absent
                );
                so_far.is_victim_there &= self.part(piece, so_far)? != MovePart::Victim;
                so_far.has_changed = true;
                is_victim.then_some(())
            }
            (NodeKind::TrialPut, [piece, cell]) => {
                let parts = [self.part(piece, so_far)?, self.part(cell, so_far)?];
                so_far.has_changed = true;
                so_far.has_moved = true;
                (parts == [MovePart::MovingPiece, MovePart::Target] && !so_far.is_victim_there)
                    .then_some(())
            }
            _ => None,
        }
    }

    fn holds(&self, condition: &Node, so_far: &mut MoveSoFar) -> Option<bool> {
        match (&condition.kind, &condition.children[..]) {
            (NodeKind::Word(truth), _) => Some(*truth != 0),
            (NodeKind::If, [test, then, otherwise]) => {
                let taken = if self.holds(test, so_far)? {
                    then
                } else {
                    otherwise
                };
                self.holds(taken, so_far)
            }
            (NodeKind::Equal(_), [a, b]) => match (self.part(a, so_far)?, self.part(b, so_far)?) {
                (a, MovePart::Absent) => Some(a == MovePart::Absent),
                (MovePart::Origin, MovePart::Origin) => Some(true),
                _ => None,
            },
            (NodeKind::Contains, [cells, cell]) if *cells == load(self.builder.slots.empty) => {
                let is_target = self.part(cell, so_far)? == MovePart::Target;
                is_target.then_some(!so_far.is_victim_there && !so_far.has_moved)
            }
            _ => None,
        }
    }

    fn part(&self, value: &Node, so_far: &mut MoveSoFar) -> Option<MovePart> {
        let slots = self.builder.slots;
        match (&value.kind, &value.children[..]) {
            (NodeKind::Word(NONE), _) => Some(MovePart::Absent),
            (NodeKind::Word(_), _) => Some(MovePart::Present),
            // A rule that makes an exception puts its own case first.
            (NodeKind::If, [condition, _, usual]) => {
                let part = self.part(usual, so_far)?;
                self.assume(condition, false, so_far)?;
                Some(part)
            }
            (NodeKind::Var(name), _) => {
                so_far
                    .named
                    .iter()
                    .rev()
                    .find(|(named, _)| named == name)?
                    .1
            }
            (NodeKind::Table(values), [index]) => {
                let are_present = values[1..].iter().all(|value| value.word() != Some(NONE));
                (are_present && self.part(index, so_far)? != MovePart::Absent)
                    .then_some(MovePart::Present)
            }
            (&NodeKind::Load(array), [index]) if !so_far.has_moved => {
                match self.part(index, so_far)? {
                    MovePart::Origin if array == slots.occupant => Some(MovePart::MovingPiece),
                    MovePart::Target if array == slots.occupant && so_far.is_victim_there => {
                        Some(MovePart::Victim)
                    }
                    MovePart::Target if array == slots.occupant => Some(MovePart::Absent),
                    MovePart::MovingPiece if array == slots.cell_of => Some(MovePart::Origin),
                    MovePart::MovingPiece if array == slots.owner_of => Some(MovePart::Present),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
