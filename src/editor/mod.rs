//! What editors need to know of a rule file. None of it is promised to stay as it is.
//!
//! Every range counts bytes of the text as it was given, with its line ends and byte order mark.

mod outline;

use std::ops::Range;

use crate::game::{Error, on_deep_stack};
use crate::model::{FileId, Source, Sources, Span};
use crate::syntax;
pub use crate::syntax::BracketCounter;

/// A rule file laid out in the one style. `path` is what an error calls it.
pub fn formatted(path: &str, text: &str) -> Result<String, Error> {
    let mut sources = Sources::default();
    let file = sources.add(Source::new(path, text));
    on_deep_stack(|| {
        syntax::formatted(file, text).map_err(|problems| Error::new(problems, &sources))
    })
}

/// The parts of a text, whether or not it is a sound rule file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The nodes of the syntax tree, the comments and the blank lines. They are in the order in
    /// which they start, and each comes before those inside it.
    pub parts: Vec<OutlinePart>,
    /// The place and the message of each mistake in the syntax, in order.
    pub mistakes: Vec<(Range<usize>, String)>,
}

/// A stretch of a text, and what it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutlinePart {
    /// What the stretch is.
    pub kind: PartKind,
    /// Where it is.
    pub range: Range<usize>,
}

/// What a part of a text is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// A declaration at the top of a file, or a member of a rule.
    Declaration,
    /// A statement, a movement, or a line of a test other than `expect`.
    Statement,
    /// An expression that is more than a name.
    Expression,
    /// A name, with its accents composed. The range takes in any round brackets around it.
    Name(String),
    /// Text that was skipped for a mistake in it. It is empty where a `}` is missing.
    Error,
    /// A comment on a line of its own.
    Comment,
    /// A comment with code before it on its line.
    TrailingComment,
    /// A line with only spaces on it.
    BlankLine,
}

impl Outline {
    /// Parses a text, which may be half typed.
    pub fn of(text: &str) -> Outline {
        let tree = syntax::parse_tree(FileId::new(0), text);
        let mut outline = Outline::default();
        for declaration in &tree.declarations {
            outline.add_declaration(declaration);
        }
        for comment in tree.comments {
            if comment.trails_code {
                outline.add(PartKind::TrailingComment, comment.span);
            } else {
                outline.add(PartKind::Comment, comment.span);
            }
        }
        for line in tree.blank_lines {
            outline.add(PartKind::BlankLine, line);
        }
        // The sort is stable, so a node stays before those inside it.
        outline.parts.sort_by_key(|part| part.range.start);

        for problem in tree.problems {
            let place = problem.marks.first().map_or(0..0, |&(span, _)| range(span));
            outline.mistakes.push((place, problem.message));
        }
        outline
    }

    fn add(&mut self, kind: PartKind, span: Span) {
        let range = range(span);
        self.parts.push(OutlinePart { kind, range });
    }
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}
