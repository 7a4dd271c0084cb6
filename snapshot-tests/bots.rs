//! How the bots play.

use serde_json::Value;

use crate::binary::{Desk, run, words};

fn hint(desk: &Desk, arguments: &[&str]) -> String {
    let outcome = desk.run(&[&["play", "--json"], arguments].concat(), ":hint\n");
    outcome.json_lines()[1]["output"]
        .as_str()
        .and_then(|text| text.split_once(": "))
        .unwrap_or_else(|| panic!("{outcome}"))
        .1
        .into()
}

/// The games that each kind of bot won.
fn wins(arguments: &str) -> (u64, u64) {
    let report = run(&words(&format!("playtest --json --rotate {arguments}")))
        .json_lines()
        .remove(0);
    let count = |bot: &Value| bot["wins"]["count"].as_u64().unwrap();
    (count(&report["bots"][1]), count(&report["bots"][0]))
}

#[test]
fn search_beats_the_others() {
    assert_eq!(
        wins("pirates --bots search,random --games 8 --level 2"),
        (8, 0)
    );
    assert_eq!(wins("pirates --bots search,greedy --games 6"), (6, 0));
    assert_eq!(
        wins("bastardo --bots search,random --games 4 --level 2").0,
        4
    );
    assert_eq!(
        wins("classics/connect-four --bots search,greedy --games 4 --level 2"),
        (4, 0)
    );
    assert_eq!(
        wins("classics/tic-tac-toe --bots search,greedy --games 30").1,
        0
    );
}

#[test]
fn it_plays_a_short_game_perfectly() {
    let report = run(&words(
        "playtest classics/tic-tac-toe --json --bots search --games 150",
    ))
    .json_lines()
    .remove(0);
    assert_eq!(report["draws"]["count"], 150);
}

#[test]
fn it_takes_a_win_in_one_at_any_level() {
    let desk = Desk::new();
    assert_eq!(
        hint(
            &desk,
            &["chess", "--moves", "f2f3; e7e5; g2g4", "--playouts", "1"]
        ),
        "d8h4"
    );
    assert_eq!(
        hint(
            &desk,
            &[
                "classics/connect-four",
                "--moves",
                "a1; b1; a2; b2; a3; b3",
                "--playouts",
                "1"
            ]
        ),
        "a4"
    );
}

#[test]
fn it_saves_its_king_from_whoever_attacks_it() {
    // Each Rook is one move from golden's King, whose Knight could take a piece instead.
    for (rook, owner) in [("a5", "shadow"), ("a5", "c"), ("a5", "temple")] {
        let desk = Desk::new();
        let set_up = format!(
            "remove(pieces - King); make(Rook, {owner}, {rook}); make(Knight, golden, f4); make(Amazon, c, g6)"
        );
        desk.write(
            "cornered.rules",
            format!("use bastardo\nrule cornered \"An ending.\" {{ after start_round {{ {set_up} }} }}\n"),
        );
        for playouts in ["1", "500"] {
            let chosen = hint(
                &desk,
                &["cornered.rules", "--playouts", playouts, "--seed", "1"],
            );
            assert!(
                ["a1b2"].contains(&chosen.as_str()),
                "{owner}, {playouts}: {chosen}"
            );
        }
    }
}

#[test]
fn games_that_look_the_same_get_the_same_move() {
    let desk = Desk::new();
    let tables = [
        (
            "bartok --with eights-wild --with two-draws-two --set dealer=p4",
            "9c; draw; draw; draw",
            [
                "9c 2c 3c 4c 9h 5c 6c 7c 9s Tc Jc Qc 2h Kc Ac 2d Kd 3d 4d 5d 9d",
                "9c Ah Kh Qh 9h Jh Th 8h 9s 7h 6h 5h 2h 4h 3h As Kd Ks Qs Js 9d",
            ],
        ),
        (
            "bastardo/president",
            "pass; f2f3; f7f6; c7c6",
            ["King Queen Page Knight", "King 1 2 King"],
        ),
        (
            "bastardo/objective",
            "pass; f2f3; f7f6; c7c6",
            ["5 1 10 4", "5 King Queen Knight"],
        ),
    ];
    for (game, moves, stacks) in tables {
        let mut seen = std::collections::HashSet::new();
        for seed in ["1", "2", "3", "4"] {
            let [one, other] = stacks.map(|stack| {
                hint(
                    &desk,
                    &[
                        &words(game)[..],
                        &[
                            "--stack", stack, "--moves", moves, "--seed", seed, "--level", "1",
                        ],
                    ]
                    .concat(),
                )
            });
            assert_eq!(one, other, "{game}, seed {seed}");
            seen.insert(one);
        }
        assert!(
            seen.len() > 1,
            "{game} always gets {seen:?}, which shows nothing"
        );
    }
}

#[test]
fn it_cannot_see_a_roll_that_a_question_holds() {
    let desk = Desk::new();
    desk.write(
        "guess.rules",
        "game \"Guess\"\nplayers 2\naction guess \"Guess the die.\" {\n  let die = random(1..6)\n  let said = me chooses from 1..6\n  win if said == die { me } else { others(me) }\n}\n",
    );
    for bots in ["search", "greedy"] {
        let report = desk
            .run(
                &[
                    "playtest",
                    "guess.rules",
                    "--json",
                    "--games",
                    "120",
                    "--bots",
                    bots,
                    "--level",
                    "1",
                ],
                "",
            )
            .json_lines()
            .remove(0);
        assert!(
            (8..35).contains(&report["seats"][0]["wins"]["count"].as_u64().unwrap()),
            "{bots}: {}",
            report["seats"]
        );
    }
}
