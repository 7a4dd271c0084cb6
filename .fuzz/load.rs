//! Loads any text as a rule file, and plays a little of it. Seed it with real files, and keep what it finds in snapshot-tests/faulty:
//!
//! ```sh
//! mkdir -p .fuzz/corpus/load
//! cargo fuzz run --fuzz-dir .fuzz --sanitizer none load .fuzz/corpus/load rules snapshot-tests/language -- -max_len=3000 -timeout=20
//! ```
#![no_main]

use houserules::{Files, RuleFile, Setup};

struct OneFile(String);

impl Files for OneFile {
    fn find(&self, name: &str, _: Option<&str>) -> Result<Option<RuleFile>, String> {
        Ok((name == "fuzzed").then(|| RuleFile::new("fuzzed.rules", &self.0)))
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let played = Setup::new("fuzzed").start_with(OneFile(text.into())).and_then(|mut game| {
        (0..6).try_for_each(|_| game.view(None)?.moves.last().map_or(Ok(()), |chosen| game.play(chosen)))
    });
    if let Err(error) = played {
        assert!(!error.report().contains('\x1b'));
    }
});
