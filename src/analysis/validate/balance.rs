//! Whether rounds end, can be won, and are won by play and not by where one sits.

use super::Case;
use super::sample::{LONG_ROUND, Round, Sample};
use crate::analysis::explorer::{Explorer, Style, game_seed};
use crate::game::{Deed, Record, Runner};
use crate::model::*;
use crate::types::StoreId;
use crate::vm::{Run, Status};

/// How many standard errors make a difference real. Chance gives that about once in 100,000 comparisons.
const SURE: f64 = 4.4;
/// By what factor a share of the wins must have changed, and by how many standard errors: to be worth more games, to be
/// worth a warning, and to need no more games.
const SUSPECT: (f64, f64) = (1.2, 2.0);
const NOTICEABLE: (f64, f64) = (1.35, SURE);
const GLARING: (f64, f64) = (1.7, SURE);
const DEALS_SEARCHED: u64 = 40;
const LONGEST_TURN: usize = 16;

/// So many out of so many.
#[derive(Clone, Copy)]
struct Share(f64, usize);

impl Share {
    fn of<'r>(rounds: impl Iterator<Item = &'r Round>, part: impl Fn(&Round) -> f64) -> Share {
        rounds.fold(Share(0.0, 0), |Share(sum, count), round| Share(sum + part(round), count + 1))
    }

    fn rate(self) -> f64 {
        self.0 / self.1.max(1) as f64
    }

    fn differs(self, other: Share, errors: f64) -> bool {
        let pooled = Share(self.0 + other.0, self.1 + other.1).rate();
        let error = (pooled * (1.0 - pooled) * (1.0 / self.1 as f64 + 1.0 / other.1 as f64)).sqrt();
        (self.rate() - other.rate()).abs() > errors * error
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:.0}% of {}", 100.0 * self.rate(), counted(self.1, "round"))
    }
}

fn careful(sample: &Sample) -> impl Iterator<Item = &Round> {
    sample.rounds.iter().filter(|round| round.style == Style::Careful && round.is_first)
}

fn is_won(round: &Round) -> bool {
    round.victors.is_some_and(|victors| !victors.vacant())
}

fn won(sample: &Sample) -> Share {
    Share::of(careful(sample), |round| is_won(round).into())
}

fn is_hardly_won(sample: &Sample, before: &Sample) -> bool {
    won(sample).rate() < won(before).rate() / 4.0 && won(sample).differs(won(before), SURE)
}

/// The wins of the player who sits so many places after the one who starts.
fn wins_at(sample: &Sample, places: usize) -> Share {
    let seats = sample.runner.components().players.len();
    Share::of(careful(sample).filter(|round| is_won(round) && round.opener.is_some()), |round| {
        let (seat, victors) = (round.opener.map_or(0, Seat::index) + places, round.victors.unwrap_or_default());
        f64::from(victors.has((seat % seats) as Word)) / f64::from(victors.count())
    })
}

/// The place that has gained most, or else lost most, if its share has moved that far.
fn tilt(sample: &Sample, before: &Sample, (factor, errors): (f64, f64)) -> Option<usize> {
    let seats = sample.runner.components().players.len();
    let change = |places: usize| {
        let (now, then, fair) = (wins_at(sample, places), wins_at(before, places), 1.0 / seats as f64);
        let gains = now.rate() > (then.rate() * factor).min(then.rate() + 0.2).max(fair * 1.1);
        let loses = now.rate() * factor * factor < then.rate().min(fair);
        ((gains || loses) && now.differs(then, errors)).then_some((gains, (now.rate() - then.rate()).abs(), places))
    };
    (0..seats).filter_map(change).max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., places)| places)
}

/// In how many deals whoever starts can win before anyone else has moved, and the shortest such game.
fn instant_wins(runner: &mut Runner, series: u64) -> (Share, Option<Record>) {
    let (mut share, mut shortest) = (Share(0.0, 0), None::<Record>);
    for seed in (0..DEALS_SEARCHED).map(|deal| game_seed(series, deal)) {
        let (mut explorer, mut is_only_deal) = (Explorer::new(Style::Random, seed), false);
        let mut search = || {
            runner.restart(seed)?;
            let round = runner.round();
            while runner.engine.status() == Status::Asking && runner.record.acts.len() < LONG_ROUND {
                explorer.next(runner)?.map_or(Ok(()), |act| runner.perform(act))?;
            }
            is_only_deal = !runner.engine.past().has_used_chance() && runner.record.acts.is_empty();
            let mut enough = runner.engine.executed() + if is_only_deal { 10_000_000 } else { 250_000 };
            wins_now(runner, runner.decider(), round, &mut enough, LONGEST_TURN)
        };
        let wins = search().unwrap_or(false);
        share = Share(share.0 + f64::from(wins), share.1 + 1);
        if wins && shortest.as_ref().is_none_or(|known| known.acts.len() > runner.record.acts.len()) {
            shortest = Some(runner.record.clone());
        }
        if is_only_deal {
            break;
        }
    }
    (share, shortest)
}

/// The runner is left at the win, if there is one.
fn wins_now(runner: &mut Runner, opener: Option<Seat>, round: Word, enough: &mut u64, depth: usize) -> Run<bool> {
    if let Some(victors) = runner.victors(round) {
        return Ok(depth == LONGEST_TURN && !victors.vacant() || opener.is_some_and(|seat| victors.has(seat.word())));
    }
    let Some(seat) = opener.filter(|_| runner.decider() == opener && depth > 0) else { return Ok(false) };
    let (mut moves, before) = (Vec::new(), runner.state());
    runner.engine.moves(&mut moves)?;
    for chosen in moves {
        runner.perform(runner.act(seat, Deed::Legal, chosen))?;
        if wins_now(runner, opener, round, enough, depth - 1)? {
            return Ok(true);
        }
        runner.record.acts.pop();
        runner.engine.restore(&before);
        if runner.engine.executed() > *enough {
            break;
        }
    }
    Ok(false)
}

impl Case<'_> {
    pub(super) fn balance(&self, sample: &mut Sample, before: Option<&mut Sample>) -> Option<Problem> {
        let is_instant = |sample: &Sample| instant_wins(&mut sample.runner.another(), sample.series).0.rate() >= 0.5;
        let is_for_several = self.game.seats().len() > 1;
        if let (share, Some(record)) = instant_wins(&mut sample.runner.another(), sample.series)
            && share.rate() >= 0.5
            && is_for_several
            && !before.as_deref().is_some_and(is_instant)
        {
            let how = if share.rate() < 1.0 { "can usually win" } else { "always wins" };
            let evidence = if share.1 > 1 { format!(" (in {} of {} deals searched)", share.0, share.1) } else { String::new() };
            let what = format!("the first player {how} at once, before anyone else has moved{evidence}");
            let problem =
                self.blamed(&what, |sample| is_instant(sample)).hint("limit what one turn can do, or make a win take longer");
            return Some(problem.replayed(self.replay(&record)));
        }
        let Some(before) = before else { return self.endings(sample) };
        if is_hardly_won(sample, before) {
            let unfinished = Share::of(careful(sample), |round| round.victors.is_none().into());
            let what = format!(
                "a round can hardly be won any more: careful players won {}, against {:.0}% before; in {:.0}%, play never ended in {} moves",
                won(sample),
                100.0 * won(before).rate(),
                100.0 * unfinished.rate(),
                grouped(LONG_ROUND as u64)
            );
            let problem = self.blamed(&what, |sample| is_hardly_won(sample, before));
            let problem =
                problem.hint("play reaches a state that it cannot leave: add a way out, or make the rule apply less often");
            return Some(problem.replayed(self.example(sample, |round| !is_won(round), 20)));
        }
        for _ in 0..6 {
            tilt(sample, before, SUSPECT)?;
            if tilt(sample, before, GLARING).is_some() {
                break;
            }
            rayon::join(|| sample.play_carefully(), || before.play_carefully());
        }
        let (places, before) = (tilt(sample, before, NOTICEABLE)?, &*before);
        let (now, then, seats) = (wins_at(sample, places), wins_at(before, places), self.game.seats().len());
        let what = format!(
            "play {} {}, who won {now} of careful play, against {:.0}% before and a fair share of {:.0}%",
            if now.rate() > then.rate() { "favours" } else { "goes against" },
            self.role(sample, places),
            100.0 * then.rate(),
            100.0 / seats as f64
        );
        let shows_it = |round: &Round| {
            let seat = round.opener.map_or(0, |opener| (opener.index() + places) % seats) as Word;
            is_won(round) && round.victors.is_some_and(|victors| victors.has(seat)) == (now.rate() > then.rate())
        };
        let problem = self.blamed(&what, |sample| tilt(sample, before, SUSPECT) == Some(places)).warning();
        let problem = problem.hint("if that is not meant, make the difference smaller, or let everyone have it in turn");
        Some(problem.replayed(self.example(sample, shows_it, LONG_ROUND)))
    }

    /// For a game on its own: rounds that go on for ever however they are played, or are never won.
    fn endings(&self, sample: &mut Sample) -> Option<Problem> {
        let unfinished = |sample: &Sample, style| {
            Share::of(sample.rounds.iter().filter(|round| round.style == style), |round| round.victors.is_none().into())
        };
        let enough = sample.work() + 60_000_000;
        while unfinished(sample, Style::Careful).rate() >= 0.1
            && unfinished(sample, Style::Random).1 < 40
            && sample.work() < enough
        {
            sample.play(Style::Random, 1);
        }
        let (random, careful) = (unfinished(sample, Style::Random), unfinished(sample, Style::Careful));
        if random.0 >= 2.0 && random.rate().min(careful.rate()) >= 0.1 {
            let never = sample.rounds.iter().all(|round| round.victors.is_none());
            let message = format!(
                "play {}: {random} of random play were unfinished after {} moves, and {careful} of careful play after {}",
                if never { "never ends" } else { "does not always end" },
                grouped(limits::BOT_MOVES as u64),
                grouped(LONG_ROUND as u64)
            );
            let problem =
                Problem::at(self.last_word(), message).hint("add an ending, such as `when repeats >= 3 { win nobody }`");
            let problem = problem.replayed(self.example(sample, |round| round.victors.is_none(), 20));
            return Some(if never { problem } else { problem.warning() });
        }
        None
    }

    /// The shortest of a few careful rounds of some sort, up to so many acts.
    fn example(&self, sample: &Sample, wanted: impl Fn(&Round) -> bool, most: usize) -> Replay {
        let mut runner = sample.runner.another();
        let played = careful(sample).filter(|round| wanted(round)).take(30).filter_map(|round| {
            let mut explorer = Explorer::new(Style::Careful, round.seed);
            runner.restart(round.seed).ok()?;
            let first = runner.round();
            while runner.victors(first).is_none() && runner.record.acts.len() < most {
                runner.engine.marks().clear();
                let act = explorer.next(&mut runner).ok()??;
                runner.perform(act).ok()?;
            }
            Some(runner.record.clone())
        });
        self.replay(&played.min_by_key(|record| record.acts.len()).unwrap_or_default())
    }

    /// What the rules call the player at that place: the name of a variable that holds them, or their seat.
    fn role(&self, sample: &Sample, places: usize) -> String {
        let (mut runner, seats, stores) = (sample.runner.another(), self.game.seats(), &self.game.build.rules.stores);
        let mut holders = Vec::from_iter(
            (0..stores.len()).filter(|&id| stores[id].ty == Type::PLAYER && stores[id].keys.is_empty() && !stores[id].core),
        );
        let mut sitting = Vec::new();
        for round in careful(sample).take(20).filter(|round| round.opener.is_some()) {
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
            _ => format!("the player {} after the one who starts", counted(places, "seat")),
        }
    }

    /// A finding that names the additions without which it would not hold.
    fn blamed(&self, what: &str, holds: impl Fn(&Sample) -> bool) -> Problem {
        let Some(settled) = self.settled else { return Problem::at(self.last_word(), what) };
        let (laid, set) = (self.laid(), &self.game.build.set);
        let is_needed = |&at: &usize| {
            let without = [&laid[..at], &laid[at + 1..]].concat();
            laid.len() == 1 || self.before(&without).is_ok_and(|(_, sample)| !holds(&sample))
        };
        let mut needed = Vec::from_iter((0..laid.len()).rev().take(12).filter(is_needed));
        if needed.first().is_none_or(|&newest| newest < settled) {
            let first = (settled..laid.len()).find(|&at| self.before(&laid[..=at]).is_ok_and(|(_, sample)| holds(&sample)));
            needed.insert(0, first.unwrap_or(laid.len() - 1));
        }
        let spans = Vec::from_iter(needed.iter().filter_map(|&at| set.headline(&set.files_laid(at..at + 1))));
        let name = |span: &Span| match set.repealed.iter().any(|repealed| repealed.at == *span) {
            true => format!("`{}` repealed", set.sources.text(*span)),
            false => format!("`{}`", set.sources.text(*span).lines().next().unwrap_or_default()),
        };
        let Some((newest, older)) = spans.split_first() else { return Problem::new(what) };
        let on_top =
            if older.is_empty() { String::new() } else { format!(" on top of {}", listed(older.iter().map(name), "and")) };
        let problem = Problem::at(*newest, format!("with {}{on_top}, {what}", name(newest)));
        older.iter().fold(problem, |problem, &span| problem.also(span, "together with this"))
    }
}
