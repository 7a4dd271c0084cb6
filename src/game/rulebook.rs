//! The rules in force, in plain words.

use super::{Build, Error, Game};
use crate::model::*;
use crate::syntax;
use crate::types::{Probe, Procedure, Role, Supplied, Written};
use crate::vm::Mark;

const WIDTH: usize = 96;
/// How far a diagram reaches from its piece.
const DIAGRAM_REACH: i32 = 3;

/// Words on lines no wider than the page. Each line after the first starts as far in as the first.
fn wrapped(start: &str, text: &str) -> String {
    let indent = " ".repeat(start.chars().count());
    textwrap::fill(text, textwrap::Options::new(WIDTH).initial_indent(start).subsequent_indent(&indent).break_words(false)) + "\n"
}

/// Names in one column, and their sentences in another.
fn glossary(title: &str, entries: &[(String, String)]) -> String {
    let width = entries.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(28);
    let line = |(name, sentence): &(String, String)| match sentence.is_empty() {
        true => format!("  {name}\n"),
        false => wrapped(&format!("  {name:width$}  "), sentence),
    };
    if entries.is_empty() { String::new() } else { format!("\n{title}\n{}", String::from_iter(entries.iter().map(line))) }
}

impl Game {
    pub(crate) fn title(&self) -> &str {
        if self.build.set.title.is_empty() { &self.setup.game } else { &self.build.set.title }
    }

    pub(crate) fn rulebook(&self) -> Result<String, Error> {
        let (set, rules, components) = (&self.build.set, &self.build.rules, self.components());
        let mut book = format!("{}\n{}", printable(self.title()), wrapped("", &set.summary));
        book.extend(set.notes.iter().map(|note| format!("\n{}", wrapped("", note))));
        book += &format!("\nPlayers, in turn order: {}.\n", listed(self.seats(), "and"));
        if !components.cards.is_empty() {
            book += &format!("The deck has {}.\n", counted(components.cards.len(), "card"));
        }
        book += &self.pieces_chapter()?;
        for (title, role) in [("Moves", Role::Action), ("Asides, which anyone may make at any time", Role::Aside)] {
            let actions = self.actions().filter(|action| action.role == role);
            book += &glossary(title, &Vec::from_iter(actions.map(|action| (pattern(action), action.sentence.clone()))));
        }
        let options = rules.options.iter().zip(&self.build.compiled.options);
        let options = options.map(|(option, &value)| {
            (format!("{}={}", option.name, components.name(option.default.ty.sort(), value)), option.sentence.clone())
        });
        book += &glossary("Options", &Vec::from_iter(options));
        for (title, added) in [("Rules, oldest first", false), ("Added rules", true)] {
            let rules = components.rules.iter().filter(|rule| rule.added == added);
            book += &glossary(title, &Vec::from_iter(rules.map(|rule| (rule.name.clone(), rule.sentence.clone()))));
        }
        Ok(book)
    }

    /// How a kind moves: its own lines as they are written, then the rules that add to them.
    pub(crate) fn movement_lines(&self, kind: KindId) -> Vec<String> {
        let (sources, components) = (&self.build.set.sources, self.components());
        let mut lines = Vec::new();
        for movement in self.build.rules.movements.iter().filter(|movement| movement.kind.is_none_or(|it| it == kind)) {
            let (span, name) = (movement.site.span, with_article(&components.kinds[kind.index()].name));
            let line = match movement.site.rule.map(|rule| &components.rules[rule.index()]) {
                Some(rule) => format!("{}: {} ({})", rule.name, rule.sentence, sources.place(span)),
                None => format!(
                    "{name} {} ({})",
                    sources.text(span).split_whitespace().collect::<Vec<_>>().join(" "),
                    sources.place(span)
                ),
            };
            lines.push(line);
        }
        lines
    }

    fn pieces_chapter(&self) -> Result<String, Error> {
        let components = self.components();
        let (board, kinds) = (&components.board, components.kinds.iter().enumerate().filter(|(_, kind)| kind.in_play));
        let middle = Offset((board.width - 1) / 2, (board.height - 1) / 2);
        let Some(centre) = board
            .cells()
            .min_by_key(|&cell| (board.position(cell).0 - middle.0).abs() + (board.position(cell).1 - middle.1).abs())
        else {
            return Ok(String::new());
        };
        let mut open = self.on_open_board()?;
        let mut chapter = format!("\nThe board\n{}\n", open.board_picture(&[], false).join("\n"));
        let first = components.seat_name(Seat::new(0));
        chapter += &format!("\nPieces, as {first} sees them: o moves, x takes, * does both\n");
        for (id, kind) in kinds {
            let sources = &self.build.set.sources;
            let lines = self.build.rules.movements.iter().filter(|movement| movement.kind.is_none_or(|it| it.index() == id));
            let mut words: Vec<_> = lines
                .map(|movement| match movement.site.rule {
                    Some(rule) => format!("see also {}", components.rules[rule.index()].name),
                    None => sources.text(movement.site.span).split_whitespace().collect::<Vec<_>>().join(" "),
                })
                .collect();
            words.dedup();
            words.insert(0, format!("{} ({})", kind.name, kind.letter));
            let rows = open.diagram(KindId::new(id), centre)?;
            chapter.push('\n');
            for at in 0..rows.len().max(words.len()) {
                let (row, words) = (rows.get(at).map_or("", String::as_str), words.get(at).map_or("", String::as_str));
                chapter += format!("  {row:width$}    {words}", width = 4 * DIAGRAM_REACH as usize + 1).trim_end();
                chapter.push('\n');
            }
        }
        Ok(chapter)
    }

    /// The game before its first round, able to say where a piece goes.
    fn on_open_board(&self) -> Result<Game, Error> {
        let mut set = (*self.build.set).clone();
        let mut probes = Vec::new();
        for text in ["first(pieces).moves", "first(pieces).attacks"] {
            let file = set.sources.add(Source::new("(diagram)", text));
            probes.push(Probe::Builtin(syntax::parse_expression(file, text)?));
        }
        let mut open = self.twin(Build::checked(set, &self.setup, &probes)?);
        open.engine.clear(0);
        Ok(open)
    }

    fn diagram(&mut self, kind: KindId, centre: Cell) -> Result<Vec<String>, Error> {
        let build = self.build.clone();
        self.engine.clear(0);
        self.engine.show_alone(kind, centre);
        let mut cells = |probe| {
            Ok::<_, Error>(
                self.probe(probe, None, None)?
                    .pop()
                    .and_then(|mark| if let Mark::Set(cells) = mark { Some(*cells) } else { None })
                    .unwrap_or(Bits::EMPTY),
            )
        };
        let (moves, attacks, components) = (cells(0)?, cells(1)?, &build.compiled.program.components);
        let Offset(x, y) = components.board.position(centre);
        let mark = |at: Offset| match components.board.cell(at) {
            Some(cell) if cell == centre => components.kinds[kind.index()].letter,
            Some(cell) => [['.', 'x'], ['o', '*']][usize::from(moves.has(cell.word()))][usize::from(attacks.has(cell.word()))],
            None if components.board.square(at).is_some_and(|square| components.board.blocked.has(square.word())) => '#',
            None => ' ',
        };
        let far =
            moves.union(attacks).members().filter_map(Cell::from_word).map(|cell| components.board.distance(cell, centre)).max();
        let reach = far.unwrap_or(0).clamp(1, DIAGRAM_REACH);
        let row = |dy: i32| Vec::from_iter((-reach..=reach).map(|dx| mark(Offset(x + dx, y + dy)).to_string())).join(" ");
        Ok((-reach..=reach).rev().map(row).filter(|row| !row.trim().is_empty()).collect())
    }
}

/// `play CARD`, `FROM TO [BECOMES]`.
fn pattern(action: &Procedure) -> String {
    let part = |part: &Written| match part {
        Written::Words(words) => words.clone(),
        &Written::Value { parameter, spaced } => {
            let (parameter, space) = (&action.parameters[parameter], if spaced { " " } else { "" });
            match parameter.source {
                Supplied::Picked { guard: Some(_), .. } => format!("{space}[{}]", parameter.name),
                _ => format!("{space}<{}>", parameter.name),
            }
        }
    };
    action.notation.iter().map(part).collect()
}
