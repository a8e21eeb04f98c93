#!/usr/bin/env bash
# Checks results on CPUs that this x86-64 machine is not: one without AVX, a Haswell, and 64-bit Arm.
#
# usage: test-emulated.sh [--units]    NQ_FAST may name an x86-64 binary to use
#
# --units instead runs the tests of the vector layer, the sieve and the fillers' thresholds on Arm.
#
# Needs qemu-user, gcc-aarch64-linux-gnu, and Rust's aarch64 library: from rustup if it is installed
# there or micromamba is missing, and otherwise from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-unknown-linux-gnu
native=${NQ_FAST:-target/release/nq-fast}

cargo_for_arm() (
    if [[ ! -d $(rustc --print sysroot)/lib/rustlib/$target ]]; then
        if command -v micromamba > /dev/null; then
            toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/nq-fast/rust-aarch64
            [[ -d $toolchain/lib/rustlib/$target ]] ||
                micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge rust=1.94.0 "rust-std-$target=1.94.0"
            PATH=$toolchain/bin:$PATH
        else
            rustup target add "$target"
        fi
    fi
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
        RUSTFLAGS='-D warnings' cargo "$1" --quiet --locked --target "$target" --target-dir target/arm "${@:2}"
)

# Usage: check KERNEL COMMAND...
check() {
    local kernel=$1 request
    shift
    "$@" count 4 --json | grep -q "\"kernel\":\"$kernel\""
    for request in 'count 0..15' 'count 13 --unique' 'count 12 --algorithm bitmask' 'list 12 --format compact' \
        'count 14 --block r3c5 --algorithm split' 'list 20 --limit 20' 'solve 8 --queen r1c2 --queen r5c4' \
        'count 14..15 --format-version 2' 'count 10 --by depth' 'count 20..21 --symmetric half-turn' \
        'count 14 --superqueens' 'count 17 --toroidal' 'count 40..41 --symmetric quarter-turn' 'count 9x12 --queens 3..8' \
        'count 4x50' 'list 13 --toroidal' 'list 12 --superqueens' \
        'count 40 --approximate --probes 2000 --seed 3' 'list 18 --random --limit 5 --seed 3'; do
        read -ra words <<< "$request"
        cmp <("$native" "${words[@]}") <("$@" "${words[@]}" || echo failed)
    done
    if "$@" count 8 --kernel avx512 2> /dev/null || (($? != 2)); then
        echo "an absent kernel must be a usage error" >&2
        return 1
    fi
    echo "$kernel: ok under $1"
}

if [[ ${1:-} == --units ]]; then
    cargo_for_arm test --lib --no-default-features -- simd:: parts:: past_ exact_up_to
    exit
fi
cargo_for_arm build --config profile.dev.package.nq-fast.opt-level=1
[[ -n ${NQ_FAST:-} ]] || cargo build --quiet --locked --release
check portable qemu-x86_64 -cpu qemu64 "$native"
check avx2 qemu-x86_64 -cpu Haswell,check=off "$native"
check neon qemu-aarch64 -L /usr/aarch64-linux-gnu "target/arm/$target/debug/nq-fast"
