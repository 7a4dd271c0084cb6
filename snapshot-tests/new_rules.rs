//! A rule's way into the game: at a table, at the prompt, and from a bot.

use std::collections::HashSet;

use houserules::analysis::validate;
use houserules::{
    BotKind, Cancel, ErrorKind, NextStep, Occupant, Setup, Severity, Strategy, Table, Viewer,
};

use crate::binary::TestDir;
#[cfg(unix)]
use crate::pty::{CTRL_D, Pty};
use crate::table::{kind_of, run, send, table_of_people};
use crate::views::seat;

const KINGS: &str = "rule royal \"Kings skip.\" { after play if card is kings { skip } }";
const IDLE: &str = "rule idle \"Never.\" { after draw if count(me.hand) > 60 { reverse } }";

/// p1 has won the first deal at a table of four people.
fn with_rule_wanted() -> (Table, [Viewer; 4]) {
    let setup = Setup::new("bartok")
        .set("dealer", "p4")
        .stack("Qd 2c 3c 4c Qc");
    let mut game = setup.start().unwrap();
    game.declare("replace def hand_size(player) = if round == 1 { 1 } else { 5 }")
        .unwrap();
    game.play("Qd").unwrap();
    let seats = ["p1", "p2", "p3", "p4"].map(|name| seat(&game, name));
    (table_of_people(game), seats)
}

#[test]
fn a_misreading_cannot_be_accepted_but_its_correction_can() {
    let (mut table, [p1, p2, ..]) = with_rule_wanted();
    assert_eq!(kind_of(send(&mut table, p1, KINGS)), ErrorKind::Rules);
    assert_eq!(kind_of(table.accept_rule(p1)), ErrorKind::NotAllowed);
    assert!(table.offered_rules(p2).is_empty());
    assert_eq!(kind_of(table.take_offer(p2, 0)), ErrorKind::NotAllowed);

    let corrected = KINGS.replace("kings", "K");
    assert_eq!(table.offered_rules(p1)[0].code, corrected);
    table.take_offer(p1, 0).unwrap();

    // Everyone can read all three, in a loaded game too.
    let loaded = Table::load(&table.save().unwrap()).unwrap();
    let rule = loaded.game().rules().pop().unwrap();
    assert_eq!(
        (rule.sentence.as_str(), rule.code),
        ("Kings skip.", Some(corrected))
    );
    assert!(rule.reading.unwrap().contains("plays any K"));
}

#[test]
fn a_misreading_is_refused_even_where_no_rule_is_asked_for() {
    let always =
        "rule same \"Hm.\" { after play if card in discard and card is 5 { pick_up(me, 0) } }";
    for rule in [KINGS, always] {
        let mut table = Table::for_one(Setup::new("bartok").start().unwrap());
        let p1 = seat(table.game(), "p1");
        assert_eq!(
            kind_of(send(&mut table, p1, rule)),
            ErrorKind::Rules,
            "{rule}"
        );
    }
}

#[test]
fn a_short_first_round_does_not_make_later_ones_seem_to_drag() {
    let (mut table, [p1, ..]) = with_rule_wanted();
    let rule = "rule x \"Hm.\" { after play if card is 3 { pick_up(everyone_else) } }";
    send(&mut table, p1, rule).unwrap();
    assert!(!table.game().wants_rule());
}

#[test]
fn two_words_are_a_sentence() {
    let (mut table, [p1, ..]) = with_rule_wanted();
    send(&mut table, p1, "No talking").unwrap_err();
    assert_eq!(table.offered_rules(p1)[0].sentences, ["No talking."]);
}

#[test]
fn of_many_rules_that_nobody_asked_for_only_the_first_are_read_back() {
    let mut table = Table::for_one(Setup::new("bartok").start().unwrap());
    let p1 = seat(table.game(), "p1");
    for number in 0..11 {
        let rule = format!("rule r{number} \"Hm.\" {{ after draw {{ announce \"{number}\" }} }}");
        send(&mut table, p1, &rule).unwrap();
        let newest = table.game().rules().pop().unwrap();
        assert_eq!(newest.reading.is_some(), number < 10);
    }
    assert_eq!(kind_of(send(&mut table, p1, KINGS)), ErrorKind::Rules);
    assert_eq!(table.offered_rules(p1).len(), 1);
}

#[test]
fn a_correction_that_is_unsound_is_not_offered() {
    let (mut table, [p1, ..]) = with_rule_wanted();
    let error = send(&mut table, p1, "rule stop \"No.\" { Forbid Play, Draw }").unwrap_err();
    assert!(table.offered_rules(p1).is_empty());
    assert!(
        error.report().contains("but that is refused"),
        "{}",
        error.report()
    );
}

#[test]
fn a_warning_needs_most_of_the_others() {
    let (mut table, [p1, p2, p3, p4]) = with_rule_wanted();
    let put_forward = |table: &mut Table| {
        assert_eq!(kind_of(send(table, p1, IDLE)), ErrorKind::Unaccepted);
        send(table, p1, "accept").unwrap();
    };

    put_forward(&mut table);
    send(&mut table, p2, "accept").unwrap();
    assert_eq!(
        kind_of(send(&mut table, p2, "accept")),
        ErrorKind::NotAllowed
    );
    send(&mut table, p3, "reject").unwrap();
    send(&mut table, p4, "reject").unwrap();
    assert!(table.rule_vote().is_none() && table.game().wants_rule());

    put_forward(&mut table);
    send(&mut table, p4, "accept").unwrap();
    assert!(table.game().wants_rule());
    send(&mut table, p2, "Accept").unwrap();
    assert!(!table.game().wants_rule());
}

#[test]
fn a_sentence_is_offered_as_code_and_as_itself() {
    let (mut table, [p1, ..]) = with_rule_wanted();
    assert_eq!(kind_of(send(&mut table, p1, "draw")), ErrorKind::Refused);
    let offers_for = |table: &mut Table, words: &str| {
        assert_eq!(kind_of(send(table, p1, words)), ErrorKind::Rules);
        Vec::from_iter(table.offered_rules(p1).into_iter().map(|offer| offer.code))
    };

    let head = "rule queens_reverse_rule \"Queens reverse play.\"";
    let enforced = format!("{head} {{ after play if card is Q {{ reverse }} }}");
    assert_eq!(
        offers_for(&mut table, "queens reverse play"),
        [&enforced, head]
    );
    let unenforced = "rule in_doubt_rule \"When in doubt, don't point!\"";
    assert_eq!(
        offers_for(&mut table, "when in doubt, don't point!"),
        [unenforced]
    );
}

#[test]
fn a_script_takes_a_correction_only_if_it_says_so() {
    let dir = TestDir::new();
    for line in ["draw", "accept", ""] {
        let script = format!("{KINGS}\n{line}\n");
        let output = dir.run_line("play bartok --humans all --open", script);
        output.assert_status(1);
        output.assert_contains("card is K { skip }");
        assert!(!output.text.contains("New rule"), "{output}");
    }

    let output = dir.run_line("play bartok --humans all --open", format!("{KINGS}\nyes\n"));
    output.assert_status(0);
    output.assert_contains("New rule royal");
}

/// Ann has just won, with Bo and Cy at the same terminal.
#[cfg(unix)]
fn at_shared_terminal(dir: &TestDir) -> Pty {
    dir.write(
        "short.rules",
        "use bartok\nreplace def hand_size(player) = if round == 1 { 1 } else { 5 }",
    );
    let game = "play short.rules --players 3 --set dealer=p3 --stack \"Qd 2c 3c Qc\"";
    Pty::open(dir, &format!("{game} --names Ann,Bo,Cy --moves Qd"))
}

#[test]
#[cfg(unix)]
fn a_winner_builds_a_rule_by_keys() {
    let dir = TestDir::new();
    let mut pty = at_shared_terminal(&dir);
    pty.enter("Ann> ", "");
    for answer in ["1", "nonsense", "picture", "0", "1", "jack", "reverses"] {
        pty.enter("goes back): ", answer);
    }
    pty.wait("It acts when a player plays any J");
    pty.enter("Enter adds it", "");
    pty.wait("New rule jack_rule: When a player plays a jack, play reverses.");
    pty.press("Bo> ", CTRL_D);
    pty.finish();
}

#[test]
#[cfg(unix)]
fn one_key_takes_a_correction_and_the_others_vote_on_its_warning() {
    let dir = TestDir::new();
    let mut pty = at_shared_terminal(&dir);
    let unclosed = IDLE.strip_suffix('}').unwrap();
    for cys_answer in ["no", "yes"] {
        pty.enter("Ann> ", unclosed);
        pty.enter("... ", "");
        pty.wait("Warning: `idle` never applies");
        pty.enter("Enter takes it", "");
        pty.enter("Bo, do you agree?", "y");
        pty.enter("Cy, do you agree?", cys_answer);
    }
    pty.wait("New rule idle");
    pty.press("Bo> ", CTRL_D);
    assert!(pty.finish().0.contains("The rule is not added."));
}

#[test]
fn bots_build_rules_that_are_varied_and_sound() {
    let mut sentences = Vec::new();
    for seed in 0..3 {
        let game = Setup::new("bartok")
            .set("deals", "4")
            .seed(seed)
            .start()
            .unwrap();
        let bots = vec![Occupant::bot(Strategy::new(BotKind::Greedy)); 4];
        let mut table = Table::new(game, bots).unwrap();
        while let NextStep::Bot(job) = table.what_next() {
            run(&mut table, job).unwrap();
        }

        let validation = validate(table.game(), &Cancel::default()).unwrap();
        assert_eq!(
            validation.count(Severity::Error),
            0,
            "{:?}",
            validation.findings()
        );
        for rule in table
            .game()
            .rules()
            .into_iter()
            .filter(|rule| rule.is_added)
        {
            assert!(
                rule.name.contains("_rule") && rule.reading.is_some(),
                "{rule:?}"
            );
            sentences.push(rule.sentence);
        }
    }
    assert!(sentences.len() >= 8, "{sentences:?}");
    assert_eq!(
        HashSet::<&String>::from_iter(&sentences).len(),
        sentences.len()
    );
}
