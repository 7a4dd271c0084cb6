//! The commands that start with a colon: their names, and how a line is read as one.

use houserules::Error;
use houserules::words::did_you_mean;

/// Only this much of an unknown command is quoted back.
const MOST_QUOTED_CHARACTERS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum ReplCommand {
    Help,
    Board,
    Me,
    Moves,
    Why,
    Undo,
    Hint,
    Rules,
    House,
    Build,
    Export,
    Test,
    Fen,
    Pgn,
    Log,
    Trace,
    Eval,
    Reload,
    Save,
    Load,
    Play,
    Restart,
    Level,
    Quit,
}

/// What follows a command, with its name in the help.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Optional(&'static str),
    Required(&'static str),
}

pub struct CommandInfo {
    pub command: ReplCommand,
    pub name: &'static str,
    pub takes: Takes,
    does: &'static str,
}

const fn info(
    command: ReplCommand,
    name: &'static str,
    takes: Takes,
    does: &'static str,
) -> CommandInfo {
    CommandInfo {
        command,
        name,
        takes,
        does,
    }
}

#[rustfmt::skip]
pub const COMMANDS: [CommandInfo; 24] = {
    use ReplCommand as C;
    use Takes::{Nothing, Optional, Required};
    [
        info(C::Help, ":help", Nothing, "this list"),
        info(C::Board, ":board", Nothing, "draw the position again"),
        info(C::Me, ":me", Optional("NAME"), "your own hand, objective or other secrets"),
        info(C::Moves, ":moves", Optional("CELL"), "the legal moves, or those from one cell"),
        info(C::Why, ":why", Required("MOVE"), "why a move is not legal"),
        info(C::Undo, ":undo", Optional("reload"), "take back your last move, or the last reload"),
        info(C::Hint, ":hint", Nothing, "the move that a bot would make"),
        info(C::Rules, ":rules", Optional("names"), "the rules in force"),
        info(C::House, ":house", Nothing, "the bundled house rules"),
        info(C::Build, ":build", Nothing, "put a rule together from the game's menus"),
        info(C::Export, ":export", Required("FILE"), "write the added rules as a rule file"),
        info(C::Test, ":test", Optional("FILE"),
            "the game so far as a `test` block, shown or added to a file"),
        info(C::Fen, ":fen", Nothing, "the position as a FEN"),
        info(C::Pgn, ":pgn", Nothing, "the game so far as a PGN"),
        info(C::Log, ":log", Nothing, "the game so far"),
        info(C::Trace, ":trace", Nothing, "all that the last moves changed, hook by hook"),
        info(C::Eval, ":eval", Required("EXPRESSION"),
            "work something out, as in `:eval count(pieces)`"),
        info(C::Reload, ":reload", Nothing, "read the rule files again, and replay the game"),
        info(C::Save, ":save", Required("FILE"), "save the game, with its rules"),
        info(C::Load, ":load", Required("FILE"), "go on with a saved game"),
        info(C::Play, ":play", Required("GAME"), "start another game; options may follow"),
        info(C::Restart, ":restart", Optional("SEED"), "start again, under the rules now in force"),
        info(C::Level, ":level", Required("N"), "how well the bots play, from 1 to 5"),
        info(C::Quit, ":quit", Nothing, "leave"),
    ]
};

impl CommandInfo {
    /// The command with what follows it, as in `:moves [CELL]`.
    fn usage(&self) -> String {
        match self.takes {
            Takes::Nothing => self.name.into(),
            Takes::Optional(what) => format!("{} [{what}]", self.name),
            Takes::Required(what) => format!("{} {what}", self.name),
        }
    }
}

/// A command as it has been typed.
pub struct TypedCommand<'l> {
    pub command: ReplCommand,
    pub name: &'static str,
    /// Whether a `!` after its name tells it to go ahead, whatever would be lost.
    pub is_forced: bool,
    pub rest: &'l str,
}

pub fn read_command(line: &str) -> Result<TypedCommand<'_>, Error> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let rest = rest.trim();
    let word = word.to_lowercase();
    let name = match word.trim_end_matches('!') {
        ":hand" | ":objective" | ":secret" => ":me",
        ":q" | ":exit" => ":quit",
        ":?" | ":h" => ":help",
        other => other,
    };
    let Some(info) = COMMANDS.iter().find(|info| info.name == name) else {
        return Err(no_such_command(name));
    };

    let mistake = match info.takes {
        Takes::Nothing if !rest.is_empty() => "takes nothing after it",
        Takes::Required(_) if rest.is_empty() => "needs something after it",
        _ => {
            return Ok(TypedCommand {
                command: info.command,
                name: info.name,
                is_forced: word.ends_with('!'),
                rest,
            });
        }
    };
    let error = Error::of_input(format!("`{name}` {mistake}"));
    Err(error.with_hint(&format!("write `{}`", info.usage())))
}

fn no_such_command(word: &str) -> Error {
    let quoted: String = word.chars().take(MOST_QUOTED_CHARACTERS).collect();
    let nearest = did_you_mean(word, COMMANDS.iter().map(|info| info.name));
    let hint = nearest.as_deref().unwrap_or("`:help` lists them");
    Error::of_input(format!("there is no command `{quoted}`")).with_hint(hint)
}

pub fn help() -> String {
    let mut text = String::from(
        "Type a move, such as `e2e4`, `play Qd` or `pass`. Put `;` between several, and `SEAT:` \
         before one to name who makes it. Tab completes moves and commands.\n\n",
    );
    for info in &COMMANDS {
        text += &format!("  {:18}{}\n", info.usage(), info.does);
    }
    text + "\nA line that starts with `rule`, `replace`, `repeal` or `use` changes the rules from \
            now on. `:save!` and `:export!` write over a file that holds other work."
}
