//! The code of a phrase, in which each blank's name stands for the code that fills it.
//!
//! `cards(card: top_card)` is the blank `cards`, with `top_card` wherever its code has `card`.

use std::ops::Range;

use super::tokens::{TokenKind, tokens_of};

/// A phrase's code, cut at its blanks.
#[derive(Debug)]
pub struct Template {
    holes: Vec<Hole>,
    /// The code before each hole, and then that after the last.
    between: Vec<String>,
}

#[derive(Debug)]
struct Hole {
    /// An index into the phrase's blanks.
    blank: usize,
    /// Each name to change in the blank's code, with what to put there.
    renamings: Vec<(String, Template)>,
}

/// A template with its holes filled.
pub struct Filled {
    pub code: String,
    /// How many pairs of braces the template has, and of brackets that keep a blank in one piece.
    pub brackets: u32,
}

impl Template {
    pub fn new(code: &str, blanks: &[&str]) -> Template {
        let code = &unindented(code);
        let mut holes = Vec::new();
        let mut between = Vec::new();
        let mut done = 0;
        for name in free_names(code) {
            let blank = blanks
                .iter()
                .position(|blank| *blank == &code[name.clone()]);
            let Some(blank) = blank else {
                continue;
            };
            if name.start < done {
                continue;
            }
            between.push(code[done..name.start].to_string());
            let after = &code[name.end..];
            let (length, renamings) = leading_renamings(after, blanks).unwrap_or_default();
            holes.push(Hole { blank, renamings });
            done = name.end + length;
        }
        between.push(code[done..].to_string());
        Template { holes, between }
    }

    /// The code that is the phrase's own.
    pub fn own_code(&self) -> String {
        self.between.join(" ")
    }

    /// Whether the code has a place for a blank.
    pub fn needs(&self, blank: usize) -> bool {
        self.holes.iter().any(|hole| {
            hole.blank == blank || hole.renamings.iter().any(|(_, new)| new.needs(blank))
        })
    }

    /// `fills` has the code for each of the phrase's blanks.
    pub fn fill(&self, fills: &[&str]) -> Filled {
        let mut code = self.between[0].clone();
        let mut brackets = self.own_code().matches('{').count() as u32;
        for (hole, after) in self.holes.iter().zip(&self.between[1..]) {
            let mut fill = hole.filled(fills);
            if needs_brackets(&code, &fill, after) {
                fill = format!("({fill})");
                brackets += 1;
            }
            code += &fill;
            code += after;
        }
        Filled { code, brackets }
    }
}

/// Code without the space round it, and with its least indented lines at the margin.
fn unindented(code: &str) -> String {
    let code = code.trim_end().trim_start_matches('\n');
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = || code.lines().filter(|line| !line.trim().is_empty());
    let margin = lines().map(indent_of).min().unwrap_or(0);
    let lines: Vec<&str> = lines().map(|line| &line[margin..]).collect();
    lines.join("\n")
}

/// Where some code has a name that is neither a member, as in `.rank`, nor a label, as in `to:`.
/// Those in the holes of its texts count too.
fn free_names(code: &str) -> Vec<Range<usize>> {
    let mut names: Vec<Range<usize>> = Vec::new();
    for token in tokens_of(code) {
        let Range { start, end } = token.range;
        if token.kind == TokenKind::Text {
            names.extend(names_in_holes(code, token.range));
        } else if token.kind == TokenKind::Word {
            // A hyphen joins words as people type them, but in code it is a minus.
            let is_joined = token.is_joined && !code[..start].ends_with('-');
            let end = start + code[start..end].trim_end_matches('-').len();
            match names.last_mut() {
                Some(last) if is_joined => last.end = end,
                _ => names.push(start..end),
            }
        }
    }
    names.retain(|name| {
        let before = &code[..name.start];
        let is_member = before.ends_with('.') && !before.ends_with("..");
        !is_member && !code[name.end..].starts_with(':')
    });
    names
}

fn names_in_holes(code: &str, text: Range<usize>) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    for (offset, _) in code[text.clone()].match_indices('{') {
        let start = text.start + offset + 1;
        let is_escaped = code[..start - 1].ends_with('\\');
        if let Some((hole, _)) = code[start..text.end].split_once('}')
            && !is_escaped
        {
            let inside = free_names(hole).into_iter();
            names.extend(inside.map(|name| start + name.start..start + name.end));
        }
    }
    names
}

/// Reads `(card: top_card, me: player)` from the start of some code, and gives its length too.
fn leading_renamings(code: &str, blanks: &[&str]) -> Option<(usize, Vec<(String, Template)>)> {
    let (inside, _) = code.strip_prefix('(')?.split_once(')')?;
    let mut renamings = Vec::new();
    for renaming in inside.split(',') {
        let (old, new) = renaming.split_once(':')?;
        renamings.push((old.trim().into(), Template::new(new.trim(), blanks)));
    }
    Some((inside.len() + "()".len(), renamings))
}

impl Hole {
    fn filled(&self, fills: &[&str]) -> String {
        let mut code = fills[self.blank].to_string();
        if self.renamings.is_empty() {
            return code;
        }
        for name in free_names(&code).into_iter().rev() {
            let mut renamings = self.renamings.iter();
            if let Some((_, new)) = renamings.find(|(old, _)| *old == code[name.clone()]) {
                code.replace_range(name, &new.fill(fills).code);
            }
        }
        code
    }
}

/// Whether an `and` or a `not` beside a condition would take only a part of it.
fn needs_brackets(before: &str, fill: &str, after: &str) -> bool {
    let word_before = before.split_whitespace().next_back();
    let word_after = after.split_whitespace().next();
    let follows_not = word_before == Some("not");
    let is_beside_and = word_before == Some("and") || word_after == Some("and");
    if !follows_not && !is_beside_and {
        return false;
    }

    let mut depth = 0;
    let mut outer_words = Vec::new();
    for token in tokens_of(fill) {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            TokenKind::Word if depth == 0 && !token.is_joined => {
                outer_words.push(&fill[token.range]);
            }
            _ => {}
        }
    }
    outer_words.contains(&"or") || follows_not && outer_words.contains(&"and")
}

#[cfg(test)]
mod tests {
    use super::Template;

    fn filled(code: &str, fill: &str) -> String {
        Template::new(code, &["rank"]).fill(&[fill]).code
    }

    #[test]
    fn only_a_whole_free_name_is_a_blank() {
        let code = "card.rank == rank and f(rank: my_rank, \"rank {rank}\") in 2..rank";
        let expected = "card.rank == K and f(rank: my_rank, \"rank {K}\") in 2..K";
        assert_eq!(filled(code, "K"), expected);
    }

    #[test]
    fn a_blank_can_be_said_of_something_else() {
        let fill = "card is red and previous_card.card == card";
        let expected = "top is red and previous_card.card == top";
        assert_eq!(filled("rank(card: top)", fill), expected);
    }

    #[test]
    fn a_condition_stays_in_one_piece() {
        assert_eq!(filled("rank and c", "a or b"), "(a or b) and c");
        assert_eq!(
            filled("c and rank", "a and f(x or y)"),
            "c and a and f(x or y)"
        );
        assert_eq!(filled("not rank", "a and b"), "not (a and b)");
    }
}
