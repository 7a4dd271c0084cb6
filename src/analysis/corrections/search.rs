//! Looks for what one faulty declaration was meant to be.
//!
//! There are two kinds of guess. The menus read a whole rule again, and keep as much of its code as
//! they can; each reading that fails to compile shows some more code that cannot be kept. And the
//! compiler has a replacement for some words. A guess counts only once nothing is wrong with it.

use std::collections::HashSet;

use super::MOST_MEANINGS;
use super::head::{RuleParts, rule_parts};
use super::layout::laid_out_like;
use super::workbench::{Slip, Workbench};
use crate::analysis::diff::plays_alike;
use crate::game::Game;
use crate::game::words::{capitalised, with_stop};
use crate::model::{FileId, RuleInfo};
use crate::phrases::{Medium, Menus, Reader, Reading, head_for_sentence, rule_on_lines};
use crate::syntax::formatted;

/// The menu that reads all that stands between a rule's braces.
const BODY_MENU: &str = "members";

/// The menu of single things that can happen, by which a sentence tells two meanings apart.
const DEED_MENU: &str = "deed";

/// A declaration that needs more guesses than this, one on top of the other, is not just a slip.
const MOST_GUESSES: usize = 8;

/// Two meanings that play alike for this many matches are taken to be one.
const MATCHES_COMPARED: u64 = 12;

pub struct Search<'w, 'c> {
    workbench: &'w mut Workbench<'c>,
    index: usize,
    menus: Menus,
    /// The other rules, whose names are taken.
    rules: Vec<RuleInfo>,
}

impl<'w, 'c> Search<'w, 'c> {
    /// A search for what one piece of a workbench means.
    pub fn new(workbench: &'w mut Workbench<'c>, index: usize) -> Option<Search<'w, 'c>> {
        let others = workbench.rules_without(index)?;
        Some(Search {
            menus: Menus::of(&others).ok()?,
            rules: others.rules,
            workbench,
            index,
        })
    }

    /// Each likely meaning of the piece. There are none if there are too many to choose from.
    pub fn meanings(&mut self) -> Vec<String> {
        let text = self.workbench.piece(self.index).to_string();
        let mut meanings = self.mended(&text, 0);
        meanings.retain(|meaning| *meaning != text);

        // The code of a longer rule is too much work to give up for its sentence.
        let may_go_by_words = meanings.is_empty() && !text.contains('\n');
        match rule_parts(&text, &self.rules) {
            Some(RuleParts {
                head,
                sentence: Some(sentence),
                ..
            }) => {
                if may_go_by_words {
                    meanings = self.readings_of_sentence(&head, &sentence);
                }
                meanings = self.best_borne_out(meanings, &sentence);
            }
            None if may_go_by_words => return self.rules_that_say(&text),
            _ => {}
        }
        if !text.contains('\n') {
            meanings = meanings.into_iter().map(tidied).collect();
        }
        self.distinct(meanings)
    }

    /// Each rule that a sentence can mean, with that as its own.
    pub fn rules_that_say(&mut self, sentence: &str) -> Vec<String> {
        let sentence = with_stop(&capitalised(sentence.trim()));
        let head = head_for_sentence(&sentence, &self.rules);
        let meanings = self.readings_of_sentence(&head, &sentence);
        self.distinct(meanings.into_iter().map(tidied).collect())
    }

    /// Each rule with that head whose code is what the sentence says, with nothing wrong in it.
    pub fn readings_of_sentence(&mut self, head: &str, sentence: &str) -> Vec<String> {
        let mut rules = self.compiling_readings(head, sentence, Medium::Words);
        rules.retain(|rule| {
            let slips = self.workbench.slips_in(self.index, rule);
            slips.is_some_and(|slips| slips.is_empty())
        });
        rules
    }

    fn mended(&mut self, text: &str, guesses_made: usize) -> Vec<String> {
        let Some(slips) = self.workbench.slips_in(self.index, text) else {
            return Vec::new();
        };
        let Some(first) = slips.first() else {
            return vec![text.into()];
        };
        if guesses_made == MOST_GUESSES {
            return Vec::new();
        }

        // A word is often a slip for several, so the menus come first: they go by its neighbours.
        let mut guesses = Vec::new();
        if first.is_misreading {
            guesses = replaced(text, first);
        }
        if guesses.is_empty() {
            guesses = self.read_again(text);
        }
        // A change somewhere else may silence a misreading, but cannot be what was meant.
        if first.is_misreading && first.replacements.is_empty() {
            let misread = text.get(first.range.clone()).unwrap_or_default();
            guesses.retain(|guess| guess.matches(misread).count() < text.matches(misread).count());
        }
        if guesses.is_empty() {
            guesses = replaced(text, first);
        }

        let mut meanings = Vec::new();
        for guess in guesses {
            meanings.extend(self.mended(&guess, guesses_made + 1));
        }
        meanings
    }

    /// What the menus make of a rule, laid out as it was.
    fn read_again(&mut self, text: &str) -> Vec<String> {
        let Some(RuleParts { head, body, .. }) = rule_parts(text, &self.rules) else {
            return Vec::new();
        };
        let mut rules = vec![head.clone()];
        if !body.trim_matches(['{', '}', ' ', '.', ';']).is_empty() {
            rules = self.compiling_readings(&head, body, Medium::Code);
        }
        if text.contains('\n') {
            rules = rules
                .iter()
                .filter_map(|rule| laid_out_like(text, rule))
                .collect();
        }
        rules.retain(|rule| rule != text);
        rules
    }

    /// The rule for each of the cheapest readings of a text that compile. Failing those, it is the
    /// text with the compiler's replacement for a word that the menus could do nothing with.
    fn compiling_readings(&mut self, head: &str, text: &str, medium: Medium) -> Vec<String> {
        let Some(mut reader) = Reader::new(&self.menus, text, medium) else {
            return Vec::new();
        };
        let mut tried = HashSet::new();
        let mut compiling = Vec::new();
        let mut least_cost = u32::MAX;
        let mut respelt = Vec::new();
        // Code that does not work can crowd out readings, so they are made again once it is known.
        loop {
            let mut faults = Vec::new();
            for reading in reader.read(BODY_MENU) {
                if reading.cost > least_cost || !tried.insert(reading.code.clone()) {
                    continue;
                }
                let rule = rule_of(head, &reading.code);
                let Some(mut slips) = self.workbench.slips_in(self.index, &rule) else {
                    return compiling;
                };
                slips.retain(|slip| !slip.is_misreading || slip.replacements.is_empty());
                if slips.is_empty() {
                    if reading.cost < least_cost {
                        compiling.clear();
                    }
                    compiling.push(rule);
                    least_cost = reading.cost;
                } else if faults.is_empty() {
                    faults = kept_faults(&reading, text, &rule, &slips);
                }
            }

            let mut has_learnt = false;
            for fault in faults {
                if respelt.is_empty() && !reader.knows_words_at(&fault.range) {
                    respelt = replaced(text, &fault);
                }
                has_learnt |= reader.mark_faulty(fault.range);
            }
            if !has_learnt {
                break;
            }
        }
        if compiling.is_empty() {
            return respelt.iter().map(|it| format!("{head} {it}")).collect();
        }
        compiling
    }

    /// The meanings that have the most of what a rule's sentence says will happen.
    fn best_borne_out(&self, mut meanings: Vec<String>, sentence: &str) -> Vec<String> {
        let Some(mut reader) = Reader::new(&self.menus, sentence, Medium::Words) else {
            return meanings;
        };
        let deeds = reader.find_all(DEED_MENU);
        let support = |meaning: &String| {
            let code = meaning.split_once('{').map_or("", |(_, code)| code);
            deeds
                .iter()
                .filter(|deed| code.contains(deed.as_str()))
                .count()
        };
        let most = meanings.iter().map(support).max();
        meanings.retain(|meaning| Some(support(meaning)) == most);
        meanings
    }

    /// The first of each set of meanings that play alike.
    fn distinct(&self, meanings: Vec<String>) -> Vec<String> {
        if meanings.len() < 2 {
            return meanings;
        }
        let cancel = self.workbench.cancel;
        let mut kept: Vec<(String, Option<Game>)> = Vec::new();
        for meaning in meanings {
            // With a mistake elsewhere in the file, meanings cannot be played, and so all count.
            let game = self.workbench.game_with(self.index, &meaning).ok();
            let is_known = kept.iter().any(|(text, known)| match (known, &game) {
                _ if *text == meaning => true,
                (Some(known), Some(game)) => {
                    plays_alike(known, game, MATCHES_COMPARED, cancel).unwrap_or(false)
                }
                _ => false,
            });
            if !is_known {
                kept.push((meaning, game));
            }
            if kept.len() > MOST_MEANINGS {
                return Vec::new();
            }
        }
        kept.into_iter().map(|(meaning, _)| meaning).collect()
    }
}

fn replaced(text: &str, slip: &Slip) -> Vec<String> {
    let Some(before) = text.get(..slip.range.start) else {
        return Vec::new();
    };
    let Some(after) = text.get(slip.range.end..) else {
        return Vec::new();
    };
    let replacements = slip.replacements.iter();
    replacements
        .map(|word| [before, word, after].concat())
        .collect()
}

fn rule_of(head: &str, members: &str) -> String {
    if members.contains('\n') {
        return rule_on_lines(head, members);
    }
    format!("{head} {{ {members} }}")
}

/// A rule of one line stays so. A longer one has been pieced together from lines of the menus.
fn tidied(rule: String) -> String {
    if !rule.contains('\n') {
        return rule;
    }
    formatted(FileId::new(0), &rule).map_or(rule, |text| text.trim_end().into())
}

/// The slips of a rule that are in code which a reading of a text has kept, placed in that text.
fn kept_faults(reading: &Reading, text: &str, rule: &str, slips: &[Slip]) -> Vec<Slip> {
    let mut faults = Vec::new();
    for kept in &reading.kept {
        // The rule has each line with an indent of its own.
        let mut line_start = kept.start;
        for line in text[kept.clone()].split_inclusive('\n') {
            let code = line.trim();
            let start_in_text = line_start + (line.len() - line.trim_start().len());
            for (start_in_rule, _) in rule.match_indices(code) {
                let copy = start_in_rule..start_in_rule + code.len();
                for slip in slips.iter().filter(|slip| copy.contains(&slip.range.start)) {
                    let start = start_in_text + slip.range.start - copy.start;
                    let end = start_in_text + slip.range.end.min(copy.end) - copy.start;
                    faults.push(Slip {
                        range: start..end,
                        ..slip.clone()
                    });
                }
            }
            line_start += line.len();
        }
    }
    faults
}
