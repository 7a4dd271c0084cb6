//! Describes what a name stands for, in Markdown.

use std::ops::Range;

use super::comments::{builtin_rows, comment_above, opening_comment};
use super::{Analysis, symbols};
use crate::game::piece_entry;
use crate::model::{Span, on_one_line, printable};
use crate::types::{Definition, DefinitionKind, DefinitionParameter, HookUse, NameIndex};

/// A procedure with more hooks than this has the rest only counted.
const MOST_HOOKS: usize = 40;

/// What to show of the name under the pointer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hover {
    /// The name.
    pub range: Range<usize>,
    /// Its type, its comment, and more for a piece or a procedure.
    pub markdown: String,
}

impl Analysis {
    /// Describes the name at an offset, or the file that a `use` names there.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        if let Some((span, file)) = self.use_at(offset) {
            let source = self.set.sources.get(file);
            let markdown = paragraphs([
                code_block("text", &source.name),
                opening_comment(&source.text),
            ]);
            return Some(Hover {
                range: span.range(),
                markdown,
            });
        }
        let Some((span, definition)) = self.mention_at(offset) else {
            return self.repealed_rule_hover(offset);
        };
        let mut parts = vec![self.description(self.index(), definition)];
        if definition.kind == DefinitionKind::Kind
            && let Some(build) = self.build()
            && let Some(entry) = piece_entry(build, &definition.name)
        {
            parts.push(code_block("text", &entry));
        }
        parts.push(self.hook_list(&definition.hooks));
        Some(Hover {
            range: span.range(),
            markdown: paragraphs(parts),
        })
    }

    fn repealed_rule_hover(&self, offset: usize) -> Option<Hover> {
        let rule = self.repealed_rule_at(offset)?;
        let declared = rule.declaration?;
        let mut symbols = symbols(declared.text()).into_iter();
        let symbol = symbols.find(|symbol| symbol.name_range == declared.range())?;
        let markdown = paragraphs([
            code_block("houserules", &symbol.heading),
            escaped(&symbol.sentence),
            as_text(&symbol.comment),
        ]);
        Some(Hover {
            range: rule.range,
            markdown,
        })
    }

    /// How something is declared, and what is said of it.
    pub(super) fn description(&self, index: &NameIndex, definition: &Definition) -> String {
        if definition.places.is_empty() && definition.kind != DefinitionKind::Local {
            let rows = builtin_rows(&definition.name).into_iter();
            let typed = |signature| with_type(signature, definition);
            return paragraphs(rows.flat_map(|row| {
                [
                    code_block("houserules", &typed(row.signature)),
                    row.description,
                ]
            }));
        }
        let heading = code_block("houserules", &self.heading(index, definition));
        paragraphs([heading, self.words_about(definition)])
    }

    /// Its sentence, and the comment on each of its declarations, the first first.
    pub(super) fn words_about(&self, definition: &Definition) -> String {
        let mut parts = vec![escaped(&definition.sentence)];
        // The comment above a line is about its declaration, and not the names within that.
        if !matches!(
            definition.kind,
            DefinitionKind::Local | DefinitionKind::EnumValue | DefinitionKind::Player
        ) {
            for (version, &place) in definition.places.iter().enumerate() {
                let comment =
                    comment_above(&self.set.sources.get(place.file).text, place.start as usize);
                let comment = as_text(&comment);
                if version == 0 {
                    parts.push(comment);
                } else {
                    parts.push(format!(
                        "Replaced at {}. {comment}",
                        self.short_place(place)
                    ));
                }
            }
        }
        paragraphs(parts)
    }

    /// A declaration's first words, with every type written out.
    pub(super) fn heading(&self, index: &NameIndex, definition: &Definition) -> String {
        let mut heading = format!("{}{}", keyword_of(definition.kind), definition.name);
        if !definition.parameters.is_empty() {
            let written = |parameter| self.parameter_text(index, parameter);
            let parameters: Vec<String> = definition.parameters.iter().map(written).collect();
            heading += &format!("({})", parameters.join(", "));
        }
        with_type(&heading, definition)
    }

    pub(super) fn parameter_text(
        &self,
        index: &NameIndex,
        parameter: &DefinitionParameter,
    ) -> String {
        let local = index.get(parameter.id);
        let mut text = with_type(&local.name, local);
        if let Some(default) = parameter.default {
            text += &format!(" = {}", on_one_line(self.set.sources.text(default)));
        }
        text
    }

    /// The hooks in the order in which they are looked at.
    fn hook_list(&self, hooks: &[HookUse]) -> String {
        let starting_with = |keyword| hooks.iter().filter(move |hook| hook.keyword == keyword);
        let bans = starting_with("forbid").chain(starting_with("waive"));
        let in_order = bans
            .chain(starting_with("instead of").rev())
            .chain(starting_with("after"));

        let mut list = String::new();
        for (number, hook) in (1..).zip(in_order.take(MOST_HOOKS)) {
            let rule = hook.rule.as_deref().unwrap_or("no rule");
            list += &format!(
                "\n{number}. `{}` in `{rule}` ({})",
                hook.keyword,
                self.short_place(hook.span)
            );
        }
        if hooks.len() > MOST_HOOKS {
            list += &format!("\n\nAnd {} more.", hooks.len() - MOST_HOOKS);
        }
        if list.is_empty() {
            list
        } else {
            format!("Its hooks, in order:\n{list}")
        }
    }

    /// A file's name and a line, without the folders of a user's file.
    fn short_place(&self, span: Span) -> String {
        let place = self.set.sources.place(span);
        if self.set.is_bundled(span.file) {
            return place;
        }
        escaped(place.rsplit(['/', '\\']).next().unwrap_or(&place))
    }
}

fn keyword_of(kind: DefinitionKind) -> &'static str {
    match kind {
        DefinitionKind::Def => "def ",
        DefinitionKind::Variable => "var ",
        DefinitionKind::Zone => "zone ",
        DefinitionKind::Option => "option ",
        DefinitionKind::Pack => "cards ",
        DefinitionKind::Procedure => "to ",
        DefinitionKind::Action => "action ",
        DefinitionKind::Aside => "aside ",
        DefinitionKind::Kind => "piece ",
        DefinitionKind::Enumeration => "enum ",
        DefinitionKind::Rule => "rule ",
        DefinitionKind::EnumValue
        | DefinitionKind::Player
        | DefinitionKind::Local
        | DefinitionKind::Builtin
        | DefinitionKind::Primitive
        | DefinitionKind::Type => "",
    }
}

fn with_type(words: &str, definition: &Definition) -> String {
    match &definition.type_name {
        Some(type_name) => format!("{words}: {type_name}"),
        None => words.into(),
    }
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    printable(&parts.join("\n\n"))
}

/// The fence is longer than any run of backticks in the code.
fn code_block(language: &str, code: &str) -> String {
    let mut fence = String::from("```");
    while code.contains(&fence) {
        fence.push('`');
    }
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

/// Words that stay as they are in Markdown.
fn escaped(words: &str) -> String {
    let mut text = String::new();
    for character in words.chars() {
        if matches!(character, '\\' | '`' | '*' | '[' | ']' | '<' | '>') {
            text.push('\\');
        }
        text.push(character);
    }
    text
}

/// A comment keeps its code in backticks, but can hold no link, picture or HTML.
fn as_text(comment: &str) -> String {
    let lines = comment.split("\n\n").map(|paragraph| {
        let line = &paragraph.replace('\n', " ");
        let has_whole_spans = line.matches('`').count() % 2 == 0 && !line.contains("``");
        if !has_whole_spans {
            return escaped(line);
        }
        let parts = line.split('`').enumerate();
        let parts = parts.map(|(index, part)| {
            if index % 2 == 0 {
                escaped(part)
            } else {
                part.into()
            }
        });
        parts.collect::<Vec<_>>().join("`")
    });
    lines.collect::<Vec<_>>().join("\n\n")
}
