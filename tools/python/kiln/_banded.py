"""Banded, tridiagonal and block-tridiagonal systems. `b` is as for linalg.solve."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from kiln._core import prepare
from kiln._failures import NOT_DEFINITE, SINGULAR, Outcome, reports
from kiln._places import Array, Place, common, enter_both, extents_of, locate

_gbsv = prepare("gbsv", "b info")
_pbsv = prepare("pbsv", "b info")
_gtsv = prepare("gtsv", "b info")
_gtsv_periodic = prepare("gtsv_periodic", "b info")
_btsv = prepare("btsv", "b info")


def _solved(
    call: Callable[..., tuple[Any, ...]], place: Place, code: int, *inputs: Any, b: Array
) -> Outcome[Array]:
    is_vector = b.ndim == 1
    x, info = call(place.hooks, code, *inputs, b[:, None] if is_vector else b)
    return place, place.give(x[..., 0] if is_vector else x), info


@reports(SINGULAR)
def solve_banded(l_and_u: tuple[int, int], ab: Array, b: Array) -> Outcome[Array]:
    """Solves a @ x = b with l diagonals below the main one and u above: a[i, j] is ab[..., u + i - j, j]."""
    below, above = map(operator.index, l_and_u)
    place, code, ab, b = enter_both(ab, b)
    rows, order = extents_of(ab)
    if min(below, above) < 0 or rows != below + above + 1:
        raise ValueError(f"ab has {rows} rows, but l is {below} and u is {above}: it needs l + u + 1")
    # Pivoting widens the band.
    with_room = place.empty((*ab.shape[:-2], below + rows, order), code)
    with_room[..., below:, :] = ab
    return _solved(_gbsv, place, code, below, above, with_room, b=b)


@reports(NOT_DEFINITE)
def solveh_banded(ab: Array, b: Array, *, lower: bool = False) -> Outcome[Array]:
    """Solves a @ x = b for a Hermitian positive definite band with u diagonals on each side of the main one.

    a[i, j] is ab[..., u + i - j, j] for i <= j, or if `lower`, ab[..., i - j, j] for i >= j.
    """
    place, code, ab, b = enter_both(ab, b)
    return _solved(_pbsv, place, code, "lower" if lower else "upper", extents_of(ab)[0] - 1, ab, b=b)


def _enter_diagonals(axes: int, *operands: Array) -> tuple[Place, int, list[Array], Array]:
    place, arrays = locate(*operands)
    shapes = [tuple(array.shape) for array in arrays[:3]]
    if len({shape[-axes:] for shape in shapes}) > 1 or len(shapes[0]) < axes:
        ends = "axis" if axes == 1 else f"{axes} axes"
        raise ValueError(f"dl, d and du must have the same last {ends}, but their shapes are {shapes}")
    return place, functools.reduce(common, map(place.code, arrays)), arrays[:3], arrays[3]


@reports(SINGULAR)
def solve_tridiagonal(dl: Array, d: Array, du: Array, b: Array, *, periodic: bool = False) -> Outcome[Array]:
    """Solves a @ x = b, where row i of a holds dl[..., i], d[..., i] and du[..., i].

    The first of `dl` and the last of `du` are the corners if `periodic`, and are otherwise ignored.
    """
    place, code, diagonals, b = _enter_diagonals(1, dl, d, du, b)
    columns = (diagonal[..., None] for diagonal in diagonals)
    return _solved(_gtsv_periodic if periodic else _gtsv, place, code, *columns, b=b)


@reports("Singular matrix, or one that needs pivoting between blocks")
def solve_block_tridiagonal(dl: Array, d: Array, du: Array, b: Array) -> Outcome[Array]:
    """Solves a @ x = b, where block row i of a holds the square blocks dl[..., i, :, :], d[...] and du[...].

    The first block of `dl` and the last of `du` are ignored. Rows are exchanged only within a block.
    """
    place, code, diagonals, b = _enter_diagonals(3, dl, d, du, b)
    rows, cols = extents_of(diagonals[0])
    if rows != cols:
        raise ValueError(f"the blocks are {rows} x {cols}, but must be square")
    columns = (blocks.reshape((*blocks.shape[:-2], rows * cols)).mT for blocks in diagonals)
    return _solved(_btsv, place, code, "trans", rows, *columns, b=b)
