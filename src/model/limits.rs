//! Every limit, named once. docs/commands.md lists them for users.

pub const FILE_BYTES: usize = 1 << 20;
pub const LINE_CHARACTERS: usize = 10_000;
pub const FILES: usize = 256;
pub const NESTING: usize = 64;
pub const CALL_DEPTH: usize = 64;
/// Of one definition.
pub const VERSIONS: usize = 8192;
/// How often a text can have been added to.
pub const JOINS: usize = 500;
pub const SEATS: usize = 16;
pub const CELLS: usize = 512;
/// The most members that any set can have, and so the most pieces or cards.
pub const MEMBERS: usize = 1024;
pub const ACTION_PARAMETERS: usize = 8;
pub const INSTRUCTIONS: i64 = 10_000_000;
/// Listing a move counts as ten instructions.
pub const LISTED_MOVES: usize = INSTRUCTIONS as usize / 10;
/// Entries of all the lists and texts that one match makes.
pub const LIST_ENTRIES: usize = 1 << 21;
pub const BOT_MOVES: usize = 10_000;
/// After this many asides with no move between them, bots get on with the game.
pub const ASIDES_IN_A_ROW: usize = 64;
pub const SAVE_BYTES: usize = 16 << 20;
