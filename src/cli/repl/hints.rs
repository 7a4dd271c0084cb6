//! Hints that name a flag or a command, which the library knows nothing of.

use houserules::view::{Refusal, Suggestion};
use houserules::{Error, ErrorKind};

use super::commands::read_command;

pub fn with_terminal_hint(error: Error) -> Error {
    if let Some(Refusal::NotAMove { text, .. }) = error.refusal()
        && let Ok(command) = read_command(&format!(":{text}"))
    {
        let hint = format!("a command starts with a colon: `{}`", command.name);
        return error.with_hint(&hint);
    }
    if let Some(Refusal::NotAMove { suggestion, .. }) = error.refusal()
        && let Some(Suggestion::Patterns(_)) = suggestion
        && let Some(hint) = error.hint()
        && !hint.contains(":moves")
    {
        let hint = format!("{hint}, and `:moves` lists what is open");
        return error.with_hint(&hint);
    }

    let hint = match error.kind() {
        ErrorKind::Secret => "`--open` plays with everything face up",
        ErrorKind::SecretsShown => "`:play GAME` starts another",
        ErrorKind::Unaccepted => "type `accept` to add it as it is, or type it again, mended",
        ErrorKind::NoChange => "`:rules` lists those in force",
        ErrorKind::SeatsChanged => "use `--players`, or put this in a file",
        ErrorKind::RulesChanged => {
            "`:export FILE` writes the added rules; play with `--with FILE`, and make the test \
             from that game"
        }
        _ => return error,
    };
    error.with_hint(hint)
}
