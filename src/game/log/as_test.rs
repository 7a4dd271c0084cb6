//! The game so far, written as a `test` block.

use super::Input;
use crate::game::play::evaluate;
use crate::game::{Error, ErrorKind, Evaluation, Game, Setup, Value, Viewer};
use crate::model::{KindId, Sort, counted};

/// A test expects something of this many of the last move's cells at most.
const MOST_CELLS_EXPECTED: usize = 4;

/// `name_for_use` gives how the test's file can name a rule file.
pub fn as_test(game: &mut Game, name_for_use: &dyn Fn(&str) -> String) -> Result<String, Error> {
    let mut lines = settings(game, name_for_use);
    for step in game.log.steps() {
        lines.extend(line_for(game, &step.input)?);
    }
    for condition in expectations(game) {
        // The game's own names may hide ours.
        let value = evaluate(game, &condition, None, Viewer::All);
        if value.is_ok_and(|value| value == Evaluation::Value(Value::Truth(true))) {
            lines.push(format!("expect {condition}"));
        }
    }

    let moves = counted(game.input_count(), "move");
    let mut test = if game.is_over() {
        format!("test \"a game of {moves}\" {{\n")
    } else {
        format!("test \"the first {moves}\" {{\n")
    };
    for line in lines {
        test += &format!("  {line}\n");
    }
    Ok(test + "}\n")
}

fn settings(game: &Game, name_for_use: &dyn Fn(&str) -> String) -> Vec<String> {
    let Setup {
        with,
        options,
        players,
        seed,
        stack,
        fen,
        ..
    } = game.setup();

    let mut lines = Vec::new();
    for rule in with {
        lines.push(format!("with {}", name_for_use(&rule)));
    }
    if let Some(count) = players {
        lines.push(format!("players {count}"));
    }
    for (name, value) in options {
        lines.push(format!("set {name}={value}"));
    }
    if game.driver.engine.has_used_chance() {
        lines.push(format!("seed {seed}"));
    }
    if let Some(cards) = stack {
        lines.push(format!("stack {cards}"));
    }
    if let Some(fen) = fen {
        lines.push(format!("fen {fen}"));
    }
    lines
}

fn line_for(game: &Game, input: &Input) -> Result<Option<String>, Error> {
    let narrator = game.narrator();
    let line = match input {
        Input::SetUp => return Ok(None),
        Input::Move(choice, _) | Input::Answer(choice, ..) | Input::SecretAnswer(choice, _) => {
            choice.text.clone()
        }
        Input::Aside(choice, _) => narrator.attributed(choice),
        Input::Attempt(choice, _) => format!("refuse {}", narrator.attributed(choice)),
        Input::NoRule(_) | Input::RuleChange(_) => {
            let message = "a test cannot change the rules part of the way through";
            let error = Error::plain(ErrorKind::RulesChanged, message);
            return Err(error.with_hint("put the added rules in a file, and start a game with it"));
        }
    };
    Ok(Some(line))
}

/// The result or the turn, and what the last move did to the board.
fn expectations(game: &Game) -> Vec<String> {
    let driver = &game.driver;
    let components = driver.components();
    let mut conditions = Vec::new();
    if !game.is_over() {
        let turn = components.name(Sort::Player, driver.word(driver.build.rules.core.turn));
        conditions.push(format!("turn == {turn}"));
    } else if game.winners().is_empty() {
        conditions.extend(["over".into(), "winners == nobody".into()]);
    } else {
        let winners = game.winners().join(", ");
        conditions.extend(["over".into(), format!("winners == {{{winners}}}")]);
    }

    let [_, .., last_step] = game.log.steps() else {
        return conditions;
    };
    for name in last_step.cells().into_iter().take(MOST_CELLS_EXPECTED) {
        let Some(cell) = components.board.cell_named(name) else {
            continue;
        };
        let piece = driver.engine.piece(driver.engine.occupant(cell.word()));
        let condition = match KindId::from_word(piece.kind) {
            Some(kind) => format!("{name}.piece is {}", components.kinds[kind.index()].name),
            None => format!("{name} is empty"),
        };
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    conditions
}
