//! `bench`

use std::fs::File;
use std::path::Path;
use std::time::Instant;

use nq_fast::{Algorithm, Board, Counter, Kernel, Monitor};
use serde_json::json;

use super::args::{BenchArgs, Common};
use super::failure::Failure;
use super::output::{self, duration, note, plural};
use super::plot::{self, Point};
use super::supervise::{Supervisor, thread_pool};
use super::{input, machine};

/// Without `--runs`: the most runs, and the seconds that they should fit in.
const DEFAULT_RUNS: u64 = 5;
const DEFAULT_SECONDS: f64 = 25.0;
/// A run shorter than this mostly measures set-up.
const TRUSTED_SECONDS: f64 = 0.2;

/// With more spread than this, the machine was busy with something else.
const TRUSTED_SPREAD: f64 = 0.1;

/// The runs at one thread count.
struct Series {
    threads: usize,
    runs: Vec<f64>,
}

impl Series {
    /// The least, the median and the greatest.
    fn summary(&self) -> [f64; 3] {
        let mut runs = self.runs.clone();
        runs.sort_by(f64::total_cmp);
        [runs[0], f64::midpoint(runs[(runs.len() - 1) / 2], runs[runs.len() / 2]), runs[runs.len() - 1]]
    }
}

fn thread_counts(common: &Common, algorithm: Algorithm) -> Vec<usize> {
    let logical = machine::cpus();
    let mut counts: Vec<_> = match &common.threads[..] {
        [] if matches!(algorithm, Algorithm::Classic | Algorithm::Permutation) => vec![1],
        [] => (0..=logical.ilog2())
            .map(|power| 1 << power)
            .chain([machine::physical_cores(), logical])
            .collect(),
        given => given.iter().cloned().flatten().collect(),
    };
    counts.sort_unstable();
    counts.dedup();
    counts
}

pub(super) fn run(args: &BenchArgs, common: &Common) -> Result<(), Failure> {
    let sizes =
        input::sizes(&args.size, Counter::LARGEST_CHECKED, "with a published count to check against")?;
    let (largest, kernels) = (*sizes.end(), common.resolved_kernels()?);
    Counter::new(Board::new(largest)?).algorithm(args.algorithm).check()?;
    // Before the long work, and without losing what it holds.
    let cannot_write =
        |path: &Path, error| Failure::usage(format!("cannot write {}: {error}", path.display()));
    if let Some(path) = &args.plot {
        File::options().create(true).append(true).open(path).map_err(|error| cannot_write(path, error))?;
    }
    let (mut points, mut spread) = (Vec::new(), 0f64);
    for (n, &kernel) in sizes.flat_map(|n| kernels.iter().map(move |kernel| (n, kernel))) {
        if !points.is_empty() && !args.json {
            output::line("")?;
        }
        for series in measure(args, common, n, kernel)? {
            let [least, seconds, greatest] = series.summary();
            spread = spread.max(if seconds < TRUSTED_SECONDS { 0.0 } else { (greatest - least) / seconds });
            points.push(Point { n, kernel, threads: series.threads, seconds });
        }
    }
    if spread > TRUSTED_SPREAD {
        note(format!(
            "warning: runs differ by up to {:.0}%, which is too much to trust; quieten the machine, or add --runs",
            100.0 * spread
        ));
    }
    if let Some(point) =
        points.iter().rev().find(|point| point.n == largest && point.seconds < TRUSTED_SECONDS)
    {
        let n = long_enough(args.algorithm, point);
        note(format!(
            "hint: runs under {TRUSTED_SECONDS} s are too short to trust; try a larger size, such as `nq-fast bench {n}`"
        ));
    }
    args.plot.iter().try_for_each(|path| {
        std::fs::write(path, plot::draw(&points)).map_err(|error| cannot_write(path, error))
    })
}

/// A size that takes about half a second. A run that is nearly all set-up says little about it.
fn long_enough(algorithm: Algorithm, point: &Point) -> usize {
    let on_two_threads = match algorithm {
        Algorithm::Permutation => 11,
        Algorithm::Classic => 13,
        Algorithm::Bitmask => 17,
        _ => 19,
    };
    // Each size takes about five times as long.
    (on_two_threads + point.threads.ilog(5) as usize).max(point.n + 1).min(Counter::LARGEST_CHECKED)
}

/// Times and prints one size on one kernel.
fn measure(args: &BenchArgs, common: &Common, n: usize, kernel: Kernel) -> Result<Vec<Series>, Failure> {
    let (monitor, start) = (Monitor::new(), Instant::now());
    let counter = Counter::new(Board::new(n)?).algorithm(args.algorithm).kernel(kernel).monitor(&monitor);
    let counter = counter.memory_limit(machine::memory_allowed());
    // `Counter::run` fails on a count that differs from the published one.
    let time = |threads: usize, label: &str| {
        let supervisor =
            Supervisor::new(format!("{label}, {}", plural(threads, "thread")), common.progress, &monitor);
        supervisor.run(&thread_pool(threads)?, || {
            let clock = Instant::now();
            counter.report().map(|report| (report, clock.elapsed().as_secs_f64()))
        })
    };

    let mut series: Vec<_> = thread_counts(common, args.algorithm)
        .into_iter()
        .map(|threads| Series { threads, runs: Vec::new() })
        .collect();
    let (first, _) = time(series[series.len() - 1].threads, "warm-up")?;
    // Round by round, so that a slow spell of the machine touches every thread count alike.
    for round in 1..=args.runs.unwrap_or(DEFAULT_RUNS) {
        let clock = Instant::now();
        for series in &mut series {
            series.runs.push(time(series.threads, &format!("run {round}"))?.1);
        }
        if args.runs.is_none() && (start.elapsed() + clock.elapsed()).as_secs_f64() > DEFAULT_SECONDS {
            break;
        }
    }

    report(args, n, first.count.unwrap_or_default(), (first.algorithm, kernel), &series)?;
    Ok(series)
}

fn report(
    args: &BenchArgs,
    n: usize,
    count: u128,
    (algorithm, kernel): (Algorithm, Kernel),
    series: &[Series],
) -> Result<(), Failure> {
    let (cpu, physical, logical) = (nq_fast::cpu_name(), machine::physical_cores(), machine::cpus());
    if !args.json {
        output::line(format_args!(
            "{cpu}: {physical} physical and {logical} logical cores\n\
             N = {n}, {algorithm} on the {kernel} kernel, {} each, every count equal to the published {count}\n\n\
             threads       median   spread  speed-up  efficiency  solutions/s",
            plural(series[0].runs.len(), "run"),
        ))?;
    }
    for this in series {
        let ([least, median, greatest], threads) = (this.summary(), this.threads);
        let speedup = series[0].summary()[1] / median;
        let (efficiency, rate) = (speedup * series[0].threads as f64 / threads as f64, count as f64 / median);
        output::line(if args.json {
            let object = json!({
                "n": n,
                "count": count.to_string(),
                "algorithm": algorithm.to_string(),
                "kernel": kernel.to_string(),
                "cpu": cpu,
                "physical_cores": physical,
                "logical_cores": logical,
                "threads": threads,
                "runs": this.runs,
                "median_seconds": median,
                "speedup": speedup,
                "efficiency": efficiency,
                "solutions_per_second": rate,
            });
            output::versioned(object).to_string()
        } else {
            let (median, spread, efficiency) =
                (duration(median), 100.0 * (greatest - least) / median, 100.0 * efficiency);
            format!(
                "{threads:>7} {median:>12} {spread:>7.1}% {speedup:>9.2} {efficiency:>10.0}% {rate:>12.2e}"
            )
        })?;
    }
    Ok(())
}
