//! How a piece moves, in words. A diagram cannot tell a slide of three cells from one of any length.

use super::diagrams::movement_diagrams;
use crate::game::Build;
use crate::game::data::{MovementDiagram, PieceEntry};
use crate::game::words::{capitalised, heading};
use crate::model::{KindId, Tiling, listed, number_word};
use crate::syntax::{
    Argument, Declaration, DeclarationKind, Expression, ExpressionKind, MovementDecl, Operator,
    PieceDecl, Verb,
};

/// An entry for each kind that has a diagram or a sentence.
pub fn piece_entries(build: &Build) -> Vec<PieceEntry> {
    let mut entries = Vec::new();
    for (id, diagram) in movement_diagrams(build) {
        let sentence = sentence(build, &diagram);
        if !diagram.rows.is_empty() || !sentence.is_empty() {
            entries.push(PieceEntry {
                heading: heading_of_kind(&diagram.kind.name),
                sentence,
                diagram,
                code: own_lines(build, id),
            });
        }
    }
    entries
}

/// Each word of a kind's name has its capital, as in "Pirate King".
fn heading_of_kind(name: &str) -> String {
    let heading = heading(name);
    let words: Vec<String> = heading.split(' ').map(capitalised).collect();
    words.join(" ")
}

fn own_lines(build: &Build, id: KindId) -> Vec<String> {
    let lines = build.movement_lines(id).into_iter();
    let own = lines.filter(|line| line.rule.is_none());
    own.map(|line| line.source).collect()
}

fn sentence(build: &Build, diagram: &MovementDiagram) -> String {
    let mut members = build.set.members.iter().rev();
    let declared = members.find_map(|member| match &member.declaration.kind {
        DeclarationKind::Piece(piece) if piece.name.text == diagram.kind.name => {
            Some((piece, member.declaration.span))
        }
        _ => None,
    });
    match declared {
        Some((piece, span)) if !piece.sentence.is_empty() => build.filled_in(&piece.sentence, span),
        Some((piece, _)) => Describer { build, diagram }.piece(piece),
        None => String::new(),
    }
}

struct Describer<'d> {
    build: &'d Build,
    diagram: &'d MovementDiagram,
}

impl Describer<'_> {
    fn piece(&self, piece: &PieceDecl) -> String {
        let ever_takes = piece.movements.iter().any(|line| line.verb != Verb::Moves);
        let mut sentences = Vec::new();
        for line in &piece.movements {
            let Some(sentence) = self.line(line, ever_takes) else {
                return self.as_drawn();
            };
            sentences.push(sentence);
        }
        sentences.join(" ")
    }

    /// What is said of a movement that has no plain words. The diagram is made on an empty board.
    fn as_drawn(&self) -> String {
        if self.diagram.rows.is_empty() {
            String::new()
        } else if self.diagram.goes_further {
            "When nothing is in the way, it goes as the diagram shows, and further.".into()
        } else {
            "When nothing is in the way, it goes as the diagram shows.".into()
        }
    }

    fn line(&self, line: &MovementDecl, ever_takes: bool) -> Option<String> {
        let ways = terms_of(&line.cells).into_iter().map(|way| self.way(way));
        let ways = ways.collect::<Option<Vec<_>>>()?.join(", or ");
        let clause = match line.verb {
            Verb::Goes => format!("moves and takes {ways}"),
            Verb::Moves if ever_takes => format!("moves {ways}, without taking"),
            Verb::Moves => format!("moves {ways}"),
            Verb::Takes => format!("goes {ways}, but only to take"),
        };
        match line.guard {
            Some(_) => Some(format!("In some cases it {clause}.")),
            None => Some(format!("It {clause}.")),
        }
    }

    fn way(&self, way: &Expression) -> Option<String> {
        let ExpressionKind::Call(name, arguments) = &*way.kind else {
            return None;
        };
        let is_plain = |argument: &Argument| argument.label.is_none();
        if !self.has_usual_meaning(&name.text) || !arguments.iter().all(is_plain) {
            return None;
        }
        let values = Vec::from_iter(arguments.iter().map(|argument| &argument.value));
        let words = match (name.text.as_str(), &values[..]) {
            ("step", [directions]) => format!("one cell {}", self.directions(directions)?),
            ("slide", [directions]) => {
                format!("any number of cells {}", self.directions(directions)?)
            }
            ("slide", [directions, most]) => {
                format!(
                    "up to {} {}",
                    cells(self.number(most)?),
                    self.directions(directions)?
                )
            }
            ("leap", [a, b]) => format!("by a leap of {}", self.leap(a, b)?),
            ("ride", [a, b]) => {
                format!(
                    "by any number of leaps in one line, each of {}",
                    self.leap(a, b)?
                )
            }
            _ => return None,
        };
        Some(words)
    }

    fn leap(&self, a: &Expression, b: &Expression) -> Option<String> {
        let a = self.number(a)?;
        let b = self.number(b)?;
        let longer = a.max(b);
        let shorter = a.min(b);
        let words = if shorter == 0 {
            format!("{} {}", cells(longer), self.straight())
        } else if self.diagram.tiling != Tiling::Squares {
            format!("{} and then {} at a slant", cells(longer), spelt(shorter))
        } else if longer == shorter {
            format!("{} diagonally", cells(longer))
        } else {
            format!("{} one way and {} across", cells(longer), spelt(shorter))
        };
        Some(words)
    }

    /// A number that is written out, or is given by an option or by a def of the game's own.
    fn number(&self, expression: &Expression) -> Option<usize> {
        match &*self.own_def(expression).unwrap_or(expression).kind {
            ExpressionKind::Number(number) => usize::try_from(*number).ok(),
            ExpressionKind::Name(name) => self.option_value(name),
            _ => None,
        }
    }

    fn option_value(&self, name: &str) -> Option<usize> {
        let is_an_option = |it: &&Declaration| matches!(it.kind, DeclarationKind::Option(_));
        if !self.own_declarations(name).iter().all(is_an_option) {
            return None;
        }
        let options = self.build.rules.options.iter();
        let mut values = options.zip(&self.build.compiled.options);
        let (_, &value) = values.rfind(|(option, _)| option.name == name)?;
        value.try_into().ok()
    }

    fn directions(&self, directions: &Expression) -> Option<String> {
        let mut all = Vec::new();
        for term in terms_of(directions) {
            let Some(body) = self.own_def(term) else {
                all.push(self.direction(term)?);
                continue;
            };
            for term in terms_of(body) {
                all.push(self.direction(term)?);
            }
        }
        Some(listed(all, "or"))
    }

    /// The body of a def that the game declares once, if an expression is just its name.
    fn own_def(&self, expression: &Expression) -> Option<&Expression> {
        let ExpressionKind::Name(name) = &*expression.kind else {
            return None;
        };
        match self.own_declarations(name)[..] {
            [declaration] => match &declaration.kind {
                DeclarationKind::Def(def) if def.guard.is_none() => Some(&def.body),
                _ => None,
            },
            _ => None,
        }
    }

    fn direction(&self, term: &Expression) -> Option<&'static str> {
        let ExpressionKind::Name(name) = &*term.kind else {
            return None;
        };
        let words = match name.as_str() {
            _ if !self.has_usual_meaning(name) => return None,
            "around" => "in any direction",
            "orthogonal" => self.straight(),
            "diagonal" => "diagonally",
            "forward_diagonal" => "diagonally forward",
            "forward" => "straight forward",
            "backward" => "straight back",
            "sideways" => "sideways",
            _ => return None,
        };
        Some(words)
    }

    fn straight(&self) -> &'static str {
        match self.diagram.tiling {
            Tiling::Squares => "along a row or a column",
            _ => "straight through a side",
        }
    }

    /// Whether a name is std's or the engine's, and the game has no other of its own.
    fn has_usual_meaning(&self, name: &str) -> bool {
        self.own_declarations(name).is_empty()
    }

    fn own_declarations(&self, name: &str) -> Vec<&Declaration> {
        let mut own = Vec::new();
        for member in &self.build.set.members {
            let declared = member.declaration.kind.name();
            if !member.scope.std && declared.is_some_and(|declared| declared.text == name) {
                own.push(&member.declaration);
            }
        }
        own
    }
}

/// The parts of `a + b + c`, or the members of `{a, b, c}`.
fn terms_of(sum: &Expression) -> Vec<&Expression> {
    match &*sum.kind {
        ExpressionKind::Binary(Operator::Plus, a, b) => [terms_of(a), terms_of(b)].concat(),
        ExpressionKind::Collection(_, members) if !members.is_empty() => members.iter().collect(),
        _ => vec![sum],
    }
}

fn spelt(number: usize) -> String {
    number_word(number).map_or(number.to_string(), String::from)
}

fn cells(count: usize) -> String {
    match count {
        1 => "one cell".into(),
        _ => format!("{} cells", spelt(count)),
    }
}
