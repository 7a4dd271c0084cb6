//! Loading rules: from a setup and its files to compiled programs.

mod faults;
