//! Says which argument of which call is being typed.

use super::Analysis;
use super::comments::builtin_rows;
use super::typing::{Opening, Typing, is_in_name};
use crate::types::{Definition, NameIndex};

/// A call is looked for in so many lines above the cursor, which is enough for any that is laid out.
const LINES_SEARCHED: usize = 12;

/// One way to call what stands before the cursor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SignatureHelp {
    /// The name, with its parameters in brackets.
    pub label: String,
    /// Each of those parameters, as the label has it.
    pub parameters: Vec<String>,
    /// The index of the one that is being typed, unless there is none left.
    pub active: Option<usize>,
    /// What is said of it, in Markdown.
    pub documentation: String,
}

impl Analysis {
    /// The ways to make the call whose brackets an offset is in.
    pub fn signatures(&self, offset: usize) -> Vec<SignatureHelp> {
        let text = self.text();
        let typing = Typing::at(text, offset);
        let earlier_lines = text[..typing.line_start()].rmatch_indices('\n');
        let from = earlier_lines
            .map(|(line_end, _)| line_end + 1)
            .nth(LINES_SEARCHED)
            .unwrap_or(0);
        let open = typing.openings(from).unwrap_or_default();
        let is_call = |opening: &&Opening| {
            opening.bracket == '(' && text[..opening.offset].ends_with(is_in_name)
        };
        let Some(call) = open.iter().rfind(is_call) else {
            return Vec::new();
        };

        let finished = self.with_cursor(&typing);
        let analysis = finished.as_ref().unwrap_or(self);
        let Some((name, definition)) = analysis.mention_at(call.offset - 1) else {
            return Vec::new();
        };
        let follows_dot = text[..name.start as usize].ends_with('.');
        let argument =
            &text[call.commas.last().copied().unwrap_or(call.offset + 1)..typing.word.start];
        let label = argument.split_once(':').map(|(label, _)| label.trim());

        let mut signatures = analysis.ways_to_call(analysis.index(), definition);
        for signature in &mut signatures {
            let is_labelled = |parameter: &String| parameter.split([':', ' ']).next() == label;
            let place = call.commas.len() + usize::from(follows_dot);
            let by_place = Some(place).filter(|&place| place < signature.parameters.len());
            signature.active = signature
                .parameters
                .iter()
                .position(is_labelled)
                .or(by_place);
        }
        signatures
    }

    fn ways_to_call(&self, index: &NameIndex, definition: &Definition) -> Vec<SignatureHelp> {
        if definition.places.is_empty() {
            let rows = builtin_rows(&definition.name).into_iter();
            let signatures = rows.map(|row| SignatureHelp {
                label: row.signature.into(),
                parameters: row.parameters().into_iter().map(String::from).collect(),
                active: None,
                documentation: row.description,
            });
            return signatures
                .filter(|signature| !signature.parameters.is_empty())
                .collect();
        }

        let given = definition
            .parameters
            .iter()
            .filter(|parameter| !parameter.is_derived);
        let parameters: Vec<String> = given
            .map(|parameter| self.parameter_text(index, parameter))
            .collect();
        let mut label = format!("{}({})", definition.name, parameters.join(", "));
        if let Some(type_name) = &definition.type_name {
            label += &format!(": {type_name}");
        }
        vec![SignatureHelp {
            label,
            parameters,
            active: None,
            documentation: self.words_about(definition),
        }]
    }
}
