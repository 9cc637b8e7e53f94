"""numpy.linalg on Kiln. Each function takes a batch in its leading axes, and leaves its inputs unchanged.

Those that can raise LinAlgError for a member also have `.with_info`, which returns (result, info) instead.
docs/python.md lists the differences from NumPy. The names that are imported here are NumPy's own functions.
"""

from typing import Any, Literal

import numpy as np
from numpy.linalg import (
    LinAlgError,
    cross,
    diagonal,
    matrix_norm,
    matrix_power,
    matrix_transpose,
    multi_dot,
    norm,
    outer,
    tensordot,
    tensorinv,
    tensorsolve,
    trace,
    vecdot,
    vector_norm,
)

from kiln._core import prepare
from kiln._failures import NOT_DEFINITE, SINGULAR, Outcome, reports
from kiln._places import (
    BOOL,
    F64,
    HOST,
    I32,
    Array,
    Place,
    Traced,
    common,
    enter,
    enter_both,
    extents_of,
    is_foreign,
    locate,
    order_of,
    real_of,
)
from kiln._results import EighResult, EigResult, QRResult, SlogdetResult, SVDResult

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]

_gesv = prepare("gesv", "b info")
_inverse = prepare("inverse", "a info")
_slogdet = prepare("slogdet", "sign logabsdet")
_potrf = prepare("potrf", "a info")
_geqrf = prepare("geqrf", "a tau")
_orgqr = prepare("orgqr", "a")
_ormqr = prepare("ormqr", "c")
_lacpy = prepare("lacpy", "b")
_syevd = prepare("syevd", "w a info")
_syevd_values = prepare("syevd", "w info")
_geev = prepare("geev", "w vr info")
_geev_values = prepare("geev", "w info")
_gesvd_full = prepare("gesvd", "u:square s vt:square info")
_gesvd_thin = prepare("gesvd", "u s vt info")
_gesvd_values = prepare("gesvd", "s info")
_pinv = prepare("pinv", "x info")
_lstsq = prepare("lstsq", "x rank info")
_gemm = prepare("gemm", "c")

_NO_EIGENVALUES = "Eigenvalues did not converge, or the matrix is not finite"
_NO_SVD = "SVD did not converge, or the matrix is not finite"
_EPSILONS = (0.0, 2.0**-23, 2.0**-52)  # by the real dtype
_NOT_GIVEN: Any = type("NotGiven", (), {"__repr__": lambda _: "<no value>"})()
_NUMPY_GIVES_REAL_EIGENVALUES = tuple(map(int, np.__version__.split(".")[:2])) < (2, 5)

# ---- Solving ----


@reports(SINGULAR)
def solve(a: Array, b: Array) -> Outcome[Array]:
    """Solves a @ x = b. `b` is one vector if it has one axis, and otherwise matrices."""
    place, code, a, b = enter_both(a, b)
    order_of(a)
    is_vector = b.ndim == 1
    x, info = _gesv(place.hooks, code, a, b[:, None] if is_vector else b)
    return place, place.give(x[..., 0] if is_vector else x), info


@reports(SINGULAR)
def inv(a: Array) -> Outcome[Array]:
    """The inverse of each matrix."""
    place, code, a = enter(a)
    order_of(a)
    x, info = _inverse(place.hooks, code, a)
    return place, place.give(x), info


def slogdet(a: Array) -> SlogdetResult:
    """The sign of each determinant, and the logarithm of its modulus."""
    place, code, a = enter(a)
    order_of(a)
    sign, logarithm = _slogdet(place.hooks, code, a)
    return SlogdetResult(place.give_values(sign), place.give_values(logarithm))


def det(a: Array) -> Array:
    """The determinant of each matrix."""
    try:
        place, code, a = enter(a)
    except Traced as traced:
        return traced.value.traced_call("det", (a,), {})
    order_of(a)
    sign, logarithm = _slogdet(place.hooks, code, a)
    sign *= place.xp.exp(logarithm)
    return place.give_values(sign)


def matmul(x1: Array, x2: Array, /) -> Array:
    """The matrix product. Dtypes that Kiln lacks, such as integers, are multiplied by their own library."""
    place = HOST
    if type(x1) is not np.ndarray or type(x2) is not np.ndarray:
        has_own_rules = any(hasattr(x, "__array_ufunc__") and type(x) is not np.ndarray for x in (x1, x2))
        if has_own_rules and not (is_foreign(x1) or is_foreign(x2)):
            return np.matmul(x1, x2)  # such as a masked array, or a value in a formula
        place, (x1, x2) = locate(x1, x2)
    code = place.product_code(x1, x2)
    left, right = x1.ndim, x2.ndim
    if not (code and left and right):
        product = place.xp.matmul(x1, x2)
        return product if place.is_numpy else place.give_values(product)
    x1, x2 = x1[None, :] if left == 1 else x1, x2[:, None] if right == 1 else x2
    (product,) = _gemm(place.hooks, code, "notrans", "notrans", 1.0, x1, x2, 0.0, None)
    product = product[..., 0, :] if left == 1 else product
    return place.give_values(product[..., 0] if right == 1 else product)


# ---- Factors ----


@reports(NOT_DEFINITE)
def cholesky(a: Array, /, *, upper: bool = False) -> Outcome[Array]:
    """L with a = L @ L.conj().mT from the lower triangle, or its adjoint from the upper one."""
    place, code, a = enter(a)
    order_of(a)
    factor, info = _potrf(place.hooks, code, "upper" if upper else "lower", a)
    return place, place.give(place.triangle(factor, bool(upper))), info


def qr(a: Array, mode: Literal["reduced", "complete", "r", "raw"] = "reduced") -> Any:
    """(Q, R) with a = Q @ R. The mode "r" gives R alone, and "raw" LAPACK's reflectors and their factors."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"Unrecognized mode '{mode}'")
    try:
        place, code, a = enter(a)
    except Traced as traced:
        return traced.value.traced_call("qr", (a, mode), {})
    m, n = extents_of(a)
    hooks, k = place.hooks, min(m, n)
    r, tau = _geqrf(hooks, code, a)
    if mode == "raw":
        return place.give(r.mT), place.give_values(tau)
    if mode == "complete" and m > n:
        (q,) = _ormqr(hooks, code, "left", "notrans", r, k, tau, place.asarray(np.eye(m), code))
    else:
        if mode != "r":
            (q,) = _orgqr(hooks, code, r[..., :k] if n > k else r, k, tau)
        if m > k:
            (r,) = _lacpy(hooks, code, r[..., :k, :])
    r = place.give(place.triangle(r, True))
    return r if mode == "r" else QRResult(place.give(q), r)


# ---- Eigenvalues ----


def _triangle_named(letter: str) -> str:
    if letter in ("L", "l"):
        return "lower"
    if letter in ("U", "u"):
        return "upper"
    raise ValueError("UPLO argument must be 'L' or 'U'")


@reports(_NO_EIGENVALUES)
def eigh(a: Array, UPLO: str = "L") -> Outcome[EighResult]:
    """The ascending eigenvalues of Hermitian matrices, and their vectors as columns. One triangle is read."""
    triangle = _triangle_named(UPLO)
    place, code, a = enter(a)
    order_of(a)
    w, v, info = _syevd(place.hooks, code, "vectors", triangle, a)
    return place, EighResult(place.give_values(w), place.give(v)), info


@reports(_NO_EIGENVALUES)
def eigvalsh(a: Array, UPLO: str = "L") -> Outcome[Array]:
    """The ascending eigenvalues of Hermitian matrices. One triangle is read."""
    triangle = _triangle_named(UPLO)
    place, code, a = enter(a)
    order_of(a)
    w, info = _syevd_values(place.hooks, code, "values", triangle, a)
    return place, place.give_values(w), info


def _stays_real(place: Place, code: int, w: Array) -> bool:
    return _NUMPY_GIVES_REAL_EIGENVALUES and place.is_numpy and code <= F64 and not np.count_nonzero(w.imag)


@reports(_NO_EIGENVALUES)
def eig(a: Array) -> Outcome[EigResult]:
    """The eigenvalues, in no order, and the right eigenvectors as columns."""
    place, code, a = enter(a)
    order_of(a)
    w, v, info = _geev(place.hooks, code, a)
    if _stays_real(place, code, w):
        w, v = w.real, v.real
    return place, EigResult(place.give_values(w), place.give(v)), info


@reports(_NO_EIGENVALUES)
def eigvals(a: Array) -> Outcome[Array]:
    """The eigenvalues, in no order."""
    place, code, a = enter(a)
    order_of(a)
    w, info = _geev_values(place.hooks, code, a)
    return place, place.give_values(w.real if _stays_real(place, code, w) else w), info


# ---- Singular values ----


def _completed(place: Place, a: Array) -> Array:
    """The Hermitian matrices that the lower triangles stand for."""
    xp, n = place.xp, order_of(a)
    is_lower = place.asarray(np.tri(n, dtype=bool), BOOL)
    if place.code(a) <= F64:
        return xp.where(is_lower, a, a.mT)
    is_diagonal = place.asarray(np.eye(n, dtype=bool), BOOL)
    return xp.where(is_diagonal, xp.real(a), xp.where(is_lower, a, a.mT.conj()))


def _singular_values(place: Place, code: int, a: Array, hermitian: bool = False) -> tuple[Any, ...]:
    extents_of(a)
    return _gesvd_values(place.hooks, code, _completed(place, a) if hermitian else a)


@reports(_NO_SVD)
def svd(
    a: Array, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Outcome[Any]:
    """(U, S, Vh) with a = U @ diag(S) @ Vh and S descending, or S alone."""
    place, code, a = enter(a)
    if not compute_uv:
        s, info = _singular_values(place, code, a, hermitian)
        return place, place.give_values(s), info
    extents_of(a)
    call = _gesvd_full if full_matrices else _gesvd_thin
    u, s, vh, info = call(place.hooks, code, _completed(place, a) if hermitian else a)
    return place, SVDResult(place.give(u), place.give_values(s), place.give(vh)), info


@reports(_NO_SVD)
def svdvals(x: Array, /) -> Outcome[Array]:
    """The descending singular values."""
    place, code, x = enter(x)
    s, info = _singular_values(place, code, x)
    return place, place.give_values(s), info


def _enter_with_tolerance(a: Array, tolerance: Any) -> tuple[Place, Array, Any]:
    """A number or a list may go with a device's array."""
    if is_foreign(tolerance):
        place, (tolerance, a) = locate(tolerance, a)
    else:
        place, _, a = enter(a)
    return place, a, tolerance


@reports(_NO_SVD)
def matrix_rank(
    A: Array, tol: Array = None, hermitian: bool = False, *, rtol: Array = None
) -> Outcome[Array]:
    """How many singular values exceed `tol`, or `rtol` times the largest."""
    if rtol is not None and tol is not None:
        raise ValueError("`tol` and `rtol` can't be both set.")
    place, a, given = _enter_with_tolerance(A, rtol if tol is None else tol)
    if a.ndim < 2:
        return place, int(place.xp.any(a != 0)), place.asarray(0, I32)
    code = place.code(a)
    s, info = _singular_values(place, code, a, hermitian)
    if given is None:
        bound = s[..., :1] * (max(a.shape[-2:]) * _EPSILONS[real_of(code)])
    else:
        bound = place.asarray(given, F64)[..., None] * (s[..., :1] if tol is None else 1)
    return place, place.give_values(place.sum(s > bound, -1)), info


# NumPy computes in double precision throughout. That is kept from here on, as results can hinge on singular
# values that single precision would lose.


def _norms(place: Place, code: int, a: Array, p: Any) -> Array:
    if p == "nuc":
        return place.sum(_singular_values(place, code, a)[0], -1)
    return place.xp.linalg.matrix_norm(place.asarray(a, code), ord=p)


def cond(x: Array, p: float | Literal["fro", "nuc"] | None = None) -> Array:
    """The condition number in the norm `p`. A singular matrix gives infinity, and NaN gives NaN."""
    place, code, x = enter(x)
    if 0 in extents_of(x):
        raise LinAlgError("cond is not defined on empty arrays")
    xp, wide = place.xp, common(code, F64)
    with np.errstate(all="ignore"):
        if p in (None, 2, -2):
            s, _ = _singular_values(place, wide, x)
            ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
        else:
            order_of(x)
            ratio = _norms(place, wide, _inverse(place.hooks, wide, x)[0], p) * _norms(place, wide, x, p)
        is_nan = xp.isnan(ratio)
        if xp is not np or np.count_nonzero(is_nan):  # a device would have to be waited for
            ratio = xp.where(is_nan & ~xp.any(xp.isnan(x), axis=(-2, -1)), np.inf, ratio)
        return place.give_values(place.asarray(ratio, real_of(code)))


def _pinv_by_svd(place: Place, code: int, a: Array, cutoffs: Array) -> tuple[Array, Array]:
    xp = place.xp
    u, s, vh, info = _gesvd_thin(place.hooks, code, a)
    is_dropped = s <= cutoffs[..., None] * s[..., :1]
    u = u / xp.where(is_dropped, np.inf, s)[..., None, :]
    return _gemm(place.hooks, code, "conjtrans", "conjtrans", 1.0, vh, u, 0.0, None)[0], info


@reports(_NO_SVD)
def pinv(
    a: Array, rcond: Array = None, hermitian: bool = False, *, rtol: Array = _NOT_GIVEN
) -> Outcome[Array]:
    """The pseudoinverse. Singular values up to `rcond` times the largest count as zero."""
    if rcond is None:
        rcond = 1e-15 if rtol is _NOT_GIVEN else rtol
    elif rtol is not _NOT_GIVEN:
        raise ValueError("`rtol` and `rcond` can't be both set.")
    place, a, rcond = _enter_with_tolerance(a, rcond)
    code, longer = place.code(a), max(extents_of(a))
    rcond = longer * _EPSILONS[real_of(code)] if rcond is None else rcond
    a, wide = _completed(place, a) if hermitian else a, common(code, F64)
    # Kiln's own takes one tolerance, and none below the square of epsilon.
    if isinstance(rcond, float) and _EPSILONS[F64] ** 2 <= rcond < 1:
        x, info = _pinv(place.hooks, wide, rcond, a)
    else:
        x, info = _pinv_by_svd(place, wide, a, place.asarray(rcond, F64))
    return place, place.give(x if wide == code else place.asarray(x, code)), info


@reports(_NO_SVD)
def lstsq(a: Array, b: Array, rcond: float | None = None) -> Outcome[tuple[Array, Array, Array, Array]]:
    """The least-squares solution of least norm, its squared residuals, the rank and the singular values.

    The residuals are empty unless `a` is tall, and for a single problem also unless its rank is full.
    """
    place, code, a, b = enter_both(a, b)
    is_vector = b.ndim == 1
    b = b[:, None] if is_vector else b
    (m, n), (rows, _) = extents_of(a), extents_of(b)
    if rows != m:
        raise LinAlgError(f"Incompatible dimensions: a has {m} rows, and b has {rows}")
    epsilon = _EPSILONS[F64]
    # As in LAPACK, a tolerance that is out of range stands for the precision.
    tolerance = epsilon * max(m, n) if rcond is None else rcond if 0 < rcond < 1 else epsilon / 2
    xp, hooks, wide, real = place.xp, place.hooks, common(code, F64), real_of(code)
    x, rank, info = _lstsq(hooks, wide, tolerance, a, b)
    batch = tuple(info.shape)
    s, _ = _gesvd_values(hooks, wide, a)
    if wide != code or tuple(s.shape[:-1]) != batch:
        own, s = s, place.empty((*batch, min(m, n)), real)
        s[...] = own
    if m > n and (batch or rank == n):
        (errors,) = _gemm(hooks, wide, "notrans", "notrans", -1.0, a, x, 1.0, b)
        errors = xp.abs(errors) if wide > F64 else errors
        errors *= errors
        residuals = place.asarray(place.sum(errors, -2), real)
    else:
        residuals = place.empty((*batch, 0), real)
    x = place.give(place.asarray(x[..., 0] if is_vector else x, code))
    return place, (x, place.give(residuals), place.give_values(rank), place.give_values(s)), info
