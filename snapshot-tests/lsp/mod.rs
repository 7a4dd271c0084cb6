//! `houserules lsp`, as an editor sees it. In a text, `‸` marks the cursor.

mod any_text;
mod client;
mod diagnostics;
mod names;
mod typing;
