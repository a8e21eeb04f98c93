//! The `nq-fast` command, run as a user runs it.

#![cfg(feature = "cli")]

mod audit;
mod bench;
mod breakdown;
mod checkpoint;
#[path = "../common/mod.rs"]
mod common;
mod count;
mod damage;
mod export;
#[cfg(target_os = "linux")]
mod file_system;
mod half_turn;
#[cfg(target_os = "linux")]
mod limits;
mod list;
#[cfg(target_os = "linux")]
mod outputs;
mod parts;
mod random;
mod rules;
#[cfg(target_os = "linux")]
mod slurm;
mod solve;
#[cfg(target_os = "linux")]
mod terminal;
mod usage;
mod verify;
mod verify_text;

use std::path::Path;
use std::process::Command;

/// How a run ended.
#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    /// Its stdout, given that it succeeded.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Requires this exit code, this text on stderr, and no result.
    #[track_caller]
    fn fails(self, code: i32, cause: &str) {
        assert!(
            self.code == code && self.err.contains(cause) && self.out.is_empty(),
            "wanted {cause:?}: {self:?}"
        );
    }
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nq-fast"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

fn finish(command: Command, stdin: &str) -> Run {
    let output = assert_cmd::Command::from_std(command).write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run_in(folder: &Path, arguments: &str) -> Run {
    finish(command(folder, arguments), "")
}

fn pipe(stdin: &str, arguments: &str) -> Run {
    finish(command(Path::new("."), arguments), stdin)
}

fn run(arguments: &str) -> Run {
    pipe("", arguments)
}

/// Runs a shell script in which `$0` is the binary.
#[cfg(unix)]
fn shell(folder: &Path, script: &str) -> Run {
    let mut command = Command::new("bash");
    command.current_dir(folder).args(["-o", "pipefail", "-c", script, env!("CARGO_BIN_EXE_nq-fast")]);
    finish(command, "")
}

#[test]
fn the_examples_in_the_manual_run() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
