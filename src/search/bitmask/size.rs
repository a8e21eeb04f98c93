//! A quick guess at the size of a search, from random paths through it.

use super::parts::{Parts, Position, Question};
use crate::base::bits::members;
use crate::base::random::Random;

/// The paths that are followed at once.
const PATHS: usize = 256;
/// The groups that are tried for each of them, since most may be empty.
const GROUPS_PER_PATH: u64 = 8;
/// Measured with AVX2, within a factor of about two either way.
const SECONDS_PER_MOVE: f64 = 1e-9;

/// About the core time of a count.
pub(crate) fn expected_seconds(question: &Question) -> f64 {
    guess_seconds(&Parts::new(question), question.pieces())
}

/// A count of one piece is too short to be worth a guess.
pub(super) fn guess_seconds(parts: &Parts, pieces: u64) -> f64 {
    if pieces == 1 { 0.0 } else { expected_moves(parts) * SECONDS_PER_MOVE }
}

/// About how many moves the sieve makes.
fn expected_moves(parts: &Parts) -> f64 {
    let random = &mut Random::new(0);
    let tried = parts.groups().min(GROUPS_PER_PATH * PATHS as u64);
    let mut sample = Vec::new();
    let mut met = 0;
    for number in 0..tried {
        let group = if tried == parts.groups() { number } else { random.up_to(parts.groups()) };
        for position in parts.positions(group) {
            // Each of those met so far is as likely to be in the sample.
            met += 1;
            if sample.len() < PATHS {
                sample.push(position);
            } else if let Some(place) = sample.get_mut(random.below(met)) {
                *place = position;
            }
        }
    }

    // How many positions each one in the sample stands for.
    let mut scale = parts.groups() as f64 / tried.max(1) as f64 * met as f64 / sample.len().max(1) as f64;
    let mut total = 0.0;
    while !sample.is_empty() {
        let is_searched = |position: &&Position| position.moves_left() > 2 && !position.is_stuck();
        let with_moves = |position| members(Position::moves(position)).map(move |next| (position, next));
        let mut moves: Vec<_> = sample.iter().filter(is_searched).flat_map(with_moves).collect();
        total += scale * moves.len() as f64;
        scale *= (moves.len() as f64 / PATHS as f64).max(1.0);
        random.shuffle(&mut moves);
        sample = moves.into_iter().take(PATHS).map(|(position, next)| position.after(next)).collect();
    }
    total
}
