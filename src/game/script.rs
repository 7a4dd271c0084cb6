//! The game so far, written as a `test` block.

use super::{Error, Game, Input, Setup};
use crate::model::{Problem, Sort, counted};

impl Game {
    /// `name_for_use` gives how the test's file can name a rule file.
    pub(crate) fn as_test(&self, name_for_use: impl Fn(&str) -> String) -> Result<String, Error> {
        let Setup {
            with,
            options,
            players,
            seed,
            stack,
            fen,
            ..
        } = &self.setup;
        let mut lines = Vec::from_iter(
            with.iter()
                .map(|rule| format!("with {}", name_for_use(rule))),
        );
        lines.extend(players.map(|count| format!("players {count}")));
        lines.extend(
            options
                .iter()
                .map(|(name, value)| format!("set {name}={value}")),
        );
        let luck = self.engine.carryover().has_used_chance();
        lines.extend(luck.then(|| format!("seed {seed}")));
        lines.extend(
            stack
                .iter()
                .map(|cards| format!("stack {cards}"))
                .chain(fen.iter().map(|fen| format!("fen {fen}"))),
        );
        let mut again = self.rewound(0)?;
        for input in &self.inputs {
            lines.push(match input {
                Input::Move(seat, text) if again.turn() == Some(seat) && again.moves().contains(text) => text.clone(),
                Input::Move(seat, text) | Input::Alike(seat, text, _) | Input::Trusted(seat, text, _) => {
                    format!("{seat}: {text}")
                }
                Input::Attempt(seat, text) => format!("refuse {seat}: {text}"),
                Input::Declare(_) | Input::Overlay(_) => {
                    return Err(Problem::new("a test cannot change the rules part of the way through")
                        .hint("`:export FILE` writes the added rules; play with `--with FILE`, and make the test from that game")
                        .into());
                }
            });
            again.replay(std::slice::from_ref(input))?;
        }
        lines.extend(
            self.expectations()
                .into_iter()
                .map(|condition| format!("expect {condition}")),
        );
        let title = match self.is_over() {
            true => format!("a game of {}", counted(self.inputs.len(), "move")),
            false => format!("the first {}", counted(self.inputs.len(), "move")),
        };
        Ok(format!(
            "test \"{title}\" {{\n{}}}\n",
            String::from_iter(lines.iter().map(|line| format!("  {line}\n")))
        ))
    }

    /// The result or the turn, and what the last move did to the board.
    fn expectations(&self) -> Vec<String> {
        let components = self.components();
        let mut conditions = match self.is_over() {
            true => vec![
                "over".into(),
                format!(
                    "winners == {}",
                    if self.winners().is_empty() {
                        "nobody".into()
                    } else {
                        format!("{{{}}}", self.winners().join(", "))
                    }
                ),
            ],
            false => vec![format!(
                "turn == {}",
                components.name(Sort::Player, self.core_word(self.build.rules.core.turn))
            )],
        };
        for &cell in self.log[1..]
            .last()
            .iter()
            .flat_map(|entry| &entry.cells)
            .take(4)
        {
            let name = components.board.name(cell);
            let condition = self
                .piece_on(cell)
                .map_or(format!("{name} is empty"), |(_, kind)| {
                    format!("{name}.piece is {}", components.kinds[kind.index()].name)
                });
            conditions.extend((!conditions.contains(&condition)).then_some(condition));
        }
        // The game's own names may hide ours.
        conditions.retain(|condition| {
            self.evaluate(condition, None, None)
                .is_ok_and(|value| value == "yes")
        });
        conditions
    }
}
