//! Runs an author's tests on each mutant of their rules, and lists the mutants that pass.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Contest, Edit, EditPoint, Fact, Kill, NamedPosition, Playback, References, edits_to};
use crate::analysis::explorer::tests_in;
use crate::analysis::replays::replay_of;
use crate::analysis::test_blocks::TestSuite;
use crate::game::{Error, Game, Recipe, Record, Setup};
use crate::link::{Files, RuleSet};
use crate::model::{Cancel, FileId, Replay, Span, on_one_line, printable};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

/// About so many bytes are quoted on each side of an edit.
const QUOTED_AROUND: usize = 40;
/// The work that each game in a report may take to shorten, in instructions.
const SHORTENING_WORK: u64 = 5_000_000;

/// What came of running tests on many small edits to the rules.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MutationReport {
    /// How many edits were tried. Those that do not compile are not counted.
    pub tried: usize,
    /// The edits that no test noticed, in the order of their files.
    pub survivors: Vec<Survivor>,
}

/// An edit to the rules with which every test still passes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Survivor {
    /// The path of the file.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column at which the edit starts, counted from 1.
    pub column: usize,
    /// The rule that the edit is in, or else the declaration.
    pub rule: String,
    /// The condition, the statement or the line as it stands.
    pub original: String,
    /// The same with the edit made. It is empty if all of it is taken out.
    pub edited: String,
    /// A game in which a test could notice it. Without one, it may well mean the same as the original.
    pub replay: Option<Replay>,
    /// A step with which a test would notice the edit at the end of that game. There is none where
    /// playing the moves is enough.
    pub step: Option<String>,
}

/// Makes small edits to the rules of some tested files, to find those that no test notices.
///
/// It edits those files, and any that they use which are not bundled. It runs the tests of them all.
#[must_use]
pub struct MutantSearch {
    files: Arc<dyn Files>,
    compares_transcripts: bool,
}

impl fmt::Debug for MutantSearch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("MutantSearch")
            .finish_non_exhaustive()
    }
}

/// The tests of one file, as they go under the real rules.
struct PassedSuite {
    suite: TestSuite,
    transcripts: Vec<String>,
}

/// A game, and the edits to those of its files that no other game has been given.
struct EditedGame {
    game: Game,
    files: Vec<FileId>,
    edits: Vec<Edit>,
}

#[derive(Clone, Copy, PartialEq)]
enum MutantFate {
    DoesNotCompile,
    Killed,
    Survives,
}

impl MutantSearch {
    /// A search that looks in `files` before the bundled ones.
    pub fn new(files: impl Files + 'static) -> MutantSearch {
        MutantSearch {
            files: Arc::new(files),
            compares_transcripts: false,
        }
    }

    /// Has a test notice an edit whenever its transcript changes, as it would with snapshots.
    pub fn comparing_transcripts(mut self) -> MutantSearch {
        self.compares_transcripts = true;
        self
    }

    /// Runs the tests of the files with those names on each edit. They must pass without any.
    ///
    /// `progress` is called once for each edit, with the number of them all.
    pub fn run(
        &self,
        names: &[String],
        cancel: &Cancel,
        progress: impl Fn(usize) + Sync,
    ) -> Result<MutationReport, Error> {
        let mut suites = Vec::new();
        for name in names {
            Error::unless_cancelled(cancel)?;
            suites.push(self.passed_suite(name)?);
        }
        // A used file's tests may be played in a larger game, which is not to be edited.
        let games = edited_games(&suites);
        for name in used_files_with_tests(&suites) {
            Error::unless_cancelled(cancel)?;
            suites.push(self.passed_suite(&name)?);
        }
        let total = games.iter().map(|game| game.edits.len()).sum();

        let mut report = MutationReport::default();
        for EditedGame { game, files, edits } in games {
            let fate_of = |edit| {
                progress(total);
                self.fate_of(edit, &game, &suites, cancel)
            };
            let fates: Vec<MutantFate> = edits.par_iter().map(fate_of).collect();
            Error::unless_cancelled(cancel)?;

            let mut surviving = Vec::new();
            for (edit, fate) in edits.into_iter().zip(fates) {
                report.tried += usize::from(fate != MutantFate::DoesNotCompile);
                if fate == MutantFate::Survives {
                    surviving.push(edit);
                }
            }
            report
                .survivors
                .extend(survivors(&game, &files, &surviving, cancel)?);
        }
        report
            .survivors
            .sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Ok(report)
    }

    fn passed_suite(&self, name: &str) -> Result<PassedSuite, Error> {
        let mut suite = TestSuite::load(Recipe::new(Setup::new(name), self.files.clone()))?;
        let mut transcripts = Vec::new();
        for test in &suite.set.clone().tests {
            let result = suite.run(test, None);
            if let Some(error) = result.failure {
                return Err(error);
            }
            transcripts.push(result.transcript);
        }
        Ok(PassedSuite { suite, transcripts })
    }

    fn fate_of(
        &self,
        edit: &Edit,
        game: &Game,
        suites: &[PassedSuite],
        cancel: &Cancel,
    ) -> MutantFate {
        let set = &game.build().set;
        let edited = edit.applied_to(&game.build().recipe, set);
        if cancel.is_cancelled() || edited.is_none_or(|recipe| recipe.build().is_err()) {
            return MutantFate::DoesNotCompile;
        }

        // A file's own tests are the likeliest to notice.
        let path = &set.sources.get(edit.span.file).name;
        let mut in_order: Vec<&PassedSuite> = suites.iter().collect();
        in_order.sort_by_key(|passed| own_path(&passed.suite.set) != Some(path));
        for passed in in_order {
            if !passed.transcripts.is_empty()
                && let Some(recipe) = edit.applied_to(&passed.suite.recipe, set)
                && self.notices(passed, recipe, cancel)
            {
                return MutantFate::Killed;
            }
        }
        MutantFate::Survives
    }

    /// Whether any test of a suite goes otherwise under an edited recipe.
    fn notices(&self, passed: &PassedSuite, edited: Recipe, cancel: &Cancel) -> bool {
        let Ok(mut suite) = TestSuite::load(edited) else {
            return true;
        };
        for (test, transcript) in suite.set.clone().tests.iter().zip(&passed.transcripts) {
            let result = suite.run(test, None);
            let has_changed = self.compares_transcripts && result.transcript != *transcript;
            if result.failure.is_some() || has_changed || cancel.is_cancelled() {
                return true;
            }
        }
        false
    }
}

fn own_path(set: &RuleSet) -> Option<&String> {
    Some(&set.sources.get(set.file?).name)
}

/// The author's other files that the tested ones use. They are edited, so their tests count too.
fn used_files_with_tests(suites: &[PassedSuite]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for set in suites.iter().map(|passed| &passed.suite.set) {
        for file in set.sources.files() {
            if !set.is_bundled(file) && !tests_in(file, &set.sources).is_empty() {
                names.insert(set.sources.get(file).name.clone());
            }
        }
    }
    for tested in suites
        .iter()
        .filter_map(|passed| own_path(&passed.suite.set))
    {
        names.remove(tested);
    }
    names
}

/// Shares the files out among the games. Each is edited in the game that it is a part of, or else
/// as a game by itself, or else in any that uses it.
fn edited_games(suites: &[PassedSuite]) -> Vec<EditedGame> {
    let tested: Vec<&String> = suites
        .iter()
        .filter_map(|passed| own_path(&passed.suite.set))
        .collect();
    let mut games = Vec::new();
    for passed in suites {
        if let Ok(game) = passed.suite.recipe.clone().start() {
            games.push(EditedGame {
                game,
                files: Vec::new(),
                edits: Vec::new(),
            });
        }
    }

    let mut taken: Vec<String> = Vec::new();
    for claims in [parts_of_whole_game, own_file, every_file] {
        for edited in &mut games {
            let set = &edited.game.build().set;
            for file in claims(set) {
                let path = &set.sources.get(file).name;
                let is_authors = !set.is_bundled(file) || tested.contains(&path);
                if is_authors && !taken.contains(path) {
                    taken.push(path.clone());
                    edited.files.push(file);
                }
            }
        }
    }
    for edited in &mut games {
        edited.edits = edits_to(edited.game.build(), &edited.files);
    }
    games
}

fn parts_of_whole_game(set: &RuleSet) -> Vec<FileId> {
    let mut files = set.own_files();
    files.retain(|&file| set.file == Some(file) || set.is_part(file));
    if set.file.is_some_and(|file| set.is_game(file)) {
        files
    } else {
        Vec::new()
    }
}

fn own_file(set: &RuleSet) -> Vec<FileId> {
    Vec::from_iter(set.file)
}

fn every_file(set: &RuleSet) -> Vec<FileId> {
    set.sources.files().collect()
}

/// Describes the edits that have survived, and looks for a game that each of them changes.
fn survivors(
    game: &Game,
    files: &[FileId],
    edits: &[Edit],
    cancel: &Cancel,
) -> Result<Vec<Survivor>, Error> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    let references = References::explore(game, files, cancel)?;
    let kills = references.kills(edits, cancel, &|| {})?;

    let survivor = |(edit, kills): (&Edit, Option<Vec<Kill>>)| {
        let shortest = kills.into_iter().flatten().min_by_key(|kill| kill.acts);
        let shown = shortest.and_then(|kill| how_it_shows(edit, kill, &references, cancel));
        let (replay, step) = shown.unzip();
        let source = game.build().set.sources.get(edit.span.file);
        let (line, column) = source.position(edit.span.start);
        let (original, edited) = before_and_after(edit, &game.build().set);
        Survivor {
            file: source.name.clone(),
            line,
            column,
            rule: edit.owner.name.clone(),
            original,
            edited,
            replay,
            step: step.flatten(),
        }
    };
    let survivors = edits.par_iter().zip(kills).map(survivor).collect();
    Error::unless_cancelled(cancel)?;
    Ok(survivors)
}

fn before_and_after(edit: &Edit, set: &RuleSet) -> (String, String) {
    let text = |span| set.sources.text(span);
    if edit.point == EditPoint::Order {
        let earlier = text(edit.subject);
        let later = &edit.owner.name;
        return (
            format!("rule {earlier} … rule {later}"),
            format!("rule {later} … rule {earlier}"),
        );
    }
    let start = edit.subject.start.min(edit.span.start);
    let end = edit.subject.end.max(edit.span.end);
    let whole = Span {
        start,
        end,
        ..edit.span
    };
    let before = text(Span {
        end: edit.span.start,
        ..whole
    });
    let after = text(Span {
        start: edit.span.end,
        ..whole
    });

    (
        in_brief(before, text(edit.span), after),
        in_brief(before, &printable(&edit.replacement), after),
    )
}

/// Some code on one line, with only the nearest words on either side of it.
fn in_brief(before: &str, code: &str, after: &str) -> String {
    let mut spaces = before.match_indices(' ').map(|(index, _)| index);
    let start = spaces.find(|&index| before.len() - index <= QUOTED_AROUND);
    let before = match start {
        Some(start) if before.len() > QUOTED_AROUND => format!("…{}", &before[start..]),
        _ => before.into(),
    };
    let mut spaces = after.match_indices(' ').map(|(index, _)| index);
    let after = match spaces.find(|&index| index >= QUOTED_AROUND) {
        Some(end) => format!("{} …", &after[..end]),
        None => after.into(),
    };
    on_one_line(&format!("{before}{code}{after}"))
}

/// A short game that an edit changes, and the step that tells the difference at its end.
fn how_it_shows(
    edit: &Edit,
    kill: Kill,
    references: &References,
    cancel: &Cancel,
) -> Option<(Replay, Option<String>)> {
    let start = &references.starts[kill.start];
    let mut record = start.games[kill.game].record.clone();
    record.acts.truncate(kill.acts);

    let mut real = Playback::new(start.game.driver.clone());
    let mut step = None;
    if let Ok(mutant) = references.mutant(edit, kill.start) {
        let mut contest = Contest {
            real,
            mutants: vec![Playback::new(mutant.driver)],
        };
        record = contest.shortened(record, SHORTENING_WORK, cancel);
        step = telling_fact(&mut contest, &record)?.map(|fact| fact.step());
        real = contest.real;
    }

    real.reference(&record)?;
    if start.test.is_none() && !real.driver.engine.has_used_chance() {
        record.seed = 0;
    }
    let mut replay = replay_of(&start.game, &record);
    replay.test = start.test.as_ref().map(|test| test.name.clone());
    Some((replay, step))
}

/// What a test would have to expect, which is nothing if the mutant cannot make the moves. There is
/// no answer if no test can say what differs.
fn telling_fact(contest: &mut Contest, record: &Record) -> Option<Option<Fact>> {
    let game = contest.real.reference(record)?;
    let mutant = contest.mutants.first_mut()?;
    let acts = mutant.parting_from(&game, &contest.real.driver)?;
    if mutant.driver.record.acts.len() < acts {
        return Some(None);
    }
    let real = NamedPosition::of(&mut contest.real.driver).ok()?;
    let Ok(other) = NamedPosition::of(&mut mutant.driver) else {
        return Some(None);
    };
    real.facts_against(&other).into_iter().next().map(Some)
}
