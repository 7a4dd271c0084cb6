//! The rulebook's pictures of how each piece moves, made by trying it on an open board.

use super::{Build, Error, Game};
use crate::model::{Bits, Cell, Components, KindId, Offset, Place, Seat, Source};
use crate::syntax;
use crate::types::Probe;
use crate::vm::TraceItem;

/// How far a diagram reaches from its piece.
const REACH: i32 = 3;

impl Game {
    pub(super) fn pieces_chapter(&self) -> Result<String, Error> {
        let (components, sources) = (self.components(), &self.build.set.sources);
        let board = &components.board;
        let Some(centre) = board.square(Offset((board.width - 1) / 2, (board.height - 1) / 2))
        else {
            return Ok(String::new());
        };
        let mut open = self.on_open_board()?;
        let mut chapter = format!(
            "\nThe board at the start\n{}\n",
            self.rewound(0)?.board_picture(&[], false).join("\n")
        );
        let kinds = || {
            components
                .kinds
                .iter()
                .enumerate()
                .filter(|(_, kind)| kind.in_play)
                .map(|(id, kind)| (KindId::new(id), kind))
        };
        if kinds().next().is_some() {
            chapter += &format!(
                "\nPieces, as {} moves them: o moves, x takes, * does both\n",
                components.seat_name(Seat::new(0))
            );
        }
        for (id, kind) in kinds() {
            let lines = self.build.compiled.movements_of(&self.build.rules, id);
            let line = |movement: &crate::types::Movement| match movement.site.rule {
                Some(rule) => format!("see also {}", components.rules[rule.index()].name),
                None => sources
                    .text(movement.site.span)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
            };
            let mut words: Vec<_> = [format!("{} ({})", kind.name, kind.letter)]
                .into_iter()
                .chain(lines.map(line))
                .collect();
            words.dedup();
            // A piece that is kept to a region may have no move from the centre.
            let homes = components.placements.iter().filter_map(|it| {
                if let (true, Place::Cell(cell)) = (it.kind == id, it.place) {
                    Some(cell)
                } else {
                    None
                }
            });
            let mut tries = [centre]
                .into_iter()
                .chain(homes.take(1))
                .map(|cell| open.diagram(id, cell));
            let rows = tries
                .find(|rows| !rows.as_ref().is_ok_and(Vec::is_empty))
                .transpose()?
                .unwrap_or_default();
            chapter.push('\n');
            for at in 0..rows.len().max(words.len()) {
                let [row, words] =
                    [&rows, &words].map(|lines| lines.get(at).map_or("", String::as_str));
                chapter +=
                    format!("  {row:width$}    {words}", width = 4 * REACH as usize + 1).trim_end();
                chapter.push('\n');
            }
        }
        Ok(chapter)
    }

    /// The same rules on a board with no gaps, able to say where a piece goes.
    fn on_open_board(&self) -> Result<Game, Error> {
        let (mut set, mut setup, mut probes) =
            ((*self.build.set).clone(), self.setup.clone(), Vec::new());
        for text in ["first(pieces).moves", "first(pieces).attacks"] {
            let file = set.sources.add(Source::new("(diagram)", text));
            probes.push(Probe::Builtin(syntax::parse_expression(file, text)?));
        }
        (setup.staging.open_board, setup.staging.piece_room) =
            (true, self.components().piece_room.max(1));
        Ok(self.twin(Build::checked(set, &setup, &probes)?))
    }

    /// With no move from that cell, it has no rows.
    fn diagram(&mut self, kind: KindId, centre: Cell) -> Result<Vec<String>, Error> {
        self.engine.clear(0);
        let shown = self.engine.show_alone(kind, centre);
        shown.map_err(|fault| self.build.fault(&fault))?;
        let mut cells = |probe| match self.probe(probe, None, None)?.pop() {
            Some(TraceItem::Set(cells)) => Ok::<_, Error>(*cells),
            _ => Ok(Bits::EMPTY),
        };
        let (moves, attacks) = (cells(0)?, cells(1)?);
        let Components { board, kinds, .. } = self.components();
        let Offset(x, y) = board.position(centre);
        let mark = |at: Offset| match board.cell(at) {
            Some(cell) if cell == centre => kinds[kind.index()].letter,
            Some(cell) => [['.', 'x'], ['o', '*']][usize::from(moves.contains(cell.word()))]
                [usize::from(attacks.contains(cell.word()))],
            None => ' ',
        };
        let distances = moves
            .union(attacks)
            .members()
            .filter_map(Cell::from_word)
            .map(|cell| board.distance(cell, centre));
        let Some(reach) = distances.max().map(|far| far.clamp(1, REACH)) else {
            return Ok(Vec::new());
        };
        let row = |dy: i32| {
            Vec::from_iter((-reach..=reach).map(|dx| mark(Offset(x + dx, y + dy)).to_string()))
                .join(" ")
        };
        Ok((-reach..=reach)
            .rev()
            .map(row)
            .filter(|row| !row.trim().is_empty())
            .collect())
    }
}
