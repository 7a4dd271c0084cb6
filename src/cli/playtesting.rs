//! `houserules playtest`.

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::PlaytestArguments;
use super::output::{Done, Failure, page_width, say};
use super::{disk, interrupt, page};
use crate::analysis::{NamedWinRate, Playtest, PlaytestReport, Rate, percent};
use crate::game::{Detail, Error, Game};
use crate::model::{Replay, counted, grouped, listed, printable, wrapped};

pub fn playtest(arguments: &PlaytestArguments) -> Done {
    let game = arguments.game.start()?;
    let lineup = arguments
        .bots
        .lineup(&game, crate::bots::BotKind::Greedy, 3)?;
    let playtest = Playtest {
        games: arguments.games,
        lineup,
        rotate: arguments.rotate,
        jobs: arguments.jobs.unwrap_or(0).into(),
    };
    let with_command = |error: Error| {
        Failure::from(error.with_command(|replay| arguments.game.command_for(&game, replay)))
    };
    if let Some(number) = arguments.replay {
        let (played, mut replay) = playtest.replay(&game, number).map_err(with_command)?;
        replay.command = Some(arguments.game.command_for(&game, &replay));
        return if arguments.json {
            say(&serde_json::to_string(&replay).map_err(std::io::Error::other)?)
        } else {
            tell(played, &replay)
        };
    }
    // Better to hear now than after the last game.
    arguments.html.iter().try_for_each(|path| {
        disk::spare(path, !disk::is_rule_file(path, &game))
            .and_then(|()| disk::check_writable(path))
    })?;
    interrupt::catch()?;
    let style = ProgressStyle::with_template(
        "{wide_bar} {human_pos}/{human_len} games, {eta} left. Ctrl-C reports those so far.",
    );
    let bar = ProgressBar::new(playtest.games).with_style(style.map_err(std::io::Error::other)?);
    let report = playtest.run(&game, &|| bar.inc(1), &interrupt::has_come);
    bar.finish_and_clear();
    let (report, again) = (report.map_err(with_command)?, arguments.command());
    if let Some(path) = &arguments.html {
        disk::write(
            path,
            &page::page(&report, &game.driver.components().board, &again),
        )?;
    }
    if arguments.json {
        return say(&serde_json::to_string(&report).map_err(std::io::Error::other)?);
    }
    let written = arguments
        .html
        .as_ref()
        .map(|path| format!("Wrote {}.\n", path.display()))
        .unwrap_or_default();
    say(&printable(&format!(
        "{}\nTo see game N: {again} --replay N\n{written}",
        text(&report)
    )))
}

fn tell(mut game: Game, replay: &Replay) -> Done {
    let narrator = game.narrator();
    let mut lines = Vec::new();
    for entry in game.log_since(crate::LogMark::default(), crate::Viewer::All) {
        lines.extend(narrator.story(&entry, Detail::Table));
    }
    let view = game.seat_view(crate::Viewer::All)?;
    let result = match &view.winners {
        Some(winners) => narrator.result(winners),
        None => "The game is unfinished.".into(),
    };
    let command = replay.command.as_deref().unwrap_or_default();
    say(&format!(
        "{}\n\n{}\n{result}\n\nTo open it in the REPL: {command}",
        lines.join("\n"),
        crate::words::picture(&view, &crate::words::Plain)
    ))
}

/// "1,000 games between greedy bots, seed 0."
pub fn heading(report: &PlaytestReport) -> String {
    let kinds = listed(report.bots.iter().map(|bot| &bot.name), "and");
    let playouts = report
        .playouts
        .map(|count| format!(" ({} a move)", counted(count as usize, "playout")))
        .unwrap_or_default();
    let stopped = if report.games < report.requested {
        format!(" It was stopped short of {}.", grouped(report.requested))
    } else {
        String::new()
    };
    format!(
        "{} between {kinds} bots{playouts}, with seed {}.{stopped}",
        counted(report.games as usize, "game"),
        report.seed
    )
}

pub fn interval(rate: &Rate) -> String {
    format!("{} to {}", percent(rate.low), percent(rate.high))
}

fn text(report: &PlaytestReport) -> String {
    let mut text = format!("{}: {}\n\n", report.title, heading(report));
    text.extend(
        report
            .summary
            .iter()
            .map(|line| wrapped("- ", line, page_width()) + "\n"),
    );
    let example = |rate: &Rate| {
        rate.example
            .map(|number| number.to_string())
            .unwrap_or_default()
    };
    let row = |name: String, rate: &Rate| {
        vec![
            name,
            grouped(rate.count),
            percent(rate.rate),
            interval(rate),
            example(rate),
        ]
    };
    let named = |it: &NamedWinRate| {
        row(
            it.bot
                .filter(|_| report.bots.len() > 1)
                .map_or(it.name.clone(), |bot| {
                    format!("{} ({})", it.name, bot.name())
                }),
            &it.wins,
        )
    };
    let others = [
        ("(shared)", &report.shared),
        ("(drawn)", &report.draws),
        ("(unfinished)", &report.unfinished),
    ];
    let others = others
        .into_iter()
        .filter(|(name, rate)| rate.count > 0 || *name != "(shared)")
        .map(|(name, rate)| row(name.into(), rate));
    text += &table(
        ["Seat", "wins", "", "95% interval", "game"],
        report.seats.iter().map(named).chain(others),
    );
    text += &table(
        ["Bot", "wins", "", "95% interval", "game"],
        report
            .bots
            .iter()
            .filter(|_| report.bots.len() > 1)
            .map(named),
    );
    let spread = |(name, it): (&str, &crate::analysis::Distribution)| {
        vec![
            name.into(),
            format!("{:.1}", it.mean),
            grouped(it.least),
            grouped(it.median),
            grouped(it.most),
        ]
    };
    text += &table(
        ["", "mean", "least", "median", "most"],
        [
            ("Moves a game", &report.length),
            ("Choices a move", &report.choices),
        ]
        .into_iter()
        .map(spread),
    );
    let ending = |it: &crate::analysis::EndingRate| {
        row(
            format!(
                "{}{}",
                it.rule.as_deref().unwrap_or("(no rule)"),
                if it.draw { " (draw)" } else { "" }
            ),
            &it.rounds,
        )
    };
    text += &table(
        ["Ended by", report.unit(), "", "95% interval", "game"],
        report.endings.iter().map(ending),
    );
    let held = |it: &NamedWinRate| {
        vec![
            it.name.clone(),
            grouped(it.wins.of),
            percent(it.wins.rate),
            interval(&it.wins),
            String::new(),
        ]
    };
    text += &table(
        ["Trait", "had", "won", "95% interval", ""],
        report.traits.iter().map(held),
    );
    let fired = |it: &crate::analysis::RuleActivity| {
        vec![
            it.name.clone(),
            format!("{:.2}", it.per_game),
            percent(it.games.rate),
            percent(it.turns_shaped),
            example(&it.games),
        ]
    };
    text + &table(
        ["Rule", "fires a game", "in games", "shapes turns", "game"],
        report.rules.iter().map(fired),
    )
}

/// With no rows, there is no table.
fn table(headings: [&str; 5], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows = Vec::from_iter([headings.map(String::from).into()].into_iter().chain(rows));
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let line = |row: &Vec<String>| {
        let rest = String::from_iter(
            (1..row.len()).map(|column| format!("  {:>1$}", row[column], width(column))),
        );
        format!(
            "{}\n",
            format!("{:1$}{rest}", row[0], width(0).max(16)).trim_end()
        )
    };
    if rows.len() > 1 {
        format!("\n{}", String::from_iter(rows.iter().map(line)))
    } else {
        String::new()
    }
}
