//! Reports play that meets a fault, gets stuck, never leaves one player, or is won by a player
//! who is out.

use std::cmp::Reverse;

use super::Case;
use super::incident::{Incident, Sighting};
use super::sample::{LONG_TURN, Sample};
use crate::game::Record;
use crate::model::{Problem, Seat, Site, grouped};
use crate::vm::{Fault, RunResult, Status};

/// So many bans are enough to show why a player is stuck.
const MOST_BANS_SHOWN: usize = 4;
/// So many moves of an endless turn are enough to show how it goes round.
const ENDLESS_MOVES_SHOWN: usize = 8;
/// Players who could end their turn, and will not, prove nothing. So where rounds do end, a turn
/// must be endless in more than one game out of this many.
const ENDLESS_TURN_ODDS: u64 = 4;
/// A game that is decided on points may now and then go to a player who is out. So in a game on
/// its own, that must happen in more than one game out of this many.
const OUT_WINNER_ODDS: u64 = 20;

/// A player who has no legal move, and the bans that forbid what they might try.
#[derive(Default)]
struct StuckPlayer {
    /// The seat, unless it could not be found out.
    seat: Option<Seat>,
    bans: Vec<Site>,
}

impl Case<'_> {
    /// Takes any fault, dead end and endless turn out of the sample, and gives an error for each.
    pub(super) fn take_mishaps(&self, sample: &mut Sample) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(sighting) = sample.sightings.remove(&Incident::Fault) {
            debug_assert!(sighting.fault.is_some(), "a fault is kept with its game");
            if let Some(fault) = &sighting.fault {
                problems.push(self.fault_problem(sample, fault, sighting.record));
            }
        }
        if let Some(sighting) = sample.sightings.remove(&Incident::DeadEnd) {
            problems.push(self.dead_end_problem(sample, sighting));
        }
        if let Some(sighting) = sample.sightings.remove(&Incident::EndlessTurn) {
            let is_common = sighting.games * ENDLESS_TURN_ODDS > sample.games;
            if is_common || !sample.has_finished_round() {
                problems.push(self.endless_turn_problem(sample, sighting));
            }
        }
        problems
    }

    /// Takes out of the sample any round that went to a player who had just been put out of it.
    pub(super) fn take_out_winners(&self, sample: &mut Sample) -> Option<Problem> {
        let mut incidents = sample.sightings.keys();
        let (remover, ending) = incidents.find_map(|incident| match *incident {
            Incident::OutPlayerWon { remover, ending }
                if self.is_either_judged(remover, ending) =>
            {
                Some((remover, ending))
            }
            _ => None,
        })?;
        let incident = Incident::OutPlayerWon { remover, ending };
        let sighting = sample.sightings.remove(&incident)?;
        let is_common = sighting.games * OUT_WINNER_ODDS > sample.games;
        if self.settled_additions.is_none() && !is_common {
            return None;
        }
        let how_often = sample.how_often(sighting.games);
        let record = sample.shortest_game(incident, sighting.record);

        let message =
            format!("a player who has just been put out of the round wins it ({how_often})");
        let mut problem = Problem::new(message)
            .also(ending.span, "this lets them win")
            .also(remover.span, "this puts them out");
        if !self.is_judged(ending) {
            problem.marks.reverse();
        }
        let hint = "add `and me in playing` to the condition for winning";
        Some(
            problem
                .hint(hint)
                .warning()
                .with_replay(self.replay(&record)),
        )
    }

    pub(super) fn is_either_judged(&self, one: Site, other: Site) -> bool {
        self.is_judged(one) || self.is_judged(other)
    }

    fn fault_problem(&self, sample: &mut Sample, fault: &Fault, mut record: Record) -> Problem {
        // A loop is too slow to shorten, because each try runs to the limit of instructions.
        if !fault.is_loop() {
            record = sample.shortest_game(Incident::Fault, record);
        }
        let mut problem = self.game.build().fault(fault).first().clone();

        // The added rule that is to blame may only have led the game's own rules astray.
        let shows_in_judged_file = problem
            .marks
            .iter()
            .any(|(span, _)| self.files.contains(&span.file));
        if self.settled_additions.is_some()
            && !shows_in_judged_file
            && let Some(headline) = self.headline()
        {
            let addition = self.game.build().set.sources.text(headline);
            problem.message = format!("with `{addition}`, {}", problem.message);
            for (_, label) in &mut problem.marks {
                *label = Some("it shows here".into());
            }
            problem.marks.insert(0, (headline, None));
        }
        problem.with_replay(self.replay(&record))
    }

    fn dead_end_problem(&self, sample: &mut Sample, sighting: Sighting) -> Problem {
        let how_often = sample.how_often(sighting.games);
        let record = sample.shortest_game(Incident::DeadEnd, sighting.record);

        // A survey may meet a fault that play did not. The dead end is then told without detail.
        let StuckPlayer { seat, mut bans } = stuck_player(sample, &record).unwrap_or_default();
        // Judged bans come first, and the newest of them first of all.
        bans.sort_by_key(|&ban| (!self.is_judged(ban), Reverse(ban)));
        bans.dedup();

        let who = match seat {
            Some(seat) => self.game.driver.components().seat_name(seat),
            None => "the player on turn",
        };
        let message = format!(
            "play gets stuck: {who} has no legal move, and no rule says what happens ({how_often})"
        );
        let mut problem = if bans.iter().any(|&ban| self.is_judged(ban)) {
            Problem::new(message)
        } else {
            Problem::at(self.headline(), message)
        };
        for ban in bans.into_iter().take(MOST_BANS_SHOWN) {
            let label = format!("{} forbids what is left", self.mention(ban));
            problem = problem.also(ban.span, label);
        }

        let hint = "leave a move open, or say what happens, as in `after stuck { end_turn }` or \
                    `after stuck { win nobody }`";
        problem.hint(hint).with_replay(self.replay(&record))
    }

    fn endless_turn_problem(&self, sample: &Sample, sighting: Sighting) -> Problem {
        let mut record = sighting.record;
        let left_out = LONG_TURN - ENDLESS_MOVES_SHOWN;
        let shown = record.acts.len().saturating_sub(left_out);
        record.acts.truncate(shown);

        let how_often = sample.how_often(sighting.games);
        let moves = grouped(LONG_TURN as u64);
        let message = format!(
            "the turn does not pass: {how_often}, one player reached the limit of {moves} moves in \
             a row"
        );
        Problem::at(self.headline(), message)
            .hint("something must let the turn pass: put an `if` on `continue_turn`")
            .with_replay(self.replay(&record))
    }
}

/// Finds out who is stuck at the end of a game, and why.
fn stuck_player(sample: &mut Sample, record: &Record) -> RunResult<StuckPlayer> {
    let driver = &mut sample.driver;
    let monitor = &mut sample.monitor;
    let Some((last_act, earlier_acts)) = record.acts.split_last() else {
        return Ok(StuckPlayer::default());
    };

    // Play must stop before the rules find that there is no move, for they then end the round.
    driver.replay(&Record {
        acts: earlier_acts.into(),
        ..record.clone()
    })?;
    let last_act = driver.translated(last_act)?;
    driver.perform_only(last_act)?;

    let mut stuck = StuckPlayer::default();
    if driver.engine.status() == Status::Moving
        && let Some(seat) = driver.decider()
    {
        monitor.survey(driver, seat)?;
        stuck.seat = Some(seat);
        stuck.bans = monitor.blocking_bans.clone();
    }
    monitor.incidents.clear();
    Ok(stuck)
}
