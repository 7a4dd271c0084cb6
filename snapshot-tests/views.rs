//! The typed values that a front end is given: views, events and refusals.

use houserules::view::{
    Change, DecisionKind, EntryKind, EventKind, Location, LogEntry, OpenChoices, PieceId, Refusal,
    SeatView, Thing, Value, ZoneContents,
};
use houserules::{ErrorKind, Game, LogMark, Setup, Viewer};

use crate::library::InMemoryFile;

pub fn start(rules: &str) -> Game {
    let file = InMemoryFile(rules.into());
    let started = Setup::new("mine").start_with(file);
    started.unwrap_or_else(|error| panic!("{}", error.report()))
}

pub fn seat(game: &Game, name: &str) -> Viewer {
    Viewer::Seat(game.seat(name).unwrap())
}

fn last_entry(game: &Game, viewer: Viewer) -> LogEntry {
    game.log_since(LogMark::default(), viewer).pop().unwrap()
}

fn id_on(game: &mut Game, cell: &str) -> PieceId {
    let view = game.seat_view(Viewer::Watcher).unwrap();
    view.cell(cell).unwrap().pieces[0].id.unwrap()
}

/// All that a viewer is given.
fn all_told(game: &mut Game, viewer: Viewer) -> (SeatView, Vec<LogEntry>) {
    let view = game.seat_view(viewer).unwrap();
    (view, game.log_since(LogMark::default(), viewer))
}

#[test]
fn a_view_says_where_cells_are_and_which_way_each_seat_faces() {
    let mut game = Setup::new("pirates").start().unwrap();
    let view = game.seat_view(Viewer::Watcher).unwrap();
    let king = view.cell("d1").unwrap();
    assert_eq!((king.centre.x, king.centre.y), (3.0, 0.0));
    assert_eq!(king.pieces[0].kind, "PirateKing");
    assert_eq!(king.pieces[0].owner, Some(view.seats[0].seat));

    assert!(view.cell("a4").is_none() && view.cell("d4").is_none());
    let blocked = view.board.blocked[0];
    assert_eq!((blocked.x, blocked.y), (3.0, 3.0));
    let forwards: Vec<f32> = view.seats.iter().map(|seat| seat.forward.y).collect();
    assert_eq!(forwards, [1.0, -1.0]);
}

#[test]
fn a_move_is_an_action_and_its_arguments() {
    let mut game = Setup::new("chess")
        .fen("7k/P7/8/8/8/8/8/K7 w - - 0 1")
        .start()
        .unwrap();
    let pawn = id_on(&mut game, "a7");
    let view = game.seat_view(seat(&game, "white")).unwrap();
    let choice = view
        .choices()
        .find(|choice| choice.text == "a7a8q")
        .unwrap();
    assert_eq!(choice.action.as_deref(), Some("move"));
    let values: Vec<&Value> = choice
        .arguments
        .iter()
        .map(|argument| &argument.value)
        .collect();
    let picked = [
        Value::Cell("a7".into()),
        Value::Cell("a8".into()),
        Value::Kind("Queen".into()),
    ];
    assert_eq!(values, picked.each_ref());

    game.choose(choice).unwrap();
    assert_eq!(
        last_entry(&game, Viewer::Watcher).kind,
        EntryKind::Move(choice.clone())
    );
    assert_eq!(id_on(&mut game, "a8"), pawn);
    assert_eq!(game.choose(choice).unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn an_event_says_what_went_from_where_to_where_by_which_rule() {
    let mut game = Setup::new("chess")
        .fen("4k3/8/8/8/8/8/8/4K2R w K - 0 1")
        .start()
        .unwrap();
    let rook = id_on(&mut game, "h1");
    game.play("e1g1").unwrap();

    let mut moved = Vec::new();
    for event in last_entry(&game, Viewer::Watcher).events {
        if let EventKind::Moved {
            thing: Thing::Piece(piece),
            from,
            to,
            ..
        } = event.kind
            && piece.id == Some(rook)
        {
            moved.push((
                from.unwrap(),
                to.unwrap(),
                event.cause.unwrap().rule.clone(),
            ));
        }
    }
    let cell = |name: &str| Location::Cell(name.into());
    assert_eq!(moved, [(cell("h1"), cell("f1"), "castling".into())]);
}

#[test]
fn a_piece_keeps_its_id_through_a_hand_a_new_rule_a_save_and_an_undo() {
    let mut game = Setup::new("chess/crazyhouse").start().unwrap();
    let pawn = id_on(&mut game, "d7");
    game.play("e2e4; d7d5; e4d5; g8f6").unwrap();
    game.declare("rule calm \"Stay calm.\"").unwrap();
    let mut game = Game::load(&game.save().unwrap()).unwrap();
    game.play("P@a3").unwrap();
    assert_eq!(id_on(&mut game, "a3"), pawn);

    for _ in 0..4 {
        game.undo().unwrap();
    }
    assert_eq!(id_on(&mut game, "d5"), pawn);
}

/// Two like pieces go into a bag, and p1 says in secret which of them comes out first.
const BAG: &str = "\
use std/board
players 2
board {
  S S . .
  . . . .
  s . . .
}
piece Stone \"S\"
zone bag of piece seen by nobody
zone cargo(piece) of piece
var travelled(piece) = no
var out: set of piece
action stow {
  let first_in = a3.piece
  let second_in = b3.piece
  put(first_in, bag)
  put(second_in, bag)
  let swaps = me secretly chooses from [yes, no]
  put(if swaps { second_in } else { first_in }, c1)
  put(if swaps { first_in } else { second_in }, d1)
  c1.piece.travelled = yes
  d1.piece.travelled = yes
  out = {c1.piece, d1.piece}
}
action touch(piece in out) {}";

#[test]
fn nothing_lets_a_seat_follow_a_piece_through_a_hidden_zone() {
    let mut games = ["yes", "no"].map(|answer| {
        let mut game = start(BAG);
        game.play(&format!("stow; {answer}")).unwrap();
        game
    });
    let [swapped, straight] = &mut games;
    for viewer in [seat(swapped, "p2"), Viewer::Watcher] {
        assert_eq!(all_told(swapped, viewer), all_told(straight, viewer));
    }

    let old_ids = ["a3", "b3"].map(|cell| id_on(&mut start(BAG), cell));
    assert!(!old_ids.contains(&id_on(swapped, "c1")));
}

#[test]
fn other_hands_are_only_counted_for_a_seat_and_all_hands_for_a_watcher() {
    let deals = [
        "7h 2c 3c 4c Ks 5c 6c 8c Qs 9c Tc Jc Js Qc Kc Ac Ts 2d 3d 4d 9h 5d",
        "7h 3c 4c 2c Ks 6c 8c 5c Qs Tc Jc 9c Js Kc Ac Qc Ts 3d 4d 2d 9h 6d",
    ];
    let [first, second] = &mut deals.map(|deal| {
        let mut game = Setup::new("bartok")
            .set("dealer", "p4")
            .stack(deal)
            .start()
            .unwrap();
        game.play("play 7h; draw").unwrap();
        game
    });
    let p1 = seat(first, "p1");
    assert_eq!(all_told(first, p1), all_told(second, p1));
    assert_eq!(
        all_told(first, Viewer::Watcher),
        all_told(second, Viewer::Watcher)
    );

    let view = first.seat_view(p1).unwrap();
    let hand = view.zone("p2.hand").unwrap();
    assert_eq!(hand.declared_name, "hand");
    assert_eq!(hand.owner(), Some(view.seats[1].seat));
    assert_eq!(hand.contents, ZoneContents::UnseenCards(6));
    assert_eq!(view.decisions[0].choices, OpenChoices::Unseen);
    assert_eq!(view.card("Qs").unwrap().faces[1].symbol, "♠");

    let watched = first.seat_view(Viewer::Watcher).unwrap();
    assert_eq!(
        watched.zone("p1.hand").unwrap().contents,
        ZoneContents::UnseenCards(4)
    );
    let mut things = Vec::new();
    for event in last_entry(first, p1).events {
        if let EventKind::Moved { thing, .. } = event.kind {
            things.push(thing);
        }
    }
    assert_eq!(things, [Thing::UnseenCard]);
}

#[test]
fn a_watcher_is_not_shown_a_secret_that_every_seat_happens_to_share() {
    let mut game = start(
        "players 2\naction wait {}\nvar lucky(player) = 7 seen by player\n\
         show \"Your number is {me.lucky}.\"\nshow \"It is round {round}.\"",
    );
    assert_eq!(game.seat_view(seat(&game, "p1")).unwrap().notices.len(), 2);
    let watched = game.seat_view(Viewer::Watcher).unwrap();
    let narrator = game.narrator();
    let lines = watched.notices.iter().map(|notice| narrator.notice(notice));
    let lines: Vec<String> = lines.collect();
    assert_eq!(lines, ["It is round 1."]);
    assert!(watched.variables.is_empty());
}

#[test]
fn others_cannot_count_secret_answers_or_hear_their_question() {
    let rules = "players 2\nvar n = 0 seen by p1\n\
        action think { while me secretly chooses \"to go on\" from [yes, no] { n += 1 } }";
    let mut quick = start(rules);
    let mut slow = start(rules);
    let p2 = seat(&quick, "p2");
    quick.play("think; no").unwrap();
    slow.play("think; yes; yes").unwrap();
    assert_eq!(
        slow.seat_view(p2).unwrap().decisions[0].kind,
        DecisionKind::SecretAnswer
    );
    slow.play("no").unwrap();
    assert_eq!(all_told(&mut quick, p2), all_told(&mut slow, p2));
}

#[test]
fn a_refusal_is_a_value() {
    let mut game = Setup::new("chess").start().unwrap();
    let mut refusal = |line| game.play(line).unwrap_err().refusal().unwrap().clone();
    assert_eq!(refusal("e4e5"), Refusal::NoPiece("e4".into()));
    assert!(matches!(refusal("e7e5"), Refusal::NotYourPiece { cell, .. } if cell == "e7"));
    assert!(matches!(refusal("g1g3"), Refusal::CannotGo { open, .. } if open.len() == 2));
    assert!(matches!(refusal("hello"), Refusal::NotAMove { .. }));
    let Refusal::Banned { ban, attempt, .. } = refusal("black: e7e5") else {
        panic!("a move out of turn is banned");
    };
    assert_eq!((&*ban.rule, &*attempt.text), ("turn_order", "e7e5"));
}

#[test]
fn an_error_has_a_kind_and_a_place() {
    let mut game = start("players 2\nvar n = 0\naction divide { n = 1 / n }");
    let fault = game.play("divide").unwrap_err();
    assert_eq!(fault.kind(), ErrorKind::Fault);
    let place = &fault.diagnostics()[0].places[0];
    assert_eq!((&*place.file, place.line), ("mine.rules", 3));

    assert_eq!(
        game.declare("def x = y").unwrap_err().kind(),
        ErrorKind::Rules
    );
    assert_eq!(game.seat("p9").unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(Game::load("hello").unwrap_err().kind(), ErrorKind::Save);
}

#[test]
fn a_long_list_is_logged_by_what_has_changed() {
    let mut game = start(
        "players 1\nvar said = [n for n in 1..100]\n\
         action add { said += 7 }\naction drop { said -= 50 }",
    );
    let mut change = |line| {
        game.play(line).unwrap();
        match last_entry(&game, Viewer::All).events.remove(0).kind {
            EventKind::VariableChanged(_, change) => change,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(
        change("add"),
        Change::Gained(Value::Several(vec![Value::Number(7)]))
    );
    let Change::Spliced {
        start,
        removed,
        inserted,
        ..
    } = change("drop")
    else {
        panic!("one entry is taken out");
    };
    assert_eq!((start, removed, inserted.len()), (49, 1, 0));
}
