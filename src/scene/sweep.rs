//! What has just been cleared from the middle of the table.
//!
//! The move that ends a trick also clears it away, so no view has its last card. The log does, and
//! a page goes on showing the trick until the next move.

use houserules::Seat;
use houserules::view::{EntryKind, EventKind, Location, LogEntry, SeatView, Thing};

use super::RulesOutline;
use super::trick::is_central;

#[derive(Default)]
pub struct Sweep {
    /// Each thing, after the name of the zone in which it lay.
    things: Vec<(String, Thing)>,
    /// The seat that got them all, if one did.
    pub taker: Option<Seat>,
}

impl Sweep {
    /// This many entries reach back to the start of a trick at the largest table.
    pub const ENTRIES: usize = 40;

    /// Whether a view has a middle with nothing in it. Otherwise the log need not be read.
    pub fn may_show_in(view: &SeatView) -> bool {
        let mut middle = view.zones.iter().filter(|zone| is_central(zone)).peekable();
        middle.peek().is_some() && middle.all(|zone| zone.contents.is_empty())
    }

    /// `latest` is the end of the log, as the viewer may know it.
    pub fn after(latest: &[LogEntry], view: &SeatView, outline: &RulesOutline) -> Sweep {
        let mut replay = Replay::default();
        if Sweep::may_show_in(view) {
            for entry in latest {
                replay.follow(entry, view, outline);
            }
        }
        replay.takers.dedup();
        let taker = match replay.takers[..] {
            [only] => only,
            _ => None,
        };
        Sweep {
            things: replay.swept,
            taker,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.things.is_empty()
    }

    pub fn things_from(&self, zone: &str) -> impl Iterator<Item = &Thing> {
        let there = self.things.iter().filter(move |(name, _)| name == zone);
        there.map(|(_, thing)| thing)
    }
}

#[derive(Default)]
struct Replay {
    lying: Vec<(String, Thing)>,
    swept: Vec<(String, Thing)>,
    /// Whose zone each of those went to.
    takers: Vec<Option<Seat>>,
}

impl Replay {
    fn follow(&mut self, entry: &LogEntry, view: &SeatView, outline: &RulesOutline) {
        if let EntryKind::Move(choice) = &entry.kind {
            let action = choice.action.as_ref().and_then(|it| outline.action(it));
            if !action.is_some_and(|action| action.is_aside) {
                self.forget_sweep();
            }
        }
        let zone_at = |location: &Option<Location>| match location {
            Some(Location::Zone(name)) => view.zone(name),
            _ => None,
        };
        for event in &entry.events {
            match &event.kind {
                EventKind::Moved {
                    thing, from, to, ..
                } => {
                    let to = zone_at(to);
                    if let Some(from) = zone_at(from).filter(|zone| is_central(zone)) {
                        self.take((from.name.clone(), thing.clone()));
                        self.takers.push(to.and_then(|zone| zone.owner()));
                    }
                    if let Some(to) = to.filter(|zone| is_central(zone)) {
                        self.forget_sweep();
                        self.lying.push((to.name.clone(), thing.clone()));
                    }
                }
                // A new round empties the zones, and has no event for each thing.
                EventKind::RoundStarted(_) => self.swept.append(&mut self.lying),
                EventKind::TakenBack => *self = Replay::default(),
                _ => {}
            }
        }
    }

    fn take(&mut self, thing: (String, Thing)) {
        if let Some(index) = self.lying.iter().position(|other| *other == thing) {
            self.lying.remove(index);
        }
        self.swept.push(thing);
    }

    fn forget_sweep(&mut self) {
        self.swept.clear();
        self.takers.clear();
    }
}
