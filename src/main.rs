//! The `nq-fast` command. It lives in the library, so that what it uses can stay private.

fn main() -> std::process::ExitCode {
    nq_fast::__cli_main()
}
