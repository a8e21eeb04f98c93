//! The command line: one file per command. This is the only code that prints or exits.

mod args;
mod commands;
mod input;
mod machine;
mod runtime;
mod subject;
mod values;

use std::io::Write;
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use commands::{audit, bench, count, export, list, merge, solve, status, trace, verify};
use runtime::failure::Failure;
use runtime::output::{self, note};
use runtime::signals;

/// Runs the command in this process's arguments.
pub(crate) fn main() -> ExitCode {
    output::heed_force_color();
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli),
        Err(usage) => {
            let printed = usage.print();
            if usage.use_stderr() { Err(Failure::silent(2)) } else { printed.map_err(Failure::from_output) }
        }
    };
    let Err(Failure { code, message, .. }) = outcome else { return ExitCode::SUCCESS };
    if let Some(message) = message {
        note(if code == 1 { message } else { format!("error: {message}") });
    }
    signals::pass_on(code);
    ExitCode::from(code)
}

fn run(Cli { command, common }: Cli) -> Result<(), Failure> {
    let has_lists =
        common.threads.iter().cloned().flatten().count() > 1 || common.resolved_kernels()?.len() > 1;
    if has_lists && !matches!(command, Command::Bench(_)) {
        return Err(Failure::usage("only `bench` takes a list of thread counts or kernels"));
    }
    if command.square_board().is_some_and(|constraints| constraints.queens.is_some()) {
        return Err(Failure::usage(
            "--queens is only for `count`; the other commands have a queen in every row",
        ));
    }
    common.resolved_kernels()?;
    signals::watch();
    if machine::address_space().is_some() {
        signals::exit_in_place_of_abort();
    }
    match command {
        Command::Count(args) => count::run(&args, &common),
        Command::List(args) => list::run(&args, &common),
        Command::Solve(args) => solve::run(&args, &common),
        Command::Verify(args) => verify::run(&args, &common),
        Command::Export(args) => export::run(&args),
        Command::Trace(args) => trace::run(&args, &common),
        Command::Bench(args) => bench::run(&args, &common),
        Command::Merge(args) => merge::run(&args, &common),
        Command::Audit(args) => audit::run(&args, &common),
        Command::Status(args) => status::run(&args),
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it gets one that cannot.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "nq-fast", &mut script);
            output::write(|out| out.write_all(&script))
        }
        Command::Man => output::write(write_manual),
    }
}

/// One page, with a section for each command.
fn write_manual(out: &mut output::Stdout) -> std::io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    let page = clap_mangen::Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for command in cli.get_subcommands_mut() {
        let (name, examples) =
            (command.get_name().to_owned(), command.get_after_help().map(ToString::to_string));
        let (page, mut text) =
            (clap_mangen::Man::new(command.clone().bin_name(format!("nq-fast {name}"))), Vec::new());
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        writeln!(out, ".SH {}", name.to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&text).replace(".SH ", ".SS ").as_bytes())?;
        writeln!(out, ".PP\n.nf\n{}\n.fi", examples.unwrap_or_default().replace('-', "\\-"))?;
    }
    writeln!(out, ".SH EXIT STATUS\n.nf\n{}\n.fi", args::EXIT_CODES)
}
