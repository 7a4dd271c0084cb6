//! `afterwards`: a value as it would be once the move that a ban is judging had been made.
//!
//! A full lookahead makes the move, works the value out, and goes back by copying the state. Where
//! only the pieces matter, a trial move is quicker: it is made in place, then undone.

use crate::compile::Purpose;
use crate::compile::ir::{Node, NodeKind, default_value, load, truth};
use crate::compile::lower::{Env, Lowerer};
use crate::model::Type;
use crate::types::{ProcedureId, Term};

impl Lowerer<'_> {
    /// A value after the move of `action` whose arguments `env` names.
    pub fn afterwards(&mut self, action: ProcedureId, term: &Term, env: &Env) -> Node {
        let mover = env.mover.as_ref().unwrap_or(&env.me);
        let the_move = self.move_to_look_past(action, term, env);
        // The lookahead sets `me` to the mover, but the value is still about the seat that asks.
        self.let_in(&env.me, Type::PLAYER, |lowerer, seat| {
            let value = lowerer.term(term, &env.as_seat(seat));
            lowerer.cheapest_lookahead(mover, &the_move, &value, term.ty)
        })
    }

    /// Builds `turn_continues = no; action(arguments); count the position`.
    fn move_to_look_past(&mut self, action: ProcedureId, term: &Term, env: &Env) -> Node {
        let mut arguments = Vec::new();
        for parameter in self.rules.procedures[action.index()].picked() {
            // What a `repeats` names is lowered outside its ban, where there are no arguments.
            let argument = env.get(parameter.local);
            arguments.push(argument.unwrap_or_else(|| default_value(parameter.ty)));
        }
        let make_move = self.call_procedure(action, arguments);
        let count = self.count_lookahead_position(term);
        // Whether the turn goes on is for this move to say.
        let reset = self.write(self.rules.core.turn_continues, &[], &truth(false));
        self.builder.sequence([reset, make_move, count])
    }

    /// The value after a move, by way of a trial move wherever one gives the same answer.
    fn cheapest_lookahead(&self, mover: &Node, the_move: &Node, value: &Node, ty: Type) -> Node {
        let builder = &self.builder;
        // Only a whole move shows every secret that it reads, which a tracing program must note.
        let allows_trials = builder.optimised && self.mode.purpose < Purpose::Tracing;
        let move_changes_mover = mover.effects.reads & the_move.effects.writes != 0;
        if !allows_trials || move_changes_mover {
            return self.full_lookahead(mover, the_move, value);
        }

        // A trial move cannot set `me`, so the mover is written in wherever `me` is read.
        let me = load(self.plan.slots.me);
        let movers_move = builder.replace(the_move, &[(me, mover.clone())]);
        if let Some(trial) = builder.trial_lookahead(&movers_move, value) {
            return trial;
        }
        // A trial move may still settle a condition's first tests, and so spare most lookaheads.
        if ty == Type::TRUTH
            && let Some(may_hold) = builder.trial_of_first_tests(&movers_move, value)
        {
            return builder.and(&may_hold, &self.full_lookahead(mover, the_move, value));
        }
        self.full_lookahead(mover, the_move, value)
    }

    /// Builds `lookahead { me = mover; the move } then value`.
    fn full_lookahead(&self, mover: &Node, the_move: &Node, value: &Node) -> Node {
        let set_me = self.builder.store(self.plan.slots.me, mover);
        let steps = self.builder.sequence([set_me, the_move.clone()]);
        let lookahead = NodeKind::Lookahead { is_trial: false };
        Node::new(lookahead, vec![steps, value.clone()])
    }
}
