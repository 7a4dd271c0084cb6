//! Finds the code that a typed text stands for, by the wordings of a game's menus.
//!
//! The menus are an ambiguous grammar, and this is a memoised top-down parser for it that keeps
//! the cheapest few readings of each stretch. A reading costs more the more it changes, so code
//! that can be kept as it was typed is. A phrase that starts with its own menu is never found.

mod blanks;

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::menus::{Filler, MenuPhrase, Menus, PatternPart, PatternWord};
use super::tokens::{Token, TokenKind, stem, tokens_of, with_brackets_matched};
use crate::model::is_slip_for;
use crate::syntax::CodeForm;

/// The time to read a text grows with the square of its length, and no beginner's rule is longer.
const MOST_TOKENS: usize = 160;

/// So many readings of one stretch are kept, since the cheapest may not compile.
const MOST_READINGS: usize = 8;

/// What a reading pays for each thing that it changes or passes over.
mod cost {
    pub const REWORDED: u32 = 1;
    pub const INFLECTED: u32 = 1;
    pub const PAUSE: u32 = 1;
    /// Of two ways to write one thing, the flatter is the better.
    pub const BRACKETS: u32 = 1;
    /// A capital `A` is more often an ace than an article.
    pub const CAPITAL_A: u32 = 2;
    pub const UNQUOTED_WORD: u32 = 2;
    pub const QUOTED: u32 = 2;
    pub const MISSPELT: u32 = 3;
    pub const SEMICOLON: u32 = 3;
}

/// What a text is taken to be written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    /// Code, with some slips in it.
    Code,
    /// Plain words, of which none is kept as code.
    Words,
}

/// One way to take a stretch of the text.
#[derive(Clone, Debug)]
pub struct Reading {
    pub code: String,
    pub cost: u32,
    /// The stretches of the text that the code has just as they were typed.
    pub kept: Vec<Range<usize>>,
    /// The index of the token after the stretch.
    end: usize,
}

/// A wording that has been matched as far as some part.
#[derive(Clone)]
struct Attempt {
    position: usize,
    cost: u32,
    /// The reading of each blank so far, with the index of that blank.
    fills: Vec<(usize, Rc<Reading>)>,
}

pub struct Reader<'a> {
    menus: &'a Menus,
    text: &'a str,
    medium: Medium,
    tokens: Vec<Token>,
    /// How many brackets are open before each token, and after the last.
    depths: Vec<usize>,
    /// For each token that is no word of the menus, those that it may be a slip for.
    meant: Vec<Vec<&'a str>>,
    /// The stretches of the text that are known not to work as code.
    faults: Vec<Range<usize>>,
    /// Where code of some form can end, for each place where it has been looked for.
    code_ends: HashMap<(CodeForm, usize), Vec<usize>>,
    memo: HashMap<(Filler, usize), Rc<[Rc<Reading>]>>,
}

impl<'a> Reader<'a> {
    /// A reader of a text, unless that is too long.
    pub fn new(menus: &'a Menus, text: &'a str, medium: Medium) -> Option<Reader<'a>> {
        let mut tokens = with_brackets_matched(tokens_of(text));
        if tokens.len() > MOST_TOKENS {
            return None;
        }
        // The first word of a sentence has a capital whatever it is.
        if medium == Medium::Words
            && let Some(first) = tokens.first_mut()
        {
            first.heard = first.heard.to_lowercase();
        }

        let mut depths = vec![0];
        let mut depth = 0;
        let mut meant = Vec::new();
        for token in &tokens {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                _ => {}
            }
            depths.push(depth);
            meant.push(words_meant_by(token, menus));
        }
        Some(Reader {
            menus,
            text,
            medium,
            tokens,
            depths,
            meant,
            faults: Vec::new(),
            code_ends: HashMap::new(),
            memo: HashMap::new(),
        })
    }

    /// The readings of the whole text by a menu, cheapest first.
    pub fn read(&mut self, menu: &str) -> Vec<Reading> {
        let Some(id) = self.menus.id(menu) else {
            return Vec::new();
        };
        let mut whole = Vec::new();
        for reading in self.readings(Filler::Menu(id), 0).iter() {
            let rest = &self.tokens[reading.end..];
            if rest.iter().all(is_only_punctuation) {
                whole.push(Rc::clone(reading));
            }
        }
        whole.sort_by_key(|reading| reading.cost);
        whole.into_iter().map(Rc::unwrap_or_clone).collect()
    }

    /// The code of each stretch of the text that a menu has words for, unless it is only a part of
    /// a longer one.
    pub fn find_all(&mut self, menu: &str) -> Vec<String> {
        let Some(id) = self.menus.id(menu) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let mut furthest = 0;
        for start in 0..self.tokens.len() {
            let readings = self.readings(Filler::Menu(id), start);
            let end = readings
                .iter()
                .map(|reading| reading.end)
                .max()
                .unwrap_or(0);
            if end > furthest {
                let longest = readings.iter().filter(|reading| reading.end == end);
                found.extend(longest.map(|reading| reading.code.clone()));
                furthest = end;
            }
        }
        found
    }

    /// From now on, no code that is kept has all of that stretch of the text in it. This says
    /// whether that is news.
    pub fn mark_faulty(&mut self, stretch: Range<usize>) -> bool {
        if self.faults.contains(&stretch) {
            return false;
        }
        self.faults.push(stretch);
        self.memo.clear();
        true
    }

    /// Whether the menus have every word in that stretch of the text.
    pub fn knows_words_at(&self, stretch: &Range<usize>) -> bool {
        let is_within = |token: &&Token| stretch.contains(&token.range.start);
        let mut tokens = self.tokens.iter().filter(is_within);
        tokens.all(|token| self.menus.vocabulary.contains(stem(&token.heard)))
    }

    fn readings(&mut self, filler: Filler, start: usize) -> Rc<[Rc<Reading>]> {
        if let Some(known) = self.memo.get(&(filler, start)) {
            return Rc::clone(known);
        }
        // A menu that comes round to itself with nothing read finds this.
        self.memo.insert((filler, start), Rc::new([]));

        let found = match filler {
            _ if start == self.tokens.len() => Vec::new(),
            Filler::Menu(id) => self.phrase_readings(&self.menus.get(id).phrases, start),
            Filler::Text => Vec::from_iter(self.quoted_reading(start)),
            Filler::LooseText => self.loose_readings(start),
            Filler::Number => Vec::from_iter(self.number_reading(start)),
            Filler::Name => Vec::from_iter(self.name_reading(start)),
            Filler::Code(form) => self.code_readings(form, start),
            Filler::Sentence => Vec::new(),
        };
        let readings: Rc<[_]> = cheapest(found).into_iter().map(Rc::new).collect();
        self.memo.insert((filler, start), Rc::clone(&readings));
        readings
    }

    fn phrase_readings(&mut self, phrases: &[MenuPhrase], start: usize) -> Vec<Reading> {
        let mut found = Vec::new();
        for phrase in phrases {
            for pattern in &phrase.patterns {
                for attempt in self.matches(phrase, pattern, start) {
                    found.extend(self.finished(phrase, attempt, start));
                }
            }
        }
        found
    }

    fn matches(
        &mut self,
        phrase: &MenuPhrase,
        pattern: &[PatternPart],
        start: usize,
    ) -> Vec<Attempt> {
        let mut attempts = vec![Attempt {
            position: start,
            cost: 0,
            fills: Vec::new(),
        }];
        for part in pattern {
            let mut further = Vec::new();
            for attempt in &attempts {
                match part {
                    PatternPart::Words(runs) => {
                        further.extend(runs.iter().filter_map(|run| self.after_run(run, attempt)));
                    }
                    PatternPart::Blank(index) => {
                        let filler = phrase.blanks[*index].filler;
                        further.extend(self.after_blank(filler, *index, attempt));
                    }
                }
            }
            further.sort_by_key(|attempt| (attempt.position, attempt.cost));
            let at_each_place = further.chunk_by(|one, other| one.position == other.position);
            let kept = at_each_place.flat_map(|alike| alike.iter().take(MOST_READINGS));
            attempts = kept.cloned().collect();
        }
        attempts
    }

    fn after_run(&self, run: &[PatternWord], attempt: &Attempt) -> Option<Attempt> {
        let mut position = attempt.position;
        let mut cost = attempt.cost;
        for word in run {
            // A block needs no `;` after it.
            let follows_block = position > 0 && self.tokens[position - 1].is("}");
            if word.heard == ";" && follows_block && self.cost_as_word(position, word).is_none() {
                continue;
            }
            loop {
                if let Some(more) = self.cost_as_word(position, word) {
                    cost += more;
                    break;
                }
                cost += self.cost_to_pass_over(position)?;
                position += 1;
            }
            position += 1;
        }
        Some(Attempt {
            position,
            cost,
            fills: attempt.fills.clone(),
        })
    }

    fn after_blank(&mut self, filler: Filler, index: usize, attempt: &Attempt) -> Vec<Attempt> {
        let mut further = Vec::new();
        let mut position = attempt.position;
        let mut cost = attempt.cost;
        loop {
            for reading in self.readings(filler, position).iter() {
                let mut fills = attempt.fills.clone();
                fills.push((index, Rc::clone(reading)));
                further.push(Attempt {
                    position: reading.end,
                    cost: cost + reading.cost,
                    fills,
                });
            }
            let Some(more) = self.cost_to_pass_over(position) else {
                return further;
            };
            cost += more;
            position += 1;
        }
    }

    fn cost_as_word(&self, position: usize, word: &PatternWord) -> Option<u32> {
        let token = self.tokens.get(position)?;
        if token.is(&word.heard) {
            return Some(if word.is_kept { 0 } else { cost::REWORDED });
        }
        if token.kind == TokenKind::Break && word.heard == ";" {
            return Some(0);
        }
        if token.kind == TokenKind::Word && stem(&token.heard) == stem(&word.heard) {
            // "Swap a card" is not "swap cards".
            let is_one = self.follows_any(position, &["a", "an"]);
            if is_one && token.heard.len() < word.heard.len() {
                return None;
            }
            return Some(cost::REWORDED + cost::INFLECTED);
        }
        if token.kind == TokenKind::Text && token.heard.eq_ignore_ascii_case(&word.heard) {
            return Some(cost::REWORDED + cost::QUOTED);
        }
        if self.meant[position].contains(&word.heard.as_str()) {
            return Some(cost::REWORDED + cost::MISSPELT);
        }
        None
    }

    fn follows_any(&self, position: usize, words: &[&str]) -> bool {
        let before = self.tokens[..position].last();
        before.is_some_and(|before| words.iter().any(|word| before.is(word)))
    }

    fn cost_to_pass_over(&self, position: usize) -> Option<u32> {
        let token = self.tokens.get(position)?;
        match token.kind {
            TokenKind::Open | TokenKind::Close => Some(0),
            TokenKind::Break if token.is(";") => Some(cost::SEMICOLON),
            TokenKind::Pause | TokenKind::Break => Some(cost::PAUSE),
            TokenKind::Word if token.is_article() => Some(cost::REWORDED),
            TokenKind::Word if token.is("A") => Some(cost::CAPITAL_A),
            TokenKind::Word | TokenKind::Text | TokenKind::Sign => None,
        }
    }

    /// Closes the brackets that a matched wording has passed into, and writes its code.
    fn finished(&self, phrase: &MenuPhrase, attempt: Attempt, start: usize) -> Option<Reading> {
        let mut end = attempt.position;
        while self.depths[end] > self.depths[start] && is_only_punctuation(&self.tokens[end]) {
            end += 1;
        }
        if !self.is_whole(start..end) {
            return None;
        }

        let mut codes = vec![""; phrase.blanks.len()];
        let mut kept = Vec::new();
        for (index, fill) in &attempt.fills {
            codes[*index] = &fill.code;
            kept.extend_from_slice(&fill.kept);
        }
        let filled = phrase.template.fill(&codes);
        Some(Reading {
            code: filled.code,
            cost: attempt.cost + filled.brackets * cost::BRACKETS,
            kept,
            end,
        })
    }

    /// Whether some tokens close every bracket that they open, and no other. Those that start with
    /// a brace must end with it, so that `if a { b } c` never puts `c` under the `if`.
    fn is_whole(&self, tokens: Range<usize>) -> bool {
        let outer = self.depths[tokens.start];
        if tokens.is_empty() || self.depths[tokens.end] != outer {
            return false;
        }
        let inside = &self.depths[tokens.start + 1..tokens.end];
        if self.tokens[tokens.start].is("{") {
            return inside.iter().all(|&depth| depth > outer);
        }
        inside.iter().all(|&depth| depth >= outer)
    }
}

fn is_only_punctuation(token: &Token) -> bool {
    matches!(
        token.kind,
        TokenKind::Close | TokenKind::Pause | TokenKind::Break
    ) || token.is("!")
}

fn words_meant_by<'m>(token: &Token, menus: &'m Menus) -> Vec<&'m str> {
    if token.kind != TokenKind::Word || menus.vocabulary.contains(stem(&token.heard)) {
        return Vec::new();
    }
    let words = menus.vocabulary.iter().map(String::as_str);
    words
        .filter(|word| is_slip_for(&token.heard, word))
        .collect()
}

/// The cheapest few readings that end at each place, with no code twice.
fn cheapest(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.sort_by_key(|reading| (reading.end, reading.cost));
    let mut kept: Vec<Reading> = Vec::new();
    let mut first_at_this_end = 0;
    for reading in readings {
        if kept.last().is_some_and(|last| last.end != reading.end) {
            first_at_this_end = kept.len();
        }
        let rivals = &kept[first_at_this_end..];
        if rivals.len() < MOST_READINGS && rivals.iter().all(|rival| rival.code != reading.code) {
            kept.push(reading);
        }
    }
    kept
}
