//! Lays a pinned test out, and gives it a title.

use std::collections::HashMap;

use textwrap::wrap;

use crate::analysis::mutation::{Edit, EditPoint, Fact};
use crate::model::{Sources, Span, on_one_line};

/// Moves and conditions share a line for as long as it has at most so many characters.
const LINE_WIDTH: usize = 96;
/// A title quotes at most so many characters of code.
const QUOTED_CHARACTERS: usize = 56;

#[derive(Clone)]
pub struct PinnedTest {
    pub title: String,
    /// The sentence of the rule that it is named for, if that has one.
    pub sentence: String,
    /// The other rules and declarations whose edits it notices.
    pub also_pinned: Vec<String>,
    /// What the title speaks of.
    pub place: Option<Span>,
    pub lines: Vec<TestLine>,
    /// How many edits it notices, of those that no other test was chosen for.
    pub kills: usize,
}

/// One step of a test.
#[derive(Clone)]
pub enum TestLine {
    /// A move by whoever is to decide, which can share its line with others.
    Move(String),
    Fact(Fact),
    /// Anything else.
    Alone(String),
}

impl TestLine {
    pub fn text(&self) -> String {
        match self {
            TestLine::Move(text) | TestLine::Alone(text) => text.clone(),
            TestLine::Fact(fact) => fact.step(),
        }
    }

    /// What this adds to a line that ends with another step, if the two can share one.
    fn joined_to(&self, before: &TestLine) -> Option<String> {
        match (before, self) {
            (TestLine::Move(_), TestLine::Move(text)) => Some(format!("; {text}")),
            (TestLine::Fact(Fact::Holds(_)), TestLine::Fact(Fact::Holds(text))) => {
                Some(format!(" and {text}"))
            }
            _ => None,
        }
    }
}

impl PinnedTest {
    pub fn block(&self, added_files: &[String]) -> String {
        let mut lines: Vec<String> = added_files
            .iter()
            .map(|file| format!("with {file}"))
            .collect();
        if !self.also_pinned.is_empty() {
            let words = format!("It also pins {}.", self.also_pinned.join(", "));
            let comment = wrap(&words, LINE_WIDTH - 4).into_iter();
            lines.splice(0..0, comment.map(|line| format!("// {line}")));
        }
        let mut before: Option<&TestLine> = None;
        for step in &self.lines {
            let joined = before.and_then(|before| step.joined_to(before));
            match (lines.last_mut(), joined) {
                (Some(line), Some(more)) if line.len() + more.len() <= LINE_WIDTH => *line += &more,
                _ => lines.push(step.text()),
            }
            before = Some(step);
        }
        let mut comment = String::new();
        for line in wrap(&self.sentence, LINE_WIDTH)
            .iter()
            .filter(|line| !line.is_empty())
        {
            comment += &format!("// {line}\n");
        }
        format!(
            "{comment}test \"{}\" {{\n  {}\n}}\n",
            self.title,
            lines.join("\n  ")
        )
    }
}

/// Names a test for the edit that it takes longest to notice, since that is what its game leads to.
pub fn title_for(edit: Option<&Edit>, sources: &Sources) -> String {
    let Some(edit) = edit else {
        return "the start".into();
    };
    let code = on_one_line(sources.text(edit.subject)).replace(['"', '“', '”', '\\'], "'");
    let mut quoted: String = code
        .trim_end_matches([' ', '{'])
        .chars()
        .take(QUOTED_CHARACTERS)
        .collect();
    if code.chars().count() > QUOTED_CHARACTERS {
        quoted.push('…');
    }
    let rule = &edit.owner.name;
    match edit.point {
        EditPoint::ConditionHolds => format!("{rule}: `{quoted}` holds"),
        EditPoint::ConditionFails => format!("{rule}: `{quoted}` fails"),
        EditPoint::Boundary => format!("{rule}: `{quoted}` at its boundary"),
        EditPoint::Use => format!("{rule}: `{quoted}`"),
        EditPoint::Order => format!("{rule}: at the same time as {quoted}"),
    }
}

/// Puts tests in the order of the rules that they are named for, and numbers those with one title.
pub fn put_in_order(tests: &mut [PinnedTest]) {
    tests.sort_by_key(|test| (test.place, test.lines.len()));
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut last_sentence = String::new();
    for test in tests {
        // A sentence stands once, above the first test of its rule.
        if test.sentence == last_sentence {
            test.sentence.clear();
        } else {
            last_sentence.clone_from(&test.sentence);
        }
        let count = counts.entry(test.title.clone()).or_default();
        *count += 1;
        if *count > 1 {
            test.title += &format!(" ({count})");
        }
    }
}
