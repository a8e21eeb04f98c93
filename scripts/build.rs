//! Tells `bench` which compiler and commit the library was built from.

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
    output("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
}

fn main() {
    // Each run of this rebuilds the library, so it runs only when that has changed anyway.
    let floors = std::fs::read_dir("src").expect("the package has its source").flatten();
    for floor in floors.filter(|floor| floor.file_name() != "cli" && floor.file_name() != "main.rs") {
        println!("cargo::rerun-if-changed={}", floor.path().display());
    }
    if std::env::var_os("CARGO_FEATURE_CLI").is_some() {
        let compiler = std::env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
        compiler.inspect(|compiler| println!("cargo::rustc-env=NQ_FAST_COMPILER={compiler}"));
        commit().inspect(|commit| println!("cargo::rustc-env=NQ_FAST_COMMIT={commit}"));
    }
}
