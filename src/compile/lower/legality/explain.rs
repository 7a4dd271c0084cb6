//! The code that tells the host why a move is not legal.
//!
//! ```text
//! if the first argument is out of range { note that }
//! else if the second argument is out of range { note that }
//! else { note each ban that forbids the move }
//! ```

use super::{BanNotes, Pick, picked_values};
use crate::compile::Note;
use crate::compile::ir::{Node, load, nothing, truth, var};
use crate::compile::lower::Lowerer;
use crate::model::Type;
use crate::types::{Fold, ProcedureId, Role};

impl Lowerer<'_> {
    /// Notes the first of the host's arguments that is out of range, or else every ban that
    /// forbids `me` the move.
    pub fn explain(&mut self, id: ProcedureId) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let me = load(self.plan.slots.me);
        let picks = self.picks(id, &me);

        let mut body = self.note_bans(id, &picked_values(&picks), &me);
        for (index, pick) in picks.iter().enumerate().rev() {
            // No range is checked for a text, since one that is typed has none.
            if pick.name.ty == Type::TEXT {
                continue;
            }
            let note = self.note(Note::OutOfRange(index), &[]);
            let mut is_in_range = self.is_pick_in_range(pick);
            // The moves were listed, so a range that faults belongs to an action that a ban has
            // ruled out.
            if procedure.role == Role::Action {
                is_in_range = self.builder.catching(&is_in_range, &truth(true));
            }
            body = self.builder.if_else(&is_in_range, &body, &note);
        }

        let body = self.bind_picks_to_host_arguments(&picks, &body);
        self.located(procedure.site, &body)
    }

    /// Builds `if guard { any option in range: option == name } else { name == none }`.
    fn is_pick_in_range(&self, pick: &Pick) -> Node {
        let builder = &self.builder;
        let value = var(pick.name);
        let option = builder.fresh(pick.name.ty);
        let is_it = builder.equal(&var(option), &value);
        let is_an_option = builder.fold_of(Fold::Any, option, &pick.range, &truth(true), &is_it);
        builder.if_else(&pick.guard, &is_an_option, &builder.is_none(&value))
    }

    /// Notes each ban whose condition holds, then the waivers that lift it, or else that it stands.
    fn note_bans(&mut self, id: ProcedureId, arguments: &[Node], me: &Node) -> Node {
        let procedure = &self.rules.procedures[id.index()];
        let is_suspended = self.is_action_suspended(procedure);
        let note = self.note(Note::Banned(procedure.site), &[]);
        let mut steps = vec![self.builder.when(&is_suspended, &note)];

        for ban in &procedure.bans {
            let forbids = self.ban_forbids(procedure, ban, arguments, me, BanNotes::Coverage);
            // Listing the moves has already met any fault that counts.
            let forbids = self.builder.catching(&forbids, &truth(false));
            let note = self.note(Note::Banned(ban.site), &[]);
            steps.push(self.located(ban.site, &self.builder.when(&forbids, &note)));
        }

        // Asides are listed only when they are asked for, so their faults are met here.
        if procedure.role == Role::Aside {
            steps.push(self.meet_faults_of_bans(id, arguments, me));
        }
        self.builder.sequence(steps)
    }

    /// Asks the bans about a move as listing it would, only for the faults that this meets.
    fn meet_faults_of_bans(&mut self, id: ProcedureId, arguments: &[Node], me: &Node) -> Node {
        let conditions = self.ban_conditions(id, arguments, me);
        let builder = &self.builder;
        let safe_tests: Vec<_> = conditions
            .safe
            .iter()
            .map(|(_, test)| test.clone())
            .collect();
        let safe = builder.all(&safe_tests);
        let is_legal = builder.and(&safe, &conditions.risky(builder));
        builder.when(&is_legal, &nothing())
    }
}
