//! Games that nobody wrote, in which every way of finding out what the rules say must give the same answer.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run, or another.

use std::collections::BTreeSet;

use proptest::prelude::{ProptestConfig, prop_assume, proptest};
use proptest::test_runner::RngSeed;

use super::{grammar, modes};
use crate::analysis::perft;
use crate::compile::{Purpose, StateArray};
use crate::game::{Deed, Game, Runner, Setup, View};
use crate::link::{Files, RuleFile};
use crate::model::{Type, Word};
use crate::vm::{Engine, FaultKind, Move, Rng, RunResult, SetAddress, WordAddress};

const STEPS: usize = 30;
const WALKED_MOVES: usize = 1000;

struct OneFile(String);

impl Files for OneFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        if name == "generated" {
            Ok(Some(RuleFile::new("generated.rules", &self.0)))
        } else {
            Ok(None)
        }
    }
}

/// A game, and a machine of each other kind that keeps step with it.
struct Trial {
    game: Game,
    runners: Vec<Runner>,
    rng: Rng,
}

fn values(engine: &Engine, array: &StateArray) -> String {
    let components = &engine.program().components;
    if array.is_packed {
        return format!(
            "{:?}",
            Vec::from_iter(engine.set(SetAddress(array.address)).members())
        );
    }
    let value = |index| match array.ty {
        Type::Set(_) => format!(
            "{:?}",
            Vec::from_iter(engine.set(SetAddress(array.address).at(index)).members())
        ),
        ty => engine.heap().show(
            components,
            ty,
            engine.word(WordAddress(array.address).at(index)),
        ),
    };
    Vec::from_iter((0..array.length(components) as Word).map(value)).join(", ")
}

/// The board, the zones, and the game's own variables.
fn table(engine: &Engine, arrays: &[StateArray]) -> Vec<String> {
    let program = engine.program();
    let mut lines = vec![format!(
        "{:?}, turn {}",
        engine.status(),
        engine.word(program.layout.turn)
    )];
    for cell in program.components.board.cells() {
        let piece = engine.word(program.layout.occupant.at(cell.word()));
        lines.push(format!(
            "{piece} of kind {}",
            engine.word(program.layout.kind_of.at(piece))
        ));
    }
    for zone in 0..program.components.zones.len() {
        lines.push(format!("zone {zone}: {:?}", engine.stacked(zone as Word)));
    }
    for array in arrays.iter().filter(|array| array.name.contains("v_")) {
        lines.push(format!("{}: {}", array.name, values(engine, array)));
    }
    assert!(lines.iter().any(|line| line.contains("v_list")));
    lines
}

fn listed(runner: &mut Runner) -> RunResult<Vec<Move>> {
    let mut moves = Vec::new();
    runner.engine.moves(&mut moves)?;
    Ok(moves)
}

impl Trial {
    fn new(game: Game, rng: Rng) -> Trial {
        let mut trial = Trial {
            game,
            runners: Vec::new(),
            rng,
        };
        trial.catch_up();
        trial
    }

    fn catch_up(&mut self) {
        self.runners = modes(&self.game)
            .map(|mode| self.game.runner(mode).unwrap())
            .into();
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options
            .get(self.rng.roll(options.len().max(1) as u32) as usize)
            .cloned()
    }

    fn view(&mut self) -> View {
        self.game.view(None).unwrap()
    }

    fn step(&mut self) {
        match self.rng.roll(16) {
            _ if self.game.wants_rule() => self.change_rules(),
            0 => self.change_rules(),
            1 => self.make_an_aside(),
            2 => self.undo_a_move(),
            3 => self.count_moves(),
            _ => self.make_a_move(),
        }
        self.compare_machines();
    }

    fn compare_machines(&mut self) {
        let expected = table(&self.game.engine, &self.game.build.compiled.arrays);
        let legal = BTreeSet::from_iter(self.game.legal.iter().copied());
        assert_eq!(legal.len(), self.game.legal.len(), "a move is listed twice");
        for (at, runner) in self.runners.iter_mut().enumerate() {
            let mut moves = listed(runner).unwrap();
            moves.sort_unstable();
            assert_eq!(
                moves,
                Vec::from_iter(legal.iter().copied()),
                "the moves of machine {at}"
            );
            assert_eq!(
                runner.engine.count_moves().unwrap(),
                legal.len(),
                "the count of machine {at}"
            );
            let picked = runner.engine.pick(&mut self.rng).unwrap();
            assert!(
                picked.map_or(legal.is_empty(), |picked| legal.contains(&picked)),
                "the pick of machine {at}"
            );
            for (found, expected) in table(&runner.engine, &runner.compiled.arrays)
                .iter()
                .zip(&expected)
            {
                assert_eq!(found, expected, "the table of machine {at}");
            }
        }
        self.compare_verdicts();
    }

    /// Of all that can be attempted, the listed moves are accepted, and no others but their lookalikes.
    fn compare_verdicts(&mut self) {
        if self.game.engine.question().is_some() {
            return;
        }
        let Some(seat) = self.game.decider() else {
            return;
        };
        let Some(runner) = self
            .runners
            .iter_mut()
            .find(|runner| runner.compiled.host.attempts.is_some())
        else {
            return;
        };
        // Working out a forbidden move may meet a fault that no legal one does.
        let Ok(attempts) = runner.offered(seat, runner.compiled.host.attempts) else {
            return runner.replay(&self.game.record).unwrap();
        };
        let mut accepted = BTreeSet::new();
        for attempt in attempts {
            let is_aside = runner
                .act(seat, Deed::Legal, attempt)
                .is_aside(&runner.build.rules);
            if !is_aside && runner.judge(seat, &attempt, drop).unwrap() == Some(Deed::Legal) {
                accepted.insert(self.game.spell(&attempt));
            }
        }
        assert_eq!(
            accepted,
            BTreeSet::from_iter(self.game.moves()),
            "accepted and listed"
        );
    }

    /// Plays a line, and says whether it was played. One that is not played must change nothing.
    fn play(&mut self, line: &str) -> bool {
        println!("{line}");
        let before = self.view();
        let Err(error) = self.game.play(line) else {
            return true;
        };
        println!("  // {error}");
        assert_eq!(self.view(), before, "after a refusal or a fault");
        false
    }

    fn make_a_move(&mut self) {
        let Some(chosen) = self.pick(&self.game.legal.clone()) else {
            return;
        };
        let seat = self.game.decider().unwrap();
        let is_played = self.play(&self.game.spell(&chosen));
        let record = &self.game.record;
        self.runners.retain_mut(|runner| {
            let act = runner.act(seat, Deed::Legal, chosen);
            let outcome = runner.perform(act).and_then(|()| listed(runner));
            // The limit on work counts instructions, so a slower program may pass it where the game does not.
            if is_played
                && outcome
                    .as_ref()
                    .is_err_and(|fault| fault.kind == FaultKind::Endless)
            {
                return false;
            }
            assert_eq!(
                outcome.is_ok(),
                is_played,
                "{:?}: {outcome:?}",
                runner.compiled.purpose
            );
            if !is_played {
                runner.replay(record).unwrap();
            }
            true
        });
    }

    fn make_an_aside(&mut self) {
        let asides = self.view().asides;
        if self.pick(&asides).is_some_and(|aside| self.play(&aside)) {
            self.catch_up();
        }
    }

    fn change_rules(&mut self) {
        let typed = grammar::write("typed", &mut self.rng);
        if self.play(&typed) {
            self.catch_up();
        }
    }

    fn undo_a_move(&mut self) {
        let before = self.view();
        if self
            .pick(&before.moves)
            .is_some_and(|chosen| self.play(&chosen))
        {
            println!(":undo");
            assert!(self.game.undo().unwrap());
            assert_eq!(self.view(), before, "after an undo");
        }
    }

    /// Perft counts whole turns. A fault on the way, or turns that go on and on, leave nothing to compare.
    fn count_moves(&mut self) {
        let mut runner = self.game.runner(Purpose::Tracing).unwrap();
        let mut budget = WALKED_MOVES;
        let mut walked = BTreeSet::new();
        for first in &self.game.legal {
            let Some(count) = turns_after(&mut runner, first, 2, &mut budget) else {
                return;
            };
            walked.insert((self.game.spell(first), count));
        }
        assert_eq!(
            BTreeSet::from_iter(perft(&self.game, 2).unwrap()),
            walked,
            "perft"
        );
    }

    fn save_and_load(&mut self) {
        let saved = self.game.save().unwrap();
        let mut loaded = Game::load(&saved).unwrap();
        assert_eq!(loaded.view(None).unwrap(), self.view(), "after loading");
        assert_eq!(loaded.save().unwrap(), saved);
    }
}

fn turns_after(
    runner: &mut Runner,
    chosen: &Move,
    turns: usize,
    budget: &mut usize,
) -> Option<u64> {
    *budget = budget.checked_sub(1)?;
    let before = runner.state();
    runner.engine.play(chosen).ok()?;
    let count = match turns - usize::from(!runner.is_mid_turn()) {
        0 => 1,
        left => listed(runner)
            .ok()?
            .iter()
            .map(|next| turns_after(runner, next, left, budget))
            .sum::<Option<u64>>()?,
    };
    runner.engine.restore(&before);
    Some(count)
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases: 40,
        max_shrink_iters: 0,
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    /// A failure prints the game and the lines that were played, which `houserules play --seed 0` plays again.
    #[test]
    fn every_path_agrees(seed: u64) {
        let mut rng = Rng::for_bots(seed);
        let text = grammar::write("game", &mut rng);
        println!("// ---- {seed}\n{text}");
        let started = Setup::new("generated").seed(0).start_with(OneFile(text));
        // The grammar knows types and scopes, but not what would meet a fault in the deal, or an `afterwards` that leads to chance.
        prop_assume!(started.as_ref().inspect_err(|error| println!("// {}", error.report())).is_ok());

        let mut trial = Trial::new(started?, rng);
        for _ in 0..STEPS {
            if !trial.game.is_over() {
                trial.step();
            }
        }
        trial.save_and_load();
    }
}
