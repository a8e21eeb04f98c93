//! The commands and flags. Their doc comments are the help text.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use nq_fast::{Algorithm, Breakdown, Error, Export, Format, Kernel, Shard, Style, Turn};

use crate::cli::runtime::machine;
use crate::cli::runtime::terminal;
use crate::cli::values::{in_range, interval, memory_size, pieces, seconds, seed, thread_range, whole};

pub(crate) const EXIT_CODES: &str = "\
0  done
1  the answer is no: no solution, a faulty one, or work missing from a merge
2  bad usage, bad input or an I/O error
3  a result failed a check
128 plus the signal's number when interrupted";

/// Counts, lists, solves and checks N-Queens boards
#[derive(Parser)]
#[command(name = "nq-fast", version, propagate_version = false, max_term_width = 100)]
#[command(after_help = "Examples:
  nq-fast count 16
  nq-fast list 8 --format compact
  nq-fast solve 8 --queen b4 --format board
  nq-fast list 8 | nq-fast verify --complete")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
// Building the flags of every command would be a tenth of a small count's time.
#[command(defer = true)]
pub(crate) enum Command {
    /// Count the solutions
    #[command(after_help = "Examples:
  nq-fast count 16
  nq-fast count 8..14 --unique
  nq-fast count 8 --queen b4,d5
  nq-fast count 12 --by square --format svg > heat.svg
  nq-fast count 100 --approximate
  nq-fast count 24 --estimate
  nq-fast count 24 --checkpoint q24.nq
  nq-fast count 26 --shard 3/100 --checkpoint q26-3.nq
  nq-fast count 20 --by column --checkpoint columns
  nq-fast count 20 --symmetric half-turn")]
    Count(CountArgs),
    /// Print every solution, in lexicographic order
    #[command(after_help = "Examples:
  nq-fast list 4
  nq-fast list 8 --format compact --base 1
  nq-fast list 8 --unique --format svg > eight.svg
  nq-fast list 30 --limit 1 --format board")]
    List(ListArgs),
    /// Print one solution
    #[command(after_help = "Examples:
  nq-fast solve 1000000
  nq-fast solve 30 --random --seed 7 --format board
  nq-fast export 8 --queen b4 | nq-fast solve --board -
  nq-fast solve 6 --queen a1 --proof none.pbp")]
    Solve(SolveArgs),
    /// Check solutions from a file or stdin
    #[command(after_help = "Examples:
  echo 1 3 0 2 | nq-fast verify
  nq-fast list 8 | nq-fast verify --size 8 --complete --strict
  nq-fast solve 8 --queen b4 > answer.txt
  nq-fast verify answer.txt --queen b4")]
    Verify(VerifyArgs),
    /// Write the board itself: as a file, a picture, or a formula for another solver
    #[command(after_help = "Examples:
  nq-fast export 8 --queen b4 --block d5 > puzzle.txt
  nq-fast export --board puzzle.txt --format svg > puzzle.svg
  nq-fast export 8 --format dimacs > eight.cnf")]
    Export(ExportArgs),
    /// Show the textbook backtracker step by step
    #[command(after_help = "Examples:
  nq-fast trace 4
  nq-fast trace 8 --limit 1 --animate")]
    Trace(TraceArgs),
    /// Time a count at several sizes, thread counts and kernels
    #[command(after_help = "Examples:
  nq-fast bench
  nq-fast bench auto --label laptop --export laptop.jsonl
  nq-fast bench --compare laptop.jsonl --plot laptop.svg
  nq-fast bench 18..20 --threads 1..4 --kernel auto,portable --plot bench.svg
  nq-fast bench 21 --threads 8,16,32 --runs 3 --json")]
    Bench(BenchArgs),
    /// Add up the shards of one count
    #[command(after_help = "Examples:
  nq-fast count 18 --shard 1/2 --checkpoint first.nq
  nq-fast count 18 --shard 2/2 --checkpoint second.nq
  nq-fast merge first.nq second.nq --recheck 10")]
    Merge(MergeArgs),
    /// Recheck the recorded work of a checkpoint or of shards, finished or not
    #[command(after_help = "Examples:
  nq-fast count 18 --checkpoint q18.nq
  nq-fast audit q18.nq --weights
  nq-fast audit q18.nq --pieces 3 --seed 2026-01-31 --plain")]
    Audit(AuditArgs),
    /// Show how far a checkpoint or a set of shards has come
    #[command(after_help = "Examples:
  nq-fast count 18 --shard 1/2 --checkpoint first.nq
  nq-fast status first.nq --json")]
    Status(Files),
    /// Print completions for a shell
    #[command(after_help = "Examples:
  source <(nq-fast completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Examples:
  nq-fast man > nq-fast.1")]
    Man,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct Common {
    /// Threads to use, from 1 to 4096; `bench` takes lists and ranges [default: the CPUs this process may use]
    #[arg(
        short,
        long,
        global = true,
        value_name = "T",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    #[arg(value_parser = thread_range)]
    pub threads: Vec<RangeInclusive<usize>>,
    /// The instruction set; `bench` takes a list
    #[arg(
        long = "kernel",
        global = true,
        value_enum,
        ignore_case = true,
        value_name = "KERNEL",
        value_delimiter = ',',
        default_value = "auto"
    )]
    pub kernels: Vec<Kernel>,
    /// When to show progress on stderr
    #[arg(long, global = true, value_enum, ignore_case = true, value_name = "WHEN", default_value_t)]
    pub progress: Progress,
}

impl Common {
    /// As it was asked for.
    pub(crate) fn kernel(&self) -> Kernel {
        self.kernels[0]
    }

    /// As they will run.
    pub(crate) fn resolved_kernels(&self) -> Result<Vec<Kernel>, Error> {
        self.kernels.iter().map(|&kernel| kernel.resolve().ok_or(Error::KernelUnavailable(kernel))).collect()
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.first().map_or_else(machine::cpus, |threads| *threads.start())
    }

    pub(crate) fn useful_threads(&self) -> usize {
        machine::useful_threads(self.threads())
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Progress {
    /// A bar after a second, if stderr is a terminal
    #[default]
    Auto,
    /// A bar on a terminal, and plain lines elsewhere
    Always,
    /// Nothing
    Never,
}

#[derive(Args)]
pub(crate) struct Constraints {
    /// A given queen, as r1c2 (row and column from 1) or b4 (chess notation); may be a list, or repeated
    #[arg(long, value_name = "SQUARE")]
    pub queen: Vec<String>,
    /// A square where no queen may stand; may be a list, or repeated
    #[arg(long, value_name = "SQUARE")]
    pub block: Vec<String>,
    /// A board file, which gives N: a drawing, FEN or a parameter file; - is stdin
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Use only the first D of the file's excluded diagonals
    #[arg(long, value_name = "D", requires = "board", allow_negative_numbers = true)]
    pub diagonals: Option<usize>,
}

#[derive(Args)]
pub(crate) struct Cache {
    /// The cache that each thread can count on, such as 2M; no result depends on it [default: from the CPU]
    #[arg(long = "cache", value_name = "SIZE", value_parser = memory_size, allow_negative_numbers = true)]
    pub bytes: Option<u64>,
}

#[derive(Args)]
pub(crate) struct CountArgs {
    /// The size, up to 32 (10000 on a constrained board), or a range A..B [default: read from stdin]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    pub size: Option<String>,
    /// The method
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    pub algorithm: Algorithm,
    /// Count one solution for each class of rotations and reflections
    #[arg(short, long)]
    pub unique: bool,
    /// Print a JSON object for each size
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub constraints: Constraints,
    /// Break the count down
    #[arg(long, value_enum, ignore_case = true, value_name = "WHAT", conflicts_with_all = ["shard", "unique", "recount"])]
    pub by: Option<Breakdown>,
    /// Count only the solutions that this turn leaves as they are
    #[arg(long, value_enum, ignore_case = true, value_name = "TURN", conflicts_with_all = ["by", "approximate", "checkpoint", "shard", "unique"])]
    pub symmetric: Option<Turn>,
    /// With --by square: draw a heat map
    #[arg(short, long, value_parser = ["svg"], ignore_case = true, requires = "by", conflicts_with_all = ["json", "estimate"])]
    pub format: Option<String>,
    /// Predict the time and memory instead of counting
    #[arg(long, group = "sampling", conflicts_with = "checkpoint")]
    pub estimate: bool,
    /// Estimate the number of solutions by random sampling, for N up to 1000
    #[arg(long, group = "sampling", conflicts_with_all = ["checkpoint", "shard", "unique", "algorithm", "format_version"])]
    pub approximate: bool,
    /// With --approximate: how many boards to fill at random, in place of --seconds
    #[arg(long, value_name = "K", requires = "approximate", conflicts_with_all = ["seconds", "estimate"], allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| in_range(text, 1, 1 << 60))]
    pub probes: Option<u64>,
    /// With --approximate: the seed of the random numbers
    #[arg(long, value_name = "TEXT", requires = "approximate", conflicts_with = "estimate", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// How long --estimate or --approximate samples for [default: about 10; 45 for --estimate from N = 27]
    #[arg(long, value_name = "S", value_parser = seconds, requires = "sampling", allow_negative_numbers = true)]
    pub seconds: Option<Duration>,
    /// The most memory to use, such as 512M or 8G [default: what the machine or cgroup allows]
    #[arg(long, value_name = "SIZE", value_parser = memory_size, allow_negative_numbers = true)]
    pub memory: Option<u64>,
    #[command(flatten)]
    pub cache: Cache,
    /// Save progress to FILE, and resume from it if it exists; with --by it is a folder
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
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
    /// Do only part I of K, counted from 1; `merge` adds the parts up
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub(crate) struct TraceArgs {
    /// The size, up to 64 [default: read from stdin]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    pub size: Option<String>,
    /// Stop after K solutions
    #[arg(short, long, value_name = "K", value_parser = whole, allow_negative_numbers = true)]
    pub limit: Option<u64>,
    /// Redraw a board on the terminal; + and - change the speed, space pauses and q quits
    #[arg(long)]
    pub animate: bool,
    /// The steps in a second that the animation starts with
    #[arg(long, value_name = "STEPS", default_value_t = 8, requires = "animate", value_parser = |text: &str| in_range(text, 1, 1 << 20))]
    pub speed: u64,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
pub(crate) struct Notation {
    /// The format of the solutions [default: grid for `list`, compact for `solve`, detected by `verify`]
    #[arg(short, long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// The number of the first column in compact and jsonl [default: 0, or detected by `verify`]
    #[arg(long, value_name = "0|1", value_parser = |text: &str| in_range(text, 0, 1).map(|base| base as u32))]
    pub base: Option<u32>,
}

impl Notation {
    pub(crate) fn style(&self, default: Format) -> Style {
        Style::new(self.format.unwrap_or(default))
            .base(self.base.unwrap_or(0))
            .colour(terminal::is_coloured())
    }
}

#[derive(Args)]
pub(crate) struct ListArgs {
    /// The size, up to 64 (10000 on a constrained board) [default: read from stdin]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    pub size: Option<String>,
    /// The method; `permutation` lists in its own order, and `split` cannot list
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    pub algorithm: Algorithm,
    /// List only the least solution of each class of rotations and reflections
    #[arg(short, long)]
    pub unique: bool,
    /// Stop after K solutions
    #[arg(short, long, value_name = "K", value_parser = whole, allow_negative_numbers = true)]
    pub limit: Option<u64>,
    #[command(flatten)]
    pub notation: Notation,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
pub(crate) struct SolveArgs {
    /// The size, up to 1000000000 (10000 on a constrained board) [default: read from stdin]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    pub size: Option<String>,
    /// Find an irregular solution, for N up to 100000000; solutions are not equally likely
    #[arg(long)]
    pub random: bool,
    /// Print a JSON object
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// If there is no solution, write a proof of that, which VeriPB checks against `export --format opb`
    #[arg(long, value_name = "FILE")]
    pub proof: Option<PathBuf>,
    /// Make --random repeatable
    #[arg(long, value_name = "TEXT", requires = "random", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub notation: Notation,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
pub(crate) struct ExportArgs {
    /// The size, up to 10000 [default: read from stdin]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    pub size: Option<String>,
    /// The format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    pub format: Export,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// The solutions, in any text format [default: stdin]
    pub file: Option<PathBuf>,
    /// Read only nq-fast's own formats, exactly, and skip nothing but empty lines
    #[arg(long)]
    pub strict: bool,
    /// Also require that no solution is missing
    #[arg(long)]
    pub complete: bool,
    /// Print the solutions that are missing
    #[arg(long, requires = "complete")]
    pub show_missing: bool,
    /// Require that every board has this size
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub size: Option<String>,
    /// Treat the rotations and reflections of a solution as the same solution
    #[arg(short, long)]
    pub unique: bool,
    /// Print a JSON object for each fault, and one for the summary
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub notation: Notation,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
pub(crate) struct BenchArgs {
    /// The size or a range A..B, up to 27, the last with a published count; or `auto`, to suit this machine
    #[arg(value_name = "N", default_value = "19", allow_negative_numbers = true)]
    pub size: String,
    /// The method
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    pub algorithm: Algorithm,
    /// Runs at each thread count [default: 5, or as many as fit in 25 s]
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = |text: &str| in_range(text, 1, 10_000))]
    pub runs: Option<u64>,
    #[command(flatten)]
    pub cache: Cache,
    /// A name for this machine or run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub label: Option<String>,
    /// Also save the results as JSON lines, for --compare
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Time nothing, and show these saved runs side by side
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["size", "algorithm", "runs", "label", "export", "bytes"])]
    pub compare: Vec<PathBuf>,
    /// Also draw the results, to a file that ends in .svg
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Print a JSON object for each thread count, with every run
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(crate) struct Files {
    /// Checkpoint or shard files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(crate) struct MergeArgs {
    #[command(flatten)]
    pub files: Files,
    /// First recompute K randomly chosen pieces, on another kernel if there is one
    #[arg(long, value_name = "K", value_parser = whole, allow_negative_numbers = true)]
    pub recheck: Option<u64>,
}

#[derive(Args)]
pub(crate) struct AuditArgs {
    #[command(flatten)]
    pub files: Files,
    /// How many pieces to recompute, or `all` [default: 20, or all of a count that took under 10 s]
    #[arg(long, value_name = "K", value_parser = pieces, allow_negative_numbers = true)]
    pub pieces: Option<usize>,
    /// Choose the same pieces as another audit with this seed
    #[arg(long, value_name = "TEXT", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Recompute with the plain version, which shares no code with the fast ones and is far slower
    #[arg(long)]
    pub plain: bool,
    /// Also test that the weights of the files' size and format version stand for every term once
    #[arg(long)]
    pub weights: bool,
    #[command(flatten)]
    pub cache: Cache,
}
