#!/usr/bin/env python3
"""Times `nq-fast count N` side by side with any other command.

The two take turns, so that a slow spell of the machine touches both. `{n}` in the other command
stands for the size, and its output must contain the count.

    scripts/compare.py --sizes 18,19 --runs 5 -- ./other-solver {n}
"""

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
import time


def timed(command: list[str]) -> tuple[float, str]:
    start = time.perf_counter()
    try:
        finished = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True)
    except OSError as error:
        sys.exit(f"cannot run {shlex.join(command)}: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{shlex.join(command)} exited with {error.returncode}:\n{error.stderr}")
    return time.perf_counter() - start, finished.stdout


def compare(ours: list[str], theirs: list[str], runs: int) -> tuple[list[float], list[float]]:
    our_times, their_times = [], []
    for _ in range(runs):
        our_seconds, count = timed(ours)
        their_seconds, output = timed(theirs)
        numbers = re.findall(r"\d+", output) + re.findall(r"\d+", re.sub(r"[,'_]", "", output))
        if count.strip() not in numbers:
            sys.exit(f"{shlex.join(theirs)} did not print the count {count.strip()}")
        our_times.append(our_seconds)
        their_times.append(their_seconds)
    return our_times, their_times


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def sizes(text: str) -> list[int]:
    return [int(size) for size in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=sizes, default=[18], help="board sizes, separated by commas")
    parser.add_argument("--runs", type=positive, default=5, help="runs of each command at each size")
    parser.add_argument("--ours", default="nq-fast count {n}", help="the nq-fast command (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print an object for each size, with every run")
    parser.add_argument("command", nargs="+", help="the other command, after --")
    options = parser.parse_args()

    for n in options.sizes:
        ours = [word.replace("{n}", str(n)) for word in shlex.split(options.ours)]
        theirs = [word.replace("{n}", str(n)) for word in options.command]
        our_times, their_times = compare(ours, theirs, options.runs)
        our_median, their_median = statistics.median(our_times), statistics.median(their_times)
        ratio = their_median / our_median
        if options.json:
            print(json.dumps({"n": n, "runs": our_times, "other_runs": their_times, "ratio": ratio}), flush=True)
        else:
            print(f"N = {n}: nq-fast {our_median:.3f} s, other {their_median:.3f} s, ratio {ratio:.2f}", flush=True)


if __name__ == "__main__":
    main()
