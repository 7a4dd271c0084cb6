//! Takes the size of the sample out of what `check` and `diff` say.
//!
//! Their budgets are counted in instructions, so any change to the compiler changes how many games
//! they play, and every rate that they find. A snapshot should move only when a finding does.

/// What a finding, or a summary of a sample, starts with or has in it.
const SIGNS_OF_A_SAMPLE: [&str; 6] = [
    "× ",
    "⚠ ",
    "☞ ",
    " sampled game",
    "No difference in ",
    "Play was the same in ",
];

/// The units in which a sample is counted.
const UNITS: [&str; 10] = [
    "games",
    "game",
    "sampled",
    "rounds",
    "round",
    "moves",
    "move",
    "before",
    "positions",
    "times",
];

/// Writes `N` for each count of games, rounds or moves in a finding, and for each rate.
pub fn without_sample_sizes(output: &str) -> String {
    // Where a message breaks depends on the lengths of its numbers, so its lines are joined.
    let joined = output.replace("\n  │ ", " ");
    let mut redacted = String::new();
    for line in joined.split_inclusive('\n') {
        if SIGNS_OF_A_SAMPLE.iter().any(|sign| line.contains(sign)) {
            redacted += &redact_line(line);
        } else {
            redacted += line;
        }
    }
    let redacted = without_json_count(&redacted, "games");
    without_json_count(&redacted, "moves")
}

/// Writes `N` for the value of a JSON field, wherever that is a number.
fn without_json_count(output: &str, field: &str) -> String {
    let key = format!("\"{field}\":");
    let mut parts: Vec<String> = output.split(&key).map(String::from).collect();
    for part in &mut parts[1..] {
        let rest = part.trim_start_matches(|character: char| character.is_ascii_digit());
        if rest.len() < part.len() {
            *part = format!("N{rest}");
        }
    }
    parts.join(&key)
}

fn redact_line(line: &str) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    let mut redacted = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let number = word.trim_matches(|character: char| !character.is_ascii_digit());
        let is_number = !number.is_empty() && word.trim_start_matches('(').starts_with(number);
        // `after 8 moves` is the length of one game, or a limit.
        let is_length = index > 0 && words[index - 1] == "after";
        if is_number && !is_length && (word.contains('%') || starts_with_unit(&words[index + 1..]))
        {
            redacted.push(word.replace(number, "N"));
        } else {
            redacted.push(word.to_owned());
        }
    }
    // A sample of one game is still a sample.
    let line = redacted.join(" ");
    line.replace("N sampled game ", "N sampled games ")
        .replace("N move)", "N moves)")
}

/// Whether these words say what a number counts, as `games` and `of 400 games` do.
fn starts_with_unit(words: &[&str]) -> bool {
    match words {
        ["of", _, rest @ ..] => starts_with_unit(rest),
        [word, ..] => UNITS.contains(&word.trim_end_matches(|mark: char| !mark.is_alphabetic())),
        [] => false,
    }
}

#[test]
fn only_the_sample_is_redacted() {
    let output = "  ⚠ p2 is stuck at a table of 3 (in 7 of 1,200\n  │ games), and won 12.5% of 80 \
        rounds\n 4 │ rule short \"Stop after 9 moves.\"\n\
        Mine for 4: 1 warning, from 12 rules and 1,200 sampled games (48,000 moves).\n";
    let redacted = "  ⚠ p2 is stuck at a table of 3 (in N of N games), and won N% of N rounds\n \
        4 │ rule short \"Stop after 9 moves.\"\n\
        Mine for 4: 1 warning, from 12 rules and N sampled games (N moves).\n";
    assert_eq!(without_sample_sizes(output), redacted);
}
