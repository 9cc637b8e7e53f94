#!/usr/bin/env python3
"""Draws Kiln's speed-up over the best alternative as SVG, from what kiln-benchmark-jobs printed."""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from plot import COLOURS, INK, STYLE

Race = dict[str, float]  # nanoseconds by rival, of which the first is Kiln on the usual layout

ALTERNATIVE = re.compile("OpenBLAS|MKL|LAPACK|Eigen|Thomas|vector|scalar")
# The jobs that are drawn, each with a place for its size.
TITLES = {
    "newton": "Newton's method, n = {}",
    "kalman": "Kalman filter, {} states",
    "polar": "polar decomposition, n = {}",
    "condense": "static condensation, n = {}",
    "ensemble": "ensemble transform, {} members",
    "stencils": "moving least squares, {} points",
    "gbsv": "band solve, half-width {}",
    "lines": "line solve, blocks of order {}",
    "diffusion": "vertical diffusion, {} levels",
    "pollu": "chemistry, {} species",
}
HEADING = re.compile(r"(\w+): in double")
TIME = re.compile(r" *(\d+) +\d+  (\S.*?) +([\d.]+) +[\d.]+x")


def read_races(path: Path) -> dict[str, Race]:
    races: dict[str, Race] = defaultdict(dict)
    job = ""
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if heading := HEADING.match(line):
            job = heading[1]
        elif job in TITLES and (time := TIME.match(line)):
            races[TITLES[job].format(time[1])][time[2]] = float(time[3])
    return {name: race for name, race in races.items() if any(map(ALTERNATIVE.match, race))}


def draw(races: dict[str, Race]) -> Figure:
    if not races:
        raise ValueError("nothing to draw: no job has a time both for Kiln and for an alternative")
    figure = Figure(figsize=(9.5, 1.3 + 0.26 * len(races)), layout="constrained")
    axes = figure.subplots()
    labels, usual, packed = [], [], []
    for name, race in races.items():
        time, best = min((time, rival) for rival, time in race.items() if ALTERNATIVE.match(rival))
        labels.append(f"{name} ({best})")
        usual.append(time / next(iter(race.values())))
        packed.append(time / race["packed"])
    axes.plot(usual, labels, "o", color=COLOURS[0], label="Kiln, on the usual layout")
    axes.plot(packed, labels, "D", color=COLOURS[1], fillstyle="none", label="Kiln, on packed data")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}\N{MULTIPLICATION SIGN}")
    axes.invert_yaxis()
    axes.grid(color=INK, alpha=0.25)
    axes.axvline(1, color=INK)
    axes.set_title("Whole jobs: speed-up over the best alternative (in brackets)", fontweight="bold")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="the output of kiln-benchmark-jobs")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the SVG file")
    chosen = parser.parse_args()
    try:
        with matplotlib.rc_context(STYLE):
            figure = draw(read_races(chosen.times))
            figure.savefig(chosen.output, format="svg", transparent=True, metadata={"Date": None})
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"plot_jobs.py: {error}")


if __name__ == "__main__":
    main()
