#!/usr/bin/env python3
"""Plots the output of `nq-fast bench --json`, from one machine or several.

    nq-fast bench 17..20 --json > bench.jsonl
    scripts/plot.py bench.jsonl --output bench.png

It calls `nq-fast bench --compare`; set NQ_FAST if that is not on the PATH. PNG and PDF need rsvg-convert.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def run(command: list[str]) -> None:
    try:
        code = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error}")
    if code != 0:
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="JSON lines from nq-fast bench")
    parser.add_argument("--output", type=Path, default=Path("bench.png"), help="a .png, .svg or .pdf file")
    options = parser.parse_args()
    output = options.output.absolute()
    kind = output.suffix.lower().lstrip(".")
    if kind not in ("png", "svg", "pdf"):
        sys.exit(f"{options.output} must end in .png, .svg or .pdf")

    built = Path(__file__).resolve().parents[1] / "target/release/nq-fast"
    binary = os.environ.get("NQ_FAST") or shutil.which("nq-fast") or str(built)
    with tempfile.TemporaryDirectory() as folder:
        svg = str(output if kind == "svg" else Path(folder) / "bench.svg")
        run([binary, "bench", "--plot", svg, "--compare", *(str(path.absolute()) for path in options.files)])
        if kind != "svg":
            run(["rsvg-convert", "--format", kind, "--output", str(output), svg])


if __name__ == "__main__":
    main()
