#!/usr/bin/env python3
"""Plots time by N, and speed-up by threads, from the output of `nq-fast bench --json`.

    nq-fast bench 17..20 --json > bench.jsonl
    scripts/plot.py bench.jsonl --output bench.png

It can join the results of several machines, and needs matplotlib.
"""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, order=True)
class Point:
    n: int
    threads: int
    method: str
    cpu: str
    seconds: float
    speedup: float


def read(path: Path) -> list[Point]:
    try:
        raw = path.read_bytes()
        lines = raw.decode(json.detect_encoding(raw)).splitlines()
    except (OSError, UnicodeError) as error:
        sys.exit(f"cannot read {path}: {error}")
    points = []
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("{"):
            try:
                row = json.loads(line)
                method = f"{row['algorithm']}, {row['kernel']}"
                points.append(
                    Point(row["n"], row["threads"], method, row["cpu"], row["median_seconds"], row["speedup"])
                )
            except (ValueError, KeyError) as error:
                sys.exit(f"{path}, line {number}: not from `nq-fast bench --json`: {error!r}")
    return points


def plot_times(axes: "Axes", points: list[Point]) -> None:
    series: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        series[f"{point.method}, {point.threads} thread{'s' * (point.threads > 1)}"].append(point)
    for label, line in series.items():
        axes.plot([point.n for point in line], [point.seconds for point in line], marker="o", label=label)
    axes.set(xlabel="N", ylabel="median seconds", yscale="log", title="Time by size")


def plot_scaling(axes: "Axes", points: list[Point]) -> None:
    series: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        series[f"N = {point.n}, {point.method}"].append(point)
    threads = sorted({point.threads for point in points})
    axes.plot(threads, [count / threads[0] for count in threads], color="grey", linestyle=":", label="ideal")
    for label, line in series.items():
        if len(line) > 1:
            axes.plot([point.threads for point in line], [point.speedup for point in line], marker="o", label=label)
    axes.set(xlabel="threads", ylabel="speed-up", title="Scaling")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="JSON lines from nq-fast bench")
    parser.add_argument("--output", type=Path, default=Path("bench.png"), help="a .png, .svg or .pdf file")
    options = parser.parse_args()
    points = sorted(point for path in options.files for point in read(path))
    if not points:
        sys.exit("the input holds no benchmark results")

    try:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator
    except ImportError:
        sys.exit("this needs matplotlib; `nq-fast bench --plot FILE` draws one run without it")

    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(", ".join(sorted({point.cpu for point in points})), parse_math=False)
    for position, plot in enumerate([plot_times, plot_scaling], 1):
        axes = figure.add_subplot(1, 2, position)
        plot(axes, points)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(options.output)


if __name__ == "__main__":
    main()
