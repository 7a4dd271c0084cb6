//! Finds the names in text that the grammar does not take apart: the moves and settings of a test,
//! the pattern in which a move is written, and the code of a menu.

use super::{DefinitionId, Indexer};
use crate::model::Span;
use crate::syntax::{MenuDecl, Name, TestDecl, TestSettingKind, TestStep};
use crate::types::checker::{Class, Meaning};

impl<'a> Indexer<'a> {
    /// Each word within a span, with its own span.
    fn words_in(&self, span: Span) -> Vec<(&'a str, Span)> {
        let text = &self.checker.set.sources.get(span.file).text[span.range()];
        let mut words = Vec::new();
        let mut start = span.start as usize;
        for part in text.split_inclusive(|letter: char| !is_in_word(letter)) {
            let word = part.trim_end_matches(|letter: char| !is_in_word(letter));
            if !word.is_empty() {
                words.push((word, Span::new(span.file, start, start + word.len())));
            }
            start += part.len();
        }
        words
    }

    pub(super) fn walk_test_words(&mut self, test: &TestDecl) {
        for setting in &test.settings {
            let words = self.words_in(setting.line.span).into_iter().skip(1);
            let named_words = match setting.kind {
                TestSettingKind::Start(_) => 1,
                TestSettingKind::Set { .. } | TestSettingKind::Stack(_) => usize::MAX,
                _ => 0,
            };
            for (index, (word, span)) in words.take(named_words).enumerate() {
                let is_option = index == 0 && matches!(setting.kind, TestSettingKind::Set { .. });
                let option = self.nearest(word, |meaning| {
                    is_option && matches!(meaning, Meaning::Option(_))
                });
                self.mention(span, option.or_else(|| self.named_in_move(word)));
            }
        }
        for step in &test.steps {
            let keywords = match step {
                TestStep::Moves(_) => 0,
                TestStep::Refuse(_) => 1,
                TestStep::ExpectMoves(..) => 2,
                TestStep::Expect(_) | TestStep::Given(_) => continue,
            };
            let mut follows_by = false;
            for (word, span) in self.words_in(step.span()).into_iter().skip(keywords) {
                let rule = self.of_class(word, Class::Rule).filter(|_| follows_by);
                self.mention(span, rule.or_else(|| self.named_in_move(word)));
                follows_by = word == "by";
            }
        }
    }

    /// What a word of a move is the name of. An action with a pattern of its own is not named there.
    fn named_in_move(&self, word: &str) -> Option<DefinitionId> {
        self.nearest(word, |meaning| match meaning {
            Meaning::Procedure(id) => {
                let draft = &self.checker.procedures[id.index()];
                draft.action.is_some() && draft.newest_version().syntax.written.is_none()
            }
            other => other.is_constant(),
        })
    }

    /// Notes the parameters that stand in braces after `written`.
    pub(super) fn walk_template(&mut self, template: Option<&Name>) {
        let Some(template) = template else {
            return;
        };
        let text = &self.checker.set.sources.get(template.span.file).text;
        for (word, span) in self.words_in(template.span) {
            if text[..span.start as usize].trim_end().ends_with('{') {
                self.mention_locals(word, span);
            }
        }
    }

    /// A word of a phrase's code that is neither one of its blanks nor in a text is taken for the
    /// game's name. The code is checked only once its blanks have been filled.
    pub(super) fn walk_menu_words(&mut self, menu: &MenuDecl) {
        let sources = &self.checker.set.sources;
        for phrase in &menu.phrases {
            let wordings: String = phrase
                .wordings
                .iter()
                .map(|&span| sources.text(span))
                .collect();
            for (word, span) in self.words_in(phrase.code) {
                let is_blank = ['}', ':']
                    .iter()
                    .any(|end| wordings.contains(&format!("{{{word}{end}")));
                let before = sources.text(Span {
                    end: span.start,
                    ..phrase.code
                });
                let is_in_text =
                    before.matches('"').count() % 2 == 1 && !before.ends_with(['{', '.']);
                if !is_blank && !is_in_text {
                    self.mention(span, self.nearest(word, |_| true));
                }
            }
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
