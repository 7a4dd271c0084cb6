//! Asks which game to play.

use super::lines::{Line, Lines};
use super::output::{Done, complain, say_fitted};
use super::repl::Repl;
use super::session::{Session, fresh_seed};
use super::starting::Start;
use super::{disk, reports};
use crate::model::Problem;

pub fn lobby() -> Done {
    let mut lines = Lines::open()?;
    say_fitted(&format!(
        "{}\nType the name of a game or of a rule file, or :load FILE.",
        reports::games()
    ))?;
    lines.offer(
        crate::link::catalogue()
            .into_iter()
            .map(|(name, _)| name.into())
            .collect(),
    );
    loop {
        let game = match lines.read("houserules> ")? {
            Line::End => return Ok(()),
            Line::Cancelled => continue,
            Line::Text(line) => match line.trim().split_once(' ').unwrap_or(("", line.trim())) {
                (_, "") => continue,
                ("", ":quit" | ":q" | ":exit") => return Ok(()),
                ("", command) if command.starts_with(':') => {
                    Err(Problem::new("no game has started")
                        .hint("type its name, as in `bastardo`, or :quit")
                        .into())
                }
                (":load", path) => disk::load(&disk::typed_path(path)),
                ("" | ":play" | "play" | "use", name) => {
                    Start::default().game(name.trim(), fresh_seed()?)
                }
                _ => Start::default().game(line.trim(), fresh_seed()?),
            },
        };
        match game {
            Ok(game) => return Repl::run(Session::new(game)?, lines),
            Err(error) => complain(&error),
        }
    }
}
