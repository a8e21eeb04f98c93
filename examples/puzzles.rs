//! Makes ten puzzles that each have exactly one completion, and no queen to spare.
//!
//!     cargo run --release --example puzzles

use std::ops::ControlFlow;

use nq_fast::{Board, Counter, Error, Lister, Square};

const SIZE: usize = 16;

fn board_with(queens: &[Square]) -> Result<Board, Error> {
    let mut board = Board::new(SIZE)?;
    queens.iter().try_for_each(|&queen| board.place(queen))?;
    Ok(board)
}

/// Takes away each queen that the others imply.
fn puzzle(solution: &[u32]) -> Result<Board, Error> {
    let mut queens: Vec<_> = (0..SIZE).map(|row| Square::new(row, solution[row] as usize)).collect();
    // A stride that shares no factor with the size spreads those that stay.
    for row in (0..SIZE).map(|step| step * 7 % SIZE) {
        let others: Vec<_> = queens.iter().copied().filter(|queen| queen.row != row).collect();
        if Counter::new(board_with(&others)?).limit(2).run()? == 1 {
            queens = others;
        }
    }
    board_with(&queens)
}

fn main() -> Result<(), Error> {
    let mut solutions = Vec::new();
    Lister::new(Board::new(SIZE)?).random(1).limit(10).for_each(|columns| {
        solutions.push(columns.to_vec());
        ControlFlow::Continue(())
    })?;
    for solution in solutions {
        println!("{}", puzzle(&solution)?);
    }
    Ok(())
}
