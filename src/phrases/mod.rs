//! Words for code. A rule file's menus pair the two, and this module goes from the one to the other.
//!
//! | File | Job |
//! |---|---|
//! | `menus` | Gathers the `menu` and `slips` declarations of a game |
//! | `template` | Fills the blanks in a phrase's code |
//! | `builder` | Makes a rule and its sentence from picks |
//! | `tokens`, `reader` | Finds the code that a typed text stands for |
//! | `writing` | Names a rule, and lays it out |

mod builder;
mod menus;
mod reader;
mod template;
mod tokens;
mod writing;

pub use builder::{BuilderBlank, RuleBuilder};
pub use menus::Menus;
pub use reader::{Medium, Reader, Reading};
pub use tokens::{Token, TokenKind, tokens_of};
pub use writing::{free_name, head_for_sentence, name_from, quoted_sentence, rule_on_lines};
