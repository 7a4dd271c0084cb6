//! Every link within the manual leads to a file, and to a heading that the file has.

use std::fs;
use std::path::PathBuf;

use crate::binary::{files_under, project};

fn pages() -> Vec<PathBuf> {
    let mut pages = files_under(&project("docs"));
    pages.retain(|file| file.extension().is_some_and(|ending| ending == "md"));
    pages.extend(["README.md", "CHANGELOG.md"].map(project));
    pages
}

/// What a page has outside its fenced blocks.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

fn link_targets(page: &str) -> Vec<String> {
    let outside_code: String = prose(page).split('`').step_by(2).collect();
    let after_openings = outside_code.split("](").skip(1);
    after_openings
        .filter_map(|rest| Some(rest.split_once(')')?.0.to_string()))
        .collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in prose(page).lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading.trim_start_matches('#').trim().to_lowercase();
        anchor.retain(|character| character.is_alphanumeric() || " -_".contains(character));
        anchors.push(anchor.replace(' ', "-"));
    }
    anchors
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        for target in link_targets(&fs::read_to_string(&page).unwrap()) {
            if target.contains("://") {
                continue;
            }
            let (path, anchor) = target.split_once('#').unwrap_or((&target, ""));
            let file = match path {
                "" => page.clone(),
                _ => page.with_file_name(path),
            };
            let has_anchor =
                || anchors(&fs::read_to_string(&file).unwrap()).contains(&anchor.into());
            if !file.exists() || !anchor.is_empty() && !has_anchor() {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
