//! Fits a few characters into a picture, where nothing can measure or wrap them.

/// About how wide a bold Latin character is, in a font of size 1.
const NARROW_WIDTH: f32 = 0.6;

/// Characters from here on are mostly ideographs and emoji, which are as wide as they are high.
const FIRST_WIDE: char = '\u{2190}';

/// About how wide a text is, in a font of size 1.
pub fn text_width(text: &str) -> f32 {
    text.chars().map(character_width).sum()
}

/// The size of font at which a text fits a width.
pub fn fitted_size(text: &str, width: f32, largest: f32) -> f32 {
    (width / text_width(text)).min(largest).round()
}

/// A text with no more than so many characters.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.into();
    }
    let start: String = text.chars().take(most.saturating_sub(1)).collect();
    start + "…"
}

/// Breaks a text between its words. The last line is cut short if there is too much.
pub fn wrapped(text: &str, most_characters: usize, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_full = lines.len() >= most_lines;
        let fits = |line: &str| line.chars().count() + word.chars().count() < most_characters;
        match lines.last_mut() {
            Some(line) if is_full || fits(line) => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
        .iter()
        .map(|line| shortened(line, most_characters))
        .collect()
}

fn character_width(character: char) -> f32 {
    match character {
        // These only say how an emoji is drawn.
        '\u{200d}' | '\u{fe0f}' => 0.0,
        FIRST_WIDE.. => 1.0,
        _ => NARROW_WIDTH,
    }
}
