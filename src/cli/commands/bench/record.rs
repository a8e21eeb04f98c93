//! One result, as `bench` prints it and saves it. It names no host and no user.

use std::collections::HashSet;
use std::fs::read_to_string;
use std::time::SystemTime;

use nq_fast::Rules;
use serde::{Deserialize, Serialize};
use sysinfo::System;

use super::times::Times;
use crate::cli::machine;

/// One size, algorithm, kernel and thread count.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub n: usize,
    #[serde(default = "classic")]
    pub rules: String,
    pub runs: Times,
    pub count: String,
    pub algorithm: String,
    pub kernel: String,
    pub threads: usize,
    pub median_seconds: f64,
    pub speedup: f64,
    pub efficiency: f64,
    pub solutions_per_second: f64,
    #[serde(flatten)]
    pub sitting: Sitting,
}

fn classic() -> String {
    Rules::Classic.to_string()
}

impl Record {
    /// Its algorithm, and any other rules than the classic ones. Only times of the same work and size compare.
    pub(super) fn work(&self) -> String {
        let rules = if self.rules == classic() { String::new() } else { format!("{}, ", self.rules) };
        printable(&(rules + &self.algorithm))
    }
}

/// The machine, the build and the occasion.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Sitting {
    pub label: Option<String>,
    /// As it was given.
    pub cache: Option<u64>,
    pub cpu: String,
    sockets: Option<usize>,
    pub physical_cores: usize,
    pub logical_cores: usize,
    cache_bytes: Vec<u64>,
    memory_bytes: u64,
    pub system: Option<String>,
    system_release: Option<String>,
    governor: Option<String>,
    pub version: String,
    compiler: Option<String>,
    pub commit: Option<String>,
    pub debug_build: bool,
    pub date: String,
}

/// Only Linux tells.
fn of_cpu(cpu: usize, file: &str) -> Option<String> {
    read_to_string(format!("/sys/devices/system/cpu/cpu{cpu}/{file}")).ok().map(|text| text.trim().into())
}

impl Sitting {
    pub(super) fn now(label: Option<String>, cache: Option<u64>) -> Self {
        let sockets: HashSet<_> =
            (0..4096).filter_map(|cpu| of_cpu(cpu, "topology/physical_package_id")).collect();
        let mut system = System::new();
        system.refresh_memory();
        Self {
            label,
            cache,
            cpu: nq_fast::cpu_name(),
            sockets: Some(sockets.len()).filter(|&sockets| sockets > 0),
            physical_cores: machine::physical_cores(),
            logical_cores: machine::cpus(),
            cache_bytes: nq_fast::cache_sizes(),
            memory_bytes: system.total_memory(),
            system: System::long_os_version(),
            system_release: System::kernel_version(),
            governor: of_cpu(0, "cpufreq/scaling_governor"),
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: option_env!("NQ_FAST_COMPILER").map(String::from),
            commit: option_env!("NQ_FAST_COMMIT").map(String::from),
            debug_build: cfg!(debug_assertions),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        }
    }
}

/// Text from a file or a flag, safe to show on one line of a terminal or in a picture.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
