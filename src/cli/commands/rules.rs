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
        if arguments.html.is_some() {
            Ok(rulebook_page(&book, game))
        } else if arguments.markdown {
            Ok(book.markdown())
        } else {
            Ok(book.text(page_width(), arguments.names))
        }
    })?;

    if let Some(path) = &arguments.html {
        write_page(path, &text, arguments.force)
    } else if arguments.markdown {
        say(&text)
    } else {
        say_fitted(&text)
    }
}

fn book_of(game: &Game, arguments: &RulesArguments) -> Result<Rulebook, Error> {
    if arguments.changes {
        return game.rulebook_of_changes();
    }
    game.full_rulebook()
}

fn write_page(path: &Path, page: &str, force: bool) -> Done {
    disk::check_output(path, force, |text| SheetKind::Rulebook.opens(text))?;
    disk::write(path, page)?;
    if disk::is_stream(path) {
        return Ok(());
    }
    say(&printable(&format!("Wrote {}.", path.display())))
}
