//! Reading and writing files.

mod destination;
mod links;
mod reading;
mod rule_files;
mod typed;
mod use_lines;
mod writing;

pub use destination::is_written_as_folder;
pub use reading::{load, read};
pub use rule_files::{
    Disk, has_rules_extension, is_rule_file, locate, path_of, relative_to, with_rules_extension,
};
pub use typed::{typed_path, with_home};
pub use use_lines::{check_lasting, name_for_use};
pub use writing::{
    PendingFile, check_output, check_writable, is_stream, opening_of, spare, would_replace, write,
    write_private,
};
