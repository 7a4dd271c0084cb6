//! Prints how many random moves a second cozy-chess makes, drawing each from the full list.
//!
//! It plays on where our chess stops for repetition or dead material.

use std::time::Instant;

use cozy_chess::{Board, GameStatus};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const GAMES: usize = 5000;

fn main() {
    let mut rng = Pcg32::new(1, 1);
    let mut moves = Vec::new();
    let mut made = 0u64;
    let clock = Instant::now();
    for _ in 0..GAMES {
        let mut board = Board::default();
        while board.halfmove_clock() < 100 {
            moves.clear();
            board.generate_moves(|moves_of_a_piece| {
                moves.extend(moves_of_a_piece);
                false
            });
            // Multiplying and shifting scales the number to the list without a division.
            let index = (u64::from(rng.next_u32()) * moves.len() as u64) >> 32;
            let Some(&chosen) = moves.get(index as usize) else {
                break;
            };
            board.play_unchecked(chosen);
            made += 1;
        }
        assert_ne!(board.status(), GameStatus::Ongoing);
    }
    println!("{}", made as f64 / clock.elapsed().as_secs_f64());
}
