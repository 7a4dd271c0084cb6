//! Tries one ploy, sees what comes of it, and puts the game back.

use crate::bots::{Greedy, Savepoint, score_for};
use crate::compile::Note;
use crate::game::{Act, Deed, Driver};
use crate::model::{FileId, Site, Type};
use crate::vm::{Rng, RunResult, Status};

/// A ploy is followed through so many questions, which is one for each seat of a large table.
const MOST_ANSWERS: usize = 8;

/// What would come of a ploy.
pub struct PloyTrial {
    pub act: Act,
    /// How much better its player would stand, by the greedy bot's score.
    pub gain: i64,
    /// Whether it would run a judged hook or aside.
    pub has_run_judged_code: bool,
    /// Whether a judged hook would change a variable, which may be a cost that no score shows.
    pub has_judged_write: bool,
    /// The texts that the rules would compare with anything.
    pub compared_texts: Vec<String>,
}

/// Tries a ploy. One that meets a fault is given the greatest gain, so that it is then really made
/// and the fault is reported.
pub fn try_ploy(driver: &mut Driver, act: Act, judged: &[FileId], rng: &mut Rng) -> PloyTrial {
    let before = Savepoint::of(&driver.engine);
    let mut trial = PloyTrial {
        act,
        gain: 0,
        has_run_judged_code: false,
        has_judged_write: false,
        compared_texts: Vec::new(),
    };
    trial.gain = trial.run(driver, judged, rng).unwrap_or(i64::MAX);
    before.restore(&mut driver.engine);
    trial
}

impl PloyTrial {
    fn run(&mut self, driver: &mut Driver, judged: &[FileId], rng: &mut Rng) -> RunResult<i64> {
        let seat = self.act.seat;
        let round = driver.round();
        let score_before = score_for(driver, seat, round)?;

        // A player does not know how the next die will fall.
        driver.engine.chance().state.rng = Rng::for_game(rng.seed());
        driver.engine.trace().clear();
        driver.imagine(&self.act)?;
        self.hear(driver, judged);

        let mut greedy = Greedy::default();
        for _ in 0..MOST_ANSWERS {
            if driver.engine.status() != Status::Asking {
                break;
            }
            let Some(asked) = driver.decider() else {
                break;
            };
            let mut answer = driver.advised_answer();
            if answer.is_none() {
                answer = greedy.choose(driver, rng)?;
            }
            let Some(answer) = answer else {
                break;
            };
            driver.imagine(&driver.act(asked, Deed::Legal, answer))?;
            self.hear(driver, judged);
        }
        Ok(score_for(driver, seat, round)? - score_before)
    }

    fn hear(&mut self, driver: &mut Driver, judged: &[FileId]) {
        let compiled = driver.compiled.clone();
        let is_judged = |site: &Site| judged.contains(&site.span.file);
        let mut running = Vec::new();
        driver.hear(|note, values, heap| match note {
            Note::Enter(site) => {
                self.has_run_judged_code |= is_judged(&site);
                running.push(site);
            }
            Note::Leave => {
                running.pop();
            }
            Note::Wrote { site, .. } => {
                self.has_judged_write |= is_judged(&site) || running.iter().any(is_judged);
            }
            Note::Compared => {
                for value in values {
                    let text = heap.show(&compiled.program.components, Type::TEXT, value.word());
                    self.compared_texts.push(text);
                }
            }
            _ => {}
        });
    }
}
