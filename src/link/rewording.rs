//! `reword`, which changes a sentence or a note and nothing else.

use super::{Member, Reworded, RuleSet};
use crate::model::{Problem, Span, did_you_mean, single_spaced};
use crate::syntax::{Declaration, DeclarationKind, Name, RewordDecl, Role};

/// At the end of the old words, this stands for the rest of the sentence.
const ELLIPSES: [&str; 2] = ["...", "…"];

/// The declaration whose sentence is to change.
struct Target<'k> {
    declaration: &'k mut Declaration,
    /// Where it, or the rule that it is in, is made `fixed`.
    fixed_at: Option<Span>,
}

impl Target<'_> {
    fn of(member: &mut Member) -> Target<'_> {
        Target {
            fixed_at: fixed_at(&member.declaration),
            declaration: &mut member.declaration,
        }
    }
}

fn fixed_at(declaration: &Declaration) -> Option<Span> {
    declaration.fixed.then_some(declaration.span)
}

/// Carries out one `reword`, which is `by`. `rule_index` is the index in `kept` of the rule that has
/// its name, if one has. Only failing that is the name looked for among other declarations.
pub fn reword(
    rewording: &RewordDecl,
    by: &Member,
    rule_index: Option<usize>,
    kept: &mut [Option<Member>],
    set: &mut RuleSet,
) -> Result<(), Problem> {
    // Other players would read the new words, and so learn of them. Its author plays by a game in
    // which it is no secret.
    if set.is_secret(by.scope.file) {
        return Ok(());
    }
    let Some(name) = &rewording.name else {
        return reword_note(rewording, by.declaration.span, set);
    };

    let target = match rule_index {
        Some(index) => kept[index].as_mut().map(Target::of),
        None => newest_named(&name.text, kept),
    };
    let Some(Target {
        declaration,
        fixed_at,
    }) = target
    else {
        // Of two variants that are played together, one may repeal what the other rewords.
        if by.scope.added && set.repealed.iter().any(|it| it.rule == name.text) {
            return Ok(());
        }
        return Err(nothing_named(name, kept));
    };
    if let Some(fixed_at) = fixed_at
        && by.scope.added
    {
        let message = format!("`{}` is fixed: an added rule may not reword it", name.text);
        return Err(Problem::at(name.span, message).also(fixed_at, "fixed here"));
    }

    let span = declaration.span;
    let Some(sentence) = declaration.kind.sentence_mut() else {
        debug_assert!(false, "only what can have a sentence is looked for");
        return Ok(());
    };
    let before = sentence.clone();
    match &rewording.old_words {
        None => sentence.clone_from(&rewording.new_words),
        Some(old) => match with_words_changed(sentence, &old.text, &rewording.new_words) {
            Some(changed) => *sentence = changed,
            None => return no_such_words(old, span, sentence, by, set),
        },
    }
    set.reworded.push(Reworded {
        target: span,
        by: by.declaration.span,
        before,
    });
    Ok(())
}

/// The newest action, piece, option or def of that name, even inside a rule.
fn newest_named<'k>(name: &str, kept: &'k mut [Option<Member>]) -> Option<Target<'k>> {
    let is_named = |declaration: &Declaration| {
        let kind = &declaration.kind;
        can_be_reworded(kind) && kind.name().is_some_and(|own| own.text == name)
    };
    for member in kept.iter_mut().rev().flatten() {
        let is_rule = matches!(member.declaration.kind, DeclarationKind::Rule(_));
        if !is_rule && is_named(&member.declaration) {
            return Some(Target::of(member));
        }
        let rule_fixed_at = fixed_at(&member.declaration);
        if let DeclarationKind::Rule(rule) = &mut member.declaration.kind
            && let Some(inner) = rule.members.iter_mut().rfind(|inner| is_named(inner))
        {
            return Some(Target {
                fixed_at: fixed_at(inner).or(rule_fixed_at),
                declaration: inner,
            });
        }
    }
    None
}

/// Players are told nothing of a `to`.
fn can_be_reworded(kind: &DeclarationKind) -> bool {
    match kind {
        DeclarationKind::Procedure(procedure) => procedure.role != Role::Procedure,
        _ => kind.sentence().is_some(),
    }
}

fn reword_note(rewording: &RewordDecl, by: Span, set: &mut RuleSet) -> Result<(), Problem> {
    let Some(old) = &rewording.old_words else {
        debug_assert!(false, "the grammar gives a note its old words");
        return Ok(());
    };
    let mut matches = Vec::new();
    for note in &mut set.notes {
        if let Some(changed) = with_words_changed(&note.text, &old.text, &rewording.new_words) {
            matches.push((note, changed));
        }
    }
    match &mut matches[..] {
        [] => Err(Problem::at(old.span, "no older note has these words").hint(
            "copy a few from the rulebook; `...` after them stands for the rest of the note",
        )),
        [(note, changed)] => {
            set.reworded.push(Reworded {
                target: note.span,
                by,
                before: note.text.clone(),
            });
            note.text.clone_from(changed);
            Ok(())
        }
        [(first, _), (second, _), ..] => Err(Problem::at(old.span, "two notes have these words")
            .also(first.span, "this one")
            .also(second.span, "and this one")
            .hint("give more of the words")),
    }
}

/// A sentence with `new` wherever it had `old` as whole words, if it had them.
fn with_words_changed(sentence: &str, old: &str, new: &str) -> Option<String> {
    let sentence = single_spaced(sentence);
    let old = single_spaced(old);
    let opening = ELLIPSES.iter().find_map(|dots| old.strip_suffix(dots));
    let words = opening.unwrap_or(&old).trim_end();
    if words.is_empty() {
        return None;
    }

    let mut changed = String::new();
    let mut copied = 0;
    for (start, _) in sentence.match_indices(words) {
        let end = start + words.len();
        if splits_a_word(&sentence, start) || splits_a_word(&sentence, end) {
            continue;
        }
        changed += &sentence[copied..start];
        changed += new;
        copied = end;
        if opening.is_some() {
            copied = sentence.len();
            break;
        }
    }
    if copied == 0 {
        return None;
    }
    changed += &sentence[copied..];
    Some(single_spaced(&changed))
}

/// Whether an offset lies between two letters or digits. Scripts that are written with no spaces
/// have no case either, and are let be.
fn splits_a_word(text: &str, offset: usize) -> bool {
    let is_in_word = |it: char| it.is_lowercase() || it.is_uppercase() || it.is_numeric();
    text[..offset].ends_with(is_in_word) && text[offset..].starts_with(is_in_word)
}

fn no_such_words(
    old: &Name,
    target: Span,
    sentence: &str,
    by: &Member,
    set: &RuleSet,
) -> Result<(), Problem> {
    // Of two variants that are played together, the other may have changed these words first.
    let mut earlier = set.reworded.iter().filter(|it| it.target == target);
    if by.scope.added && earlier.any(|it| with_words_changed(&it.before, &old.text, "").is_some()) {
        return Ok(());
    }
    let hint = match sentence {
        "" => "it has no sentence yet, so give just the new one".into(),
        _ => format!("it reads \"{sentence}\""),
    };
    Err(Problem::at(old.span, "the sentence does not have these words").hint(hint))
}

fn nothing_named(name: &Name, kept: &[Option<Member>]) -> Problem {
    let text = &name.text;
    if text == "note" {
        let hint = "say which, by some of its words: `reword note \"old words\" as \"new words\"`";
        return Problem::at(name.span, "a note has no name").hint(hint);
    }
    let mut known = Vec::new();
    for Member { declaration, .. } in kept.iter().flatten() {
        let all = [declaration].into_iter().chain(declaration.members());
        let kinds = all.map(|it| &it.kind).filter(|kind| can_be_reworded(kind));
        known.extend(kinds.filter_map(|kind| Some(kind.name()?.text.as_str())));
    }
    let message =
        format!("there is no older rule, action, piece, option or def `{text}` to reword");
    Problem::at(name.span, message)
        .hint("the rulebook lists the rules that are in force")
        .maybe_hint(did_you_mean(text, known))
}
