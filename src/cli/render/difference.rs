//! What `diff` has found, as text.

use houserules::analysis::{Aspect, Comparison, Culprit};
use houserules::words::{counted, wrapped};

use crate::cli::arguments::Chosen;

/// The comparison of two games, with its moves fitted to a width.
pub fn comparison_text(comparison: &Comparison, sides: &[Chosen; 2], width: usize) -> String {
    let games = counted(comparison.games as usize, "game");
    let moves = counted(comparison.moves as usize, "move");
    let tried = format!("{games} ({moves})");
    let Some(difference) = &comparison.difference else {
        return format!(
            "No difference in {tried}, steered to the edges of the rules.\n\
             That is a sample, and not a proof: `--games N` tries more."
        );
    };

    let [a, b] = sides;
    let mut text = format!("A is {}, and B is {}.\n\n", a.label(), b.label());
    if let Some(test) = &difference.replay.test {
        text += &format!("This game starts where a test does ({test}).\n");
    }
    text += &what_differs(difference.aspect, &tried);
    text += &when(&difference.replay.moves, width);
    for [under_a, under_b] in &difference.contrasts {
        text += &format!("\n  A: {under_a}\n  B: {under_b}\n");
    }

    if !difference.rules.is_empty() {
        text += "\nBecause of:\n";
    }
    for culprit in &difference.rules {
        text += &format!("  {}\n", describe_culprit(culprit));
    }

    text += "\nTo see it:\n";
    for side in sides {
        text += &format!("  {}\n", side.command_for_moves_of(&difference.replay));
    }
    text
}

fn what_differs(aspect: Aspect, tried: &str) -> String {
    match aspect {
        Aspect::Moves => "The legal moves differ".into(),
        Aspect::Effects => "The position differs".into(),
        Aspect::Result => "The result differs".into(),
        Aspect::Words => {
            format!("Play was the same in {tried}, but what the players are told differs")
        }
        // The library may come to tell more aspects apart.
        _ => "The games differ".into(),
    }
}

/// The end of the sentence that says what differs.
fn when(moves: &[String], width: usize) -> String {
    if moves.is_empty() {
        return " from the start.\n".into();
    }
    let count = counted(moves.len(), "move");
    let list = wrapped("  ", &moves.join("; "), width);
    format!(" after {count}:\n{list}\n")
}

fn describe_culprit(culprit: &Culprit) -> String {
    let side = if culprit.side == 0 { "A" } else { "B" };
    let place = format!("{}:{}", culprit.file, culprit.line);
    let mut text = format!("{side}: {} ({place})", culprit.name);
    if !culprit.sentence.is_empty() {
        text += &format!(": {}", culprit.sentence);
    }
    text
}
