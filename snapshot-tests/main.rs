//! Every integration test. Most run the real binary, and keep what a user would see as a snapshot.

mod authoring;
mod bartok;
mod binary;
mod bots;
mod commands;
mod diagnostics;
mod diff;
mod library;
mod manual;
mod playtest;
mod protocol;
mod reference;
mod scripts;
mod secrets;
mod terminal;
mod transcripts;
mod verdicts;
