//! Tells `bench` which compiler and commit made it.

use std::path::Path;
use std::process::Command;

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output =
        Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn commit() -> Option<String> {
    // `cargo package` leaves this. A package may well be unpacked inside some other repository.
    if let Ok(packaged) = std::fs::read_to_string(".cargo_vcs_info.json") {
        return packaged.split('"').find(|word| word.len() == 40).map(|hash| hash[..12].to_owned());
    }
    Path::new(".git").exists().then_some(())?;
    if let Some(log) =
        output("git", &["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists())
    {
        println!("cargo::rerun-if-changed={log}");
    }
    output("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    if std::env::var_os("CARGO_FEATURE_CLI").is_some() {
        let compiler = std::env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
        println!("cargo::rustc-env=NQ_FAST_COMPILER={}", compiler.unwrap_or_default());
        println!("cargo::rustc-env=NQ_FAST_COMMIT={}", commit().unwrap_or_default());
    }
}
