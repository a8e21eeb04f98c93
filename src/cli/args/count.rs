//! The flags of `count`, under their headings.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use nq_fast::{Algorithm, Breakdown, Shard, Turn};

use super::shared::{Cache, Constraints, MEANS, Memory};
use crate::cli::values::{in_range, interval, pieces, seconds, seed, size, whole};

const WHAT: &str = "What to count";

#[derive(Args)]
#[command(mut_arg("queens", |queens| queens.hide(false)))]
pub(crate) struct CountArgs {
    /// The size, up to 32 (10000 on a constrained board), a range A..B, or rows by columns, as in 5x8 [default: read from stdin]
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true)]
    pub size: Option<String>,
    /// Print a JSON object for each size
    #[arg(long)]
    pub json: bool,
    /// Count one solution for each class of rotations and reflections
    #[arg(short, long, help_heading = WHAT)]
    pub unique: bool,
    /// Break the count down
    #[arg(long, help_heading = WHAT, value_enum, ignore_case = true, value_name = "WHAT", conflicts_with = "unique")]
    pub by: Option<Breakdown>,
    /// Count only the solutions that this turn leaves as they are
    #[arg(long, help_heading = WHAT, value_enum, ignore_case = true, value_name = "TURN")]
    pub symmetric: Option<Turn>,
    /// Stop at K solutions, and print the lesser of the count and K; N may then be up to 10000
    #[arg(short, long, help_heading = WHAT, value_name = "K", value_parser = whole, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["unique", "by", "symmetric", "sampling", "checkpoint", "shard", "format_version"])]
    pub limit: Option<u64>,
    /// With --by square: draw a heat map
    #[arg(short, long, help_heading = WHAT, value_parser = ["svg"], ignore_case = true, requires = "by", conflicts_with_all = ["json", "estimate"])]
    pub format: Option<String>,
    #[command(flatten)]
    pub constraints: Constraints,
    #[command(flatten)]
    pub sampling: Sampling,
    #[command(flatten)]
    pub saving: Saving,
    /// The method
    #[arg(short, long, help_heading = MEANS, value_enum, ignore_case = true, default_value_t)]
    pub algorithm: Algorithm,
    #[command(flatten)]
    pub memory: Memory,
    #[command(flatten)]
    pub cache: Cache,
}

#[derive(Args)]
#[command(next_help_heading = "Estimates")]
pub(crate) struct Sampling {
    /// Predict the time and memory instead of counting
    #[arg(long, groups = ["sampling", "use_of_shard"])]
    pub estimate: bool,
    /// Estimate the number of solutions by random sampling, for N up to 10000
    #[arg(long, group = "sampling", conflicts_with_all = ["checkpoint", "shard", "unique", "symmetric", "algorithm", "format_version"])]
    pub approximate: bool,
    /// With --approximate: how many boards to fill at random, in place of --seconds
    #[arg(long, value_name = "K", requires = "approximate", conflicts_with_all = ["seconds", "estimate"], allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| in_range(text, 1, 1 << 60))]
    pub probes: Option<u64>,
    /// With --approximate: the seed of the random numbers
    #[arg(long, value_name = "TEXT", requires = "approximate", conflicts_with = "estimate", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// How long to sample [default: about 10; 45 for --estimate from N = 27; longer while --approximate has no error bar]
    #[arg(long, value_name = "S", value_parser = seconds, requires = "sampling", allow_negative_numbers = true)]
    pub seconds: Option<Duration>,
}

#[derive(Args)]
#[command(next_help_heading = "Checkpoints and shards")]
pub(crate) struct Saving {
    /// Save progress to FILE, and resume from it if it exists; with --by it is a folder
    #[arg(long, value_name = "FILE", group = "use_of_shard")]
    pub checkpoint: Option<PathBuf>,
    /// Do only part I of K, counted from 1; `merge` adds the parts up
    #[arg(long, value_name = "I/K", requires = "use_of_shard", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
    /// Seconds between saves, up to 30
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0, value_parser = interval, requires = "checkpoint")]
    pub checkpoint_interval: f64,
    /// Count these pieces of the checkpoint again, as `audit` numbers them, or `all`
    #[arg(long, value_name = "PIECES", value_delimiter = ',', value_parser = pieces, requires = "checkpoint", allow_negative_numbers = true)]
    pub recount: Vec<usize>,
    /// Go without a lock on the checkpoint, where the file system has none or a dead node holds it
    #[arg(long, requires = "checkpoint")]
    pub no_lock: bool,
    /// The format version of a new checkpoint [default: that of the shards beside it, or the fastest]
    #[arg(long, value_name = "V")]
    pub format_version: Option<u32>,
}
