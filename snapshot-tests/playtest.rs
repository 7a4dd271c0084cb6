//! `houserules playtest`.

#[cfg(unix)]
use crate::binary::BINARY;
use crate::binary::{TestDir, run_line, snapshot};

#[test]
fn reports() {
    let lines = [
        "playtest pirates --games 200",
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
fn any_game_can_be_replayed() {
    let dir = TestDir::new();
    let command = "playtest bartok --set deals=2 --seed 3 --json";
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
    let output = TestDir::with_file("bad.rules", rules).run_line("playtest bad.rules", "");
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
    for markup in ["<script", "<img", "<b>Mine", "<mine", "href=", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_reports_what_has_been_played() {
    let command = format!("{BINARY} playtest pirates --games 1000000000 --bots random");
    let mut session = rexpect::spawn(&format!("env TERM=xterm {command}"), Some(60_000)).unwrap();
    session.exp_regex(r"[1-9][0-9,]*/1,000,000,000").unwrap();
    session.send_control('c').unwrap();
    session
        .exp_string("It was stopped short of 1,000,000,000.")
        .unwrap();
    session.exp_string("Ended by").unwrap();
}
