//! Boards of every shape, piles, neutral pieces and looks, through the commands.

use houserules::Viewer;
use serde_json::{Value, json};

use crate::binary::{TestDir, json_strings, project, run, snapshot};
use crate::views::{seat, start};

const HEDGES: &str = r#"
players south, north
board looks plain {
  . . .
  . . .
  . . .
}
var hedged(cell, direction) = no
var toll(cell) = 0
region hedges(direction) = {cell for cell in cells if hedged(cell, direction)} looks walled
region meadow = a1..b1
show cell.toll on cell for cell in cells if cell.toll > 0
action plant(cell, way in {forward, right}) { hedged(cell, way) = yes }
action tax(cell) { cell.toll = cell.toll * 100 + 12 }
"#;

const MINES: &str = r#"
players north, south
board {
  . . .
}
var mine(player): cell? seen by player
region mined = me.mine
show "!" on me.mine
action lay { me.mine = me secretly chooses from cells }
"#;

/// The last state of a game that is played by `play --json`.
fn state_after(dir: &TestDir, game: &str, lines: &[&str]) -> Value {
    let output = dir.run_line(&format!("play {game} --json"), lines.join("\n"));
    let states = output.json_lines();
    assert_eq!(states.len(), lines.len() + 1, "{output}");
    states[lines.len()].clone()
}

/// The board as it is drawn after some moves.
fn picture_after(dir: &TestDir, game: &str, moves: &str) -> String {
    let arguments = [
        "play", game, "--humans", "all", "--seed", "1", "--moves", moves,
    ];
    let output = dir.run(&arguments, "");
    output.assert_status(0);
    output.text
}

#[test]
fn each_kind_of_board_is_drawn_in_the_terminal() {
    let dir = TestDir::with_file("hedges.rules", HEDGES);
    let games = [
        ("classics/hex", "f6; c3"),
        ("classics/go", "e5; j9"),
        ("classics/nine-mens-morris", "a1; d5"),
        ("classics/chinese-checkers", "a3e5"),
        ("classics/backgammon", "13/8"),
        ("classics/lasca", "c3d4; e5c3"),
        ("classics/kalah", "s3"),
        ("chess/glinski", "f5f6"),
        ("chess/xiangqi", "h3e3"),
        (
            "hedges.rules",
            "plant a1 forward; plant b2 right; tax c3; tax a3; tax a3",
        ),
    ];
    let pictures = games.map(|(game, moves)| picture_after(&dir, game, moves));
    snapshot("boards", "pictures", &pictures.join("\n"));
}

#[test]
fn programs_are_given_piles_marks_and_neutral_pieces() {
    let dir = TestDir::new();
    let lasca = state_after(&dir, "classics/lasca", &["c3d4", "e5c3"]);
    assert_eq!(lasca["board"]["c3"], "black Soldier");
    assert_eq!(
        lasca["piles"]["c3"],
        json!(["white Soldier", "black Soldier"])
    );

    let kalah = state_after(&dir, "classics/kalah", &["s3"]);
    assert_eq!(kalah["marks"]["s4"], json!(["5"]));
    assert_eq!(kalah["variables"]["s4.seeds"], 5);

    let duck = state_after(&dir, "chess/duck", &["e4", "e5"]);
    assert_eq!(duck["board"]["e5"], "nobody Duck");
    assert!(duck.get("piles").is_none() && duck.get("marks").is_none());
}

#[test]
fn a_save_keeps_the_order_of_each_pile() {
    let dir = TestDir::new();
    let moves = ["c3d4", "e5c3", "b2d4", "c5e3", ":save lasca.ron"];
    let saved = state_after(&dir, "classics/lasca", &moves);
    assert_eq!(saved["ok"], true);

    let loaded = state_after(&dir, "--load lasca.ron", &[]);
    assert_eq!(loaded["piles"], saved["piles"]);
    let undone = state_after(&dir, "--load lasca.ron", &[":undo"]);
    let earlier = state_after(&dir, "classics/lasca", &moves[..2]);
    assert_eq!(undone["piles"], earlier["piles"]);
}

#[test]
fn a_neutral_piece_outlasts_the_rule_that_made_it() {
    let dir = TestDir::new();
    let rule = r#"rule rocks "A move leaves a rock." { after move { make(Pawn, nobody, from) } }"#;
    let lines = [rule, "e2e4", "repeal rocks", ":save rocks.ron"];
    assert_eq!(state_after(&dir, "chess", &lines)["ok"], true);

    let loaded = state_after(&dir, "--load rocks.ron", &["e7e5"]);
    assert_eq!(loaded["board"]["e2"], "nobody Pawn");
    let moves = json_strings(&loaded["moves"]);
    assert!(
        moves.contains(&"g1f3") && !moves.contains(&"g1e2"),
        "{moves:?}"
    );
}

#[test]
fn regions_and_marks_keep_secrets() {
    let board_seen = |viewer: Viewer, mined: &str| {
        let mut game = start(MINES);
        game.play("lay").unwrap();
        game.play(mined).unwrap();
        game.seat_view(viewer).unwrap().board
    };
    let [north, south] = ["north", "south"].map(|name| seat(&start(MINES), name));
    let own = board_seen(north, "a1");
    assert_eq!(own.regions[0].cells, ["a1"]);
    assert_eq!(own.cells[0].marks.len(), 1);
    for other in [south, Viewer::Watcher] {
        assert_eq!(board_seen(other, "a1"), board_seen(other, "c1"));
    }
}

#[test]
fn a_diff_sees_what_lies_under_the_top() {
    let dir = TestDir::new();
    let variant = r#"
use classics/lasca
rule ranks "Every prisoner is an Officer." { after move if victim != none { victim.kind = Officer } }
"#;
    dir.write("ranks.rules", variant);
    let report = dir.run_line("diff classics/lasca ranks.rules", "");
    let text = report.unwrapped_text();
    assert!(
        text.contains("Soldier on a white Officer") || text.contains("Soldier on a black Officer"),
        "{report}"
    );
}

#[test]
fn a_plus_promotes_in_shogi_and_is_never_passed_over() {
    let dir = TestDir::new();
    let after = |text| state_after(&dir, "chess/shogi", &["c3c4", "g7g6", text]);
    for promoting in ["b2h8+", "Bxh8+", "b2h8h", "Bxh8=H"] {
        assert_eq!(
            after(promoting)["board"]["h8"],
            "sente Horse",
            "{promoting}"
        );
    }
    assert_eq!(after("b2h8")["board"]["h8"], "sente Bishop");
    assert_eq!(after("b2c3+")["ok"], false);
}

#[test]
fn a_table_can_have_only_the_listed_numbers_of_players() {
    let output = run(&["play", "classics/chinese-checkers", "--players", "5"]);
    output.assert_contains("this game is for 2, 3, 4 or 6 players, not 5");
}

#[test]
fn a_position_on_hexagons_is_read_as_it_is_written() {
    let dir = TestDir::new();
    let played = state_after(&dir, "chess/glinski", &["f5f6", "b7b5", ":fen"]);
    let fen = played["output"].as_str().unwrap().trim();
    let loaded = dir.run(&["play", "chess/glinski", "--json", "--fen", fen], "");
    assert_eq!(loaded.first_json()["board"], played["board"]);
    assert_eq!(loaded.first_json()["moves"], played["moves"]);
}

#[test]
fn hexagons_may_be_indented_with_tabs_and_saved_with_crlf() {
    let rules = "players 2\nboard hex {\n\t . .\n\t. . .\n\t . .\n}\naction pick(cell) {}\n";
    let dir = TestDir::with_file("mine.rules", rules.replace('\n', "\r\n"));
    let state = state_after(&dir, "mine.rules", &[]);
    assert_eq!(json_strings(&state["moves"]).len(), 7);
}

#[test]
fn a_point_that_no_line_reaches_is_reported_unless_a_rule_names_it() {
    let rules = r#"
use std/moving
players red, blue
board {
  M . m . .
  line a1 c1
}
piece Man "M" { goes step(around) }
rule trays "A piece that is taken goes to the tray." { after move if victim != none { put(victim, e1) } }
rule blocked "A player who cannot move has lost." { after stuck { win others(me) } }
rule repetition "A position that stands twice is a draw." { when repeats >= 2 { win nobody } }
"#;
    let report = TestDir::with_file("mine.rules", rules).run_line("check mine.rules", "");
    report.assert_contains("no line leads to `d1`\n");
}

#[test]
fn walls_are_not_stored_by_direction_where_seats_face_different_ways() {
    let check = |rules: &str| {
        let dir = TestDir::with_file("hedges.rules", rules);
        dir.run_line("check hedges.rules", "").unwrapped_text()
    };
    let warning = "`hedged` stores directions";
    assert!(check(&HEDGES.replace("north", "north flipped")).contains(warning));
    assert!(!check(HEDGES).contains(warning));
}

#[test]
fn a_new_board_keeps_the_look_of_the_old() {
    let rules = "use classics/gomoku\nreplace board {\n. . .\n. . .\n}\n";
    let dir = TestDir::with_file("small.rules", rules);
    assert!(picture_after(&dir, "small.rules", "a1").contains(" 2  +  +  +"));
}

#[test]
fn a_piece_of_several_cells_is_told_in_one_sentence() {
    let game = project("snapshot-tests/language/shapes.rules");
    let told = picture_after(&TestDir::new(), game.to_str().unwrap(), "lay a1 2");
    assert!(told.contains("White's 2 Tiles go to a1 and a2."), "{told}");
}

#[test]
fn pieces_that_shift_keep_their_variables_and_are_told_as_moving() {
    let rules = r#"
use std/pushing
players white, black
board {
  M m m
}
piece Man "M"
var born(piece): cell? = piece.cell
show piece.born on piece for piece in pieces
action push { shift(in_line(a1, right), right) }
"#;
    let dir = TestDir::with_file("mine.rules", rules);
    let state = state_after(&dir, "mine.rules", &["push"]);
    assert_eq!(
        state["board"],
        json!({"b1": "white Man", "c1": "black Man"})
    );
    assert_eq!(state["marks"], json!({"b1": ["a1"], "c1": ["b1"]}));

    let told = picture_after(&dir, "mine.rules", "push");
    let story = "Black's Man on c1 leaves the game. Black's Man on b1 goes to c1. \
                 White's Man on a1 goes to b1.";
    assert!(told.contains(story), "{told}");

    dir.write(
        "ring.rules",
        rules.replace("board {", "board wraps sideways {"),
    );
    let ring = state_after(&dir, "ring.rules", &["push"]);
    assert_eq!(
        ring["marks"],
        json!({"a1": ["c1"], "b1": ["a1"], "c1": ["b1"]})
    );
    let told = picture_after(&dir, "ring.rules", "push");
    assert!(
        told.contains("White's Man on a1 goes to b1.") && !told.contains("leaves"),
        "{told}"
    );
}
