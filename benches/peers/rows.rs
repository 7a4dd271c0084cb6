//! What is compared with what.

use crate::programs::{Measured, Target, cozy_chess, open_spiel, our_perft, ours};

const TEN_HOUSE_RULES: [&str; 10] = [
    "queen-reverses",
    "jack-skips",
    "two-draws-two",
    "eights-wild",
    "red-queens-are-fives",
    "ace-goes-again",
    "the-hat",
    "third-of-a-suit",
    "no-picture-finish",
    "name-spades",
];

/// A row of the table of ratios.
pub struct Comparison<'a> {
    pub name: &'a str,
    pub peer: &'a str,
    pub measure_ours: &'a dyn Fn() -> Measured,
    pub measure_peer: &'a dyn Fn() -> Measured,
}

fn chess() -> Measured {
    ours("chess --games 3000")
}

fn plain_bartok() -> Measured {
    ours("bartok --set deals=1 --games 5000")
}

fn bartok_with_ten_rules() -> Measured {
    let rules = TEN_HOUSE_RULES.join(" --with ");
    ours(&format!("bartok --set deals=1 --games 2000 --with {rules}"))
}

pub const COMPARISONS: &[Comparison] = &[
    Comparison {
        name: "Connect Four",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/connect-four --games 200000"),
        measure_peer: &|| open_spiel("connect_four"),
    },
    Comparison {
        name: "Gomoku",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/gomoku --games 30000"),
        measure_peer: &|| open_spiel("gomoku"),
    },
    Comparison {
        name: "Reversi",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/reversi --games 20000"),
        measure_peer: &|| open_spiel("othello"),
    },
    Comparison {
        name: "Checkers",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/checkers --games 20000"),
        measure_peer: &|| open_spiel("checkers"),
    },
    Comparison {
        name: "Kalah",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/kalah --games 50000"),
        measure_peer: &|| open_spiel("mancala"),
    },
    Comparison {
        name: "Nine men's morris",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/nine-mens-morris --games 10000"),
        measure_peer: &|| open_spiel("nine_mens_morris"),
    },
    Comparison {
        name: "Hex",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/hex --games 30000"),
        measure_peer: &|| open_spiel("hex"),
    },
    Comparison {
        name: "Go",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/go --games 10000"),
        measure_peer: &|| open_spiel("go(board_size=9)"),
    },
    Comparison {
        name: "Xiangqi",
        peer: "OpenSpiel",
        measure_ours: &|| ours("chess/xiangqi --games 2000"),
        measure_peer: &|| open_spiel("xiangqi"),
    },
    Comparison {
        name: "Breakthrough",
        peer: "OpenSpiel",
        measure_ours: &|| ours("classics/breakthrough --games 50000"),
        measure_peer: &|| open_spiel("breakthrough"),
    },
    Comparison {
        name: "One deal of Bartok",
        peer: "OpenSpiel's crazy_eights",
        measure_ours: &plain_bartok,
        measure_peer: &|| open_spiel("crazy_eights(players=4)"),
    },
    Comparison {
        name: "Chess",
        peer: "cozy-chess, drawing from its list",
        measure_ours: &chess,
        measure_peer: &|| cozy_chess("list", Target::Portable),
    },
    Comparison {
        name: "Chess",
        peer: "cozy-chess, drawing from its sets",
        measure_ours: &chess,
        measure_peer: &|| cozy_chess("sets", Target::Portable),
    },
    Comparison {
        name: "Chess",
        peer: "the same, built for this processor",
        measure_ours: &chess,
        measure_peer: &|| cozy_chess("sets", Target::Native),
    },
    Comparison {
        name: "Chess perft 5",
        peer: "cozy-chess",
        measure_ours: &our_perft,
        measure_peer: &|| cozy_chess("perft", Target::Portable),
    },
    Comparison {
        name: "Chess perft 5",
        peer: "the same, built for this processor",
        measure_ours: &our_perft,
        measure_peer: &|| cozy_chess("perft", Target::Native),
    },
    Comparison {
        name: "Objective BASTARDO",
        peer: "classic BASTARDO",
        measure_ours: &|| ours("bastardo/objective --games 1500"),
        measure_peer: &|| ours("bastardo --games 2000"),
    },
    Comparison {
        name: "Bartok, ten house rules",
        peer: "plain Bartok",
        measure_ours: &bartok_with_ten_rules,
        measure_peer: &plain_bartok,
    },
];
