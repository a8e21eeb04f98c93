//! A file or a folder for each command.

mod animate;
pub(crate) mod audit;
pub(crate) mod bench;
pub(crate) mod count;
pub(crate) mod export;
pub(crate) mod list;
pub(crate) mod merge;
pub(crate) mod solve;
pub(crate) mod status;
pub(crate) mod trace;
pub(crate) mod verify;
