//! Moves and cards as people write them.

use houserules::view::Refusal;
use houserules::{Error, Game, Setup, Viewer};

use crate::binary::TestDir;
use crate::table::table_of_people;
use crate::views::{seat, start};

pub fn started(name: &str) -> Game {
    Setup::new(name).start().unwrap()
}

pub fn from_fen(name: &str, fen: &str) -> Game {
    Setup::new(name).fen(fen).start().unwrap()
}

/// The moves and answers that have been made, as they are listed.
pub fn made(game: &Game) -> String {
    let narrator = game.narrator();
    let mut texts = Vec::new();
    for entry in game.log_since(Default::default(), Viewer::All) {
        let story = narrator.transcript(&entry, houserules::words::Detail::Table);
        if entry.seat().is_some() {
            texts.push(story[0].split_once(": ").unwrap().1.to_string());
        }
    }
    texts.join(" ")
}

#[track_caller]
fn assert_reads(game: &Game, typed: &str, listed: &str) {
    let mut game = game.clone();
    game.play(typed).unwrap();
    assert_eq!(made(&game), listed, "{typed}");
}

#[track_caller]
fn refusal(game: &Game, typed: &str) -> Error {
    let mut tried = game.clone();
    let error = tried.play(typed).unwrap_err();
    assert_eq!(tried.input_count(), game.input_count(), "{typed}");
    error
}

#[track_caller]
fn assert_refused(game: &Game, typed: &str, message: &str) {
    assert_eq!(refusal(game, typed).to_string(), message);
}

#[test]
fn short_and_long_algebraic() {
    let game = started("chess");
    for typed in [
        "Nf3", "Ng1-f3", "Ng1f3", "Ngf3", "N1f3", "nf3", "NF3", "♘f3", "Nf3!?", "g1f3+",
    ] {
        assert_reads(&game, typed, "g1f3");
    }
    for typed in ["e4", "E4", "Pe4", "e2 e4", "e2-e4!", "e2xe4"] {
        assert_reads(&game, typed, "e2e4");
    }
}

#[test]
fn a_short_move_is_refused_with_its_reason() {
    let game = started("chess");
    assert_refused(&game, "Nf4", "white has no Knight that can go to f4");
    assert_refused(
        &game,
        "Nhf3",
        "white has no Knight on file h that can go to f3",
    );
    assert_refused(&game, "Qh5", "the Queen on d1 cannot go to h5");
    assert_refused(&game, "Nxf3", "g1f3 takes nothing");
    assert_refused(&game, "Ng1xf3", "g1f3 takes nothing");
    assert_refused(&game, "Bg1-f3", "the piece on g1 is a Knight, not a Bishop");
    assert_refused(&game, "Zf3", "`Zf3` is not a move in this game");
    assert_refused(&game, "O-O", "`O-O` is not open now");
    assert_eq!(refusal(&game, "black: e5").rule(), Some("turn_order"));

    let pinned = from_fen("chess", "4k3/8/8/8/1b6/2N5/8/4K1N1 w - - 0 1");
    assert_eq!(refusal(&pinned, "Nd5").rule(), Some("check"));
    assert_reads(&pinned, "Ne2", "g1e2");
}

#[test]
fn an_ambiguous_move_names_its_candidates() {
    let game = from_fen("chess", "4k3/8/8/8/8/5N2/7P/1N2K3 w - - 0 1");
    assert_eq!(refusal(&game, "Nd2").hint(), Some("write b1d2 or f3d2"));
    assert_reads(&game, "Nfd2", "f3d2");
}

#[test]
fn the_rules_say_which_marks_may_follow_a_move() {
    let mut game = from_fen("chess", "4k3/8/8/8/8/8/7P/1N2K3 w - - 0 1");
    assert!(game.clone().play("Nd2TN").is_err());
    game.declare("replace def move_marks = previous + \"TN\"")
        .unwrap();
    assert_reads(&game, "Nd2TN", "b1d2");
}

#[test]
fn a_file_is_not_taken_for_a_bishop() {
    let both = from_fen("chess", "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1");
    assert_reads(&both, "bxc3", "b2c3");
    assert_reads(&both, "Bxc3", "d2c3");
    assert_reads(&both, "B2C3", "b2c3");
    assert_reads(&both, "B2c3", "b2c3");
    assert_reads(&both, "1. B2c3", "d2c3");
    assert_reads(&both, "be3", "d2e3");
    assert_refused(&both, "c3", "white has no Pawn that can go to c3");

    let bishop = from_fen("chess", "4k3/8/8/8/8/2n5/3B3P/4K3 w - - 0 1");
    assert_refused(
        &bishop,
        "bxc3",
        "white has no Pawn on file b that can go to c3",
    );
    assert_refused(&bishop, "b2c3", "there is no piece on b2");
}

#[test]
fn promotions_and_en_passant() {
    let game = from_fen("chess", "7k/4P3/8/2Pp4/8/8/8/K7 w - d6 0 1");
    for typed in ["e8=Q", "e8Q", "e8(Q)+", "e8 = Q", "e7e8(Q)", "e8 queen"] {
        assert_reads(&game, typed, "e7e8q");
    }
    assert_refused(&game, "e8", "e7e8 needs a choice as well");
    for typed in ["cxd6", "cxd6 e.p.", "cxd6ep+", "cd6"] {
        assert_reads(&game, typed, "c5d6");
    }
}

#[test]
fn a_promotion_that_is_forced_or_asked_for() {
    let rules = |promotion: &str| {
        start(&format!(
            "use std/chessmen
            players white, black flipped
            board {{
              k . .
              . . P
              K . .
            }}
            def choices = {{Queen, Rook}}
            rule promotion \"A Pawn is promoted.\" {{
              after move if piece is Pawn {{ piece.kind = {promotion} }}
            }}"
        ))
    };
    let forced = rules("Queen");
    assert_reads(&forced, "c3=Q", "c2c3");
    assert_refused(&forced, "c3=R", "c2c3 does not promote to a Rook");
    assert_refused(&forced, "Kb1=Q", "a1b1 does not promote to a Queen");

    let mut asked = rules("me chooses from choices");
    asked.play("c3=R").unwrap();
    assert_eq!(asked.view(None).unwrap().board["c3"], "white Rook");
}

#[test]
fn algebraic_follows_the_game() {
    assert_reads(
        &started("bastardo"),
        "1. Nc3 f4 pass b5",
        "a2c3 f2f4 pass b6b5",
    );
    assert_reads(
        &started("chess/xiangqi"),
        "Che3 Hg8 Cxe7 Ra9",
        "h3e3 h10g8 e3e7 a10a9",
    );
    assert_reads(&started("chess/capablanca"), "Ad3 Ci6", "c1d3 h8i6");
    assert_reads(&started("classics/checkers"), "h4 Ma5", "g3h4 b6a5");
}

#[test]
fn an_action_may_pick_a_piece_and_more() {
    let game = start(
        "use std/board
        players green, brown flipped
        board {
          . . .
          . . .
          . . .
          F . .
        }
        piece Frog \"F\"
        action hop(length in 1..2, frog: piece in me.pieces,
          to in {cell for cell in empty if distance(cell, frog.cell) == length}) { put(frog, to) }",
    );
    assert_reads(&game, "Fc3", "hop 2 a1 c3");
    assert_reads(&game, "b2", "hop 1 a1 b2");
}

#[test]
fn several_moves_share_a_line() {
    let game = started("chess");
    for typed in [
        "e4 e5",
        "1.e4 e5",
        "1. e2 e4 1... e5",
        "1 e4 e5",
        "1. e4; e5",
        "1. e4 e5 ; or so",
    ] {
        assert_reads(&game, typed, "e2e4 e7e5");
    }
    assert_refused(&game, "e3 e4", "there is no piece on e3");
    assert_refused(&game, "e4 please", "`e4 please` is not a move in this game");
    assert_refused(
        &game,
        "1. e5",
        "at move 1: white has no Pawn that can go to e5",
    );
    for typed in ["e4(", "e4)", "e4{"] {
        assert_refused(
            &game,
            typed,
            &format!("`{typed}` is not a move in this game"),
        );
    }
    assert_refused(&game, "{ e4", "a comment is not closed");
    assert_refused(
        &started("bastardo"),
        "resign 2",
        "`resign 2` is not a move in this game",
    );
    assert_reads(&started("classics/reversi"), "f5 d6", "f5 d6");
}

#[test]
fn castling_and_drops() {
    let game = from_fen("chess", "r3kr2/8/8/8/8/8/8/R3K2R w KQq - 0 1");
    for typed in ["O-O-O", "0-0-0", "o-o-o+", "e1a1"] {
        assert_reads(&game, typed, "e1c1");
    }
    for typed in ["O-O", "e1h1"] {
        assert_eq!(refusal(&game, typed).rule(), Some("castling"));
    }
    let wide = from_fen(
        "chess/capablanca",
        "r4k3r/10/10/10/10/10/10/R4K3R w KQkq - 0 1",
    );
    assert_reads(&wide, "O-O f8a8", "f1i1 f8c8");

    let hands = from_fen("chess/crazyhouse", "6k1/6pp/8/8/8/8/8/4K1N1[Np] w - - 0 1");
    assert_reads(&hands, "Nf3 @e4 N@e7+", "g1f3 P@e4 N@e7");
}

#[test]
fn jumps_are_joined() {
    let game = from_fen("classics/checkers", "B:W6,7,14,15,K29:B2");
    assert_reads(&game, "2x9x18", "e1g3 g3e5");
    assert_reads(&game, "e1xc3xe5", "e1c3 c3e5");
    assert_eq!(
        refusal(&game, "2x18").hint(),
        Some("write 2x11x18 or 2x9x18")
    );
    assert_refused(&game, "2x9x25", "`2x9x25` is not open now");
    assert_reads(
        &from_fen("classics/checkers", "B:W6,14,K29:B2"),
        "2x18",
        "e1g3 g3e5",
    );

    let opening = started("classics/checkers");
    assert_refused(&opening, "11-17", "the Man on c3 cannot go to g5");
    assert_refused(&opening, "11x15", "`11x15` is not open now");
}

#[test]
fn ranks_from_zero_are_an_option() {
    let error = refusal(&started("chess/xiangqi"), "h2e2");
    assert_eq!(
        error.hint(),
        Some("with the option `ranks_from_zero=yes`, `h2e2` means h3e3")
    );

    let setup = Setup::new("chess/xiangqi").set("ranks_from_zero", "yes");
    assert_reads(&setup.clone().start().unwrap(), "h2e2 h9g7", "h3e3 h10g8");

    // Either Chariot can go one cell to the right.
    let game = setup.fen("4k4/9/9/9/9/9/9/9/R8/R2K5 w").start().unwrap();
    assert_reads(&game, "a1b1", "a2b2");
    assert_reads(&game, "a0b0", "a1b1");
}

#[test]
fn cards_are_said_in_words() {
    let stack = "Qd 2c 3c 4c 10h 5c 6c 7c 7d 8c 10c Jc Ad 3d 4d 5d 6d 9c 8d 9d 10d";
    let game = Setup::new("bartok")
        .seed(1)
        .set("dealer", "p4")
        .stack(stack)
        .start()
        .unwrap();
    for typed in [
        "queen of diamonds",
        "q d",
        "play Q of ♦",
        "the Queen of Diamonds",
        "diamond queen",
    ] {
        assert_reads(&game, typed, "play Qd");
    }
    for typed in ["the ten of hearts", "10 h"] {
        assert_reads(&game, typed, "play 10h");
    }
    assert_reads(&game, "say e4 e5?", "say e4 e5?");
}

#[test]
fn any_pack_is_said_in_words() {
    let game = start(
        "players 2
        enum figure { 1, 2, wild_draw \"W\" }
        enum colour { red \"r\", sky_blue \"b\" }
        cards pack = 2 of every(figure), every(colour)
        var named: card?
        action give(card in pack, other in others(me)) written \"give {card} to {other}\" {
          named = other chooses from pack
        }",
    );
    assert_reads(
        &game,
        "give the wild draw of sky blue to p2",
        "give Wb to p2",
    );
    assert_reads(&game, "give red two to p2; one of red", "give 2r to p2 1r");
}

/// A seat may go only where its secret allows, and a rule spells its move by that secret.
const SECRET_WAYS: &str = "\
use std/chessmen
players white, black flipped
board {
  . . .
  . . .
  . . .
  R . R
}
var way(player) = 2 seen by player
var password = 7 seen by nobody
rule ways \"Keep to your way.\" {
  forbid move if row(to) > me.way
  spell move as \"code {password} for {from}{to}\"
}";

#[test]
fn reading_tells_nothing_of_another_seats_moves() {
    let mut table = table_of_people(start(SECRET_WAYS));
    let white = seat(table.game(), "white");
    let black = seat(table.game(), "black");
    for typed in ["Rb1", "Ra2", "Ra3"] {
        let error = table.submit(black, typed).unwrap_err();
        assert!(!format!("{error:?}").contains("a1"), "{error:?}");
    }
    let error = table.submit(white, "code 7 for a1a2").unwrap_err();
    assert!(
        matches!(error.refusal(), Some(Refusal::NotAMove { .. })),
        "{error:?}"
    );

    let mut table = table_of_people(start(SECRET_WAYS));
    table.set_access(houserules::Access::Workshop);
    let error = table.submit(black, "Rb1").unwrap_err();
    assert!(matches!(error.refusal(), Some(Refusal::Withheld(_))));
}

#[test]
fn spell_is_still_free_as_a_name() {
    let game = start(
        "players 2
        def as = 1
        aside cast(words: text) written \"spell {words}\" {}
        action wait {}",
    );
    assert_reads(&game, "spell wait as fire", "spell wait as fire");
}

#[test]
fn a_spelling_changes_nothing_in_play() {
    let rule = "use chess\nrule names \"A.\" { spell move as \"to {to}\" }\n";
    let dir = TestDir::with_file("named.rules", rule);
    let code = |game| dir.run(&["bytecode", game], "").text.lines().count();
    assert_eq!(code("named.rules"), code("chess"));

    // Dead material draws only while no variant has changed how pieces move.
    let arguments = [
        "play",
        "named.rules",
        "--json",
        "--fen",
        "7k/8/8/8/8/8/1r6/K7 w - - 0 1",
    ];
    assert_eq!(dir.run(&arguments, "to b2\n").json_lines()[1]["over"], true);
}
