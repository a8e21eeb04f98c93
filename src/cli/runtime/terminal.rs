//! What the terminal can show.

use std::io::{self, IsTerminal};

/// Whether stdout is a terminal that acts on escape codes. A console of Windows has to be asked to.
pub(crate) fn takes_escape_codes() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let is_enabled =
        || anstyle_query::windows::enable_ansi_colors() != Some(false) || std::env::var_os("TERM").is_some();
    io::stdout().is_terminal() && !is_dumb && is_enabled()
}

/// Whether to colour stdout. A variable that is empty counts as unset.
pub(crate) fn is_coloured() -> bool {
    let is_forced = std::env::var_os("CLICOLOR_FORCE").is_some_and(|value| !value.is_empty() && value != "0");
    let is_wanted = !anstyle_query::no_color() && anstyle_query::clicolor() != Some(false);
    (is_wanted && anstyle_query::term_supports_color() && takes_escape_codes()) || is_forced
}
