//! The players, the board, and the pieces drawn on it.

use crate::link::Member;
use crate::model::{
    BitSet, Bits, Board, Cell, NONE, Orientation, PieceKind, Place, Placement, Player, Problem,
    Span, Word, counted, limits,
};
use crate::syntax::{DeclarationKind, Name, PlayersDecl};
use crate::types::checker::{Checked, Checker, Meaning};

impl<'a> Checker<'a> {
    /// The one declaration of the players or the board that stands.
    fn sole(
        &self,
        word: &str,
        is_one: impl Fn(&DeclarationKind) -> bool,
    ) -> Checked<Option<&'a Member>> {
        let mut standing: Option<&Member> = None;
        for member in self
            .set
            .members
            .iter()
            .filter(|member| is_one(&member.declaration.kind))
        {
            let span = member.declaration.span;
            match standing.map(|old| &old.declaration) {
                Some(old) if !member.declaration.replaces => {
                    return Err(
                        Problem::at(span, format!("this game already has its `{word}`"))
                            .also(old.span, "declared here")
                            .hint(format!("write `replace {word}` to change it"))
                            .into(),
                    );
                }
                Some(old) if old.fixed && member.scope.added => {
                    let message = format!("`{word}` is fixed: an added rule may not replace it");
                    return Err(Problem::at(span, message)
                        .also(old.span, "fixed here")
                        .into());
                }
                _ => {
                    standing.map_or(Ok(()), |old| self.set.check_conflict(word, member, old))?;
                    standing = Some(member);
                }
            }
        }
        Ok(standing)
    }

    pub fn seat_players(&mut self, wanted: Option<usize>) -> Checked<()> {
        let member = self.sole("players", |form| {
            matches!(form, DeclarationKind::Players(_))
        })?;
        let Some((member, DeclarationKind::Players(players))) =
            member.map(|member| (member, &member.declaration.kind))
        else {
            let start = self.set.file.map(|file| Span::new(file, 0, 0));
            return Err(Problem::at(start, "this game has no players")
                .hint("declare them, as in `players white, black`, or start from a game, as in `use chess`")
                .into());
        };
        let span = member.declaration.span;
        let (fewest, most, usually) = match *players {
            PlayersDecl::Named(ref seats) => (seats.len(), seats.len(), seats.len()),
            PlayersDecl::Numbered {
                fewest,
                most,
                usually,
            } => (fewest as usize, most as usize, usually as usize),
        };
        if most > limits::SEATS {
            return Err(Problem::at(
                span,
                format!("this is over the limit of {} seats", limits::SEATS),
            )
            .into());
        }
        if fewest == 0 || !(fewest..=most).contains(&usually) {
            return Err(
                Problem::at(span, "these numbers of players do not fit together")
                    .hint("write them as in `players 3 to 8, usually 4`")
                    .into(),
            );
        }
        let count = wanted.unwrap_or(usually);
        if !(fewest..=most).contains(&count) {
            let range = if fewest == most {
                counted(most, "player")
            } else {
                format!("{fewest} to {most} players")
            };
            return Err(Problem::at(span, format!("this game is for {range}, not {count}")).into());
        }
        match players {
            PlayersDecl::Named(seats) => {
                for (seat, (name, view)) in seats.iter().enumerate() {
                    self.components.players.push(Player {
                        name: name.text.clone(),
                        orientation: *view,
                    });
                    self.name(name, Meaning::Player(seat as Word), member)?;
                }
            }
            PlayersDecl::Numbered { .. } => {
                self.most_seats = most;
                self.components.players = (1..=count)
                    .map(|n| Player {
                        name: format!("p{n}"),
                        orientation: Orientation::AS_DRAWN,
                    })
                    .collect();
            }
        }
        Ok(())
    }

    /// `p3`, which is absent at a table of two.
    pub fn numbered_seat(&self, name: &str) -> Option<Word> {
        let seat = (1..=self.most_seats).position(|n| name == format!("p{n}"))?;
        Some(if seat < self.components.players.len() {
            seat as Word
        } else {
            NONE
        })
    }

    fn letter_kinds(&mut self) -> Checked<()> {
        if let Some((extra, _)) = self.kinds.get(limits::MEMBERS) {
            return Err(Problem::at(
                extra.name.span,
                format!(
                    "this is over the limit of {} kinds of piece",
                    limits::MEMBERS
                ),
            )
            .into());
        }
        for &(piece, member) in &self.kinds {
            self.components.kinds.push(PieceKind {
                name: piece.name.text.clone(),
                letter: capital(&piece.letter)?,
                other_letters: piece
                    .other_letters
                    .iter()
                    .map(capital)
                    .collect::<Checked<_>>()?,
                in_play: !member.scope.std,
            });
        }
        Ok(())
    }

    /// A game may reuse the letter of one of std's kinds, as long as that kind stays out of play.
    pub fn check_letters(&self) -> Checked<()> {
        let mut taken = std::collections::HashMap::new();
        for (kind, &(piece, _)) in self
            .components
            .kinds
            .iter()
            .zip(&self.kinds)
            .filter(|(kind, _)| kind.in_play)
        {
            if let Some(older) = taken.insert(kind.letter, piece) {
                return Err(Problem::at(
                    piece.letter.span,
                    format!(
                        "the letter {} is taken by the {}",
                        kind.letter, older.name.text
                    ),
                )
                .also(older.letter.span, "here")
                .hint(format!(
                    "choose another letter, or change that piece with `replace piece {}`",
                    older.name.text
                ))
                .into());
            }
        }
        Ok(())
    }

    pub fn lay_board(&mut self) -> Checked<()> {
        self.letter_kinds()?;
        let member = self.sole("board", |form| matches!(form, DeclarationKind::Board(_)))?;
        let Some((span, DeclarationKind::Board(rows))) =
            member.map(|member| (member.declaration.span, &member.declaration.kind))
        else {
            return Ok(());
        };
        let width = rows
            .first()
            .ok_or_else(|| {
                Problem::at(span, "this board has no cells")
                    .hint("draw each row on a line, with `.` for a cell")
            })?
            .len();
        if let Some(row) = rows.iter().find(|row| row.len() != width) {
            let message = format!(
                "this row has {}, but the first has {width}",
                counted(row.len(), "square")
            );
            let has_comment = |row: &&Vec<(char, _)>| {
                row.iter()
                    .skip_while(|it| it.0 != '#')
                    .any(|it| it.0.is_lowercase())
            };
            let comment = [&rows[0], row]
                .iter()
                .any(has_comment)
                .then(|| "`#` is an obstacle, and a comment starts with `//`".into());
            return Err(Problem::at(row[0].1.to(row[row.len() - 1].1), message)
                .hint("mark a gap in the outline with `-`")
                .maybe_hint(comment)
                .into());
        }
        let squares = || rows.iter().rev().flatten().zip(0..);
        let is_cell = |mark: char| !matches!(mark, '-' | '#');
        if squares().filter(|((mark, _), _)| is_cell(*mark)).count() > limits::CELLS
            || width * rows.len() > limits::MEMBERS
        {
            let message = format!(
                "this board is over the limit of {} cells, or {} squares with its gaps",
                limits::CELLS,
                limits::MEMBERS
            );
            return Err(Problem::at(span, message).into());
        }
        let marked = |wanted: &dyn Fn(char) -> bool| {
            Bits::of(
                squares()
                    .filter(|((mark, _), _)| wanted(*mark))
                    .map(|(_, at)| at),
            )
        };
        self.components.board = Board {
            width: width as i32,
            height: rows.len() as i32,
            cells: marked(&is_cell),
            blocked: marked(&|mark| mark == '#'),
        };
        let drawn = squares().filter(|((mark, _), _)| is_cell(*mark) && *mark != '.');
        let drawn: Vec<_> = drawn
            .map(|(&(mark, span), at)| (mark, span, Cell::new(at as usize)))
            .collect();
        self.place_armies(&drawn)
    }

    /// Capitals alone are one army, which every seat has. With small letters, each of two seats has its own.
    fn place_armies(&mut self, drawn: &[(char, Span, Cell)]) -> Checked<()> {
        let components = &mut self.components;
        let both_drawn = drawn.iter().any(|(mark, ..)| mark.is_lowercase());
        for seat in components.seats() {
            for &(mark, span, cell) in drawn {
                let kind = components.kind_lettered(mark).ok_or_else(|| {
                    Problem::at(span, format!("no piece has the letter `{mark}`"))
                        .hint("a board holds pieces' letters, `.` for a cell, `-` for a gap and `#` for an obstacle")
                })?;
                if both_drawn && seat.index() != usize::from(mark.is_lowercase()) {
                    continue;
                }
                let view = if both_drawn {
                    Orientation::AS_DRAWN
                } else {
                    components.orientation(seat.word())
                };
                let cell = components
                    .board
                    .cell_seen(components.board.position(cell), view);
                let whose = format!(
                    "{}'s {}",
                    components.seat_name(seat),
                    components.kinds[kind.index()].name
                );
                let cell = cell.ok_or_else(|| {
                    Problem::at(span, format!("{whose} would stand off the board"))
                        .hint("each seat has the army as seen from its own side, so the board must look alike from each")
                })?;
                if let Some(other) = components
                    .placements
                    .iter()
                    .find(|other| other.place == Place::Cell(cell))
                {
                    let message = format!(
                        "{whose} would stand on {}, where {} has a piece",
                        components.board.name(cell),
                        components.seat_name(other.owner)
                    );
                    return Err(Problem::at(span, message)
                        .hint("draw one army, and give each seat its side, as in `players white, black flipped`; or draw the second army in small letters")
                        .into());
                }
                components.kinds[kind.index()].in_play = true;
                components.placements.push(Placement {
                    kind,
                    owner: seat,
                    place: Place::Cell(cell),
                });
            }
        }
        Ok(())
    }
}

fn capital(letter: &Name) -> Checked<char> {
    match Vec::from_iter(letter.text.to_uppercase().chars())[..] {
        [capital] if capital.is_alphabetic() => Ok(capital),
        _ => Err(Problem::at(letter.span, "a piece is written with one letter").into()),
    }
}
