//! A model of a count on many cores: its tasks are timed on one thread, and replayed on simulated workers.

use std::collections::BTreeMap;
use std::time::Instant;

use super::Job;
use super::ledger::Ledger;
use super::shard::Shard;
use crate::base::bits::spread;
use crate::base::simd::Backend;
use crate::split::numbering::{Kind, Problem, Span, Version};
use crate::split::{self, Limits, Worker};

/// What each core of a full server can count on.
const CACHE: u64 = 2 << 20;
const BYTES_PER_SECOND: f64 = 3e9;
/// How much faster than this machine's the cores of the second model are.
const FASTER: f64 = 2.5;
/// The time for sampling the tasks of one size, and the most for one task.
const SAMPLING_SECONDS: f64 = 10.0;
const SECONDS_PER_SAMPLE: f64 = 0.2;

/// The seconds that a task takes. Those of a long one are scaled up from its first units.
fn time(worker: &mut dyn Worker, task: &Span) -> f64 {
    let clock = Instant::now();
    let mut done = 0;
    for unit in task.clone().take_while(|_| clock.elapsed().as_secs_f64() < SECONDS_PER_SAMPLE) {
        worker.subtotal(unit, &|| false).unwrap();
        done += 1;
    }
    clock.elapsed().as_secs_f64() * (task.end - task.start) as f64 / f64::from(done)
}

/// The seconds of each task. One that there is no time to run has the pace of the timed task of its layer
/// that is nearest in cost, since small tasks are slower for their cost than large ones.
fn task_seconds(job: &Job, tasks: &[Span], worker: &mut dyn Worker) -> Vec<f64> {
    let layer = |task: &Span| job.numbering.pieces[job.numbering.piece_of(task.start)].layer;
    let mut seconds = vec![0.0; tasks.len()];
    // By layer, the cost and the seconds of each task that was timed.
    let mut timed: BTreeMap<_, Vec<(f64, f64)>> = BTreeMap::new();
    let clock = Instant::now();
    for index in spread(tasks.len()) {
        let task = &tasks[index];
        let cost = job.cost(task);
        let timed = timed.entry(layer(task)).or_default();
        let distance = |other: &(f64, f64)| (other.0 / cost).ln().abs();
        let nearest = timed.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).copied();
        match nearest.filter(|_| clock.elapsed().as_secs_f64() > SAMPLING_SECONDS) {
            Some((its_cost, its_seconds)) => seconds[index] = its_seconds * cost / its_cost,
            None => {
                seconds[index] = time(worker, task);
                timed.push((cost, seconds[index]));
            }
        }
    }
    seconds
}

/// The efficiency with this machine's cores, and with faster ones. `traffic` is in bytes for each second of work.
fn efficiencies(n: usize, workers: usize, traffic: f64) -> [f64; 2] {
    let clock = Instant::now();
    let problem = Problem::empty(n, Kind::All);
    let job = Job::new(problem, if n < 23 { Version::One } else { Version::Two });
    let tasks = job.tasks(&Ledger::default().pending(&job.pieces_of(Shard::WHOLE)), workers);
    let planning = clock.elapsed().as_secs_f64();

    let clock = Instant::now();
    drop(rayon::ThreadPoolBuilder::new().num_threads(workers).build().unwrap());
    let spawning = clock.elapsed().as_secs_f64();

    // A thread's set-up is what its first task takes more than the same task does later.
    let fit = split::fit(&job.numbering, 1, Limits { memory: None, cache: Some(CACHE) }).unwrap();
    let first_unit = tasks[0].start..tasks[0].start + 1;
    let clock = Instant::now();
    let mut worker = split::worker(&job.numbering, Backend::under_test()[0], fit);
    time(&mut *worker, &first_unit);
    let cold = clock.elapsed().as_secs_f64();
    let seconds = task_seconds(&job, &tasks, &mut *worker);
    let set_up = (cold - time(&mut *worker, &first_unit)).max(0.0);

    [1.0, FASTER].map(|speed| {
        // The memory is shared alike. Starting up is left as slow as it is here.
        let stretch = (1.0 / speed).max(traffic / BYTES_PER_SECOND);
        let mut free_at = vec![planning + spawning + set_up; workers];
        for task in &seconds {
            *free_at.iter_mut().min_by(|a, b| a.total_cmp(b)).unwrap() += stretch * task;
        }
        let alone = planning + set_up + seconds.iter().sum::<f64>() / speed;
        alone / (workers as f64 * free_at.into_iter().fold(0.0, f64::max))
    })
}

#[test]
#[ignore = "a measurement, which scripts/measure.py runs"]
fn replay() {
    let request = std::env::var("REPLAY").expect("N and the bytes a second, such as `20 1e9`");
    let (n, traffic) = request.split_once(' ').unwrap();
    for workers in [64, 192] {
        let [here, faster] = efficiencies(n.parse().unwrap(), workers, traffic.parse().unwrap());
        assert!(here <= 1.0 && faster <= 1.0);
        println!("efficiency {workers} {here} {faster}");
    }
}
