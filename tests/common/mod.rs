//! What the library's tests and the command's tests share.

use std::io::Write;
use std::sync::Once;

use nq_fast::Kernel;

/// OEIS A000170.
pub const TOTALS: [u128; 18] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104];
/// OEIS A002562.
pub const UNIQUE: [u128; 18] =
    [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939];

/// The kernels that this CPU has. The first call reports the others.
pub fn kernels() -> Vec<Kernel> {
    static REPORT: Once = Once::new();
    let all = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable];
    let (present, absent): (Vec<_>, Vec<_>) = all.into_iter().partition(|kernel| kernel.is_available());
    // Not `eprintln!`, which the harness hides when a test passes.
    REPORT.call_once(|| {
        let _ = writeln!(std::io::stderr(), "skipping the kernels that this CPU lacks: {absent:?}");
    });
    present
}

/// Says that a test leaves something out. The harness would hide `eprintln!` when the test passes.
#[allow(dead_code, reason = "each test binary uses its own part of this file")]
pub fn skip(what: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("skipping {what}\n").as_bytes());
}

/// Whether a test can use this program. In CI a missing one fails the test.
#[allow(dead_code, reason = "each test binary uses its own part of this file")]
pub fn is_installed(program: &str) -> bool {
    let is_there = std::process::Command::new(program).arg("--version").output().is_ok();
    assert!(is_there || std::env::var_os("NQ_FAST_REQUIRE_TOOLS").is_none(), "{program} is not installed");
    if !is_there {
        skip(&format!("a test that needs {program}"));
    }
    is_there
}
