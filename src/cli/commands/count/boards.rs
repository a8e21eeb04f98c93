//! From the size and the constraints of `count` to what is to be counted.

use std::ops::RangeInclusive;

use nq_fast::{Board, Error, Rectangle, Rules, Square};

use super::request::Request;
use crate::cli::args::{Common, CountArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::subject::Subject;

/// One for each size and each number of queens, in order.
pub(super) fn requests<'a>(args: &'a CountArgs, common: &'a Common) -> Result<Vec<Request<'a>>, Failure> {
    let constraints = &args.constraints;
    let check = |text: &str| {
        if input::rectangle(text).is_some() { Ok(()) } else { sizes(text, args, common).map(drop) }
    };
    let size = match (&args.size, &constraints.board) {
        (None, None) => Some(input::ask_size(check)?),
        (size, _) => size.clone(),
    };
    let is_range = size.as_ref().is_some_and(|size| size.contains(".."));
    let sides = size.as_deref().and_then(input::rectangle);
    if (sides.is_some() || constraints.queens.is_some()) && constraints.rules() != Rules::Classic {
        return Err(Failure::usage(format!(
            "--{} is only for N queens on a square board, and takes no --queens and no rows by columns",
            constraints.rules()
        )));
    }
    let subjects = match (&size, sides) {
        _ if constraints.board.is_some() && is_range => {
            return Err(Failure::usage("a board file belongs to one size, not a range"));
        }
        (_, Some(_)) if constraints.board.is_some() => {
            return Err(Failure::usage("a board file is square; on a rectangle, give --queen and --block"));
        }
        (_, Some(sides)) => vec![Subject::Rectangle(constraints.build_rectangle(sides)?)],
        (Some(text), None) if constraints.board.is_none() => {
            let board = |n: usize| constraints.build(Some(&n.to_string())).map(Subject::Board);
            sizes(text, args, common)?.map(board).collect::<Result<_, _>>()?
        }
        _ => vec![Subject::Board(constraints.build(size.as_deref())?)],
    };

    let mut requests = Vec::new();
    for subject in subjects {
        let prefix = if is_range { format!("{}\t", subject.longer_side()) } else { String::new() };
        let Some(queens) = &constraints.queens else {
            requests.push(Request { args, common, subject, prefix });
            continue;
        };
        let rectangle = match subject {
            Subject::Board(board) => Rectangle::try_from(board)?,
            Subject::Rectangle(rectangle) => rectangle,
        };
        for k in queens.all.clone() {
            let subject = Subject::Rectangle(rectangle.clone().with_queens(k));
            let prefix = if queens.is_range { format!("{prefix}{k}\t") } else { prefix.clone() };
            requests.push(Request { args, common, subject, prefix });
        }
    }
    Ok(requests)
}

fn sizes(text: &str, args: &CountArgs, common: &Common) -> Result<RangeInclusive<usize>, Failure> {
    let constraints = &args.constraints;
    if constraints.queens.is_some() {
        return input::sizes(text, Rectangle::LARGEST, "with --queens");
    }
    if let Some((limit, scope)) = constraints.largest().filter(|_| constraints.rules() != Rules::Classic) {
        return input::sizes(text, limit, scope);
    }
    // The library tells its limit for these options by refusing the largest board.
    let mut board = Board::new(Board::LARGEST)?;
    if constraints.are_given() {
        board.block(Square::new(0, 0))?;
    }
    let is_plain = board.is_empty() && args.symmetric.is_none();
    let largest = Request { args, common, subject: Subject::Board(board), prefix: String::new() };
    let Err(Error::TooLarge { limit, task, .. }) = largest.check() else {
        return input::sizes(text, Board::LARGEST, "on any board");
    };
    input::sizes(text, limit, &format!("for {task}")).map_err(|mut failure| {
        if let Some(message) =
            failure.message.as_mut().filter(|_| is_plain && input::sizes(text, Board::LARGEST, "").is_ok())
        {
            *message += "; --approximate estimates larger counts";
        }
        failure
    })
}
