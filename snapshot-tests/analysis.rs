//! `houserules::analysis`, in what the commands do not show of it.

use std::fmt::Debug;
use std::thread;
use std::time::{Duration, Instant};

use houserules::analysis::{Bench, Playtest, Starter, TestRunner, diff, perft, validate};
use houserules::{Cancel, Error, ErrorKind, Game, Setup, Severity};

use crate::library::InMemoryFile;

/// Work stops far sooner, but the tests may run unoptimised on a busy machine.
const TIME_TO_STOP: Duration = Duration::from_secs(5);

fn start(name: &str) -> Game {
    Setup::new(name).start().unwrap()
}

fn start_mine(rules: &str) -> Game {
    let file = InMemoryFile(rules.into());
    Setup::new("mine").start_with(file).unwrap()
}

/// Cancels some work once it is under way, and gives what came of it.
fn cancelled<T: Send>(work: impl FnOnce(&Cancel) -> T + Send) -> T {
    let cancel = Cancel::default();
    thread::scope(|scope| {
        let worker = scope.spawn(|| work(&cancel));
        thread::sleep(Duration::from_millis(200));
        cancel.cancel();
        let clock = Instant::now();
        let result = worker.join().unwrap();
        assert!(clock.elapsed() < TIME_TO_STOP, "{:?}", clock.elapsed());
        result
    })
}

fn assert_stops<T: Debug + Send>(work: impl FnOnce(&Cancel) -> Result<T, Error> + Send) {
    assert_eq!(cancelled(work).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn endless_work_can_be_cancelled() {
    let game = start("chess");
    assert_stops(|cancel| diff(&game, &game, Some(u64::MAX), cancel));
    assert_stops(|cancel| perft(&game, 100, cancel));
    assert_stops(|cancel| Bench::new(&game)?.play(u64::MAX, cancel));
}

#[test]
fn the_validator_can_be_cancelled() {
    // A rule that hardly ever applies is sought until the whole budget is spent.
    let game = start_mine(
        "use chess
         rule rare \"Rare.\" { after move if piece is King and victim is King { win me } }",
    );
    assert_stops(|cancel| validate(&game, cancel));
}

#[test]
fn a_cancelled_playtest_reports_the_games_so_far() {
    let cancel = Cancel::default();
    let playtest = Playtest::new(u64::MAX).threads(1);
    let report = playtest.run(&start("pirates"), &cancel, || cancel.cancel());
    assert_eq!(report.unwrap().games, 1);
}

#[test]
fn a_finding_can_be_played_again_from_its_replay() {
    let rules = "use pirates\nrule frozen \"Nothing moves.\" { forbid move }";
    let validation = validate(&start_mine(rules), &Cancel::default()).unwrap();
    let finding = validation.findings().remove(0);
    assert_eq!(finding.severity, Severity::Error);
    assert_eq!(validation.to_error().unwrap().to_string(), finding.message);

    // The file only adds a rule, so it has been judged as a house rule.
    let replay = finding.replay.unwrap();
    assert_eq!(replay.start.added_files, ["mine"]);
    let setup = Setup::new(&replay.start.game)
        .with("mine")
        .seed(replay.seed);
    let mut game = setup.start_with(InMemoryFile(rules.into())).unwrap();
    game.play_script(&replay.moves.join("; ")).unwrap();
    assert!(game.is_over());
}

#[test]
fn a_starter_passes_its_own_test_and_names_no_command() {
    let starter = Starter::new("my \"own\" {game}", "pirates");
    let text = starter.text(&start("pirates")).unwrap();
    assert!(text.starts_with("game \"My own game\""), "{text}");
    assert!(!text.contains("houserules"), "{text}");

    let mut runner = TestRunner::new(InMemoryFile(text));
    let results = runner.run("mine", &Cancel::default()).unwrap();
    assert_eq!(results.len(), 1);
    assert!(results[0].failure.is_none());
    assert_eq!(runner.unreached_rules(), []);
}

#[test]
fn movement_is_reached_in_the_middle_of_a_line_of_moves() {
    let rules = r#"
        use chess
        rule retreat "A Pawn on the fifth rank may step back." {
          Pawn moves step(backward) if here in row(5)
        }
        test "there and back" { e4; a6; e5; a5; e5e4; a4 }
    "#;
    let mut runner = TestRunner::new(InMemoryFile(rules.into()));
    let results = runner.run("mine", &Cancel::default()).unwrap();
    assert!(results[0].failure.is_none());
    assert_eq!(runner.unreached_rules(), []);
}

#[test]
fn perft_needs_a_depth() {
    let error = perft(&start("pirates"), 0, &Cancel::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
}

#[test]
fn an_unknown_file_has_a_kind_of_its_own() {
    for setup in [Setup::new("xyzzy"), Setup::new("pirates").with("xyzzy")] {
        assert_eq!(setup.start().unwrap_err().kind(), ErrorKind::UnknownFile);
    }
}
