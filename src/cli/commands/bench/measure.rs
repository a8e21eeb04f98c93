//! Times counts, and reports them.

use std::ops::RangeInclusive;
use std::time::Instant;

use nq_fast::{Algorithm, Board, Counter, Kernel, Monitor, Report};
use serde_json::{Value, json};

use super::auto::{self, Cores};
use super::provenance;
use super::saved::printable;
use super::times::{TRUSTED_SECONDS, Times};
use crate::cli::args::{BenchArgs, Common};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::machine;
use crate::cli::runtime::output::{self, duration, note, plural};
use crate::cli::runtime::supervise::{Supervisor, thread_pool};

/// Without `--runs`, the seconds that the runs of one size and kernel should fit in.
const DEFAULT_SECONDS: f64 = 25.0;

/// One size on one kernel.
pub(super) struct Group {
    n: usize,
    kernel: Kernel,
    warm_up: Report,
    /// By threads, ascending.
    times: Vec<(usize, Times)>,
}

pub(super) struct Bench<'a> {
    args: &'a BenchArgs,
    common: &'a Common,
    sizes: RangeInclusive<usize>,
    kernels: Vec<Kernel>,
    threads: Vec<usize>,
    runs: Option<u64>,
    about: Value,
}

impl<'a> Bench<'a> {
    pub(super) fn new(args: &'a BenchArgs, common: &'a Common) -> Result<Self, Failure> {
        let cores = Cores { physical: machine::physical_cores(), logical: machine::cpus() };
        let mut threads: Vec<_> = match &common.threads[..] {
            [] if matches!(args.algorithm, Algorithm::Classic | Algorithm::Permutation) => vec![1],
            [] => auto::usual_threads(cores),
            given => given.iter().cloned().flatten().collect(),
        };
        threads.sort_unstable();
        threads.dedup();
        let kernels = common.resolved_kernels()?;
        let mut bench = Self {
            args,
            common,
            sizes: 0..=0,
            kernels,
            threads,
            runs: args.runs,
            about: provenance::describe(),
        };
        if args.size.eq_ignore_ascii_case("auto") {
            bench.choose(cores)?;
        } else {
            bench.sizes = input::sizes(
                &args.size,
                Counter::LARGEST_CHECKED,
                "with a published count to check against",
            )?;
            Counter::new(Board::new(*bench.sizes.end())?).algorithm(args.algorithm).check()?;
        }
        Ok(bench)
    }

    fn choose(&mut self, cores: Cores) -> Result<(), Failure> {
        let most = self.threads[self.threads.len() - 1];
        let is_allowed = |&n: &usize| {
            Board::new(n)
                .is_ok_and(|board| Counter::new(board).algorithm(self.args.algorithm).check().is_ok())
        };
        let largest = (0..=Counter::LARGEST_CHECKED).rfind(is_allowed).unwrap_or(0);
        let (n, seconds) = auto::size(largest, |n| {
            Ok::<_, Failure>(self.time(n, self.kernels[0], most, "choosing")?.seconds)
        })?;
        if self.common.threads.is_empty() {
            self.threads = auto::affordable(&self.threads, seconds, cores, self.kernels.len());
        }
        self.sizes = n..=n;
        let runs = *self.runs.get_or_insert(auto::RUNS);

        let list = |items: Vec<String>| items.join(",");
        let mut command = format!(
            "nq-fast bench {n} --threads {} --runs {runs}",
            list(self.threads.iter().map(usize::to_string).collect())
        );
        if self.args.algorithm != Algorithm::Auto {
            command += &format!(" --algorithm {}", self.args.algorithm);
        }
        if self.common.kernels != [Kernel::Auto] {
            command +=
                &format!(" --kernel {}", list(self.common.kernels.iter().map(Kernel::to_string).collect()));
        }
        command.extend(self.args.cache.bytes.map(|bytes| format!(" --cache {bytes}")));
        note(format!("hint: to repeat this, here or elsewhere: {command}"));
        Ok(())
    }

    /// It fails on a count that differs from the published one.
    fn time(&self, n: usize, kernel: Kernel, threads: usize, label: &str) -> Result<Report, Failure> {
        let monitor = Monitor::new();
        let counter = Counter::new(Board::new(n)?).algorithm(self.args.algorithm).kernel(kernel);
        let counter = counter.memory_limit(machine::memory_allowed()).monitor(&monitor);
        let counter = self.args.cache.bytes.into_iter().fold(counter, Counter::cache);
        let label = format!("{label}, N = {n}, {}", plural(threads, "thread"));
        Supervisor::new(label, self.common.progress, &monitor)
            .run(&thread_pool(threads)?, || counter.report())
    }

    pub(super) fn measure(&self) -> Result<Vec<Group>, Failure> {
        let start = Instant::now();
        let mut groups = Vec::new();
        for n in self.sizes.clone() {
            for &kernel in &self.kernels {
                let warm_up = self.time(n, kernel, self.threads[self.threads.len() - 1], "warm-up")?;
                let times = self.threads.iter().map(|&threads| (threads, Times::default())).collect();
                groups.push(Group { n, kernel, warm_up, times });
            }
        }
        // Round by round, so that a slow spell of the machine touches every configuration alike.
        for round in 1..=self.runs.unwrap_or(auto::RUNS) {
            let clock = Instant::now();
            for Group { n, kernel, times, .. } in &mut groups {
                for (threads, times) in times {
                    times
                        .0
                        .push(self.time(*n, *kernel, *threads, &format!("run {round}"))?.seconds.max(1e-9));
                }
            }
            let after_another = (start.elapsed() + clock.elapsed()).as_secs_f64();
            if self.runs.is_none() && after_another > DEFAULT_SECONDS * groups.len() as f64 {
                break;
            }
        }
        Ok(groups)
    }

    /// One for each thread count.
    pub(super) fn objects(&self, group: &Group) -> Vec<Value> {
        let count = group.warm_up.count.unwrap_or_default();
        let (fewest, slowest) = &group.times[0];
        let object = |(threads, times): &(usize, Times)| {
            let speedup = times.speed_over(slowest).value;
            let mut object = json!({
                "n": group.n,
                "count": count.to_string(),
                "algorithm": group.warm_up.algorithm.to_string(),
                "kernel": group.kernel.to_string(),
                "label": self.args.label,
                "cache": self.args.cache.bytes,
                "threads": threads,
                "runs": times.0,
                "median_seconds": times.median(),
                "speedup": speedup,
                "efficiency": speedup * *fewest as f64 / *threads as f64,
                "solutions_per_second": count as f64 / times.median(),
            });
            self.about
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(name, value)| object[name] = value.clone());
            output::versioned(object)
        };
        group.times.iter().map(object).collect()
    }

    pub(super) fn table(&self, group: &Group) -> String {
        let label = self.args.label.as_deref().map_or(String::new(), |label| printable(label) + "\n");
        let mut text = format!(
            "{label}{}: {} physical and {} logical cores\n\
             N = {}, {} on the {} kernel, {} each, every count equal to the published {}\n\n\
             threads       median   spread  speed-up  efficiency  solutions/s",
            nq_fast::cpu_name(),
            self.about["physical_cores"],
            self.about["logical_cores"],
            group.n,
            group.warm_up.algorithm,
            group.kernel,
            plural(group.times[0].1.0.len(), "run"),
            group.warm_up.count.unwrap_or_default(),
        );
        for ((threads, times), object) in group.times.iter().zip(self.objects(group)) {
            let [speedup, efficiency, rate] = ["speedup", "efficiency", "solutions_per_second"]
                .map(|name| object[name].as_f64().unwrap_or_default());
            let median = duration(times.median());
            let [spread, efficiency] = [times.spread(), efficiency].map(|share| 100.0 * share);
            text += &format!(
                "\n{threads:>7} {median:>12} {spread:>7.1}% {speedup:>9.2} {efficiency:>10.0}% {rate:>12.2e}"
            );
        }
        text
    }

    pub(super) fn warn(&self, groups: &[Group]) {
        let noisy = groups.iter().flat_map(|group| &group.times).filter(|(_, times)| times.is_too_noisy());
        if let Some(spread) = noisy.map(|(_, times)| times.spread()).reduce(f64::max) {
            note(format!(
                "warning: runs differ by up to {:.0}%, which is too much to trust; close other programs, use mains power \
                 and the performance governor, or add --runs",
                100.0 * spread
            ));
        }
        let largest =
            groups.iter().filter(|group| group.n == *self.sizes.end()).flat_map(|group| &group.times);
        if let Some(threads) =
            largest.filter(|(_, times)| times.is_too_short()).map(|&(threads, _)| threads).max()
        {
            let n = self.long_enough(threads);
            note(format!(
                "hint: runs under {TRUSTED_SECONDS} s are too short to trust; try `nq-fast bench {n}`, or `nq-fast bench auto`"
            ));
        }
    }

    /// A size that takes about half a second. A run that is nearly all set-up says little about it.
    fn long_enough(&self, threads: usize) -> usize {
        let on_two_threads = match self.args.algorithm {
            Algorithm::Permutation => 11,
            Algorithm::Classic => 13,
            Algorithm::Bitmask => 17,
            _ => 19,
        };
        // Each size takes about five times as long.
        (on_two_threads + threads.ilog(5) as usize).max(self.sizes.end() + 1).min(Counter::LARGEST_CHECKED)
    }
}
