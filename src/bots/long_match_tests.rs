//! Tests that a late decision costs what an early one does, and is still made without peeking and
//! from the inputs alone. Work is counted in instructions, so nothing here is timed.

use std::cell::Cell;
use std::collections::HashSet;
use std::thread;

use super::tests::{cards_in, determinisations_of};
use super::{BotKind, BotMemory, LEVELS, Mind, Strategy, legal_move};
use crate::compile::Purpose;
use crate::game::{Act, Deed, ErrorKind, Game, Setup};
use crate::link::{Files, RuleFile};
use crate::model::Cancel;
use crate::vm::Rng;

const WALK: &str = r#"
game "Walk"
players 2
var steps = 0
action left_foot { steps += 1 }
action right_foot { steps += 1 }
"#;

/// Whoever guesses a die that has been rolled, but not shown, scores.
const GUESSES: &str = r#"
game "Guesses"
players 2
var hits = 0
var score(player) = 0
action guess {
  let die = random(1..6)
  let said = me chooses from 1..6
  if said == die { me.score += 1; hits += 1 }
}
replace def standing(player) = player.score
"#;

const TRICKS: &str = r#"
game "Tricks"
use std/cards
players 3
zone stock of card = pack seen by nobody
zone hand(player) of card seen by player
zone pile of card
var score(player) = 0 lasts match
action play(card in me.hand) {
  if card is hearts { me.score += 1 }
  put(card, pile)
}
rule dealing "Each player is dealt four cards, and the deal ends when all are played." {
  after start_round {
    shuffle stock
    repeat 4 { for player in players { put(top(stock), player.hand) } }
  }
  when count(pile) == 12 { win me }
}
replace def match_over = no
replace def standing(player) = player.score
"#;

const ROUND_SECRET: &str = "var lucky(player) = random(1..6) seen by player\n";
const MATCH_SECRET: &str = "var lucky(player) = random(1..6) lasts match seen by player\n";

/// Every move makes a list that no other has.
const ECHOES: &str = r#"
game "Echoes"
players 2
var recent = [n for n in 1..20]
action say(n in 1..20) { recent = [if at == 1 { n } else { recent[at - 1] } for at in 1..20] }
replace def standing(player) = recent[1]
"#;

struct OneGame(String);

impl Files for OneGame {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        if name != "mine" {
            return Ok(None);
        }
        Ok(Some(RuleFile::new("mine.rules", &self.0)))
    }
}

fn start(setup: Setup, parts: &[&str]) -> Game {
    match setup.start_with(OneGame(parts.concat())) {
        Ok(game) => game,
        Err(error) => panic!("{error}"),
    }
}

fn game_of(parts: &[&str]) -> Game {
    start(Setup::new("mine").seed(1), parts)
}

/// The least effort at which a bot works out what it cannot see.
fn weak(kind: BotKind) -> Strategy {
    Strategy::new(kind).playouts(LEVELS[0] + 1)
}

fn decide(memory: &mut BotMemory, game: &mut Game, strategy: Strategy) -> Act {
    let briefing = memory.brief(game, strategy);
    let decision = memory.decide(briefing, &Cancel::default());
    decision.unwrap().unwrap()
}

fn play_by_bot(memory: &mut BotMemory, game: &mut Game, kind: BotKind, inputs: usize) {
    for _ in 0..inputs {
        let act = decide(memory, game, weak(kind));
        let chosen = legal_move(game, &act).unwrap();
        game.make(act.seat, chosen).unwrap();
    }
}

fn play_at_random(game: &mut Game, inputs: usize) {
    play_by_bot(&mut BotMemory::default(), game, BotKind::Random, inputs);
}

/// The instructions for twelve decisions, by a bot that has already caught up with the game.
fn work_of_decisions(game: &mut Game, kind: BotKind) -> u64 {
    let mut memory = BotMemory::default();
    play_by_bot(&mut memory, game, kind, 12);
    let before = memory.executed();
    play_by_bot(&mut memory, game, kind, 12);
    memory.executed() - before
}

fn assert_work_stays_level(game: Game) {
    let mut late_game = game.clone();
    play_at_random(&mut late_game, 1200);
    for kind in [BotKind::Greedy, BotKind::Search] {
        let early = work_of_decisions(&mut game.clone(), kind);
        let late = work_of_decisions(&mut late_game, kind);
        assert!(late < 2 * early, "{kind:?}: {early}, and then {late}");
    }
}

#[test]
fn work_stays_level_with_no_secrets() {
    assert_work_stays_level(game_of(&[ECHOES]));
}

#[test]
fn work_stays_level_when_questions_follow_rolls() {
    assert_work_stays_level(game_of(&[GUESSES]));
    assert_work_stays_level(game_of(&[GUESSES, ROUND_SECRET]));
}

#[test]
fn work_stays_level_when_pieces_and_rules_are_hidden() {
    let prowl = r#"
use std/moving
players white, black flipped
board {
  . . . . .
  . . . . .
  . . . . .
  . . . . .
  P . P . P
}
piece Prowler "P" { moves step(orthogonal) }
hide pieces - me.pieces
"#;
    assert_work_stays_level(game_of(&[prowl]));
    assert_work_stays_level(game_of(&[TRICKS, "hide dealing"]));
}

/// Only trying tells a bot that hearts are forbidden, and it then stops trying them.
#[test]
fn a_bot_breaks_a_secret_rule_until_it_has_learned_it() {
    let picks = r#"
use std/cards
players 2
action pick(card in {2h, 3h, 4h, 2s, 3s, 4s}) {}
rule no_hearts "No hearts." { forbid pick if card is hearts }
rule fines "A forbidden pick is told." { after refused { announce "No." } }
hide no_hearts
"#;
    let mut game = game_of(&[picks]);
    let mut memory = BotMemory::default();
    let mut refusals = Vec::new();
    for input in 0..60 {
        let act = decide(&mut memory, &mut game, weak(BotKind::Search));
        if act.deed != Deed::Legal {
            refusals.push(input);
        }
        game.perform(act).unwrap();
    }
    assert_eq!(refusals.len(), 2, "{refusals:?}");
}

#[test]
fn a_searching_bot_folds_where_chips_last_the_match() {
    let stakes = r#"
players 2
var chips(player) = 100 lasts match
action fold { me.chips -= 1; win next(me) }
action call { if random(1..4) == 1 { me.chips += 1; win me } else { me.chips -= 30; win next(me) } }
action muse { me.chips -= 5; continue_turn }
replace def match_over = round == 9
replace def standing(player) = player.chips
"#;
    let mut game = game_of(&[stakes]);
    let act = decide(
        &mut BotMemory::default(),
        &mut game,
        Strategy::default().level(2),
    );
    assert_eq!(game.driver.describe(act.seat, &act.chosen).text, "fold");
}

#[test]
fn work_stays_level_over_many_deals() {
    assert_work_stays_level(game_of(&[TRICKS]));
}

#[test]
fn work_stays_level_when_secrets_last() {
    assert_work_stays_level(game_of(&[TRICKS, MATCH_SECRET]));
    assert_work_stays_level(game_of(&[WALK, ROUND_SECRET]));
}

#[test]
fn a_late_round_is_inferred_even_after_a_change_of_rules() {
    let mut game = game_of(&[TRICKS]);
    play_at_random(&mut game, 5);
    game.declare("var spare = 0").unwrap();
    play_at_random(&mut game, 300);

    let mut hands_of_p2 = HashSet::new();
    for determinisation in determinisations_of(&game, "p1", 6) {
        for zone in ["p1.hand", "pile"] {
            let truth = cards_in(&game.driver, zone);
            assert_eq!(cards_in(&determinisation, zone), truth);
        }
        hands_of_p2.insert(cards_in(&determinisation, "p2.hand"));
    }
    assert_eq!(hands_of_p2.len(), 6);
}

/// The first round has a secret, and its one move deals the second.
const TWO_DEALS: &str = r#"
game "Two deals"
use std/cards
players 2
zone stock of card = pack seen by nobody
zone hand(player) of card seen by player
var omen = random(1..1000) seen by nobody
action finish { win me }
rule dealing "One card is dealt." { after start_round { shuffle stock; put(top(stock), p2.hand) } }
replace def match_over = no
"#;

#[test]
fn nothing_is_learnt_from_the_act_that_starts_a_round() {
    let mut true_hands = HashSet::new();
    let mut guesses = HashSet::new();
    for seed in 0..4 {
        let mut game = start(Setup::new("mine").seed(seed), &[TWO_DEALS]);
        game.play("finish").unwrap();
        true_hands.insert(cards_in(&game.driver, "p2.hand"));

        let determinisations = determinisations_of(&game, "p1", 6);
        let states = determinisations.iter().map(|driver| driver.state());
        guesses.insert(format!("{:?}", states.collect::<Vec<_>>()));
    }
    assert!(true_hands.len() > 1);
    assert_eq!(guesses.len(), 1);
}

#[test]
fn a_roll_that_a_question_holds_stays_hidden_late_in_a_round() {
    for secret in ["", ROUND_SECRET] {
        for kind in [BotKind::Greedy, BotKind::Search] {
            let mut game = game_of(&[GUESSES, secret]);
            play_at_random(&mut game, 300);
            let hits = |game: &Game| {
                let mut ids = game.build().rules.store_ids();
                let stores = &game.build().rules.stores;
                let id = ids.find(|id| stores[id.index()].name == "hits");
                game.driver.word(id.unwrap())
            };
            let before = hits(&game);
            play_by_bot(&mut BotMemory::default(), &mut game, kind, 120);
            // Blind guesses hit about 10 of the 60 dice.
            assert!(hits(&game) - before < 20, "{kind:?}");
        }
    }
}

/// The card that is played asks a question, and only one answer scores.
const RIDDLES: &str = r#"
game "Riddles"
use std/cards
players 2
zone stock of card = pack seen by nobody
zone hand(player) of card seen by player
var score(player) = 0
rule shuffling "The stock is shuffled." { after start_round { shuffle stock } }
action ask {
  put(top(stock), next(me).hand)
  let named = next(me) chooses from suits
  if top(next(me).hand).suit == named { next(me).score += 1 }
  put(next(me).hand, stock)
  shuffle stock
}
replace def standing(player) = player.score
"#;

#[test]
fn what_led_to_a_question_is_still_inferred_late_in_a_round() {
    let mut game = game_of(&[RIDDLES]);
    play_at_random(&mut game, 301);
    let seat = game.seats()[game.decider().unwrap().index()].to_string();
    let hand = format!("{seat}.hand");
    for determinisation in determinisations_of(&game, &seat, 4) {
        let truth = cards_in(&game.driver, &hand);
        assert_eq!(cards_in(&determinisation, &hand), truth);
    }
}

/// Positions come round again, and the third time loses.
const CIRCLES: &str = r#"
game "Circles"
players 2
var place = 0
var lucky(player) = random(1..6) seen by player
action walk(steps in 1..3) { place = (place + steps) % 5 }
rule dizzy "The third time loses." { when repeats(place) == 3 { win others(me) } }
replace def match_over = no
"#;

#[test]
fn a_choice_depends_only_on_the_inputs() {
    let games: [&[&str]; 5] = [
        &[TRICKS],
        &[TRICKS, MATCH_SECRET],
        &[GUESSES],
        &[ECHOES],
        &[CIRCLES],
    ];
    let strategy = weak(BotKind::Search);
    for parts in games {
        let mut game = game_of(parts);
        let mut memory = BotMemory::default();
        for _ in 0..30 {
            let act = decide(&mut memory, &mut game, strategy);
            let mut loaded = Game::load(&game.save().unwrap()).unwrap();
            let fresh = decide(&mut BotMemory::default(), &mut loaded, strategy);
            assert_eq!(fresh, act);

            // A hint from another kind of bot, and then a move that is taken back.
            decide(&mut memory, &mut game, weak(BotKind::Greedy));
            assert_eq!(decide(&mut memory, &mut game, strategy), act);
            if game.input_count().is_multiple_of(11) {
                play_at_random(&mut game, 1);
                decide(&mut memory, &mut game, strategy);
                game.undo().unwrap();
                assert_eq!(decide(&mut memory, &mut game, strategy), act);
            }
            play_by_bot(&mut memory, &mut game, BotKind::Search, 1);
        }
    }
}

#[test]
fn a_round_that_is_taken_back_is_inferred_from_its_own_start() {
    let mut game = game_of(&[TRICKS, "aside regret { take_back }\n"]);
    play_at_random(&mut game, 24);
    game.play("regret").unwrap();
    assert_eq!(game.driver.round(), 2);
    for determinisation in determinisations_of(&game, "p1", 2) {
        let truth = cards_in(&game.driver, "pile");
        assert_eq!(cards_in(&determinisation, "pile"), truth);
    }
}

#[test]
fn imagined_lists_are_dropped() {
    let game = game_of(&[ECHOES]);
    let mut table = game.driver_for(Purpose::Coverage).unwrap();
    let mut mind = Mind::new(game.build(), false).unwrap();
    let size = table.engine.heap().size();
    for kind in [BotKind::Greedy, BotKind::Search] {
        let mut rng = Rng::for_bots(1);
        mind.decide(kind, 50, &mut table, &mut rng, &|| false)
            .unwrap();
        assert_eq!(table.engine.heap().size(), size);
    }
}

#[test]
fn a_search_stops_as_soon_as_it_is_told_to() {
    for parts in [[WALK], [TRICKS]] {
        let mut game = game_of(&parts);
        play_at_random(&mut game, 16);
        let mut table = game.driver_for(Purpose::Searching).unwrap();
        let mut mind = Mind::new(game.build(), false).unwrap();
        let mut decide = |mind: &mut Mind, playouts, checks: u32| {
            let asked = Cell::new(0);
            let is_stopped = || {
                asked.set(asked.get() + 1);
                asked.get() > checks
            };
            let mut rng = Rng::for_bots(1);
            let act = mind.decide(BotKind::Search, playouts, &mut table, &mut rng, &is_stopped);
            (act.unwrap(), asked.get().saturating_sub(checks))
        };

        let (usual, _) = decide(&mut mind.another(), 20, u32::MAX);
        // These stop it as it catches up, infers and searches.
        for checks in [0, 5, 30, 100, 2000] {
            let (_, late_checks) = decide(&mut mind, Strategy::MOST_PLAYOUTS, checks);
            assert!(late_checks < 20, "{late_checks} after {checks}");
        }
        assert_eq!(decide(&mut mind, 20, u32::MAX).0, usual);
    }
}

#[test]
fn a_memory_is_fit_for_use_after_a_cancelled_decision() {
    let mut game = game_of(&[TRICKS]);
    play_at_random(&mut game, 16);
    let mut memory = BotMemory::default();
    let endless = Strategy::default().playouts(Strategy::MOST_PLAYOUTS);
    let briefing = memory.brief(&mut game, endless);
    let cancel = Cancel::default();
    let decision = thread::scope(|scope| {
        scope.spawn(|| cancel.cancel());
        memory.decide(briefing, &cancel)
    });
    assert_eq!(decision.unwrap_err().kind(), ErrorKind::Cancelled);

    let strategy = weak(BotKind::Search);
    let usual = decide(&mut BotMemory::default(), &mut game, strategy);
    assert_eq!(decide(&mut memory, &mut game, strategy), usual);
}

#[test]
fn the_work_of_a_decision_follows_the_level() {
    let work_at = |level: usize| {
        let mut game = Setup::new("bastardo/objective").seed(1).start().unwrap();
        play_at_random(&mut game, 30);
        let mut memory = BotMemory::default();
        decide(&mut memory, &mut game, Strategy::default().level(level));
        memory.executed()
    };
    let [easiest, easy, middling] = [1, 2, 3].map(work_at);
    assert!(easiest < 400_000, "{easiest}");
    assert!(easiest < easy && easy < middling, "{easy}, {middling}");
}
