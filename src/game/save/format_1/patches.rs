//! Changes to the text of rule files, which may lie within each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::model::{Sources, Span};

/// Text to stand in place of a stretch. In the template, `$0` is the first of `parts` with its own
/// patches made, and so on.
#[derive(Clone, PartialEq)]
struct Patch {
    template: String,
    parts: Vec<Range<u32>>,
}

/// For each stretch, outer ones first, its patches. Each later one is laid round the earlier.
type FilePatches = BTreeMap<(u32, Reverse<u32>), Vec<Patch>>;

#[derive(Default)]
pub struct Patches(HashMap<String, FilePatches>);

impl Patches {
    /// A patch that has been made already is not made twice.
    pub fn add(&mut self, sources: &Sources, span: Span, template: &str, parts: &[Span]) {
        let patch = Patch {
            template: template.into(),
            parts: parts.iter().map(|part| part.start..part.end).collect(),
        };
        let file = self
            .0
            .entry(sources.get(span.file).name.clone())
            .or_default();
        let patches = file.entry((span.start, Reverse(span.end))).or_default();
        if !patches.contains(&patch) {
            patches.push(patch);
        }
    }

    pub fn has(&self, sources: &Sources, span: Span) -> bool {
        self.0
            .get(&sources.get(span.file).name)
            .is_some_and(|file| file.contains_key(&(span.start, Reverse(span.end))))
    }

    /// One stretch of a file, with the patches that have been made to it so far.
    pub fn applied_to(&self, sources: &Sources, span: Span) -> String {
        let source = sources.get(span.file);
        match self.0.get(&source.name) {
            Some(patches) => Patcher {
                patches,
                text: &source.text,
            }
            .stretch(span.start..span.end, usize::MAX),
            None => sources.text(span).into(),
        }
    }

    pub fn applied(&self, name: &str, text: &str) -> String {
        match self.0.get(name) {
            Some(patches) => Patcher { patches, text }.stretch(0..text.len() as u32, usize::MAX),
            None => text.into(),
        }
    }
}

struct Patcher<'p> {
    patches: &'p FilePatches,
    text: &'p str,
}

impl Patcher<'_> {
    /// A stretch with the first `count` of its own patches made, and all of those within it.
    fn stretch(&self, range: Range<u32>, count: usize) -> String {
        let own = self
            .patches
            .get(&(range.start, Reverse(range.end)))
            .map_or(&[][..], Vec::as_slice);
        let Some((patch, earlier)) = own[..count.min(own.len())].split_last() else {
            return self.inside(range);
        };
        let mut pieces = patch.template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let part = piece
                .get(..1)
                .and_then(|digit| patch.parts.get(digit.parse::<usize>().ok()?));
            match part {
                Some(part) => {
                    text += &self.stretch(
                        part.clone(),
                        if *part == range {
                            earlier.len()
                        } else {
                            usize::MAX
                        },
                    );
                    text += &piece[1..];
                }
                None => text += &format!("${piece}"),
            }
        }
        text
    }

    fn inside(&self, range: Range<u32>) -> String {
        let original = |from: u32, to: u32| {
            self.text
                .get(from as usize..to as usize)
                .unwrap_or_default()
        };
        let mut text = String::new();
        let mut done = range.start;
        for &(start, Reverse(end)) in self
            .patches
            .range((range.start, Reverse(range.end))..)
            .map(|(stretch, _)| stretch)
        {
            if start >= range.end {
                break;
            }
            if start >= done && end <= range.end && (start..end) != range {
                text += original(done, start);
                text += &self.stretch(start..end, usize::MAX);
                done = end;
            }
        }
        text + original(done, range.end)
    }
}
