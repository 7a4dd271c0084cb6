//! The server's limits, each named once. docs/table.md lists them for hosts.

use std::num::NonZeroU32;
use std::time::Duration;

/// The size of one message to a table, which may be a rule of several lines.
pub const MESSAGE_BYTES: usize = 64 << 10;
/// The length of something that a player says.
pub const REMARK_CHARACTERS: usize = 500;
/// How many lines one link may send each second, over time.
pub const LINES_A_SECOND: NonZeroU32 = NonZeroU32::new(50).unwrap();
/// How many lines one link may send at once.
pub const LINES_IN_A_BURST: NonZeroU32 = NonZeroU32::new(200).unwrap();
/// The rules that can be added in one match.
pub const ADDED_RULES: usize = 1000;
/// The tables of one server.
pub const TABLES: usize = 10_000;
/// The pages that can be open on one link.
pub const PAGES_OF_A_LINK: usize = 256;
/// The requests that can wait for one table.
pub const WAITING_REQUESTS: usize = 512;
/// How long a bot may think. It then makes the best move that it has found.
pub const THINKING_TIME: Duration = Duration::from_secs(20);
/// How long the check of a rule may take.
pub const JUDGING_TIME: Duration = Duration::from_secs(60);
/// How long a table stays in memory once nobody has it open.
pub const IDLE_TIME: Duration = Duration::from_secs(60);
