//! The options that say which sets of rules a playtest plays: one, or several to compare.

use clap::Args;
use houserules::analysis::Entrant;
use houserules::words::{did_you_mean, listed};
use houserules::{Error, Game};

use super::start::parse_setting;
use super::{Chosen, Start};

/// Each set of rules is compiled for each thread, and a slip in a sweep could ask for thousands.
const MOST_RULE_SETS: usize = 64;

/// Sweeps the number of players, in a game that has no option of this name.
const PLAYERS: &str = "players";

#[derive(Args)]
#[command(next_help_heading = "Comparing")]
pub struct RuleSets {
    /// A rule file, or the name of a bundled game. Any others are compared with the first
    #[arg(value_name = "GAME", required = true, help_heading = None)]
    pub names: Vec<String>,
    /// Compare the values of an option, as in checks=3,4,5 or checks=3..5
    #[arg(long, value_name = "OPTION=VALUES", value_parser = parse_sweep)]
    sweep: Vec<Sweep>,
    /// Compare the game with itself under each of these house rules
    #[arg(long, value_name = "RULE", num_args = 1.., value_delimiter = ',')]
    rank: Vec<String>,
    #[command(flatten)]
    start: Start,
}

#[derive(Clone)]
struct Sweep {
    option: String,
    values: Vec<String>,
}

fn parse_sweep(text: &str) -> Result<Sweep, String> {
    let form = "write it as OPTION=VALUES, as in checks=3,4,5";
    let (option, list) = parse_setting(text).map_err(|_| form)?;
    let mut values = Vec::new();
    for value in list.split(',').map(str::trim) {
        if value.is_empty() {
            return Err(form.into());
        }
        match number_range(value) {
            Some((from, to)) if from > to => return Err(format!("write {to}..{from}")),
            Some((from, to)) => {
                let numbers = (from..=to).take(MOST_RULE_SETS + 1);
                values.extend(numbers.map(|number| number.to_string()));
            }
            None => values.push(value.into()),
        }
    }
    let option = option.trim().into();
    Ok(Sweep { option, values })
}

fn number_range(text: &str) -> Option<(i64, i64)> {
    let (from, to) = text.split_once("..")?;
    Some((from.trim().parse().ok()?, to.trim().parse().ok()?))
}

/// One set of rules, before its game is started.
#[derive(Clone)]
struct Candidate {
    chosen: Chosen,
    /// The words that tell it from the others.
    marks: Vec<String>,
    /// The names of its options.
    options: Vec<String>,
}

impl Candidate {
    fn has_option(&self, name: &str) -> bool {
        let mut options = self.options.iter();
        options.any(|option| option.eq_ignore_ascii_case(name.trim()))
    }

    fn swept(&self, option: &str, value: &str) -> Result<Candidate, Error> {
        let mut swept = self.clone();
        swept.marks.push(format!("{option}={value}"));
        let start = &mut swept.chosen.start;
        if self.has_option(option) {
            start.set.push((option.into(), value.into()));
            return Ok(swept);
        }
        let Ok(count) = value.parse() else {
            let message = format!("`{value}` is not a number of players");
            return Err(Error::of_input(message).with_hint("write it as in players=3,4,5"));
        };
        start.players = Some(count);
        Ok(swept)
    }
}

impl RuleSets {
    /// Starts each set of rules, and gives it with the options that name it alone.
    pub fn start(&self) -> Result<Vec<(Chosen, Entrant)>, Error> {
        let mut candidates = self.named()?;
        if candidates.len() > 1 || !self.sweep.is_empty() {
            self.share_out_settings(&mut candidates)?;
        }
        for (index, sweep) in self.sweep.iter().enumerate() {
            self.check_not_set(sweep, &self.sweep[..index])?;
            candidates = swept(&candidates, sweep)?;
        }

        let mut started: Vec<(Chosen, Entrant)> = Vec::new();
        for Candidate { chosen, marks, .. } in candidates {
            let mut label = marks.join(" ");
            if label.is_empty() {
                label = chosen.game.clone();
            }
            if started.iter().any(|(_, earlier)| earlier.label == label) {
                label += &format!(" (#{})", started.len() + 1);
            }
            let entrant = Entrant::new(&label, chosen.start_unwarned()?);
            started.push((chosen, entrant));
        }
        let games: Vec<&Game> = started.iter().map(|(_, it)| &it.game).collect();
        self.start.warn_of_unused(&games);
        Ok(started)
    }

    /// The games that are named, and the first of them under each house rule that is to be ranked.
    fn named(&self) -> Result<Vec<Candidate>, Error> {
        check_count(self.names.len() + self.rank.len())?;
        let sides = match &self.names[..] {
            [first, second] => self.start.sides(first, second).into(),
            names => Vec::from_iter(names.iter().map(|it| self.start.clone().of_game(it))),
        };
        let are_withs_alike = sides.iter().all(|it| it.start.with == self.start.with);

        let mut candidates = Vec::new();
        for chosen in sides {
            let mut marks = Vec::new();
            if !are_withs_alike {
                marks.push(chosen.label());
            } else if self.names.len() > 1 {
                marks.push(chosen.game.clone());
            }
            candidates.push(Candidate {
                chosen,
                marks,
                options: Vec::new(),
            });
        }
        for rule in &self.rank {
            let mut candidate = candidates[0].clone();
            candidate.chosen.start.with.push(rule.clone());
            candidate.marks = vec![rule.clone()];
            candidates.push(candidate);
        }
        Ok(candidates)
    }

    /// Finds each candidate's options, and leaves a `--set` to those that have its option. If none
    /// has, starting the first will say so.
    fn share_out_settings(&self, candidates: &mut [Candidate]) -> Result<(), Error> {
        for candidate in candidates.iter_mut() {
            let mut unset = candidate.chosen.clone();
            unset.start.set.clear();
            unset.start.moves = None;
            unset.start.stack = None;
            let options = unset.start_unwarned()?.options().into_iter();
            candidate.options = options.map(|option| option.name).collect();
        }
        for (name, _) in &self.start.set {
            if !candidates.iter().any(|it| it.has_option(name)) {
                continue;
            }
            for candidate in candidates.iter_mut().filter(|it| !it.has_option(name)) {
                candidate
                    .chosen
                    .start
                    .set
                    .retain(|(other, _)| other != name);
            }
        }
        Ok(())
    }

    fn check_not_set(&self, sweep: &Sweep, earlier: &[Sweep]) -> Result<(), Error> {
        let option = &sweep.option;
        let set = self.start.set.iter().map(|(name, _)| name.trim());
        let mut given = set.chain(earlier.iter().map(|sweep| sweep.option.as_str()));
        let has_players = self.start.players.is_some() && option.eq_ignore_ascii_case(PLAYERS);
        if !has_players && !given.any(|name| name.eq_ignore_ascii_case(option)) {
            return Ok(());
        }
        let error = Error::of_input(format!("the option `{option}` is given twice"));
        Err(error.with_hint("put all its values in one --sweep"))
    }
}

/// Each candidate that has the option once for each value, and each of the others once.
fn swept(candidates: &[Candidate], sweep: &Sweep) -> Result<Vec<Candidate>, Error> {
    let option = &sweep.option;
    let is_known = candidates.iter().any(|it| it.has_option(option));
    if !is_known && !option.eq_ignore_ascii_case(PLAYERS) {
        return Err(no_such_option(candidates, option));
    }

    let mut all = Vec::new();
    for candidate in candidates {
        if is_known && !candidate.has_option(option) {
            all.push(candidate.clone());
            continue;
        }
        for value in &sweep.values {
            all.push(candidate.swept(option, value)?);
            check_count(all.len())?;
        }
    }
    Ok(all)
}

fn no_such_option(candidates: &[Candidate], name: &str) -> Error {
    let all = candidates.iter().flat_map(|candidate| &candidate.options);
    let mut known = Vec::from_iter(all.map(String::as_str));
    known.push(PLAYERS);
    known.sort_unstable();
    known.dedup();

    let list = format!("these rules can sweep {}", listed(&known, "and"));
    let hint = did_you_mean(name, known).unwrap_or(list);
    Error::of_input(format!("there is no option `{name}`")).with_hint(&hint)
}

fn check_count(count: usize) -> Result<(), Error> {
    if count <= MOST_RULE_SETS {
        return Ok(());
    }
    let message = format!("one playtest can compare no more than {MOST_RULE_SETS} sets of rules");
    Err(Error::of_input(message).with_hint("name fewer, or sweep fewer values"))
}
