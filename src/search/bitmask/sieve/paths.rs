//! Listing: boards that also carry the way they came, in two more fields.

use super::levels::{Finish, Levels};
use super::rows::{self, Knights, Plane, Row, RowStep, Torus};
use super::step::{Children, Step};
use crate::base::simd::{Backend, Batch, Masks, Simd, with_simd};
use crate::board::Rules;
use crate::search::bitmask::attacks::Attacks;
use crate::search::bitmask::parts::Rows;

/// A solution, as the index of its start and then five bits for each row. Paths sort as solutions do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path(u64);

impl Path {
    pub const MOST_COLUMNS: usize = 32;
    pub const MOST_ROWS: usize = 10;
    pub const MOST_STARTS: usize = 1 << 12;
    /// With only one start, two more rows take the place of its index.
    pub const MOST_ROWS_FROM_ONE_START: usize = 12;
    /// The rows in the low field. The high field has the other four, and the start above them.
    const LOW_ROWS: usize = 6;

    pub fn start(self) -> usize {
        (self.0 >> (5 * Self::MOST_ROWS)) as usize
    }

    /// The column in the row that has `rows_below` rows below it.
    pub fn column(self, rows_below: usize) -> u32 {
        (self.0 >> (5 * rows_below)) as u32 % 32
    }
}

/// A step that notes its move.
#[derive(Clone, Copy)]
struct Traced<T> {
    step: T,
    /// Where that goes, in the low field and in the high one. A shift of 32 puts it nowhere.
    shifts: [u32; 2],
}

/// A step for each row, of which the first so many are traced.
fn traced_steps<T: RowStep>(rows: &[Row], columns: usize, traced: usize) -> Vec<Traced<T>> {
    let step = |(index, step)| {
        let mut shifts = [32; 2];
        if let Some(rows_below) = traced.checked_sub(index + 1) {
            shifts[rows_below / Path::LOW_ROWS] = (rows_below % Path::LOW_ROWS * 5) as u32;
        }
        Traced { step, shifts }
    };
    rows::steps(rows, columns, rows.len()).into_iter().enumerate().map(step).collect()
}

impl<T: Step<FIELDS>, const FIELDS: usize> Step<FIELDS> for Traced<T> {
    #[inline(always)]
    fn make<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        queens: S::Vector,
    ) -> Children<S, FIELDS> {
        let mut children = self.step.make(masks, parents, queens);
        for (path, shift) in children.boards[FIELDS - 2..].iter_mut().zip(self.shifts) {
            *path = masks.or(*path, masks.up(masks.bit_index(queens), shift));
        }
        children
    }
}

impl<const FIELDS: usize> Finish<FIELDS> for Vec<Path> {
    fn take(&mut self, solved: &mut Batch<FIELDS>, _: usize) {
        let (low, high) = (solved.fields()[FIELDS - 2], solved.fields()[FIELDS - 1]);
        let path = |(&low, &high)| Path(u64::from(high) << (5 * Path::LOW_ROWS) | u64::from(low));
        self.extend(low.iter().zip(high).map(path));
        solved.clear();
    }
}

/// The ways to fill consecutive rows from each start, in order. All must be within the limits of [`Path`].
pub(crate) fn list(
    backend: Backend,
    rules: Rules,
    columns: usize,
    open_rows: &[u64],
    starts: &[Attacks],
) -> Vec<Path> {
    assert!(
        columns <= Path::MOST_COLUMNS
            && open_rows.len() <= Path::MOST_ROWS
            && starts.len() <= Path::MOST_STARTS
    );
    let rows = Row::consecutive(open_rows);
    let mut paths = match rules {
        Rules::Classic => search::<Plane, 6>(backend, &rows, columns, starts),
        Rules::Superqueens => search::<Knights, 7>(backend, &rows, columns, starts),
        Rules::Toroidal => search::<Torus, 6>(backend, &rows, columns, starts),
    };
    paths.sort_unstable();
    paths
}

fn search<T: RowStep + Step<FIELDS>, const FIELDS: usize>(
    backend: Backend,
    rows: &[Row],
    columns: usize,
    starts: &[Attacks],
) -> Vec<Path> {
    let mut boards = Vec::with_capacity(starts.len());
    for (&attacks, index) in starts.iter().zip(0..) {
        let untried = rows.first().map_or(1, |row| attacks.free(row.open));
        if untried != 0 {
            let mut board = rows::start::<FIELDS>(attacks, untried);
            board[FIELDS - 1] = index << (5 * (Path::MOST_ROWS - Path::LOW_ROWS));
            boards.push(board);
        }
    }
    let steps = traced_steps::<T>(rows, columns, rows.len());
    let mut paths: Vec<Path> = Vec::new();
    with_simd!(backend, simd => Levels::default().search(Masks::<_, false>(simd), &steps, &boards, &mut paths));
    paths
}

/// One thread's means to find the solutions of single positions.
pub(crate) struct Tracer {
    backend: Backend,
    /// By the number of a step's fields.
    six: Levels<6>,
    seven: Levels<7>,
    /// The moves that it has made.
    pub moves: u64,
}

/// Stops a search once there are so many paths.
struct Enough {
    paths: Vec<Path>,
    most: usize,
}

impl<const FIELDS: usize> Finish<FIELDS> for Enough {
    fn take(&mut self, solved: &mut Batch<FIELDS>, left_over: usize) {
        self.paths.take(solved, left_over);
    }

    fn is_stopped(&mut self) -> bool {
        self.paths.len() >= self.most
    }
}

impl Tracer {
    pub(crate) fn new(backend: Backend) -> Self {
        Self { backend, six: Levels::default(), seven: Levels::default(), moves: 0 }
    }

    /// The ways to fill the first `traced` rows of a position that lead to a solution, in order. If there are more than
    /// `most` solutions, it may give just enough ways to have that many. The position's first row must have a free square.
    pub(in crate::search::bitmask) fn beginnings(
        &mut self,
        position: &Rows,
        traced: usize,
        most: usize,
    ) -> Vec<Path> {
        assert!(position.columns <= Path::MOST_COLUMNS && traced <= Path::MOST_ROWS_FROM_ONE_START);
        let Self { backend, six, seven, moves } = self;
        let mut found = Enough { paths: Vec::new(), most };
        *moves += match position.rules {
            Rules::Classic => trace::<Plane, 6>(*backend, six, position, traced, &mut found),
            Rules::Superqueens => trace::<Knights, 7>(*backend, seven, position, traced, &mut found),
            Rules::Toroidal => trace::<Torus, 6>(*backend, six, position, traced, &mut found),
        };
        found.paths.sort_unstable();
        found.paths.dedup();
        found.paths
    }
}

/// Returns the moves that it has made.
fn trace<T: RowStep + Step<FIELDS>, const FIELDS: usize>(
    backend: Backend,
    levels: &mut Levels<FIELDS>,
    position: &Rows,
    traced: usize,
    found: &mut Enough,
) -> u64 {
    let rows = Row::unfilled(position);
    let steps = traced_steps::<T>(&rows, position.columns, traced);
    let start = rows::start(Attacks::default(), rows[0].open);
    with_simd!(backend, simd => {
        let masks = Masks::<_, false>(simd);
        levels.search(masks, &steps, &[start], found);
        (0..steps.len()).map(|depth| levels.moves_made(masks, depth)).sum()
    })
}
