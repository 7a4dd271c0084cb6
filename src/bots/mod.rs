//! Players that are not people.

mod determinisation;
mod endgame;
mod greedy;
mod inference;
mod knowledge;
mod names;
mod opponents;
mod search;
mod tactics;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::compile::Purpose;
use crate::game::{Act, Deed, Error, Game, Runner};
use crate::model::Seat;
use crate::vm::{Move, Rng, RunResult, Status};
use determinisation::Worlds;
pub use greedy::Greedy;
use names::Names;
pub use opponents::Opponents;

/// The playouts for each decision, from level 1.
pub const LEVELS: [u32; 5] = [40, 200, 1000, 5000, 40_000];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BotKind {
    Random,
    Greedy,
    Search,
}

impl BotKind {
    pub const ALL: [BotKind; 3] = [BotKind::Random, BotKind::Greedy, BotKind::Search];

    pub fn name(self) -> &'static str {
        match self {
            BotKind::Random => "random",
            BotKind::Greedy => "greedy",
            BotKind::Search => "search",
        }
    }
}

/// Who plays each seat. The last kind also plays all the seats after its own.
#[derive(Clone, Debug)]
pub struct Lineup {
    pub kinds: Vec<BotKind>,
    pub playouts: u32,
}

impl Lineup {
    pub fn at(&self, place: usize) -> BotKind {
        self.kinds
            .get(place)
            .or(self.kinds.last())
            .copied()
            .unwrap_or(BotKind::Search)
    }
}

/// The machines that bots think on. It remembers nothing from one decision to the next.
pub struct Mind {
    worlds: Worlds,
    names: Names,
    greedy: Greedy,
}

impl Mind {
    pub fn new(game: &Game) -> Result<Mind, Error> {
        Ok(Mind::on(
            game.runner(Purpose::Searching)?,
            game.runner(Purpose::Tracing)?,
        ))
    }

    fn on(quick: Runner, telling: Runner) -> Mind {
        Mind {
            names: Names::new(quick.components()),
            worlds: Worlds::new(quick, telling),
            greedy: Greedy::default(),
        }
    }

    pub fn another(&self) -> Mind {
        Mind::on(self.worlds.quick.another(), self.worlds.telling.another())
    }

    /// What a bot does in the position that `table` stands at, and is left at.
    ///
    /// It follows from the dice and from what the decider has seen, and from nothing else.
    pub fn decide(
        &mut self,
        kind: BotKind,
        playouts: u32,
        table: &mut Runner,
        rng: &mut Rng,
    ) -> RunResult<Option<Act>> {
        let Some(seat) = table.decider() else {
            return Ok(None);
        };
        let chosen = match kind {
            _ if table.engine.status() == Status::Amending => {
                return Ok(Some(Act::next_round(seat)));
            }
            BotKind::Random => table.engine.pick(rng)?,
            BotKind::Greedy | BotKind::Search => self.think(kind, playouts, table, seat, rng)?,
        };
        Ok(chosen.map(|chosen| table.act(seat, Deed::Legal, chosen)))
    }

    fn think(
        &mut self,
        kind: BotKind,
        playouts: u32,
        table: &mut Runner,
        seat: Seat,
        rng: &mut Rng,
    ) -> RunResult<Option<Move>> {
        let mut legal = Vec::new();
        table.engine.moves(&mut legal)?;
        let mut legal = Vec::from_iter(
            legal
                .into_iter()
                .map(|chosen| (self.names.of(table, &chosen), chosen)),
        );
        legal.sort_unstable();
        let ranked = match kind {
            _ if legal.len() < 2 => Vec::new(),
            // A waiting question may hold a secret that no zone or variable does.
            BotKind::Greedy if table.engine.status() == Status::Moving => {
                let truth = table.state();
                let chosen = self
                    .worlds
                    .blur(table, seat, rng)
                    .and_then(|()| self.greedy.choose(table, rng));
                table.engine.restore(&truth);
                Vec::from_iter(chosen?.map(|chosen| self.names.of(table, &chosen)))
            }
            BotKind::Greedy => {
                self.worlds
                    .imagine(&table.record, seat, &self.names, 1, rng)?;
                let quick = self.worlds.enter(0, rng)?;
                Vec::from_iter(
                    self.greedy
                        .choose(quick, rng)?
                        .map(|chosen| self.names.of(quick, &chosen)),
                )
            }
            _ => {
                self.worlds.imagine(
                    &table.record,
                    seat,
                    &self.names,
                    search::worlds_for(playouts),
                    rng,
                )?;
                search::rank(&mut self.worlds, &self.names, seat, playouts, rng)?
            }
        };
        let best = ranked
            .iter()
            .find_map(|name| legal.iter().find(|(known, _)| known == name));
        Ok(best.or_else(|| rng.pick(&legal)).map(|&(_, chosen)| chosen))
    }
}
