//! What a listing says that only the board's count can judge.

/// A total that a listing states, or a clause after its boards that is not known to be harmless.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// Its line, from 1.
    pub line: u64,
    /// Its text, short and in quotes.
    pub quoted: String,
    /// The size that it is about, if the text tells.
    pub size: Option<usize>,
    /// The boards of that size that go with it.
    pub shown: u128,
    /// What it says.
    pub stated: Stated,
}

/// What a [`Claim`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stated {
    /// The number of solutions.
    Total {
        /// That number.
        value: u128,
        /// Whether a word such as "unique" says that it may be a count of classes.
        may_be_classes: bool,
    },
    /// Something unknown, with these numbers in it. One that can be no count, such as a fraction, is `None`.
    Unknown(Vec<Option<u128>>),
}
