//! What this machine has.

use std::fs::read_to_string;
use std::sync::LazyLock;

/// The memory that the program takes before it does any work.
pub(crate) const PROGRAM_BYTES: u64 = 6 << 20;

/// The value after `key` and a colon, in a file of such lines.
fn entry(file: &str, key: &str) -> Option<String> {
    let text = read_to_string(file).ok()?;
    let mut entries = text.lines().filter_map(|line| line.split_once(':'));
    entries.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().into())
}

/// The model of this CPU, as checkpoints record it, or else its architecture.
pub fn cpu_name() -> String {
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
    name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| std::env::consts::ARCH.into())
}

/// The version, and a checksum that tells this executable from others of that version.
pub(crate) fn build_name() -> String {
    let checksum = std::env::current_exe().and_then(std::fs::read).map(|bytes| crc32fast::hash(&bytes));
    env!("CARGO_PKG_VERSION").to_owned()
        + &checksum.map_or(String::new(), |checksum| format!("+{checksum:08x}"))
}

/// One of the CPU's caches for data.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cache {
    level: u8,
    bytes: u64,
    /// The most logical CPUs that share it.
    sharers: usize,
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn caches() -> Vec<Cache> {
    let all = raw_cpuid::CpuId::new().get_cache_parameters().into_iter().flatten();
    let cache = |cache: raw_cpuid::CacheParameter| {
        let factors = [
            cache.associativity(),
            cache.physical_line_partitions(),
            cache.coherency_line_size(),
            cache.sets(),
        ];
        let bytes = factors.into_iter().map(|factor| factor as u64).product();
        Cache { level: cache.level(), bytes, sharers: cache.max_cores_for_cache() }
    };
    all.filter(|cache| cache.cache_type() != raw_cpuid::CacheType::Instruction).map(cache).collect()
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
fn caches() -> Vec<Cache> {
    Vec::new()
}

/// The size in bytes of one cache for data at each level, from the first. It is empty unless the CPU is an x86.
pub fn cache_sizes() -> Vec<u64> {
    caches().iter().map(|cache| cache.bytes).collect()
}

/// The bytes of cache that each of this many threads can count on.
pub(crate) fn cache_share(threads: usize) -> u64 {
    static CACHES: LazyLock<Vec<Cache>> = LazyLock::new(caches);
    share_of(&CACHES, threads)
}

fn share_of(caches: &[Cache], threads: usize) -> u64 {
    /// Where the CPU does not tell: about what a core of a server has.
    const USUAL: u64 = 4 << 20;
    // The second level and the third mostly hold different lines.
    let large = caches.iter().filter(|cache| cache.level > 1);
    let share: u64 = large.map(|cache| cache.bytes / cache.sharers.min(threads).max(1) as u64).sum();
    if share == 0 { USUAL } else { share }
}

#[cfg(test)]
mod tests {
    use super::{Cache, share_of};

    #[test]
    fn a_cache_is_shared_among_the_threads_that_can_reach_it() {
        let cache =
            |(level, kibibytes, sharers): (u8, u64, usize)| Cache { level, bytes: kibibytes << 10, sharers };
        let server = [(1, 32, 2), (2, 1024, 2), (3, 32_768, 16)].map(cache);
        assert_eq!([1, 2, 192].map(|threads| share_of(&server, threads) >> 10), [33_792, 16_896, 2560]);
        assert_eq!(share_of(&[], 8), 4 << 20);
    }
}
