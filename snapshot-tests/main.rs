//! Every integration test. Most run the real binary, and keep what a user would see as a snapshot.

mod authoring;
mod bartok;
mod binary;
mod bots;
mod commands;
mod diagnostics;
mod diff;
mod house_pairs;
mod layout;
mod library;
mod limits;
mod manual;
mod meaning;
mod mutations;
mod playtest;
mod protocol;
mod redaction;
mod reference;
mod saves;
mod scripts;
mod secrets;
mod shell;
mod terminal;
mod texts;
mod transcripts;
mod verdicts;
