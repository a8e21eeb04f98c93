//! The flags that several commands take.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use nq_fast::{Error, Format, Kernel, Marks, Rules, Style};

use crate::cli::machine;
use crate::cli::values::{Numbers, base, given_queens, memory_size, queens, thread_range};

pub(super) const MEANS: &str = "Method and resources";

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
    /// On a terminal, only the row of a listing's long search
    #[value(skip)]
    Rows,
}

#[derive(Args)]
pub(crate) struct Game {
    /// Queens also move as knights
    #[arg(long, conflicts_with = "toroidal")]
    superqueens: bool,
    /// Diagonals wrap round the edges of the board
    #[arg(long)]
    toroidal: bool,
}

impl Game {
    pub(crate) fn rules(&self) -> Rules {
        match (self.superqueens, self.toroidal) {
            (true, _) => Rules::Superqueens,
            (_, true) => Rules::Toroidal,
            _ => Rules::Classic,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "The board")]
pub(crate) struct Constraints {
    #[command(flatten)]
    pub game: Game,
    /// How many queens to place, or a range A..B; a side may then be up to 64 [default: the shorter side]
    #[arg(long, value_name = "K", value_parser = queens, hide = true, allow_negative_numbers = true)]
    pub queens: Option<Numbers>,
    /// A given queen, as r1c2 (row and column from 1) or b4 (chess notation); may be a list, or repeated
    #[arg(long, value_name = "SQUARE", value_parser = given_queens)]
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
    /// The drawing's three characters for free, blocked and queen, such as '*.Q' or 10Q
    #[arg(
        long,
        value_name = "FBQ",
        requires = "board",
        conflicts_with = "diagonals",
        allow_hyphen_values = true
    )]
    pub marks: Option<Marks>,
}

#[derive(Args)]
pub(crate) struct Memory {
    /// The most memory to use, such as 512M or 8G [default: what the machine or cgroup allows]
    #[arg(long, help_heading = MEANS, value_name = "SIZE", value_parser = memory_size, allow_negative_numbers = true)]
    memory: Option<u64>,
}

impl Memory {
    pub(crate) fn bytes(&self) -> u64 {
        self.memory.unwrap_or_else(machine::memory_allowed)
    }

    /// The most threads that a search should start in this memory.
    pub(crate) fn most_threads(&self) -> usize {
        (self.bytes() / (8 << 20)).try_into().unwrap_or(usize::MAX).max(1)
    }
}

#[derive(Args)]
pub(crate) struct Cache {
    /// The cache that each thread can count on, such as 2M; no result depends on it [default: from the CPU]
    #[arg(long = "cache", help_heading = MEANS, value_name = "SIZE", value_parser = memory_size, allow_negative_numbers = true)]
    pub bytes: Option<u64>,
}

#[derive(Args)]
pub(crate) struct Notation {
    /// The format of the solutions [default: grid for `list`, compact for `solve`, detected by `verify`]
    #[arg(short, long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// The number of the first column in compact and jsonl [default: 0, or detected by `verify`]
    #[arg(long, value_name = "0|1", value_parser = base)]
    pub base: Option<u32>,
}

impl Notation {
    pub(crate) fn style(&self, default: Format, is_coloured: bool) -> Style {
        Style::new(self.format.unwrap_or(default)).base(self.base.unwrap_or(0)).colour(is_coloured)
    }
}
