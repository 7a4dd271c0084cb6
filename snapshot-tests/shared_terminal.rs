//! Several people with secrets at one terminal.
#![cfg(unix)]

use houserules::Game;

use crate::binary::TestDir;
use crate::pty::{CTRL_C, CTRL_D, Pty};

const GUARD: &str = "(Ctrl-C goes back) ";

/// Ann holds Q♦ 7♥ 2♦ 3♦ 2♠, and the queen of clubs is turned up. Bo's first card is given.
fn bartok(dir: &TestDir, card: &str, options: &str) -> Pty {
    let stack = format!("Qd {card} 3c 4c 7h 5c 6c 7c 2d 8c 9c Jc 3d 4d 5d 6d 2s 7d 8d 9d Qc");
    let game = format!("play bartok --seed 1 --set dealer=p4 --stack \"{stack}\"");
    Pty::open(dir, &format!("{game} --names Ann,Bo {options}"))
}

/// Each hand has two cards, and Ann's queen fits.
fn short_bartok(dir: &TestDir, options: &str) -> Pty {
    dir.write(
        "short.rules",
        "use bartok\nreplace def hand_size(player) = 2",
    );
    let game = "play short.rules --seed 1 --set dealer=p4 --stack \"Qd 2c 3c 4c 7d 5c 6c 7c Qc\"";
    Pty::open(dir, &format!("{game} --names Ann,Bo {options}"))
}

fn look(pty: &mut Pty, prompt: &str) {
    pty.enter(prompt, "");
    pty.enter(GUARD, "");
}

#[test]
fn a_hand_shows_only_on_a_screen_that_is_asked_for_and_wiped() {
    let dir = TestDir::new();
    let mut pty = bartok(&dir, "As", "--humans all");
    look(&mut pty, "Ann> ");
    pty.wait("[7♥]");
    pty.enter("Ann> ", ":why 7h");
    pty.enter("Ann> ", "draw");
    pty.wait("Ann draws a card.");
    pty.enter("Bo> ", ":log");
    pty.enter("Bo> ", ":me ann");
    pty.enter(GUARD, "");
    // Only what the others were not told is told again.
    assert!(!pty.wait("Ann draws ").contains("The deal"));
    pty.press("Ann> ", CTRL_D);

    let written = pty.finish();
    let public = written.in_public();
    assert!(public.contains("[Q♣]"), "{public}");
    for secret in ["7♥", "7h", "A♠"] {
        assert!(!public.contains(secret), "{secret} in {public}");
    }
    assert!(!written.0.contains("A♠"));
    assert!(!dir.read(".houserules_history").contains("7h"));
}

#[test]
fn a_hand_stays_out_of_a_log() {
    let dir = TestDir::new();
    let script = "\"$0\" play bartok --seed 1 --set dealer=p4 --humans all 2>&1 | tee log";
    let mut pty = Pty::of_shell(&dir, script);
    look(&mut pty, "p1> ");
    pty.wait("[J♥]");
    pty.enter("p1> ", "play Ks");
    pty.wait("cannot play Ks");
    pty.quit("p1> ");
    let log = dir.read("log");
    assert!(!log.contains("J♥") && !log.contains("Ks"), "{log}");
}

#[test]
fn nothing_that_is_typed_in_public_tells_what_a_hand_holds() {
    let told = |card: &str| {
        let dir = TestDir::new();
        let mut pty = bartok(&dir, card, "--humans all");
        pty.enter("Ann> ", "Qd");
        for line in [
            "As",
            "Bo: As",
            ":why As",
            ":moves",
            ":hint",
            ":eval me.hand",
        ] {
            pty.enter("Bo> ", line);
            pty.press(GUARD, CTRL_C);
        }
        pty.enter("Bo> ", "play \t\t\x15:trace");
        pty.quit("Bo> ").0
    };
    let with_ace = told("As");
    assert_eq!(with_ace, told("Kd"));
    assert!(!with_ace.contains("penalised"));
}

#[test]
fn a_move_that_is_not_legal_is_judged_on_its_players_screen() {
    let dir = TestDir::new();
    let mut pty = bartok(&dir, "As", "--humans all");
    pty.enter("Ann> ", "7h");
    pty.enter(GUARD, "");
    pty.wait("Ann tries to play 7♥, and may not.");
    pty.enter("Ann> ", "");
    pty.wait("Ann picks up a card.");
    pty.quit("Ann> ");
}

#[test]
fn the_call_counts_between_turns_and_its_lack_can_be_accused() {
    let dir = TestDir::new();
    let mut pty = short_bartok(&dir, "--humans all");
    pty.enter("Ann> ", "Qd");
    pty.enter("Bo> ", "say Bartok");
    pty.wait("Ann says \"Bartok\".");
    pty.enter("Bo> ", "p3: accuse Ann");
    pty.wait("p3 is penalised");
    pty.enter("Bo> ", "accuse Bo");
    pty.wait("more than one person could be saying that");
    pty.quit("Bo> ");

    let mut pty = short_bartok(&dir, "--humans all");
    pty.enter("Ann> ", "Qd");
    pty.enter("Bo> ", "accuse ann");
    pty.wait("Bo accuses Ann. Accusations: Ann is penalised");
    pty.quit("Bo> ");
}

#[test]
fn the_bots_leave_a_moment_for_the_call_with_no_reminder() {
    let dir = TestDir::new();
    let mut pty = short_bartok(&dir, "--pace 60");
    pty.enter("Ann> ", "Qd");
    pty.enter("Ann plays Q♦.", "say Bartok");
    let written = pty.quit("Bo> ").0;
    assert!(
        written.contains("Ann says") && !written.contains("accuses"),
        "{written}"
    );

    let mut pty = short_bartok(&dir, "--pace 0");
    pty.enter("Ann> ", "Qd");
    assert!(!pty.wait("accuses Ann.").contains("Anything to say"));
    pty.quit("Bo> ");
}

#[test]
fn a_person_who_wins_a_deal_adds_a_rule_in_front_of_everyone() {
    let dir = TestDir::new();
    let mut pty = short_bartok(&dir, "--humans all");
    pty.enter("Ann> ", "Qd; say Bartok");
    for prompt in ["Bo> ", "p3> ", "p4> "] {
        pty.enter(prompt, "draw");
    }
    look(&mut pty, "Ann> ");
    pty.enter("Ann> ", "7d");
    pty.wait("Ann wins.");
    pty.enter("Ann> ", "jack-skips");
    pty.wait("Ann adds a rule. New rule jack_skips");
    assert!(pty.quit("Bo> ").in_public().contains("Round 2 begins."));
}

#[test]
fn nobody_resigns_for_another() {
    let dir = TestDir::new();
    let mut pty = Pty::open(
        &dir,
        "play bastardo/president --humans golden,shadow --seed 1",
    );
    pty.enter("golden> ", "c: resign");
    pty.wait("c is a bot");
    pty.enter("golden> ", "shadow: resign");
    pty.press("shadow, press Enter if you mean that", CTRL_C);
    pty.enter("golden> ", "pass; shadow: resign");
    pty.wait("cannot act for another seat");
    pty.enter("shadow> ", "resign");
    pty.enter(GUARD, ":save before.ron");
    pty.wait("Saved");
    pty.enter("shadow> ", "golden: resign");
    pty.enter(GUARD, "");
    pty.wait("Golden resigns.");
    pty.quit("shadow> ");

    let view = Game::load(&dir.read("before.ron"))
        .unwrap()
        .view(None)
        .unwrap();
    assert_eq!(view.board.len(), 32);
}

#[test]
fn a_secret_answer_cannot_be_brought_back() {
    let dir = TestDir::new();
    let game = "play bastardo/objective --humans all --stack \"Major 10 10 10 Queen 1 4 5\"";
    let mut pty = Pty::open(&dir, game);
    // It is typed on the public screen by mistake, rubbed out, and typed again.
    pty.enter("golden> ", "Queen\x15Queen");
    pty.wait("\x1b[A\r\x1b[2K");
    pty.wait("Golden chooses in secret.");
    pty.press("golden> ", "\x19\x1b[A\x1b[Aend");
    let recalled = pty.wait("d");
    pty.press("", CTRL_C);
    pty.enter("golden> ", ":board");
    let later = pty.wait("golden> ");
    assert!(
        !recalled.contains("Queen") && !later.contains("Queen"),
        "{recalled}"
    );
    pty.quit("");
    assert!(!dir.read(".houserules_history").contains("Queen"));
}

#[test]
fn a_game_with_no_secrets_has_no_hand_over() {
    let dir = TestDir::new();
    let mut pty = Pty::open(&dir, "play bastardo --humans all");
    pty.enter("golden> ", "pass");
    pty.enter("shadow> ", "");
    pty.enter("shadow> ", "temple: resign");
    let written = pty.quit("Temple resigns.");
    assert_eq!(written.in_public(), written.0);
    assert!(!written.0.contains("press Enter"));
}

#[test]
fn a_slip_is_refused_before_the_bots_can_punish_it() {
    let dir = TestDir::new();
    let mut pty = short_bartok(&dir, "--pace 60");
    pty.enter("Ann> ", "Qd");
    pty.enter("Ann plays Q♦.", "Bratok");
    pty.wait("`Bratok` is not a move");
    pty.enter("Anything to say?", "Bartok!");
    pty.wait("Ann says \"Bartok\".");
    pty.quit("Bo> ");

    for is_private in [false, true] {
        let mut pty = short_bartok(&dir, "--pace 0");
        if is_private {
            look(&mut pty, "Ann> ");
        }
        pty.enter("Ann> ", "Qd; Bratok");
        pty.wait("`Bratok` is not a move");
        let prompt = if is_private { "Ann> " } else { "Bo> " };
        pty.enter(prompt, "say Bartok");
        let written = pty.quit("Bo> ").0;
        assert!(
            written.contains("Ann says") && !written.contains("accuses"),
            "{written}"
        );
    }
}

#[test]
fn a_secret_answer_later_in_a_line_is_rubbed_out_too() {
    let gift = "put(me secretly chooses from me.hand, next_player.hand)";
    let dir = TestDir::with_file(
        "gift.rules",
        format!("rule gift \"Give.\" {{ after play {{ {gift} }} }}"),
    );
    let mut pty = bartok(&dir, "As", "--humans all --with gift.rules");
    pty.enter("Ann> ", "Qd; 7h");
    pty.wait("\x1b[A\r\x1b[2K");
    pty.enter("Bo> ", ":log");
    pty.quit("Bo> ");
    assert!(!dir.read(".houserules_history").contains("7h"));
}

#[test]
fn ctrl_z_closes_a_private_screen() {
    let dir = TestDir::new();
    let mut pty = bartok(&dir, "As", "--humans all");
    look(&mut pty, "Ann> ");
    pty.press("Ann> ", "\x1a");
    pty.wait("\x1b[?1049l");
    pty.quit("Ann> ");
}

#[test]
fn nobody_offers_a_draw_for_another() {
    let dir = TestDir::new();
    let mut pty = Pty::open(&dir, "play bastardo/president --humans all");
    pty.enter("golden> ", "shadow: offer_draw");
    pty.press("shadow, press Enter if you mean that", CTRL_C);
    pty.enter("golden> ", "appeal");
    pty.wait("the rule `appeals` forbids");
    pty.enter("golden> ", "help");
    pty.wait("`:help`");
    assert!(!pty.quit("golden> ").0.contains("offers"));
}
