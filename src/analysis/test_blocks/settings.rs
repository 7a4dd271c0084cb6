//! Applies the lines at the top of a test that set its game up, such as `players 3` or `seed 7`.

use crate::game::{Recipe, Setup};
use crate::model::{Problem, Span};
use crate::syntax::{TestDecl, TestSetting, TestSettingKind};

/// Adds the settings of a test to a recipe, and writes them to the test's transcript.
pub fn apply_settings(
    test: &TestDecl,
    mut recipe: Recipe,
    transcript: &mut String,
) -> Result<Recipe, Problem> {
    for setting in &test.settings {
        recipe.setup = with_setting(recipe.setup, &mut recipe.armies, setting)?;
        *transcript += &format!("  {}\n", setting.line.text);
    }
    Ok(recipe)
}

/// Whether a test brings other rules, or seats another number of players.
pub fn changes_the_table(test: &TestDecl) -> bool {
    test.settings.iter().any(|setting| {
        matches!(
            setting.kind,
            TestSettingKind::With(_) | TestSettingKind::Players(_)
        )
    })
}

fn with_setting(
    mut setup: Setup,
    armies: &mut Vec<String>,
    setting: &TestSetting,
) -> Result<Setup, Problem> {
    let span = setting.line.span;
    match &setting.kind {
        TestSettingKind::With(rule) => Ok(setup.with(rule)),
        TestSettingKind::Players(Some(count)) => Ok(setup.players(*count)),
        TestSettingKind::Players(None) => Err(needs_number("players", span)),
        TestSettingKind::Seed(Some(seed)) => Ok(setup.seed(*seed)),
        TestSettingKind::Seed(None) => Err(needs_number("seed", span)),
        TestSettingKind::Fen(fen) => Ok(setup.fen(fen)),
        TestSettingKind::Set { option, value } => {
            let Some(option) = option else {
                let problem = Problem::at(span, "an option is set with `=`");
                return Err(problem.hint("write it as in `set first=black`"));
            };
            Ok(setup.set(option, value))
        }
        TestSettingKind::Stack(cards) => {
            let stack = setup.stack.get_or_insert_default();
            stack.push(' ');
            stack.push_str(cards);
            Ok(setup)
        }
        TestSettingKind::Start(army) => {
            armies.push(army.clone());
            Ok(setup)
        }
    }
}

fn needs_number(keyword: &str, span: Span) -> Problem {
    Problem::at(span, format!("`{keyword}` needs a whole number"))
        .hint("a setting has a line to itself")
}
