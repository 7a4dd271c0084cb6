//! Notes on sentences that would make the rulebook say what is not so.

use crate::game::{Build, Speaker, StaleSentence, names_in_braces, stale_sentences};
use crate::model::{FileId, Problem, Span, did_you_mean};

/// A hint gives so many of a note's first words, by which to name it.
const OPENING_WORDS: usize = 4;

/// The notes on a game's own files, and on whatever has been added to it.
pub fn sentence_notes(build: &Build, judges_game: bool) -> Vec<Problem> {
    let mut files = build.set.files_laid_from(0);
    if judges_game {
        files.extend(build.set.own_files());
    }
    let stale = stale_sentences(build, &files).into_iter();
    let mut notes = Vec::from_iter(stale.map(stale_note));
    notes.extend(unfilled_notes(build, &files));
    notes
}

fn stale_note(stale: StaleSentence) -> Problem {
    let sentence = &stale.sentence;
    let (claim, hint) = match stale.speaker {
        Speaker::Rule(rule) => (
            format!("the rule `{rule}` still says"),
            format!(
                "if that is no longer so, write `reword {rule} \"old words\" as \"new words\"`"
            ),
        ),
        Speaker::Def(_) => (
            "has no sentence to take the place of".into(),
            "end it with a sentence in quotes".into(),
        ),
        Speaker::Note => {
            let words = sentence.split_whitespace().take(OPENING_WORDS);
            let opening = Vec::from_iter(words).join(" ");
            let hint = format!("write `reword note \"{opening}...\" as \"The new note.\"`");
            ("a note still says".into(), hint)
        }
    };
    let message = format!(
        "this changes `{}`, but {claim} \"{sentence}\"",
        stale.changed
    );
    let problem = Problem::at(stale.change, message).also(stale.span, "the sentence");
    problem.hint(hint).note()
}

fn unfilled_notes(build: &Build, files: &[FileId]) -> Vec<Problem> {
    let set = &build.set;
    let mut sentences: Vec<(Span, &str)> = Vec::new();
    sentences.extend(set.rules.iter().map(|it| (it.span, it.sentence.as_str())));
    sentences.extend(set.notes.iter().map(|it| (it.span, it.text.as_str())));
    for declaration in set.members.iter().map(|member| &member.declaration) {
        let sentence = declaration.kind.sentence();
        sentences.extend(sentence.map(|sentence| (declaration.span, sentence)));
    }

    let mut notes = Vec::new();
    for (span, sentence) in sentences {
        let written_at = set.worded_at(span);
        let filled = build.filled_in(sentence, span);
        if files.contains(&written_at.file)
            && let Some(name) = names_in_braces(&filled).next()
        {
            let options = build.rules.options.iter().map(|it| it.name.as_str());
            let message = format!("`{{{name}}}` is printed as it stands: there is no such option");
            let problem = Problem::at(written_at, message)
                .hint("a sentence can show only an option's value; `show` can work out any other")
                .maybe_hint(did_you_mean(name, options));
            notes.push(problem.note());
        }
    }
    notes
}
