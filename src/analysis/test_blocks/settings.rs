//! Reads the lines at the top of a test that set its game up, such as `players 3` or `seed 7`.
//!
//! The grammar gives every plain line of a test as one text, so settings are told from moves here.

use crate::game::Setup;
use crate::model::Problem;
use crate::syntax::{Name, TestDecl, TestStep};

/// One setting. All but `Start` are like the command-line option of the same name.
enum TestSetting<'t> {
    With(&'t str),
    Players(usize),
    Seed(u64),
    /// Cards that go under those of any earlier `stack` line.
    Stack(&'t str),
    Fen(&'t str),
    /// One seat's pieces, as in `white Ka1 Pb2`.
    Start(&'t str),
    Set {
        option: &'t str,
        value: &'t str,
    },
}

/// Adds the settings of a test to a setup, and writes them to the test's transcript.
/// Gives the new setup, and the steps after the settings.
pub fn apply_settings<'t>(
    test: &'t TestDecl,
    mut setup: Setup,
    transcript: &mut String,
) -> Result<(Setup, &'t [TestStep]), Problem> {
    let mut steps = &test.steps[..];
    while let [TestStep::Line(line), rest @ ..] = steps {
        let Some(setting) = parse_setting(line)? else {
            break;
        };
        setup = with_setting(setup, setting);
        *transcript += &format!("  {}\n", line.text);
        steps = rest;
    }
    Ok((setup, steps))
}

/// Whether a test brings other rules, or seats another number of players.
pub fn changes_the_table(test: &TestDecl) -> bool {
    test.steps.iter().any(|step| match step {
        TestStep::Line(line) => line.text.starts_with("with ") || line.text.starts_with("players "),
        TestStep::Expect(_) | TestStep::Given(_) => false,
    })
}

/// The setting that a line gives. A line that starts with any other word is not a setting.
fn parse_setting(line: &Name) -> Result<Option<TestSetting<'_>>, Problem> {
    let (keyword, value) = match line.text.split_once([' ', '\t']) {
        Some((keyword, value)) => (keyword, value.trim()),
        None => (line.text.as_str(), ""),
    };
    let number = || {
        let parsed = value.parse::<u64>();
        parsed.map_err(|_| Problem::at(line.span, format!("`{keyword}` needs a whole number")))
    };

    let setting = match keyword {
        "with" => TestSetting::With(value.trim_matches('"')),
        "players" => TestSetting::Players(number()? as usize),
        "seed" => TestSetting::Seed(number()?),
        "stack" => TestSetting::Stack(value),
        "fen" => TestSetting::Fen(value.trim_matches('"')),
        "start" => TestSetting::Start(value),
        "set" => {
            let Some((option, value)) = value.split_once('=') else {
                let problem = Problem::at(line.span, "an option is set with `=`");
                return Err(problem.hint("write it as in `set first=black`"));
            };
            TestSetting::Set { option, value }
        }
        _ => return Ok(None),
    };
    Ok(Some(setting))
}

fn with_setting(mut setup: Setup, setting: TestSetting) -> Setup {
    match setting {
        TestSetting::With(rule) => setup.with(rule),
        TestSetting::Players(count) => setup.players(count),
        TestSetting::Seed(seed) => setup.seed(seed),
        TestSetting::Fen(fen) => setup.fen(fen),
        TestSetting::Set { option, value } => setup.set(option, value),
        TestSetting::Stack(cards) => {
            let stack = setup.stack.get_or_insert_default();
            stack.push(' ');
            stack.push_str(cards);
            setup
        }
        TestSetting::Start(army) => {
            setup.staging.armies.push(army.into());
            setup
        }
    }
}
