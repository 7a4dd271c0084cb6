//! A rulebook as a page to print, and as the sheet that the table shows.

use houserules::Game;
use houserules::view::{Chapter, PieceEntry, RuleView, Rulebook, RulebookEntry};
use maud::{Markup, html};

use super::report::masthead;
use super::{SheetKind, drawn, sheet};
use crate::scene::{Scene, diagram, labelled_picture, seat_badge};

pub fn rulebook_page(book: &Rulebook, game: &Game) -> String {
    let chapters = drawn(game, |scene| rulebook_chapters(book, Some(scene)));
    let body = html! {
        (masthead(&book.title, &book.summary, game))
        div.panel { (chapters.unwrap_or_else(|| rulebook_chapters(book, None))) }
    };
    sheet(SheetKind::Rulebook, &book.title, body)
}

/// All but the title and the summary. With no scene, there are no pictures.
pub fn rulebook_chapters(book: &Rulebook, scene: Option<&Scene>) -> Markup {
    html! {
        div.rulebook {
            @if let Some(preface) = book.preface() { p.preface { (preface) } }
            @for chapter in &book.chapters {
                section {
                    h2 { (chapter.kind.title()) }
                    @for paragraph in &chapter.paragraphs { p { (paragraph) } }
                    @if let Some(scene) = scene { (start(book, chapter, scene)) }
                    (pieces(book, &chapter.pieces, scene))
                    @if !chapter.entries.is_empty() {
                        dl { @for each in &chapter.entries { (entry(each, scene)) } }
                    }
                }
            }
        }
    }
}

fn start(book: &Rulebook, chapter: &Chapter, scene: &Scene) -> Markup {
    html! {
        @if let Some(start) = &chapter.start {
            figure.start {
                (labelled_picture(&scene.of_position(&start.view), start.caption))
                figcaption.quiet {
                    (start.caption)
                    div.row.armies {
                        @for (state, name) in start.view.seats.iter().zip(&book.seats) {
                            span { (seat_badge(&scene.outline.looks, state.seat)) (name) }
                        }
                    }
                }
            }
        }
    }
}

fn pieces(book: &Rulebook, pieces: &[PieceEntry], scene: Option<&Scene>) -> Markup {
    let has_diagrams = pieces.iter().any(|piece| !piece.diagram.rows.is_empty());
    html! {
        @if has_diagrams && scene.is_some() {
            p.quiet {
                "At a dot it moves or takes, at a ring it only moves, and at a cross it only takes."
                @if let Some(seat) = book.seats.first() { " Each is drawn as " (seat) " moves it." }
            }
        }
        @if !pieces.is_empty() {
            div.diagrams {
                @for piece in pieces {
                    figure {
                        @if let Some(scene) = scene && !piece.diagram.rows.is_empty() {
                            @let first_seat = scene.view.seats.first().map(|state| state.seat);
                            (diagram(scene, &piece.diagram, first_seat))
                        }
                        figcaption { b { (piece.heading) } " " (piece.sentence) }
                    }
                }
            }
        }
    }
}

fn entry(entry: &RulebookEntry, scene: Option<&Scene>) -> Markup {
    html! {
        div {
            dt { (entry.heading) }
            dd {
                (entry.text())
                @if let Some(rule) = &entry.added { (origin(rule, scene)) }
            }
        }
    }
}

/// Who added a rule in play, what it was found to do, and its code.
fn origin(rule: &RuleView, scene: Option<&Scene>) -> Markup {
    let author = scene.zip(rule.author).map(|(scene, seat)| scene.name(seat));
    html! {
        @if let Some(round) = rule.round {
            @match author {
                Some(author) => small { "Added by " bdi { (author) } ", after round " (round) "." },
                None => small { "Added in round " (round) "." },
            }
        }
        @if let Some(reading) = &rule.reading { p.quiet { (reading) } }
        @if let Some(code) = &rule.code { details { summary { "Its code" } pre.code { (code) } } }
    }
}
