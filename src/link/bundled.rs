//! The files of rules/, embedded as text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

static TEXTS: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let (mut texts, mut folders) = (BTreeMap::new(), vec![&RULES]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        texts.extend(folder.files().filter_map(|file| {
            file.path()
                .to_str()?
                .strip_suffix(".rules")
                .zip(file.contents_utf8())
        }));
    }
    texts
});

/// The file that every game starts from.
pub const CORE: &str = "std/core";

pub fn bundled_text(name: &str) -> Option<&'static str> {
    TEXTS.get(name).copied()
}

/// Every bundled file's name, such as `chess/chess`, in order.
pub fn bundled_names() -> Vec<&'static str> {
    TEXTS.keys().copied().collect()
}

/// The full name of a bundled file. A folder stands for its main game, and a house rule needs no folder.
pub fn resolve(name: &str, from: Option<&str>) -> Option<String> {
    let name = name.strip_suffix(".rules").unwrap_or(name).to_lowercase();
    let from = from.and_then(|from| from.strip_suffix(".rules"));
    let sibling = from.map(|from| {
        let mut path: Vec<_> = from.split('/').collect();
        path.pop();
        for step in name.split('/') {
            if step == ".." {
                path.pop();
            } else {
                path.push(step);
            }
        }
        path.join("/")
    });
    let elsewhere = [
        name.clone(),
        format!("{name}/{name}"),
        format!("{name}/classic"),
    ];
    let mut candidates = sibling
        .filter(|sibling| Some(sibling.as_str()) != from)
        .into_iter()
        .chain(elsewhere);
    let house_rule = || {
        house_rules()
            .into_iter()
            .find(|full| short_name(full) == name)
            .map(String::from)
    };
    candidates
        .find(|candidate| bundled_text(candidate).is_some())
        .or_else(house_rule)
}

/// The bundled files that are meant to be added to a game.
pub fn house_rules() -> Vec<&'static str> {
    bundled_names()
        .into_iter()
        .filter(|name| name.contains("/house/"))
        .collect()
}

pub fn short_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use crate::model::FileId;
    use crate::syntax::{DeclarationKind, parse};

    /// The loader relies on it.
    #[test]
    fn tests_come_last() {
        for name in super::bundled_names() {
            let declarations = parse(
                FileId::new(0),
                super::bundled_text(name).unwrap(),
                &mut Vec::new(),
            );
            assert!(
                declarations.is_sorted_by_key(|it| matches!(it.kind, DeclarationKind::Test(_))),
                "{name}"
            );
        }
    }
}
