//! `houserules rules`, and all that keeps a variant's rulebook true.

use houserules::Setup;
use houserules::bundled::catalogue;
use houserules::view::{ChapterKind, Rulebook};

use crate::binary::{TestDir, run_line, snapshot};

fn book_of(game: &str) -> Rulebook {
    Setup::new(game).start().unwrap().full_rulebook().unwrap()
}

fn chapter_of(book: &Rulebook, rule: &str) -> ChapterKind {
    let mut chapters = book.chapters.iter();
    let found = chapters.find(|chapter| chapter.entries.iter().any(|entry| entry.name == rule));
    found.unwrap().kind
}

/// The rulebook of a file, on one line.
fn rulebook(rules: &str, flags: &str) -> String {
    let dir = TestDir::with_file("mine.rules", rules);
    let output = dir.run_line(&format!("rules mine.rules {flags}"), "");
    output.assert_status(0);
    Vec::from_iter(output.text.split_whitespace()).join(" ")
}

/// What `check` has to say of a file's sentences.
fn sentence_notes(rules: &str) -> Vec<String> {
    let dir = TestDir::with_file("mine.rules", rules);
    let report = dir.run_line("check mine.rules --json", "").first_json();
    let mut notes = Vec::new();
    for finding in report["diagnostics"].as_array().unwrap() {
        let message = finding["message"].as_str().unwrap();
        if message.starts_with("this changes") || message.contains("as it stands") {
            assert_eq!(finding["severity"], "note");
            notes.push(message.to_string());
        }
    }
    notes
}

#[test]
fn printed() {
    let lines = [
        "rules bastardo/objective",
        "rules chess",
        "rules pirates --markdown",
        "rules bartok --with jack-skips",
        "rules classics/tic-tac-toe --names",
        "rules bastardo/objective-balanced --changes",
        "rules chess/antichess --changes",
        "rules bartok --changes --with moo --set deals=2",
        "rules chess --changes",
    ];
    let books = lines.map(|line| format!("$ houserules {line}\n{}\n", run_line(line)));
    snapshot("commands", "rulebooks", &books.join("\n"));
}

#[test]
fn rules_go_in_a_readers_order() {
    let book = book_of("bastardo/objective");
    let placed = [
        ("card_4", ChapterKind::Aim),
        ("card_page", ChapterKind::Aim),
        ("major_arcana", ChapterKind::SetUp),
        ("promotion", ChapterKind::Pieces),
        ("retiring", ChapterKind::Turn),
        ("appeals", ChapterKind::AnyTime),
        ("progress", ChapterKind::Endings),
        ("the_count", ChapterKind::Endings),
    ];
    for (rule, chapter) in placed {
        assert_eq!(chapter_of(&book, rule), chapter, "{rule}");
    }
    let holdem = book_of("cards/holdem");
    assert_eq!(chapter_of(&holdem, "betting"), ChapterKind::Turn);
    let housed = Setup::new("bartok").with("effect-first").start().unwrap();
    let housed = housed.full_rulebook().unwrap();
    assert_eq!(chapter_of(&housed, "going_out"), ChapterKind::Aim);
    assert!(book.chapters.is_sorted_by_key(|chapter| chapter.kind));
}

#[test]
fn every_bundled_rulebook_is_whole_and_has_no_code() {
    let mut games = catalogue();
    games.retain(|entry| !entry.name.contains("/house/"));
    for entry in games {
        let game = Setup::new(entry.name).start().unwrap();
        let book = game.full_rulebook().unwrap();
        let name = &entry.name;
        assert_eq!(book.chapters[0].kind, ChapterKind::Aim, "{name}");

        let mut words = Vec::new();
        for chapter in &book.chapters {
            words.extend(chapter.paragraphs.iter().cloned());
            for piece in &chapter.pieces {
                words.push(format!("{} {}", piece.heading, piece.sentence));
            }
            for entry in &chapter.entries {
                words.push(format!("{} {}", entry.heading, entry.text()));
            }
        }
        let words = words.join("\n");
        assert!(!words.contains(['_', '`', '{']), "{name}: {words}");
        for rule in game.rules() {
            let may_be_dormant = ["lapping", "skipping"].contains(&rule.name.as_str());
            let is_told = words.contains(&rule.sentence);
            assert!(is_told || may_be_dormant, "{name}: {}", rule.name);
        }

        if let Ok(changes) = game.rulebook_of_changes() {
            let text = changes.text(usize::MAX, false);
            assert!(!text.contains("no sentence says how"), "{name}: {text}");
        }
    }
}

#[test]
fn a_piece_that_cannot_be_drawn_costs_the_others_nothing() {
    let rules = r#"
game "Mine"
use chess
replace piece Knight "N" { goes step(around) if 8 / (count(pieces) - 1) >= 0 }
"#;
    let book = rulebook(rules, "");
    assert!(
        book.contains("In some cases it moves and takes one cell"),
        "{book}"
    );
    assert!(book.contains("* . . * . . * Queen (Q)"), "{book}");
}

#[test]
fn a_piece_that_goes_beyond_its_diagram_is_said_to() {
    let rules = r#"
game "Mine"
use chess
option range = 5
def hop = 4
replace piece Queen "Q" { goes slide(around, range) }
replace piece Knight "N" { goes leap(hop, 1) }
replace piece Rook "R" { goes slide(orthogonal, range + 1) }
"#;
    let dir = TestDir::with_file("mine.rules", rules);
    let book = dir.run_line("rules mine.rules --markdown --set range=6", "");
    book.assert_contains("**Queen.** It moves and takes up to six cells in any direction.");
    book.assert_contains("a leap of four cells one way and one across");
    book.assert_contains(
        "**Rook.** When nothing is in the way, it goes as the diagram shows, and further.",
    );
}

#[test]
fn a_rule_of_std_is_told_only_if_something_can_set_it_off() {
    let cases = [
        ("", false),
        ("rule a \"A.\" { after play { skip } }", true),
        ("rule a \"A.\" { after play { skip_players 2 } }", true),
        ("rule a \"A.\" { after draw { me.skips += 1 } }", true),
        ("action nap \"Nap.\" { skip me }", true),
    ];
    for (addition, is_told) in cases {
        let book = rulebook(&format!("use bartok\n{addition}\n"), "");
        assert_eq!(book.contains("has been skipped"), is_told, "{addition}");
        assert!(!book.contains("What lasts a lap"), "{addition}");
    }
}

#[test]
fn rewording_changes_words_and_nothing_else() {
    let rules = r#"
game "Mine"
use pirates
reword missionaries "Capture the two Bishops to win."
reword becalmed "100 quiet turns" as "a hundred idle turns"
reword move "Sail."
reword first "Who sails first."
reword Maiden "She goes as she likes, up to three."
reword note "38-square contest" as "contest of 1999"
reword note "All that is known..." as ""
"#;
    let book = rulebook(rules, "");
    let wanted = [
        "Capture the two Bishops to win.",
        "drawn after a hundred idle turns in a row",
        "Move Sail.",
        "Who sails first.",
        "She goes as she likes",
        "for the contest of 1999.",
    ];
    for words in wanted {
        assert!(book.contains(words), "no {words} in {book}");
    }
    assert!(book.ends_with("Reconstructed: the outline and the array."));

    let dir = TestDir::with_file("mine.rules", rules);
    let diff = dir.run_line("diff pirates mine.rules --games 50", "");
    diff.assert_status(0);
    let check = dir.run_line("check mine.rules --strict", "");
    check.assert_status(0);
    dir.run_line("fmt mine.rules", "").assert_status(0);
    assert_eq!(rulebook(&dir.read("mine.rules"), ""), book);
}

#[test]
fn mistaken_rewordings() {
    let lines = [
        "reword regicid \"Kill.\"",
        "reword regicide \"the Queen\" as \"the King\"",
        "reword becalmed \"10\" as \"20\"",
        "reword note \"A new note.\"",
        "reword note \"no such words\" as \"\"",
        "reword note \"the\" as \"a\"",
        "rule inner \"Inner.\" { reword regicide \"Kill.\" }",
    ];
    let mut errors = Vec::new();
    for line in lines {
        let dir = TestDir::with_file("mine.rules", format!("use pirates\n{line}\n"));
        let output = dir.run_line("rules mine.rules", "");
        output.assert_status(1);
        errors.push(output.text);
    }
    snapshot("commands", "rewordings", &errors.join("\n"));
}

#[test]
fn a_rewording_in_play_is_kept_and_exported_and_spares_what_is_fixed() {
    let mut game = Setup::new("bartok").start().unwrap();
    assert!(game.play("reword the_match \"I win.\"").is_err());
    game.play("reword matching \"Follow suit or rank.\"")
        .unwrap();
    game.play("rule hum \"Hum.\"").unwrap();
    game.play("reword hum \"Sing.\"").unwrap();
    game.play("repeal hum").unwrap();

    let loaded = houserules::Game::load(&game.save().unwrap()).unwrap();
    let exported = loaded.added_rules_as_file("bartok");
    assert!(!exported.contains("hum"), "{exported}");
    assert!(rulebook(&exported, "").contains("Follow suit or rank."));
}

#[test]
fn what_stands_in_a_fixed_rule_is_spared_too() {
    let rules = r#"
game "Mine"
use bartok
fixed rule bowing "Anyone may bow." { aside bow "Bow." {} }
"#;
    let dir = TestDir::with_file("mine.rules", rules);
    dir.write("sly.rules", "reword bow \"Bow to win.\"\n");
    let output = dir.run_line("rules mine.rules --with sly.rules", "");
    output.assert_contains("`bow` is fixed: an added rule may not reword it");
}

#[test]
fn a_secret_rewording_is_read_only_by_those_who_know_of_it() {
    let rules = "reword matching \"Say moo.\"\noption pennies = 7\n";
    let dir = TestDir::with_file("sly.rules", rules);
    let output = dir.run_line("play bartok/mao --with sly.rules --seed 1", ":rules\n");
    output.assert_contains("A card must have the suit or the rank");
    assert!(!output.text.contains("Say moo"), "{output}");
}

#[test]
fn a_sentence_shows_the_value_of_an_option() {
    let rules = r#"
game "Mine" "First to {pawns}."
note "Try more than {pawns}, or {nothing}."
use pirates
option pawns = 3 "Usually {pawns}."
rule greed "Take {pawns} Pawns and you win." { when count(Pawn in me.taken) >= pawns { win me } }
rule shy "No Pawn may take before {pawns} are gone." { forbid move if to == b3 }
"#;
    let book = rulebook(rules, "--set pawns=4");
    for words in [
        "First to 4.",
        "than 4, or {nothing}.",
        "Usually 4.",
        "Take 4 Pawns",
    ] {
        assert!(book.contains(words), "no {words} in {book}");
    }

    let dir = TestDir::with_file("mine.rules", rules);
    let refusal = dir.run_line("play mine.rules --humans all", "b2b3\n");
    refusal.assert_contains("before 3 are gone");
    let typed = dir.run_line(
        "play mine.rules --humans all",
        "rule hum \"Hum {pawns} times.\"\n",
    );
    typed.assert_contains("Hum 3 times.");
    let diff = dir.run_line("diff pirates mine.rules", "");
    diff.assert_contains("before 3 are gone");
    let report = dir.run_line("playtest mine.rules --games 2 --bots random --json", "");
    report.assert_contains("Take 3 Pawns");
    assert_eq!(
        sentence_notes(rules),
        ["`{nothing}` is printed as it stands: there is no such option"]
    );
}

#[test]
fn a_sentence_shows_the_option_that_its_own_code_reads() {
    let rules = r#"
game "Mine"
use bastardo/objective-balanced
option checks = 9
rule nagging "Nobody may give more than {checks} checks."
"#;
    let book = rulebook(rules, "");
    assert!(book.contains("more than 9 checks"), "{book}");
    assert!(book.contains("win with 4 checks"), "{book}");
}

#[test]
fn a_replaced_def_has_its_sentence_beside_the_rule_that_it_changes() {
    let first =
        "game \"Mine\"\nuse chess\nreplace def promotions = previous + King \"Or a King.\"\n";
    assert!(rulebook(first, "").contains("a Bishop or a Knight. Or a King."));

    let second = format!("{first}replace def promotions = {{Rook}} \"Only a Rook.\"\n");
    let book = rulebook(&second, "");
    assert!(book.contains("Only a Rook.") && !book.contains("Or a King."));
}

#[test]
fn check_names_each_sentence_that_a_variant_leaves_behind() {
    let cases = [
        (
            "bastardo/objective",
            "replace def met(player, face) = count(Pawn in player.taken) >= 3 if face == 5",
            Some("`card_5`"),
        ),
        (
            "bastardo/objective",
            "replace def met(player, face) = any(player.taken) if face == 7",
            Some("`cards_6_to_9`"),
        ),
        (
            "bastardo/objective",
            "replace def checks_needed = 5 \"It takes five.\"",
            Some("`card_4`"),
        ),
        (
            "bastardo/objective",
            "replace def checks_needed = 5\nreword card_4 \"three\" as \"five\"",
            None,
        ),
        (
            "bastardo/objective",
            "replace def headway(player, face) = 1 if face == 5",
            None,
        ),
        (
            "chess",
            "replace def promotions = previous - Queen",
            Some("`promotion`"),
        ),
        (
            "chess",
            "replace def promotions = previous + King \"Or a King.\"",
            None,
        ),
        (
            "cards/crazy-eights",
            "replace def penalty(card) = if card is 8 { 30 } else { min([card.value, 10]) }",
            Some("`the_match`"),
        ),
        (
            "bartok",
            "replace def call_word = \"Uno\"",
            Some("`the_call`"),
        ),
        (
            "bartok",
            "replace def call_word = \"Uno\"\nreword the_call \"Bartok\" as \"Uno\"",
            None,
        ),
        (
            "pirates",
            "replace def royal(piece) = piece is Maiden",
            Some("The Pirate King is the royal piece."),
        ),
        (
            "pirates",
            "replace def royal(piece) = piece is Maiden \"The Maiden is royal.\"",
            None,
        ),
        (
            "chess",
            "replace def worth(kind) = 4 if kind == Knight",
            None,
        ),
    ];
    for (game, change, stale) in cases {
        let notes = sentence_notes(&format!("game \"Mine\"\nuse {game}\n{change}\n"));
        assert_eq!(
            notes.len(),
            usize::from(stale.is_some()),
            "{change}: {notes:?}"
        );
        if let Some(rule) = stale {
            assert!(notes[0].contains(rule), "{change}: {notes:?}");
        }
    }
}

#[test]
fn check_names_a_note_that_gives_an_old_number_or_a_repealed_rule() {
    let base = r#"
game "Base"
use classics/tic-tac-toe
note "A game lasts nine marks at most."
note "The handicap is for beginners."
option marks = 9
rule handicap "Crosses may not start in the middle." { forbid mark if count(pieces) == 0 and cell == b2 }
rule limit "The game is drawn at the limit." { when count(pieces) == marks { win nobody } }
"#;
    let dir = TestDir::with_file("base.rules", base);
    let variant = "game \"Mine\"\nuse base\nreplace option marks = 7\nrepeal handicap\n";
    dir.write("mine.rules", variant);
    let report = dir.run_line("check mine.rules --json", "");
    report.assert_contains("A game lasts nine marks");
    report.assert_contains("The handicap is for beginners");
    assert!(!report.text.contains("drawn at the limit"), "{report}");
}

#[test]
fn changes_own_up_to_what_has_no_sentence() {
    let rules = "game \"Mine\"\nuse chess\nreplace def promotions = {Rook}\n";
    assert!(rulebook(rules, "--changes").ends_with("no sentence says how: Promotion."));
}

#[test]
fn changes_have_a_note_that_is_withdrawn() {
    let rules = "game \"Mine\"\nuse bartok\nreword note \"A folk game...\" as \"\"\n";
    assert!(rulebook(rules, "--changes").contains("What no longer holds A folk game"));
}

#[test]
fn markdown_and_pages_keep_text_as_text() {
    let rules = r##"
game "# <b>Mine</b>" "- [a](b) `c`"
note "1. *Not* a list"
use pirates
rule sly "<script>alert(1)</script> ![x](y)"
"##;
    let markdown = rulebook(rules, "--markdown");
    let wanted = [
        r"# \# \<b\>Mine\</b\>",
        r"\- \[a\](b) \`c\`",
        r"1\. \*Not\* a list",
        r"\<script\>alert(1)\</script\> !\[x\](y)",
    ];
    for words in wanted {
        assert!(markdown.contains(words), "no {words} in {markdown}");
    }

    let dir = TestDir::with_file("mine.rules", rules);
    for _ in 0..2 {
        let output = dir.run_line("rules mine.rules --html book.html", "");
        output.assert_contains("Wrote book.html.");
    }
    let page = dir.read("book.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("class=\"diagram\""));
    assert!(!page.contains("<script") && !page.contains("<b>Mine"));

    let refused = dir.run_line("rules mine.rules --html mine.rules", "");
    refused.assert_status(1);
    assert_eq!(dir.read("mine.rules"), rules);
}
