"""Times kiln.linalg against NumPy and PyTorch's CPU build, with allocation and copies included."""

import argparse
import importlib
import importlib.util
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

FUNCTIONS = ["solve", "inv", "det", "cholesky", "qr", "eigh", "eigvalsh", "eig", "svd", "pinv", "matmul"]
TARGETS = {"eigh": 15, "svd": 12, "inv": 8, "pinv": 8, "solve": 6, "eig": 5, "matmul": 1}  # over NumPy


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", nargs="+", choices=FUNCTIONS, default=FUNCTIONS)
    parser.add_argument("--sizes", nargs="+", type=int, default=range(3, 17), help="[3 to 16]")
    parser.add_argument("--batch", type=int, default=10000, help="[%(default)s]")
    parser.add_argument(
        "--dtype", choices=["float32", "float64", "complex64", "complex128"], default="float64"
    )
    parser.add_argument("--threads", type=int, default=1, help="for every library [%(default)s]")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each function and size [%(default)s]")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, on one thread")
    return parser.parse_args()


def operands(np: Any, name: str, shape: tuple[int, ...], dtype: str) -> list[Any]:
    random = np.random.default_rng(shape)
    a = random.standard_normal(shape)
    a = (a + 1j * random.standard_normal(shape) if dtype.startswith("complex") else a).astype(dtype)
    if name in ("cholesky", "eigh", "eigvalsh"):
        a = a @ a.mT.conj() + np.eye(shape[-1], dtype=dtype)
    return [a, a[..., :1].copy()] if name == "solve" else [a, a.copy()] if name == "matmul" else [a]


def take_turns(
    calls: list[tuple[Callable[..., Any], list[Any]]], options: argparse.Namespace, repeats: int = 1
) -> list[float]:
    """Each call's best time. They take turns, so that a change in the machine's load reaches all."""
    clock = time.process_time if options.cpu_time else time.perf_counter
    times: list[list[float]] = [[] for _ in calls]
    while len(times[0]) < 2 or sum(map(sum, times)) < options.seconds:
        for (function, arguments), taken in zip(calls, times, strict=True):
            start = clock()
            for _ in range(repeats):
                function(*arguments)
            taken.append(clock() - start)
    return [min(taken) / repeats for taken in times]


def import_seconds() -> float:
    program = "import numpy, time; t = time.perf_counter(); import kiln; print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(3))


def main() -> None:
    options = parse()
    # The libraries read these as they load.
    for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
        os.environ[variable] = str(options.threads)
    np, kiln = importlib.import_module("numpy"), importlib.import_module("kiln")
    libraries = {"kiln": (kiln.linalg, np.asarray), "numpy": (np.linalg, np.asarray)}
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        libraries["torch"] = torch.linalg, torch.from_numpy
    peers = list(libraries)[1:]

    def race(name: str, shape: tuple[int, ...], repeats: int = 1) -> list[float]:
        arrays = operands(np, name, shape, options.dtype)
        calls = [(getattr(module, name), [*map(kind, arrays)]) for module, kind in libraries.values()]
        return take_turns(calls, options, repeats)

    print(", ".join(f"{name} {sys.modules[name].__version__}" for name in libraries))
    print(f"importing kiln takes {import_seconds() * 1e3:.0f} ms")
    print(f"\n{options.dtype}, batch {options.batch}, {options.threads} thread(s): ns for each matrix")
    print(
        f"{'':9}{'n':>4}", *(f"{name:>9}" for name in libraries), *(f"{'over ' + name:>11}" for name in peers)
    )
    ratios: dict[str, list[list[float]]] = {name: [] for name in options.functions}
    for name in options.functions:
        for n in options.sizes:
            times = [seconds / options.batch * 1e9 for seconds in race(name, (options.batch, n, n))]
            ratios[name].append([other / times[0] for other in times[1:]])
            print(
                f"{name:9}{n:4}",
                *(f"{t:9.1f}" for t in times),
                *(f"{r:11.1f}" for r in ratios[name][-1]),
                flush=True,
            )

    print("\nKiln's speed as a geometric mean, with the least in brackets; and µs for one matrix of order 3")
    print(
        f"{'':9}{'target':>7}",
        *(f"{'over ' + name:>14}" for name in peers),
        *(f"{name:>7}" for name in libraries),
    )
    for name, rows in ratios.items():
        means = (
            f"{statistics.geometric_mean(column):.1f} ({min(column):.1f})"
            for column in zip(*rows, strict=True)
        )
        alone = (f"{seconds * 1e6:7.1f}" for seconds in race(name, (3, 3), repeats=200))
        print(f"{name:9}{TARGETS.get(name, ''):>7}", *(f"{mean:>14}" for mean in means), *alone)


if __name__ == "__main__":
    main()
