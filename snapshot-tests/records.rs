//! Positions and whole games, read and written as FEN, PGN and PDN.

use houserules::{Access, ErrorKind, Game, NextStep, Occupant, Setup, Table, Viewer};

use crate::binary::{TestDir, read_project_file};
use crate::notation::{from_fen, made, started};
use crate::table::table_of_people;
use crate::views::{seat, start};

const ANNOTATED: &str = r#"; From a club's files
[Event "Club night; round \"2\""]
[Result "1-0"]

1. e4 e5 2. Bc4 {aiming at f7; one could
use the Queen's Pawn (or not} Nc6 ; d6 was better
3. Qh5 $2 (3. Nf3 Nf6 (3... Bc5 {a ) here}
4. c3) 4. d3 *) 3... Nf6?? 4.
Qxf7# 1-0
"#;

const ANNOTATED_MOVES: &str = "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7";

fn workshop(game: Game) -> Table {
    let mut table = table_of_people(game);
    table.set_access(Access::Workshop);
    table
}

/// Sends each line, and gives the errors.
fn send_lines(table: &mut Table, text: &str) -> Vec<String> {
    let errors = text
        .split('\n')
        .filter_map(|line| table.submit(Viewer::All, line).err());
    errors.map(|error| error.to_string()).collect()
}

fn fen_after(game: Game, moves: &str) -> String {
    let mut table = workshop(game);
    table.submit(Viewer::All, moves).unwrap();
    table.fen(Viewer::All).unwrap()
}

fn movetext(table: &Table) -> String {
    let pgn = table.pgn(Viewer::All).unwrap();
    pgn.split_once("\n\n").unwrap().1.trim().into()
}

#[test]
fn an_annotated_game_plays_by_every_way_in() {
    for text in [ANNOTATED.to_string(), ANNOTATED.replace('\n', "\r\n")] {
        let mut table = workshop(started("chess"));
        assert_eq!(send_lines(&mut table, &text), [""; 0]);
        assert_eq!(made(table.game()), ANNOTATED_MOVES);

        let mut game = started("chess");
        game.play(&text).unwrap();
        assert_eq!(made(&game), ANNOTATED_MOVES);

        let mut game = started("chess");
        game.play_script(&text).unwrap();
        assert_eq!(made(&game), ANNOTATED_MOVES);

        let output = TestDir::new().run_line("play chess", &text);
        output.assert_status(0);
        output.assert_contains("White's Queen takes Black's Pawn on f7.");
    }
}

#[test]
fn bots_wait_for_the_end_of_a_game() {
    let mut table = Table::for_one(started("chess"));
    send_lines(&mut table, "[Event \"?\"]\n1. e4");
    assert!(matches!(table.what_next(), NextStep::People));
    send_lines(&mut table, "e5 2. Nf3 1-0");
    assert!(matches!(table.what_next(), NextStep::People));
    assert_eq!(movetext(&table), "1. e4 e5 2. Nf3 1-0");
    send_lines(&mut table, "");
    assert!(matches!(table.what_next(), NextStep::Bot(_)));
}

#[test]
fn a_fen_tag_sets_the_position() {
    let mut table = workshop(started("chess"));
    let text = "[SetUp \"1\"]\n[FEN \"7k/8/6K1/8/8/8/8/R7 b - - 0 9\"]\n\n9... Kg8 10. Ra8# 1-0";
    assert_eq!(send_lines(&mut table, text), [""; 0]);
    assert_eq!(movetext(&table), "9... Kg8 10. Ra8# 1-0");
}

#[test]
fn nothing_is_played_of_a_game_that_is_not_this_one() {
    let skipped = "these moves belong to a game that could not be played";
    for (tag, error) in [
        (
            "[Variant \"Atomic\"]",
            "that is a game of `Atomic`, and this is Chess",
        ),
        (
            "[FEN \"8/8 w\"]",
            "cannot read the FEN: it has 2 rows, and the board has 8",
        ),
    ] {
        let mut table = workshop(started("chess"));
        let errors = send_lines(&mut table, &format!("{tag}\n\n1. e4\ne5 *\nd4"));
        assert_eq!(errors, [error, skipped, skipped]);
        assert_eq!(made(table.game()), "d2d4");
    }
    let mut atomic = started("chess/atomic");
    assert!(atomic.play("[Variant \"Standard\"]").is_err());
    atomic.play("[Variant \"atomic\"] 1. e4").unwrap();
}

#[test]
fn a_second_game_and_a_wrong_result_are_refused() {
    let second = "a second game starts here, and moves have been played already";
    for text in ["1. e4 1-0\n[Event \"?\"]\n1. e5 *", "1. e4 1-0\n1. e5 *"] {
        let mut table = workshop(started("chess"));
        assert_eq!(send_lines(&mut table, text)[0], second);
        assert_eq!(made(table.game()), "e2e4");
    }
    for text in [
        "1. f3 e5 2. g4 Qh4# 1-0",
        "[Result \"1-0\"]\n1. f3 e5 2. g4 Qh4# *",
    ] {
        let error = started("chess").play(text).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the result is given as 1-0, but black has won"
        );
    }
}

#[test]
fn one_person_cannot_hold_a_table_up() {
    let mut table = table_of_people(started("chess"));
    let white = seat(table.game(), "white");
    let black = seat(table.game(), "black");
    let error = table
        .submit(black, "[FEN \"7k/8/8/8/8/8/r7/7K b\"]")
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotAllowed);
    table.submit(black, "{").unwrap_err();
    table.submit(white, "1. e4").unwrap();
    assert_eq!(made(table.game()), "e2e4");
}

#[test]
fn a_fen_has_the_fields_of_its_game() {
    for (game, moves, fen) in [
        (
            "chess",
            "e4",
            "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        ),
        (
            "chess",
            "e4 Nf6 e5 Rg8 Nf3 d5",
            "rnbqkbr1/ppp1pppp/5n2/3pP3/8/5N2/PPPP1PPP/RNBQKB1R w KQq d6 0 4",
        ),
        (
            "chess/antichess",
            "Nc3",
            "rnbqkbnr/pppppppp/8/8/8/2N5/PPPPPPPP/R1BQKBNR b - - 1 1",
        ),
        (
            "chess/three-check",
            "e4 f6 Qh5",
            "rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 2+3 1 2",
        ),
        (
            "chess/xiangqi",
            "Che3",
            "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1",
        ),
        (
            "pirates",
            "c3",
            "cnbkmbr/*ppppp*/*5*/*2*2*/*1P3*/*P1PPP*/RBMKBNC b",
        ),
    ] {
        assert_eq!(fen_after(started(game), moves), fen);
        assert_eq!(fen_after(from_fen(game, fen), ""), fen);
    }
    for (game, fen) in [
        ("chess/crazyhouse", "Q~r5k/8/8/8/8/8/8/7K[RPPn] b - - 3 40"),
        ("chess/chess960", "1k1r3r/8/8/8/8/8/8/RK1R3R w DQk - 0 1"),
        ("classics/checkers", "W:WK10,18,24:B12,K31"),
    ] {
        assert_eq!(fen_after(from_fen(game, fen), ""), fen);
    }
    let ranges = from_fen("classics/checkers", "B:B1-3:WK31-32.");
    assert_eq!(fen_after(ranges, ""), "B:WK31,K32:B1,2,3");
    let error = Setup::new("classics/checkers")
        .fen("B:W33:B1")
        .start()
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot read the FEN: there is no square `33`"
    );
}

#[test]
fn a_game_is_written_in_its_shortest_form_and_reads_back() {
    let crowded = "r4k2/1P6/8/8/4Q2Q/8/8/K6Q w - - 0 1";
    for (game, text) in [
        (
            started("chess"),
            "1. e4 d5 2. exd5 Nf6 3. Bb5+ Nbd7 4. Nf3 c5 5. dxc6 e6 6. O-O *",
        ),
        (
            from_fen("chess", crowded),
            "1. bxa8=N Kg8 2. Qh4e1 Kf8 3. Q4e2 *",
        ),
        (
            started("chess/crazyhouse"),
            "1. e4 d5 2. exd5 Qxd5 3. P@e4 *",
        ),
        (
            started("classics/checkers"),
            "1. 11-15 22-18 2. 15x22 25x18 *",
        ),
        (from_fen("classics/checkers", "B:W6,14:B2"), "1. 2x9x18 1-0"),
        (
            from_fen("pirates", "3k3/*5*/*P4*/*2*2*/*5*/*5*/3K3 w"),
            "1. b6 Ke7 2. b7=C *",
        ),
        (
            Setup::new("chess/chess960").seed(3).start().unwrap(),
            "1. e4 *",
        ),
    ] {
        let name = game.setup().game_name().to_string();
        let mut table = workshop(game);
        table.submit(Viewer::All, text).unwrap();
        assert_eq!(movetext(&table), text);

        let mut again = workshop(started(&name));
        assert_eq!(
            send_lines(&mut again, &table.pgn(Viewer::All).unwrap()),
            [""; 0]
        );
        assert_eq!(
            again.fen(Viewer::All).unwrap(),
            table.fen(Viewer::All).unwrap()
        );
    }
}

#[test]
fn the_players_are_named() {
    let people = ["Ann \"A\" \\", "Bo"].map(|name| Occupant::person().named(name).unwrap());
    let pgn = |game| {
        Table::new(started(game), people.to_vec())
            .unwrap()
            .pgn(Viewer::Watcher)
            .unwrap()
    };
    assert!(pgn("chess").contains("[White \"Ann \\\"A\\\" \\\\\"]\n[Black \"Bo\"]\n"));
    assert!(pgn("classics/checkers").contains("[White \"Bo\"]\n"));
    started("chess").play(&pgn("chess")).unwrap();
}

#[test]
fn a_game_with_no_record_says_so() {
    for name in ["bartok", "bastardo"] {
        let error = workshop(started(name)).pgn(Viewer::Watcher).unwrap_err();
        assert_eq!(
            error.to_string(),
            "only a board game for two players has a PGN"
        );
    }

    let mut table = table_of_people(start("use chess\nvar plan(player) = 1 seen by player"));
    let white = seat(table.game(), "white");
    assert_eq!(table.fen(white).unwrap_err().kind(), ErrorKind::Secret);
    assert_eq!(table.pgn(white).unwrap_err().kind(), ErrorKind::Secret);

    let mut table = workshop(from_fen("classics/checkers", "B:W6,14:B2"));
    table.submit(Viewer::All, "2x9").unwrap();
    let error = table.fen(Viewer::All).unwrap_err();
    assert_eq!(
        error.to_string(),
        "a FEN cannot hold a turn that is half made"
    );
}

#[test]
fn an_aside_is_a_comment_unless_it_moves_a_piece() {
    let rules = "use chess\naside wave {}\naside swat { remove a7.piece }";
    let mut table = workshop(start(rules));
    table.submit(Viewer::All, "e4; white: wave; e5").unwrap();
    assert_eq!(movetext(&table), "1. e4 {white: wave} e5 *");
    table.submit(Viewer::All, "swat; d4").unwrap();
    assert!(table.pgn(Viewer::All).is_err());
}

#[test]
fn an_old_save_reads_short_moves_and_writes_no_record() {
    let saved = read_project_file("snapshot-tests/saves/format-1/chess.ron");
    let mut table = workshop(Game::load(&saved).unwrap());
    let error = table.fen(Viewer::All).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the rules in this save are too old to write a FEN"
    );
    let error = table.submit(Viewer::All, "Kd5").unwrap_err();
    assert!(error.to_string().starts_with("the King on "), "{error}");
}
