//! Whether rounds end, can be won, and are won by play and not by where one sits.

use super::Case;
use super::first_turn::instant_wins;
use super::sample::{LONG_ROUND, Round, Sample};
use super::shares::{Careful, SURE, Share, Stage};
use crate::analysis::explorer::{Explorer, Style};
use crate::game::Runner;
use crate::model::{Problem, Replay, Seat, Span, Type, Word, counted, grouped, limits, listed};
use crate::types::StoreId;

/// By what factor a share of the wins must have changed, and by how many standard errors: to be worth more games, to be
/// worth a warning, and to need no more games.
const SUSPECT: (f64, f64) = (1.1, 1.4);
const NOTICEABLE: (f64, f64) = (1.2, SURE);
const GLARING: (f64, f64) = (1.7, SURE);
/// Whatever makes play easier helps whoever starts, so their share must change by this much more.
const HEAD_START: f64 = 1.2;
/// How many times as long as before a round may get.
const DRAGGING: usize = 6;

fn is_unfinished(round: &Round) -> bool {
    round.victors.is_none()
}

fn is_walkover(round: &Round) -> bool {
    round.is_won() && !round.is_contested
}

/// `before` is always of first rounds, of which there are most.
fn is_hardly_won(now: Careful, before: Careful) -> bool {
    let (now, then) = (now.share(Round::is_won), before.share(Round::is_won));
    now.rate() < then.rate() / 4.0 && now.differs(then, SURE)
}

fn drags(now: Careful, before: Careful) -> bool {
    let (unfinished, then) = (now.share(is_unfinished), before.share(is_unfinished));
    unfinished.0 >= 3.0 && unfinished.rate() >= then.rate() + 0.1 && unfinished.differs(then, SURE)
        || unfinished.1 >= 10 && now.median_length() > DRAGGING * before.median_length().max(10)
}

/// The place that has gained most, or else lost most, if its share has moved that far.
fn tilt(now: Careful, before: Careful, (factor, errors): (f64, f64)) -> Option<usize> {
    let seats = now.0.runner.components().players.len();
    let change = |places: usize| {
        let (now, then, fair) = (
            now.wins_at(places),
            before.wins_at(places),
            1.0 / seats as f64,
        );
        let factor = if places == 0 {
            factor * HEAD_START
        } else {
            factor
        };
        let gains = now.rate()
            > (then.rate() * factor)
                .min(then.rate() + 0.2)
                .max(fair * (2.0 + factor) / 3.0);
        let loses = now.rate() * factor.powi(4) < then.rate().min(fair);
        ((gains || loses) && now.differs(then, errors)).then_some((
            gains,
            (now.rate() - then.rate()).abs(),
            places,
        ))
    };
    (0..seats)
        .filter_map(change)
        .max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        .map(|(.., places)| places)
}

fn when(stage: Stage) -> &'static str {
    if stage == Stage::Later {
        "after the first round, "
    } else {
        ""
    }
}

impl Case<'_> {
    /// The worst that there is to say.
    pub(super) fn balance(
        &self,
        sample: &mut Sample,
        before: Option<&mut Sample>,
    ) -> Option<Problem> {
        if let Some(problem) = self.instant(sample, before.as_deref()) {
            return Some(problem);
        }
        let Some(before) = before else {
            return self.endings(sample);
        };
        let stages = [Stage::First, Stage::Later];
        let found = stages.iter().find_map(|&stage| {
            self.hardly_won(Careful(sample, stage), Careful(before, Stage::First))
        });
        let found = found.or_else(|| {
            stages.iter().find_map(|&stage| {
                self.dragging(Careful(sample, stage), Careful(before, Stage::First))
            })
        });
        if found.is_some() {
            return found;
        }
        for _ in 0..6 {
            let [suspect, glaring] = [SUSPECT, GLARING].map(|bar| {
                tilt(
                    Careful(sample, Stage::First),
                    Careful(before, Stage::First),
                    bar,
                )
            });
            if suspect.is_none() || glaring.is_some() {
                break;
            }
            rayon::join(|| sample.play_carefully(), || before.play_carefully());
        }
        // What a winner has earned is no favour, unless it settles the next round too.
        let bars = [(Stage::First, NOTICEABLE), (Stage::Later, GLARING)];
        bars.into_iter().find_map(|(stage, bar)| {
            self.favour(Careful(sample, stage), Careful(before, Stage::First), bar)
        })
    }

    fn instant(&self, sample: &Sample, before: Option<&Sample>) -> Option<Problem> {
        let searched = |sample: &Sample| {
            instant_wins(&mut sample.runner.another(), &self.files, sample.series)
        };
        let walkovers = |sample, stage| {
            Some(Careful(sample, stage).share(is_walkover))
                .filter(|share| share.rate() >= 0.5 && share.1 >= 8)
        };
        let holds = |sample: &Sample| {
            let is_played = [Stage::First, Stage::Later]
                .into_iter()
                .map(|stage| Careful(sample, stage).share(is_walkover));
            is_played
                .into_iter()
                .any(|share| share.rate() >= 0.5 && share.1 >= 8)
                || searched(sample).0.rate() >= 0.5
        };
        let (share, stage, replay) = match searched(sample) {
            _ if self.game.seats().len() < 2 => return None,
            (share, Some(record)) if share.rate() >= 0.5 => {
                (share, Stage::First, self.replay(&record))
            }
            _ => {
                let (share, stage) = [Stage::First, Stage::Later]
                    .into_iter()
                    .find_map(|stage| Some((walkovers(sample, stage)?, stage)))?;
                (
                    share,
                    stage,
                    self.example(Careful(sample, stage), is_walkover, LONG_ROUND),
                )
            }
        };
        let how = if share.rate() < 1.0 {
            "can usually win"
        } else {
            "always wins"
        };
        let evidence = if share.1 > 1 {
            format!(" (in {share})")
        } else {
            String::new()
        };
        let what = format!(
            "{}the first player {how} at once, before anyone else has moved{evidence}",
            when(stage)
        );
        let hint = "limit what one turn can do, or make a win take longer";
        (!before.is_some_and(holds)).then(|| self.blamed(&what, holds).hint(hint).replayed(replay))
    }

    fn hardly_won(&self, now: Careful, before: Careful) -> Option<Problem> {
        if !is_hardly_won(now, before) {
            return None;
        }
        let (unfinished, drawn) = (
            now.share(is_unfinished),
            now.share(|round| !round.is_won() && !is_unfinished(round)),
        );
        let (rest, hint) = match unfinished.0 >= drawn.0 {
            true => (
                format!(
                    "in {}, play never ended in {} moves",
                    unfinished.percent(),
                    grouped(LONG_ROUND as u64)
                ),
                "play reaches a state that it cannot leave: add a way out, or make the rule apply less often",
            ),
            false => (
                format!("{} ended with no winner", drawn.percent()),
                "see how the game below ends, and make that rarer",
            ),
        };
        let won = format!(
            "careful players won {}, against {} before",
            now.share(Round::is_won),
            before.share(Round::is_won).percent()
        );
        let what = format!(
            "{}a round can hardly be won any more: {won}; {rest}",
            when(now.1)
        );
        let problem = self
            .blamed(&what, |sample| {
                is_hardly_won(Careful(sample, now.1), before)
            })
            .hint(hint);
        Some(problem.replayed(self.example(
            now,
            |round| !round.is_won(),
            if unfinished.0 >= drawn.0 {
                40
            } else {
                LONG_ROUND
            },
        )))
    }

    fn dragging(&self, now: Careful, before: Careful) -> Option<Problem> {
        if !drags(now, before) {
            return None;
        }
        let what = format!(
            "{}play drags on, or never ends: {} of careful play were unfinished after {} moves, and the median was {}, against {} before",
            when(now.1),
            now.share(is_unfinished),
            grouped(LONG_ROUND as u64),
            counted(now.median_length(), "move"),
            before.median_length()
        );
        let problem = self
            .blamed(&what, |sample| drags(Careful(sample, now.1), before))
            .warning();
        let example = self.example(
            now,
            |round| round.length > DRAGGING * before.median_length() || is_unfinished(round),
            40,
        );
        Some(
            problem
                .hint("make a win easier to reach, or add an ending")
                .replayed(example),
        )
    }

    fn favour(&self, careful: Careful, before: Careful, bar: (f64, f64)) -> Option<Problem> {
        let places = tilt(careful, before, bar)?;
        let (now, then, seats) = (
            careful.wins_at(places),
            before.wins_at(places),
            self.game.seats().len(),
        );
        let gains = now.rate() > then.rate();
        let what = format!(
            "{}play {} {}, who won {now} of careful play, against {} before and a fair share of {}",
            when(careful.1),
            if gains { "favours" } else { "goes against" },
            self.role(Careful(careful.0, Stage::First), places),
            then.percent(),
            Share(1.0, seats).percent()
        );
        let problem = self
            .blamed(&what, |sample| {
                tilt(Careful(sample, careful.1), before, SUSPECT) == Some(places)
            })
            .warning();
        let example = self.example(
            careful,
            |round| round.is_won() && (round.share_at(places, seats) > 0.0) == gains,
            LONG_ROUND,
        );
        Some(problem.hint("if that is not meant, make the difference smaller, or let everyone have it in turn").replayed(example))
    }

    /// For a game on its own: rounds that go on for ever however they are played, or are never won.
    fn endings(&self, sample: &mut Sample) -> Option<Problem> {
        let unfinished = |sample: &Sample, style| {
            Share::of(
                sample.rounds.iter().filter(|round| round.style == style),
                |round| round.victors.is_none().into(),
            )
        };
        let enough = sample.work() + 60_000_000;
        while unfinished(sample, Style::Careful).rate() >= 0.1
            && unfinished(sample, Style::Random).1 < 40
            && sample.work() < enough
        {
            sample.play(Style::Random, 1);
        }
        let (random, careful) = (
            unfinished(sample, Style::Random),
            unfinished(sample, Style::Careful),
        );
        if random.0 >= 2.0 && random.rate().min(careful.rate()) >= 0.1 {
            let never = sample.rounds.iter().all(|round| round.victors.is_none());
            let message = format!(
                "play {}: {random} of random play were unfinished after {} moves, and {careful} of careful play after {}",
                if never {
                    "never ends"
                } else {
                    "does not always end"
                },
                grouped(limits::BOT_MOVES as u64),
                grouped(LONG_ROUND as u64)
            );
            let problem = Problem::at(self.last_word(), message)
                .hint("add an ending, such as `when repeats >= 3 { win nobody }`");
            let problem = problem.replayed(self.example(
                Careful(sample, Stage::First),
                |round| round.victors.is_none(),
                20,
            ));
            return Some(if never { problem } else { problem.warning() });
        }
        None
    }

    /// The shortest game that holds one of a few careful rounds of some sort, up to so many acts into that round.
    fn example(&self, careful: Careful, wanted: impl Fn(&Round) -> bool, most: usize) -> Replay {
        let mut runner = careful.0.runner.another();
        let again = |runner: &mut Runner, round: &Round| {
            let (mut explorer, mut length) = (Explorer::new(Style::Careful, round.seed), 0);
            runner.restart(round.seed).ok()?;
            while (runner.round() < round.number || runner.victors(round.number).is_none())
                && length < most
            {
                runner.engine.trace().clear();
                length += usize::from(runner.round() == round.number);
                let act = explorer.next(runner).ok()??;
                runner.perform(act).ok()?;
            }
            Some(runner.record.clone())
        };
        let played = careful
            .rounds()
            .filter(|round| wanted(round))
            .take(30)
            .filter_map(|round| again(&mut runner, round));
        self.replay(
            &played
                .min_by_key(|record| record.acts.len())
                .unwrap_or_default(),
        )
    }

    /// What the rules call the player at that place: the name of a variable that holds them, or their seat.
    fn role(&self, careful: Careful, places: usize) -> String {
        let (mut runner, seats, stores) = (
            careful.0.runner.another(),
            self.game.seats(),
            &self.game.build.rules.stores,
        );
        let mut holders = Vec::from_iter((0..stores.len()).filter(|&id| {
            stores[id].ty == Type::PLAYER && stores[id].keys.is_empty() && !stores[id].core
        }));
        let mut sitting = Vec::new();
        for round in careful
            .rounds()
            .take(20)
            .filter(|round| round.opener.is_some())
        {
            let seat = (round.opener.map_or(0, Seat::index) + places) % seats.len();
            let has_started = runner.restart(round.seed).is_ok();
            holders.retain(|&id| has_started && runner.word(StoreId::new(id)) == seat as Word);
            sitting.push(seat);
        }
        sitting.dedup();
        match (&sitting[..], holders.first(), places) {
            (_, Some(&id), _) => format!("the {}", stores[id].name.replace('_', " ")),
            (&[only], ..) => seats[only].into(),
            (.., 0) => "the player who starts".into(),
            _ => format!(
                "the player {} after the one who starts",
                counted(places, "seat")
            ),
        }
    }

    /// A finding that names the additions without which it would not hold.
    fn blamed(&self, what: &str, holds: impl Fn(&Sample) -> bool) -> Problem {
        let Some(settled) = self.settled else {
            return Problem::at(self.last_word(), what);
        };
        let (laid, set) = (self.laid(), &self.game.build.set);
        let is_needed = |&at: &usize| {
            let without = [&laid[..at], &laid[at + 1..]].concat();
            laid.len() == 1
                || self
                    .before(&without)
                    .is_ok_and(|(_, sample)| !holds(&sample))
        };
        let mut needed = Vec::from_iter((0..laid.len()).rev().take(12).filter(is_needed));
        if needed.first().is_none_or(|&newest| newest < settled) {
            let first = (settled..laid.len()).find(|&at| {
                self.before(&laid[..=at])
                    .is_ok_and(|(_, sample)| holds(&sample))
            });
            needed.insert(0, first.unwrap_or(laid.len() - 1));
        }
        let spans = Vec::from_iter(
            needed
                .iter()
                .filter_map(|&at| set.headline(&set.files_laid(at..at + 1))),
        );
        let name = |span: &Span| match set.repealed.iter().any(|repealed| repealed.at == *span) {
            true => format!("`{}` repealed", set.sources.text(*span)),
            false => format!(
                "`{}`",
                set.sources.text(*span).lines().next().unwrap_or_default()
            ),
        };
        let Some((newest, older)) = spans.split_first() else {
            return Problem::new(what);
        };
        let on_top = if older.is_empty() {
            String::new()
        } else {
            format!(" on top of {}", listed(older.iter().map(name), "and"))
        };
        let problem = Problem::at(*newest, format!("with {}{on_top}, {what}", name(newest)));
        older.iter().fold(problem, |problem, &span| {
            problem.also(span, "together with this")
        })
    }
}
