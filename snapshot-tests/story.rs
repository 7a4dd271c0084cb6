//! The story that players are told.

use houserules::words::{Narrator, Storyteller};
use houserules::{Game, LogMark, Setup, Viewer};

use crate::binary::TestDir;

const NAMES: [&str; 4] = ["Ann", "Bo", "Cy", "Di"];

/// What a watcher is told of some moves.
fn told(game: &mut Game, narrator: &Narrator, moves: &str) -> String {
    let mark = game.log_mark();
    game.play_script(moves).unwrap();
    let view = game.seat_view(Viewer::Watcher).unwrap();
    let storyteller = Storyteller::new(narrator, &view);
    let entries = game.log_since(mark, Viewer::Watcher);
    let paragraphs: Vec<String> = entries
        .iter()
        .flat_map(|entry| storyteller.tell(entry))
        .collect();
    paragraphs.join("\n")
}

fn last_told(setup: Setup, earlier: &str, moves: &str) -> String {
    let mut game = setup.start().unwrap();
    game.play_script(earlier).unwrap();
    let narrator = game.narrator();
    told(&mut game, &narrator, moves)
}

/// Ann, who is first, holds K♦ and 7♥, and the king of clubs is turned up.
fn bartok_with(rule: &str, moves: &str) -> String {
    let stack = "Kd 2c 3c 4c 7h 5c 6c 7c 2d 8c 9c Jc 3d 4d 5d 6d 2s 7d 8d 9d Kc";
    let mut game = Setup::new("bartok")
        .set("dealer", "p4")
        .stack(stack)
        .start()
        .unwrap();
    game.declare(rule).unwrap();
    told(&mut game, &Narrator::new(NAMES), moves)
}

#[test]
fn a_house_rule_is_named_with_what_it_did() {
    let toll =
        "rule toll \"A king costs a card.\" { after play if card is K { pick_up next_player } }";
    assert_eq!(
        bartok_with(toll, "Kd"),
        "Ann plays K♦. Toll: Bo picks up a card."
    );
    assert_eq!(bartok_with(toll, "draw"), "Ann draws a card.");

    let tax =
        "rule tax \"All pay.\" { after play { for other in others(me) { pick_up(other, 2) } } }";
    assert_eq!(
        bartok_with(tax, "Kd"),
        "Ann plays K♦. Tax: Bo, Cy and Di each pick up 2 cards."
    );
}

#[test]
fn a_rule_that_a_secret_has_set_off_is_not_named() {
    let rule = |hook: &str| format!("rule luck \"Luck.\" {{ after play {hook} }}");
    for hook in [
        "if 7h in me.hand { pick_up me }",
        "{ if any(hearts in me.hand) { pick_up me } }",
        "{ let held = hearts in me.hand; if any(held) { pick_up me } }",
    ] {
        assert_eq!(
            bartok_with(&rule(hook), "Kd"),
            "Ann plays K♦. Ann picks up a card."
        );
    }
    let by_size = rule("if count(me.hand) == 4 and stock is not empty { pick_up me }");
    assert_eq!(
        bartok_with(&by_size, "Kd"),
        "Ann plays K♦. Luck: Ann picks up a card."
    );
}

#[test]
fn a_rule_that_only_keeps_count_is_not_mentioned() {
    let tally = "rule tally \"Count.\" { var plays = 0; after play { plays += 1 } }";
    assert_eq!(bartok_with(tally, "Kd"), "Ann plays K♦.");
    let nap = "rule nap \"The third seat naps.\" { after play { skip next(me, players, 2) } }";
    assert_eq!(
        bartok_with(nap, "Kd"),
        "Ann plays K♦. Nap: The third seat naps."
    );
}

#[test]
fn a_rule_is_named_once_across_anothers_bookkeeping() {
    let rules = "rule tally \"Count.\" { var fines = 0; after pick_up { fines += 1 } }\n\
        rule toll \"Pay.\" { after play { pick_up next_player; announce \"Paid.\" } }";
    assert_eq!(
        bartok_with(rules, "Kd"),
        "Ann plays K♦. Toll: Bo picks up a card. Paid."
    );
}

#[test]
fn a_rule_can_add_a_line_or_say_its_own() {
    let rule = |verb: &str| {
        format!(
            "rule toll \"Pay.\" {{ after play {{ {verb} \"{{next_player}} pays for {{card}}\"; pick_up next_player }} }}"
        )
    };
    let announced = "Ann plays K♦. Toll: Bo pays for K♦. Bo picks up a card.";
    assert_eq!(bartok_with(&rule("announce"), "Kd"), announced);
    assert_eq!(
        bartok_with(&rule("narrate"), "Kd"),
        "Ann plays K♦. Toll: Bo pays for K♦."
    );

    let burn = "action burn { narrate \"{me} burns the top card.\"; remove top(stock) }";
    assert_eq!(bartok_with(burn, "burn"), "Ann burns the top card.");

    let whisper = "rule hint \"Hint.\" { after play { narrate(\"Psst.\", to: me); pick_up me } }";
    assert_eq!(
        bartok_with(whisper, "Kd"),
        "Ann plays K♦. Hint: Ann picks up a card."
    );
}

#[test]
fn a_move_is_told_by_its_own_words() {
    let give = "action gift(card in me.hand, other in others(me)) written \"give {card} to {other}\" { put(card, other.hand) }";
    assert_eq!(
        bartok_with(give, "give 7h to p3"),
        "Ann gives 7♥ to Cy. Cy gets a card from Ann."
    );
    assert_eq!(
        bartok_with(give, "p2: say p1 is slow"),
        "Bo says \"p1 is slow\"."
    );
}

#[test]
fn moves_on_a_board_say_what_went_where() {
    let chess = || Setup::new("chess");
    let cases = [
        (chess(), "", "g1f3", "White's Knight goes from g1 to f3."),
        (
            chess(),
            "e2e4; d7d5",
            "e4d5",
            "White's Pawn takes Black's Pawn on d5.",
        ),
        (
            chess(),
            "e2e4; a7a6; e4e5; d7d5",
            "e5d6",
            "White's Pawn takes Black's Pawn on d5, and lands on d6.",
        ),
        (
            chess().fen("7k/P7/8/8/8/8/8/K7 w - - 0 1"),
            "",
            "a7a8q",
            "White's Pawn goes from a7 to a8. Promotion: White's Pawn on a8 becomes a Queen.",
        ),
        (
            Setup::new("classics/reversi"),
            "",
            "d3",
            "Black places a Disc on d3. White's Disc on d4 becomes Black's.",
        ),
        (
            Setup::new("classics/kalah"),
            "",
            "s3",
            "South sows 4 from s3. Again: South has another go.",
        ),
    ];
    for (setup, earlier, last, expected) in cases {
        assert_eq!(last_told(setup, earlier, last), expected);
    }
}

#[test]
fn the_end_says_who_won_and_why() {
    let mut game = Setup::new("chess").start().unwrap();
    game.play("f2f3; e7e5; g2g4; d8h4").unwrap();
    let view = game.seat_view(Viewer::All).unwrap();
    let log = game.log_since(LogMark::default(), Viewer::All);
    let ending = Storyteller::new(&game.narrator(), &view)
        .ending(&log)
        .unwrap();
    let why = "Checkmate: A player who is in check and cannot move has lost.";
    assert_eq!(ending, format!("The game is over: Black has won. {why}"));
}

#[test]
fn a_secret_with_no_line_of_its_own_is_shown_to_its_owner_and_at_the_end() {
    let rules =
        "players 2\nvar lucky(player) = 10 * number(player) seen by player\naction stop { win me }";
    let dir = TestDir::with_file("lucky.rules", rules);
    let output = dir.run_line("play lucky.rules", ":me\nstop\n");
    let (before, after) = output.text.split_once("p1 stops.").unwrap();
    assert_eq!(
        before.matches("p1's secret lucky: 10.").count(),
        2,
        "{output}"
    );
    assert!(!before.contains("20"), "{output}");
    assert!(after.contains("p2's secret lucky: 20."), "{output}");
}

#[test]
fn only_the_move_itself_is_marked_and_not_once_it_is_taken_back() {
    let mut game = Setup::new("bastardo").start().unwrap();
    game.play("b1b2; pass; pass; pass; b2b1; pass; pass; pass; b1c1")
        .unwrap();
    assert_eq!(game.seat_view(Viewer::All).unwrap().last_move, ["b1", "c1"]);
    game.play("appeal; yes; yes; yes").unwrap();
    assert!(game.seat_view(Viewer::All).unwrap().last_move.is_empty());

    let mut game = Setup::new("chess/atomic").start().unwrap();
    game.play("g1f3; a7a6; f3g5; a6a5; g5h7").unwrap();
    let marked = game.seat_view(Viewer::All).unwrap().last_move;
    assert!(
        marked.contains(&"h7".into()) && !marked.contains(&"g8".into()),
        "{marked:?}"
    );
}

#[test]
fn a_number_that_the_rules_do_not_show_is_told_and_listed() {
    let rules = "players 2\nvar coins(player) = 3\nvar pot = 0\nvar shown = 0\nshow \"Bets: {shown}\"\n\
        action bet { repeat 2 { me.coins -= 1; pot += 1 }; shown += 1 }";
    let output =
        TestDir::with_file("bet.rules", rules).run_line("play bet.rules --humans all", "bet\n");
    output.assert_contains("p1 bets. p1's coins are now 1. The pot is now 2.\n");
    output.assert_contains("Bets: 1\n   p1's coins: 1.\n   p2's coins: 3.\n   The pot: 2.\n");
}

#[test]
fn a_capture_that_waits_for_an_answer_still_names_its_cells() {
    let told = last_told(Setup::new("bastardo/president-bluff"), "a3f8; pass", "h7f8");
    assert_eq!(
        told,
        "C moves from h7 to f8. C takes Golden's Bishop on f8."
    );
}
