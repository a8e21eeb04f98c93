#!/usr/bin/env python3
"""Measures the tables of docs/performance.md on this machine, and prints them as Markdown.

Run it on Linux, with GNU time and nothing else running. It takes about half an hour on two cores, most of that in Valgrind.
`scaling` needs Valgrind, and `picture` rewrites docs/bench.svg.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("NQ_FAST", ROOT / "target/release/nq-fast")).resolve()
# A command that takes longer than this is run only once.
LONG_SECONDS = 5
KERNELS = ["avx512", "avx2", "neon", "portable"]


@dataclass
class Run:
    seconds: float
    mebibytes: float
    is_single: bool = True

    def time(self) -> str:
        return rounded(self.seconds) + ("\\*" if self.is_single else "")


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:#.2g}"


def duration(seconds: float) -> str:
    units = [("years", 365.25 * 86400), ("days", 86400), ("hours", 3600), ("min", 60)]
    name, size = next((unit for unit in units if seconds >= 2 * unit[1]), ("s", 1))
    return f"{rounded(seconds / size)} {name}"


def table(*rows: Iterable[object]) -> None:
    lines = [[str(cell) for cell in row] for row in rows]
    print("| " + " | ".join(lines[0]) + " |")
    print("|---" * len(lines[0]) + "|")
    for line in lines[1:]:
        print("| " + " | ".join(line) + " |")
    print(flush=True)


def run_once(arguments: str) -> Run:
    # A child of Python would start with Python's own peak memory.
    command = ["time", "--format=%M", str(BINARY), *arguments.split()]
    start = time.perf_counter()
    said = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr
    return Run(time.perf_counter() - start, int(said.split()[-1]) / 1024)


def run(arguments: str) -> Run:
    first = run_once(arguments)
    if first.seconds > LONG_SECONDS:
        return first
    seconds = statistics.median([first.seconds, run_once(arguments).seconds, run_once(arguments).seconds])
    return Run(seconds, first.mebibytes, is_single=False)


def report(arguments: str) -> Any:
    output = subprocess.run([BINARY, *arguments.split(), "--json"], capture_output=True, check=True).stdout
    return json.loads(output)


def counting() -> None:
    sizes = range(16, 23)
    table(["`count N`", *sizes], ["Seconds", *(run(f"count {n}").time() for n in sizes)])
    has = [subprocess.run([BINARY, "count", "1", "--kernel", k], capture_output=True, check=False) for k in KERNELS]
    kernels = [kernel for kernel, ended in zip(KERNELS, has) if ended.returncode == 0]
    times = [run(f"count 18 --kernel {kernel}").time() for kernel in kernels]
    table(["`count 18 --kernel K`", *(f"`{kernel}`" for kernel in kernels)], ["Seconds", *times])


def project(options: str, sizes_and_seconds: list[tuple[int, int]]) -> None:
    rows = [["N", "S", "Projected core time", "Range", "Memory on two threads, at most"]]
    for n, seconds in sizes_and_seconds:
        estimate = report(f"count {n} {options} --estimate --seconds {seconds} --threads 2")
        core = estimate["estimated_core_seconds"]
        ends = [estimate[f"estimated_seconds_{end}"] / estimate["estimated_seconds"] for end in ("low", "high")]
        spread = " to ".join(duration(core * end) for end in ends)
        rows.append([str(n), str(seconds), duration(core), spread, f"{estimate['estimated_peak_bytes'] >> 20} MiB"])
    table(*rows)


def projections() -> None:
    project("", [(23, 8), (24, 8), (25, 8), (26, 15), (27, 20), (28, 45), (29, 90), (30, 90)])


def half_turns() -> None:
    sizes = range(26, 33, 2)
    table(["N", *sizes], ["Seconds", *(run(f"count {n} --symmetric half-turn").time() for n in sizes)])
    project("--symmetric half-turn", [(n, 8) for n in range(36, 43)])


def other_rules() -> None:
    counts = ["17 --algorithm bitmask", "19 --superqueens", "19 --toroidal", "23 --toroidal", "20 --queens 7"]
    counts += ["17 --queens 8", *(f"{n} --symmetric quarter-turn" for n in (48, 52, 56))]
    means = ["--kernel avx2 --threads 1", "--kernel avx2 --threads 2", "--threads 2"]
    rows = ([f"`{count}`", *(run(f"count {count} {each}").time() for each in means)] for count in counts)
    table(["`count`", *(f"`{each}`" for each in means)], *rows)
    project("--symmetric quarter-turn", [(n, 8) for n in (68, 69, 72, 73, 76, 77)])
    project("--superqueens", [(n, 8) for n in range(24, 28)])


def approximate() -> None:
    sizes = [27, 30, 31, 32, 100, 300, 1000]
    reports = [report(f"count {n} --approximate --seed 1") for n in sizes]
    errors = [f"{rounded(100 * each['relative_error'])}%" for each in reports]
    table(["N", *sizes], ["Estimate", *(each["approximate_count"] for each in reports)], ["Standard error", *errors])


def traffic(n: int, shards: int) -> float:
    """The bytes a second that miss a cache of 2 MiB, in one shard."""

    def count(shard_file: str) -> str:
        shard = f"--shard {1 + (shards * 65 - 1) // 100}/{shards} --checkpoint {n}-{shard_file}"
        return f"count {n} --threads 1 --kernel avx2 --cache 2M {shard}"

    run_once(count("timed"))
    seconds = report(f"status {n}-timed")["seconds"]
    valgrind = "valgrind --tool=cachegrind --cache-sim=yes --LL=2097152,16,64 --cachegrind-out-file=/dev/null"
    command = [*valgrind.split(), str(BINARY), *count("simulated").split()]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    misses = re.findall(r"LL misses: +([\d,]+)", said)[0]
    return float(64 * int(misses.replace(",", "")) / seconds)


def scaling(known: dict[int, float]) -> None:
    shards = {18: 1, 19: 6, 20: 20, 21: 120, 22: 400, 24: 4000, 28: 100_000}
    rows = [["N", "Traffic of a core, GB/s", "64 workers", "192 workers", "64 faster ones", "192 faster ones"]]
    for n, count in shards.items():
        rate = known[n] if n in known else traffic(n, count)
        command = f"cargo bench --quiet --features replay --bench replay -- {n} {rate}"
        ended = subprocess.run(command.split(), cwd=ROOT, capture_output=True, text=True, check=True)
        here, faster = zip(*re.findall(r"efficiency \d+ (\S+) (\S+)", ended.stdout))
        rows.append([str(n), rounded(rate / 1e9), *(f"{float(value):.0%}" for value in here + faster)])
    table(*rows)


def picture() -> None:
    subprocess.run([BINARY, "bench", "16..19", "--plot", ROOT / "docs/bench.svg"], capture_output=True, check=True)


def commands() -> None:
    with open("sixteen.txt", "wb") as listing:
        subprocess.run([BINARY, "list", "16", "--format", "compact"], stdout=listing, check=True)
    requests = [
        "count 16 --by depth",
        "count 18 --by column",
        "list 16 --format compact",
        "verify sixteen.txt --complete",
        "solve 100000000",
        "solve 10000000 --random",
    ]
    runs = [(request, run(request)) for request in requests]
    table(["Command", "Seconds", "MiB"], *([f"`{text}`", each.time(), f"{each.mebibytes:.0f}"] for text, each in runs))


def known_traffic(text: str) -> tuple[int, float]:
    n, rate = text.split("=")
    return int(n), float(rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    names = "counting, projections, half-turns, other-rules, approximate, scaling, picture, commands"
    parser.add_argument("sections", nargs="*", help=names)
    parser.add_argument(
        "--traffic", type=known_traffic, action="append", default=[], metavar="N=BYTES", help="skips Valgrind for N"
    )
    options = parser.parse_args()
    sections: dict[str, Callable[[], None]] = {
        "counting": counting,
        "projections": projections,
        "half-turns": half_turns,
        "other-rules": other_rules,
        "approximate": approximate,
        "scaling": lambda: scaling(dict(options.traffic)),
        "picture": picture,
        "commands": commands,
    }
    if unknown := set(options.sections) - set(sections):
        parser.error(f"no such section: {', '.join(unknown)}")
    if "NQ_FAST" not in os.environ:
        subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    machine = report("bench 8 --threads 1 --runs 1")
    print(f"{machine['cpu']}, {machine['logical_cores']} threads, {machine['kernel']}\n")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.sections or sections:
            sections[name]()


if __name__ == "__main__":
    main()
