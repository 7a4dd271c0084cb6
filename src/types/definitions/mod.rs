//! The second stage, which checks each declaration and the code in it.
//!
//! This file sets the order. A declaration that another needs sooner is checked on demand.
//!
//! - `packs`, `options`, `stores`, `defs` and `procedures` check the things that have names.
//! - `hooks`, `movement`, `spellings` and `whens` check what rules attach to the game.
//! - `action_groups` lets many actions share their hooks on `act`.
//! - `bodies` sets the order among procedures, hooks and defs, and `attaching` puts hooks in place.
//! - `probes` checks code from a test or the prompt.
//! - `annotations`, `parameters` and `notation` check the parts of a declaration's first line.

mod action_groups;
mod annotations;
mod attaching;
mod bodies;
mod defs;
mod hides;
mod hooks;
mod movement;
mod notation;
mod options;
mod packs;
mod parameters;
mod probes;
mod procedures;
mod shows;
mod spellings;
mod stores;
mod whens;

use super::Probe;
use super::checker::{Checked, Checker, Context, Within};
use crate::link::Member;
use crate::syntax::DeclarationKind;
pub use action_groups::Grouping;
pub use annotations::SORTS;
pub use hides::add_unknown_rules;
pub use hooks::WaivedRule;
pub use procedures::calls_previous;

impl Checker<'_> {
    /// Runs this stage.
    pub fn check_definitions(&mut self, probes: &[Probe]) {
        self.check_packs();
        self.check_options();
        self.check_stores();
        self.check_own_movements();
        for member in &self.set.members {
            let checked = self.check_standalone_member(member);
            self.report(checked);
        }
        self.check_bodies();
        self.gather_regions();

        let letters = self.refuse_shared_letters();
        self.report(letters);
        self.check_probes(probes);
    }

    /// Checks a member if it is one that nothing calls, and that waits for no parameter's type.
    fn check_standalone_member(&mut self, member: &Member) -> Checked<()> {
        self.frame = Context::new(member.scope, Within::Value);
        let site = self.site(member.declaration.span);
        match &member.declaration.kind {
            DeclarationKind::Movement(name, line) => {
                let movement = self.check_added_movement(name, line, member.scope)?;
                self.movements.push(movement);
            }
            DeclarationKind::When {
                condition,
                each,
                body,
            } => {
                let when = self.check_when(site, condition, each.as_ref(), body)?;
                self.whens.push(when);
            }
            DeclarationKind::Show(show) => {
                let show = self.check_show(site, show)?;
                self.shows.push(show);
            }
            DeclarationKind::Hide(hide) => self.check_hide(site, hide)?,
            _ => {}
        }
        Ok(())
    }
}
