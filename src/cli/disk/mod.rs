//! Reading and writing files.

mod destination;
mod links;
mod reading;
mod rule_files;
mod typed;
mod writing;

pub use reading::{load, read};
pub use rule_files::{Disk, is_rule_file, name_for_use, path_of, relative_to};
pub use typed::{typed_path, with_home};
pub use writing::{check_writable, opening_of, spare, write, write_private};
