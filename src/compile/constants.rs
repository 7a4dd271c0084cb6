//! What can be known of some rules without playing them.

use super::Settings;
use super::ir::{Node, var};
use super::lower::{Env, Lowerer};
use super::plan::Plan;
use crate::model::{Problem, Type};
use crate::types::{Rules, StoreId, When};

pub struct Constants<'r> {
    rules: &'r Rules,
    plan: Plan,
}

impl<'r> Constants<'r> {
    pub fn new(rules: &'r Rules, settings: &Settings) -> Result<Constants<'r>, Problem> {
        Ok(Constants {
            rules,
            plan: Plan::new(rules, settings)?,
        })
    }

    /// Whether a variable starts as the same constant for every key.
    pub fn is_constant_start(&self, id: StoreId) -> bool {
        self.rules.stores[id.index()].holds.is_none()
            && Lowerer::unoptimised(self.rules, &self.plan)
                .constant_start(id)
                .is_some()
    }

    /// Whether a `when` still reads `me` once its constants are worked out.
    pub fn reads_me(&self, when: &When) -> bool {
        let mut plain = Lowerer::unoptimised(self.rules, &self.plan);
        let me = plain.builder.fresh(Type::PLAYER);
        let mut env = Env::outside(&plain).as_seat(&var(me));
        let mut parts = Vec::<Node>::new();
        if let Some(each) = &when.each {
            let (_, source, inner) = plain.each(each, &env);
            parts.push(source);
            env = inner;
        }
        parts.push(plain.term(&when.condition, &env));
        parts.iter().any(|part| part.mentions(me))
    }
}
