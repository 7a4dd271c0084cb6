//! Rule files, moves and saves with slips in them get an answer: never a panic, a hang or an
//! overflow.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run, or another.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use houserules::{Error, Game, Setup};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestCaseResult;

use crate::binary::{TestDir, files_under, project};
use crate::library::{InMemoryFile, any_game, play_picks, seeded_config};

/// Words and marks that are likely to upset the parser, the type checker or the machine.
const ODD_WORDS: [&str; 24] = [
    "none",
    "0",
    "-1",
    "2147483647",
    "{}",
    "[]",
    "me",
    "here",
    "previous",
    "players",
    "cards",
    "pieces",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "\n",
    "é",
    "♦",
    "\x1b",
    "\\",
    ";",
    ":",
];

/// The text of every rule file that is a game by itself.
static GAME_TEXTS: LazyLock<Vec<String>> = LazyLock::new(read_game_texts);

fn read_game_texts() -> Vec<String> {
    let mut texts = Vec::new();
    for folder in ["rules", "examples", "snapshot-tests/language"] {
        for file in files_under(&project(folder)) {
            if file.extension().unwrap() == "rules" {
                texts.push(standalone_text(&file));
            }
        }
    }
    texts.retain(|text| start(text).is_ok());
    texts
}

/// A rule file without its tests, and with its neighbours named in full so that it loads anywhere.
fn standalone_text(file: &Path) -> String {
    let folder = file.parent().unwrap();
    let mut text = String::new();
    for line in fs::read_to_string(file).unwrap().lines() {
        if line.starts_with("test ") {
            break;
        }
        if let Some(name) = line.strip_prefix("use ")
            && folder.join(format!("{name}.rules")).exists()
        {
            let bundled_folder = folder.strip_prefix(project("rules")).unwrap();
            text += &format!("use {}/{name}\n", bundled_folder.display());
        } else {
            text += &format!("{line}\n");
        }
    }
    text
}

fn start(text: &str) -> Result<Game, Error> {
    Setup::new("mine").start_with(InMemoryFile(text.into()))
}

/// A change to one token of a text. A token is a word, or any other single byte.
#[derive(Clone, Copy, Debug)]
struct Slip {
    kind: SlipKind,
    /// Chooses the token that is changed.
    target: Index,
    /// Chooses what is put in the token's place.
    replacement: Index,
}

#[derive(Clone, Copy, Debug)]
enum SlipKind {
    DeleteToken,
    TokenToOddWord,
    TokenToOtherToken,
    WordToOddWord,
    WordToOtherWord,
}

impl SlipKind {
    /// Most slips put one word of the text for another, since that is what gets past the parser.
    fn from_roll(roll: u8) -> SlipKind {
        match roll {
            0 => SlipKind::DeleteToken,
            1 => SlipKind::TokenToOddWord,
            2 => SlipKind::TokenToOtherToken,
            3 | 4 => SlipKind::WordToOddWord,
            _ => SlipKind::WordToOtherWord,
        }
    }

    fn targets_a_word(self) -> bool {
        matches!(self, SlipKind::WordToOddWord | SlipKind::WordToOtherWord)
    }
}

fn slips() -> impl Strategy<Value = Vec<Slip>> {
    let draws = (0..10u8, any::<Index>(), any::<Index>());
    let slip = draws.prop_map(|(roll, target, replacement)| Slip {
        kind: SlipKind::from_roll(roll),
        target,
        replacement,
    });
    vec(slip, 1..3)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The indices of the tokens that are words outside quotes.
fn unquoted_words(tokens: &[&[u8]]) -> Vec<usize> {
    let mut indices = Vec::new();
    let mut is_quoted = false;
    for (index, &token) in tokens.iter().enumerate() {
        if token == b"\"" {
            is_quoted = !is_quoted;
        } else if !is_quoted && is_word_byte(token[0]) {
            indices.push(index);
        }
    }
    indices
}

fn mutate(text: &str, slips: &[Slip]) -> String {
    let mut tokens: Vec<&[u8]> = text
        .as_bytes()
        .chunk_by(|&left, &right| is_word_byte(left) && is_word_byte(right))
        .collect();
    let words = unquoted_words(&tokens);

    for slip in slips {
        let target = if slip.kind.targets_a_word() {
            *slip.target.get(&words)
        } else {
            slip.target.index(tokens.len())
        };
        tokens[target] = match slip.kind {
            SlipKind::DeleteToken => b"",
            SlipKind::TokenToOddWord | SlipKind::WordToOddWord => {
                slip.replacement.get(&ODD_WORDS).as_bytes()
            }
            SlipKind::TokenToOtherToken => *slip.replacement.get(&tokens),
            SlipKind::WordToOtherWord => tokens[*slip.replacement.get(&words)],
        };
    }
    String::from_utf8(tokens.concat()).unwrap()
}

/// Plays a move for each pick. A fault in the rules must leave the game as it was.
fn play_on(mut game: Game, picks: &[Index]) -> TestCaseResult {
    for pick in picks {
        let Ok(before) = game.view(None) else { break };
        let mut open = before.moves.clone();
        if let Some(aside) = before.asides.first() {
            open.push(aside.clone());
        }
        if open.is_empty() {
            continue;
        }
        let chosen: &String = pick.get(&open);
        let Err(error) = game.play(chosen) else {
            continue;
        };
        if !error.report().is_empty() && !error.was_punished() {
            prop_assert_eq!(game.view(None).ok(), Some(before));
        }
    }

    let mut loaded = Game::load(&game.save()?)?;
    prop_assert_eq!(loaded.view(None).ok(), game.view(None).ok());
    Ok(())
}

/// Types an open line with slips in it, or with noise after it. A refusal must change nothing.
fn try_mistyped_line(game: &mut Game, pick: Index, slips: &[Slip], noise: &str) -> TestCaseResult {
    let before = game.view(None)?;
    let mut open = before.moves.clone();
    open.extend_from_slice(&before.asides);
    open.push("rule a \"A.\" { forbid act if round > 9 }".into());

    let intended: &String = pick.get(&open);
    let line = if slips[0].kind.targets_a_word() {
        mutate(intended, slips)
    } else {
        format!("{intended}{noise}")
    };

    let is_refused = game.play(&line).is_err_and(|error| !error.was_punished());
    let is_one_move = !line.contains([';', '\n']);
    if is_refused && is_one_move {
        prop_assert_eq!(game.view(None)?, before, "{}", line);
    }
    Ok(())
}

fn try_truncated_save(saved: &str, cut: Index) -> TestCaseResult {
    let length = saved.floor_char_boundary(cut.index(saved.len() - 1));
    let loaded = Game::load(&saved[..length]);
    prop_assert!(loaded.is_err_and(|error| error.to_string().contains("damaged")));
    Ok(())
}

fn try_mutated_save(saved: &str, slips: &[Slip]) -> TestCaseResult {
    // The moves and the setup are a small part of the whole, so they are also mutated alone.
    let (head, files) = saved.split_at(saved.find("files:").unwrap());
    for text in [mutate(saved, slips), mutate(head, slips) + files] {
        match Game::load(&text) {
            Ok(game) => play_on(game, &[slips[0].target; 4])?,
            Err(error) => {
                let message = error.to_string();
                let says_why = message.contains("damaged") || message.contains("format");
                prop_assert!(says_why, "{}", message);
            }
        }
    }
    Ok(())
}

/// The first text that its slips really change and that still loads, or else an empty one.
fn first_mutant_that_loads(candidates: &[(String, Vec<Slip>)]) -> String {
    for (text, slips) in candidates {
        let mutant = mutate(text, slips);
        if !GAME_TEXTS.contains(&mutant) && start(&mutant).is_ok() {
            return mutant;
        }
    }
    String::new()
}

fn run_if_check_accepts(text: &str) -> TestCaseResult {
    let dir = TestDir::with_file("mine.rules", text);
    let checked = dir.run_line("check mine.rules", "");
    prop_assert!(checked.status == 0 || checked.status == 1, "{}", checked);
    if checked.status != 0 {
        return Ok(());
    }
    for command in [
        "rules",
        "bytecode --plain",
        "bench --games 3",
        "playtest --games 3 --bots greedy --quick",
    ] {
        let output = dir.run_line(&format!("{command} mine.rules"), "");
        prop_assert_eq!(output.status, 0, "{}: {}\n{}", command, output, text);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded_config(400))]

    #[test]
    fn rule_files(file: Index, slips in slips(), picks in vec(any::<Index>(), 20)) {
        let text: &String = file.get(&GAME_TEXTS);
        match start(&mutate(text, &slips)) {
            Ok(game) => play_on(game, &picks)?,
            Err(error) => prop_assert!(!error.report().contains('\x1b')),
        }
    }
}

proptest! {
    #![proptest_config(seeded_config(40))]

    #[test]
    fn moves(
        name in any_game(),
        picks in vec(any::<usize>(), 0..20),
        tries in vec((any::<Index>(), slips(), "\\PC{0,6}"), 30)
    ) {
        let mut game = play_picks(name, 1, &picks);
        for (pick, slips, noise) in tries {
            try_mistyped_line(&mut game, pick, &slips, &noise)?;
        }
    }

    #[test]
    fn saves(
        name in any_game(),
        picks in vec(any::<usize>(), 0..20),
        cut: Index,
        slips in slips()
    ) {
        let saved = play_picks(name, 1, &picks).save()?;
        try_truncated_save(&saved, cut)?;
        try_mutated_save(&saved, &slips)?;
    }
}

proptest! {
    #![proptest_config(seeded_config(12))]

    #[test]
    fn whatever_check_accepts_runs(candidates in vec((select(GAME_TEXTS.clone()), slips()), 30)) {
        run_if_check_accepts(&first_mutant_that_loads(&candidates))?;
    }
}
