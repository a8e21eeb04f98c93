//! What this process may use.

use std::fs::read_to_string;
use std::path::Path;

pub(super) fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes that this process may use. Only Linux tells.
pub(super) fn memory_allowed() -> u64 {
    let available =
        |line: &str| line.strip_prefix("MemAvailable:")?.strip_suffix("kB")?.trim().parse::<u64>().ok();
    let kibibytes = read_to_string("/proc/meminfo").unwrap_or_default().lines().find_map(available);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    groups
        .lines()
        .filter_map(cgroup_limit)
        .chain(kibibytes.map(|kibibytes| kibibytes << 10))
        .min()
        .unwrap_or(u64::MAX)
}

/// The tightest limit on the group in a line of /proc/self/cgroup, or on any above it.
fn cgroup_limit(line: &str) -> Option<u64> {
    let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
        [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
        _ => return None,
    };
    let limit =
        |group: &Path| read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
}
