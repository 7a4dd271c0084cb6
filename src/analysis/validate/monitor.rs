//! Reads the notes of a coverage program, to count how often each condition holds and to notice
//! incidents.

use rustc_hash::{FxHashMap, FxHashSet};

use super::incident::{Clash, Incident};
use crate::compile::Note;
use crate::game::{Deed, Driver};
use crate::model::{ActionId, Bits, Components, KindId, Site, Type, Word};
use crate::types::StoreId;
use crate::vm::{Heap, Move, TraceItem};

/// What has been noticed in all the games of one driver.
#[derive(Default)]
pub struct PlayMonitor {
    /// The incidents that nobody has collected yet.
    pub incidents: Vec<Incident>,
    /// What the rules warned of in the latest act.
    pub warnings: Vec<(Site, String)>,
    /// The hooks, `when`s and rules' actions that the latest act ran.
    pub entered: Vec<Site>,
    /// The innermost hook that was running when a question was last asked.
    pub asker: Option<Site>,
    /// What the covered rules announced in the latest act.
    pub tellings: Vec<Telling>,
    /// The actions and asides that have been legal at some time.
    pub legal_actions: FxHashSet<ActionId>,
    /// For each kind that has stood on the board on its owner's turn, whether it had a legal move.
    pub can_move: FxHashMap<KindId, bool>,
    /// The move that the latest `Clash::Contradicted` was about.
    pub disputed_move: Option<Move>,
    /// The bans that stopped the player on turn, in the latest survey.
    pub blocking_bans: Vec<Site>,
    /// How often each note was made while a survey judged an attempt.
    pub attempt_notes: FxHashMap<Note, u64>,
    /// How often each added ban held where the game's own bans forbade the move anyway.
    pub moot_bans: FxHashMap<Site, u64>,
    /// How often each note was made at any other time, by the number of the note.
    note_counts: Vec<u64>,
    /// Who was still in the round before the latest act.
    were_playing: Bits,
}

/// One run of an `announce` or a `narrate`.
pub struct Telling {
    pub site: Site,
    pub text: Word,
    pub audience: Bits,
}

/// How often each condition has held or failed so far.
pub struct ConditionCounts {
    notes: FxHashMap<Note, u64>,
    moot_bans: FxHashMap<Site, u64>,
}

impl ConditionCounts {
    /// Whether the condition at a site has ever held.
    pub fn has_held(&self, site: Site) -> bool {
        self.times_noted(Note::Passed(site)) > 0
    }

    /// How often one part of a condition failed, after all the parts before it had held.
    pub fn times_failed(&self, site: Site, part: usize) -> u64 {
        self.times_noted(Note::Missed(site, part))
    }

    /// How often a ban held where the move was forbidden anyway, which `has_held` does not count.
    pub fn times_moot(&self, ban: Site) -> u64 {
        self.moot_bans.get(&ban).copied().unwrap_or(0)
    }

    /// How often a note has been made.
    pub fn times_noted(&self, note: Note) -> u64 {
        self.notes.get(&note).copied().unwrap_or(0)
    }
}

impl PlayMonitor {
    /// Takes the notes that the latest act has made.
    pub fn hear_act(&mut self, driver: &mut Driver) {
        self.warnings.clear();
        self.entered.clear();
        self.tellings.clear();
        self.count_notes(driver);
        if let Some(act) = driver.record.acts.last()
            && act.deed == Deed::Legal
            && let Some(action) = act.chosen.action
        {
            self.legal_actions.insert(action);
        }

        let compiled = driver.compiled.clone();
        let mut listener = ActListener {
            monitor: self,
            components: &compiled.program.components,
            running_hooks: Vec::new(),
            writes: Vec::new(),
            playing: driver.build.rules.core.playing,
            remover: None,
            win_after_removal: None,
        };
        driver.hear(|note, values, heap| listener.hear(note, values, heap));

        let innermost = listener.running_hooks.last().copied();
        let win_after_removal = listener.win_after_removal;
        if innermost.is_some() {
            self.asker = innermost;
        }
        self.check_winners(driver, win_after_removal);
    }

    /// Notes a round that has gone to a player in the very act that put them out of it.
    fn check_winners(&mut self, driver: &Driver, win_after_removal: Option<Incident>) {
        let playing = driver.seats_in(driver.build.rules.core.playing);
        let put_out = self.were_playing.difference(playing);
        self.were_playing = playing;
        if let Some(incident) = win_after_removal
            && let Some(victors) = driver.victors(driver.round())
            && !victors.is_empty()
            && victors.difference(put_out).is_empty()
        {
            self.incidents.push(incident);
        }
    }

    /// Counts the notes in the driver's trace, and leaves them there.
    pub fn count_notes(&mut self, driver: &mut Driver) {
        self.note_counts.resize(driver.compiled.notes.len(), 0);
        for item in driver.engine.trace().iter() {
            if let TraceItem::Note(id) = item {
                self.note_counts[*id as usize] += 1;
            }
        }
    }

    /// The counts from play and from surveys, added together.
    pub fn condition_counts(&self, driver: &Driver) -> ConditionCounts {
        let mut notes = self.attempt_notes.clone();
        for (&note, count) in driver.compiled.notes.iter().zip(&self.note_counts) {
            *notes.entry(note).or_default() += count;
        }
        ConditionCounts {
            notes,
            moot_bans: self.moot_bans.clone(),
        }
    }
}

/// Whether a line stands in a rule that was added to the game.
pub fn is_in_added_rule(components: &Components, site: Site) -> bool {
    site.rule
        .is_some_and(|rule| components.rules[rule.index()].added)
}

/// Follows the notes of one act, and tells the monitor of any incident in them.
struct ActListener<'m> {
    monitor: &'m mut PlayMonitor,
    components: &'m Components,
    /// The hooks that are running, outermost first.
    running_hooks: Vec<Site>,
    /// The changes that added rules have made to variables, oldest first.
    writes: Vec<VariableWrite>,
    /// The variable that holds the players who are still in the round.
    playing: StoreId,
    /// The hook that has last changed that variable.
    remover: Option<Site>,
    /// What to report if the round, which another hook has ended since, went to those put out.
    win_after_removal: Option<Incident>,
}

/// A change that an added rule made to one entry of a variable.
struct VariableWrite {
    store: StoreId,
    keys: Vec<Word>,
    writer: Site,
}

impl ActListener<'_> {
    fn hear(&mut self, note: Note, values: &[TraceItem], heap: &Heap) {
        match note {
            Note::Enter(hook) => {
                self.running_hooks.push(hook);
                self.monitor.entered.push(hook);
            }
            Note::Told(site) => self.monitor.tellings.push(Telling {
                site,
                text: values[0].word(),
                audience: values[1].set(),
            }),
            Note::Won => self.note_win(),
            Note::Leave => {
                self.running_hooks.pop();
            }
            Note::RoundEnded => {
                self.running_hooks.clear();
                self.writes.clear();
            }
            Note::DeadEnd => self.monitor.incidents.push(Incident::DeadEnd),
            Note::Warned(site) => {
                let text = heap.show(self.components, Type::TEXT, values[0].word());
                self.monitor.incidents.push(Incident::Warned(site));
                self.monitor.warnings.push((site, text));
            }
            Note::Overruled { older, newer } => self.check_overruling(older, newer),
            Note::Wrote { site, store, blind } => {
                if store == self.playing {
                    self.remover = self.running_hooks.last().copied();
                }
                let Some(writer) = self.added_line_behind(site) else {
                    return;
                };
                let write = VariableWrite {
                    store,
                    keys: values.iter().map(TraceItem::word).collect(),
                    writer,
                };
                // A write that builds on the old value, such as `x += 1`, undoes nothing.
                if blind {
                    self.check_overwriting(&write);
                }
                self.writes.push(write);
            }
            _ => {}
        }
    }

    /// The line of an added rule that answers for a statement: the statement itself, or else the
    /// innermost running hook. After a question, the hook that asked it is not among those that
    /// are running, and is known only by its own statements.
    fn added_line_behind(&self, statement: Site) -> Option<Site> {
        if is_in_added_rule(self.components, statement) {
            return Some(statement);
        }
        let mut hooks = self.running_hooks.iter().copied();
        hooks.rfind(|&hook| is_in_added_rule(self.components, hook))
    }

    /// A hook that puts a player out and lets them win means to, but two hooks seldom do.
    fn note_win(&mut self) {
        if let Some(remover) = self.remover
            && let Some(&ending) = self.running_hooks.last()
            && ending != remover
        {
            self.win_after_removal = Some(Incident::OutPlayerWon { remover, ending });
        }
    }

    fn check_overruling(&mut self, older: Site, newer: Site) {
        if is_in_added_rule(self.components, older) && older.rule != newer.rule {
            let clash = Clash::Overruled { older, newer };
            self.monitor.incidents.push(Incident::Clash(clash));
        }
    }

    fn check_overwriting(&mut self, write: &VariableWrite) {
        let previous = self
            .writes
            .iter()
            .rfind(|known| known.store == write.store && known.keys == write.keys);
        if let Some(previous) = previous
            && previous.writer.rule != write.writer.rule
        {
            let clash = Clash::Overwritten {
                earlier: previous.writer,
                later: write.writer,
                store: write.store,
            };
            self.monitor.incidents.push(Incident::Clash(clash));
        }
    }
}
