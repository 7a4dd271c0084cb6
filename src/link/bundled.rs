//! The files of rules/, embedded as text.

use include_dir::{Dir, include_dir};

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// The file that every game starts from.
pub const CORE: &str = "std/core";

pub fn bundled_text(name: &str) -> Option<&'static str> {
    RULES.get_file(format!("{name}.rules"))?.contents_utf8()
}

/// Every bundled file's name, such as `chess/chess`, in order.
pub fn bundled_names() -> Vec<&'static str> {
    let (mut names, mut folders) = (Vec::new(), vec![&RULES]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        names.extend(folder.files().filter_map(|file| file.path().to_str()?.strip_suffix(".rules")));
    }
    names.sort_unstable();
    names
}

/// The full name of a bundled file. A folder stands for its main game.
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
    let elsewhere = [name.clone(), format!("{name}/{name}"), format!("{name}/classic")];
    let mut candidates = sibling.filter(|sibling| Some(sibling.as_str()) != from).into_iter().chain(elsewhere);
    candidates.find(|candidate| bundled_text(candidate).is_some())
}
