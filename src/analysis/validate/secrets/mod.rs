//! Checks who comes to see what.

mod leaks;
