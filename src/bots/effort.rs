//! How much a bot may spend on one decision.
//!
//! All of it is counted in the machine's instructions, with what the host does reckoned at so many
//! of those. Nothing goes by the clock, so a seed gives the same game anywhere.

/// The playouts for each decision, from level 1.
pub const LEVELS: [u32; 5] = [40, 200, 1000, 5000, 40_000];

/// A slow game gets fewer playouts, so that a level takes no longer in it than in most.
const WORK_PER_PLAYOUT: u64 = 10_000;
/// A line that is judged by a standing is far shorter than a playout.
const POSITIONS_PER_PLAYOUT: u64 = 5;
/// Above level 3, a game with no secrets and no luck gets this much more work, since it repays it.
const OPEN_GAME_FACTOR: u64 = 3;
/// Even a weak bot should not stake its move on one or two deals.
const FEWEST_DETERMINISATIONS: u32 = 6;
/// The cap on determinisations bounds the time that a strong bot spends on inference.
const MOST_DETERMINISATIONS: u32 = 48;
/// A determinisation is dear to find, so each is used for many playouts.
const PLAYOUTS_PER_DETERMINISATION: u32 = 64;

#[derive(Clone, Copy)]
pub struct Effort {
    pub playouts: u32,
}

/// Where a search stops: at whichever of these it reaches first.
#[derive(Clone, Copy)]
pub struct SearchLimits {
    pub work: u64,
    pub playouts: u64,
    pub positions: u64,
}

impl Effort {
    /// Whether the bot plays as a beginner does: it works out no line, and no card that has gone.
    pub fn is_beginner(self) -> bool {
        self.playouts <= LEVELS[0]
    }

    /// The budget of any one stage of the decision.
    pub fn work(self) -> u64 {
        u64::from(self.playouts) * WORK_PER_PLAYOUT
    }

    pub fn determinisations(self) -> usize {
        let wanted = self.playouts / PLAYOUTS_PER_DETERMINISATION;
        wanted.clamp(FEWEST_DETERMINISATIONS, MOST_DETERMINISATIONS) as usize
    }

    pub fn search_limits(self, is_open: bool) -> SearchLimits {
        if is_open && self.playouts > LEVELS[2] {
            return SearchLimits {
                work: OPEN_GAME_FACTOR * self.work(),
                playouts: u64::MAX,
                positions: u64::MAX,
            };
        }
        SearchLimits {
            work: self.work(),
            playouts: self.playouts.into(),
            positions: POSITIONS_PER_PLAYOUT * u64::from(self.playouts),
        }
    }
}
