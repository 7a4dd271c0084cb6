//! REPL scripts through the real binary. The first line of each is `// houserules ARGUMENTS`.

use std::fs;

use crate::binary::{TestDir, file_stem, files_under, project, run_line, snapshot};

#[test]
fn scripts() {
    for file in files_under(&project("snapshot-tests/scripts")) {
        let script = fs::read_to_string(&file).unwrap();
        let first_line = script.lines().next().unwrap();
        let arguments = first_line.strip_prefix("// houserules ").unwrap();
        let output = TestDir::new().run_line(arguments, &script);
        let transcript = format!("{script}\n==== gives\n\n{output}");
        snapshot("scripts", file_stem(&file), &transcript);
    }
}

#[test]
fn bots_play_each_game_to_its_end() {
    let games = [
        "bastardo",
        "bastardo/objective",
        "bastardo/president-bluff",
        "bastardo/dynamic",
        "pirates",
        "chess",
        "bartok",
    ];
    for game in games {
        let mut command = format!("play {game} --humans none --seed 1 --level 1");
        if game == "bartok" {
            command += " --set deals=2";
        }
        let output = run_line(&command);
        assert_eq!(game == "bartok", output.text.contains("New rule "));
        assert_eq!(output.status, 0, "{game}: {output}");
        assert!(output.text.contains("The game is over"), "{game}: {output}");
    }
}

#[test]
fn there_is_no_undo_once_the_cards_are_shown() {
    let output = TestDir::new().run_line("play bastardo/president --seed 1", "resign\n:undo\n");
    output.assert_status(1);
    output.assert_contains("no undo once the secrets have been shown");
}

const RACE: &str = "\
use bartok
rule snap \"On a heart, all slap the table, and the last draws two.\" {
  var slow = nobody
  after play if card is hearts { slow = players }
  aside slap { slow -= me; if count(slow) == 1 { pick_up(first(slow), 2); slow = nobody } }
  forbid slap if me not in slow
  advise slap
}";

#[test]
fn a_race_of_asides_is_open_to_people_and_fair_to_every_seat() {
    let dir = TestDir::with_file("race.rules", RACE);
    let command = "play race.rules --players 3 --set dealer=p1 --bots greedy --stack \"2h 2c 2d \
        3s 3c 3d 4s 4c 4d 5s 5c 5d 6s 6c 6d Kh\"";
    let played = dir.run_line(command, "slap\n");
    played.assert_contains("p1 slaps.\np3 slaps.");

    let command = "playtest race.rules --set deals=1 --games 400 --bots greedy --quick --json";
    let report = dir.run_line(command, "").first_json();
    let seats = &report["seats"];
    for seat in seats.as_array().unwrap() {
        let wins = seat["wins"]["count"].as_u64().unwrap();
        assert!(wins > 70, "{seats}");
    }
}

#[test]
fn a_pieces_own_action_is_among_its_moves() {
    let rules = "\
use pirates
action nod(piece in Rook in me.pieces) {}
show \"You have {count(me.pieces)}.\" if me == black
";
    let dir = TestDir::with_file("nod.rules", rules);
    let played = dir.run_line(
        "play nod.rules --humans all",
        ":moves a1\n:why a1a2\n:why a1b1\n",
    );
    played.assert_contains("\nnod a1\n");
    played.assert_contains("open instead: nod a1");
    played.assert_contains("For black: You have 12.");
}
