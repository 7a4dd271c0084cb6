//! A table: who may do what, what each is told, and the jobs that it gives out.

use std::thread;

use houserules::view::{EntryKind, Legality, Refusal, Value};
use houserules::{
    Access, BotKind, Cancel, Error, ErrorKind, Game, Job, JobOutcome, NextStep, Occupant, Setup,
    Strategy, Table, Viewer,
};

use crate::views::{seat, start};

/// Each round is won at once, and its winner adds a rule.
const QUICK_ROUNDS: &str = "\
players 2
var steps = 0
action step { steps += 1 }
action leap { steps += 2 }
rule home \"Six steps win.\" { when steps >= 6 { win me } }
replace to end_round { amend first(winners) }
replace def match_over = round == 3";

fn greedy() -> Occupant {
    Occupant::bot(Strategy::new(BotKind::Greedy))
}

pub fn table_of_people(game: Game) -> Table {
    let people = vec![Occupant::person(); game.seats().len()];
    Table::new(game, people).unwrap()
}

pub fn run(table: &mut Table, job: Job) -> Result<JobOutcome, Error> {
    table.finish(job.run(&Cancel::default()))
}

pub fn send(table: &mut Table, by: Viewer, line: &str) -> Result<(), Error> {
    if let Some(job) = table.submit(by, line)? {
        run(table, job)?;
    }
    Ok(())
}

fn bots_job(table: &mut Table) -> Job {
    match table.what_next() {
        NextStep::Bot(job) => job,
        other => panic!("{other:?}"),
    }
}

pub fn kind_of<T: std::fmt::Debug>(result: Result<T, Error>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn among_several_people_each_acts_only_for_their_own_seat() {
    let mut table = table_of_people(Setup::new("bastardo").start().unwrap());
    assert_eq!(table.access(), Access::Seated);
    let golden = seat(table.game(), "golden");
    let shadow = seat(table.game(), "shadow");

    for line in ["golden: pass", "golden: resign"] {
        let error = table.submit(shadow, line).unwrap_err();
        assert!(
            matches!(error.refusal(), Some(Refusal::NotYourSeat(_))),
            "{line}"
        );
    }
    assert_eq!(
        table.submit(shadow, "pass").unwrap_err().rule(),
        Some("turn_order")
    );
    let view = table.view(golden).unwrap();
    let choice = view.choices().next().unwrap();
    assert_eq!(kind_of(table.choose(shadow, choice)), ErrorKind::Refused);
    for outsider in [Viewer::Watcher, Viewer::All] {
        assert!(table.choose(outsider, choice).is_err());
        assert!(table.submit(outsider, "pass").is_err());
    }
    assert_eq!(table.game().input_count(), 0);

    table.choose(golden, choice).unwrap();
    assert_eq!(table.game().input_count(), 1);
}

#[test]
fn among_several_people_nobody_undoes_reloads_or_sees_everything() {
    let mut table = table_of_people(Setup::new("bartok").set("dealer", "p4").start().unwrap());
    let p1 = seat(table.game(), "p1");
    let p2 = seat(table.game(), "p2");
    send(&mut table, p1, "draw").unwrap();

    assert_eq!(kind_of(table.undo(p1)), ErrorKind::NotAllowed);
    assert_eq!(kind_of(table.reload(p1)), ErrorKind::NotAllowed);
    assert_eq!(
        kind_of(table.hint(p2, Strategy::default())),
        ErrorKind::NotAllowed
    );
    assert_eq!(kind_of(table.submit(p2, "use moo")), ErrorKind::NotAllowed);
    assert_eq!(kind_of(table.view(Viewer::All)), ErrorKind::Secret);
    assert_eq!(kind_of(table.log(Viewer::All)), ErrorKind::Secret);
    assert_eq!(
        kind_of(table.as_test(p1, str::to_string)),
        ErrorKind::Secret
    );
    assert_eq!(
        kind_of(table.evaluate(p1, "top(p2.hand)")),
        ErrorKind::Secret
    );
    assert_eq!(kind_of(table.why(p1, "p2: play 7h")), ErrorKind::Refused);
    table.evaluate(p1, "top(me.hand)").unwrap();
}

#[test]
fn among_several_people_only_the_winner_adds_a_rule_and_a_warning_needs_the_others() {
    let mut table = table_of_people(start(QUICK_ROUNDS));
    let p1 = seat(table.game(), "p1");
    let p2 = seat(table.game(), "p2");
    for by in [p1, p2, p1] {
        send(&mut table, by, "leap").unwrap();
    }

    let idle = "rule idle \"Never.\" { after step if steps > 100 { steps = 0 } }";
    assert_eq!(kind_of(table.submit(p2, idle)), ErrorKind::NotAllowed);
    let endless = "rule spin \"For ever.\" { after step { while yes { steps = 1 } } }";
    assert_eq!(kind_of(send(&mut table, p1, endless)), ErrorKind::Rules);
    assert_eq!(kind_of(table.accept_rule(p1)), ErrorKind::NotAllowed);

    assert_eq!(kind_of(send(&mut table, p1, idle)), ErrorKind::Unaccepted);
    assert_eq!(kind_of(table.accept_rule(p2)), ErrorKind::NotAllowed);
    assert!(table.game().wants_rule());
    table.accept_rule(p1).unwrap();
    assert!(table.game().wants_rule());
    assert_eq!(kind_of(table.vote_on_rule(p1, true)), ErrorKind::NotAllowed);
    table.vote_on_rule(p2, true).unwrap();
    assert_eq!(table.view(p2).unwrap().round, 2);
}

#[test]
fn one_person_may_act_for_any_seat_undo_and_change_the_rules() {
    let game = Setup::new("chess").start().unwrap();
    let white = seat(&game, "white");
    let mut table = Table::new(game, vec![Occupant::person(), greedy()]).unwrap();
    assert_eq!(table.access(), Access::Workshop);
    send(&mut table, white, "e2e4; e7e5").unwrap();
    send(&mut table, white, "rule calm \"Stay calm.\"").unwrap();
    send(&mut table, white, "g1f3").unwrap();
    let job = bots_job(&mut table);
    run(&mut table, job).unwrap();

    let undone = table.undo(white).unwrap();
    assert!(matches!(undone.kind, EntryKind::Move(choice) if choice.text == "g1f3"));
    assert_eq!(table.game().input_count(), 3);
}

#[test]
fn each_viewer_is_told_each_thing_once() {
    let mut table = table_of_people(Setup::new("chess").start().unwrap());
    let white = seat(table.game(), "white");
    assert_eq!(table.news(white).unwrap().len(), 1);
    send(&mut table, white, "e2e4").unwrap();
    assert_eq!(table.news(white).unwrap().len(), 1);
    assert_eq!(table.news(white).unwrap().len(), 0);
    assert_eq!(table.news(Viewer::Watcher).unwrap().len(), 2);
}

#[test]
fn a_job_runs_on_another_thread_and_counts_only_if_the_game_has_not_moved_on() {
    let game = Setup::new("chess").start().unwrap();
    let black = seat(&game, "black");
    let mut table = Table::new(game, vec![greedy(), Occupant::person()]).unwrap();
    let overtaken = bots_job(&mut table);
    let job = bots_job(&mut table);
    let thinking = thread::spawn(move || job.run(&Cancel::default()));
    table.view(black).unwrap();

    table.finish(thinking.join().unwrap()).unwrap();
    assert_eq!(kind_of(run(&mut table, overtaken)), ErrorKind::Stale);
    assert_eq!(table.game().input_count(), 1);
    assert!(matches!(table.what_next(), NextStep::People));
}

#[test]
fn a_cancelled_job_changes_nothing_and_the_bot_then_makes_the_same_move() {
    let seated = || Table::new(Setup::new("chess").start().unwrap(), vec![greedy(); 2]).unwrap();
    let mut interrupted = seated();
    let mut undisturbed = seated();
    let cancel = Cancel::default();
    cancel.cancel();
    for _ in 0..6 {
        let finished = bots_job(&mut interrupted).run(&cancel);
        assert_eq!(kind_of(interrupted.finish(finished)), ErrorKind::Cancelled);
        for table in [&mut interrupted, &mut undisturbed] {
            let job = bots_job(table);
            run(table, job).unwrap();
        }
    }
    assert_eq!(interrupted.save().unwrap(), undisturbed.save().unwrap());
}

#[test]
fn a_save_has_the_people_the_bots_and_their_names() {
    let strategy = Strategy::new(BotKind::Search).level(2);
    let occupants = vec![
        Occupant::bot(strategy).named("Deep \"Grey\"").unwrap(),
        Occupant::person().named("  Zoë\n").unwrap(),
    ];
    let table = Table::new(Setup::new("chess").start().unwrap(), occupants.clone()).unwrap();
    let loaded = Table::load(&table.save().unwrap()).unwrap();
    assert!(loaded.seats().map(|(_, occupant)| occupant).eq(&occupants));
    assert_eq!(loaded.narrator().seats(&loaded.people()), "Zoë");

    let unseated = Table::load(&table.game().save().unwrap()).unwrap();
    assert_eq!(unseated.narrator().seats(&unseated.people()), "white");
    assert!(Occupant::person().named(&"n".repeat(41)).is_err());
}

#[test]
fn a_seat_of_another_game_is_refused() {
    let p4 = seat(&Setup::new("bartok").start().unwrap(), "p4");
    let mut table = table_of_people(Setup::new("chess").start().unwrap());
    assert_eq!(kind_of(table.view(p4)), ErrorKind::NotAllowed);
    assert_eq!(kind_of(table.submit(p4, "e2e4")), ErrorKind::NotAllowed);
    assert!(
        table
            .game()
            .clone()
            .seat_view(p4)
            .unwrap()
            .asides
            .is_empty()
    );
}

#[test]
fn a_seated_table_stays_so_with_one_person_and_through_a_save() {
    let game = start(QUICK_ROUNDS);
    let p1 = seat(&game, "p1");
    let p2 = game.seat("p2").unwrap();
    let mut table = table_of_people(game);
    table.set_occupant(p2, greedy()).unwrap();
    let mut loaded = Table::load(&table.save().unwrap()).unwrap();
    for table in [&mut table, &mut loaded] {
        send(table, p1, "step").unwrap();
        assert_eq!(kind_of(table.undo(p1)), ErrorKind::NotAllowed);
    }
}

#[test]
fn a_bot_does_not_move_for_the_person_who_has_taken_its_seat() {
    let game = start(QUICK_ROUNDS);
    let p1 = game.seat("p1").unwrap();
    let mut table = Table::new(game, vec![greedy(), Occupant::person()]).unwrap();
    let job = bots_job(&mut table);
    table.set_occupant(p1, Occupant::person()).unwrap();
    assert_eq!(kind_of(run(&mut table, job)), ErrorKind::Stale);
    assert_eq!(table.game().input_count(), 0);
}

#[test]
fn things_that_are_pointed_at_are_ruled_on() {
    let mut game = Setup::new("chess").start().unwrap();
    game.play("e2e4; e7e5; d2d4; f8b4; b1c3; a7a6").unwrap();
    let mut table = table_of_people(game);
    let white = seat(table.game(), "white");
    let mut verdict = |cells: &[&str]| {
        let picks: Vec<_> = cells.iter().map(|&cell| Value::Cell(cell.into())).collect();
        let legality = table.why_picked(white, &picks).unwrap().unwrap();
        table.narrator().legality(&legality)
    };

    assert_eq!(verdict(&["g1", "f3"]), "g1f3 is legal.");
    assert!(verdict(&["c3"]).starts_with("The rule `check` forbids c3"));
    assert!(verdict(&["g1", "g3"]).starts_with("The Knight on g1 cannot go to g3"));
    assert!(verdict(&["b4"]).starts_with("The Bishop on b4 is black's"));
    assert!(verdict(&["h5"]).starts_with("There is no piece on h5"));
}

#[test]
fn pointing_at_a_card_tells_nothing_of_hidden_ones() {
    let setup = Setup::new("bartok").set("dealer", "p4").stack("2c 3c");
    let mut table = table_of_people(setup.start().unwrap());
    let p2 = seat(table.game(), "p2");
    let mut verdict = |card: &str| table.why_picked(p2, &[Value::Card(card.into())]).unwrap();

    let Some(Legality::Refused(Refusal::Banned { ban, .. })) = verdict("3c") else {
        panic!("p2 holds the card, and is not on turn");
    };
    assert_eq!(ban.rule, "turn_order");
    assert_eq!(verdict("2c"), None);
}

#[test]
fn an_agreed_undo_goes_back_to_before_that_seats_move() {
    let mut table = table_of_people(Setup::new("bartok").set("dealer", "p4").start().unwrap());
    let [p1, p2, p3] = ["p1", "p2", "p3"].map(|name| seat(table.game(), name));
    let opening = table.view(p1).unwrap();
    send(&mut table, p1, "draw").unwrap();
    send(&mut table, p2, "draw").unwrap();
    send(&mut table, p1, "say oops").unwrap();

    let refused = table.undo_for(p3.seat().unwrap());
    assert_eq!(kind_of(refused), ErrorKind::NotAllowed);
    table.undo_for(p1.seat().unwrap()).unwrap();
    assert_eq!(table.view(p1).unwrap(), opening);
}

#[test]
fn a_bot_that_is_out_of_time_still_moves() {
    let game = Setup::new("bastardo/objective").seed(3).start().unwrap();
    let slowest = Strategy::default().playouts(Strategy::MOST_PLAYOUTS);
    let mut table = Table::new(game, vec![Occupant::bot(slowest); 4]).unwrap();
    let time_is_up = Cancel::default();
    time_is_up.cancel();
    for made in 1..=12 {
        let finished = bots_job(&mut table).run_against_clock(&time_is_up);
        assert!(matches!(table.finish(finished), Ok(JobOutcome::Done)));
        assert_eq!(table.game().input_count(), made);
    }
}

#[test]
fn an_agreed_undo_passes_over_a_vote() {
    let mut game = Setup::new("bastardo").start().unwrap();
    game.play("d1d3; temple: appeal; no; no; no").unwrap();
    let mut table = table_of_people(game);
    let golden = table.seat("golden").unwrap();
    let Ok(EntryKind::Move(undoable)) = table.undoable_for(golden) else {
        panic!("golden has moved");
    };
    assert_eq!(undoable.text, "d1d3");
    table.undo_for(golden).unwrap();
    assert_eq!(table.game().input_count(), 0);
}
