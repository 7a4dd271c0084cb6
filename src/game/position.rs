//! Starting positions: a FEN, or the armies of a test.

use super::Setup;
use crate::compile::{FenFields, Position};
use crate::model::{
    Components, KindId, Offset, Place, Placement, Problem, Seat, Sort, Word, counted, limits,
    printable,
};

pub fn read(setup: &Setup, components: &Components) -> Result<Option<Position>, Problem> {
    match &setup.fen {
        Some(text) => fen(text, components).map(Some).map_err(|why| {
            Problem::new(format!("cannot read the FEN: {why}"))
                .hint("a FEN gives the rows from the top, then `w` or `b`, as in `4k3/8/8/8/8/8/8/4K2R w K - 0 1`")
        }),
        None if setup.staging.armies.is_empty() => Ok(None),
        None => armies(&setup.staging.armies, components)
            .map(Some)
            .map_err(|why| Problem::new(why).hint("write it as in `start white Ka1 Pb2`")),
    }
}

fn kind(letter: char, components: &Components) -> Result<KindId, String> {
    components
        .kind_lettered(letter)
        .ok_or_else(|| format!("no piece has the letter `{letter}`"))
}

fn fen(text: &str, components: &Components) -> Result<Position, String> {
    let board = &components.board;
    if components.players.len() != 2 || board.square_count() == 0 {
        return Err("it needs a board game for two players".into());
    }
    // In the address of a page, the fields are joined by underscores.
    let text = text.trim().trim_matches('"');
    let text = if text.contains(char::is_whitespace) {
        text.into()
    } else {
        text.replace('_', " ")
    };
    let mut fields = text.split_whitespace();
    let whole = fields.next().unwrap_or_default();
    let (placement, pockets) = whole
        .strip_suffix(']')
        .and_then(|rest| rest.split_once('['))
        .unwrap_or((whole, ""));
    let mut rows: Vec<_> = placement.split('/').collect();
    let pockets = rows
        .pop_if(|_| pockets.is_empty() && placement.matches('/').count() == board.height as usize)
        .unwrap_or(pockets);
    if rows.len() != board.height as usize {
        return Err(format!(
            "it has {}, and the board has {}",
            counted(rows.len(), "row"),
            board.height
        ));
    }
    let piece = |letter: char, place| {
        Ok::<_, String>(Placement {
            kind: kind(letter, components)?,
            owner: Seat::new(letter.is_lowercase().into()),
            place,
        })
    };
    let (mut placements, mut marked) = (Vec::new(), Vec::new());
    for (row, y) in rows.iter().rev().zip(0..) {
        let (mut x, mut gap) = (0i32, 0i32);
        for mark in row.chars() {
            if let Some(digit) = mark.to_digit(10) {
                gap = gap.saturating_mul(10).saturating_add(digit as i32);
                continue;
            }
            x = x.saturating_add(std::mem::take(&mut gap));
            match (mark, board.cell(Offset(x, y))) {
                ('~', _) => marked.push(placements.len() as Word - 1),
                ('*', _) => {}
                (_, Some(cell)) => placements.push(piece(mark, Place::Cell(cell))?),
                (_, None) if x < board.width => {
                    return Err(format!("`{mark}` stands where row {} has no cell", y + 1));
                }
                (_, None) => {}
            }
            x = x.saturating_add((mark != '~').into());
        }
        if x.saturating_add(gap) != board.width {
            return Err(format!(
                "row {} has {}, and the board has {}",
                y + 1,
                counted(x.saturating_add(gap) as usize, "square"),
                board.width
            ));
        }
    }
    for letter in pockets.chars().filter(|&letter| letter != '-') {
        placements.push(piece(letter, Place::Hand)?);
    }
    let turn = match fields.next().map(str::to_lowercase).as_deref() {
        // Where the first player is red, programs write either letter.
        None | Some("w" | "r") => Seat::new(0),
        Some("b") => Seat::new(1),
        Some(other) => {
            return Err(format!(
                "the side to move is `{other}`, and should be `w` or `b`"
            ));
        }
    };
    Ok(Position {
        placements,
        fen: Some(FenFields {
            turn,
            fields: fields.take(limits::NESTING).map(printable).collect(),
            marked,
        }),
    })
}

fn armies(lines: &[String], components: &Components) -> Result<Position, String> {
    let mut placements: Vec<Placement> = Vec::new();
    for line in lines {
        let mut words = line
            .split([' ', '\t', ',', ':'])
            .filter(|word| !word.is_empty());
        let seat = words.next().unwrap_or_default();
        let owner = components
            .value_named(Sort::Player, seat)
            .and_then(Seat::from_word)
            .ok_or_else(|| format!("there is no seat `{seat}`"))?;
        for word in words {
            let mut letters = word.chars();
            let kind = kind(letters.next().unwrap_or_default(), components)?;
            let cell = components
                .board
                .cell_named(letters.as_str())
                .ok_or_else(|| format!("`{word}` is not a piece's letter and a cell"))?;
            if placements
                .iter()
                .any(|other| other.place == Place::Cell(cell))
            {
                return Err(format!("two pieces start on {}", letters.as_str()));
            }
            placements.push(Placement {
                kind,
                owner,
                place: Place::Cell(cell),
            });
        }
    }
    Ok(Position {
        placements,
        fen: None,
    })
}
