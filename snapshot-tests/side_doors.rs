//! Pairs of games that differ only in a secret, and so must give another seat the same answers.

use houserules::{ErrorKind, Occupant, Setup, Table};

use crate::library::InMemoryFile;
use crate::views::seat;

const BOARD: &str = "\
use std/chessmen
players white, black
board {
  . . .
  . . .
}
action wait {}
";

/// Two people, after each of some lines has been typed by the seat on turn.
fn table_after(rules: &str, seed: u64, lines: &str) -> Table {
    let file = InMemoryFile(format!("{BOARD}{rules}"));
    let mut game = Setup::new("mine").seed(seed).start_with(file).unwrap();
    game.play(lines).unwrap();
    Table::new(game, vec![Occupant::person(); 2]).unwrap()
}

fn black_evaluates(table: &mut Table, expression: &str) -> String {
    let black = seat(table.game(), "black");
    let evaluation = table.evaluate(black, expression).unwrap();
    table.narrator().evaluation(&evaluation)
}

#[test]
fn a_refusal_does_not_tell_which_kinds_are_hidden() {
    let rules = "zone bag(player) of piece seen by player
action hide { make(me secretly chooses from {Rook, Knight}, me, me.bag) }
action drop(piece in me.bag, to in empty) { put(piece, to) }
action burn { remove(top(me.bag)) }";
    for sequel in ["", "wait; burn"] {
        let [with_rook, with_knight] = ["Rook", "Knight"].map(|kind| {
            let mut table = table_after(rules, 0, &format!("hide; {kind}; {sequel}"));
            let black = seat(table.game(), "black");
            let refusal = table.submit(black, "drop Rook a1").unwrap_err();
            let why = table.why(black, "drop Rook a1");
            format!("{:?} {why:?}", refusal.refusal())
        });
        assert_eq!(with_rook, with_knight);
    }
}

#[test]
fn repeats_does_not_tell_whether_a_hidden_piece_has_changed() {
    let rules = "zone bag of piece seen by white
rule fill \"The bag has a Rook.\" { after start_round { make(Rook, white, bag) } }
def times = repeats
action pick { top(bag).kind = me secretly chooses from {Rook, Knight} }";
    let mut table = table_after(rules, 0, "pick; Rook; wait");
    let black = seat(table.game(), "black");
    for expression in ["repeats", "times"] {
        let error = table.evaluate(black, expression).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Secret);
    }
}

#[test]
fn the_order_of_pieces_does_not_follow_them_through_a_shuffle() {
    let rules = "zone bag of piece seen by nobody
zone cargo(piece) of piece
var weight(piece) = 0
var leader: piece?
rule rooks \"There are two Rooks.\" {
  after start_round { make(Rook, white, a1); make(Rook, white, b1) }
}
action mix {
  put(pieces, bag); shuffle bag; put(top(bag), a2); put(top(bag), b2)
  leader = b2.piece; leader.weight = 5; make(Knight, white, leader.cargo)
}";
    for seed in 0..8 {
        let table = &mut table_after(rules, seed, "mix");
        assert_eq!(black_evaluates(table, "first(pieces).cell"), "a2");
        assert_eq!(black_evaluates(table, "leader.cell"), "b2");
        assert_eq!(black_evaluates(table, "b2.piece.weight"), "5");
        assert_eq!(black_evaluates(table, "count(b2.piece.cargo)"), "1");
    }
}

#[test]
fn news_does_not_tell_how_often_a_seat_was_asked() {
    let rules = "action plot {
  if (me secretly chooses from 1..2) == 2 { let again = me secretly chooses from 1..2 }
}";
    let [once, twice] = [vec!["1"], vec!["2", "1"]].map(|answers| {
        let mut table = table_after(rules, 0, "plot");
        let white = seat(table.game(), "white");
        let black = seat(table.game(), "black");
        let mut news = Vec::new();
        for answer in answers {
            assert!(table.submit(white, answer).unwrap().is_none());
            news.extend(table.news(black).unwrap());
        }
        (news, table.latest(black).unwrap())
    });
    assert_eq!(once, twice);
    assert_eq!(once.1.len(), 1);
}

#[test]
fn an_aside_does_not_tell_whether_a_seat_has_answered() {
    let rules = "aside cough {}
action plot {
  if (me secretly chooses from 1..2) == 2 { let again = me secretly chooses from 1..2 }
}";
    let [once, twice] = ["black: cough; 1", "2; black: cough; 1"].map(|lines| {
        let table = table_after(rules, 0, &format!("plot; {lines}"));
        table.log(seat(table.game(), "black")).unwrap()
    });
    assert_eq!(once, twice);
}
