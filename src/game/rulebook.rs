//! The rules in force, in plain words.

use super::{Error, Game};
use crate::model::{KindId, RuleInfo, counted, listed, printable, with_article, wrapped};
use crate::types::{NotationPart, ParameterSource, Procedure, Role};

/// Names in one column, and their sentences in another.
fn glossary(title: &str, entries: &[(String, String)], page: usize) -> String {
    let width = entries
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0)
        .min(28);
    let line = |(name, sentence): &(String, String)| match sentence.is_empty() {
        true => format!("  {name}\n"),
        false => wrapped(&format!("  {name:width$}  "), sentence, page) + "\n",
    };
    if entries.is_empty() {
        String::new()
    } else {
        format!("\n{title}\n{}", String::from_iter(entries.iter().map(line)))
    }
}

impl Game {
    pub(crate) fn title(&self) -> &str {
        if self.build.set.title.is_empty() {
            &self.setup.game
        } else {
            &self.build.set.title
        }
    }

    pub(crate) fn rulebook(&self, page: usize) -> Result<String, Error> {
        let (set, rules, components) = (&self.build.set, &self.build.rules, self.components());
        let mut book = format!(
            "{}\n{}\n",
            printable(self.title()),
            wrapped("", &set.summary, page)
        );
        book.extend(
            set.notes
                .iter()
                .map(|note| format!("\n{}\n", wrapped("", note, page))),
        );
        book += &format!(
            "\n{}.\n",
            wrapped(
                "Players, in turn order: ",
                &listed(self.seats(), "and"),
                page
            )
        );
        if !components.cards.is_empty() {
            book += &format!(
                "The deck has {}.\n",
                counted(components.cards.len(), "card")
            );
        }
        book += &self.pieces_chapter()?;
        for (title, role) in [
            ("Moves", Role::Action),
            ("Asides, which anyone may make at any time", Role::Aside),
        ] {
            let actions = self.actions().filter(|action| action.role == role);
            book += &glossary(
                title,
                &Vec::from_iter(actions.map(|action| (pattern(action), action.sentence.clone()))),
                page,
            );
        }
        let options = rules.options.iter().zip(&self.build.compiled.options);
        let options = options.map(|(option, &value)| {
            (
                format!(
                    "{}={}",
                    option.name,
                    components.name(option.default.ty.sort(), value)
                ),
                option.sentence.clone(),
            )
        });
        book += &glossary("Options", &Vec::from_iter(options), page);
        for (title, added) in [("Rules, oldest first", false), ("Added rules", true)] {
            let rules = components.rules.iter().filter(|rule| rule.added == added);
            book += &glossary(
                title,
                &Vec::from_iter(
                    rules.map(|rule| (rule.name.clone(), self.sentence_and_origin(rule))),
                ),
                page,
            );
        }
        Ok(book)
    }

    fn sentence_and_origin(&self, rule: &RuleInfo) -> String {
        let origin = self
            .log
            .iter()
            .flat_map(|entry| &entry.added)
            .rfind(|(name, _)| *name == rule.name);
        origin.map_or(rule.sentence.clone(), |(_, when)| {
            format!("{} (Added {when}.)", rule.sentence)
        })
    }

    /// How a kind moves: its own lines as they are written, then the rules that add to them.
    pub(crate) fn movement_lines(&self, kind: KindId) -> Vec<String> {
        let (sources, components) = (&self.build.set.sources, self.components());
        let mut lines = Vec::new();
        for movement in self.build.compiled.movements_of(&self.build.rules, kind) {
            let (span, name) = (
                movement.site.span,
                with_article(&components.kinds[kind.index()].name),
            );
            let line = match movement
                .site
                .rule
                .map(|rule| &components.rules[rule.index()])
            {
                Some(rule) => format!("{}: {} ({})", rule.name, rule.sentence, sources.place(span)),
                None => format!(
                    "{name} {} ({})",
                    sources
                        .text(span)
                        .split_whitespace()
                        .collect::<Vec<_>>()
                        .join(" "),
                    sources.place(span)
                ),
            };
            lines.push(line);
        }
        lines
    }
}

/// `play <card>`, `<from><to>[becomes]`.
pub fn pattern(action: &Procedure) -> String {
    let part = |part: &NotationPart| match part {
        NotationPart::Words(words) => words.clone(),
        &NotationPart::Value { parameter, spaced } => {
            let (parameter, space) = (&action.parameters[parameter], if spaced { " " } else { "" });
            match parameter.source {
                ParameterSource::Picked { guard: Some(_), .. } => {
                    format!("{space}[{}]", parameter.name)
                }
                _ => format!("{space}<{}>", parameter.name),
            }
        }
    };
    action.notation.iter().map(part).collect()
}
