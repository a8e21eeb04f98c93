//! Times counts, and reports them.

use std::ops::RangeInclusive;
use std::time::Instant;

use nq_fast::{Algorithm, Board, Counter, Kernel, Report, Rules};

use super::auto::{self, Cores};
use super::record::{Record, Sitting, printable};
use super::times::{TRUSTED_SECONDS, Times};
use crate::cli::args::{BenchArgs, Common};
use crate::cli::input;
use crate::cli::machine;
use crate::cli::runtime::failure::{CHECK_FAILED, Failure};
use crate::cli::runtime::output::{duration, note, plural};
use crate::cli::runtime::supervise::{Stake, Supervisor};

/// Without `--runs`, the seconds that the runs of one size and kernel should fit in.
const DEFAULT_SECONDS: f64 = 25.0;

#[derive(Clone, Copy)]
struct Method {
    algorithm: Algorithm,
    kernel: Kernel,
}

/// One size by one method.
struct Group {
    n: usize,
    kernel: Kernel,
    warm_up: Report,
    /// For each thread count.
    times: Vec<Times>,
}

pub(super) struct Bench<'a> {
    args: &'a BenchArgs,
    common: &'a Common,
    sizes: RangeInclusive<usize>,
    methods: Vec<Method>,
    threads: Vec<usize>,
    runs: Option<u64>,
    sitting: Sitting,
    groups: Vec<Group>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(args: &'a BenchArgs, common: &'a Common) -> Result<Self, Failure> {
        let cores = Cores { physical: machine::physical_cores(), logical: machine::cpus() };
        let mut threads: Vec<_> = match &common.threads[..] {
            [] if args
                .algorithm
                .iter()
                .all(|algorithm| matches!(algorithm, Algorithm::Classic | Algorithm::Permutation)) =>
            {
                vec![1]
            }
            [] => auto::usual_threads(cores),
            given => given.iter().cloned().flatten().collect(),
        };
        threads.sort_unstable();
        threads.dedup();
        let kernels = common.resolved_kernels()?;
        let on_each_kernel = |&algorithm| kernels.iter().map(move |&kernel| Method { algorithm, kernel });
        let mut bench = Self {
            args,
            common,
            sizes: 0..=0,
            methods: args.algorithm.iter().flat_map(on_each_kernel).collect(),
            threads,
            runs: args.runs,
            sitting: Sitting::now(args.label.clone(), args.cache.bytes),
            groups: Vec::new(),
        };
        if args.size.eq_ignore_ascii_case("auto") {
            bench.choose(cores)?;
        } else {
            bench.sizes = input::sizes(
                &args.size,
                Counter::LARGEST_CHECKED,
                "with a published count to check against",
            )?;
            bench.check(*bench.sizes.end())?;
        }
        Ok(bench)
    }

    fn counter(&self, n: usize, Method { algorithm, kernel }: Method) -> Result<Counter, Failure> {
        Ok(Counter::new(Board::new(n)?.with_rules(self.args.game.rules())?)
            .algorithm(algorithm)
            .kernel(kernel))
    }

    fn check(&self, n: usize) -> Result<(), Failure> {
        self.methods.iter().try_for_each(|&method| Ok(self.counter(n, method)?.check()?))
    }

    fn choose(&mut self, cores: Cores) -> Result<(), Failure> {
        let most = self.threads[self.threads.len() - 1];
        let largest = (0..=Counter::LARGEST_CHECKED).rfind(|&n| self.check(n).is_ok()).unwrap_or(0);
        // The slowest algorithm sets the size.
        let first_kernel = self.methods[0].kernel;
        let slowest = |n| {
            let mut methods = self.methods.iter().filter(|method| method.kernel == first_kernel);
            methods.try_fold(0.0, |seconds: f64, &method| {
                Ok::<_, Failure>(seconds.max(self.time(n, method, most, "choosing")?.seconds))
            })
        };
        let (n, seconds) = auto::size(largest, slowest)?;
        if self.common.threads.is_empty() {
            self.threads = auto::affordable(&self.threads, seconds, cores, self.methods.len());
        }
        self.sizes = n..=n;
        let runs = *self.runs.get_or_insert(auto::RUNS);

        let list = |items: Vec<String>| items.join(",");
        let mut command = format!(
            "nq-fast bench {n} --threads {} --runs {runs}",
            list(self.threads.iter().map(usize::to_string).collect())
        );
        if self.args.game.rules() != Rules::Classic {
            command += &format!(" --{}", self.args.game.rules());
        }
        if self.args.algorithm != [Algorithm::Auto] {
            command += &format!(
                " --algorithm {}",
                list(self.args.algorithm.iter().map(Algorithm::to_string).collect())
            );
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
    fn time(&self, n: usize, method: Method, threads: usize, label: &str) -> Result<Report, Failure> {
        let mut counter = self.counter(n, method)?.memory_limit(machine::memory_allowed());
        if let Some(bytes) = self.args.cache.bytes {
            counter = counter.cache(bytes);
        }
        let supervisor = self.common.supervisor(format!("{label}, N = {n}, {}", plural(threads, "thread")));
        let stake = if self.args.export.is_some() { Stake::Results } else { Stake::Output };
        Supervisor { threads, stake, ..supervisor }.run(|monitor| counter.monitor(monitor).report())
    }

    pub(super) fn measure(&mut self) -> Result<(), Failure> {
        let start = Instant::now();
        let configurations: Vec<_> =
            self.sizes.clone().flat_map(|n| self.methods.iter().map(move |&method| (n, method))).collect();
        // Round by round, so that a slow spell of the machine touches every configuration alike.
        for round in 1..=self.runs.unwrap_or(auto::RUNS) {
            let mut round_seconds = 0.0;
            for (index, &(n, method)) in configurations.iter().enumerate() {
                if round == 1 {
                    let warm_up = self.time(n, method, self.threads[self.threads.len() - 1], "warm-up")?;
                    self.groups.push(Group {
                        n,
                        kernel: method.kernel,
                        warm_up,
                        times: vec![Times::default(); self.threads.len()],
                    });
                }
                for at in 0..self.threads.len() {
                    let Report { count, seconds, .. } =
                        self.time(n, method, self.threads[at], &format!("run {round}"))?;
                    if self.groups.iter().any(|group| group.n == n && group.warm_up.count != count) {
                        return Err(Failure {
                            code: CHECK_FAILED,
                            message: Some(format!("two counts of N = {n} differ")),
                        });
                    }
                    self.groups[index].times[at].0.push(seconds.max(1e-9));
                    round_seconds += seconds;
                }
            }
            let after_another = start.elapsed().as_secs_f64() + round_seconds;
            if self.runs.is_none() && after_another > DEFAULT_SECONDS * configurations.len() as f64 {
                break;
            }
        }
        Ok(())
    }

    /// For each size and kernel, one for each thread count that has been timed.
    pub(super) fn records(&self) -> Vec<Vec<Record>> {
        let records = |Group { n, kernel, warm_up, times }: &Group| {
            let count = warm_up.count.unwrap_or_default();
            let record = |(runs, &threads): (&Times, &usize)| {
                let speedup = runs.speed_over(&times[0]).value;
                Record {
                    n: *n,
                    rules: self.args.game.rules().to_string(),
                    runs: runs.clone(),
                    count: count.to_string(),
                    algorithm: warm_up.algorithm.to_string(),
                    kernel: kernel.to_string(),
                    threads,
                    median_seconds: runs.median(),
                    speedup,
                    efficiency: speedup * self.threads[0] as f64 / threads as f64,
                    solutions_per_second: count as f64 / runs.median(),
                    sitting: self.sitting.clone(),
                }
            };
            times.iter().zip(&self.threads).filter(|(runs, _)| !runs.0.is_empty()).map(record).collect()
        };
        self.groups.iter().map(records).collect()
    }

    pub(super) fn warn(&self, records: &[Record]) {
        let noisy = records.iter().filter(|record| record.runs.is_too_noisy());
        if let Some(spread) = noisy.map(|record| record.runs.spread()).reduce(f64::max) {
            note(format!(
                "warning: runs differ by up to {:.0}%, which is too much to trust; close other programs, use mains power \
                 and the performance governor, or add --runs",
                100.0 * spread
            ));
        }
        let short =
            records.iter().filter(|record| record.n == *self.sizes.end() && record.runs.is_too_short());
        if let Some(threads) = short.map(|record| record.threads).max() {
            let n = self.long_enough(threads);
            note(format!(
                "hint: runs under {TRUSTED_SECONDS} s are too short to trust; try `nq-fast bench {n}`, or `nq-fast bench auto`"
            ));
        }
    }

    /// A size that takes about half a second. A run that is nearly all set-up says little about it.
    fn long_enough(&self, threads: usize) -> usize {
        let on_two_threads = match self.args.algorithm[0] {
            _ if self.args.game.rules() == Rules::Toroidal => 23,
            _ if self.args.game.rules() == Rules::Superqueens => 19,
            Algorithm::Permutation => 11,
            Algorithm::Classic => 13,
            Algorithm::Bitmask => 17,
            _ => 19,
        };
        // Each size takes about five times as long.
        (on_two_threads + threads.ilog(5) as usize).max(self.sizes.end() + 1).min(Counter::LARGEST_CHECKED)
    }
}

/// Of the records of one size and kernel.
pub(super) fn table(records: &[Record]) -> String {
    let Record { n, rules, kernel, runs, count, sitting, .. } = &records[0];
    let work = records[0].work();
    let source = if *rules == Rules::Classic.to_string() { "the published " } else { "" };
    let Sitting { label, cpu, physical_cores, logical_cores, .. } = sitting;
    let label = label.as_deref().map_or(String::new(), |label| printable(label) + "\n");
    let mut text = format!(
        "{label}{cpu}: {physical_cores} physical and {logical_cores} logical cores\n\
         N = {n}, {work} on the {kernel} kernel, {} each, every count equal to {source}{count}\n\n\
         threads       median   spread  speed-up  efficiency  solutions/s",
        plural(runs.0.len(), "run"),
    );
    for Record { threads, runs, speedup, efficiency, solutions_per_second: rate, .. } in records {
        let median = duration(runs.median());
        let [spread, efficiency] = [runs.spread(), *efficiency].map(|share| 100.0 * share);
        text += &format!(
            "\n{threads:>7} {median:>12} {spread:>7.1}% {speedup:>9.2} {efficiency:>10.0}% {rate:>12.2e}"
        );
    }
    text
}
