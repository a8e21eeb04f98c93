//! What this machine has.

use std::fs::read_to_string;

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
