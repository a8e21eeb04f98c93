#!/usr/bin/env bash
# Prints the first solution of each size, with its seconds. Without sizes it does 1 to 61, and checks them against
# the checksum of the table that the OEIS publishes for A141843.
#
# usage: first-solutions.sh [N...]
set -euo pipefail
cd "$(dirname "$0")/.."
published=883c716b48815b2f8f9edcd10d033d7d4800267083f60bffd3b837be03fe4d2c

[[ -v NQ_FAST ]] || cargo build --release --quiet
command=${NQ_FAST:-target/release/nq-fast}
sizes=("$@")
(($# > 0)) || sizes=({1..61})

entries=()
for n in "${sizes[@]}"; do
    start=${EPOCHREALTIME/[.,]/}
    solution=$("$command" list "$n" --limit 1 --format compact)
    hundredths=$(((${EPOCHREALTIME/[.,]/} - start) / 10000))
    printf '%d\t%d.%02d\t%s\n' "$n" $((hundredths / 100)) $((hundredths % 100)) "$solution"
    # The table counts columns from 1, and has zeros for a size without a solution.
    read -ra columns <<< "$solution"
    for ((row = 0; row < n; row++)); do
        entries+=($((${columns[row]:--1} + 1)))
    done
done

if (($# == 0)); then
    read -r found _ < <(for at in "${!entries[@]}"; do echo "$((at + 1)) ${entries[at]}"; done | sha256sum)
    [[ $found == "$published" ]] || { echo "the table's SHA-256 is $found, and not the published one" >&2; exit 1; }
    echo "the table has the published SHA-256" >&2
fi
