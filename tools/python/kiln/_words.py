"""NumPy's functions in the words of a formula."""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.linalg import LinAlgError

from kiln._places import BOOL, extents_of, order_of
from kiln._results import EighResult, QRResult, SVDResult
from kiln._tracing import FUNCTIONS, UFUNCS, Trace, Value

F = TypeVar("F", bound=Callable[..., Any])

_LARGEST_MULTIPLIED_POWER = 4


def _word(*names: str, table: dict[str, Callable[..., Any]] = FUNCTIONS) -> Callable[[F], F]:
    def enter(function: F) -> F:
        table.update(dict.fromkeys(names, function))
        return function

    return enter


def _widest(*values: Value) -> int:
    return max(value.code for value in values)


# ---- Pointwise ----


def _pointwise(form: str, trace: Trace, *operands: Any, code: int = 0) -> Value:
    values = [trace.number(operand) for operand in operands]
    shape = np.broadcast_shapes(*(value.shape for value in values))
    return trace.step(form, values, shape, code or _widest(*values))


def _arithmetic(form: str, trace: Trace, *operands: Any) -> Value:
    values = [trace.lift(operand) for operand in operands]
    if all(value.code == BOOL for value in values):
        raise TypeError("a formula has no arithmetic on truth values alone; use &, | and ~")
    return _pointwise(form, trace, *values)


def _logical(form: str, trace: Trace, *operands: Any) -> Value:
    values = [trace.lift(operand) for operand in operands]
    values = [value if value.code == BOOL else np.not_equal(value, 0) for value in values]
    return trace.step(form, values, np.broadcast_shapes(*(value.shape for value in values)), BOOL)


def _bitwise(form: str, trace: Trace, *operands: Any) -> Value:
    values = [trace.lift(operand) for operand in operands]
    if any(value.code != BOOL for value in values):
        raise TypeError("a formula's &, | and ~ take only truth values")
    return _logical(form, trace, *values)


_FORMS = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "negative": "-{}",
    "positive": "{}",
    "square": "{0} * {0}",
    "reciprocal": "1 / {}",
    "minimum": "min({}, {})",
    "maximum": "max({}, {})",
} | {
    name: name + "({})"
    for name in ("exp", "expm1", "log", "sqrt", "sin", "cos", "tan", "tanh", "ceil", "floor")
}
UFUNCS.update({name: functools.partial(_arithmetic, form) for name, form in _FORMS.items()})
for _name in "equal", "not_equal", "less", "less_equal", "greater", "greater_equal":
    UFUNCS[_name] = functools.partial(_pointwise, _name + "({}, {})", code=BOOL)
for _name, _other, _form in (
    ("and", "bitwise_and", "{} & {}"),
    ("or", "bitwise_or", "{} | {}"),
    ("not", "invert", "!{}"),
):
    UFUNCS["logical_" + _name] = functools.partial(_logical, _form)
    UFUNCS[_other] = functools.partial(_bitwise, _form)
UFUNCS["absolute"] = lambda trace, x: _pointwise("abs({})", trace, x, code=trace.real)
UFUNCS["conjugate"] = FUNCTIONS["conjugate"] = lambda trace, x: x.conj()
UFUNCS["isnan"] = lambda trace, x: x != x


@_word("power", table=UFUNCS)
def _power(trace: Trace, base: Any, exponent: Any) -> Value:
    if isinstance(exponent, int | float) and exponent in range(1, _LARGEST_MULTIPLIED_POWER + 1):
        return _arithmetic(" * ".join(["{0}"] * int(exponent)), trace, base)
    return _arithmetic("pow({}, {})", trace, base, exponent)


@_word("where")
def _where(trace: Trace, condition: Any, x: Any, y: Any) -> Value:
    test, choices = _logical("{}", trace, condition), [trace.lift(x), trace.lift(y)]
    if any(choice.code != BOOL for choice in choices):
        choices = [trace.number(choice) for choice in choices]
    shape = np.broadcast_shapes(test.shape, *(choice.shape for choice in choices))
    return trace.step("select({}, {}, {})", [test, *choices], shape, _widest(*choices))


@_word("clip")
def _clip(trace: Trace, a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    a = a if a_min is None else _pointwise("max({}, {})", trace, a, a_min)
    return a if a_max is None else _pointwise("min({}, {})", trace, a, a_max)


# ---- Arranging, and sums ----

FUNCTIONS["real"] = lambda trace, x: x.real
FUNCTIONS["imag"] = lambda trace, x: x.imag
FUNCTIONS["transpose"] = FUNCTIONS["matrix_transpose"] = lambda trace, x: x.T
FUNCTIONS["shape"] = lambda trace, x: x.shape
FUNCTIONS["ndim"] = lambda trace, x: x.ndim
FUNCTIONS["sum"] = lambda trace, x, axis=None, *, keepdims=False: x.sum(axis, keepdims=keepdims)


@_word("mean")
def _mean(trace: Trace, a: Value, axis: int | None = None, *, keepdims: bool = False) -> Any:
    return a.sum(axis, keepdims=keepdims) / (math.prod(a.shape) if axis is None else a.shape[axis])


@_word("norm")
def _norm(trace: Trace, x: Value, *, axis: int | None = None, keepdims: bool = False) -> Any:
    return np.sqrt((abs(x) ** 2).sum(axis, keepdims=keepdims))


@_word("trace")
def _trace(trace: Trace, a: Value) -> Value:
    order_of(a)
    a = trace.number(a)
    return trace.step("trace({})", [a], (), a.code)


@_word("diagonal")
def _diagonal(trace: Trace, a: Value) -> Value:
    return trace.step("diag({})", [a], (order_of(a),), a.code)


@_word("diag")
def _diag(trace: Trace, v: Value) -> Value:
    return trace.step("diag({})", [v], v.shape * 2, v.code) if v.ndim == 1 else _diagonal(trace, v)


# ---- Products ----


@_word("matmul", table=UFUNCS)
@_word("matmul", "dot")
def _matmul(trace: Trace, x1: Any, x2: Any) -> Value:
    a, b = trace.lift(x1), trace.lift(x2)
    if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[0] or a.code == b.code == BOOL:
        raise ValueError(f"matmul cannot multiply {a} by {b}")
    a, columns = trace.number(a), trace.number(b if b.ndim == 2 else b[:, None])
    product = trace.step("{} @ {}", [a, columns], (*a.shape[:-1], columns.shape[1]), _widest(a, columns))
    return product.reshaped((*a.shape[:-1], *b.shape[1:]))


@_word("outer")
def _outer(trace: Trace, x1: Any, x2: Any) -> Any:
    a, b = trace.lift(x1), trace.lift(x2)
    if (a.ndim, b.ndim) != (1, 1):
        raise ValueError(f"outer takes two vectors in a formula, not {a} and {b}")
    return a[:, None] * b


# ---- Solver steps ----


def _solver(word: str, trace: Trace, a: Any, b: Any) -> Value:
    a, b = trace.number(a), trace.number(b)
    rows, cols = extents_of(a) if word == "lstsq" else (order_of(a),) * 2
    if b.shape[:1] != (rows,):
        raise ValueError(f"{word} cannot take {a} with {b}")
    columns = b if b.ndim == 2 else b[:, None]
    x = trace.step(word + "({}, {})", [a, columns], (cols, columns.shape[1]), _widest(a, b))
    return x.reshaped((cols, *b.shape[1:]))


FUNCTIONS["solve"] = functools.partial(_solver, "solve")
FUNCTIONS["solve_spd"] = functools.partial(_solver, "solve_spd")


@_word("lstsq")
def _lstsq(trace: Trace, a: Any, b: Any, rcond: None = None) -> tuple[Value, None, None, None]:
    if rcond is not None:
        raise ValueError("lstsq takes no rcond in a formula")
    return _solver("lstsq", trace, a, b), None, None, None


def _square(trace: Trace, a: Value) -> Value:
    order_of(a)
    return trace.number(a)


@_word("inv")
def _inv(trace: Trace, a: Value) -> Value:
    a = _square(trace, a)
    return trace.step("inv({})", [a], a.shape, a.code)


@_word("det")
def _det(trace: Trace, a: Value) -> Value:
    a = _square(trace, a)
    return trace.step("det({})", [a], (), a.code)


@_word("cholesky")
def _cholesky(trace: Trace, a: Value, *, upper: bool = False) -> Value:
    a = _square(trace, a)
    if upper:
        return _cholesky(trace, a.T).T
    return trace.step("cholesky({})", [a], a.shape, a.code)


@_word("eigh")
def _eigh(trace: Trace, a: Value, UPLO: str = "L") -> EighResult:
    if UPLO not in ("L", "l", "U", "u"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    a = _square(trace, a if UPLO in "Ll" else a.T.conj())
    return EighResult(*trace.steps("eigh({})", [a], [(a.shape[:1], trace.real), (a.shape, a.code)]))


FUNCTIONS["eigvalsh"] = lambda trace, a, UPLO="L": _eigh(trace, a, UPLO).eigenvalues


@_word("qr")
def _qr(trace: Trace, a: Value, mode: str = "reduced") -> Any:
    a = trace.number(a)
    m, n = extents_of(a)
    if mode not in ("reduced", "r"):
        raise LinAlgError("a formula's qr has the modes 'reduced' and 'r'")
    q, r = trace.steps("qr({})", [a], [((m, min(m, n)), a.code), ((min(m, n), n), a.code)])
    return r if mode == "r" else QRResult(q, r)


@_word("svd")
def _svd(trace: Trace, a: Value, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    a = trace.number(a)
    m, n = extents_of(a)
    if full_matrices and compute_uv and m != n:
        raise LinAlgError("a formula's svd is thin: pass full_matrices=False")
    k = min(m, n)
    result = SVDResult(*trace.steps("svd({})", [a], [((m, k), a.code), ((k,), trace.real), ((k, n), a.code)]))
    return result if compute_uv else result.S


FUNCTIONS["svdvals"] = lambda trace, x: _svd(trace, x, compute_uv=False)
