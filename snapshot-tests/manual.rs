//! Runs every example of the manual. Each page has a folder, which holds examples/ and a `mine.rules` made by `new`.
//!
//! | Block | Is |
//! |---|---|
//! | `rules` | A whole file, which must pass `check --strict` and its tests |
//! | `rules FILE` | More of that file. In the end it must be the one in examples/. |
//! | `diff FILE` | A change to that file |
//! | `sh` | Commands, of which ours must succeed |
//! | `console` | `$ commands`, what is typed at a `prompt> `, and what is shown. `...` stands for any lines. |

use std::collections::BTreeMap;

use crate::binary::{Desk, files_under, project};

fn run_page(page: &str) {
    let (desk, text) = (
        Desk::new(),
        std::fs::read_to_string(project(page))
            .unwrap()
            .replace("\r\n", "\n"),
    );
    for example in files_under(&project("examples")) {
        desk.write(
            example.strip_prefix(project("")).unwrap().to_str().unwrap(),
            std::fs::read(&example).unwrap(),
        );
    }
    desk.run(&["new", "mine.rules", "--from", "pirates"], "");
    let succeeds = |command: &str| {
        let (command, input) = command
            .split_once(" < ")
            .map_or((command, String::new()), |(command, file)| {
                (command, desk.read(file))
            });
        let outcome = desk.run_printed(command, &input);
        assert_eq!(outcome.status, 0, "{page}: {command}: {outcome}");
    };
    let mut files = BTreeMap::<_, String>::new();
    for (kind, block) in text
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
    {
        match kind.split_once(' ').unwrap_or((kind, "")) {
            ("rules", "") => {
                desk.write("example.rules", block);
                [
                    "houserules check example.rules --strict",
                    "houserules test example.rules",
                ]
                .into_iter()
                .for_each(succeeds);
            }
            ("rules", name) => {
                let file = files.entry(name).or_default();
                *file += &format!("{}{block}", if file.is_empty() { "" } else { "\n" });
            }
            ("diff", name) => {
                let side = |other: char| {
                    String::from_iter(
                        block
                            .split_inclusive('\n')
                            .filter(|line| !line.starts_with(other))
                            .map(|line| &line[1..]),
                    )
                };
                assert_eq!(
                    files[name].matches(&side('+')).count(),
                    1,
                    "{page}: {block}"
                );
                files.insert(name, files[name].replace(&side('+'), &side('-')));
            }
            ("sh", _) => block
                .lines()
                .filter(|line| line.starts_with("houserules "))
                .for_each(|line| succeeds(line.split(" > ").next().unwrap())),
            ("console", _) => format!("\n{block}")
                .split("\n$ ")
                .skip(1)
                .for_each(|session| compare(&desk, page, session)),
            _ => panic!("{page}: a `{kind}` block would not be run"),
        }
        files
            .iter()
            .for_each(|(name, text)| _ = desk.write(name, text));
    }
    files.iter().for_each(|(name, text)| {
        assert_eq!(*text, desk.read(&format!("examples/{name}")), "{page}")
    });
}

fn compare(desk: &Desk, page: &str, session: &str) {
    let (command, lines) = session.split_once('\n').unwrap_or((session, ""));
    let typed = |line: &str| {
        line.split_once("> ")
            .filter(|(prompt, _)| !prompt.is_empty() && prompt.chars().all(char::is_alphanumeric))
            .map(|(_, typed)| format!("{typed}\n"))
    };
    let outcome = desk.run_printed(command, &String::from_iter(lines.lines().filter_map(typed)));
    // How much `check` samples depends on the compiler, and a terminal leaves more blank lines than a pipe.
    let plain = |line: &str| {
        line.trim_end().replace(
            |c: char| command.contains(" check ") && (c.is_ascii_digit() || c == ','),
            "",
        )
    };
    let squeezed = |text: &str| {
        String::from_iter(
            text.lines()
                .filter(|line| !line.trim().is_empty() && typed(line).is_none())
                .map(|line| format!("\n{}\n", plain(line))),
        )
    };
    let (wanted, shown) = (squeezed(lines), squeezed(&outcome.text));
    let stretches = Vec::from_iter(wanted.split("\n...\n"));
    let rest = stretches.iter().try_fold(&shown[..], |rest, stretch| {
        Some(&rest[rest.find(stretch)? + stretch.len()..])
    });
    let is_whole =
        shown.starts_with(stretches[0]) && shown.ends_with(stretches[stretches.len() - 1]);
    assert!(
        rest.is_some() && is_whole,
        "{page}: {command} gives\n{outcome}"
    );
}

#[test]
fn the_readme() {
    run_page("README.md");
}

#[test]
fn the_pages() {
    let pages = files_under(&project("docs"));
    assert!(pages.len() >= 10);
    pages
        .iter()
        .for_each(|page| run_page(&format!("docs/{}", page.file_name().unwrap().display())));
}
