//! `houserules rules`.

use std::path::Path;

use houserules::view::Rulebook;
use houserules::words::printable;
use houserules::{Error, Game};

use crate::cli::arguments::RulesArguments;
use crate::cli::disk;
use crate::cli::output::{Done, page_width, say, say_fitted};
use crate::sheets::{SheetKind, rulebook_page};

pub fn rules(arguments: &RulesArguments) -> Done {
    let text = arguments.game.described("rulebook", |game| {
        let book = book_of(game, arguments)?;
        if arguments.markdown {
            return Ok(book.markdown());
        }
        Ok(book.text(page_width(), arguments.names))
    })?;

    if let Some(path) = &arguments.html {
        write_page(path, arguments)?;
        if disk::is_stream(path) {
            return Ok(());
        }
        return say(&printable(&format!("Wrote {}.", path.display())));
    }
    if arguments.markdown {
        return say(&text);
    }
    say_fitted(&text)
}

fn book_of(game: &Game, arguments: &RulesArguments) -> Result<Rulebook, Error> {
    if arguments.changes {
        return game.rulebook_of_changes();
    }
    game.full_rulebook()
}

fn write_page(path: &Path, arguments: &RulesArguments) -> Result<(), Error> {
    disk::check_output(path, arguments.force, |text| {
        SheetKind::Rulebook.opens(text)
    })?;
    let game = arguments.game.start_unwarned()?;
    disk::write(path, &rulebook_page(&book_of(&game, arguments)?, &game))
}
