"""Fits a diffusion tensor to each voxel of a simulated MRI scan, and plots the fibres that they reveal.

usage: python fit.py [PLOT.png]
"""

import sys
import time
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from kiln import linalg

SIDE, DIRECTIONS, NOISE = 192, 30, 0.03
# Diffusivities, in units of the reciprocal of the scan's b-value.
ALONG, ACROSS, FREE = 1.7, 0.3, 0.8
ROWS, COLS = np.triu_indices(3)


def phantom() -> Any:
    """Each voxel's fibre direction, or 0: a ring, a diagonal band within it, and four upright bundles."""
    y, x = np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2, indexing="ij")
    radius, fibres = np.hypot(x, y), np.zeros((SIDE, SIDE, 3))
    ring = abs(radius - 0.7) < 0.12
    fibres[ring] = np.stack([-y, x, 0 * x], axis=-1)[ring] / radius[ring, None]
    fibres[(abs(x - y) < 0.15) & (radius < 0.5)] = np.sqrt([0.5, 0.5, 0])
    fibres[np.hypot(abs(x) - 0.8, abs(y) - 0.8) < 0.13] = [0, 0, 1]
    return fibres


def gradients() -> Any:
    """Directions along a spiral over a hemisphere, after three images with no gradient."""
    z = (np.arange(DIRECTIONS) + 0.5) / DIRECTIONS
    turn = np.arange(DIRECTIONS) * np.pi * (3 - np.sqrt(5))
    spiral = np.stack([np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z], axis=-1)
    return np.concatenate([np.zeros((3, 3)), spiral])


def scan(fibres: Any, g: Any) -> Any:
    """The signal exp(-g.D.g), with the noise of a magnitude image."""
    is_fibre = fibres.any(axis=-1, keepdims=True)
    decay = np.where(is_fibre, ACROSS, FREE) * (g**2).sum(axis=-1) + (ALONG - ACROSS) * (fibres @ g.T) ** 2
    real, imaginary = NOISE * np.random.default_rng(0).standard_normal((2, *decay.shape))
    return np.hypot(np.exp(-decay) + real, imaginary)


def fit(signal: Any, g: Any) -> Any:
    """The logarithm of the signal is linear in D. Its noise grows as the signal fades, hence the weights."""
    design = np.column_stack([-g[:, ROWS] * g[:, COLS] * np.where(ROWS == COLS, 1, 2), np.ones(len(g))])
    logarithms = np.log(signal)
    weights = np.exp(logarithms @ (design @ linalg.pinv(design)).T)[..., None]
    unknowns = linalg.lstsq(weights * design, weights * logarithms[..., None])[0]
    tensors = np.zeros((*signal.shape[:-1], 3, 3))
    tensors[..., ROWS, COLS] = unknowns[..., :6, 0]
    return linalg.eigh(tensors, UPLO="U")


def plot(anisotropy: Any, directions: Any, path: str) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4.4), layout="constrained")
    figure.colorbar(left.imshow(anisotropy, origin="lower", cmap="gray", vmin=0, vmax=1), shrink=0.8)
    left.set(title="Fractional anisotropy", xticks=[], yticks=[])
    right.imshow(np.clip(abs(directions) * anisotropy[..., None], 0, 1), origin="lower")
    right.set(title="Fibre direction: x red, y green, z blue", xticks=[], yticks=[])
    figure.savefig(path, dpi=100)


def main() -> None:
    fibres, g = phantom(), gradients()
    signal = scan(fibres, g)
    start = time.perf_counter()
    w, v = fit(signal, g)
    print(f"fitted {SIDE**2} tensors in {time.perf_counter() - start:.2f} s")

    directions, is_fibre = v[..., -1], fibres.any(axis=-1)
    cosines = abs(linalg.vecdot(directions, fibres))[is_fibre]
    degrees = np.degrees(np.arccos(np.minimum(cosines, 1))).mean()
    print(f"the fibres' directions are {degrees:.1f} degrees off, on average")
    anisotropy = (
        np.sqrt(1.5) * linalg.norm(w - w.mean(axis=-1, keepdims=True), axis=-1) / linalg.norm(w, axis=-1)
    )
    plot(anisotropy, directions, sys.argv[1] if len(sys.argv) > 1 else "tensors.png")
    if not degrees < 3:
        raise SystemExit("that is more than the noise explains")


if __name__ == "__main__":
    main()
