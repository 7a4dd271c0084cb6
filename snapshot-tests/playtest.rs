//! `houserules playtest`.

use crate::binary::{Desk, run, snapshot, words};

#[test]
fn reports() {
    let lines = [
        "playtest pirates --games 200",
        "playtest bartok --with jack-skips --games 20 --set deals=2 --bots greedy,random",
        "playtest classics/tic-tac-toe --replay 3",
        "playtest classics/tic-tac-toe --games 10 --json",
        "playtest pirates --bots search,search,search",
    ];
    snapshot(
        "commands",
        "playtest",
        &lines
            .map(|line| format!("$ houserules {line}\n{}\n", run(&words(line))))
            .join("\n"),
    );
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let report = |jobs| {
        run(&words(&format!(
            "playtest bastardo/objective --games 4 --seed 9 --json --bots search,greedy --playouts 5 --jobs {jobs}"
        )))
    };
    let (one, three) = (report(1), report(3));
    assert_eq!(one.text, three.text);
    assert!(one.json_lines()[0]["traits"].as_array().unwrap().len() > 5);
}

#[test]
fn any_game_can_be_replayed() {
    let (desk, command) = (Desk::new(), "playtest bartok --set deals=2 --seed 3 --json");
    let report = desk
        .run(&words(&format!("{command} --games 8")), "")
        .json_lines()
        .remove(0);
    for seat in report["seats"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|seat| seat["wins"]["count"] != 0)
    {
        let replay = desk
            .run(
                &words(&format!("{command} --replay {}", seat["wins"]["example"])),
                "",
            )
            .json_lines()
            .remove(0);
        let end = desk
            .run_printed(
                &format!("{} --json", replay["command"].as_str().unwrap()),
                "",
            )
            .json_lines()
            .remove(0);
        assert!(
            end["winners"].as_array().unwrap().contains(&seat["name"]),
            "{seat}: {end}"
        );
    }
}

#[test]
fn a_fault_names_its_game() {
    let desk = Desk::new();
    desk.write(
        "bad.rules",
        "use pirates\nvar spoils = 0\nrule share \"Share it.\" { after capture { spoils = 6 / count(victim.owner.taken) } }\n",
    );
    let outcome = desk.run(&["playtest", "bad.rules"], "");
    assert!(
        outcome.status == 1
            && outcome.text.contains("in game 0")
            && outcome.text.contains("see it: "),
        "{outcome}"
    );
}

#[test]
fn the_page_keeps_text_as_text() {
    let desk = Desk::new();
    let rules = "game \"<b>Mine</b>\"\nuse pirates\nreplace def traits(player) = [\"<img src=x>\", \"{player}\"]\n\
        rule first_blood \"<script>alert(1)</script> & more\" { after capture { win me } }\n";
    assert_eq!(
        desk.write("<mine>.rules", rules)
            .run(
                &[
                    "playtest",
                    "<mine>.rules",
                    "--games",
                    "20",
                    "--html",
                    "out.html"
                ],
                ""
            )
            .status,
        0
    );
    let page = desk.read("out.html");
    assert!(
        page.contains("&lt;script&gt;alert(1)&lt;/script&gt; &amp; more")
            && page.contains("<svg")
            && page.contains("class=\"board\"")
    );
    assert!(
        ["<script", "<img", "<b>Mine", "<mine", "href=", "url("]
            .iter()
            .all(|markup| !page.contains(markup))
    );
}

#[test]
#[cfg(unix)]
fn an_interrupt_reports_what_has_been_played() {
    let command = format!(
        "{} playtest pirates --games 1000000000 --bots random",
        crate::binary::BINARY
    );
    let mut session = rexpect::spawn(&format!("env TERM=xterm {command}"), Some(60_000)).unwrap();
    session.exp_regex(r"[1-9][0-9,]*/1,000,000,000").unwrap();
    session.send_control('c').unwrap();
    session
        .exp_string("It was stopped short of 1,000,000,000.")
        .unwrap();
    session.exp_string("Ended by").unwrap();
}
