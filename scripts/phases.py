#!/usr/bin/env python3
"""Prints where the time of `nq-fast count N` goes, and the work that it does for each term of the colour split.

It needs Linux's perf. A board that takes too long is profiled on the sample of units that `--estimate` draws.
NQ_FAST may name a release binary to use.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from math import comb
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("NQ_FAST", ROOT / "target/release/nq-fast"))
LARGEST_COUNTED = 20

# A function belongs to the first phase that matches its name.
PHASES = {
    "Growing, the early levels": r"cores::filler::grow_levels",
    "Growing, the last level": r"cores::filler::grow_last_level",
    "Listing and filtering lanes": r"tails::(lanes|filter)::",
    "Crowded colours": r"tails::sparse::",
    "Transposing": r"(cores|tails)::.*transpose::",
    "Pairs": r"cores::pairs::",
    "The last four queens": r"tails::(leaf|program|catalogue)::",
    "Folding": r"tails::fold::",
    "The product": r"::product::",
    "All else": r"",
}


def terms(n: int) -> int:
    """The choices of rows and columns for one colour that leave each sub-board as many of both."""
    even, odd = (n + 1) // 2, n // 2
    return sum((comb(even, layer) * comb(odd, even - layer)) ** 2 for layer in range(even + 1))


def profile(n: int, seconds: float) -> tuple[Counter[str], float]:
    """The samples in each phase, and the core-seconds of the whole count."""
    sampling = ["--estimate", "--seconds", str(seconds)] if n > LARGEST_COUNTED else []
    with tempfile.TemporaryDirectory() as folder:
        record = ["perf", "record", "--quiet", "--output", f"{folder}/data"]
        count = [str(BINARY), "count", str(n), "--algorithm", "split", "--json", *sampling]
        report = json.loads(subprocess.check_output([*record, *count]))
        listing = ["perf", "script", "--input", f"{folder}/data", "--fields", "ip,sym"]
        functions = Counter(
            line.split(maxsplit=1)[-1] for line in subprocess.check_output(listing, text=True).splitlines()
        )
    samples: Counter[str] = Counter()
    for function, hits in functions.items():
        # A whole count plans its units just once, which would weigh far too much in a sample.
        if not (sampling and "numbering::v2::" in function):
            samples[next(phase for phase, pattern in PHASES.items() if re.search(pattern, function))] += hits
    return samples, report["estimated_core_seconds"] if sampling else report["seconds"] * report["threads"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="+", type=int, metavar="N")
    parser.add_argument("--seconds", type=float, default=45, help="how long to sample a large board")
    options = parser.parse_args()
    if "NQ_FAST" not in os.environ:
        subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    for n in options.sizes:
        samples, core_seconds = profile(n, options.seconds)
        picoseconds = 1e12 * core_seconds / terms(n)
        print(f"N = {n}: {terms(n):.3g} terms, {core_seconds:.3g} core-seconds, {picoseconds:.0f} ps for each term")
        for phase in filter(samples.get, PHASES):
            share = samples[phase] / samples.total()
            print(f"  {phase:<28} {share:6.1%} {share * picoseconds:8.1f} ps")


if __name__ == "__main__":
    main()
