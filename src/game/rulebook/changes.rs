//! The part of a rulebook that differs from that of the game's parent.

use super::book::rulebook;
use super::stale::{Speaker, stale_sentences};
use crate::game::data::{Chapter, ChapterKind, PieceEntry, Rulebook, RulebookEntry};
use crate::game::words::heading;
use crate::game::{Error, Game, Setup};
use crate::model::{FileId, listed};

pub fn changes(game: &Game) -> Result<Rulebook, Error> {
    let parent = parent_of(game)?;
    let older = rulebook(&parent)?;
    let mut book = rulebook(game)?;

    let mut dropped = dropped(&older, &book);
    dropped.paragraphs.extend(withdrawn_notes(game, &parent));
    for chapter in &mut book.chapters {
        keep_differences(chapter, &older);
    }
    book.chapters.push(dropped);
    add_untold(&mut book, game, &parent);
    book.chapters.retain(|chapter| !chapter.is_empty());
    book.chapters.sort_by_key(|chapter| chapter.kind);
    book.changes_from = Some(older.title);
    Ok(book)
}

fn parent_of(game: &Game) -> Result<Game, Error> {
    let build = game.build();
    let own = &build.recipe.setup;
    let has_additions = !build.set.laid.is_empty() || !own.options.is_empty();
    let name = match build.set.built_on() {
        Some(path) => path,
        None if has_additions => &own.game,
        None => {
            let message = format!("{} is not a variant of another game", game.title());
            let hint = "name a variant, or add a house rule or set an option";
            return Err(Error::of_input(message).with_hint(hint));
        }
    };

    let start = |players| {
        let mut setup = Setup::new(name).seed(game.seed());
        setup.players = players;
        build.recipe.for_setup(setup).start()
    };
    // The variant may allow a number of players that its parent does not.
    start(own.players).or_else(|_| start(None))
}

fn entries(book: &Rulebook) -> impl Iterator<Item = &RulebookEntry> {
    book.chapters.iter().flat_map(|chapter| &chapter.entries)
}

fn pieces(book: &Rulebook) -> impl Iterator<Item = &PieceEntry> {
    book.chapters.iter().flat_map(|chapter| &chapter.pieces)
}

fn keep_differences(chapter: &mut Chapter, older: &Rulebook) {
    let older_chapter = older.chapters.iter().find(|it| it.kind == chapter.kind);
    if let Some(older_chapter) = older_chapter {
        let paragraphs = &older_chapter.paragraphs;
        chapter.paragraphs.retain(|it| !paragraphs.contains(it));
        let older_board = older_chapter.start.as_ref().map(|start| start.board());
        chapter.start.take_if(|it| Some(it.board()) == older_board);
    }
    chapter.pieces.retain(|piece| {
        let mut known = pieces(older);
        !known.any(|it| it.sentence == piece.sentence && it.diagram == piece.diagram)
    });
    chapter.entries.retain(|entry| {
        let mut known = entries(older);
        !known.any(|it| it.heading == entry.heading && it.text() == entry.text())
    });
}

/// The rules, moves and pieces that the parent has, and the game has not.
fn dropped(older: &Rulebook, book: &Rulebook) -> Chapter {
    let mut chapter = Chapter::new(ChapterKind::Dropped);
    // An option's heading changes with its value.
    let told = older
        .chapters
        .iter()
        .filter(|it| it.kind != ChapterKind::Options);
    for entry in told.flat_map(|chapter| &chapter.entries) {
        if entries(book).all(|it| it.heading != entry.heading) {
            chapter.entries.push(entry.clone());
        }
    }
    let gone = pieces(older).filter(|piece| pieces(book).all(|it| it.heading != piece.heading));
    let names = Vec::from_iter(gone.map(|piece| &piece.heading));
    if !names.is_empty() {
        let names = listed(names, "or");
        chapter.paragraphs.push(format!("There is no {names}."));
    }
    chapter
}

/// The parent's notes that the game has reworded to nothing.
fn withdrawn_notes(game: &Game, parent: &Game) -> Vec<String> {
    let build = game.build();
    let older_notes = parent.notes();
    let mut withdrawn = Vec::new();
    for note in build.set.notes.iter().filter(|note| note.text.is_empty()) {
        let rewordings = build.set.reworded.iter();
        let own = rewordings.filter(|it| it.target == note.span);
        let mut texts = own.map(|it| build.filled_in(&it.before, note.span));
        withdrawn.extend(texts.find(|text| older_notes.contains(text)));
    }
    withdrawn
}

/// A list of changes that left out those with no sentence would say that they were not there.
fn add_untold(book: &mut Rulebook, game: &Game, parent: &Game) {
    let sources = &game.build().set.sources;
    let older_files = parent.files();
    let is_new = |&file: &FileId| !older_files.contains(&sources.get(file).name.as_str());
    let files = Vec::from_iter(sources.files().filter(is_new));

    let mut rules = Vec::new();
    for stale in stale_sentences(game.build(), &files) {
        if let Speaker::Rule(name) | Speaker::Def(name) = stale.speaker {
            rules.push(heading(name));
        }
    }
    if rules.is_empty() {
        return;
    }
    let rules = listed(rules, "and");
    let paragraph = format!("These have changed too, but no sentence says how: {rules}.");
    let mut chapters = book.chapters.iter_mut();
    match chapters.find(|it| it.kind == ChapterKind::Notes) {
        Some(notes) => notes.paragraphs.push(paragraph),
        None => {
            let mut notes = Chapter::new(ChapterKind::Notes);
            notes.paragraphs.push(paragraph);
            book.chapters.push(notes);
        }
    }
}
