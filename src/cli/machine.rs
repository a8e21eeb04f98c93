//! What this process may use.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

/// What follows `key` on its line of a file under /proc.
pub(crate) fn proc_field(file: &str, key: &str) -> Option<String> {
    let text = read_to_string(Path::new("/proc").join(file)).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key)).map(|value| value.trim().into())
}

/// The CPUs that this process may use. `num_cpus` would miss the quota of a parent cgroup.
pub(crate) fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Threads far beyond the CPUs only look for work, and slow those that have some.
pub(crate) fn useful_threads(allowed: usize) -> usize {
    allowed.min((4 * cpus()).max(64))
}

/// The bytes that this process may use. Only Linux tells.
pub(crate) fn memory_allowed() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(tightest_limit);
    *BYTES
}

fn tightest_limit() -> u64 {
    let available = || proc_field("meminfo", "MemAvailable:")?.strip_suffix("kB")?.trim().parse::<u64>().ok();
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    groups
        .lines()
        .filter_map(|line| cgroup_limit(line, Path::new("/sys/fs/cgroup")))
        .chain(available().map(|kibibytes| kibibytes << 10))
        .chain(address_space().map(|bytes| bytes / 2))
        .min()
        .unwrap_or(u64::MAX)
}

/// The limit of `ulimit -v`. Stacks and the allocator reserve much of it without using it.
#[cfg(target_os = "linux")]
pub(crate) fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn address_space() -> Option<u64> {
    None
}

/// The tightest limit on the group in a line of /proc/self/cgroup, or on any above it.
fn cgroup_limit(line: &str, root: &Path) -> Option<u64> {
    let (hierarchy, files, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => ("", &["memory.max", "memory.high"][..], group),
        [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
            (controllers, &["memory.limit_in_bytes"][..], group)
        }
        _ => return None,
    };
    let groups = Path::new(group.trim_start_matches('/')).ancestors();
    let paths =
        groups.flat_map(|group| files.iter().map(move |file| root.join(hierarchy).join(group).join(file)));
    paths.filter_map(|path| read_to_string(path).ok()?.trim().parse().ok()).min()
}

/// The physical cores under the CPUs that this process may use.
pub(crate) fn physical_cores() -> usize {
    cores_in_affinity().unwrap_or_else(num_cpus::get_physical).min(cpus())
}

#[cfg(target_os = "linux")]
fn cores_in_affinity() -> Option<usize> {
    use rustix::thread::{CpuSet, sched_getaffinity};
    let allowed = sched_getaffinity(None).ok()?;
    cores_under((0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)), Path::new("/sys/devices/system/cpu"))
}

/// The CPUs of one core have the same list of siblings.
#[cfg(target_os = "linux")]
fn cores_under(cpus: impl Iterator<Item = usize>, folder: &Path) -> Option<usize> {
    let siblings = |cpu| read_to_string(folder.join(format!("cpu{cpu}/topology/thread_siblings_list"))).ok();
    Some(cpus.map(siblings).collect::<Option<std::collections::HashSet<_>>>()?.len())
}

#[cfg(not(target_os = "linux"))]
fn cores_in_affinity() -> Option<usize> {
    None
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn memory_may_be_one_of_several_controllers() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("cpu,memory/job")).unwrap();
        std::fs::write(root.path().join("cpu,memory/job/memory.limit_in_bytes"), "5000\n").unwrap();
        assert_eq!(super::cgroup_limit("4:cpu,memory:/job/step", root.path()), Some(5000));
        assert_eq!(super::cgroup_limit("4:cpu:/job/step", root.path()), None);
    }

    #[test]
    fn two_cpus_of_one_core_are_one_core() {
        let folder = tempfile::tempdir().unwrap();
        for (cpu, siblings) in ["0,2", "1,3", "0,2", "1,3"].into_iter().enumerate() {
            let topology = folder.path().join(format!("cpu{cpu}/topology"));
            std::fs::create_dir_all(&topology).unwrap();
            std::fs::write(topology.join("thread_siblings_list"), siblings).unwrap();
        }
        let cores = |cpus: &[usize]| super::cores_under(cpus.iter().copied(), folder.path());
        assert_eq!([cores(&[0, 2]), cores(&[0, 1]), cores(&[0, 1, 2, 3])], [Some(1), Some(2), Some(2)]);
    }
}
