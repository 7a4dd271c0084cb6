//! Adding a rule at the prompt: building it from menus, taking a correction, and the table's vote.

use std::ops::ControlFlow::{self, Break, Continue};

use houserules::words::{printable, wrapped};
use houserules::{BuilderBlank, Error, OfferedRule, RuleBuilder, Viewer};

use super::lines::Line;
use super::{Flow, Repl};
use crate::cli::output::{Done, Failure, page_width};

/// What stands before each line of an offered rule.
const INDENT: &str = "    ";

/// Where the builder goes after an answer.
enum Turn {
    Onward,
    Back,
    Leave(Flow),
}

impl Repl {
    /// Asks for one blank after another, and adds the rule if its author likes how it reads.
    pub(super) fn build_rule(&mut self) -> Result<Flow, Failure> {
        let author = self.session.host();
        let mut builder = RuleBuilder::new(self.session.table.game())?;
        loop {
            let turn = match builder.blank() {
                Some(blank) => self.fill_blank(&mut builder, &blank)?,
                None => self.confirm_built(author, &builder)?,
            };
            match turn {
                Turn::Onward => {}
                Turn::Back if builder.back() => {}
                Turn::Back => return Ok(Flow::GoOn),
                Turn::Leave(flow) => return Ok(flow),
            }
        }
    }

    fn fill_blank(
        &mut self,
        builder: &mut RuleBuilder,
        blank: &BuilderBlank,
    ) -> Result<Turn, Failure> {
        let mut menu = format!("\n{}\n", builder.sentence());
        for (index, option) in blank.options.iter().enumerate() {
            menu += &wrapped(&format!("{:>3}. ", index + 1), option, page_width());
            menu.push('\n');
        }
        self.screen.say(&printable(&menu))?;

        let mut prompt = "Pick one (0 goes back): ";
        if blank.options.is_empty() {
            prompt = "Type it (0 goes back): ";
        }
        loop {
            let answer = match self.ask_in_builder(prompt)? {
                Continue(answer) => answer,
                Break(turn) => return Ok(turn),
            };
            let filled = if blank.options.is_empty() {
                builder.write(&answer)
            } else {
                option_meant(&answer, &blank.options).and_then(|index| builder.pick(index))
            };
            match filled {
                Ok(()) => return Ok(Turn::Onward),
                Err(error) => self.survive(error.into())?,
            }
        }
    }

    fn confirm_built(&mut self, author: Viewer, builder: &RuleBuilder) -> Result<Turn, Failure> {
        let code = builder.code().unwrap_or_default();
        let job = self.session.table.try_rule(author, &code)?;
        if let Err(error) = self.session.run(job) {
            self.survive(error.into())?;
            return Ok(Turn::Back);
        }
        for offer in self.session.table.offered_rules(author).iter().take(1) {
            self.screen.quote("")?;
            self.show_offer(INDENT, offer)?;
        }
        loop {
            let answer = match self.ask_in_builder("Enter adds it, and 0 goes back: ")? {
                Continue(answer) => answer,
                Break(turn) => return Ok(turn),
            };
            if offer_meant(&answer, 1).is_some() {
                let reply = self.session.take_offer(author, 0);
                return self.answer(reply).map(Turn::Leave);
            }
            if is_no(&answer) {
                return Ok(Turn::Back);
            }
        }
    }

    /// An answer, or else where the builder goes without one. A command is left for the prompt.
    fn ask_in_builder(&mut self, prompt: &str) -> Result<ControlFlow<Turn, String>, Failure> {
        Ok(match self.lines.read(prompt)? {
            Line::End => Break(Turn::Leave(Flow::Quit)),
            Line::Cancelled => Break(Turn::Leave(Flow::GoOn)),
            Line::Text(line) if line.trim() == "0" => Break(Turn::Back),
            Line::Text(line) if line.trim().starts_with(':') => {
                self.lines.unread(line);
                Break(Turn::Leave(Flow::Stay))
            }
            Line::Text(line) => Continue(line.trim().into()),
        })
    }

    /// Shows why a rule was not added and what may have been meant, and adds the one that is taken.
    pub(super) fn offer_corrections(&mut self, error: Error) -> Result<Flow, Failure> {
        let author = self.session.last_speaker;
        let offers = self.session.table.offered_rules(author);
        let is_held = self.session.table.held_rule(author).is_some();
        let has_place = error.diagnostics().iter().any(|it| !it.places.is_empty());
        if has_place {
            self.screen.complain(&error)?;
        }

        let mut prompt = format!("Type a number up to {}, or the rule again: ", offers.len());
        if let [offer] = &offers[..] {
            self.screen.say("\nDid you mean this?")?;
            self.show_offer(INDENT, offer)?;
            prompt = "Enter takes it, or type the rule again: ".into();
        } else {
            self.screen.say("\nWhich did you mean?")?;
            for (index, offer) in offers.iter().enumerate() {
                self.show_offer(&format!("{:>2}. ", index + 1), offer)?;
            }
        }

        let line = self.answer_to_offers(&prompt, offers.len())?;
        let is_blank_in_script = line.trim().is_empty() && !self.lines.is_terminal();
        match offer_meant(line.trim(), offers.len()) {
            Some(index) if !is_blank_in_script => {
                let reply = self.session.take_offer(author, index);
                self.answer(reply)
            }
            _ if !self.lines.is_terminal() && !is_held => {
                if !has_place {
                    self.screen.complain(&error)?;
                }
                Err(Failure::Reported)
            }
            _ => {
                if !is_no(line.trim()) && !line.trim().is_empty() {
                    self.lines.unread(line);
                }
                Ok(Flow::Stay)
            }
        }
    }

    /// A person who types one word that means nothing here is asked again, and keeps the offers.
    fn answer_to_offers(&mut self, prompt: &str, count: usize) -> Result<String, Failure> {
        loop {
            let Line::Text(line) = self.lines.read(prompt)? else {
                return Ok("no".into());
            };
            let answer = line.trim();
            let is_one_word = answer.chars().all(char::is_alphanumeric);
            let is_understood = is_no(answer)
                || answer.eq_ignore_ascii_case("accept")
                || offer_meant(answer, count).is_some();
            let is_asked = self.session.table.game().wants_rule() && self.lines.is_terminal();
            if is_understood || !is_one_word || !is_asked {
                return Ok(line);
            }
            self.screen.say("To take none, type no.")?;
        }
    }

    /// `lead` stands before the first line, and is as wide as `INDENT`.
    fn show_offer(&mut self, lead: &str, offer: &OfferedRule) -> Done {
        let code = printable(&offer.code).replace('\n', &format!("\n{INDENT}"));
        self.screen.quote(&format!("{lead}{code}"))?;
        for reading in &offer.readings {
            self.screen
                .quote(&wrapped(INDENT, &reading.text, page_width()))?;
        }
        if let Some(warnings) = &offer.warnings {
            for warning in warnings
                .diagnostics()
                .iter()
                .filter(|it| !it.places.is_empty())
            {
                let text = format!("Warning: {}.", warning.message);
                self.screen.quote(&wrapped(INDENT, &text, page_width()))?;
            }
        }
        Ok(())
    }

    /// Asks each of the other people about a rule that has warnings, until they have decided.
    pub(super) fn hold_vote(&mut self) -> Done {
        let Some(opening) = self.session.table.rule_vote() else {
            return Ok(());
        };
        let narrator = self.session.table.narrator();
        let author = narrator.seat(opening.author);
        self.screen.say(&format!(
            "\n{author}'s rule has a warning, so most of the others must agree."
        ))?;

        let inputs_before = self.session.table.game().input_count();
        while let Some(vote) = self.session.table.rule_vote() {
            let voter = vote.undecided[0];
            let prompt = format!("{}, do you agree? (yes or no) ", narrator.seat(voter));
            let Line::Text(answer) = self.lines.read(&prompt)? else {
                self.session.table.withdraw_rule(Viewer::Seat(vote.author));
                break;
            };
            if is_yes(answer.trim()) {
                self.session.submit_as(Viewer::Seat(voter), "accept")?;
            } else if is_no(answer.trim()) {
                self.session.submit_as(Viewer::Seat(voter), "reject")?;
            }
        }
        if self.session.table.game().input_count() == inputs_before {
            self.screen.say("The rule is not added.")?;
        }
        Ok(())
    }
}

fn is_yes(answer: &str) -> bool {
    ["y", "yes"]
        .iter()
        .any(|yes| yes.eq_ignore_ascii_case(answer))
}

fn is_no(answer: &str) -> bool {
    ["n", "no"].iter().any(|no| no.eq_ignore_ascii_case(answer))
}

/// The index of the offer that an answer takes. Where there are several, it must be a number.
fn offer_meant(answer: &str, count: usize) -> Option<usize> {
    if count == 1 && (answer.is_empty() || is_yes(answer)) {
        return Some(0);
    }
    numbered(answer, count)
}

fn numbered(answer: &str, count: usize) -> Option<usize> {
    let number: usize = answer.trim_end_matches('.').parse().ok()?;
    number.checked_sub(1).filter(|&index| index < count)
}

/// An option goes by its number, or by some of its words that no other has.
fn option_meant(answer: &str, options: &[String]) -> Result<usize, Error> {
    let words = answer.to_lowercase();
    let whole = options
        .iter()
        .position(|option| option.to_lowercase() == words);
    if let Some(index) = numbered(answer, options.len()).or(whole) {
        return Ok(index);
    }
    // The start of a word counts for more than its middle, so that `K` is a king and not a jack.
    for wanted in [format!(" {words}"), words] {
        let has_it =
            |&index: &usize| format!(" {}", options[index].to_lowercase()).contains(&wanted);
        if let [index] = Vec::from_iter((0..options.len()).filter(has_it))[..] {
            return Ok(index);
        }
    }
    let hint = format!("type a number from 1 to {}", options.len());
    Err(Error::of_input("that is not one of the options").with_hint(&hint))
}
