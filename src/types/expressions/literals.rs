//! Values that are written out: numbers, texts, and constants such as `white`, `e4` and `Qd`.

use super::cards::CardFaces;
use super::collections::join_balanced;
use crate::model::{
    EnumId, Enumeration, Problem, Sort, Span, Spellings, Template, TemplateId, Type, Word,
    did_you_mean, is_slip_for, listed,
};
use crate::syntax::Expression;
use crate::types::checker::{Checked, Checker, Meaning};
use crate::types::{Builtin, Fold, Pack, Term, TermKind};

/// A hint lists at most this many values of an enumeration, so that it can still be read.
const MOST_LISTED_VALUES: usize = 30;

impl Checker<'_> {
    /// Checks a number, which is a value of an enumeration if the guide asks for one, as the `5` is
    /// in `card.rank == 5`.
    pub fn number_literal(&self, number: i32, span: Span, guide: Option<Type>) -> Checked<Term> {
        let text = number.to_string();
        let mut constants = self.constants_named(&text).into_iter();
        if let Some(constant) = constants.find(|term| self.suits_guide(term.ty.sort(), guide)) {
            return Ok(constant);
        }
        if let Some(&id) = self.enums_suiting(guide).first() {
            return Err(self.not_a_value_of(id, &text, span).into());
        }
        if self.suits_guide(Sort::Cell, guide) && self.components.board.has_numbered_cells() {
            return Err(Problem::at(span, format!("this board has no cell `{text}`")).into());
        }
        Ok(Term::word(number, Sort::Number))
    }

    /// The list of the cells whose names are the numbers from one to another, in that order.
    pub fn cells_numbered(&self, first: i32, last: i32) -> Term {
        let board = &self.components.board;
        let mut numbered = Vec::new();
        for cell in board.cells() {
            if let Ok(number) = board.name(cell).parse::<i32>()
                && (first.min(last)..=first.max(last)).contains(&number)
            {
                numbered.push((number.abs_diff(first), cell));
            }
        }
        numbered.sort();

        let ty = Type::List(Sort::Cell);
        let mut lists = Vec::new();
        for (_, cell) in numbered {
            let cell = Term::word(cell.word(), Sort::Cell);
            lists.push(Term::builtin(Builtin::Append, [Term::blank(ty), cell], ty));
        }
        join_balanced(Builtin::Join, lists, ty)
    }

    /// The error for a word that should have been a value of an enumeration.
    pub fn not_a_value_of(&self, id: EnumId, text: &str, span: Span) -> Problem {
        let Enumeration { name, values } = &self.components.enums[id.index()];
        let hint = self.suggest_value(id, text).unwrap_or_else(|| {
            let names = values.iter().map(|value| &value.name);
            format!("it can be {}", listed(names.take(MOST_LISTED_VALUES), "or"))
        });
        let is_meant = |value: &&Spellings| value.all().any(|it| is_slip_for(text, it));
        let meant = values.iter().filter(is_meant).map(|value| &value.name);
        let problem = Problem::at(span, format!("there is no {name} `{text}`"));
        problem.hint(hint).replaced_by(meant)
    }

    /// A hint at the value of an enumeration that a mistyped word was meant to be, if any is close.
    pub fn suggest_value(&self, id: EnumId, text: &str) -> Option<String> {
        let values = &self.components.enums[id.index()].values;
        for value in values {
            if value
                .all()
                .any(|spelling| spelling.eq_ignore_ascii_case(text))
            {
                return Some(format!("did you mean `{}`?", value.name));
            }
        }
        did_you_mean(text, values.iter().map(|value| value.name.as_str()))
    }

    /// Every constant that a word can stand for, likeliest first.
    pub fn constants_named(&self, text: &str) -> Vec<Term> {
        let mut constants: Vec<Term> = self
            .visible(text)
            .into_iter()
            .filter_map(|(_, symbol)| self.declared_constant(symbol.meaning))
            .collect();
        if let Some(seat) = self.numbered_seat(text) {
            constants.push(Term::word(seat, Sort::Player));
        }
        let compass = self.components.board.tiling.compass();
        if let Some(index) = compass.iter().position(|&(name, _)| name == text) {
            constants.push(Term::word(index as Word, Sort::Direction));
        }
        if let Some(cell) = self.components.board.cell_named(text) {
            constants.push(Term::word(cell.word(), Sort::Cell));
        }
        if let Some(faces) = self.faces_in_card_name(text) {
            constants.push(Term::new(TermKind::Card(faces), Type::One(Sort::Card)));
        }

        // Rules and actions are seldom used as values, so they go last.
        constants.sort_by_key(is_rule_or_action);
        constants
    }

    /// The constant that a declared name stands for, if it stands for one.
    fn declared_constant(&self, meaning: Meaning) -> Option<Term> {
        match meaning {
            Meaning::Player(seat) => Some(Term::word(seat, Sort::Player)),
            Meaning::Kind(id) => Some(Term::word(id.word(), Sort::Kind)),
            Meaning::EnumValue(id, value) => Some(Term::word(value, Sort::Enum(id))),
            Meaning::Rule(id) => Some(Term::word(id.word(), Sort::Rule)),
            Meaning::Procedure(id) => {
                let action = self.procedures[id.index()].action?;
                Some(Term::word(action.word(), Sort::Action))
            }
            Meaning::Def(_)
            | Meaning::Store(_)
            | Meaning::Option(_)
            | Meaning::Pack(_)
            | Meaning::Enum(_) => None,
        }
    }

    /// Reads `Qd` as a queen and a diamond. In a pack with only one face, a card's name would be
    /// that of a value of the enumeration, so such packs are passed over.
    fn faces_in_card_name(&self, text: &str) -> Option<CardFaces> {
        self.packs
            .iter()
            .filter(|pack| pack.faces.len() > 1)
            .find_map(|pack| self.read_card_name(pack, text))
    }

    /// Reads the whole of `text` as one value for each of a pack's faces, in order.
    fn read_card_name(&self, pack: &Pack, text: &str) -> Option<CardFaces> {
        let mut faces = Vec::new();
        let mut rest = text;
        for &(id, _) in &pack.faces {
            let (value, after) = read_leading_value(&self.components.enums[id.index()], rest)?;
            faces.push((id, value));
            rest = after;
        }
        if rest.is_empty() { Some(faces) } else { None }
    }

    /// Checks a text such as `"{me} wins"`, which has one more part than it has holes.
    pub fn text_literal(&mut self, parts: &[String], holes: &[Expression]) -> Checked<Term> {
        let mut values = Vec::new();
        for hole in holes {
            values.push(self.infer(hole, None)?);
        }
        Ok(self.interpolate(parts.to_vec(), values))
    }

    /// The text that has those parts, with a value between each and the next.
    pub fn interpolate(&mut self, parts: Vec<String>, values: Vec<Term>) -> Term {
        let mut holes = Vec::new();
        for value in values {
            holes.push(self.as_shown_in_text(value));
        }
        let id = self.intern_template(Template {
            parts,
            holes: holes.iter().map(|hole| hole.ty).collect(),
        });
        Term::new(TermKind::Text(id, holes), Type::TEXT)
    }

    /// What a text keeps of a value. A zone or a set becomes a list. A piece is named by its kind,
    /// which is read when the text is made.
    fn as_shown_in_text(&mut self, value: Term) -> Term {
        match value.ty {
            Type::One(Sort::Zone(item)) => {
                let contents = Term::builtin(Builtin::Contents, [value], Type::Set(item.sort()));
                self.as_shown_in_text(contents)
            }
            Type::PIECE => value.kind_of_piece(),
            Type::Set(Sort::Piece) | Type::List(Sort::Piece) => {
                let each = self.loop_over(value);
                let kind = each.member().kind_of_piece();
                Term::fold(Fold::Gather, each, None, kind)
            }
            Type::Set(_) => self.set_to_list(value),
            Type::One(_) | Type::List(_) => value,
        }
    }

    /// The id of a template, which equal templates share.
    fn intern_template(&mut self, template: Template) -> TemplateId {
        if let Some(&id) = self.template_ids.get(&template) {
            return id;
        }
        let id = TemplateId::new(self.components.templates.len());
        self.components.templates.push(template.clone());
        self.template_ids.insert(template, id);
        id
    }
}

/// Whether a constant is the name of a rule or an action.
pub fn is_rule_or_action(constant: &Term) -> bool {
    matches!(constant.ty.sort(), Sort::Rule | Sort::Action)
}

/// The value of an enumeration that `text` starts with, and the text after it. The longest spelling
/// wins, so that `10h` does not start with a `1`. Of two as long as each other, the later wins.
fn read_leading_value<'t>(enumeration: &Enumeration, text: &'t str) -> Option<(Word, &'t str)> {
    let mut best: Option<(Word, &str)> = None;
    for (index, value) in enumeration.values.iter().enumerate() {
        for spelling in value.all() {
            if let Some(rest) = text.strip_prefix(spelling)
                && best.is_none_or(|(_, shortest_rest)| rest.len() <= shortest_rest.len())
            {
                best = Some((index as Word, rest));
            }
        }
    }
    best
}
