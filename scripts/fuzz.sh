#!/usr/bin/env bash
# Fuzzes each parser, starting from real output. Needs cargo-fuzz.
#
# usage: fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(square board solutions checkpoint)

corpus=tests/fuzz/corpus
mkdir -p "$corpus"/{square,board,solutions,checkpoint}
printf r1c2 > "$corpus/square/seed"
printf 'letting n = 4\nletting blocks = [[1,2],[3,4]]\nletting init = [[0,0]]\n' > "$corpus/board/seed"
printf 'N = 4\n[[".Q..","...Q"]]\nSolution 1: b4 d3\n' > "$corpus/solutions/seed"
for format in grid compact board jsonl fen; do
    cargo run --quiet -- solve 5 --format "$format" | tee "$corpus/board/$format" > "$corpus/solutions/$format"
done
head -n 12 tests/data/version-1-constrained.nq > "$corpus/checkpoint/seed"
head -n 12 tests/data/version-2-shards/2.nq > "$corpus/checkpoint/version-2"

# The sanitizer is an unstable option, which this allows on a stable toolchain.
export RUSTC_BOOTSTRAP=1
for target in "${targets[@]}"; do
    cargo fuzz run --fuzz-dir tests/fuzz --codegen-units 16 "$target" -- -max_total_time="$seconds" -timeout=10
done
