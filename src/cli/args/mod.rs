//! The commands and flags. Their doc comments are the help text.

mod count;
mod shared;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
pub(crate) use count::CountArgs;
use nq_fast::{Algorithm, Export, Format};
use shared::{Cache, Memory, Notation};
pub(crate) use shared::{Common, Constraints, Game, Progress};

use super::values::{all_but, base, in_range, pieces, seed, size, whole};

pub(crate) const EXIT_CODES: &str = "\
0  done
1  the answer is no: no solution, a faulty one, or work missing from a merge
2  bad usage, bad input or an I/O error
3  a result failed a check
128 plus the signal's number when interrupted";

const EXAMPLES: &str = "Examples:
  nq-fast count 16
  nq-fast list 8 --format compact
  nq-fast solve 8 --queen b4 --format board
  nq-fast list 8 | nq-fast verify --complete";

/// Counts, lists, solves and checks N-Queens boards
#[derive(Parser)]
#[command(name = "nq-fast", version, propagate_version = false, max_term_width = 100)]
#[command(after_help = format!("Exit codes:\n  {}\n\n{EXAMPLES}", EXIT_CODES.replace('\n', "\n  ")))]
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
  nq-fast count 14 --superqueens
  nq-fast count 5x8 --queens 3..5
  nq-fast count 60 --queen r1c5,r2c9 --limit 2
  nq-fast count 12 --by square --format svg > heat.svg
  nq-fast count 100 --approximate
  nq-fast count 24 --estimate
  nq-fast count 24 --checkpoint q24.nq
  nq-fast count 26 --shard 3/100 --checkpoint q26-3.nq
  nq-fast count 20 --by column --checkpoint columns
  nq-fast count 20 --symmetric half-turn")]
    Count(CountArgs),
    /// Print every solution, in lexicographic or random order
    #[command(after_help = "Examples:
  nq-fast list 4
  nq-fast list 8 --format compact --base 1
  nq-fast list 8 --unique --format svg > eight.svg
  nq-fast list 30 --limit 1 --format board
  nq-fast list 50 --random --limit 1000 --format compact")]
    List(ListArgs),
    /// Print one solution
    #[command(after_help = "Examples:
  nq-fast solve 1000000
  nq-fast solve 1001 --toroidal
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

impl Command {
    /// Those of a command that is not `count`.
    pub(crate) fn square_board(&self) -> Option<&Constraints> {
        match self {
            Self::List(ListArgs { constraints, .. })
            | Self::Solve(SolveArgs { constraints, .. })
            | Self::Verify(VerifyArgs { constraints, .. })
            | Self::Export(ExportArgs { constraints, .. })
            | Self::Trace(TraceArgs { constraints, .. }) => Some(constraints),
            _ => None,
        }
    }
}

#[derive(Args)]
#[command(mut_arg("toroidal", |flag| flag.hide(true)), mut_arg("superqueens", |flag| flag.hide(true)))]
pub(crate) struct TraceArgs {
    /// The size, up to 64 [default: read from stdin]
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true)]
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
    /// The number of the first column in a solution
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = base)]
    pub base: u32,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
pub(crate) struct ListArgs {
    /// The size, up to 128 (1000 with --random, 10000 on a constrained board) [default: read from stdin]
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true)]
    pub size: Option<String>,
    /// The method; `permutation` lists in its own order
    #[arg(short, long, value_parser = all_but(Algorithm::Split), ignore_case = true, default_value_t)]
    pub algorithm: Algorithm,
    /// List only the least solution of each class of rotations and reflections
    #[arg(short, long)]
    pub unique: bool,
    /// Stop after K solutions
    #[arg(short, long, value_name = "K", value_parser = whole, allow_negative_numbers = true)]
    pub limit: Option<u64>,
    /// List in a random order, with every solution as likely as any other; a large board needs --limit
    #[arg(long)]
    pub random: bool,
    /// Make --random repeatable
    #[arg(long, value_name = "TEXT", requires = "random", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub notation: Notation,
    #[command(flatten)]
    pub constraints: Constraints,
    #[command(flatten)]
    pub memory: Memory,
}

#[derive(Args)]
pub(crate) struct SolveArgs {
    /// The size, up to 1000000000 (10000 on a constrained board) [default: read from stdin]
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true)]
    pub size: Option<String>,
    /// Find an irregular solution, for N up to 100000000; for equal chances, use `list --random`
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
    #[command(flatten)]
    pub memory: Memory,
}

#[derive(Args)]
pub(crate) struct ExportArgs {
    /// The size, up to 10000 [default: read from stdin]
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true)]
    pub size: Option<String>,
    /// The format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    pub format: Export,
    #[command(flatten)]
    pub constraints: Constraints,
}

#[derive(Args)]
#[command(mut_arg("format", |format| format.value_parser(all_but(Format::Svg))))]
pub(crate) struct VerifyArgs {
    /// The solutions, in any text format; several files get a line each [default: stdin]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read only nq-fast's own formats, exactly, and skip nothing but empty lines
    #[arg(long)]
    pub strict: bool,
    /// Skip the lines that match this regular expression; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub ignore: Vec<regex_lite::Regex>,
    /// Also require that no solution is missing
    #[arg(long, default_value_if("show_missing", "true", "true"))]
    pub complete: bool,
    /// Also print the solutions that are missing; it implies --complete
    #[arg(long)]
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
    /// The size or a range A..B, up to 28, the last with a confirmed count; or `auto`, to suit this machine
    #[arg(value_name = "N", default_value = "19", allow_negative_numbers = true)]
    pub size: String,
    /// The method, or a list of them
    #[arg(short, long, value_enum, ignore_case = true, value_delimiter = ',', default_value = "auto")]
    pub algorithm: Vec<Algorithm>,
    #[command(flatten)]
    pub game: Game,
    /// Runs at each thread count [default: 5, or as many as fit in 25 s]
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = |text: &str| in_range(text, 1, 10_000))]
    pub runs: Option<u64>,
    /// A name for this machine or run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub label: Option<String>,
    /// Also add the results to a file of JSON lines, for --compare
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Time nothing, and show these saved runs side by side
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["size", "algorithm", "superqueens", "toroidal", "runs", "label", "export", "bytes"])]
    pub compare: Vec<PathBuf>,
    /// Also draw the results, to a file that ends in .svg
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Print a JSON object for each thread count, with every run
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub cache: Cache,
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
