//! What this machine has.

use std::fs::read_to_string;
use std::path::Path;

/// The value after `key` and a colon, in a file of such lines.
fn entry(file: &str, key: &str) -> Option<String> {
    let text = read_to_string(file).ok()?;
    let mut entries = text.lines().filter_map(|line| line.split_once(':'));
    entries.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().into())
}

pub(super) fn cpu_name() -> String {
    let from_sysctl = || {
        let output =
            std::process::Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned()).filter(|name| !name.is_empty())
    };
    let name = match std::env::consts::OS {
        "macos" => from_sysctl(),
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok(),
        _ => entry("/proc/cpuinfo", "model name"),
    };
    name.unwrap_or_else(|| std::env::consts::ARCH.into())
}

/// The bytes that this process may use. Only Linux tells.
pub(super) fn memory_allowed() -> Option<u64> {
    let kibibytes =
        entry("/proc/meminfo", "MemAvailable").and_then(|text| text.strip_suffix(" kB")?.parse::<u64>().ok());
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    groups.lines().filter_map(cgroup_limit).chain(kibibytes.map(|kibibytes| kibibytes << 10)).min()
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
