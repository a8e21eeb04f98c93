//! A model of a count on many cores: its tasks are timed on one thread, and replayed on simulated workers.
//!
//! `cargo bench --features replay --bench replay -- N TRAFFIC`, where that is in bytes for each second of work.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

use nq_fast::Error;
use nq_fast::tasks::{Queue, Task};

/// What each core of a full server can count on.
const CACHE: u64 = 2 << 20;
const BYTES_PER_SECOND: f64 = 3e9;
/// How much faster than this machine's the cores of the second model are.
const FASTER: f64 = 2.5;
/// The time for sampling the tasks of one size, and the most for one task.
const SAMPLING_SECONDS: f64 = 10.0;
const SECONDS_PER_SAMPLE: f64 = 0.2;

type Worker<'a> = dyn FnMut(u64) -> Result<(), Error> + 'a;

/// The seconds that some units take. Those of a long span are scaled up from its first.
fn time(worker: &mut Worker, units: &Range<u64>) -> Result<f64, Error> {
    let clock = Instant::now();
    let mut done = 0;
    for unit in units.clone().take_while(|_| clock.elapsed().as_secs_f64() < SECONDS_PER_SAMPLE) {
        worker(unit)?;
        done += 1;
    }
    Ok(clock.elapsed().as_secs_f64() * (units.end - units.start) as f64 / f64::from(done))
}

#[derive(Clone, Copy)]
struct Timed {
    cost: f64,
    seconds: f64,
}

/// The seconds of each task. One that there is no time to run has the pace of the timed task of its layer
/// that is nearest in cost, since small tasks are slower for their cost than large ones.
fn task_seconds(tasks: &[Task], worker: &mut Worker) -> Result<Vec<f64>, Error> {
    let mut order: Vec<_> = (0..tasks.len()).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    let mut seconds = vec![0.0; tasks.len()];
    let mut by_layer: BTreeMap<_, Vec<Timed>> = BTreeMap::new();
    let clock = Instant::now();
    for index in order {
        let Task { units, layer, cost } = &tasks[index];
        let timed = by_layer.entry(layer).or_default();
        let distance = |other: &Timed| (other.cost / cost).ln().abs();
        let nearest = timed.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).copied();
        match nearest.filter(|_| clock.elapsed().as_secs_f64() > SAMPLING_SECONDS) {
            Some(nearest) => seconds[index] = nearest.seconds * cost / nearest.cost,
            None => {
                seconds[index] = time(worker, units)?;
                timed.push(Timed { cost: *cost, seconds: seconds[index] });
            }
        }
    }
    Ok(seconds)
}

/// The efficiency with this machine's cores, and with faster ones.
fn efficiencies(n: usize, workers: usize, traffic: f64) -> Result<[f64; 2], Error> {
    let clock = Instant::now();
    let queue = Queue::new(n, workers);
    let planning = clock.elapsed().as_secs_f64();

    let clock = Instant::now();
    drop(rayon::ThreadPoolBuilder::new().num_threads(workers).build().expect("the threads start"));
    let spawning = clock.elapsed().as_secs_f64();

    // A thread's set-up is what its first task takes more than the same task does later.
    let first_unit = queue.tasks[0].units.start..queue.tasks[0].units.start + 1;
    let clock = Instant::now();
    let mut worker = queue.worker(CACHE)?;
    time(&mut worker, &first_unit)?;
    let cold = clock.elapsed().as_secs_f64();
    let seconds = task_seconds(&queue.tasks, &mut worker)?;
    let set_up = (cold - time(&mut worker, &first_unit)?).max(0.0);

    Ok([1.0, FASTER].map(|speed| {
        // The memory is shared alike. Starting up is left as slow as it is here.
        let stretch = (1.0 / speed).max(traffic / BYTES_PER_SECOND);
        let mut free_at = vec![planning + spawning + set_up; workers];
        for task in &seconds {
            *free_at.iter_mut().min_by(|a, b| a.total_cmp(b)).expect("there are workers") += stretch * task;
        }
        let alone = planning + set_up + seconds.iter().sum::<f64>() / speed;
        alone / (workers as f64 * free_at.into_iter().fold(0.0, f64::max))
    }))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [n, traffic] = &arguments[..] else { return Err("give N and the traffic, such as `20 1e9`".into()) };
    for workers in [64, 192] {
        let [here, faster] = efficiencies(n.parse()?, workers, traffic.parse()?)?;
        println!("efficiency {workers} {here} {faster}");
    }
    Ok(())
}
