//! The seats at the table. They are named, as in `players white, black`, or numbered, as in
//! `players 3 to 8, usually 4`.

use crate::model::{
    NONE, Orientation, Player, Problem, Span, Tiling, Word, counted_among, limits, listed,
};
use crate::syntax::{DeclarationKind, Name, PlayersDecl};
use crate::types::checker::{Checked, Checker, Declared, Meaning};

/// How many players a game is for.
struct SeatCounts {
    /// From the fewest.
    allowed: Vec<usize>,
    usually: usize,
}

impl SeatCounts {
    /// Fails if the numbers make no sense, however many want to play.
    fn of(players: &PlayersDecl, span: Span) -> Checked<SeatCounts> {
        let (stretches, usually) = match players {
            PlayersDecl::Named(seats) => {
                let count = seats.len() as i32;
                (vec![(count, count)], count)
            }
            PlayersDecl::Numbered {
                counts, usually, ..
            } => (counts.clone(), *usually),
        };
        let mut allowed = Vec::new();
        for (fewest, most) in stretches {
            if most as usize > limits::SEATS {
                let message = format!("this is over the limit of {} seats", limits::SEATS);
                return Err(Problem::at(span, message).into());
            }
            allowed.extend(fewest as usize..=most as usize);
        }
        allowed.sort_unstable();
        allowed.dedup();

        let usually = usually as usize;
        if allowed.contains(&0) || !allowed.contains(&usually) {
            let problem = Problem::at(span, "these numbers of players do not fit together")
                .hint("write them as in `players 3 to 8, usually 4`");
            return Err(problem.into());
        }
        Ok(SeatCounts { allowed, usually })
    }
}

impl<'a> Checker<'a> {
    fn players_declaration(&self) -> Checked<Declared<'a, PlayersDecl>> {
        let standing = self.sole_declaration("players", |kind| match kind {
            DeclarationKind::Players(players) => Some(players),
            _ => None,
        })?;
        standing.ok_or_else(|| self.no_players().into())
    }

    /// Seats the wanted number of players, or else the game's usual number.
    pub(super) fn seat_players(&mut self, wanted: Option<usize>) -> Checked<()> {
        let Declared { syntax, member } = self.players_declaration()?;

        let span = member.declaration.span;
        let counts = SeatCounts::of(syntax, span)?;
        let count = wanted.unwrap_or(counts.usually);
        if !counts.allowed.contains(&count) {
            let allowed = counted_among(&counts.allowed, "player");
            let message = format!("this game is for {allowed}, not {count}");
            return Err(Problem::at(span, message).into());
        }
        self.components.player_counts.clone_from(&counts.allowed);

        match syntax {
            PlayersDecl::Named(seats) => {
                for (seat, (name, orientation)) in seats.iter().enumerate() {
                    self.components.players.push(Player {
                        name: name.text.clone(),
                        orientation: *orientation,
                    });
                    self.add_symbol(name, Meaning::Player(seat as Word), member)?;
                }
            }
            PlayersDecl::Numbered { .. } => {
                self.numbered_seats = counts.allowed.last().copied().unwrap_or(count);
                for seat in 0..count {
                    self.components.players.push(Player {
                        name: numbered_seat_name(seat),
                        orientation: Orientation::AS_DRAWN,
                    });
                }
            }
        }
        Ok(())
    }

    /// Settles which side of the board each seat is on, once the shape of its cells is known.
    pub(super) fn face_board(&mut self, tiling: Tiling) -> Checked<()> {
        let Declared { syntax, member } = self.players_declaration()?;
        match syntax {
            PlayersDecl::Named(seats) => {
                for (name, orientation) in seats {
                    check_facing(name, *orientation, tiling)?;
                }
            }
            PlayersDecl::Numbered {
                is_around_board: true,
                ..
            } => {
                let sides = tiling.side_count() as usize;
                if self.numbered_seats > sides {
                    let message = format!("only {sides} seats can be around this board");
                    return Err(Problem::at(member.declaration.span, message).into());
                }
                let count = self.components.players.len();
                for (seat, player) in self.components.players.iter_mut().enumerate() {
                    let side = (seat * sides / count) as i32;
                    player.orientation = Orientation::AS_DRAWN.turned(side * tiling.side_angle());
                }
            }
            PlayersDecl::Numbered { .. } => {}
        }
        Ok(())
    }

    fn no_players(&self) -> Problem {
        let start = self.set.file.map(|file| Span::new(file, 0, 0));
        let hint = "declare them, as in `players white, black`, \
                    or start from a game, as in `use chess`";
        Problem::at(start, "this game has no players").hint(hint)
    }

    /// The value of a name such as `p3`, if the game can have that seat. At a table of two, `p3` is
    /// absent.
    pub fn numbered_seat(&self, name: &str) -> Option<Word> {
        let seat = (0..self.numbered_seats).find(|&seat| name == numbered_seat_name(seat))?;
        if seat < self.components.players.len() {
            Some(seat as Word)
        } else {
            Some(NONE)
        }
    }
}

/// Fails unless a seat faces a side of the cells.
fn check_facing(seat: &Name, orientation: Orientation, tiling: Tiling) -> Checked<()> {
    let angle = tiling.side_angle();
    if orientation.degrees % angle == 0 {
        return Ok(());
    }
    let degrees = orientation.degrees;
    let message = format!(
        "on this board, {} cannot be turned by {degrees} degrees",
        seat.text
    );
    let angles = (1..tiling.side_count()).map(|side| (side * angle).to_string());
    let hint = format!("turn a seat by {}", listed(angles, "or"));
    Err(Problem::at(seat.span, message).hint(hint).into())
}

fn numbered_seat_name(seat: usize) -> String {
    format!("p{}", seat + 1)
}
