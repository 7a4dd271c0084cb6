//! Answers questions about rules by folding their constants, without compiling or playing them.

use super::Settings;
use super::ir::var;
use super::lower::{Env, Lowerer};
use super::plan::Plan;
use crate::model::{Problem, Type};
use crate::types::{Rules, StoreId, When};

/// Rules whose options, cards and zones are settled, so that their constants can be folded.
pub struct Constants<'r> {
    rules: &'r Rules,
    plan: Plan,
}

impl<'r> Constants<'r> {
    /// Settles the rules, which fails if the settings do not suit them.
    pub fn new(rules: &'r Rules, settings: &Settings) -> Result<Constants<'r>, Problem> {
        let plan = Plan::new(rules, settings)?;
        Ok(Constants { rules, plan })
    }

    /// Whether a variable starts as the same constant for every key.
    pub fn is_constant_start(&self, id: StoreId) -> bool {
        let is_zone = self.rules.stores[id.index()].holds.is_some();
        if is_zone {
            return false;
        }
        let mut lowerer = Lowerer::unoptimised(self.rules, &self.plan);
        lowerer.constant_start(id).is_some()
    }

    /// Whether a `when` still reads `me` once its constants are folded.
    pub fn reads_me(&self, when: &When) -> bool {
        let mut lowerer = Lowerer::unoptimised(self.rules, &self.plan);
        let me = lowerer.builder.fresh(Type::PLAYER);
        let mut env = Env::outside(&lowerer).as_seat(&var(me));

        if let Some(iteration) = &when.each {
            let each = lowerer.iteration(iteration, &env);
            if each.source.mentions(me) {
                return true;
            }
            env = each.env;
        }
        lowerer.term(&when.condition, &env).mentions(me)
    }
}
