//! Carries an act over to other rules, which may number their actions and values otherwise.

use crate::game::{Act, Driver};
use crate::model::{ActionId, NONE, Sort, Type, Word};
use crate::vm::RunResult;

/// The act with the same names under other rules, as those rules judge it, unless it is no move there.
pub fn renamed(act: &Act, from: &Driver, to: &mut Driver) -> RunResult<Option<Act>> {
    let Some(act) = with_same_names(act, from, to) else {
        return Ok(None);
    };
    let mut act = to.translated(&act)?;
    // Judging a move takes its texts on trust, so a move with texts must be on offer.
    if !act.texts.is_empty() && !act.is_answer() {
        let attempts = to.offered(act.seat, to.compiled.host.attempts)?;
        if to.compiled.host.attempts.is_some() && !attempts.contains(&act.chosen) {
            return Ok(None);
        }
    }
    act.chosen = to.fitted(act.seat, act.chosen);
    let deed = to.judge(act.seat, &act.chosen, drop)?;
    Ok(deed.map(|deed| to.act(act.seat, deed, act.chosen)))
}

fn with_same_names(act: &Act, from: &Driver, to: &Driver) -> Option<Act> {
    let mut renamed = act.clone();
    if let Some(action) = act.chosen.action {
        let name = &from.components().actions[action.index()];
        let index = to.components().actions.iter().position(|own| own == name)?;
        renamed.chosen.action = Some(ActionId::new(index));
    }

    // Only the question that waits says what type an answer has.
    let types: Vec<Type> = to.types_of(&renamed.chosen).collect();
    let is_alike = match act.chosen.action {
        Some(_) => from.types_of(&act.chosen).eq(types.iter().copied()),
        None => !types.is_empty(),
    };
    if !is_alike || act.seat.index() >= to.components().players.len() {
        return None;
    }
    for (index, ty) in types.into_iter().enumerate() {
        if let Type::One(sort) = ty {
            renamed.chosen.arguments[index] =
                same_value(sort, act.chosen.arguments[index], from, to)?;
        } else {
            for thing in &mut renamed.several.as_mut()?.1 {
                *thing = same_value(ty.sort(), *thing, from, to)?;
            }
        }
    }
    Some(renamed)
}

/// A piece has no name, and keeps its number.
fn same_value(sort: Sort, value: Word, from: &Driver, to: &Driver) -> Option<Word> {
    if value == NONE || matches!(sort, Sort::Number | Sort::Text | Sort::Piece) {
        return Some(value);
    }
    // An enumeration that only the other rules have has no names here.
    if let Sort::Enum(id) = sort
        && id.index() >= from.components().enums.len()
    {
        return None;
    }
    let name = from.components().name(sort, value);
    if to.components().name(sort, value) == name {
        return Some(value);
    }
    to.components().value_named(sort, &name)
}
