//! REPL scripts through the real binary. The first line of each is `// houserules ARGUMENTS`.

use crate::binary::{Desk, files_under, project, snapshot, words};

#[test]
fn scripts() {
    for file in files_under(&project("snapshot-tests/scripts")) {
        let script = std::fs::read_to_string(&file).unwrap();
        let arguments = words(
            script
                .lines()
                .next()
                .unwrap()
                .strip_prefix("// houserules ")
                .unwrap(),
        );
        let outcome = Desk::new().run(&arguments, &script);
        snapshot(
            "scripts",
            file.file_stem().unwrap().to_str().unwrap(),
            &format!("{script}\n==== gives\n\n{outcome}"),
        );
    }
}

#[test]
fn bots_play_each_game_to_its_end() {
    for game in [
        "bastardo",
        "bastardo/objective",
        "bastardo/president-bluff",
        "bastardo/dynamic",
        "pirates",
        "chess",
        "bartok",
    ] {
        let short = if game == "bartok" {
            &["--set", "deals=2"][..]
        } else {
            &[]
        };
        let outcome = Desk::new().run(
            &[
                &[
                    "play", game, "--humans", "none", "--seed", "1", "--level", "1",
                ],
                short,
            ]
            .concat(),
            "",
        );
        assert_eq!(game == "bartok", outcome.text.contains("New rule "));
        assert!(
            outcome.status == 0 && outcome.text.contains("The game is over"),
            "{game}: {outcome}"
        );
    }
}

#[test]
fn there_is_no_undo_once_the_cards_are_shown() {
    let outcome = Desk::new().run(
        &["play", "bastardo/president", "--seed", "1"],
        "resign\n:undo\n",
    );
    assert!(
        outcome.status == 1
            && outcome
                .text
                .contains("no undo once the secrets have been shown"),
        "{outcome}"
    );
}

const RACE: &str = "use bartok
rule snap \"On a heart, all slap the table, and the last draws two.\" {
  var slow = nobody
  after play if card is hearts { slow = players }
  aside slap { slow -= me; if count(slow) == 1 { pick_up(first(slow), 2); slow = nobody } }
  forbid slap if me not in slow
  advise slap
}";

#[test]
fn a_race_of_asides_is_open_to_people_and_fair_to_every_seat() {
    let desk = Desk::new();
    desk.write("race.rules", RACE);
    let start = "play race.rules --players 3 --set dealer=p1 --bots greedy --stack \"2h 2c 2d 3s 3c 3d 4s 4c 4d 5s 5c 5d 6s 6c 6d Kh\"";
    let played = desk.run(&words(start), "slap\n").text;
    assert!(played.contains("p1: slap\np3: slap\n"), "{played}");
    let report = desk
        .run(
            &words("playtest race.rules --set deals=1 --games 400 --json"),
            "",
        )
        .json_lines()
        .remove(0);
    assert!(
        report["seats"]
            .as_array()
            .unwrap()
            .iter()
            .all(|seat| seat["wins"]["count"].as_u64() > Some(70)),
        "{}",
        report["seats"]
    );
}

#[test]
fn a_pieces_own_action_is_among_its_moves() {
    let desk = Desk::new();
    desk.write(
        "nod.rules",
        "use pirates\naction nod(piece in Rook in me.pieces) {}\nshow \"You have {count(me.pieces)}.\" if me == black\n",
    );
    let played = desk
        .run(
            &words("play nod.rules --humans all"),
            ":moves a1\n:why a1a2\n:why a1b1\n",
        )
        .text;
    assert!(
        played.contains("\nnod a1\n")
            && played.contains("open instead: nod a1")
            && played.contains("For black: You have 12."),
        "{played}"
    );
}
