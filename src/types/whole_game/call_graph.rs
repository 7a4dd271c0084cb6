//! Faults that show only along a chain of calls.
//!
//! - Only a piece's movement has a `here`. A def may use it, if only movements lead to that def.
//! - A lookahead (`afterwards`) cannot foresee an answer or a roll, so the action that it looks
//!   past must not lead to a question or to chance.

use std::collections::{HashMap, HashSet};

use crate::model::{Problem, Span};
use crate::types::checker::{Checker, Within};
use crate::types::{DefId, ProcedureId};

/// Something that can be called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CallGraphNode {
    Def(DefId),
    Procedure(ProcedureId),
}

/// A place in the text, and the code that it belongs to.
#[derive(Clone, Copy)]
struct Occurrence {
    within: Within,
    span: Span,
}

/// An `afterwards`, and the action that it looks past.
#[derive(Clone, Copy)]
struct LookaheadUse {
    action: ProcedureId,
    span: Span,
}

/// Who calls what, and where the things stand that not every caller may reach.
#[derive(Default)]
pub struct CallGraph {
    calls: HashMap<CallGraphNode, Vec<Occurrence>>,
    uses_of_here: Vec<Occurrence>,
    /// Every question, and every use of chance.
    unforeseeables: Vec<Occurrence>,
    /// The code that makes pieces.
    piece_makers: Vec<Within>,
    /// A question or chance in a value that each new piece starts with.
    unforeseeable_piece_start: Option<Span>,
    lookaheads: Vec<LookaheadUse>,
}

impl CallGraph {
    /// Notes a call.
    pub fn note_call(&mut self, caller: Within, callee: CallGraphNode, span: Span) {
        let calls = self.calls.entry(callee).or_default();
        calls.push(Occurrence {
            within: caller,
            span,
        });
    }

    /// Notes a use of `here`, whether it is written or implied.
    pub fn note_here(&mut self, within: Within, span: Span) {
        self.uses_of_here.push(Occurrence { within, span });
    }

    /// Notes code that makes a piece.
    pub fn note_piece_maker(&mut self, within: Within) {
        self.piece_makers.push(within);
    }

    /// Notes a question, or a use of chance.
    pub fn note_unforeseeable(&mut self, within: Within, span: Span) {
        self.unforeseeables.push(Occurrence { within, span });
    }

    /// Notes a lookahead past an action.
    pub fn note_lookahead(&mut self, action: ProcedureId, span: Span) {
        self.lookaheads.push(LookaheadUse { action, span });
    }

    /// Notes a variable that starts afresh for each piece that is made. Its starting value must
    /// have been checked.
    pub fn note_piece_variable(&mut self, declaration: Span) {
        let extent = declaration.start..declaration.end;
        let last_inside = self
            .unforeseeables
            .iter()
            .map(|occurrence| occurrence.span)
            .rfind(|span| span.file == declaration.file && extent.contains(&span.start));
        if last_inside.is_some() {
            self.unforeseeable_piece_start = last_inside;
        }
    }

    fn calls_of(&self, callee: CallGraphNode) -> &[Occurrence] {
        self.calls.get(&callee).map_or(&[], Vec::as_slice)
    }

    /// The places outside any movement or def that use `here`, or call a def which leads to it.
    fn misplaced_uses_of_here(&self) -> Vec<Span> {
        let mut misplaced = Vec::new();
        let mut visited = HashSet::new();
        let mut worklist = self.uses_of_here.clone();
        while let Some(Occurrence { within, span }) = worklist.pop() {
            match within {
                Within::Movement => {}
                Within::Def(id) => {
                    let is_new = visited.insert(id);
                    if is_new {
                        worklist.extend(self.calls_of(CallGraphNode::Def(id)));
                    }
                }
                Within::Ban(_)
                | Within::Procedure(_)
                | Within::SharedBan(_)
                | Within::SharedHook(_)
                | Within::Effects
                | Within::Value => {
                    misplaced.push(span);
                }
            }
        }
        misplaced
    }

    /// Each procedure that can lead to a question or to chance, with the place of one such cause.
    fn unforeseeable_procedures(
        &self,
        group_members: &[Vec<ProcedureId>],
    ) -> HashMap<ProcedureId, Span> {
        let mut worklist = self.unforeseeables.clone();
        if let Some(span) = self.unforeseeable_piece_start {
            for &within in &self.piece_makers {
                worklist.push(Occurrence { within, span });
            }
        }

        let mut causes = HashMap::new();
        let mut reached_groups = HashSet::new();
        while let Some(cause) = worklist.pop() {
            if let Within::SharedHook(group) = cause.within
                && reached_groups.insert(group)
            {
                for &action in &group_members[group.index()] {
                    worklist.push(Occurrence {
                        within: Within::Procedure(action),
                        span: cause.span,
                    });
                }
            }
            let Within::Procedure(id) = cause.within else {
                continue;
            };
            if causes.contains_key(&id) {
                continue;
            }
            causes.insert(id, cause.span);
            for call in self.calls_of(CallGraphNode::Procedure(id)) {
                worklist.push(Occurrence {
                    within: call.within,
                    span: cause.span,
                });
            }
        }
        causes
    }
}

impl Checker<'_> {
    /// Reports each `here` and each lookahead that a chain of calls makes wrong.
    pub(super) fn check_call_graph(&mut self) {
        self.report_misplaced_here();
        self.report_unforeseeable_lookaheads();
    }

    fn report_misplaced_here(&mut self) {
        for span in self.call_graph.misplaced_uses_of_here() {
            let message = "this starts from `here`, which only a piece's movement has";
            let hint = "say where to start, as in `step(forward, from: piece.cell)`";
            self.problems.push(Problem::at(span, message).hint(hint));
        }
    }

    fn report_unforeseeable_lookaheads(&mut self) {
        let mut causes = self
            .call_graph
            .unforeseeable_procedures(&self.grouping.members);
        let mut lookaheads = self.call_graph.lookaheads.clone();
        lookaheads.sort_by_key(|lookahead| lookahead.span);

        for lookahead in lookaheads {
            // The cause is removed, so that only the action's first `afterwards` is pointed out.
            let Some(cause) = causes.remove(&lookahead.action) else {
                continue;
            };
            let name = self.procedures[lookahead.action.index()].name();
            let message = format!(
                "a `{name}` cannot lead to a question or to chance, \
                 because a `forbid` looks at how it ends"
            );
            let hint = format!(
                "do this in `after end_turn` or a `when`, \
                 or make the choice part of the move with `extend {name}(...)`"
            );
            let problem = Problem::at(cause, message)
                .also(lookahead.span, "this must know how the move ends")
                .hint(hint);
            self.problems.push(problem);
        }
    }
}
