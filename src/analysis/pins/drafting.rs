//! Makes a test of a chosen game: shortens it, gives it expectations, and sees that it passes.

use super::selection::ChosenGame;
use super::writing::{PinnedTest, TestLine, title_for};

use crate::analysis::mutation::{
    Contest, Edit, EditPoint, Fact, NamedPosition, Playback, ReferenceGame, References,
};
use crate::analysis::replays::line_for;
use crate::analysis::test_blocks::play_script;
use crate::analysis::trials::dealt;
use crate::game::{Deed, Game};
use crate::model::{Cancel, single_spaced};

/// The work that one game may take to shorten, in instructions.
const SHORTENING_WORK: u64 = 60_000_000;
/// A test ends by saying at most so much of what its last move has changed.
const MOST_CLOSING_CHANGES: usize = 3;

pub fn draft(
    chosen: &ChosenGame,
    references: &References,
    edits: &[Edit],
    cancel: &Cancel,
) -> Option<PinnedTest> {
    let start = &references.starts[chosen.start];
    let mut contest = Contest {
        real: Playback::new(start.game.driver.clone()),
        mutants: Vec::new(),
    };
    for &edit in &chosen.edits {
        // One that cannot be set up fails the test with no help.
        if !cancel.is_cancelled()
            && let Ok(mutant) = references.mutant(&edits[edit], chosen.start)
        {
            contest.mutants.push(Playback::new(mutant.driver));
        }
    }

    let mut record = start.games[chosen.game].record.clone();
    record.acts.truncate(chosen.acts);
    let record = contest.shortened(record, SHORTENING_WORK, cancel);
    let game = contest.real.reference(&record)?;
    let (played, positions) = play_out(&start.game, &game)?;
    let (facts, untold) = facts_for(&mut contest, &game, &positions);

    let has_used_chance = contest.real.driver.engine.has_used_chance();
    let mut lines = settings(
        references,
        chosen.start,
        has_used_chance.then_some(record.seed),
    );
    let mut played = played.into_iter();
    for facts in facts {
        lines.extend(facts.into_iter().map(TestLine::Fact));
        lines.extend(played.next());
    }
    let dropped = drop_failing_facts(&references.starts[0].game, &mut lines)?;

    let founder = chosen.edits.first().map(|&edit| &edits[edit]);
    let mut also_pinned = Vec::new();
    for &edit in &chosen.edits {
        let name = &edits[edit].owner.name;
        if founder.is_some_and(|it| it.owner.name != *name)
            && !also_pinned.contains(name)
            && edits[edit].point != EditPoint::Order
        {
            also_pinned.push(name.clone());
        }
    }
    Some(PinnedTest {
        also_pinned,
        title: title_for(founder, &start.game.build().set.sources),
        sentence: founder
            .map(|edit| single_spaced(&edit.owner.sentence))
            .unwrap_or_default(),
        place: founder.map(|edit| edit.subject),
        lines,
        kills: chosen.edits.len().saturating_sub(untold + dropped),
    })
}

/// Plays a game as a test would. Gives the line of each act, and the position before each act and
/// after the last.
fn play_out(
    start: &Game,
    reference: &ReferenceGame,
) -> Option<(Vec<TestLine>, Vec<NamedPosition>)> {
    let mut game = dealt(start, reference.record.seed).ok()?;
    let mut lines = Vec::new();
    let mut positions = vec![
        game.driver
            .peek(None, None, NamedPosition::of)
            .result
            .ok()?,
    ];
    for act in &reference.record.acts {
        let act = game.driver.translated(act).ok()?;
        let text = line_for(&game, &act);
        let line = match act.deed {
            Deed::Legal if text.contains(": ") => TestLine::Alone(text),
            Deed::Legal => TestLine::Move(text),
            Deed::Forbidden(_) => TestLine::Alone(format!("refuse {text}")),
            Deed::NextRound => TestLine::Alone(text),
        };
        game.perform(act).ok()?;
        lines.push(line);
        let peeked = game.driver.peek(None, None, NamedPosition::of);
        positions.push(peeked.result.ok()?);
    }
    Some((lines, positions))
}

/// What to expect in each position, and how many mutants nothing could be found to tell from it.
fn facts_for(
    contest: &mut Contest,
    game: &ReferenceGame,
    positions: &[NamedPosition],
) -> (Vec<Vec<Fact>>, usize) {
    let mut facts: Vec<Vec<Fact>> = vec![Vec::new(); positions.len()];
    let last = positions.len() - 1;
    facts[last].extend(positions[last].summary());
    if let [.., before, after] = positions {
        let changes = after.changes_from(before).into_iter();
        facts[last].extend(changes.take(MOST_CLOSING_CHANGES).map(Fact::Holds));
    }

    let mut untold = 0;
    for mutant in &mut contest.mutants {
        let Some(acts) = mutant.parting_from(game, &contest.real.driver) else {
            untold += 1;
            continue;
        };
        // A mutant that refuses an act, or meets a fault, fails the test with no help.
        if mutant.driver.record.acts.len() < acts {
            continue;
        }
        let Ok(other) = NamedPosition::of(&mut mutant.driver) else {
            continue;
        };
        let mut telling = positions[acts].facts_against(&other);
        // An attempt that is punished would change the rest of the game.
        if acts < last && contest.real.driver.build.punishes_attempts() {
            telling.retain(|fact| !matches!(fact, Fact::Refused(_)));
        }
        if telling.iter().any(|fact| facts[acts].contains(fact)) {
            continue;
        }
        match telling.into_iter().next() {
            Some(fact) => facts[acts].push(fact),
            None => untold += 1,
        }
    }
    for facts in &mut facts {
        tidy(facts);
    }
    (facts, untold)
}

/// Puts conditions first, and drops a count of moves that are also listed.
fn tidy(facts: &mut Vec<Fact>) {
    if facts.iter().any(|fact| matches!(fact, Fact::MoveList(_))) {
        facts.retain(|fact| !matches!(fact, Fact::MoveCount(_)));
    }
    facts.sort_by_key(|fact| match fact {
        Fact::Holds(_) => 0,
        Fact::MoveCount(_) | Fact::MoveList(_) => 1,
        Fact::Refused(_) => 2,
    });
}

/// The lines that set the game up: as the user has asked, and as any test that it starts from does.
fn settings(references: &References, start: usize, seed: Option<u64>) -> Vec<TestLine> {
    let setup = &references.starts[0].game.build().recipe.setup;
    let mut lines = Vec::new();
    lines.extend(setup.players.map(|count| format!("players {count}")));
    lines.extend(
        setup
            .options
            .iter()
            .map(|(name, value)| format!("set {name}={value}")),
    );
    lines.extend(setup.stack.as_ref().map(|cards| format!("stack {cards}")));
    lines.extend(setup.fen.as_ref().map(|fen| format!("fen {fen}")));
    match &references.starts[start].test {
        // A test's games all have its own seed.
        Some(test) => lines.extend(test.opening.iter().cloned()),
        None => lines.extend(seed.map(|seed| format!("seed {seed}"))),
    }
    lines.dedup();
    lines.into_iter().map(TestLine::Alone).collect()
}

/// Runs the lines as a test, and takes out any fact that fails, as one may where the game has given
/// a word another meaning. Gives how many those were, unless something else has failed.
fn drop_failing_facts(usual: &Game, lines: &mut Vec<TestLine>) -> Option<usize> {
    let mut recipe = usual.build().recipe.clone();
    recipe.setup.stack = None;
    let mut dropped = 0;
    loop {
        let script: Vec<String> = lines.iter().map(TestLine::text).collect();
        let Err(failure) = play_script(&recipe, &script) else {
            return Some(dropped);
        };
        let line = failure.line?;
        if !matches!(lines.remove(line), TestLine::Fact(_)) {
            return None;
        }
        dropped += 1;
    }
}
