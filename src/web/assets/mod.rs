//! The scripts and styles of the pages, which are inside the binary.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use crate::scene;

const SCRIPT: &str = "text/javascript; charset=utf-8";

const STYLES: [&str; 3] = [
    scene::BASE_STYLE,
    include_str!("table.css"),
    include_str!("host.css"),
];

/// Each file's name and text.
const SCRIPTS: [(&str, &str); 15] = [
    ("amount.js", include_str!("amount.js")),
    ("dom.js", include_str!("dom.js")),
    ("drafts.js", include_str!("drafts.js")),
    ("dragging.js", include_str!("dragging.js")),
    ("forms.js", include_str!("forms.js")),
    ("keys.js", include_str!("keys.js")),
    ("motion.js", include_str!("motion.js")),
    ("parts.js", include_str!("parts.js")),
    ("picking.js", include_str!("picking.js")),
    ("regions.js", include_str!("regions.js")),
    ("selection.js", include_str!("selection.js")),
    ("socket.js", include_str!("socket.js")),
    ("sorting.js", include_str!("sorting.js")),
    ("table.js", include_str!("table.js")),
    ("toast.js", include_str!("toast.js")),
];

/// All the styles, as they are sent.
static STYLE_SHEET: LazyLock<String> = LazyLock::new(|| {
    let source = [STYLES.concat(), scene::STYLES.concat()].concat();
    without_comments(&source)
});

/// Each script by its name, as it is sent.
static SENT_SCRIPTS: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    let scripts = SCRIPTS.map(|(name, source)| (name, without_comments(source)));
    HashMap::from(scripts)
});

/// Leaves out indentation, blank lines, and comments that have lines of their own. They are a
/// third of the scripts. No string of ours that spans lines may depend on them.
fn without_comments(source: &str) -> String {
    let mut code = Vec::new();
    let mut in_comment = false;
    for line in source.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            in_comment = !line.ends_with("*/");
        } else if !line.is_empty() && !line.starts_with("//") {
            code.push(line);
        }
    }
    code.join("\n")
}

/// The media type and the text of the file with that name.
pub fn asset(name: &str) -> Option<(&'static str, &'static str)> {
    match name {
        "style.css" => Some(("text/css; charset=utf-8", &STYLE_SHEET)),
        "icon.svg" => Some(("image/svg+xml", include_str!("icon.svg"))),
        _ => Some((SCRIPT, SENT_SCRIPTS.get(name)?)),
    }
}

/// Changes when any of them does. A page that has outlived an upgrade then loads itself again.
pub fn fingerprint() -> &'static str {
    static FINGERPRINT: LazyLock<String> = LazyLock::new(|| {
        let mut hasher = DefaultHasher::new();
        (SCRIPTS, &*STYLE_SHEET, scene::SPRITES).hash(&mut hasher);
        format!("{:x}", hasher.finish())
    });
    &FINGERPRINT
}
