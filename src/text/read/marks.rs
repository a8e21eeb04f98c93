//! What the characters of a drawing stand for.

use std::str::FromStr;

use super::token::is_content;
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
    /// Letter case matters only if it tells two marks apart.
    pub(super) fn content(self, c: char) -> Option<Content> {
        let exactly = self.0.iter().position(|&mark| mark == c);
        let position = exactly.or_else(|| self.0.iter().position(|mark| mark.eq_ignore_ascii_case(&c)));
        position.map(|at| [Content::Free, Content::Blocked, Content::Queen][at])
    }
}

impl FromStr for Marks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.chars().collect::<Vec<_>>()[..] {
            [a, b, c] if a != b && b != c && a != c && text.chars().all(|c| c == BLANK || is_content(c)) => Ok(Self([a, b, c])),
            _ => Err(Error::Syntax(
                "the marks are three different characters, for free, blocked and queen, such as *.Q; none may be a separator or a bracket".into(),
            )),
        }
    }
}
