//! Prints how many games and moves cozy-chess makes in a second. The argument is one of these:
//!
//! - `list` draws each random move from the full list of moves.
//! - `sets` draws it from the sets that cozy-chess generates, and makes no list.
//! - `perft` counts the leaves of perft 5 in place of moves, the last ply in bulk.
//!
//! Random play goes on where our chess stops for repetition or dead material.

use std::env;
use std::hint::black_box;
use std::time::Instant;

use cozy_chess::{Board, GameStatus, Move, PieceMoves};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const GAMES: u64 = 5000;
const PERFT_RUNS: u64 = 10;
const PERFT_5: u64 = 4_865_609;

/// Multiplying and shifting scales a number to the count without a division.
fn below(count: usize, rng: &mut Pcg32) -> usize {
    ((u64::from(rng.next_u32()) * count as u64) >> 32) as usize
}

fn draw_from_list(board: &Board, moves: &mut Vec<Move>, rng: &mut Pcg32) -> Option<Move> {
    moves.clear();
    board.generate_moves(|moves_of_a_piece| {
        moves.extend(moves_of_a_piece);
        false
    });
    moves.get(below(moves.len(), rng)).copied()
}

fn draw_from_sets(board: &Board, sets: &mut Vec<PieceMoves>, rng: &mut Pcg32) -> Option<Move> {
    sets.clear();
    let mut count = 0;
    board.generate_moves(|moves_of_a_piece| {
        count += moves_of_a_piece.len();
        sets.push(moves_of_a_piece);
        false
    });

    let mut earlier = below(count, rng);
    for set in sets {
        if earlier < set.len() {
            return set.into_iter().nth(earlier);
        }
        earlier -= set.len();
    }
    None
}

/// Plays the games, and counts their moves.
fn play(mut draw: impl FnMut(&Board, &mut Pcg32) -> Option<Move>) -> u64 {
    let mut rng = Pcg32::new(1, 1);
    let mut made = 0;
    for _ in 0..GAMES {
        let mut board = Board::default();
        while board.halfmove_clock() < 100
            && let Some(chosen) = draw(&board, &mut rng)
        {
            board.play_unchecked(chosen);
            made += 1;
        }
        assert_ne!(board.status(), GameStatus::Ongoing);
    }
    made
}

fn perft(board: &Board, depth: u32) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
        return leaves;
    }
    board.generate_moves(|moves| {
        for chosen in moves {
            let mut next = board.clone();
            next.play_unchecked(chosen);
            leaves += perft(&next, depth - 1);
        }
        false
    });
    leaves
}

fn repeat_perft() -> u64 {
    for _ in 0..PERFT_RUNS {
        assert_eq!(perft(&black_box(Board::default()), 5), PERFT_5);
    }
    PERFT_RUNS * PERFT_5
}

fn main() {
    let mut moves = Vec::new();
    let mut sets = Vec::new();
    let clock = Instant::now();
    let (games, made) = match env::args().nth(1).as_deref() {
        Some("list") => (
            GAMES,
            play(|board, rng| draw_from_list(board, &mut moves, rng)),
        ),
        Some("sets") => (
            GAMES,
            play(|board, rng| draw_from_sets(board, &mut sets, rng)),
        ),
        Some("perft") => (PERFT_RUNS, repeat_perft()),
        _ => panic!("say `list`, `sets` or `perft`"),
    };
    let seconds = clock.elapsed().as_secs_f64();
    println!("{} {}", games as f64 / seconds, made as f64 / seconds);
}
