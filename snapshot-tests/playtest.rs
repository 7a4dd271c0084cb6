//! `houserules playtest`.

#[cfg(unix)]
use crate::binary::BINARY;
use crate::binary::{TestDir, run_line, snapshot};

#[test]
fn reports() {
    let lines = [
        "playtest pirates --games 200 --bots greedy",
        "playtest bartok --with jack-skips --games 20 --set deals=2 --bots greedy,random",
        "playtest classics/tic-tac-toe --replay 3",
        "playtest classics/tic-tac-toe --games 10 --json",
        "playtest pirates --bots search,search,search",
    ];
    let mut reports = Vec::new();
    for line in lines {
        reports.push(format!("$ houserules {line}\n{}\n", run_line(line)));
    }
    snapshot("commands", "playtest", &reports.join("\n"));
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let command = "playtest bastardo/objective --games 4 --seed 9 --json --bots search,greedy \
        --playouts 5";
    let one_job = run_line(&format!("{command} --jobs 1"));
    let three_jobs = run_line(&format!("{command} --jobs 3"));
    assert_eq!(one_job.text, three_jobs.text);
    assert!(one_job.first_json()["traits"].as_array().unwrap().len() > 5);
}

#[test]
fn the_default_bots_are_as_strong_as_the_game_allows() {
    let playouts = |game: &str| {
        let line = format!("playtest {game} --games 1 --quick --json --seed 7");
        run_line(&line).first_json()["playouts"].clone()
    };
    assert_eq!(playouts("classics/tic-tac-toe"), 1000);
    assert_eq!(playouts("bastardo/objective"), 40);
    assert_eq!(playouts("classics/tic-tac-toe --level 2"), 200);
}

#[test]
fn every_card_of_objective_has_a_row_and_its_reasons() {
    let line = "playtest bastardo/objective --games 150 --bots greedy --quick --json";
    let report = run_line(line).first_json();
    let traits = report["traits"].as_array().unwrap();
    assert_eq!(traits.len(), 15);
    for card in traits {
        let endings = card["endings"].as_array().unwrap().iter();
        let wins: u64 = endings
            .map(|it| it["wins"]["count"].as_u64().unwrap())
            .sum();
        assert_eq!(card["wins"]["count"], wins);
    }
}

/// Between random bots crosses win 58%, and searching bots always draw.
#[test]
fn a_second_kind_of_bot_tells_the_game_from_its_players() {
    let agreement_on = |game: &str, text: &str| {
        let line = format!("playtest {game} --games 200 --bots search --json");
        let dir = TestDir::with_file("gift.rules", GIFT);
        let report = dir.run_line(&line, "").first_json();
        assert_eq!(report["second_opinion"]["games"], 100);
        let mut findings = report["findings"].as_array().unwrap().iter();
        findings.find(|it| it["text"] == text).unwrap()["agreement"].clone()
    };
    const GIFT: &str = "use classics/tic-tac-toe
rule gift \"Crosses win.\" { after mark { win crosses } }";
    let crosses_lead = "crosses wins more than its share";
    assert_eq!(
        agreement_on("classics/tic-tac-toe", crosses_lead),
        "differs"
    );
    assert_eq!(agreement_on("gift.rules", crosses_lead), "holds");
}

#[test]
fn skill_matters_only_where_it_can() {
    let lottery = "use pirates\nrule lot \"A lot.\" { after move { win random(players) } }";
    let dir = TestDir::with_file("lot.rules", lottery);
    let summary_of = |game: &str| {
        let line = format!("playtest {game} --games 300 --bots random --json --seed 1");
        dir.run_line(&line, "").first_json()["summary"].to_string()
    };
    assert!(summary_of("pirates").contains("Skill matters"));
    assert!(summary_of("lot.rules").contains("Skill did not clearly matter"));
}

#[test]
fn a_way_to_win_with_no_advice_is_named() {
    let unadvised = |rules: &str| {
        let dir = TestDir::with_file("mine.rules", rules);
        let line = "playtest mine.rules --games 1 --bots random --quick --json";
        let report = dir.run_line(line, "").first_json();
        let ways = report["unadvised"].as_array().unwrap().iter();
        Vec::from_iter(ways.map(|way| way["rule"].as_str().unwrap().to_string()))
    };
    let hill =
        "use chess\nrule hill \"Reach d4.\" { when d4.piece is King { win d4.piece.owner } }\n";
    let advice =
        "replace def standing(player) = previous - distance(first(King in player.pieces).cell, d4)";
    let rooks = "use pirates\nrule loot \"Take a Rook.\" { when Rook in me.taken { win me } }";
    let blind = "use bastardo/objective\nreplace def headway(player, face) = 0";
    assert_eq!(unadvised(hill), ["hill"]);
    assert_eq!(unadvised(rooks), ["loot"]);
    assert_eq!(unadvised(blind), ["card_4"]);
    assert_eq!(unadvised("use classics/tic-tac-toe"), ["three"]);
    for advised in [
        "use chess",
        "use bastardo/objective",
        &format!("{hill}{advice}"),
    ] {
        assert_eq!(unadvised(advised), [""; 0], "{advised}");
    }
}

#[test]
fn a_fault_in_games_that_nobody_asked_for_costs_no_figures() {
    let rules = "use pirates\nreplace def standing(player) = 1 / count(player.taken)";
    let dir = TestDir::with_file("mine.rules", rules);
    let output = dir.run_line("playtest mine.rules --games 10 --bots random", "");
    output.assert_status(0);
    assert!(
        output
            .unwrapped_text()
            .contains("met a fault in game 0 between")
    );
}

#[test]
fn any_game_can_be_replayed() {
    let dir = TestDir::new();
    let command = "playtest bartok --set deals=2 --seed 3 --level 1 --json";
    let report = dir
        .run_line(&format!("{command} --games 8"), "")
        .first_json();
    for seat in report["seats"].as_array().unwrap() {
        if seat["wins"]["count"] == 0 {
            continue;
        }
        let example = &seat["wins"]["example"];
        let replay = dir
            .run_line(&format!("{command} --replay {example}"), "")
            .first_json();

        let printed = replay["command"].as_str().unwrap();
        let end = dir
            .run_printed(&format!("{printed} --json"), "")
            .first_json();
        let winners = end["winners"].as_array().unwrap();
        assert!(winners.contains(&seat["name"]), "{seat}: {end}");
    }
}

#[test]
fn a_fault_names_its_game() {
    let rules = "\
use pirates
var spoils = 0
rule share \"Share it.\" { after capture { spoils = 6 / count(victim.owner.taken) } }
";
    let output =
        TestDir::with_file("bad.rules", rules).run_line("playtest bad.rules --games 20", "");
    output.assert_status(1);
    output.assert_contains("in game 0");
    output.assert_contains("see it: ");
}

#[test]
fn the_page_keeps_text_as_text() {
    let rules = "\
game \"<b>Mine</b>\"
use pirates
replace def traits(player) = [\"<img src=x>\", \"{player}\"]
rule first_blood \"<script>alert(1)</script> & more\" { after capture { win me } }
";
    let dir = TestDir::with_file("<mine>.rules", rules);
    let output = dir.run_line("playtest <mine>.rules --games 20 --html out.html", "");
    output.assert_status(0);

    let page = dir.read("out.html");
    assert!(page.contains("&lt;script&gt;alert(1)&lt;/script&gt; &amp; more"));
    assert!(page.contains("<svg"));
    assert!(page.contains("class=\"board\""));
    for markup in [
        "<script", "<img", "<b>Mine", "<mine", "href=\"h", "url(h", " src=\"",
    ] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_reports_what_has_been_played() {
    let command = format!("{BINARY} playtest pirates --games 1000000000 --bots random --quick");
    let mut session = rexpect::spawn(&format!("env TERM=xterm {command}"), Some(60_000)).unwrap();
    session.exp_regex(r"[1-9][0-9,]*/1,000,000,000").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("short of 1,000,000,000.").unwrap();
    session.exp_string("Ended by").unwrap();
}
