//! Gives a corrected rule the lines and the comments of the one that it corrects.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::phrases::tokens_of;

/// A text as its tokens, each with the space and the comments before it.
struct Spaced<'t> {
    gaps: Vec<&'t str>,
    tokens: Vec<&'t str>,
}

impl Spaced<'_> {
    fn of(text: &str) -> Spaced<'_> {
        let mut gaps = Vec::new();
        let mut tokens = Vec::new();
        let mut done = 0;
        for token in tokens_of(text) {
            if !token.is("\n") {
                gaps.push(&text[done..token.range.start]);
                tokens.push(&text[token.range.clone()]);
                done = token.range.end;
            }
        }
        Spaced { gaps, tokens }
    }
}

fn is_closed(tokens: &[&str]) -> bool {
    let count = |brace| tokens.iter().filter(|&&token| token == brace).count();
    tokens.last() == Some(&"}") && count("{") == count("}")
}

/// The new text, with a line break wherever the old one has one. There is none if a comment would
/// be lost.
pub fn laid_out_like(old_text: &str, new_text: &str) -> Option<String> {
    let old = Spaced::of(old_text);
    let new = Spaced::of(new_text);
    let mut gaps = new.gaps;
    // The braces that close two whole rules are one, however many have been added before it.
    let closed = usize::from(is_closed(&old.tokens) && is_closed(&new.tokens));
    let old_tokens = &old.tokens[..old.tokens.len() - closed];
    let new_tokens = &new.tokens[..new.tokens.len() - closed];
    if closed == 1 && old.gaps[old_tokens.len()].contains('\n') {
        gaps[new_tokens.len()] = old.gaps[old_tokens.len()];
    }
    for stretch in capture_diff_slices(Algorithm::Myers, old_tokens, new_tokens) {
        let (tag, old_range, new_range) = stretch.as_tag_tuple();
        // The brace that ends a rule of several lines has a line of its own.
        if tag == DiffTag::Insert && new_range.end == gaps.len() {
            gaps[new_range.end - 1] = "\n";
        }
        let mut pairs = Vec::from_iter(old_range.zip(new_range));
        // Of what has been rewritten, only the start is where it was.
        if tag != DiffTag::Equal {
            pairs.truncate(1);
        }
        for (old_index, new_index) in pairs {
            if old.gaps[old_index].contains('\n') {
                gaps[new_index] = old.gaps[old_index];
            }
        }
    }

    let mut text = String::new();
    for (index, token) in new.tokens.iter().enumerate() {
        // A line break does the work of a `;`, on whichever side of it it has fallen.
        if *token == ";" && index + 1 < gaps.len() {
            if gaps[index].contains('\n') {
                gaps[index + 1] = gaps[index];
            }
            if gaps[index + 1].contains('\n') {
                continue;
            }
        }
        text += gaps[index];
        text += token;
    }
    let mut comments = old.gaps.iter().filter(|gap| gap.contains("//"));
    if comments.all(|comment| text.contains(comment.trim())) {
        Some(text)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::laid_out_like;

    #[test]
    fn lines_and_comments_stay_where_they_were() {
        let old = "after play {\n  // Why.\n  next player draws\n  skip // How.\n}";
        let new = "after play { pick_up(next_player); skip }";
        let expected = "after play {\n  // Why.\n  pick_up(next_player)\n  skip // How.\n}";
        assert_eq!(laid_out_like(old, new).unwrap(), expected);
    }

    #[test]
    fn no_comment_is_lost() {
        assert_eq!(laid_out_like("{ a b // Why.\n c }", "{ d }"), None);
    }
}
