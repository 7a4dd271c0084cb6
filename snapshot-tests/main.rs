//! Every integration test. Most run the real binary, and keep what a user would see as a snapshot.

mod bartok;
mod binary;
mod commands;
mod diagnostics;
mod library;
mod manual;
mod protocol;
mod reference;
mod scripts;
mod secrets;
mod terminal;
mod transcripts;
