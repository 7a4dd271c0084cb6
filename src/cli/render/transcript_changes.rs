//! How the transcripts of a file's tests have changed.

use similar::{ChangeTag, TextDiff};

/// So many unchanged lines are shown on each side of a change.
const CONTEXT_LINES: usize = 2;

/// Each stretch of changed lines, under the title of its test.
pub fn transcript_changes(old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let mut text = String::new();
    for stretch in diff.grouped_ops(CONTEXT_LINES) {
        let lines = stretch.iter().flat_map(|op| diff.iter_changes(op));
        let lines: Vec<_> = lines.collect();

        let mut context = lines
            .iter()
            .take_while(|line| line.tag() == ChangeTag::Equal);
        let shows_title = context.any(|line| is_title(line.value()));
        if !shows_title
            && let Some(first) = stretch.first()
            && let Some(title) = title_before(new, first.new_range().start)
        {
            text += &format!("  {title}\n    ...\n");
        }

        for line in lines {
            let marked = format!("{} {}", line.tag(), line.value());
            text += marked.trim_end();
            text.push('\n');
        }
    }
    text
}

/// The last title above the line with that index.
fn title_before(transcripts: &str, index: usize) -> Option<&str> {
    let earlier = transcripts.lines().take(index);
    earlier.filter(|line| is_title(line)).last()
}

fn is_title(line: &str) -> bool {
    line.starts_with("test ")
}
