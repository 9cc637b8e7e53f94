"""Dense factors that are kept, packed as the vector lanes want them, and the solves from them."""

import math
from typing import Any, Literal

import numpy as np

from kiln._core import prepare
from kiln._failures import NOT_DEFINITE, SINGULAR, Outcome, reports
from kiln._places import F64, Array, Place, enter, enter_both, locate, order_of

_getrf = prepare("getrf", "a:packed ipiv info")
_getrs = prepare("getrs", "b")
_potrf = prepare("potrf", "a:packed info")
_potrs = prepare("potrs", "b")
_posv = prepare("posv", "b info")


def op_named(trans: int) -> str:
    if trans not in (0, 1, 2):
        raise ValueError(f"trans is {trans!r}, but must be 0, 1 or 2")
    return ("notrans", "trans", "conjtrans")[trans]


def flattened(array: Array) -> Array:
    """Matrices along one axis."""
    return array.reshape((math.prod(array.shape[:-2]), *array.shape[-2:]))


class Factors:
    """The factors of a batch of the shape `batch_shape`, whose matrices have the order `order`."""

    def __init__(
        self, place: Place, code: int, batch_shape: tuple[int, ...], order: int, *arrays: Array
    ) -> None:
        self.batch_shape, self.order, self._code = batch_shape, order, code
        # First the packs, as (pack, column, row, lane), and then any vectors.
        self._arrays = [place.give_values(array) for array in arrays]

    def __repr__(self) -> str:
        return f"{type(self).__name__}(batch_shape={self.batch_shape}, order={self.order})"

    def _call(self, place: Place, flag: str, *arrays: Any) -> Array:
        raise NotImplementedError

    def _solve(self, flag: str, b: Array) -> Array:
        place, (packs, *vectors, b) = locate(*self._arrays, b)
        if place.code(b) > F64 >= self._code:
            raise TypeError("b is complex, but the factors are real")
        is_vector, batch = b.ndim == 1, self.batch_shape
        b = b[:, None] if is_vector else b
        if b.ndim < 2:
            raise ValueError("b must have at least one axis")
        count, others = math.prod(batch), tuple(b.shape[:-2])
        if others in (batch, ()) or np.broadcast_shapes(batch, others) == batch:
            whole = (*batch, *b.shape[-2:])
            b = flattened(b if others == batch else place.xp.broadcast_to(b, whole))
            x = self._call(place, flag, (packs, count), *vectors, b).reshape(whole)
        else:
            # Packs cannot be broadcast. With one lane, as for a single matrix, this is only a view.
            members = packs.swapaxes(1, 3)
            members = flattened(members)[:count].reshape((*batch, *members.shape[-2:]))
            vectors = [vector.reshape((*batch, vector.shape[-1])) for vector in vectors]
            x = self._call(place, flag, members, *vectors, b)
        return place.give(x[..., 0] if is_vector else x)


class LUFactors(Factors):
    """What lu_factor gives, for lu_solve."""

    def _call(self, place: Place, flag: str, *arrays: Any) -> Array:
        return _getrs(place.hooks, self._code, flag, *arrays)[0]


class CholeskyFactors(Factors):
    """What cho_factor gives, for cho_solve."""

    _triangle = "lower"

    def _call(self, place: Place, flag: str, *arrays: Any) -> Array:
        return _potrs(place.hooks, self._code, flag, *arrays)[0]


def insist_on(kind: type, factors: object) -> None:
    if not isinstance(factors, kind):
        raise TypeError(f"the factors must be {kind.__name__}, but are {type(factors).__name__}")


@reports(SINGULAR)
def lu_factor(a: Array) -> Outcome[LUFactors]:
    """Factors square matrices by LU with partial pivoting."""
    place, code, a = enter(a)
    order, batch = order_of(a), tuple(a.shape[:-2])
    packs, pivots, info = _getrf(place.aligned_hooks(), code, flattened(a))
    return place, LUFactors(place, code, batch, order, packs, pivots), info.reshape(batch)


def lu_solve(factors: LUFactors, b: Array, trans: Literal[0, 1, 2] = 0) -> Array:
    """Solves a @ x = b in the factors' dtype. `trans` 1 takes the transpose of a, and 2 its adjoint."""
    insist_on(LUFactors, factors)
    return factors._solve(op_named(trans), b)


@reports(NOT_DEFINITE)
def cho_factor(a: Array, *, upper: bool = False) -> Outcome[CholeskyFactors]:
    """Factors Hermitian positive definite matrices, of which it reads one triangle."""
    place, code, a = enter(a)
    order, batch, triangle = order_of(a), tuple(a.shape[:-2]), "upper" if upper else "lower"
    packs, info = _potrf(place.aligned_hooks(), code, triangle, flattened(a))
    factors = CholeskyFactors(place, code, batch, order, packs)
    factors._triangle = triangle
    return place, factors, info.reshape(batch)


def cho_solve(factors: CholeskyFactors, b: Array) -> Array:
    """Solves a @ x = b in the factors' dtype."""
    insist_on(CholeskyFactors, factors)
    return factors._solve(factors._triangle, b)


@reports(NOT_DEFINITE)
def solve_spd(a: Array, b: Array) -> Outcome[Array]:
    """Solves a @ x = b by Cholesky. It reads the lower triangle of a Hermitian positive definite `a`."""
    place, code, a, b = enter_both(a, b)
    order_of(a)
    is_vector = b.ndim == 1
    x, info = _posv(place.hooks, code, "lower", a, b[:, None] if is_vector else b)
    return place, place.give(x[..., 0] if is_vector else x), info
