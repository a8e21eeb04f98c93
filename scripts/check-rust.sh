#!/usr/bin/env bash
# The checks that need nothing but Rust, and so run on every platform.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --check
rustfmt --check --edition 2024 tests/fuzz/fuzz_targets/*.rs tests/platforms/*.rs
cargo clippy --locked --all-targets --all-features -- --cfg fuzzing -D warnings
cargo clippy --locked --no-default-features -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --no-default-features
cargo test
