//! Writes a first variant of any game, with a rule and a test that are known to work there.

use crate::game::{Error, Game, spell};
use crate::model::{Problem, limits, printable};
use crate::types::Role;

/// How many questions of a set-up are answered at most, since the rules might ask for ever.
const MOST_OPENING_ANSWERS: usize = limits::NESTING;

/// A legal first move, for the variant's rule and test to be about.
struct ExampleMove<'g> {
    seat: &'g str,
    action: &'g str,
    written: String,
}

/// Writes a rule file to start a variant from, with one rule and one test that work in its game.
#[derive(Clone, Debug)]
#[must_use]
pub struct Starter {
    title: String,
    used: String,
    /// What the file's comments say lists the rules.
    rules_lister: String,
    test_comment: String,
}

impl Starter {
    /// A variant with that title, whose `use` line names `used`: a bundled game, or a path in
    /// quotes. The title gains a capital, and loses what cannot stand in a text, such as quotes.
    pub fn new(title: &str, used: &str) -> Starter {
        let title = title.replace(['"', '“', '”', '{', '}', '\\'], "");
        Starter {
            title: printable(&capitalised(&title)),
            used: used.into(),
            rules_lister: "The rulebook".into(),
            test_comment: "This shows that the rule works.".into(),
        }
    }

    /// Has the file's comments name your command that prints a rulebook.
    pub fn rulebook_command(mut self, command: &str) -> Starter {
        self.rules_lister = format!("`{command}`");
        self
    }

    /// Has the file's comments name your command that runs tests.
    pub fn test_command(mut self, command: &str) -> Starter {
        self.test_comment = format!("`{command}` runs this.");
        self
    }

    /// The text of the file. `game` is a new match of the game that the variant uses.
    pub fn text(&self, game: &Game) -> Result<String, Error> {
        variant_text(self, &mut game.clone())
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => format!("{}{}", first.to_uppercase(), characters.as_str()),
        None => String::new(),
    }
}

fn variant_text(starter: &Starter, game: &mut Game) -> Result<String, Error> {
    let Starter {
        title,
        used,
        rules_lister,
        test_comment,
    } = starter;
    let parent = game.title().replace('"', "'");
    let answers = answer_opening_questions(game)?;
    let Some(example) = example_move(game) else {
        let problem = Problem::new(format!("{parent} has no move to start a variant from"));
        return Err(problem.hint("check the game to find out why").into());
    };

    let ExampleMove {
        seat,
        action,
        written,
    } = example;
    let suffix = unused_suffix(game);
    let opening: String = answers
        .iter()
        .map(|answer| format!("  {answer}\n"))
        .collect();
    Ok(format!(
        r#"game "{title}" "{parent}, with a rule of my own."
use {used}

// {rules_lister} lists the rules that this starts from. `repeal NAME` takes one
// out, and `replace rule NAME "..." {{ ... }}` rewrites it. Besides `after`, a rule can `forbid`,
// `waive`, act `instead of`, and watch for `when` something becomes true.
rule under_way{suffix} "The table is told when a player uses `{action}` for the first time." {{
  var has_begun{suffix}(player) = no

  after {action} if not me.has_begun{suffix} {{
    me.has_begun{suffix} = yes
    announce "{{me}} is under way."
  }}
}}

// {test_comment}
test "the first move counts" {{
{opening}  expect not {seat}.has_begun{suffix}
  {written}
  expect {seat}.has_begun{suffix}
}}
"#
    ))
}

/// Answers the questions that set the game up, so that the rule has a move to be about.
/// Gives the answers as they are written.
fn answer_opening_questions(game: &mut Game) -> Result<Vec<String>, Error> {
    let mut answers = Vec::new();
    while game.driver.engine.question().is_some() && answers.len() < MOST_OPENING_ANSWERS {
        let Some(answer) = game.moves().into_iter().next() else {
            break;
        };
        game.play(&answer)?;
        answers.push(answer);
    }
    Ok(answers)
}

/// The first legal move that is an action, and not an answer or an aside.
fn example_move(game: &Game) -> Option<ExampleMove<'_>> {
    let seat = game.turn()?;
    for chosen in &game.legal {
        if let Some(action) = game.build().rules.action(chosen.action)
            && action.role == Role::Action
        {
            return Some(ExampleMove {
                seat,
                action: &action.name,
                written: spell(&game.driver, chosen),
            });
        }
    }
    None
}

/// An ending for the new names that keeps them apart from the game's own, since the game may itself
/// have been written by a `Starter`. It is empty if that will do, and else `_2`, `_3` and so on.
fn unused_suffix(game: &Game) -> String {
    let rules = &game.driver.components().rules;
    let mut suffix = String::new();
    let mut number = 1;
    loop {
        let name = format!("under_way{suffix}");
        if rules.iter().all(|rule| rule.name != name) {
            return suffix;
        }
        number += 1;
        suffix = format!("_{number}");
    }
}
