//! Checks who comes to see what: secrets that a list of moves or an answer gives away, and those
//! that only one role is shown.

mod aloud;
mod leaks;
mod sight;
