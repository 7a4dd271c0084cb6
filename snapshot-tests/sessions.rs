//! What the REPL's commands do to the game in hand and to files, and what a program is answered.

use std::sync::{Arc, Mutex};

use houserules::{Files, Game, RuleFile, Setup, Table, Viewer};
use serde_json::{Value, json};

use crate::binary::{TestDir, json_strings};

fn answers(dir: &TestDir, arguments: &str, script: &str) -> Vec<Value> {
    dir.run_line(&format!("play {arguments} --json"), script)
        .json_lines()
}

fn verdicts(answers: &[Value]) -> Vec<bool> {
    answers[1..]
        .iter()
        .map(|answer| answer["ok"] == true)
        .collect()
}

#[test]
fn a_save_replaces_only_its_own_game_unless_it_is_told_to() {
    let dir = TestDir::with_file("notes.txt", "Ann owes Bo a pizza");
    let script = "e2e4\n:save a.ron\n:undo\nd2d4\n:save a.ron\n:save notes.txt\n";
    assert_eq!(
        verdicts(&answers(&dir, "chess", script)),
        [true, true, true, true, true, false]
    );
    assert_eq!(dir.read("notes.txt"), "Ann owes Bo a pizza");

    let script = ":save a.ron\nd2d4; d7d5\n:save a.ron\n:play chess\n:save a.ron\n";
    assert_eq!(
        verdicts(&answers(&dir, "chess", script)),
        [false, true, true, true, false]
    );
    assert!(dir.read("a.ron").contains("d7d5"));

    let script = ":undo\n:save a.ron\n:save! notes.txt\n";
    assert_eq!(verdicts(&answers(&dir, "--load a.ron", script)), [true; 3]);

    // The same moves are another game under another deal.
    answers(&dir, "bartok --seed 1", "draw\n:save b.ron\n");
    assert_eq!(
        verdicts(&answers(&dir, "bartok --seed 2", "draw\n:save b.ron\n")),
        [true, false]
    );
}

#[test]
fn an_export_keeps_every_rule_of_an_earlier_one_unless_it_is_told_not_to() {
    let dir = TestDir::new();
    let first =
        "rule hush \"Be quiet.\" { after move { announce \"Hush.\" } }\n:export ours.rules\n";
    answers(&dir, "pirates", first);
    assert_eq!(
        verdicts(&answers(&dir, "pirates", ":export ours.rules\n")),
        [false]
    );

    let more = "rule bow \"Bow.\"\n:export ours.rules\nrepeal bow\n:export ours.rules\n";
    assert_eq!(
        verdicts(&answers(&dir, "pirates --with ours.rules", more)),
        [true; 4]
    );
    assert!(dir.read("ours.rules").contains("rule hush"));

    dir.write(
        "ours.rules",
        dir.read("ours.rules") + "test \"mine\" { c2c3 }\n",
    );
    let script = ":export ours.rules\n:export! ours.rules\n";
    assert_eq!(
        verdicts(&answers(&dir, "pirates --with ours.rules", script)),
        [false, true]
    );
}

#[test]
fn a_reload_can_be_taken_back_or_tried_again() {
    struct Edited(Arc<Mutex<&'static str>>);
    impl Files for Edited {
        fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
            let text = *self.0.lock().unwrap();
            Ok((name == "mine").then(|| RuleFile::new("mine.rules", text)))
        }
    }

    let good = "use pirates\nrule far \"Far.\" { Pawn moves slide(forward) }";
    let text = Arc::new(Mutex::new(good));
    let mut game = Setup::new("mine").start_with(Edited(text.clone())).unwrap();
    game.play("c2c3; f6f5; b2b4; e6e5").unwrap();
    let mut table = Table::for_one(game);

    *text.lock().unwrap() = "use pirates";
    assert_eq!(table.reload(Viewer::All).unwrap().replayed, 2);
    assert!(table.has_reload_changed_game());
    table.undo_reload(Viewer::All).unwrap();
    assert_eq!(table.game().input_count(), 4);

    table.reload(Viewer::All).unwrap();
    *text.lock().unwrap() = good;
    assert_eq!(table.reload(Viewer::All).unwrap().replayed, 4);
    assert!(!table.has_reload_changed_game());

    table.submit(Viewer::All, "d2d3").unwrap();
    assert!(table.undo_reload(Viewer::All).is_err());
}

#[test]
fn another_game_keeps_the_options_or_says_that_it_has_not() {
    let dir = TestDir::new();
    let game = "bartok --seed 3 --players 3 --set deals=2";
    let played = answers(
        &dir,
        game,
        "draw\n:play bartok\n:play bartok --players 5 --seed 3\n",
    );
    assert_eq!(played[2]["zones"], played[0]["zones"]);
    assert_eq!(played[2]["notices"], played[0]["notices"]);
    assert_eq!(played[3]["score"].as_object().unwrap().len(), 5);

    let output = dir.run_line(
        &format!("play {game} --humans all"),
        ":play chess\ne2e4; e7e5\n",
    );
    output.assert_status(0);
    output.assert_contains("starts without --set and --players");
}

#[test]
fn a_program_can_play_against_bots() {
    let dir = TestDir::new();
    for seats in ["--humans black", "--as black"] {
        let played = answers(
            &dir,
            &format!("pirates {seats} --bots random --seed 1"),
            "c6c5\n",
        );
        assert_eq!([&played[0]["turn"], &played[1]["turn"]], ["black", "black"]);
        assert_eq!(
            json_strings(&played[1]["story"])[0],
            "Black's Pawn goes from c6 to c5."
        );
        assert_eq!(json_strings(&played[1]["events"])[0], "black: c6c5");
    }
    let alone = answers(&dir, "classics/tic-tac-toe --humans none --bots random", "");
    assert_eq!(alone[0]["over"], true);
}

#[test]
fn a_program_is_told_when_a_rule_is_wanted_and_can_start_again() {
    let dir = TestDir::with_file("one.rules", "use bartok\nreplace def hand_size(player) = 1");
    let game = "one.rules --set dealer=p4 --stack \"Qd 2c 3c 4c Qc\" --seed 9";
    let played = answers(&dir, game, "Qd\n:restart 9\n:restart 10\n:restart soon\n");
    let wanted: Vec<&Value> = played.iter().map(|answer| &answer["wants_rule"]).collect();
    assert_eq!(wanted, [false, true, false, false, false]);
    assert_eq!(played[2]["zones"], played[0]["zones"]);
    assert_ne!(played[3]["zones"]["stock"], played[0]["zones"]["stock"]);
    assert_eq!(played[4]["ok"], json!(false));
}

#[test]
fn a_flag_of_play_that_does_nothing_is_named() {
    let cases = [
        ("--humans all --bots random", "--bots has no effect"),
        ("--bots random,greedy", "the last of --bots has no effect"),
        ("--bots random --level 5", "--level has no effect"),
        ("--pace 1", "--pace has no effect"),
        ("--humans white --names Ann,Bo", "there are 2 names"),
        ("--names Ann,ann", "another seat is called ann"),
    ];
    for (flags, said) in cases {
        TestDir::new()
            .run_line(&format!("play pirates {flags}"), "")
            .assert_contains(said);
    }
}

#[test]
fn a_seed_that_nobody_chose_has_64_bits() {
    let dir = TestDir::new();
    let seeds = (0..4).map(|_| {
        dir.run_line("play classics/tic-tac-toe", ":save! a.ron\n");
        Game::load(&dir.read("a.ron")).unwrap().seed()
    });
    assert!(seeds.max().unwrap() > 1 << 48);
}

#[test]
fn a_jury_of_bots_convicts_only_of_what_it_has_seen() {
    let dir = TestDir::new();
    let hand_after = |bots: &str, seed: u64, said: &str, rule: &str| {
        let game = format!("bartok --seed {seed} --set dealer=p4 --humans p1,p2 --bots {bots}");
        let played = answers(
            &dir,
            &game,
            &format!("p2: say {said}\np1: accuse p2 {rule}\n"),
        );
        played[2]["zones"]["p2.hand"].as_array().unwrap().len()
    };
    for (seed, bots) in (1..).zip(["random", "greedy", "search"]) {
        assert_eq!(hand_after(bots, seed, "hello", "no_lies"), 5);
        assert_eq!(hand_after(bots, seed, "Bartok", "no_questions"), 5);
        assert_eq!(hand_after(bots, seed, "Bartok", "no_lies"), 6);
        assert_eq!(hand_after(bots, seed, "is it me?", "no_questions"), 6);
    }
}

#[test]
fn bots_vote_on_an_appeal_by_whose_move_it_was() {
    let dir = TestDir::new();
    let is_taken_back = |game: &str, line: &str| {
        let played = answers(&dir, &format!("{game} --bots random --seed 1"), line);
        played[1]["story"].to_string().contains("taken back")
    };
    assert!(is_taken_back("bastardo", "a3f8; appeal"));
    assert!(!is_taken_back(
        "bastardo",
        "a3f8; shadow: pass; golden: appeal"
    ));

    // A rival's move is overruled by the bots that it has left behind.
    dir.write(
        "ahead.rules",
        "use bastardo\nrule odds \"Odds.\" { after start_round { remove(Rook in others(shadow).pieces) } }",
    );
    assert!(is_taken_back("ahead.rules", "pass; pass; golden: appeal"));
}

#[test]
fn a_reload_plays_the_very_moves_that_a_spelling_has_displaced() {
    let rules =
        "use chess\nrule odd \"Odd.\" { spell move as \"e2e4\" if from == d2 and to == d4 }";
    let dir = TestDir::with_file("odd.rules", rules);
    let played = answers(&dir, "odd.rules", "e4\n:reload\n");
    assert_eq!(played[2]["board"]["e4"], "white Pawn");
}

#[test]
fn a_pgns_tags_and_comments_are_neither_drawn_nor_taken_for_commands() {
    let pgn = "[Event \"Club\"]\n[Site \"Home\"]\n\n{Smile\n:-)\n// } 1. e4 e5 *\n";
    let output = TestDir::new().run_line("play chess --humans all", pgn);
    output.assert_status(0);
    output.assert_contains("from e7 to e5");
    assert_eq!(output.text.matches("a  b  c").count(), 2, "{output}");
}
