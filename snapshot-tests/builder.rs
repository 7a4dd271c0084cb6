//! The builder, and the menus that it works from.

use std::collections::{BTreeSet, HashSet};

use houserules::analysis::{Aspect, diff};
use houserules::{Cancel, ErrorKind, Game, RuleBuilder, Setup};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::binary::TestDir;

/// Rules are declared several at a time, to save compiles.
const RULES_IN_A_BATCH: usize = 32;

/// What is typed wherever a blank takes words. It has all that could end a text, or open a hole.
const AWKWARD_WORDS: &str = "a \"b\" {c} \\ “d” // e";

/// Bundled house rules, each with the picks that build a rule which plays just as it does.
const IDEAS: [(&str, &str); 33] = [
    (
        "ace-goes-again",
        "plays [a card] | a [rank] | ace | goes again",
    ),
    (
        "ace-of-spades-suspends",
        "plays [a card] | the [rank] of | ace | spades | suspended",
    ),
    ("all-of-a-rank", "may be played | all the others"),
    (
        "black-six-cancels",
        "plays [a card] | a [red or black] [rank] | black | six | loses a turn | two seats",
    ),
    (
        "call-on-two",
        "hand comes | two | must say | that player | own words | Two cards",
    ),
    (
        "colour-sets-direction",
        "the deal | anything else | black] card | red | goes clockwise | anticlockwise",
    ),
    ("costly-call", "the deal | missing | three"),
    ("draw-until-it-fits", "may be played | draw only"),
    (
        "eights-wild",
        "may be played | names the suit | a [rank] | eight",
    ),
    ("four-shows-your-hand", "lasts | face up | a [rank] | four"),
    (
        "jack-on-queen",
        "may be played | and never | a [rank] | jack | a [rank] | queen | a [rank] | king",
    ),
    (
        "jack-skips",
        "plays [a card] | a [rank] | jack | loses a turn | next",
    ),
    ("jump-in", "may be played | out of turn | twin"),
    ("name-spades", "plays [a card] | a spade | name the top"),
    ("no-picture-finish", "may be played | go out | picture"),
    ("no-yes-or-no", "own words | You may not say yes or no"),
    ("one-rank-higher", "the deal | one rank higher"),
    (
        "primes",
        "plays [a card] | prime | must say | that player | own words | Prime",
    ),
    (
        "queen-reverses",
        "plays [a card] | a [rank] | queen | reverses",
    ),
    (
        "red-queens-are-fives",
        "the deal | and a black | queen | five",
    ),
    (
        "seven-swaps",
        "plays [a card] | a [rank] | seven | swaps | choice",
    ),
    (
        "six-reverses-briefly",
        "lasts | turns only | a [rank] | six | two",
    ),
    ("six-skips-by-die", "plays [a card] | a [rank] | six | die"),
    (
        "ten-passes-hands",
        "plays [a card] | a [rank] | ten | every hand",
    ),
    ("thank-the-table", "the deal | penalised | Thank you"),
    ("the-hat", "lasts | hat | a [rank] | king | a heart"),
    (
        "three-bars-a-rank",
        "lasts | names a rank | a [rank] | three",
    ),
    ("two-decks", "the deal | two decks"),
    (
        "two-draws-two",
        "plays [a card] | a [rank] | two | , and | draws | next | two | loses a turn | next",
    ),
    ("twos-stack", "lasts | debt | two | two"),
    ("warthog", "the deal | call on one card | Warthog"),
    ("weaker-hand", "own words | Play with your weaker hand"),
    ("winners-start-ahead", "the deal | smaller"),
];

fn bartok() -> Game {
    Setup::new("bartok").start().unwrap()
}

/// Fills each blank with the first option that has some words, or else with the words themselves.
fn built(game: &Game, picks: &str) -> RuleBuilder {
    let mut builder = RuleBuilder::new(game).unwrap();
    for words in picks.split(" | ") {
        let options = builder.blank().unwrap().options;
        match options.iter().position(|option| option.contains(words)) {
            Some(index) => builder.pick(index).unwrap(),
            None if options.is_empty() => builder.write(words).unwrap(),
            None => panic!("no `{words}` in {options:?}"),
        }
    }
    builder
}

/// Every way to fill a rule's blanks, but for those that `is_new` turns down: there only the first
/// option is taken.
fn combinations(
    builder: &RuleBuilder,
    is_new: &mut impl FnMut(&RuleBuilder) -> bool,
    rules: &mut Vec<String>,
) {
    let Some(blank) = builder.blank() else {
        rules.push(builder.code().unwrap());
        return;
    };
    let mut further = builder.clone();
    if blank.options.is_empty() {
        further.write(AWKWARD_WORDS).unwrap();
        return combinations(&further, is_new, rules);
    }

    let count = if is_new(builder) {
        blank.options.len()
    } else {
        1
    };
    for index in 0..count {
        further.pick(index).unwrap();
        combinations(&further, is_new, rules);
        further.back();
    }
}

/// A builder's sentence after its first pick and after its second, and what it has still to fill.
fn place_of(builder: &RuleBuilder) -> [String; 3] {
    let still_open = |builder: &RuleBuilder| {
        let sentence = builder.sentence();
        sentence[sentence.find('[').unwrap_or(0)..].to_string()
    };
    let after = |picks: usize| {
        let mut earlier = builder.clone();
        while earlier.filled_count() > picks && earlier.back() {}
        still_open(&earlier)
    };
    [after(1), after(2), still_open(builder)]
}

fn filled_at_random(mut builder: RuleBuilder, rng: &mut TestRng) -> String {
    while let Some(blank) = builder.blank() {
        match blank.options.len() {
            0 => builder.write(AWKWARD_WORDS).unwrap(),
            count => builder.pick(rng.next_u32() as usize % count).unwrap(),
        }
    }
    builder.code().unwrap()
}

fn assert_all_compile(game: &Game, rules: &[String]) {
    for batch in rules.chunks(RULES_IN_A_BATCH) {
        let mut text = String::new();
        for (index, rule) in batch.iter().enumerate() {
            text += &rule.replacen("rule ", &format!("rule r{index}_"), 1);
            text.push('\n');
        }
        // Together, they may also make one move too long.
        if game.clone().declare(&text).is_err() {
            for rule in batch {
                game.clone().declare(rule).expect(rule);
            }
        }
    }
}

/// Bartok's menus make some billions of rules. What fills one blank has no bearing on whether
/// another compiles, so each blank is gone through once for each place that it can stand in.
#[test]
fn every_phrase_of_bartok_compiles_in_every_blank_that_takes_it() {
    let game = bartok();
    let mut places = HashSet::new();
    let mut rules = Vec::new();
    let mut is_new = |builder: &RuleBuilder| places.insert(place_of(builder));
    combinations(&RuleBuilder::new(&game).unwrap(), &mut is_new, &mut rules);
    assert!(rules.len() > 2000, "{}", rules.len());
    assert_all_compile(&game, &rules);
}

#[test]
fn rules_of_bartok_that_are_built_at_random_compile() {
    let game = bartok();
    let empty = RuleBuilder::new(&game).unwrap();
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let rules = Vec::from_iter((0..2000).map(|_| filled_at_random(empty.clone(), &mut rng)));
    assert_all_compile(&game, &rules);
}

#[test]
fn every_rule_that_can_be_built_for_bastardo_compiles() {
    let game = Setup::new("bastardo").start().unwrap();
    let mut rules = Vec::new();
    combinations(&RuleBuilder::new(&game).unwrap(), &mut |_| true, &mut rules);
    assert_eq!(rules.len(), 6 * 3 + 6 * 6 + 6 * 8 + 6 * 2 * 8);
    assert_all_compile(&game, &rules);
}

#[test]
fn most_bundled_house_rules_can_be_built() {
    let mut unlike = BTreeSet::new();
    for (name, picks) in IDEAS {
        let mut setup = Setup::new("bartok");
        if name == "jump-in" {
            setup = setup.with("two-decks");
        }
        let bundled = setup.clone().with(name).start().unwrap();
        let mut game = setup.start().unwrap();

        // An accusation can name a rule, so the two must be called alike.
        let code = built(&game, picks).code().unwrap();
        let (_, from_sentence) = code.split_once('"').unwrap();
        game.declare(&format!(
            "rule {} \"{from_sentence}",
            name.replace('-', "_")
        ))
        .unwrap();
        let difference = diff(&bundled, &game, Some(8), &Cancel::default())
            .unwrap()
            .difference;
        if difference.is_some_and(|difference| difference.aspect != Aspect::Words) {
            unlike.insert(name);
        }
    }
    // The bundled rule makes whoever is passed a single card owe the call for it.
    assert_eq!(unlike, BTreeSet::from(["ten-passes-hands"]));
}

#[test]
fn a_built_rule_has_a_sentence_and_a_name_of_its_own() {
    let mut game = bartok();
    let builder = built(&game, "plays [a card] | a [rank] | eight");
    assert_eq!(
        builder.sentence(),
        "When a player plays an eight, [something happens]."
    );
    assert_eq!(builder.code(), None);

    let picks = "plays [a card] | a [rank] | eight | draws | everyone else | one";
    let code = built(&game, picks).code().unwrap();
    let expected = "\
rule eight_rule \"When a player plays an eight, everyone else draws one card.\" {
  after play if card is 8 { pick_up(everyone_else, 1) }
}";
    assert_eq!(code, expected);
    game.declare(&code).unwrap();
    assert!(
        built(&game, picks)
            .code()
            .unwrap()
            .starts_with("rule eight_rule_2 ")
    );
}

#[test]
fn typed_words_stay_words() {
    let mut game = Setup::new("bartok").set("dealer", "p4").start().unwrap();
    let builder = built(
        &game,
        &format!("draws | must say | that player | own words | {AWKWARD_WORDS}"),
    );
    game.declare(&builder.code().unwrap()).unwrap();
    assert!(game.rules().pop().unwrap().sentence.contains(AWKWARD_WORDS));
    game.play("draw").unwrap();
    let asides = game.view(None).unwrap().asides;
    assert!(
        asides.contains(&format!("p1: say {AWKWARD_WORDS}")),
        "{asides:?}"
    );
}

#[test]
fn what_does_not_fit_a_blank_is_refused_and_changes_nothing() {
    let mut builder = built(&bartok(), "draws | must say | that player");
    let before = builder.sentence();
    assert!(builder.pick(99).is_err() && builder.write("Moo").is_err());
    assert_eq!(builder.sentence(), before);

    let mut builder = built(&bartok(), "own words");
    assert!(builder.pick(0).is_err() && builder.write(" ").is_err());
    assert!(builder.write(&"long ".repeat(100)).is_err());
    let chess = Setup::new("chess").start().unwrap();
    assert_eq!(
        RuleBuilder::new(&chess).unwrap_err().kind(),
        ErrorKind::NotAllowed
    );
}

#[test]
fn a_variant_adds_phrases_that_are_offered_and_understood() {
    let menu = "menu deed {\n  \"the stock is shuffled\" \"mix [it up]\" { shuffle stock }\n}";
    let dir = TestDir::with_file("mine.rules", format!("game \"Mine\"\nuse bartok\n{menu}\n"));
    let output = dir.run_line("play mine.rules", ":build\ndraws\nstock\nyes\n");
    output.assert_contains("When a player draws, the stock is shuffled.");

    dir.write(
        "more.rules",
        "rule mixer \"Mix.\" { after draw { mix it up } }",
    );
    dir.run_line("check mine.rules --with more.rules --fix", "");
    assert_eq!(
        dir.read("more.rules"),
        "rule mixer \"Mix.\" { after draw { shuffle stock } }"
    );
}
