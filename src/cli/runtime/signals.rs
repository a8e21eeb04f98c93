//! Signals that ask the process to end. Each does end it, so that a shell's loop stops too.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::failure::Failure;
use crate::cli::machine::proc_field;

static END_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// The last signal that arrived, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Catches them, apart from any that the parent had ignored, as `nohup` does.
pub(crate) fn watch() {
    let ignored = ignored();
    let mut signals = vec![SIGINT, SIGTERM];
    // Where an ignore cannot be seen, catching a hang-up would defeat `nohup`.
    #[cfg(unix)]
    signals.extend(ignored.map(|_| signal_hook::consts::SIGHUP));
    signals.retain(|signal| ignored.is_none_or(|mask| mask >> (signal - 1) & 1 == 0));
    for signal in signals {
        // If this fails, the signal still ends the process in its default way.
        let ending = match cfg!(windows) {
            true => flag::register_conditional_shutdown(signal, 128 + signal, END_AT_ONCE.clone()),
            false => flag::register_conditional_default(signal, END_AT_ONCE.clone()),
        };
        let _ = ending.and_then(|_| flag::register_usize(signal, SIGNAL.clone(), signal as usize));
    }
}

/// Under a limit on address space any allocation may fail, and Rust then says so and aborts. That is a lack of
/// memory like any other, so it gets the same exit code.
pub(crate) fn exit_in_place_of_abort() {
    // If this fails, the process still ends.
    let _ =
        flag::register_conditional_shutdown(signal_hook::consts::SIGABRT, 2, Arc::new(AtomicBool::new(true)));
}

/// A bit for each ignored signal. Only Linux tells.
fn ignored() -> Option<u64> {
    u64::from_str_radix(&proc_field("self/status", "SigIgn:")?, 16).ok()
}

/// It holds whether signals ended the process before.
pub(crate) struct Deferral(bool);

/// While signals are deferred, the caller must [`check`] for them.
pub(crate) fn defer() -> Deferral {
    Deferral(END_AT_ONCE.swap(false, SeqCst))
}

impl Drop for Deferral {
    fn drop(&mut self) {
        END_AT_ONCE.store(self.0, SeqCst);
    }
}

pub(crate) fn check() -> Result<(), Failure> {
    match SIGNAL.load(SeqCst) {
        0 => Ok(()),
        signal => Err(Failure::silent(128 + signal as u8)),
    }
}

/// If an exit code stands for a signal, ends the process by that signal. On Windows that would exit 3, which
/// is the code of a failed check, so there the code itself must do.
pub(crate) fn pass_on(code: u8) {
    if code > 128 && !cfg!(windows) {
        // If this fails, the code still tells.
        let _ = signal_hook::low_level::emulate_default_handler((code - 128).into());
    }
}
