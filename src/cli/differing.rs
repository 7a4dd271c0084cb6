//! `houserules diff`.

use super::arguments::Diff;
use super::output::{Done, conclude, page_width, say};
use crate::analysis::{Aspect, Comparison, Difference};
use crate::model::{Replay, counted, printable, wrapped};

pub fn diff(arguments: &Diff) -> Done {
    let sides = arguments
        .start
        .sides(&arguments.a, arguments.b.as_ref().unwrap_or(&arguments.a));
    let games = [sides[0].start()?, sides[1].start()?];
    let mut comparison = crate::analysis::diff(&games, arguments.games)?;
    let commands = comparison.difference.as_ref().map(|it| {
        [0, 1].map(|side| {
            sides[side].command_for(
                &games[side],
                &Replay {
                    additions: usize::MAX,
                    ..it.replay.clone()
                },
            )
        })
    });
    if let Some((difference, [_, second])) = comparison.difference.as_mut().zip(commands.as_ref()) {
        difference.replay.command = Some(second.clone());
    }
    let Comparison {
        games,
        moves,
        difference,
    } = &comparison;
    let tried = format!(
        "{} ({})",
        counted(*games as usize, "game"),
        counted(*moves as usize, "move")
    );
    let said = say(&match difference.as_ref().zip(commands) {
        _ if arguments.json => {
            let mut report = serde_json::to_value(&comparison).map_err(std::io::Error::other)?;
            report["same"] = difference.is_none().into();
            report.to_string()
        }
        Some((difference, commands)) => printable(&told(
            difference,
            sides.each_ref().map(|side| side.label()),
            &commands,
            &tried,
        )),
        None => format!(
            "No difference in {tried}, played in four styles.\nThat is a sample, and not a proof: `--games N` tries more."
        ),
    });
    conclude(said, difference.is_none())
}

fn told(
    difference: &Difference,
    names: [String; 2],
    commands: &[String; 2],
    tried: &str,
) -> String {
    let Difference {
        aspect,
        replay,
        contrasts,
        rules,
    } = difference;
    let what = match aspect {
        Aspect::Moves => "The legal moves differ".into(),
        Aspect::Effects => "The position differs".into(),
        Aspect::Result => "The result differs".into(),
        Aspect::Words => {
            format!("Play was the same in {tried}, but what the players are told differs")
        }
    };
    let mut text = format!("A is {}, and B is {}.\n\n", names[0], names[1]);
    text += &match replay.moves.len() {
        0 => format!("{what} from the start.\n"),
        count => format!(
            "{what} after {}:\n{}\n",
            counted(count, "move"),
            wrapped("  ", &replay.moves.join("; "), page_width())
        ),
    };
    text.extend(
        contrasts
            .iter()
            .map(|[a, b]| format!("\n  A: {a}\n  B: {b}\n")),
    );
    text.extend((!rules.is_empty()).then_some("\nBecause of:\n"));
    for rule in rules {
        let sentence = if rule.sentence.is_empty() {
            String::new()
        } else {
            format!(": {}", rule.sentence)
        };
        text += &format!(
            "  {}: {} ({}:{}){sentence}\n",
            ["A", "B"][rule.side],
            rule.name,
            rule.file,
            rule.line
        );
    }
    text + &format!("\nTo see it:\n  {}\n  {}\n", commands[0], commands[1])
}
