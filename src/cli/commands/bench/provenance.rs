//! Where a result comes from. It names no host and no user.

use std::collections::HashSet;
use std::fs::read_to_string;
use std::time::SystemTime;

use serde_json::{Value, json};
use sysinfo::System;

use crate::cli::runtime::machine;

/// Only Linux tells.
fn of_cpu(cpu: usize, file: &str) -> Option<String> {
    read_to_string(format!("/sys/devices/system/cpu/cpu{cpu}/{file}")).ok().map(|text| text.trim().into())
}

/// The fields that describe this machine and build. One that is not known is null.
pub(super) fn describe() -> Value {
    let sockets: HashSet<_> =
        (0..4096).filter_map(|cpu| of_cpu(cpu, "topology/physical_package_id")).collect();
    let mut system = System::new();
    system.refresh_memory();
    let known = |text: &'static str| Some(text).filter(|text| !text.is_empty());
    json!({
        "cpu": nq_fast::cpu_name(),
        "sockets": Some(sockets.len()).filter(|&sockets| sockets > 0),
        "physical_cores": machine::physical_cores(),
        "logical_cores": machine::cpus(),
        "cache_bytes": nq_fast::cache_sizes(),
        "memory_bytes": system.total_memory(),
        "system": System::long_os_version(),
        "system_release": System::kernel_version(),
        "governor": of_cpu(0, "cpufreq/scaling_governor"),
        "compiler": known(env!("NQ_FAST_COMPILER")),
        "commit": known(env!("NQ_FAST_COMMIT")),
        "debug_build": cfg!(debug_assertions),
        "date": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    })
}
