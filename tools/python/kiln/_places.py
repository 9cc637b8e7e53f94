"""Where a call's arrays are, which dtype it computes in, and what kind of array it gives back."""

import math
import operator
from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import LinAlgError

from kiln import _core

Array: TypeAlias = Any
"""A NumPy array, or an array of any library that has DLPack. An argument may also be a nested list."""

# Kiln's numbers for dtypes.
F32, F64, C64, C128, I32, I64, BOOL = range(1, 8)
DTYPE_NAMES = ("float32", "float64", "complex64", "complex128", "int32", "int64", "bool")
_FLOATS = {"f": F32, "d": F64, "F": C64, "D": C128}
_CODES = dict.fromkeys("?bBhHiIlLqQ", F64) | _FLOATS
_CACHE_LINE, _WORTH_ALIGNING = 64, 1 << 14  # bytes


def common(one: int, other: int) -> int:
    return ((one - 1) | (other - 1)) + 1


def real_of(code: int) -> int:
    return code - 2 if code > F64 else code


class Traced(TypeError):
    """An operand is a value in a formula. The functions that formulas have catch this."""

    def __init__(self, value: Any) -> None:
        super().__init__("this function cannot be part of a formula")
        self.value = value


def _copy_as(array: Array, dtype: Any) -> Array:
    return np.array(array, dtype, order="C")


def _aligned_empty(shape: tuple[int, ...], dtype: Any) -> Array:
    size = math.prod(shape) * dtype.itemsize
    if size < _WORTH_ALIGNING:
        return np.empty(shape, dtype)
    room = np.empty(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, room, -room.ctypes.data % _CACHE_LINE)


class Place:
    """NumPy's arrays. A subclass serves each other kind, which on the host is viewed as NumPy's meanwhile."""

    xp: Any = np
    key: Hashable = None  # what is compiled for a place serves those with the same key
    is_numpy = True

    def __init__(self, hooks: tuple[Any, ...]) -> None:
        # For the extension: the queue; empty(shape, dtype); a dense copy(array, dtype); a device array's
        # DLPack capsule(array); and the dtypes by Kiln's numbers.
        self.hooks = hooks

    def aligned_hooks(self) -> tuple[Any, ...]:
        return (self.hooks[0], _aligned_empty, *self.hooks[2:])

    def numpy_dtype(self, array: Array) -> Any:
        return array.dtype

    def code(self, array: Array) -> int:
        """The dtype in which `array` is computed."""
        dtype = self.numpy_dtype(array)
        if dtype.char not in _CODES:
            raise TypeError(f"array type {dtype.name} is unsupported in linalg")
        return _CODES[dtype.char]

    def product_code(self, a: Array, b: Array) -> int:
        """The dtype of a product, or 0 unless both are floats that Kiln has."""
        one, other = _FLOATS.get(self.numpy_dtype(a).char), _FLOATS.get(self.numpy_dtype(b).char)
        return 0 if not (one and other) else one if one == other else common(one, other)

    def empty(self, shape: tuple[int, ...], code: int) -> Array:
        return self.hooks[1](shape, self.hooks[4][code])

    def asarray(self, values: Any, code: int) -> Array:
        return np.asarray(values, self.hooks[4][code])

    def sum(self, array: Array, axis: int) -> Array:
        return np.add.reduce(array, axis)

    def triangle(self, own: Array, upper: bool) -> Array:
        """`own` with zeros in its other triangle. It must be dense, and may be overwritten."""
        return _core.keep_triangle(own, upper)

    def hold(self, compiled: object) -> None:
        """Keeps something alive until the calls that were made here have finished."""

    def give(self, result: Array) -> Array:
        return result

    def give_values(self, result: Array) -> Array:
        """For results that NumPy does not give as a subclass, and gives as a scalar if they have no axis."""
        return result if result.ndim else result[()]


class _Subclass(Place):
    def __init__(self, like: Array) -> None:
        super().__init__(HOST.hooks)
        self._wrap = like.__array_wrap__

    def give(self, result: Array) -> Array:
        return self._wrap(result)


HOST = Place((_core.host_queue(0), np.empty, _copy_as, None, (None, *map(np.dtype, DTYPE_NAMES))))


def set_num_threads(count: int) -> None:
    """Sets how many threads each later call on the host may use. 0 stands for OpenMP's default."""
    HOST.hooks = (_core.host_queue(operator.index(count)), *HOST.hooks[1:])


def get_num_threads() -> int:
    """How many threads a call on the host may use."""
    return _core.thread_count(HOST.hooks)


def is_foreign(operand: Any) -> bool:
    return hasattr(operand, "__dlpack__") and not isinstance(operand, np.ndarray)


def locate(*operands: Any) -> tuple[Place, list[Array]]:
    """The operands' place, and each of them as an array there."""
    for operand in operands:
        if type(operand) is not np.ndarray:
            break
    else:
        return HOST, list(operands)
    foreign = []
    for operand in operands:
        if hasattr(type(operand), "traced_call"):
            raise Traced(operand)
        if is_foreign(operand):
            foreign.append(operand)
    if foreign:
        from kiln._dlpack import locate_foreign  # it needs this module's classes

        return locate_foreign(foreign, operands)
    last = operands[-1]
    is_wrapped = type(last) is not np.ndarray and hasattr(last, "__array_wrap__")
    return _Subclass(last) if is_wrapped else HOST, [np.asarray(operand) for operand in operands]


def enter(a: Any) -> tuple[Place, int, Array]:
    if type(a) is np.ndarray and (code := _CODES.get(a.dtype.char)):
        return HOST, code, a
    place, (a,) = locate(a)
    return place, place.code(a), a


def enter_both(a: Any, b: Any) -> tuple[Place, int, Array, Array]:
    if type(a) is type(b) is np.ndarray and a.dtype is b.dtype and (code := _CODES.get(a.dtype.char)):
        return HOST, code, a, b
    place, (a, b) = locate(a, b)
    return place, common(place.code(a), place.code(b)), a, b


def extents_of(a: Array) -> tuple[int, int]:
    shape = a.shape
    if len(shape) < 2:
        raise LinAlgError(f"{len(shape)}-dimensional array given. Array must be at least two-dimensional")
    return shape[-2], shape[-1]


def order_of(a: Array) -> int:
    rows, cols = extents_of(a)
    if rows != cols:
        raise LinAlgError(f"Last 2 dimensions of the array must be square, but are {rows} and {cols}")
    return rows
