//! The menus that a newcomer chooses a game and its players from.

mod choosing;
mod preparing;

use super::Repl;
use super::lines::{Line, Lines};
use super::session::{Client, Session};
use crate::cli::output::{Done, Failure, say_fitted};

/// Why the menus have been left with no game.
enum Departure {
    Quit,
    /// Back to the first menu.
    Back,
    Failed(Failure),
}

impl From<Failure> for Departure {
    fn from(failure: Failure) -> Departure {
        Departure::Failed(failure)
    }
}

struct Lobby {
    lines: Lines,
}

pub fn lobby() -> Done {
    let mut lobby = Lobby {
        lines: Lines::open()?,
    };
    loop {
        let chosen = match lobby.choose_table() {
            Ok(chosen) => chosen,
            Err(Departure::Back) => continue,
            Err(Departure::Quit) => return Ok(()),
            Err(Departure::Failed(failure)) => return Err(failure),
        };
        let mut session = Session::at(chosen.table, chosen.keeper, Client::Terminal)?;
        if chosen.is_taken_up {
            session.own_work.note_saved(session.table.game());
        }
        return Repl::new(session, lobby.lines)?.run(chosen.is_taken_up);
    }
}

impl Lobby {
    /// Shows a numbered menu. Each row has a label, and what there is to say about it.
    fn show_menu(&mut self, heading: &str, rows: &[(String, String)]) -> Result<(), Departure> {
        let width = rows
            .iter()
            .map(|(label, _)| label.chars().count())
            .max()
            .unwrap_or(0);
        let mut text = format!("\n{heading}\n");
        for (index, (label, words)) in rows.iter().enumerate() {
            text += format!("{:>3}. {label:width$}  {words}", index + 1).trim_end();
            text.push('\n');
        }
        Ok(say_fitted(&text)?)
    }

    fn ask(&mut self, prompt: &str) -> Result<String, Departure> {
        match self.lines.read(prompt)? {
            Line::End => Err(Departure::Quit),
            Line::Cancelled => Err(Departure::Back),
            Line::Text(line) => match line.trim() {
                ":quit" | ":q" | ":exit" => Err(Departure::Quit),
                answer => Ok(answer.into()),
            },
        }
    }
}

/// The index of the row that an answer means. A row goes by its number or its label, and Enter takes
/// the first.
fn row_named(answer: &str, rows: &[(String, String)]) -> Option<usize> {
    if answer.is_empty() {
        return Some(0);
    }
    if let Ok(number) = answer.trim_end_matches('.').parse::<usize>()
        && (1..=rows.len()).contains(&number)
    {
        return Some(number - 1);
    }
    let mut labels = rows.iter().map(|(label, _)| label);
    labels.position(|label| label.eq_ignore_ascii_case(answer))
}
