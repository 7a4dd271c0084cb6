//! Runs the steps of one test: moves, `refuse`, `expect` and `given`.

use std::collections::HashSet;

use crate::game::words::{Narrator, Plain, picture};
use crate::game::{Detail, Error, Game, LogMark, Refusal, Viewer, list_moves, run_probe};
use crate::model::{Problem, Span, counted, on_one_line};
use crate::syntax::{ExpectedMoves, TestRefusal, TestStep};
use crate::types::{CheckedProbe, ExpectedPart};
use crate::vm::TraceItem;

/// Runs steps until one fails. The transcript ends with the position, whether or not one did.
pub fn run_steps(
    game: &mut Game,
    steps: &[TestStep],
    transcript: &mut String,
) -> Result<(), Error> {
    let mut test = RunningTest {
        transcript,
        // Of the set-up, which is the first entry, only the warnings are written.
        written: game.log_mark(),
        game,
        probes_run: 0,
        is_ended_by_given: false,
    };
    test.write_opening_warnings();
    let outcome = test.run_until_failure(steps);

    test.write_final_position()?;
    outcome
}

/// A test whose game has started.
struct RunningTest<'t> {
    game: &'t mut Game,
    transcript: &'t mut String,
    /// How much of the game's log is in the transcript.
    written: LogMark,
    /// Each `expect` and `given` has a probe, and they are numbered in the order of the steps.
    probes_run: usize,
    /// Whether it was a `given` that ended the game.
    is_ended_by_given: bool,
}

impl RunningTest<'_> {
    fn run_until_failure(&mut self, steps: &[TestStep]) -> Result<(), Error> {
        for step in steps {
            // Set for each step, since one that adds a rule starts another game.
            self.game.surveys_each_move = true;
            self.game.survey_movement();
            let outcome = self.run_step(step);
            self.write_new_entries();
            outcome?;
        }
        Ok(())
    }

    fn run_step(&mut self, step: &TestStep) -> Result<(), Error> {
        match step {
            TestStep::Moves(moves) => {
                let played = self.game.play(&moves.text);
                played.map_err(|error| self.locate(error, moves.span))
            }
            TestStep::Refuse(expected) => self.check_refusal(expected),
            TestStep::ExpectMoves(expected, span) => {
                let line = self
                    .game
                    .build()
                    .set
                    .sources
                    .text(*span)
                    .trim_end()
                    .to_string();
                self.write_line(&line);
                self.check_moves(expected, *span)
            }
            TestStep::Given(statement) => {
                self.write_source("given", statement.whole);
                let probe = self.next_probe();
                let entry = self.game.driver.compiled.host.probes[probe];
                let was_over = self.game.is_over();
                self.game.run_statement(entry)?;
                self.is_ended_by_given |= !was_over && self.game.is_over();
                Ok(())
            }
            TestStep::Expect(condition) => {
                self.write_source("expect", condition.span);
                self.check_expectation()
            }
        }
    }

    fn next_probe(&mut self) -> usize {
        let probe = self.probes_run;
        self.probes_run += 1;
        probe
    }

    /// The probe gives nothing if the condition holds. Otherwise it gives the index of the part
    /// that fails, and for a comparison the value of one side.
    fn check_expectation(&mut self) -> Result<(), Error> {
        let probe = self.next_probe();
        let values = run_probe(&mut self.game.driver, probe, None, None)?;
        let Some(index) = values.first() else {
            return Ok(());
        };
        let build = self.game.build();
        let CheckedProbe::Condition(_, parts) = &build.rules.probes[probe] else {
            debug_assert!(false, "an expectation is checked as a condition");
            return Ok(());
        };

        let part = &parts[index.word() as usize];
        let message = if parts.len() == 1 {
            "this expectation does not hold"
        } else {
            "this part of the expectation does not hold"
        };
        let hint = self.describe_compared_value(part, &values);
        Err(build.error(Problem::at(part.span, message).maybe_hint(hint)))
    }

    fn describe_compared_value(&self, part: &ExpectedPart, values: &[TraceItem]) -> Option<String> {
        let (span, term) = part.operand.as_ref()?;
        let value = self.game.describer().value(term.ty, values.get(1)?);
        let value = self.game.narrator().value(&value);
        let operand = self.game.build().set.sources.text(*span);
        Some(format!("`{operand}` is {value}"))
    }

    fn check_moves(&mut self, expected: &ExpectedMoves, span: Span) -> Result<(), Error> {
        let listed = self.game.driver.peek(None, None, |driver| {
            list_moves(driver)?;
            Ok(driver.engine.has_listed_a_sample())
        });
        if listed.result.unwrap_or(false) {
            let problem = Problem::at(span, "there are too many moves here to list or count");
            let hint = "play one that should be legal, or `refuse` one that should not";
            return Err(self.game.build().error(problem.hint(hint)));
        }
        let legal = self.game.moves();
        let message = match expected {
            ExpectedMoves::Count(count) if *count == legal.len() => return Ok(()),
            ExpectedMoves::Count(count) => {
                let verb = if legal.len() == 1 { "is" } else { "are" };
                format!(
                    "there {verb} {}, and not {count}",
                    counted(legal.len(), "legal move")
                )
            }
            ExpectedMoves::List(listed) => {
                if let Some(text) = first_missing(listed, &legal) {
                    format!("`{text}` is not among the legal moves")
                } else if let Some(text) = first_missing(&legal, listed) {
                    format!("`{text}` is legal too")
                } else {
                    return Ok(());
                }
            }
        };
        let mut problem = Problem::at(span, message);
        if !legal.is_empty() {
            problem = problem.hint(format!("they are: {}", legal.join("; ")));
        }
        Err(self.game.build().error(problem))
    }

    fn check_refusal(&mut self, expected: &TestRefusal) -> Result<(), Error> {
        let attempt = &expected.attempt;
        let span = expected.span;
        let Err(refusal) = self.game.play(attempt) else {
            let problem = Problem::at(span, format!("`{attempt}` was allowed"));
            return Err(self.game.build().error(problem));
        };
        // A fault or a slip of the pen is refused too, and must not pass for the rules at work.
        let is_unreadable = matches!(refusal.refusal(), Some(Refusal::NotAMove { .. }));
        if points_at_rules(&refusal) || is_unreadable {
            return Err(self.locate(refusal, span));
        }
        self.write_line(&format!("refuse {attempt}: {refusal}"));

        if let Some(rule) = expected.rule.as_deref()
            && refusal.rule() != Some(rule)
        {
            let message = format!("`{attempt}` was refused, but not by `{rule}`");
            let problem = Problem::at(span, message).hint(refusal.to_string());
            return Err(self.game.build().error(problem));
        }
        Ok(())
    }

    /// An error in the rules points at the rules. Any other is made to point at the test's line.
    fn locate(&self, error: Error, line: Span) -> Error {
        if points_at_rules(&error) {
            return error;
        }
        let Problem { message, hint, .. } = error.first();
        let mut problem = Problem::at(line, message.clone()).maybe_hint(hint.clone());
        if self.is_ended_by_given {
            problem = problem.hint(
                "a `given` has ended it, perhaps by leaving the player on turn with no move: \
                give the new things before you take the old ones away",
            );
        }
        self.game.build().error(problem)
    }

    fn write_opening_warnings(&mut self) {
        for text in self.game.opening_warnings.clone() {
            self.write_line(&format!("warning: {text}"));
        }
    }

    fn write_source(&mut self, keyword: &str, span: Span) {
        // A snapshot stays the same when a long line is broken.
        let source = on_one_line(self.game.build().set.sources.text(span));
        self.write_line(&format!("{keyword} {source}"));
    }

    /// Writes what has happened in the game since this was last called.
    fn write_new_entries(&mut self) {
        let narrator = self.game.narrator();
        for entry in self.game.log_since(self.written, Viewer::All) {
            for line in narrator.transcript(&entry, Detail::Test) {
                self.write_line(&line);
            }
        }
        self.written = self.game.log_mark();
    }

    fn write_final_position(&mut self) -> Result<(), Error> {
        let view = self.game.seat_view(Viewer::All)?;
        self.write_line("");
        for line in picture(&view, &Narrator::of_view(&view), &Plain).lines() {
            self.write_line(line);
        }
        if let Some(winners) = &view.winners {
            self.write_line(&self.game.narrator().result(winners));
        }
        Ok(())
    }

    fn write_line(&mut self, line: &str) {
        let indented = format!("  {line}");
        self.transcript.push_str(indented.trim_end());
        self.transcript.push('\n');
    }
}

fn points_at_rules(error: &Error) -> bool {
    !error.first().marks.is_empty()
}

/// The first of some moves that is not among some others, in any letter case.
fn first_missing<'m>(moves: &'m [String], others: &[String]) -> Option<&'m String> {
    let others: HashSet<String> = others.iter().map(|text| text.to_lowercase()).collect();
    moves
        .iter()
        .find(|text| !others.contains(&text.to_lowercase()))
}
