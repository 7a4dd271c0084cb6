//! Loads any text as a rule file, and plays a little of it.
//!
//! Seed it with real files, and keep what it finds in snapshot-tests/faulty:
//!
//! ```sh
//! mkdir -p .fuzz/corpus/load
//! cargo fuzz run --fuzz-dir .fuzz --sanitizer none load \
//!     .fuzz/corpus/load rules snapshot-tests/language -- -max_len=3000 -timeout=20
//! ```
#![no_main]

use houserules::{Error, Files, RuleFile, Setup};
use libfuzzer_sys::fuzz_target;

/// A few moves reach the rules' hooks, and keep each run short.
const MOVES: usize = 6;

/// The text of the one rule file there is, which is called `fuzzed`.
struct FuzzedFile(String);

impl Files for FuzzedFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        if name == "fuzzed" {
            Ok(Some(RuleFile::new("fuzzed.rules", &self.0)))
        } else {
            Ok(None)
        }
    }
}

fn load_and_play(text: &str) -> Result<(), Error> {
    let mut game = Setup::new("fuzzed").start_with(FuzzedFile(text.into()))?;
    for _ in 0..MOVES {
        let view = game.view(None)?;
        if let Some(chosen) = view.moves.last() {
            game.play(chosen)?;
        }
    }
    Ok(())
}

fuzz_target!(|text: &str| {
    if let Err(error) = load_and_play(text) {
        assert!(!error.report().contains('\x1b'));
    }
});
