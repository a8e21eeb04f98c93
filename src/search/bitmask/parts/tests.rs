//! Every kind of part, by every step on every kernel and width, against a search that knows only the rules.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::position::{Groups, Part};
use super::rectangle::Empty;
use super::{Parts, Position, Question, UNITS};
use crate::base::simd::Backend;
use crate::base::square::Square;
use crate::base::units::Span;
use crate::board::{Board, Rectangle, Rules, Solution};
use crate::search::bitmask::sieve::{Sieve, Vectors};

const RULES: [Rules; 3] = [Rules::Classic, Rules::Superqueens, Rules::Toroidal];

/// A board as brute force sees it.
struct Puzzle {
    rules: Rules,
    rows: usize,
    columns: usize,
    queens: usize,
    given: Vec<Square>,
    blocked: BTreeSet<Square>,
}

impl Puzzle {
    fn empty(rules: Rules, [rows, columns]: [usize; 2], queens: usize) -> Self {
        Self { rules, rows, columns, queens, given: Vec::new(), blocked: BTreeSet::new() }
    }

    fn constrain(&mut self, random: &mut Rng, given: usize, blocked: usize) {
        let mut square = || Square::new(random.usize(..self.rows), random.usize(..self.columns));
        self.given = (0..given).map(|_| square()).collect();
        self.blocked = (0..blocked).map(|_| square()).collect();
    }

    fn attack(&self, upper: Square, lower: Square) -> bool {
        let down = (lower.row - upper.row) as isize;
        let across = lower.column as isize - upper.column as isize;
        let n = self.rows as isize;
        across == 0
            || across.abs() == down
            || (self.rules == Rules::Superqueens && across.abs() * down == 2)
            || (self.rules == Rules::Toroidal && ((down + across) % n == 0 || (down - across) % n == 0))
    }

    fn extend(&self, queens: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
        if queens.len() == self.queens {
            if self.given.iter().all(|given| queens.contains(given)) {
                visit(queens);
            }
            return;
        }
        let rows_after = self.queens - queens.len() - 1;
        for row in queens.last().map_or(0, |last| last.row + 1)..self.rows.saturating_sub(rows_after) {
            for square in (0..self.columns).map(|column| Square::new(row, column)) {
                if !self.blocked.contains(&square) && !queens.iter().any(|&queen| self.attack(queen, square))
                {
                    queens.push(square);
                    self.extend(queens, visit);
                    queens.pop();
                }
            }
        }
    }

    fn count_where(&self, is_counted: impl Fn(&[Square]) -> bool) -> u128 {
        let mut count = 0;
        self.extend(&mut Vec::new(), &mut |queens| count += u128::from(is_counted(queens)));
        count
    }

    fn board(&self) -> Board {
        let mut board = Board::new(self.rows).unwrap().with_rules(self.rules).unwrap();
        self.given.iter().for_each(|&square| board.place(square).unwrap());
        self.blocked.iter().for_each(|&square| board.block(square).unwrap());
        board
    }

    fn of_board(&self, is_unique: bool) -> Question {
        Question::of_board(&self.board(), is_unique)
    }

    fn of_rectangle(&self) -> Question {
        let mut rectangle = Rectangle::new(self.rows, self.columns).unwrap().with_queens(self.queens);
        self.given.iter().for_each(|&square| rectangle.place(square).unwrap());
        self.blocked.iter().for_each(|&square| rectangle.block(square).unwrap());
        assert_eq!(rectangle.normal().normal(), rectangle.normal());
        Question::Rectangle(rectangle.normal())
    }
}

fn subtotal(parts: &Parts, units: &Span, mut count: impl FnMut(&Position, u64) -> u128) -> u128 {
    let mut sum = 0;
    parts.cover(units, &mut |position, moves, weight| {
        sum += count(position, moves) * u128::from(weight);
        true
    });
    sum
}

fn by_sieve(parts: &Parts, units: &Span, vectors: Vectors) -> u128 {
    let mut sieve = Sieve::new(vectors);
    subtotal(parts, units, |position, moves| sieve.count(position, moves, &|_| false))
}

fn by_plain_search(parts: &Parts, units: &Span) -> u128 {
    subtotal(parts, units, |position, moves| position.count(moves, &|_| false))
}

/// Narrow lanes, wide ones, and a change from one to the other on the way down.
fn all_vectors() -> impl Iterator<Item = Vectors> {
    let widths = |backend| [32, 8, 0].map(|bits| Vectors::new(backend).wide_past(bits));
    Backend::under_test().into_iter().flat_map(widths)
}

/// The count, once every way to it has agreed on each of some spans.
#[track_caller]
fn agreed_count(question: &Question, random: &mut Rng) -> u128 {
    let parts = Parts::new(question);
    let mut cuts = [0, random.u64(1..UNITS), random.u64(1..UNITS), UNITS / 2, UNITS];
    cuts.sort_unstable();
    let mut sum = 0;
    for units in cuts.windows(2).map(|pair| pair[0]..pair[1]) {
        let expected = by_plain_search(&parts, &units);
        for vectors in all_vectors() {
            assert_eq!(by_sieve(&parts, &units, vectors), expected, "{units:?} of {question:?}");
        }
        sum += expected;
    }
    assert_eq!(sum % question.divisor(), 0);
    sum / question.divisor()
}

fn solution(queens: &[Square]) -> Solution {
    Solution(queens.iter().map(|queen| queen.column as u32).collect())
}

#[test]
fn empty_boards_equal_brute_force_under_each_rule() {
    let random = &mut Rng::with_seed(1);
    for (rules, n) in RULES.into_iter().flat_map(|rules| (0..=13).map(move |n| (rules, n))) {
        let puzzle = Puzzle::empty(rules, [n; 2], n);
        assert_eq!(
            agreed_count(&puzzle.of_board(false), random),
            puzzle.count_where(|_| true),
            "{rules} {n}"
        );
        if rules != Rules::Toroidal && (rules, n) != (Rules::Classic, 13) {
            let classes = puzzle.count_where(|queens| solution(queens).is_canonical());
            assert_eq!(agreed_count(&puzzle.of_board(true), random), classes, "classes, {rules} {n}");
        }
    }
}

#[test]
fn constrained_boards_equal_brute_force_under_each_rule() {
    let random = &mut Rng::with_seed(2);
    for (rules, sizes) in RULES.into_iter().zip([[4, 7, 8, 9], [10, 11, 12, 13], [5, 7, 11, 13]]) {
        let mut solvable = 0;
        for n in sizes.into_iter().cycle().take(60) {
            let mut puzzle = Puzzle::empty(rules, [n; 2], n);
            let (given, blocked) = (random.usize(..3), random.usize(n.saturating_sub(12) * 20..=2 * n));
            puzzle.constrain(random, given, blocked);
            let mut expected = Vec::new();
            puzzle.extend(&mut Vec::new(), &mut |queens| expected.push(solution(queens)));
            solvable += usize::from(!expected.is_empty());
            assert_eq!(agreed_count(&puzzle.of_board(false), random), expected.len() as u128);

            let board = puzzle.board();
            assert_eq!(crate::Counter::new(board.clone()).run(), Ok(expected.len() as u128), "{board}");
            assert_eq!(crate::Counter::new(board.clone()).limit(3).run(), Ok(expected.len().min(3) as u128));
            assert!(board.solve().map_or(expected.is_empty(), |found| expected.contains(&found)), "{board}");
            assert_eq!(board.solutions().collect::<Vec<_>>(), expected, "{board}");
            for backend in Backend::under_test() {
                let mut listed = Vec::new();
                let lister = crate::Lister::new(board.clone()).kernel(backend.kernel());
                let keep = |columns: &[u32]| {
                    listed.push(Solution(columns.to_vec()));
                    std::ops::ControlFlow::Continue(())
                };
                lister.for_each(keep).unwrap();
                assert_eq!(listed, expected, "{board}");
            }
        }
        assert!(solvable > 15, "{rules}: {solvable}");
    }
}

#[test]
fn rectangles_equal_brute_force() {
    let random = &mut Rng::with_seed(3);
    let shapes = [[0, 0], [0, 3], [1, 1], [2, 5], [5, 3], [6, 6], [7, 8], [9, 7], [9, 9], [4, 33], [64, 3]];
    for sides in shapes {
        for queens in 0..=sides[0].min(sides[1]) + 1 {
            let mut puzzle = Puzzle::empty(Rules::Classic, sides, queens);
            for given in 0..if sides[0] == 0 { 1 } else { 4 } {
                let count = agreed_count(&puzzle.of_rectangle(), random);
                assert_eq!(count, puzzle.count_where(|_| true), "{sides:?} {queens} {:?}", puzzle.given);
                if sides[0] > 0 {
                    puzzle.constrain(random, given, sides[0] * sides[1] / 4);
                }
            }
        }
    }
}

/// A count takes boxes only at sizes past the reach of brute force.
#[test]
fn boxes_equal_brute_force() {
    for sides @ [rows, columns] in [[2, 2], [3, 7], [5, 5], [6, 8], [8, 8], [9, 9], [3, 40]] {
        for queens in 2..=rows {
            let mut empty = Empty::new(rows, columns, queens);
            empty.is_boxed = true;
            let parts = (0..empty.len()).flat_map(|number| empty.group(number));
            let count =
                |part: Part| part.position.count(part.position.moves(), &|_| false) * u128::from(part.weight);
            let expected = Puzzle::empty(Rules::Classic, sides, queens).count_where(|_| true);
            assert_eq!(parts.map(count).sum::<u128>(), expected, "{sides:?} {queens}");
        }
    }
}

/// Few squares are open, so brute force reaches the sizes where a mask is full or needs a wide lane.
#[test]
fn masks_hold_at_the_edges_of_their_lanes_under_each_rule() {
    let random = &mut Rng::with_seed(4);
    for (rules, sizes) in [(Rules::Superqueens, [31, 32, 33, 64]), (Rules::Toroidal, [29, 31, 35, 61])] {
        for n in sizes {
            let planted = [1, 2].map(|seed| rules.solve(n, Some(seed)).unwrap().unwrap());
            let mut puzzle = Puzzle::empty(rules, [n; 2], n);
            for square in (0..n * n).map(|at| Square::new(at / n, at % n)) {
                let is_planted =
                    planted.iter().any(|solution| solution[square.row] as usize == square.column);
                if !is_planted && random.usize(..5 * n) > 0 {
                    puzzle.blocked.insert(square);
                }
            }
            let expected = puzzle.count_where(|_| true);
            assert!(expected >= 2);
            assert_eq!(agreed_count(&puzzle.of_board(false), random), expected, "{rules} {n}");
            assert_eq!(puzzle.board().solutions().count() as u128, expected, "{rules} {n}");
        }
    }
}

#[test]
fn quarter_turns_equal_brute_force_and_the_published_counts() {
    let random = &mut Rng::with_seed(5);
    for n in 0..=12 {
        let is_unchanged = |queens: &[Square]| solution(queens).rotated() == solution(queens);
        let expected = Puzzle::empty(Rules::Classic, [n; 2], n).count_where(is_unchanged);
        assert_eq!(agreed_count(&Question::QuarterTurns { n }, random), expected, "N = {n}");
    }
    // OEIS A033148.
    for (n, expected) in
        [(13, 8), (17, 128), (20, 480), (32, 406_784), (33, 667_904), (34, 0), (37, 8_650_752)]
    {
        assert_eq!(agreed_count(&Question::QuarterTurns { n }, random), expected, "N = {n}");
    }
}

/// These boards have more than 32 lines, and distances past 64.
#[test]
fn units_of_the_largest_quarter_turns_equal_the_plain_search() {
    let random = &mut Rng::with_seed(6);
    for n in [68, 69, 72, 76, 77] {
        let parts = Parts::new(&Question::QuarterTurns { n });
        let mut found = 0;
        for _ in 0..20 {
            let first = random.u64(..UNITS / 2);
            let units = first..first + (1 << (18 - 3 * ((n - 68) / 4)));
            let expected = by_plain_search(&parts, &units);
            assert!(all_vectors().all(|vectors| by_sieve(&parts, &units, vectors) == expected), "N = {n}");
            found += expected;
        }
        assert!(found > 0, "N = {n}");
    }
}

/// A solution deep in a narrow tree has a share of no units at all.
#[test]
fn a_unit_has_the_solutions_whose_shares_begin_at_it() {
    let parts = Parts::new(&Question::QuarterTurns { n: 77 });
    let mut found = 0;
    for first in (1..20).map(|place| UNITS / 41 * place) {
        let units = first..first + 2000;
        let one_by_one: u128 = units.clone().map(|unit| by_plain_search(&parts, &(unit..unit + 1))).sum();
        assert_eq!(by_plain_search(&parts, &units), one_by_one);
        found += one_by_one;
    }
    assert!(found > 0);
}

/// Files depend on every one of these numbers. If this fails, undo the change, or add a format version.
#[test]
fn the_numbering_of_version_4_is_frozen() {
    let superqueens = |n| Puzzle::empty(Rules::Superqueens, [n; 2], n);
    let rectangle = |sides, queens| Puzzle::empty(Rules::Classic, sides, queens);
    let constrained = |mut puzzle: Puzzle| {
        puzzle.given.push(Square::new(3, 2));
        puzzle.blocked.extend([Square::new(0, 0), Square::new(5, 6)]);
        puzzle
    };
    let mut questions: Vec<_> = [0, 1, 6, 37, 44, 68, 77].map(|n| Question::QuarterTurns { n }).into();
    for n in [1, 10, 15, 22, 27] {
        questions.extend([false, true].map(|is_unique| superqueens(n).of_board(is_unique)));
    }
    questions.extend([14, 24].map(|n| constrained(superqueens(n)).of_board(false)));
    let shapes = [
        ([8, 8], 0),
        ([9, 9], 5),
        ([13, 7], 7),
        ([15, 15], 7),
        ([16, 16], 7),
        ([8, 31], 6),
        ([22, 22], 9),
        ([20, 19], 19),
    ];
    for (sides, queens) in shapes {
        questions.extend(
            [rectangle(sides, queens), constrained(rectangle(sides, queens))]
                .map(|puzzle| puzzle.of_rectangle()),
        );
    }

    let mut text = String::new();
    for question in questions {
        let parts = Parts::new(&question);
        // Shorter spans of larger counts.
        let len = UNITS >> (3 * question.pieces().ilog2()).clamp(6, 36);
        let spans = (0..64).map(|place| UNITS / 67 * place).map(|first| first..first + len);
        let vectors = Vectors::new(Backend::under_test()[0]);
        let subtotals: Vec<_> = spans.map(|units| by_sieve(&parts, &units, vectors)).collect();
        text += &format!("{} {} {subtotals:?}\n", question.pieces(), parts.groups());
    }
    assert_eq!(crc32fast::hash(text.as_bytes()), 2_101_191_320, "{text}");
}
