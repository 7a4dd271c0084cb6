//! Reads one text as several moves of one piece in one turn: `9x18x27`, or just `9x27`.
//!
//! The moves are tried ahead, so there are no chains in a game with secrets, or of moves that can
//! lead to a roll or a question.

use super::{Referee, Ruling, Verdict};
use crate::game::notation::{Route, is_capture, stops_in, usable_spellings};
use crate::game::{Driver, Error};
use crate::model::{Cell, Seat, limits};
use crate::types::ProcedureId;
use crate::vm::{Move, RunResult, Status};

/// The search gives up after so many moves. A King among twelve men has far fewer ways to jump.
const MOST_MOVES_TRIED: usize = 2_000;

/// One move of a chain, with its ends named as the text names them.
#[derive(Clone)]
struct Hop {
    chosen: Move,
    start: String,
    end: String,
    lands_on: Cell,
    takes: bool,
}

/// Goes through the ways in which a turn can pass some stops.
struct ChainSearch {
    seat: Seat,
    stops: Vec<String>,
    /// Whether the stops are cells, and not what a `spell` calls them.
    names_cells: bool,
    foreseeable: Vec<ProcedureId>,
    path: Vec<Hop>,
    found: Vec<Vec<Hop>>,
    tried: usize,
}

impl Referee<'_> {
    pub(super) fn rule_on_chain(
        &mut self,
        text: &str,
        seat: Seat,
    ) -> Result<Option<Ruling>, Error> {
        let stops = stops_in(text);
        let legal = self.own_moves(seat);
        let driver = &mut self.game.driver;
        if stops.is_empty() || driver.build.has_secrets() || driver.has_plain_turns() {
            return Ok(None);
        }
        let rules = &driver.build.rules;
        let mut foreseeable = rules.actions.clone();
        foreseeable.retain(|&id| !rules.uses_of_procedure(id).is_unforeseeable());

        let mut search = ChainSearch {
            seat,
            names_cells: driver.components().board.cell_named(&stops[0]).is_some(),
            stops,
            foreseeable,
            path: Vec::new(),
            found: Vec::new(),
            tried: 0,
        };
        let searched = driver.with_scratch_heap(|driver| search.extend(driver, &legal));
        searched.map_err(|fault| driver.build.fault(&fault))?;
        let says_takes = text.contains(['x', 'X', '×']);
        let chains = search.into_chains(says_takes);

        if chains.len() > 1 {
            let mut candidates = Vec::new();
            for chain in &chains {
                let mut choice = self.game.describer().choice(seat, &chain[0].chosen);
                choice.text = in_full(chain);
                candidates.push(choice);
            }
            return Err(self.ambiguous(text, candidates));
        }
        let Some([first, further @ ..]) = chains.first().map(Vec::as_slice) else {
            return Ok(None);
        };
        Ok(Some(Ruling {
            seat,
            verdict: Verdict::Legal(first.chosen),
            further: further.iter().map(|hop| hop.chosen).collect(),
        }))
    }
}

impl ChainSearch {
    /// Tries each of the moves that goes on from where the path ends.
    fn extend(&mut self, driver: &mut Driver, moves: &[Move]) -> RunResult {
        for chosen in moves {
            if self.tried >= MOST_MOVES_TRIED || self.path.len() >= limits::NESTING {
                break;
            }
            let Some(hop) = self.next_hop(driver, chosen) else {
                continue;
            };
            self.tried += 1;
            self.path.push(hop);
            let peeked = driver.peek(Some(self.seat), None, |driver| {
                self.try_move(driver, chosen)
            });
            self.path.pop();
            peeked.result?;
        }
        Ok(())
    }

    fn try_move(&mut self, driver: &mut Driver, chosen: &Move) -> RunResult {
        driver.engine.play(chosen)?;
        let mut moves = Vec::new();
        driver.engine.moves(&mut moves)?;
        driver.engine.trace().clear();
        let is_moving = driver.engine.status() == Status::Moving;
        let goes_on = is_moving && driver.is_mid_turn() && driver.decider() == Some(self.seat);

        // Stops may be left out only of a whole turn.
        if self.path.len() > 1 && self.passes_stops() && (!goes_on || self.is_in_full(&self.path)) {
            self.found.push(self.path.clone());
        }
        if goes_on {
            self.extend(driver, &moves)?;
        }
        Ok(())
    }

    fn next_hop(&self, driver: &mut Driver, chosen: &Move) -> Option<Hop> {
        let (from, to) = Route::ends(driver, chosen)?;
        let id = driver.build.rules.actions[chosen.action?.index()];
        if !self.foreseeable.contains(&id)
            || self.path.last().is_some_and(|last| last.lands_on != from)
        {
            return None;
        }
        let [start, end] = self.names_of_ends(driver, chosen, [from, to])?;
        if self.path.is_empty() && start != self.stops[0] {
            return None;
        }
        Some(Hop {
            chosen: *chosen,
            start,
            end,
            lands_on: to,
            takes: is_capture(driver, self.seat, chosen),
        })
    }

    fn names_of_ends(
        &self,
        driver: &mut Driver,
        chosen: &Move,
        ends: [Cell; 2],
    ) -> Option<[String; 2]> {
        if self.names_cells {
            return Some(ends.map(|cell| driver.components().board.name(cell)));
        }
        let spellings = usable_spellings(driver, self.seat, *chosen);
        spellings
            .iter()
            .find_map(|text| stops_in(text).try_into().ok())
    }

    /// Whether the path ends at the last stop, and has landed on the others in their order.
    fn passes_stops(&self) -> bool {
        let [_, middle @ .., last_stop] = &self.stops[..] else {
            return false;
        };
        let [earlier @ .., last] = &self.path[..] else {
            return false;
        };
        let mut landings = earlier.iter();
        last.end == *last_stop
            && middle
                .iter()
                .all(|stop| landings.any(|hop| hop.end == *stop))
    }

    fn is_in_full(&self, chain: &[Hop]) -> bool {
        chain.len() + 1 == self.stops.len()
    }

    /// The chains that the text can mean. One that it gives in full shuts out the longer ones.
    fn into_chains(self, says_takes: bool) -> Vec<Vec<Hop>> {
        let mut chains = self.found.clone();
        if says_takes {
            chains.retain(|chain| chain.iter().any(|hop| hop.takes));
        }
        if chains.iter().any(|chain| self.is_in_full(chain)) {
            chains.retain(|chain| self.is_in_full(chain));
        }
        chains
    }
}

fn in_full(chain: &[Hop]) -> String {
    let mut text = chain[0].start.clone();
    for hop in chain {
        text.push(if hop.takes { 'x' } else { '-' });
        text += &hop.end;
    }
    text
}
