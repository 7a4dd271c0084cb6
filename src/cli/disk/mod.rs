//! Reading and writing files.

mod destination;
mod links;
mod reading;
mod rule_files;
mod typed;
mod writing;

pub use reading::{load, read};
pub use rule_files::{Disk, folder_of, is_rule_file, name_for_use, relative_to};
pub use typed::typed_path;
pub use writing::{check_writable, opening_of, spare, write, write_private};
