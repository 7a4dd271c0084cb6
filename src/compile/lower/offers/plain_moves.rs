//! Proves that the steps of a trial move are a plain move: the piece on one cell goes to another,
//! in place of any piece there, and nothing else happens.
//!
//! The steps are run on the little that matters of a position, once with a victim and once without.

use crate::compile::ir::{Node, NodeKind, Var, load};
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
    has_moved: bool,
    named: Vec<(Var, Option<MovePart>)>,
}

impl PlainMove<'_, '_> {
    pub fn is_all_done_by(&self, steps: &Node) -> bool {
        [false, true].into_iter().all(|is_victim_there| {
            let mut so_far = MoveSoFar {
                is_victim_there,
                has_moved: false,
                named: vec![
                    (self.from, Some(MovePart::Origin)),
                    (self.to, Some(MovePart::Target)),
                ],
            };
            self.run(steps, &mut so_far).is_some() && so_far.has_moved
        })
    }

    /// Gives `None` if the step may do anything else.
    fn run(&self, step: &Node, so_far: &mut MoveSoFar) -> Option<()> {
        match (&step.kind, &step.children[..]) {
            (NodeKind::Sequence | NodeKind::At(_), steps) => {
                steps.iter().try_for_each(|step| self.run(step, so_far))
            }
            (&NodeKind::Let(name), [value, body]) if value.effects.is_pure() => {
                so_far.named.push((name, self.part(value, so_far)));
                self.run(body, so_far)?;
                so_far.named.pop().map(drop)
            }
            (NodeKind::If, [condition, then, otherwise]) => {
                let taken = if self.holds(condition, so_far)? {
                    then
                } else {
                    otherwise
                };
                self.run(taken, so_far)
            }
            (NodeKind::TrialRemove, [piece]) => {
                let is_victim = matches!(
                    self.part(piece, so_far)?,
                    MovePart::Victim | MovePart::Absent
                );
                so_far.is_victim_there &= self.part(piece, so_far)? != MovePart::Victim;
                is_victim.then_some(())
            }
            (NodeKind::TrialPut, [piece, cell]) => {
                let parts = [self.part(piece, so_far)?, self.part(cell, so_far)?];
                so_far.has_moved = true;
                (parts == [MovePart::MovingPiece, MovePart::Target] && !so_far.is_victim_there)
                    .then_some(())
            }
            _ => None,
        }
    }

    fn holds(&self, condition: &Node, so_far: &MoveSoFar) -> Option<bool> {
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

    fn part(&self, value: &Node, so_far: &MoveSoFar) -> Option<MovePart> {
        let slots = self.builder.slots;
        match (&value.kind, &value.children[..]) {
            (NodeKind::Word(NONE), _) => Some(MovePart::Absent),
            (NodeKind::Word(_), _) => Some(MovePart::Present),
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
