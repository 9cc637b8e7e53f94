#!/usr/bin/env python3
"""Draws Kiln's speed-up against size as SVG, from the CSV files of kiln-benchmark."""

import argparse
import csv
import math
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

Curve = dict[int, float]  # by size
Times = dict[tuple[str, str], dict[str, Curve]]  # by operation and dtype, then by contender

PEERS = ["OpenBLAS", "MKL loop", "MKL batch", "MKL compact", "LIBXSMM"]
DTYPES = {"s": "float", "d": "double", "c": "complex float", "z": "complex double"}
REAL_NAMES = {"heevd": "syevd", "ungqr": "orgqr"}

# Middle tones on no background read on both light and dark pages.
INK = "#7a828c"
COLOURS = ["#2f81f7", "#d9730d"]
STYLE = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK),
    "svg.fonttype": "none",
    "svg.hashsalt": "kiln",  # the same times give the same file
}


@dataclass
class Line:
    label: str
    colour: str
    curve: Curve
    is_dashed: bool = False


@dataclass
class Panel:
    title: str
    lines: list[Line]


def read_times(paths: list[Path]) -> Times:
    times: Times = defaultdict(lambda: defaultdict(dict))
    for path in paths:
        with path.open(newline="", encoding="utf-8-sig") as file:
            rows = csv.DictReader(file)
            for row in rows:
                place = f"{path}: line {rows.line_num}"
                try:
                    dtype, name, contender = row["variant"][0], row["variant"][1:], row["contender"]
                    size, time = int(row["n"]), float(row["ns_per_matrix"])
                    is_sound = dtype in DTYPES and size > 0 and 0 < time < math.inf
                except (LookupError, TypeError, ValueError):
                    is_sound = False
                if not is_sound:
                    raise ValueError(f"{place}: this is not a time as kiln-benchmark --csv writes it")
                curve = times[REAL_NAMES.get(name, name), dtype][contender]
                if size in curve:
                    raise ValueError(f"{place}: a second time for {contender} on {dtype}{name} at n = {size}")
                curve[size] = time
    return dict(times)


def speedup(times: dict[str, Curve], rivals: list[str]) -> Curve:
    """Over the fastest rival at each size where one ran."""
    curve = {}
    for size, own in sorted(times.get("Kiln", {}).items()):
        theirs = [times[rival][size] for rival in rivals if size in times.get(rival, {})]
        if theirs:
            curve[size] = min(theirs) / own
    return curve


def draw(title: str, rows: list[list[Panel]]) -> Figure:
    """All panels share their sizes, and those of a row their speed-ups."""
    if not any(line.curve for row in rows for panel in row for line in panel.lines):
        raise ValueError("nothing to draw: no size has a time both for Kiln and for a peer")
    figure = Figure(figsize=(9.5, 1 + len(rows) * 1.9), layout="constrained")
    grid = figure.subplots(len(rows), len(rows[0]), sharex=True, sharey="row", squeeze=False)
    legend = {}
    for axes, panel in zip(grid.flat, (panel for row in rows for panel in row), strict=True):
        axes.set_title(panel.title, loc="left", fontsize="medium", fontweight="bold")
        axes.set_xscale("log", base=2)
        axes.set_yscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_major_formatter("{x:g}\N{MULTIPLICATION SIGN}")
        axes.grid(color=INK, alpha=0.25)
        axes.axhline(1, color=INK)
        for line in panel.lines:
            if line.curve:
                style = ("--" if line.is_dashed else "-") + ("o" if len(line.curve) == 1 else "")
                sizes, ratios = zip(*line.curve.items(), strict=True)
                (legend[line.label],) = axes.plot(sizes, ratios, style, color=line.colour)
    figure.suptitle(title + "\n", fontweight="bold")  # the empty line is the legend's
    below_title = (0.5, 1 - 0.22 / figure.get_figheight())
    figure.legend(
        legend.values(), legend.keys(), loc="upper center", bbox_to_anchor=below_title, ncols=5, frameon=False
    )
    figure.supxlabel("matrix size n", fontsize="medium")
    return figure


def page(times: Times) -> Figure:
    """A row for each operation, and a column for each dtype."""

    def panel(operation: str, dtype: str) -> Panel:
        own = times.get((operation, dtype), {})
        over_peers = Line("over the fastest of OpenBLAS and MKL", COLOURS[0], speedup(own, PEERS))
        over_eigen = Line(
            "over Eigen's fixed-size solver", COLOURS[1], speedup(own, ["Eigen"]), is_dashed=True
        )
        return Panel(f"{operation}, {DTYPES[dtype]}", [over_peers, over_eigen])

    operations = dict.fromkeys(operation for operation, _ in times)
    dtypes = [letter for letter in DTYPES if any(dtype == letter for _, dtype in times)]
    rows = [[panel(operation, dtype) for dtype in dtypes] for operation in operations]
    return draw("Kiln's speed-up on one thread", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, nargs="+", help="from kiln-benchmark --csv")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the SVG file")
    chosen = parser.parse_args()
    try:
        with matplotlib.rc_context(STYLE):
            figure = page(read_times(chosen.csv))
            figure.savefig(chosen.output, format="svg", transparent=True, metadata={"Date": None})
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(f"plot.py: {error}")


if __name__ == "__main__":
    main()
