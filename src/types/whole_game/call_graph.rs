//! Faults that show only along a chain of calls.

use std::collections::{HashMap, HashSet};

use crate::model::{Problem, Span};
use crate::types::checker::{Checker, Within};
use crate::types::{DefId, ProcedureId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Def(DefId),
    Procedure(ProcedureId),
}

#[derive(Default)]
pub struct Graph {
    callers: HashMap<Node, Vec<(Within, Span)>>,
    heres: Vec<(Within, Span)>,
    /// Questions and chance.
    unforeseeable: Vec<(Within, Span)>,
    /// Where pieces are made, and a question or chance in what a new piece starts with.
    makers: Vec<Within>,
    unforeseeable_piece: Option<Span>,
    imagined: Vec<(ProcedureId, Span)>,
}

impl Graph {
    pub fn call(&mut self, caller: Within, callee: Node, span: Span) {
        self.callers.entry(callee).or_default().push((caller, span));
    }

    pub fn here(&mut self, within: Within, span: Span) {
        self.heres.push((within, span));
    }

    pub fn makes_piece(&mut self, within: Within) {
        self.makers.push(within);
    }

    /// Notes a variable that starts afresh for each piece that is made.
    pub fn starts_piece(&mut self, value: Span) {
        let is_within =
            |span: &Span| span.file == value.file && (value.start..value.end).contains(&span.start);
        self.unforeseeable_piece = self
            .unforeseeable
            .iter()
            .map(|&(_, span)| span)
            .rfind(is_within)
            .or(self.unforeseeable_piece);
    }

    pub fn unforeseeable(&mut self, within: Within, span: Span) {
        self.unforeseeable.push((within, span));
    }

    pub fn imagine(&mut self, action: ProcedureId, span: Span) {
        self.imagined.push((action, span));
    }

    fn callers(&self, node: Node) -> impl Iterator<Item = (Within, Span)> {
        self.callers.get(&node).into_iter().flatten().copied()
    }
}

impl Checker<'_> {
    pub fn check_reach(&mut self) {
        self.check_here();
        self.check_afterwards();
    }

    fn check_here(&mut self) {
        let (mut open, mut seen) = (self.graph.heres.clone(), HashSet::new());
        while let Some((within, span)) = open.pop() {
            match within {
                Within::Movement => {}
                Within::Def(id) => open.extend(
                    self.graph
                        .callers(Node::Def(id))
                        .filter(|_| !seen.contains(&id)),
                ),
                _ => self.problems.push(
                    Problem::at(
                        span,
                        "this starts from `here`, which only a piece's movement has",
                    )
                    .hint("say where to start, as in `step(forward, from: piece.cell)`"),
                ),
            }
            if let Within::Def(id) = within {
                seen.insert(id);
            }
        }
    }

    fn check_afterwards(&mut self) {
        let mut open = self.graph.unforeseeable.clone();
        open.extend(
            self.graph
                .makers
                .iter()
                .filter_map(|&maker| Some((maker, self.graph.unforeseeable_piece?))),
        );
        let mut causes = HashMap::new();
        while let Some((within, cause)) = open.pop() {
            if let Within::Procedure(id) = within
                && !causes.contains_key(&id)
            {
                causes.insert(id, cause);
                open.extend(
                    self.graph
                        .callers(Node::Procedure(id))
                        .map(|(caller, _)| (caller, cause)),
                );
            }
        }
        // Only the first `afterwards` in the text is pointed out.
        let mut imagined = self.graph.imagined.clone();
        imagined.sort_by_key(|&(_, span)| span);
        for (action, span) in &imagined {
            if let Some(cause) = causes.remove(action) {
                let name = &self.procedures[action.index()].versions[0].0.name.text;
                self.problems.push(
                    Problem::at(
                        cause,
                        format!("a `{name}` cannot lead to a question or to chance, because a `forbid` looks at how it ends"),
                    )
                    .also(*span, "this must know how the move ends")
                    .hint(format!(
                        "do this in `after end_turn` or a `when`, or make the choice part of the move with `extend {name}(...)`"
                    )),
                );
            }
        }
    }
}
