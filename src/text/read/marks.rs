//! What the characters of a drawing stand for.

use std::str::FromStr;

use super::cells::is_border;
use crate::base::error::Error;

/// The mark of an empty cell.
pub(super) const BLANK: char = ' ';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Free,
    Blocked,
    Queen,
}

impl Content {
    /// By the usual marks.
    pub(super) fn from_char(c: char) -> Option<Self> {
        match c {
            BLANK | '.' | '-' | '_' | '·' | '░' | '□' | '⬜' => Some(Self::Free),
            'Q' | 'q' | '♛' | '♕' | '👑' => Some(Self::Queen),
            '*' | 'x' | 'X' | '#' => Some(Self::Blocked),
            _ => None,
        }
    }
}

/// The characters that a drawing has for a free square, a blocked one and a queen.
///
/// ```
/// let marks: nq_fast::Marks = "10Q".parse()?;
/// let file = marks.read(&b"1011\n1111\n1111\n1111\n"[..])?;
/// assert_eq!(file.board.solutions().count(), 1);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks(pub(super) [char; 3]);

impl Marks {
    /// By these marks, or else the usual ones. Letter case matters only if it tells two marks apart.
    pub(super) fn content(marks: Option<Self>, c: char) -> Option<Content> {
        let Some(Self(marks)) = marks.filter(|_| c != BLANK) else { return Content::from_char(c) };
        let exactly = marks.iter().position(|&mark| mark == c);
        let position = exactly.or_else(|| marks.iter().position(|mark| mark.eq_ignore_ascii_case(&c)));
        position.map(|at| [Content::Free, Content::Blocked, Content::Queen][at])
    }
}

impl FromStr for Marks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause: &str| Err(Error::Syntax(cause.into()));
        // The selector says only how an emoji looks.
        let marks: Vec<_> = text.chars().filter(|&c| c != '\u{fe0f}').collect();
        let is_unfit = |&(at, &c): &(usize, &char)| (is_border(c) || c.is_control()) && (at, c) != (0, BLANK);
        match (&marks[..], marks.iter().enumerate().find(is_unfit)) {
            (_, Some((_, &BLANK))) => {
                refuse("a blank cell is always free, so only the first mark may be a space")
            }
            (_, Some((_, c))) => {
                refuse(&format!("{c:?} cannot be a mark, since it separates or encloses cells"))
            }
            (&[a, b, c], _) if a != b && b != c && a != c => Ok(Self([a, b, c])),
            _ => refuse("the marks are three different characters, for free, blocked and queen, such as *.Q"),
        }
    }
}
