//! What every command needs from the process: signals, progress, output and files.

pub(crate) mod failure;
pub(crate) mod file;
pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod signals;
pub(crate) mod supervise;
