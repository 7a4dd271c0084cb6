//! Makes a text the same whichever editor saved it, and remembers where each part came from.

use std::iter;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::EMOJI_MARKS;

/// Some editors start a file with this character, which cannot be seen.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// A text with `\n` for line ends, accents composed, no byte order mark or emoji marks, and nothing
/// that could steer a terminal. It converts offsets to and from those of the original.
#[derive(Clone, Debug)]
pub struct CleanText {
    text: String,
    /// The stretches that differ from the original, in order.
    changes: Vec<TextChange>,
}

/// A stretch of the original, and the stretch of the clean text that stands for it.
#[derive(Clone, Debug)]
struct TextChange {
    original: Range<usize>,
    clean: Range<usize>,
}

impl CleanText {
    /// Cleans a text.
    pub fn new(original: &str) -> CleanText {
        let mut cleaned = CleanText {
            text: String::with_capacity(original.len()),
            changes: Vec::new(),
        };
        let is_mark = |character| character == BYTE_ORDER_MARK || EMOJI_MARKS.contains(&character);
        let mut rest = original.trim_start_matches(is_mark);
        cleaned.push(0, &original[..original.len() - rest.len()], "");

        while !rest.is_empty() {
            let (plain, after_plain) = rest.split_at(plain_length(rest));
            cleaned.text += plain;
            let offset = original.len() - after_plain.len();
            let (cluster, after_cluster) = after_plain.split_at(cluster_length(after_plain));
            cleaned.push_cluster(offset, cluster);
            rest = after_cluster;
        }
        cleaned
    }

    /// The clean text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The offset in the original of an offset in the clean text. Where something was removed, it
    /// is the offset after that, so an emoji mark stays with the character that it follows.
    pub fn original_offset(&self, offset: usize) -> usize {
        let begun = self
            .changes
            .partition_point(|change| change.clean.start <= offset);
        match self.changes[..begun].last() {
            Some(change) => convert(offset, &change.clean, &change.original),
            None => offset,
        }
    }

    /// The offset in the clean text of an offset in the original.
    pub fn clean_offset(&self, offset: usize) -> usize {
        let begun = self
            .changes
            .partition_point(|change| change.original.start <= offset);
        match self.changes[..begun].last() {
            Some(change) => convert(offset, &change.original, &change.clean),
            None => offset,
        }
    }

    /// Cleans and adds the cluster that stands at `offset` in the original.
    fn push_cluster(&mut self, offset: usize, cluster: &str) {
        if cluster.starts_with('\r') {
            self.push(offset, cluster, "\n");
            return;
        }
        let mut visible = printable(cluster);
        visible.retain(|character| !EMOJI_MARKS.contains(&character));
        let composed: String = visible.nfc().collect();

        // A token may end after the first character, as in `(` before a stray accent. So what
        // stays the same is left out of the change.
        let pairs = iter::zip(cluster.chars(), composed.chars());
        let same = pairs.take_while(|(old, new)| old == new);
        let kept: usize = same.map(|(old, _)| old.len_utf8()).sum();
        self.text += &cluster[..kept];
        self.push(offset + kept, &cluster[kept..], &composed[kept..]);
    }

    /// Adds `new`, in place of the `old` that stands at `offset` in the original.
    fn push(&mut self, offset: usize, old: &str, new: &str) {
        if old != new {
            self.changes.push(TextChange {
                original: offset..offset + old.len(),
                clean: self.text.len()..self.text.len() + new.len(),
            });
        }
        self.text += new;
    }
}

/// Converts an offset by the last change that starts at or before it. An offset inside the change
/// has no counterpart, and becomes the change's start.
fn convert(offset: usize, from: &Range<usize>, to: &Range<usize>) -> usize {
    if offset < from.end {
        to.start
    } else {
        to.end + (offset - from.end)
    }
}

/// The length of the ASCII at the start of a text that needs no cleaning, as most of a file does.
fn plain_length(text: &str) -> usize {
    let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    match text.bytes().position(|byte| !is_plain(byte)) {
        None => text.len(),
        Some(length) if text.as_bytes()[length].is_ascii() => length,
        // The last plain character may take an accent from what follows it.
        Some(length) => length.saturating_sub(1),
    }
}

/// The length of the cluster that a text starts with. That is a line end, or a character with all
/// that may combine with it, so each cluster can be cleaned by itself.
fn cluster_length(text: &str) -> usize {
    if text.starts_with("\r\n") {
        return 2;
    }
    if text.starts_with('\r') {
        return 1;
    }
    for (offset, character) in text.char_indices().skip(1) {
        if starts_cluster(character) {
            return offset;
        }
    }
    text.len()
}

/// Whether a character never combines with what stands before it.
fn starts_cluster(character: char) -> bool {
    if character.is_ascii() {
        return true;
    }
    let base = character.nfd().next().unwrap_or(character);
    let may_compose = is_nfc_quick(iter::once(base)) == IsNormalized::Maybe;
    canonical_combining_class(base) == 0 && !may_compose && !EMOJI_MARKS.contains(&character)
}

/// The text of a [`CleanText`], for those who need no offsets.
pub fn clean(text: &str) -> String {
    CleanText::new(text).text
}

/// The text with `�` in place of anything that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(can_steer_terminal, "\u{fffd}")
}

fn can_steer_terminal(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // These change the direction in which the text after them is shown.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::{CleanText, EMOJI_MARKS, clean, printable};

    /// Line ends, controls, marks, accents that swap or split, and the parts of a Korean syllable.
    const AWKWARD: &str = "e=\r\n\x1b\u{202e}\u{fe0f}é\u{301}\u{323}\u{344}\u{212a}\u{958}\
        \u{1100}\u{1161}\u{11a8}";

    fn every_text_of_three() -> Vec<String> {
        let mut texts = Vec::new();
        for first in AWKWARD.chars() {
            for second in AWKWARD.chars() {
                for third in AWKWARD.chars() {
                    texts.push(String::from_iter([first, second, third]));
                }
            }
        }
        texts
    }

    #[test]
    fn cleaning_by_clusters_is_the_same_as_cleaning_the_whole() {
        for text in every_text_of_three() {
            let with_newlines = text.replace("\r\n", "\n").replace('\r', "\n");
            let visible = printable(&with_newlines).replace(EMOJI_MARKS, "");
            let whole: String = visible.nfc().collect();
            assert_eq!(clean(&text), whole, "{text:?}");
            assert_eq!(clean(&whole), whole, "{text:?}");
        }
    }

    #[test]
    fn offsets_stay_in_order_and_between_characters() {
        for text in every_text_of_three() {
            let cleaned = CleanText::new(&text);
            let mut last = 0;
            for (offset, _) in cleaned.as_str().char_indices() {
                let original = cleaned.original_offset(offset);
                assert!(last <= original && text.is_char_boundary(original));
                let back = cleaned.clean_offset(original);
                assert!(back <= offset && cleaned.as_str().is_char_boundary(back));
                last = original;
            }
            assert_eq!(cleaned.original_offset(cleaned.as_str().len()), text.len());
        }
    }
}
