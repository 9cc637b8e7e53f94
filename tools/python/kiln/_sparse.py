"""LU factors of many sparse matrices that share one pattern."""

from collections.abc import Callable, Hashable
from typing import Any, Literal

import numpy as np

from kiln import _core
from kiln._factors import Factors, flattened, insist_on, op_named
from kiln._failures import Outcome, reports
from kiln._places import Array, Place, enter


def _as_indices(name: str, given: Array) -> bytes:
    indices = np.asarray(given)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        raise ValueError(
            f"{name} must be a vector of integers, but is {indices.dtype} of shape {indices.shape}"
        )
    narrow = indices.astype(np.int32)
    if np.any(narrow != indices):
        raise ValueError(f"{name} has an entry that does not fit 32 bits")
    return bytes(narrow.tobytes())


class SparsePattern:
    """Where a square CSR matrix has entries, in SciPy's terms. Every row needs its diagonal entry.

    The pattern is checked, ordered and compiled when it is first used with each dtype.
    """

    def __init__(self, indices: Array, indptr: Array) -> None:
        self._arrays = _as_indices("indices", indices), _as_indices("indptr", indptr)
        self.nnz, self.order = len(indices), len(indptr) - 1
        self._analysed: dict[Hashable, tuple[Callable[..., Any], Callable[..., Any]]] = {}

    def __repr__(self) -> str:
        return f"SparsePattern(order={self.order}, nnz={self.nnz})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_analysed": {}}

    def _calls(self, place: Place, code: int) -> tuple[Callable[..., Any], Callable[..., Any]]:
        key = place.key, code
        if key not in self._analysed:
            self._analysed.setdefault(key, _core.analyse_pattern(place.hooks, code, *self._arrays))
        place.hold(self._analysed[key])
        return self._analysed[key]


class SparseFactors(Factors):
    """What sparse_factor gives, for sparse_solve."""

    pattern: SparsePattern

    def _call(self, place: Place, flag: str, *arrays: Any) -> Array:
        _, solve = self.pattern._calls(place, self._code)
        return solve(place.hooks, self._code, flag, *arrays)[0]


@reports("Singular matrix, or one that is not finite or needs pivoting")
def sparse_factor(pattern: SparsePattern, values: Array) -> Outcome[SparseFactors]:
    """Factors matrices by LU without pivoting. The last axis of `values` has each one's entries."""
    if not isinstance(pattern, SparsePattern):
        raise TypeError(f"the pattern must be a SparsePattern, but is {type(pattern).__name__}")
    place, code, values = enter(values)
    if tuple(values.shape[-1:]) != (pattern.nnz,):
        raise ValueError(
            f"values has the shape {tuple(values.shape)}, but the pattern has {pattern.nnz} entries"
        )
    batch = tuple(values.shape[:-1])
    factor, _ = pattern._calls(place, code)
    packs, info = factor(place.aligned_hooks(), code, flattened(values[..., None]))
    factors = SparseFactors(place, code, batch, pattern.order, packs)
    factors.pattern = pattern
    return place, factors, info.reshape(batch)


def sparse_solve(factors: SparseFactors, b: Array, trans: Literal[0, 1, 2] = 0) -> Array:
    """Solves a @ x = b in the factors' dtype. `trans` 1 takes the transpose of a, and 2 its adjoint."""
    insist_on(SparseFactors, factors)
    return factors._solve(op_named(trans), b)
