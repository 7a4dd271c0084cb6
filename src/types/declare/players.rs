//! The seats at the table. They are named, as in `players white, black`, or numbered, as in
//! `players 3 to 8, usually 4`.

use crate::model::{NONE, Orientation, Player, Problem, Span, Word, counted, limits};
use crate::syntax::{DeclarationKind, PlayersDecl};
use crate::types::checker::{Checked, Checker, Declared, Meaning};

/// How many players a game is for.
struct SeatRange {
    fewest: usize,
    most: usize,
    usually: usize,
}

impl SeatRange {
    fn of(players: &PlayersDecl) -> SeatRange {
        match *players {
            PlayersDecl::Named(ref seats) => SeatRange {
                fewest: seats.len(),
                most: seats.len(),
                usually: seats.len(),
            },
            PlayersDecl::Numbered {
                fewest,
                most,
                usually,
            } => SeatRange {
                fewest: fewest as usize,
                most: most as usize,
                usually: usually as usize,
            },
        }
    }

    fn contains(&self, count: usize) -> bool {
        (self.fewest..=self.most).contains(&count)
    }

    /// Fails if the range makes no sense, however many want to play.
    fn validate(&self, span: Span) -> Checked<()> {
        if self.most > limits::SEATS {
            let message = format!("this is over the limit of {} seats", limits::SEATS);
            return Err(Problem::at(span, message).into());
        }
        if self.fewest == 0 || !self.contains(self.usually) {
            let problem = Problem::at(span, "these numbers of players do not fit together")
                .hint("write them as in `players 3 to 8, usually 4`");
            return Err(problem.into());
        }
        Ok(())
    }

    fn describe(&self) -> String {
        if self.fewest == self.most {
            counted(self.most, "player")
        } else {
            format!("{} to {} players", self.fewest, self.most)
        }
    }
}

impl Checker<'_> {
    /// Seats the wanted number of players, or else the game's usual number.
    pub(super) fn seat_players(&mut self, wanted: Option<usize>) -> Checked<()> {
        let standing = self.sole_declaration("players", |kind| match kind {
            DeclarationKind::Players(players) => Some(players),
            _ => None,
        })?;
        let Some(Declared { syntax, member }) = standing else {
            return Err(self.no_players().into());
        };

        let span = member.declaration.span;
        let range = SeatRange::of(syntax);
        range.validate(span)?;
        let count = wanted.unwrap_or(range.usually);
        if !range.contains(count) {
            let message = format!("this game is for {}, not {count}", range.describe());
            return Err(Problem::at(span, message).into());
        }

        self.components.player_counts = (range.fewest, range.most);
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
                self.numbered_seats = range.most;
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

fn numbered_seat_name(seat: usize) -> String {
    format!("p{}", seat + 1)
}
