//! `houserules diff`.

use houserules::Cancel;
use houserules::analysis::{self, Comparison};
use houserules::words::printable;
use serde::Serialize;

use crate::cli::arguments::Diff;
use crate::cli::output::{Done, conclude, page_width, say, say_sorted_json};
use crate::cli::render::comparison_text;

#[derive(Serialize)]
struct JsonComparison<'c> {
    same: bool,
    #[serde(flatten)]
    comparison: &'c Comparison,
}

pub fn diff(arguments: &Diff) -> Done {
    let second_name = arguments.b.as_ref().unwrap_or(&arguments.a);
    let sides = arguments.start.sides(&arguments.a, second_name);
    let first = sides[0].start_unwarned()?;
    let second = sides[1].start_unwarned()?;
    arguments.start.warn_of_unused(&[&first, &second]);

    let mut comparison = analysis::diff(&first, &second, arguments.games, &Cancel::default())?;
    if let Some(difference) = &mut comparison.difference {
        let command = sides[1].command_for_moves_of(&difference.replay);
        difference.replay.command = Some(command);
    }

    let same = comparison.difference.is_none();
    let said = if arguments.json {
        let comparison = &comparison;
        say_sorted_json(&JsonComparison { same, comparison })
    } else {
        let text = comparison_text(&comparison, &sides, page_width());
        say(&printable(&text))
    };
    conclude(said, same)
}
