//! The builder, with a constructor for each common node. Every constructor simplifies.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::arithmetic::{simplify_add, simplify_subtract, simplify_table};
use super::control::{flatten_sequence, simplify_at, simplify_store};
use super::folds::FoldLoop;
use super::tables::{ENTRY_BUDGET, EVALUATION_BUDGET};
use crate::compile::ir::{
    Node, NodeKind, Slot, Var, empty_set, load, nothing, set, truth, var, word,
};
use crate::compile::lower::FunctionId;
use crate::compile::plan::{EngineSlots, Plan};
use crate::model::{Bits, Components, NONE, Offset, Sort, Type};
use crate::types::Fold;
use crate::vm::{Heap, Routine};

/// How many nodes inlining and unrolling may copy in all, so that no file makes the IR grow
/// without end.
const COPY_BUDGET: usize = 400_000;

/// Makes the nodes of one program.
pub struct Builder<'a> {
    pub(super) plan: &'a Plan,
    pub components: &'a Components,
    pub slots: &'a EngineSlots,
    /// Whether every rule is used. An unoptimised builder does little more than fold constants.
    pub optimised: bool,
    /// The function that does the work of `NodeKind::Attackers`, in a game in which not every
    /// attack is a fixed pattern.
    pub attackers: Cell<Option<FunctionId>>,
    /// Whether each leap that has been asked about is a shift for every seat.
    pub(super) known_shifts: RefCell<FxHashMap<Offset, bool>>,
    next_var_id: Cell<u32>,
    /// What is left of `COPY_BUDGET`.
    budget: Cell<usize>,
    /// What is left of the budgets for tables.
    pub(super) evaluation_budget: Cell<usize>,
    pub(super) entry_budget: Cell<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(plan: &'a Plan, optimised: bool) -> Builder<'a> {
        Builder {
            plan,
            components: &plan.components,
            slots: &plan.slots,
            optimised,
            attackers: Cell::new(None),
            known_shifts: RefCell::default(),
            next_var_id: Cell::new(0),
            budget: Cell::new(COPY_BUDGET),
            evaluation_budget: Cell::new(EVALUATION_BUDGET),
            entry_budget: Cell::new(ENTRY_BUDGET),
        }
    }

    /// A variable that no node uses yet.
    pub fn fresh(&self, ty: Type) -> Var {
        let id = self.next_var_id.get();
        self.next_var_id.set(id + 1);
        Var { id, ty }
    }

    /// Spends the budget for copying some nodes, if enough is left, and says whether it did.
    pub fn afford(&self, nodes: usize) -> bool {
        let Some(left) = self.budget.get().checked_sub(nodes) else {
            return false;
        };
        self.budget.set(left);
        true
    }

    /// Makes a node, or a simpler one that means the same.
    pub fn make(&self, kind: NodeKind, children: Vec<Node>) -> Node {
        match self.simplify(&kind, &children) {
            Some(simpler) => simpler,
            None => Node::new(kind, children),
        }
    }

    /// Tries the rewrite rules for one kind of node.
    fn simplify(&self, kind: &NodeKind, children: &[Node]) -> Option<Node> {
        match (kind, children) {
            (NodeKind::Add, [a, b]) => simplify_add(a, b),
            (NodeKind::Subtract, [a, b]) => simplify_subtract(a, b),
            (NodeKind::Less, [a, b]) => self.simplify_less(a, b),
            (&NodeKind::Equal(size), [a, b]) => self.simplify_equal(size, a, b),
            (NodeKind::Table(values), [index]) => simplify_table(values, index),
            (&NodeKind::Routine(routine), _) => self.simplify_routine(routine, children),

            (NodeKind::If, [condition, then, otherwise]) => {
                self.simplify_if(condition, then, otherwise)
            }
            (&NodeKind::Let(name), [value, body]) => self.simplify_let(name, value, body),
            (NodeKind::Sequence, _) => Some(flatten_sequence(children)),
            (&NodeKind::Store(slot), [value]) => simplify_store(slot, value),
            (&NodeKind::At(site), [inner]) => simplify_at(site, inner),
            // catch(v, otherwise)  =>  v, if v cannot fault
            (NodeKind::Catch, [value, _]) if !value.effects.is_risky() => Some(value.clone()),

            // spread({}, more)  =>  {}
            (NodeKind::Spread(_), [start, _]) if start.is_empty_set() => Some(start.clone()),
            // a + {}  =>  a, even if a may fault
            (NodeKind::Union, [set, none] | [none, set]) if none.is_empty_set() => {
                Some(set.clone())
            }
            // while no { body }  =>  nothing
            (NodeKind::While, [condition, _]) if condition.is_false() => Some(nothing()),
            (&NodeKind::For(member), [source, body]) => self.simplify_for(member, source, body),
            (&NodeKind::Fold(fold, member), [source, guard, value]) => {
                self.simplify_fold(FoldLoop {
                    fold,
                    member,
                    source,
                    guard,
                    value,
                })
            }

            _ => self.simplify_sets(kind, children),
        }
    }

    /// Makes a node from borrowed children.
    pub fn op<const N: usize>(&self, kind: NodeKind, children: [&Node; N]) -> Node {
        self.make(kind, children.map(Node::clone).into())
    }

    /// Runs one of the machine's routines.
    pub fn routine<const N: usize>(&self, routine: Routine, arguments: [&Node; N]) -> Node {
        self.op(NodeKind::Routine(routine), arguments)
    }

    /// The sum of two numbers, which faults on overflow.
    pub fn add(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Add, [a, b])
    }

    /// Joins many nodes in a balanced tree, keeping their order. `neutral` stands for no nodes.
    pub fn join(
        &self,
        nodes: &[Node],
        neutral: Node,
        join: fn(&Self, &Node, &Node) -> Node,
    ) -> Node {
        match nodes {
            [] => neutral,
            [only] => only.clone(),
            _ => {
                let (front, back) = nodes.split_at(nodes.len() / 2);
                let front = self.join(front, neutral.clone(), join);
                let back = self.join(back, neutral, join);
                join(self, &front, &back)
            }
        }
    }
}

/// State and tables.
impl Builder<'_> {
    /// Reads an entry of an array.
    pub fn load_at(&self, array: Slot, index: &Node) -> Node {
        self.op(NodeKind::Load(array), [index])
    }

    /// Writes a slot that is not an array.
    pub fn store(&self, slot: Slot, value: &Node) -> Node {
        self.op(NodeKind::Store(slot), [value])
    }

    /// Looks an index up among constants, of which the first is for an absent index.
    pub fn table(&self, values: impl IntoIterator<Item = Node>, index: &Node) -> Node {
        let values = values.into_iter().collect();
        self.op(NodeKind::Table(values), [index])
    }

    /// Looks an index up among constant sets. An absent index gives the empty set.
    pub fn table_of_sets(&self, sets: &[Bits], index: &Node) -> Node {
        let mut values = vec![empty_set()];
        values.extend(sets.iter().copied().map(set));
        self.table(values, index)
    }
}

/// Control flow.
impl Builder<'_> {
    /// Runs steps in order, and gives the value of the last if it has one.
    pub fn sequence(&self, steps: impl IntoIterator<Item = Node>) -> Node {
        self.make(NodeKind::Sequence, steps.into_iter().collect())
    }

    pub fn if_else(&self, condition: &Node, then: &Node, otherwise: &Node) -> Node {
        self.op(NodeKind::If, [condition, then, otherwise])
    }

    /// Runs a statement only if a condition holds.
    pub fn when(&self, condition: &Node, then: &Node) -> Node {
        self.if_else(condition, then, &nothing())
    }

    /// The value, or `otherwise` where working it out is a fault.
    pub fn catching(&self, value: &Node, otherwise: &Node) -> Node {
        self.op(NodeKind::Catch, [value, otherwise])
    }

    /// Works a value out once, for `body` to use as often as it likes.
    pub fn let_in(&self, value: &Node, ty: Type, body: impl FnOnce(&Node) -> Node) -> Node {
        if value.is_constant() {
            return body(value);
        }
        let name = self.fresh(ty);
        let body = body(&var(name));
        self.op(NodeKind::Let(name), [value, &body])
    }

    /// Folds `value` over the members of `source` that pass `guard`.
    pub fn fold_of(
        &self,
        fold: Fold,
        member: Var,
        source: &Node,
        guard: &Node,
        value: &Node,
    ) -> Node {
        self.op(NodeKind::Fold(fold, member), [source, guard, value])
    }

    /// The set of the members of `source` that pass `test`.
    pub fn filter(&self, member: Var, source: &Node, test: &Node) -> Node {
        let itself = self.singleton(&var(member));
        self.fold_of(Fold::Union, member, source, test, &itself)
    }
}

/// Conditions.
impl Builder<'_> {
    pub fn not(&self, condition: &Node) -> Node {
        self.if_else(condition, &truth(false), &truth(true))
    }

    /// Whether both conditions hold. The second is asked only if the first holds.
    pub fn and(&self, a: &Node, b: &Node) -> Node {
        self.if_else(a, b, &truth(false))
    }

    /// Whether either condition holds. The second is asked only if the first fails.
    pub fn or(&self, a: &Node, b: &Node) -> Node {
        self.if_else(a, &truth(true), b)
    }

    /// Whether every condition holds, asked in order.
    pub fn all(&self, conditions: &[Node]) -> Node {
        self.join(conditions, truth(true), Self::and)
    }

    /// Whether some condition holds, asked in order.
    pub fn any_of(&self, conditions: &[Node]) -> Node {
        self.join(conditions, truth(false), Self::or)
    }

    /// Whether two words are equal.
    pub fn equal(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Equal(0), [a, b])
    }

    /// Whether two values of any type are the very same. Each may be worked out twice.
    pub fn identical(&self, a: &Node, b: &Node, ty: Type) -> Node {
        if !ty.is_set() {
            return self.equal(a, b);
        }
        let only_in_a = self.difference(a, b);
        let only_in_b = self.difference(b, a);
        let differ = self.any(&self.union(&only_in_a, &only_in_b));
        self.not(&differ)
    }

    /// Whether a value is absent.
    pub fn is_none(&self, value: &Node) -> Node {
        self.equal(value, &word(NONE))
    }

    /// Whether a value is not absent.
    pub fn is_present(&self, value: &Node) -> Node {
        self.not(&self.is_none(value))
    }

    /// Whether a set or a list has any member.
    pub fn has_members(&self, collection: &Node, ty: Type) -> Node {
        if ty.is_set() {
            return self.any(collection);
        }
        let is_empty = self.equal(collection, &word(Heap::EMPTY_LIST));
        self.not(&is_empty)
    }
}

/// Sets.
impl Builder<'_> {
    /// The set of every value of a sort that the game has.
    pub fn every(&self, sort: Sort) -> Node {
        set(self.components.every(sort))
    }

    pub fn union(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Union, [a, b])
    }

    pub fn intersection(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Intersection, [a, b])
    }

    pub fn difference(&self, a: &Node, b: &Node) -> Node {
        self.op(NodeKind::Difference, [a, b])
    }

    /// The set of one member, which is empty if that member is absent.
    pub fn singleton(&self, member: &Node) -> Node {
        self.op(NodeKind::Singleton, [member])
    }

    pub fn contains(&self, members: &Node, member: &Node) -> Node {
        self.op(NodeKind::Contains, [members, member])
    }

    /// Whether a set has any member.
    pub fn any(&self, members: &Node) -> Node {
        self.op(NodeKind::Any, [members])
    }

    /// The union of an array's sets, over a set of indices.
    pub fn gather(&self, array: Slot, indices: &Node) -> Node {
        self.op(NodeKind::Gather(array), [indices])
    }

    /// The pieces that stand on some cells.
    pub fn pieces_on(&self, cells: &Node) -> Node {
        self.op(NodeKind::PiecesOn, [cells])
    }

    /// The cells of `among` on which one of `pieces` stands.
    pub fn cells_of(&self, pieces: &Node, among: &Node) -> Node {
        self.op(NodeKind::CellsOf, [pieces, among])
    }

    /// The members of `cells` on which a piece stands.
    pub fn occupied(&self, cells: &Node) -> Node {
        self.intersection(cells, &load(self.slots.occupied))
    }
}
