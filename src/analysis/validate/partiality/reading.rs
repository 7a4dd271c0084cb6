//! Reads the rules for lines that tell one seat from the others, such as `if me == p1`.

use std::collections::HashSet;

use crate::game::Game;
use crate::model::{NONE, Site, Sort, Type};
use crate::types::{
    Builtin, DefId, Fold, Fragment, Iteration, Rules, StepKind, Term, TermKind, TermSearch,
};

/// The first of some lines that singles out a seat, and a clause that says how it does.
pub fn find_singling_out(game: &Game, lines: &[Fragment]) -> Option<(Site, String)> {
    let mut followed = HashSet::new();
    for line in lines {
        for term in &line.terms {
            if let Some(how) = search_term(game, term, &mut followed) {
                return Some((line.site, how));
            }
        }
    }
    None
}

/// Looks through a term, and through the definitions that it uses but for those already `followed`.
fn search_term(game: &Game, term: &Term, followed: &mut HashSet<DefId>) -> Option<String> {
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        if let Some(how) = how_it_singles_out(game, term) {
            return Some(how);
        }
        match &*term.kind {
            // How far apart two players sit is the same from any seat, so the two numbers are
            // passed over, and only the players are looked at.
            TermKind::Builtin(Builtin::Subtract, sides) if sides.iter().all(is_seat_number) => {
                pending.extend(sides.iter().flat_map(Term::children));
            }
            TermKind::Call(id, _) => {
                let is_new = followed.insert(*id);
                if is_new {
                    pending.extend(game.build().rules.versions(*id).map(|def| &def.body));
                }
                pending.extend(term.children());
            }
            _ => pending.extend(term.children()),
        }
    }
    None
}

/// How a term itself, leaving its children aside, tells one seat from the others.
fn how_it_singles_out(game: &Game, term: &Term) -> Option<String> {
    if is_seat_number(term) {
        return Some("it goes by the number of a seat".into());
    }
    if reads_seat_name(&game.build().rules, term) {
        return Some("it goes by the name of a seat".into());
    }
    if is_first_player(term) {
        let first = game.seats()[0];
        return Some(format!(
            "it singles out {first}, who is the first of the players"
        ));
    }
    if let TermKind::Word(seat) = *term.kind
        && term.ty == Type::PLAYER
        && seat != NONE
    {
        return Some(format!("it singles out {}", game.seats()[seat as usize]));
    }
    None
}

/// Whether a term is the `position` of a player.
fn is_seat_number(term: &Term) -> bool {
    match &*term.kind {
        TermKind::Builtin(Builtin::Position, arguments) => arguments[0].ty == Type::PLAYER,
        _ => false,
    }
}

/// Whether a term is the `first` of all the players, with no condition and no place to start from.
fn is_first_player(term: &Term) -> bool {
    let TermKind::Fold {
        fold: Fold::First,
        each,
        guard: None,
        ..
    } = &*term.kind
    else {
        return false;
    };
    is_in_seat_order(each) && matches!(*each.source.kind, TermKind::Every)
}

/// Whether a term tests the name of a seat, as `"{me}" == "p1"` does. It is fair to compare a name
/// with another name, or with what a player has said.
fn reads_seat_name(rules: &Rules, term: &Term) -> bool {
    let TermKind::Builtin(Builtin::Equal | Builtin::Contains | Builtin::NumbersIn, texts) =
        &*term.kind
    else {
        return false;
    };
    let names = texts.iter().filter(|text| has_seat_name(text)).count();
    if names != 1 {
        return false;
    }
    let mut terms = texts.iter().flat_map(Term::all);
    !terms.any(|term| is_spoken(rules, term))
}

/// Whether a term is a text with a player in one of its holes.
fn has_seat_name(term: &Term) -> bool {
    match &*term.kind {
        TermKind::Text(_, holes) => holes.iter().any(|hole| hole.ty.sort() == Sort::Player),
        _ => false,
    }
}

/// Whether a term is something that a player has said: a text that is a parameter of an action.
fn is_spoken(rules: &Rules, term: &Term) -> bool {
    let TermKind::Local(local) = *term.kind else {
        return false;
    };
    if term.ty != Type::TEXT {
        return false;
    }
    rules
        .procedures
        .iter()
        .filter(|procedure| procedure.action.is_some())
        .flat_map(|action| &action.parameters)
        .any(|parameter| parameter.local == local)
}

/// Whether a line goes through some players from the first seat, in a way that may depend on that.
pub fn goes_through_seats_in_order(folds: &TermSearch, line: &Fragment) -> bool {
    if let Some(StepKind::For(iteration, _)) = line.step
        && is_in_seat_order(iteration)
    {
        return true;
    }
    line.terms.iter().any(|term| folds.is_found_from(term))
}

/// Of the folds, only `first` and a list give a result that depends on the order.
pub fn is_fold_in_seat_order(term: &Term) -> bool {
    match &*term.kind {
        TermKind::Fold {
            fold: Fold::First | Fold::Gather,
            each,
            ..
        } => is_in_seat_order(each),
        _ => false,
    }
}

/// Whether an iteration goes through a set of players, and has no `starting with`.
fn is_in_seat_order(iteration: &Iteration) -> bool {
    iteration.source.ty == Type::PLAYERS && iteration.first.is_none()
}
