//! Makes std's reference from the comments in its files, and holds the manual's pages to it.
//!
//! With `INSTA_UPDATE=always`, the pages are written instead.

use std::fmt::Write;
use std::{env, fs};

use houserules::editor::{FileSymbol, NameKind, SECTION_MARK, opening_comment, symbols};

use crate::binary::{file_stem, files_under, project};

const WIDTH: usize = 120;

const INTRODUCTION: &str = "\
# std

std is the library of words that many games need. It is written in the language, under [rules/std](../rules/std), so any
of its words can be replaced or hooked, unless it is `fixed`. A file brings those that it uses. These pages are made from
the comments in the files, which an [editor](editors.md) also shows when you point at a word.

| File | Is for |
|---|---|
";

const CONCLUSION: &str = "
The bundled games have words of their own: see [Bartok's](house-rules.md#further), [those of chess](chess.md) and
[BASTARDO's](bastardo.md#changing-the-game).
";

/// The name and the text of each of std's files, with the one that is always loaded first.
fn files_of_std() -> Vec<(String, String)> {
    let mut files = Vec::new();
    for file in files_under(&project("rules/std")) {
        let text = fs::read_to_string(&file).unwrap();
        files.push((file_stem(&file).to_string(), text));
    }
    files.sort_by_key(|(name, _)| name != "core");
    files
}

fn index() -> String {
    let mut page = INTRODUCTION.to_string();
    for (name, text) in files_of_std() {
        let comment = opening_comment(&text).replace('\n', " ");
        let first_sentence = comment.split_inclusive(". ").next().unwrap().trim();
        writeln!(page, "| [std/{name}](std/{name}.md) | {first_sentence} |").unwrap();
    }
    page + CONCLUSION
}

fn page_of(name: &str, text: &str) -> String {
    let mut page = format!("# std/{name}\n");
    for paragraph in opening_comment(text).split("\n\n") {
        write!(page, "\n{}\n", filled(paragraph, "", "")).unwrap();
    }
    let source = format!("rules/std/{name}.rules");
    writeln!(page, "\nThis page is made from [{source}](../../{source}).").unwrap();

    let mut read_so_far = 0;
    for symbol in words_of(text) {
        if let Some(title) = section_title(&text[read_so_far..symbol.range.start]) {
            write!(page, "\n## {title}\n").unwrap();
        }
        write!(page, "\n{}\n", entry(&symbol, "")).unwrap();
        let described = symbol.members.iter().filter(|member| is_word(member));
        for member in described.filter(|member| !description(member).is_empty()) {
            writeln!(page, "{}", entry(member, "  ")).unwrap();
        }
        read_so_far = symbol.range.end;
    }
    page
}

fn words_of(text: &str) -> impl Iterator<Item = FileSymbol> {
    symbols(text).into_iter().filter(is_word)
}

fn is_word(symbol: &FileSymbol) -> bool {
    !matches!(symbol.kind, NameKind::Hook | NameKind::Test)
}

fn section_title(between_words: &str) -> Option<&str> {
    let mut comments = between_words.lines().rev();
    comments.find_map(|line| Some(line.strip_prefix("// ")?.strip_prefix(SECTION_MARK)?.trim()))
}

fn entry(symbol: &FileSymbol, indent: &str) -> String {
    let text = format!("**`{}`** {}", symbol.heading, description(symbol));
    filled(&text, &format!("{indent}- "), &format!("{indent}  "))
}

fn description(symbol: &FileSymbol) -> String {
    let mut description = symbol.comment.clone();
    if !symbol.sentence.is_empty() {
        write!(description, " Players are told: “{}”", symbol.sentence).unwrap();
    }
    description.trim().to_string()
}

/// Fills lines, and breaks none within code, where Markdown might take its next word for a mark.
fn filled(text: &str, first_indent: &str, indent: &str) -> String {
    const HARD_SPACE: &str = "\u{a0}";
    let mut unbroken = Vec::new();
    for (index, stretch) in text.replace('\n', " ").split('`').enumerate() {
        let is_code = index % 2 == 1;
        unbroken.push(stretch.replace(' ', if is_code { HARD_SPACE } else { " " }));
    }
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&unbroken.join("`"), options).replace(HARD_SPACE, " ")
}

fn assert_page_is(path: &str, made: &str) {
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(project(path), made).unwrap();
    }
    let stored = fs::read_to_string(project(path)).unwrap_or_default();
    assert!(stored == made, "{path} is stale: set INSTA_UPDATE=always");
}

#[test]
fn the_pages_are_what_the_comments_say() {
    assert_page_is("docs/std.md", &index());
    let files = files_of_std();
    for (name, text) in &files {
        assert_page_is(&format!("docs/std/{name}.md"), &page_of(name, text));
    }
    assert_eq!(files_under(&project("docs/std")).len(), files.len());
}

#[test]
fn every_word_is_described() {
    for (name, text) in files_of_std() {
        assert!(!opening_comment(&text).is_empty(), "std/{name}");
        for symbol in words_of(&text) {
            let is_described = !description(&symbol).is_empty();
            assert!(is_described, "std/{name}: {}", symbol.name);
        }
    }
}
