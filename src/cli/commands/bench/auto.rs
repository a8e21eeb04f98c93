//! What to time, when the user has not said.

/// The fastest run should last about this long, and the whole benchmark at most that.
const AIM_SECONDS: f64 = 1.0;
const BUDGET_SECONDS: f64 = 240.0;
pub(super) const RUNS: u64 = 5;

#[derive(Clone, Copy)]
pub(super) struct Cores {
    pub physical: usize,
    pub logical: usize,
}

/// The powers of two, and the numbers of cores.
pub(super) fn usual_threads(cores: Cores) -> Vec<usize> {
    let powers = (0..=cores.logical.ilog2()).map(|power| 1 << power);
    let mut counts: Vec<_> = powers.chain([cores.physical, cores.logical]).collect();
    counts.sort_unstable();
    counts.dedup();
    counts
}

/// The size whose time is nearest the aim, by ratio, and that time. `time` counts on the most threads.
pub(super) fn size<E>(
    largest: usize,
    mut time: impl FnMut(usize) -> Result<f64, E>,
) -> Result<(usize, f64), E> {
    let distance = |seconds: f64| (seconds / AIM_SECONDS).ln().abs();
    let mut best = (8, time(8)?);
    for n in 9..=largest {
        let seconds = time(n)?;
        if distance(seconds) <= distance(best.1) {
            best = (n, seconds);
        }
        // The next size takes at least twice as long, so it could be no nearer.
        if seconds > AIM_SECONDS / 1.4 {
            break;
        }
    }
    Ok(best)
}

/// Of `counts`, which ascend, the most that fit in the budget. The largest takes `seconds`.
pub(super) fn affordable(counts: &[usize], seconds: f64, cores: Cores, methods: usize) -> Vec<usize> {
    let busy_cores = |threads: usize| threads.min(cores.physical) as f64;
    let core_seconds = seconds * counts.last().map_or(1.0, |&most| busy_cores(most));
    let whole = |counts: &[usize]| {
        let round: f64 = counts.iter().map(|&threads| core_seconds / busy_cores(threads)).sum();
        round * RUNS as f64 * methods as f64
    };
    let first = (0..counts.len()).find(|&first| whole(&counts[first..]) <= BUDGET_SECONDS);
    counts[first.unwrap_or(counts.len() - 1)..].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choices_suit_a_laptop_and_a_server() {
        let choose = |physical, logical| {
            let cores = Cores { physical, logical };
            // A core-second at N = 19, five times as much for each size, and some set-up.
            let model = |n: usize| Ok::<_, ()>(0.002 + 5f64.powi(n as i32 - 19) / physical as f64);
            let (n, seconds) = size(27, model).unwrap();
            (n, affordable(&usual_threads(cores), seconds, cores, 1))
        };
        assert_eq!(choose(1, 1), (19, vec![1]));
        assert_eq!(choose(6, 12), (20, vec![1, 2, 4, 6, 8, 12]));
        assert_eq!(choose(64, 128), (22, vec![8, 16, 32, 64, 128]));
        assert_eq!(choose(192, 384), (22, vec![8, 16, 32, 64, 128, 192, 256, 384]));
        assert_eq!(size(13, |_| Ok::<_, ()>(0.001)), Ok((13, 0.001)));
    }
}
