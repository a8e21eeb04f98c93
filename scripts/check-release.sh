#!/usr/bin/env bash
# The slow checks, on Debian or Ubuntu for x86-64: run them before a release, and when the code that they try changes.
#
# usage: check-release.sh [slurm] [emulated] [platforms] [first]    all four by default
#
# It installs what they need, except that `platforms` needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

slurm() {
    scripts/install-packages.sh slurmctld slurmd slurm-client munge procps
    if ((EUID == 0)); then scripts/test-slurm.sh; else sudo --preserve-env=NQ_FAST scripts/test-slurm.sh; fi
}

emulated() {
    scripts/install-packages.sh qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    scripts/test-emulated.sh
}

platforms() {
    scripts/install-packages.sh wine wine64 gcc-mingw-w64-x86-64 qemu-user gcc-i686-linux-gnu libc6-dev-i386-cross nodejs
    scripts/test-platforms.sh
}

if [[ -z ${NQ_FAST:-} ]]; then
    cargo build --quiet --locked --release
    export NQ_FAST=$PWD/target/release/nq-fast
fi
(($#)) || set -- slurm emulated platforms first
for check in "$@"; do
    case $check in
        slurm) slurm ;;
        emulated) emulated ;;
        platforms) platforms ;;
        first) scripts/first-solutions.sh ;;
        *) echo "no such check: $check" >&2 && exit 2 ;;
    esac
done
