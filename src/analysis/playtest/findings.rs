//! What two kinds of bot have found, and whether they agree. A finding that only one kind makes says
//! more of those bots than of the game.

use std::cmp::Ordering;

use serde::Serialize;

use super::figures::{NamedWinRate, WinFigures};
use super::pairs::FigureKind;
use super::statistics::{FEWEST_TRIES, Rate, Z_95, z_among};
use crate::model::{counted, grouped, listed, percent};

/// Most games have a few draws, so a smaller share than this is not worth a sentence.
pub const NOTABLE_DRAWS: f64 = 0.1;

/// Two kinds of bot agree on a game's length unless one takes so many times as long.
const LIKE_LENGTHS: f64 = 1.5;

/// Two kinds of bot agree on how often something happens unless the shares are further apart.
const LIKE_SHARES: f64 = 0.15;

/// Whether a second kind of bot bears a finding out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Agreement {
    /// Both kinds find it.
    Holds,
    /// One kind finds it, and the other clearly finds otherwise.
    Differs,
    /// One kind finds it, and the other has played too few games to tell.
    Unsure,
}

/// Something that one kind of bot has found, beside what the other found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlaytestFinding {
    /// What it is about.
    pub kind: FigureKind,
    /// The finding, as a clause, such as "the Page wins more than its share".
    pub text: String,
    /// For a seat, a place or a trait, its name and whether it wins more than its share.
    #[serde(skip)]
    pub(super) lean: Option<(String, bool)>,
    /// Whether the main series found it, and not only the second kind of bot.
    pub in_main: bool,
    /// The figure in the main series: a share, or for a length the median.
    pub main: f64,
    /// The same figure under the second kind of bot.
    pub second: f64,
    /// Whether the two agree.
    pub agreement: Agreement,
}

impl PlaytestFinding {
    /// Its figure under each kind of bot, as text.
    pub fn figures(&self) -> [String; 2] {
        let figures = [self.main, self.second];
        match self.kind {
            FigureKind::Length => figures.map(|moves| grouped(moves as u64)),
            _ => figures.map(percent),
        }
    }
}

/// How often one of several things wins, beside how often they all do.
#[derive(Clone, Copy)]
pub struct Lean {
    wins: Rate,
    overall: f64,
}

impl Lean {
    pub fn of(named: &NamedWinRate, all: &[NamedWinRate]) -> Lean {
        let wins: u64 = all.iter().map(|it| it.wins.count).sum();
        let tries: u64 = all.iter().map(|it| it.wins.of).sum();
        Lean {
            wins: named.wins,
            overall: wins as f64 / tries.max(1) as f64,
        }
    }

    /// Whether it wins clearly more or less than its share, as one of so many that are looked at.
    pub fn side_among(self, tests: usize) -> Ordering {
        self.wins.side_of(self.overall, z_among(tests))
    }

    fn excess(self) -> f64 {
        self.wins.rate - self.overall
    }
}

pub fn findings(main: &WinFigures, second: &WinFigures) -> Vec<PlaytestFinding> {
    let mut findings = leans(FigureKind::Seat, &main.seats, &second.seats);
    findings.extend(leans(FigureKind::Order, &main.order, &second.order));
    findings.extend(leans(FigureKind::Trait, &main.traits, &second.traits));

    let shares = [
        (FigureKind::Draws, "drawn", main.draws, second.draws),
        (
            FigureKind::Unfinished,
            "unfinished",
            main.unfinished,
            second.unfinished,
        ),
    ];
    for (kind, word, main, second) in shares {
        if main.rate.max(second.rate) >= NOTABLE_DRAWS {
            let text = format!("many games are {word}");
            findings.push(share_finding(kind, text, main, second));
        }
    }
    findings.extend(commonest_ending(main, second));
    findings.push(length(main, second));
    findings
}

/// A finding for each thing that wins clearly more or less than its share under either kind of bot.
fn leans(kind: FigureKind, main: &[NamedWinRate], second: &[NamedWinRate]) -> Vec<PlaytestFinding> {
    let mut findings = Vec::new();
    for named in main {
        let Some(namesake) = second.iter().find(|other| other.name == named.name) else {
            continue;
        };
        let in_main = Lean::of(named, main);
        let in_second = Lean::of(namesake, second);

        let mut side = in_main.side_among(main.len());
        let mut witness = in_second;
        let is_found_in_main = side != Ordering::Equal;
        if !is_found_in_main {
            side = in_second.side_among(main.len());
            witness = in_main;
        }
        if side == Ordering::Equal {
            continue;
        }
        let is_ahead = side == Ordering::Greater;

        let gap = in_main.excess() - in_second.excess();
        let agreement = if witness.side_among(1) == side {
            Agreement::Holds
        } else if is_clear(gap, named.wins, namesake.wins) {
            Agreement::Differs
        } else {
            Agreement::Unsure
        };
        findings.push(PlaytestFinding {
            kind,
            text: lean_clause(&[&named.name], is_ahead),
            lean: Some((named.name.clone(), is_ahead)),
            in_main: is_found_in_main,
            main: named.wins.rate,
            second: namesake.wins.rate,
            agreement,
        });
    }
    findings
}

/// Says that some seats, places or traits win more than their share, or less.
pub fn lean_clause(names: &[&str], are_ahead: bool) -> String {
    let more_or_less = if are_ahead { "more" } else { "less" };
    match names {
        [only] => format!("{only} wins {more_or_less} than its share"),
        _ => {
            let names = listed(names, "and");
            format!("{names} win {more_or_less} than their share")
        }
    }
}

/// Whether a gap between two rates is more than chance could explain.
fn is_clear(gap: f64, one: Rate, other: Rate) -> bool {
    let error = (one.variance() + other.variance()).sqrt();
    one.of.min(other.of) >= FEWEST_TRIES && gap.abs() > Z_95 * error
}

fn share_finding(kind: FigureKind, text: String, main: Rate, second: Rate) -> PlaytestFinding {
    let gap = main.rate - second.rate;
    let agreement = if main.of.min(second.of) < FEWEST_TRIES {
        Agreement::Unsure
    } else if gap.abs() <= LIKE_SHARES.min(main.rate.min(second.rate)) {
        Agreement::Holds
    } else if is_clear(gap, main, second) {
        Agreement::Differs
    } else {
        Agreement::Unsure
    };
    PlaytestFinding {
        kind,
        text,
        lean: None,
        in_main: kind == FigureKind::Ending || main.rate >= NOTABLE_DRAWS,
        main: main.rate,
        second: second.rate,
        agreement,
    }
}

fn commonest_ending(main: &WinFigures, second: &WinFigures) -> Option<PlaytestFinding> {
    let commonest = main.endings.first()?;
    let rule = commonest.rule.as_ref()?;
    let in_second = second.share_ended_as(commonest);
    let share = percent(commonest.rounds.rate);
    let text = format!("about {share} end by {rule}");
    Some(share_finding(
        FigureKind::Ending,
        text,
        commonest.rounds,
        in_second,
    ))
}

fn length(main: &WinFigures, second: &WinFigures) -> PlaytestFinding {
    let in_main = main.length.median as f64;
    let in_second = second.length.median as f64;
    let agreement = if second.draws.of < FEWEST_TRIES {
        Agreement::Unsure
    } else if in_main.max(in_second) <= LIKE_LENGTHS * in_main.min(in_second) {
        Agreement::Holds
    } else {
        Agreement::Differs
    };
    let moves = counted(main.length.median as usize, "move");
    PlaytestFinding {
        kind: FigureKind::Length,
        text: format!("a game lasts about {moves}"),
        lean: None,
        in_main: true,
        main: in_main,
        second: in_second,
        agreement,
    }
}
