//! Works out the terms that must be known before play, such as how many copies a pack has.

use super::Plan;
use crate::compile::ir::Node;
use crate::compile::lower::{Env, Lowerer};
use crate::model::{Problem, Site};
use crate::types::{Rules, Term};

/// Lowers a term without the optimiser, so that whether it is a constant is the same in every mode.
pub fn fold_constants(plan: &Plan, rules: &Rules, term: &Term) -> Node {
    let mut lowerer = Lowerer::unoptimised(rules, plan);
    lowerer.suspends = false;
    let env = Env::outside(&lowerer);
    lowerer.term(term, &env)
}

/// The problem with a term that did not fold to a constant.
pub fn not_constant(site: Site) -> Problem {
    Problem::at(site.span, "this must be known before play starts")
        .hint("use numbers, earlier options, and definitions made of those")
}
