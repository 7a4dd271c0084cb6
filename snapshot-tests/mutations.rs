//! Rule files, moves and saves with slips in them get an answer: never a panic, a hang or an overflow.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run, or another.

use std::sync::LazyLock;

use houserules::{Game, Setup};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::binary::{Desk, files_under, project};
use crate::library::{OneFile, any_game, played, seeded};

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

/// Every rule file that is a game by itself, without its tests, and with its neighbours named in full.
static FILES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = ["rules", "examples", "snapshot-tests/language"]
        .into_iter()
        .flat_map(|folder| files_under(&project(folder)));
    let text = |file: std::path::PathBuf| {
        let (text, folder) = (
            std::fs::read_to_string(&file).unwrap(),
            file.parent().unwrap(),
        );
        let line = |line: &str| match line
            .strip_prefix("use ")
            .filter(|name| folder.join(format!("{name}.rules")).exists())
        {
            Some(name) => format!(
                "use {}/{name}\n",
                folder.strip_prefix(project("rules")).unwrap().display()
            ),
            None => format!("{line}\n"),
        };
        String::from_iter(
            text.lines()
                .take_while(|line| !line.starts_with("test "))
                .map(line),
        )
    };
    files
        .filter(|file| file.extension().unwrap() == "rules")
        .map(text)
        .filter(|text| start(text).is_ok())
        .collect()
});

fn start(text: &str) -> Result<Game, houserules::Error> {
    Setup::new("mine").start_with(OneFile(text.into()))
}

/// What is done, where, and with what.
type Slip = (u8, Index, Index);

fn slips() -> impl Strategy<Value = Vec<Slip>> {
    prop::collection::vec((0..10u8, any::<Index>(), any::<Index>()), 1..3)
}

/// Most slips put one word of the text for another, since that is what gets past the parser.
fn mutated(text: &str, slips: &[Slip]) -> String {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut tokens = Vec::from_iter(
        text.as_bytes()
            .chunk_by(|a, b| is_letter(a) && is_letter(b)),
    );
    let mut is_quoted = false;
    let code = Vec::from_iter((0..tokens.len()).filter(|&at| {
        is_quoted ^= tokens[at] == b"\"";
        !is_quoted && is_letter(&tokens[at][0])
    }));
    for (kind, place, other) in slips {
        let (anywhere, odd) = (place.index(tokens.len()), other.get(&ODD_WORDS).as_bytes());
        match kind {
            0 => tokens[anywhere] = b"",
            1 => tokens[anywhere] = odd,
            2 => tokens[anywhere] = *other.get(&tokens),
            3 | 4 => tokens[*place.get(&code)] = odd,
            _ => tokens[*place.get(&code)] = tokens[*other.get(&code)],
        }
    }
    String::from_utf8(tokens.concat()).unwrap()
}

/// A fault in the rules must leave the game as it was.
fn play_on(mut game: Game, picks: &[Index]) -> Result<(), TestCaseError> {
    for pick in picks {
        let Ok(before) = game.view(None) else { break };
        let open = [
            &before.moves[..],
            &before.asides[..before.asides.len().min(1)],
        ]
        .concat();
        if !open.is_empty()
            && game
                .play(pick.get::<String>(&open))
                .is_err_and(|error| !error.report().is_empty() && !error.was_punished())
        {
            prop_assert_eq!(game.view(None).ok(), Some(before));
        }
    }
    prop_assert_eq!(
        Game::load(&game.save()?)?.view(None).ok(),
        game.view(None).ok()
    );
    Ok(())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn rule_files(file: Index, slips in slips(), picks in prop::collection::vec(any::<Index>(), 20)) {
        match start(&mutated(file.get::<String>(&FILES), &slips)) {
            Ok(game) => play_on(game, &picks)?,
            Err(error) => prop_assert!(!error.report().contains('\x1b')),
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn moves(name in any_game(), picks in prop::collection::vec(any::<usize>(), 0..20), tries in prop::collection::vec((any::<Index>(), slips(), "\\PC{0,6}"), 30)) {
        let mut game = played(name, 1, &picks);
        for (which, slips, noise) in tries {
            let before = game.view(None)?;
            let open = [&before.moves[..], &before.asides, &["rule a \"A.\" { forbid act if round > 9 }".into()]].concat();
            let line = if slips[0].0 < 3 { format!("{}{noise}", which.get(&open)) } else { mutated(which.get::<String>(&open), &slips) };
            if game.play(&line).is_err_and(|error| !error.was_punished()) && !line.contains([';', '\n']) {
                prop_assert_eq!(game.view(None)?, before, "{}", line);
            }
        }
    }

    #[test]
    fn saves(name in any_game(), picks in prop::collection::vec(any::<usize>(), 0..20), cut: Index, slips in slips()) {
        let saved = played(name, 1, &picks).save()?;
        let cut = saved.floor_char_boundary(cut.index(saved.len() - 1));
        prop_assert!(Game::load(&saved[..cut]).is_err_and(|error| error.to_string().contains("damaged")));
        // The moves and the setup are a small part of the whole.
        let (head, files) = saved.split_at(saved.find("files:").unwrap());
        for text in [mutated(&saved, &slips), mutated(head, &slips) + files] {
            match Game::load(&text) {
                Ok(game) => play_on(game, &[slips[0].1; 4])?,
                Err(error) => prop_assert!(["damaged", "format"].iter().any(|word| error.to_string().contains(word)), "{}", error),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn whatever_check_accepts_runs(texts in prop::collection::vec((select(FILES.clone()), slips()), 30)) {
        let loading = texts.iter().map(|(text, slips)| mutated(text, slips)).find(|text| !FILES.contains(text) && start(text).is_ok());
        let desk = Desk::new();
        let checked = desk.write("mine.rules", loading.unwrap_or_default()).run(&["check", "mine.rules"], "");
        prop_assert!(checked.status == 0 || checked.status == 1, "{}", checked);
        for command in ["rules", "bytecode --plain", "bench --games 3", "playtest --games 3"].iter().filter(|_| checked.status == 0) {
            let outcome = desk.run(&Vec::from_iter(command.split(' ').chain(["mine.rules"])), "");
            prop_assert_eq!(outcome.status, 0, "{}: {}\n{}", command, outcome, desk.read("mine.rules"));
        }
    }
}
