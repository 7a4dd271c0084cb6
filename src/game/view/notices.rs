//! The lines that the rules `show`, as some seats may read them.

use std::collections::{HashMap, HashSet};

use crate::compile::Note;
use crate::game::{Driver, Notice, Phrase, Viewer};
use crate::model::{NONE, Seat};
use crate::vm::Label;

/// The lines for some readers. `eyes` are the viewer's, unless everything is now shown.
pub fn notices(driver: &mut Driver, viewer: Viewer, eyes: Viewer, readers: &[Seat]) -> Vec<Notice> {
    if viewer == Viewer::Watcher {
        let for_all = |line| Notice {
            line,
            only_for: None,
        };
        return public_lines(driver, eyes)
            .into_iter()
            .map(for_all)
            .collect();
    }

    // A line that several of the readers get stands once.
    let mut notices: Vec<(Phrase, Vec<Seat>)> = Vec::new();
    let mut places: HashMap<Phrase, Vec<usize>> = HashMap::new();
    for &reader in readers {
        let mut times_read: HashMap<Phrase, usize> = HashMap::new();
        for line in lines_for(driver, reader, eyes.seat()) {
            let times = times_read.entry(line.clone()).or_default();
            let known = places.entry(line.clone()).or_default();
            if *times == known.len() {
                known.push(notices.len());
                notices.push((line, Vec::new()));
            }
            notices[known[*times]].1.push(reader);
            *times += 1;
        }
    }

    let addressed = |(line, seats): (Phrase, Vec<Seat>)| Notice {
        line,
        only_for: (seats.len() < readers.len()).then_some(seats),
    };
    notices.into_iter().map(addressed).collect()
}

/// The lines that every seat is shown, and that any seat could work out for any other.
fn public_lines(driver: &mut Driver, eyes: Viewer) -> Vec<Phrase> {
    let mut watchers = vec![None];
    if eyes != Viewer::All && driver.build.has_secrets() {
        watchers = driver.components().seats().map(Some).collect();
    }

    let mut public = lines_for(driver, Seat::new(0), watchers[0]);
    for reader in driver.components().seats() {
        for &watcher in &watchers {
            if public.is_empty() {
                return public;
            }
            let shown: HashSet<Phrase> = lines_for(driver, reader, watcher).into_iter().collect();
            public.retain(|line| shown.contains(line));
        }
    }
    public
}

fn lines_for(driver: &mut Driver, reader: Seat, watcher: Option<Seat>) -> Vec<Phrase> {
    let mut lines = Vec::new();
    for show in driver.compiled.host.shows.clone() {
        let shown = driver.with_scratch_heap(|driver| lines_of_show(driver, show, reader, watcher));
        lines.extend(shown);
    }
    lines
}

/// A line that has read what the watcher may not see is left out. A fault takes the place of the
/// lines that it cuts short.
fn lines_of_show(
    driver: &mut Driver,
    show: Label,
    reader: Seat,
    watcher: Option<Seat>,
) -> Vec<Phrase> {
    let arguments = [watcher.map_or(NONE, Seat::word)];
    let peeked = driver.peek(Some(reader), None, |driver| {
        driver.engine.enter(show, &arguments)
    });

    let mut lines = Vec::new();
    for noted in &peeked.notes {
        match noted.note {
            Note::LinesListed if noted.has_read_secret => return Vec::new(),
            Note::Shown if !noted.has_read_secret => lines.extend(driver.phrase(noted.word(0))),
            _ => {}
        }
    }
    if let Err(fault) = peeked.result
        && !peeked.ends_with_secret
    {
        let why = driver.build.fault(&fault).with_place();
        lines.push(format!("A line cannot be shown: {why}.").into());
    }
    lines
}
