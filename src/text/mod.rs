//! Text and pictures: reading boards and listings, writing solutions, and exporting boards.

pub(crate) mod export;
pub(crate) mod read;
#[cfg(test)]
mod tests;
pub(crate) mod write;
