//! Corrections, and `check --fix`.

use houserules::analysis::{Aspect, Correction, corrections, diff, validate};
use houserules::{Cancel, Files, Game, RuleFile, Setup, Severity};
use proptest::prelude::{ProptestConfig, proptest};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::binary::{TestDir, read_project_file, snapshot};

const SLIPS: &str = "snapshot-tests/data/slips.txt";

/// The one file of a user's.
struct OneFile(String);

impl Files for OneFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok((name == "mine").then(|| RuleFile::new("mine.rules", &self.0)))
    }
}

fn with_bartok(rule: &str) -> OneFile {
    OneFile(format!("use bartok\n{rule}\n"))
}

fn corrections_of(file: OneFile) -> Vec<Correction> {
    corrections(&Setup::new("mine"), file, &Cancel::default()).unwrap()
}

fn meanings_of(rule: &str) -> Vec<String> {
    let found = corrections_of(with_bartok(rule)).into_iter();
    found.flat_map(|correction| correction.meanings).collect()
}

fn game_with(rule: &str) -> Option<Game> {
    Setup::new("mine").start_with(with_bartok(rule)).ok()
}

#[test]
fn slips_and_what_they_mean() {
    let mut transcript = String::new();
    for line in read_project_file(SLIPS).lines() {
        transcript += &format!("{line}\n");
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        for meaning in meanings_of(line) {
            assert!(game_with(&meaning).is_some(), "{meaning}");
            assert_eq!(meanings_of(&meaning), [""; 0], "{meaning}");
            transcript += &format!("  => {}\n", meaning.replace('\n', "\n     "));
        }
    }
    snapshot("corrections", "slips", &transcript);
}

#[test]
fn text_that_means_what_it_says_is_left_alone() {
    let rules = [
        "rule a \"The queen of spades skips.\" { after play if card is Qs { skip } }",
        "rule a \"Black queens skip.\" { after play if card is {Qs, Qc} { skip } }",
        "rule a \"The old maid skips.\" { after play if card is Qs { skip } }",
        "rule a \"A seven on top skips.\" { after play if top_card is 7 { skip } }",
        "rule a \"Red on red is out.\" { forbid play if card is red and top_card is red }",
        "rule a \"Even cards skip.\" { after play if card is {2, 4, 6, 8, 10} { skip } }",
        "rule a \"Twos make the next player draw.\" { after play if card is 2 { pick_up(next_player); skip } }",
        "rule a \"All feed one.\" { after draw { for player in others(next_player) { put(top(player.hand), next_player.hand) } } }",
    ];
    for rule in rules {
        let validation = validate(&game_with(rule).unwrap(), &Cancel::default()).unwrap();
        let findings = validation.findings();
        let mut messages = findings.iter().map(|finding| &finding.message);
        let complaints = ["one card", "very same", "its sentence"];
        let is_complaint = |message: &String| complaints.iter().any(|it| message.contains(it));
        assert!(!messages.any(is_complaint), "{rule}");
        assert_eq!(meanings_of(rule), [""; 0], "{rule}");
    }
}

#[test]
fn a_misreading_still_loads_and_keeps_its_meaning() {
    let old = game_with("rule a \"Kings skip.\" { after play if card is kings { skip } }").unwrap();
    assert!(plays_as(
        &old,
        "rule a \"A.\" { after play if card is K♠ { skip } }"
    ));
    Game::load(&old.save().unwrap()).unwrap();
}

#[test]
fn fix_changes_only_the_slips() {
    let before = "\
// My rules.
use bartok

// Why.
rule one \"A red seven makes the next player draw.\" {
  var sevens_seen = 0 // So far.
  after play if card is red 7 {
    // First.
    sevens_sen += 1
    next player draws 2
  }
}

rule two \"Twos.\" { after play if card is 2 { draw 2 } }

rule three \"Kings reverse.\" { after play if card is kings { reverse } }
";
    let after = before
        .replace("red 7", "7 and card is red")
        .replace("sevens_sen ", "sevens_seen ")
        .replace("next player draws 2", "pick_up(next_player, 2)")
        .replace("is kings", "is K");
    for line_end in ["\n", "\r\n"] {
        let dir = TestDir::with_file("mine.rules", before.replace('\n', line_end));
        dir.run_line("check mine.rules", "")
            .assert_contains("`--fix` writes");
        assert_eq!(dir.read("mine.rules"), before.replace('\n', line_end));

        let output = dir.run_line("check mine.rules --fix", "");
        assert_eq!(dir.read("mine.rules"), after.replace('\n', line_end));
        output.assert_status(1);
        snapshot("corrections", "fix", &output.text);
    }
}

#[test]
fn fix_mends_any_game_and_tells_a_program_what_it_did() {
    let rules = "use chess\ndef is_small(piece) = piece is Pwan && yes\nrule a \"A.\" { forbid move If piece is is_small and to = e4 }\n";
    let dir = TestDir::with_file("mine.rules", rules);
    let answer = dir
        .run_line("check mine.rules --fix --json", "")
        .first_json();
    let expected = "use chess\ndef is_small(piece) = piece is Pawn and yes\nrule a \"A.\" { forbid move if piece is is_small and to == e4 }\n";
    assert_eq!(dir.read("mine.rules"), expected);
    assert_eq!(answer["ok"], true);
    assert_eq!(answer["corrections"][1]["line"], 3);
    assert_eq!(answer["corrections"][1]["written"], true);
}

#[test]
fn fix_leaves_a_file_that_is_only_used() {
    let slip = "use bartok\nrule a \"A.\" { after draw { revrse } }\n";
    let dir = TestDir::with_file("used.rules", slip);
    dir.write("mine.rules", "use used\n");
    dir.run_line("check mine.rules --fix", "").assert_status(1);
    assert_eq!(dir.read("used.rules"), slip);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_offered_for_a_mangled_line_compiles(
        line: Index,
        place: Index,
        cut in 0..4_usize,
        added in select(vec!["", "{", "}", "(", "\"", "'", "“", " or ", "é", "\n", "\r\n", "//", ";", "♠\u{fe0f}", "\\"]),
    ) {
        let slips = read_project_file(SLIPS);
        let mut characters: Vec<char> = line.get(&Vec::from_iter(slips.lines())).chars().collect();
        let start = place.index(characters.len() + 1);
        characters.splice(start..characters.len().min(start + cut), added.chars());
        let file = with_bartok(&String::from_iter(characters));

        let text = file.0.clone();
        for correction in corrections_of(file) {
            assert_eq!(text[correction.range], correction.original);
            for meaning in correction.meanings {
                assert!(game_with(&meaning).is_some(), "{meaning}");
            }
        }
    }
}

fn plays_as(game: &Game, rule: &str) -> bool {
    let comparison = diff(
        game,
        &game_with(rule).unwrap(),
        Some(24),
        &Cancel::default(),
    )
    .unwrap();
    comparison
        .difference
        .is_none_or(|difference| difference.aspect == Aspect::Words)
}

/// What becomes of a beginner's line.
fn fate_of(typed: &str, meant: &str) -> &'static str {
    match &meanings_of(typed)[..] {
        [] => {}
        [only] if plays_as(&game_with(only).unwrap(), meant) => return "right after the correction",
        [_] => return "corrected to something else",
        _ => return "given a choice",
    }
    let Some(game) = game_with(typed) else {
        return "refused";
    };
    if plays_as(&game, meant) {
        return "right as typed";
    }
    let validation = validate(&game, &Cancel::default()).unwrap();
    if validation.count(Severity::Error) + validation.count(Severity::Warning) > 0 {
        return "refused";
    }
    "silently wrong"
}

/// It prints the figures of docs/house-rules.md.
#[test]
#[ignore = "it compares some hundreds of games for each line"]
fn beginners_lines() {
    let mut fates = Vec::new();
    for line in read_project_file("snapshot-tests/data/beginners/lines.jsonl").lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        let typed = line["typed"].as_str().unwrap();
        let fate = fate_of(typed, line["meant"].as_str().unwrap());
        if !fate.starts_with("right") {
            println!("{fate}: {typed}");
        }
        fates.push(fate);
    }
    fates.sort_unstable();
    for alike in fates.chunk_by(|one, next| one == next) {
        println!("{} {}", alike.len(), alike[0]);
    }
    let right_count = fates
        .iter()
        .filter(|fate| fate.starts_with("right"))
        .count();
    assert!(5 * right_count >= 4 * fates.len());

    // One line takes a card at random where its author meant it to be given, which no code shows.
    let silent = fates.iter().filter(|&&fate| fate == "silently wrong");
    assert!(silent.count() <= 1);
}
