"""kiln_jax.fusion on functions that become formulas, against plain JAX."""

import re

import jax
import jax.numpy as jnp
import jax.scipy.linalg as scipy_linalg
import kiln_jax
import numpy as np
import pytest
from jax import lax

full = pytest.mark.full


@pytest.fixture(autouse=True)
def x64():
    with jax.enable_x64(True):
        yield


def normal(*shape, dtype="float64"):
    real, imaginary = np.random.default_rng([*shape, 1]).standard_normal((2, *shape))
    return (real + 1j * imaginary if "complex" in dtype else real).astype(dtype)


def positive(*shape, dtype="float64"):
    """Not quite Hermitian, so that reading the wrong triangle shows."""
    a = normal(*shape, dtype=dtype)
    return a @ a.conj().swapaxes(-1, -2) + 4 * np.eye(shape[-1]) + np.triu(a, 1) / 8


def check(function, *args, transform=lambda function: function, kernels=1):
    fused = jax.jit(transform(kiln_jax.fusion(function)))
    operations = re.findall(r"stablehlo\.(custom_call @\w+|\w+)", fused.lower(*args).as_text())
    assert not kernels or [name for name in operations if name != "constant"] == ["custom_call @kiln_fusion"]
    found, expected = (jax.tree.leaves(each(*args)) for each in (fused, jax.jit(transform(function))))
    for i, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        np.testing.assert_allclose(ours, theirs, 1e-9, 1e-11, err_msg=f"result {i}", strict=True)


def kalman(x, p, z, f, h, noise, r):
    ahead, spread = f @ x, f @ p @ f.T + noise
    gain = scipy_linalg.solve(h @ spread @ h.T + r, h @ spread, assume_a="pos").T
    return ahead + gain @ (z - h @ ahead), (jnp.eye(len(x)) - gain @ h) @ spread


def kalman_arguments(*batch):
    own = normal(*batch, 4), positive(*batch, 4, 4), normal(*batch, 2)
    return *own, normal(4, 4), normal(2, 4), positive(4, 4), positive(2, 2)


def over_filters(function):
    return jax.vmap(function, (0, 0, 0, None, None, None, None))


def test_a_kalman_step_under_vmap_is_one_kernel():
    check(kalman, *kalman_arguments(70), transform=over_filters)
    text = jax.jit(over_filters(kiln_jax.fusion(kalman))).lower(*kalman_arguments(70)).as_text()
    assert re.findall(r"(solve\w*|cholesky)\(v", text) == ["solve_spd"]


@full
@pytest.mark.parametrize("batch", [(4,), (3, 70)])
def test_a_batched_kalman_step_finds_its_shared_arguments(batch):
    check(over_filters(kalman if len(batch) == 1 else over_filters(kalman)), *kalman_arguments(*batch))


def solves(a, b, v):
    return (
        jnp.linalg.solve(a, b),
        jnp.linalg.solve(a, v),
        jnp.linalg.solve(a.T, jnp.ones(3)),
        jnp.linalg.inv(a),
        jnp.linalg.solve(a[:1, :1], b[:1]),
    )


def triangles(a, b, v):
    factor = jnp.linalg.cholesky(a, upper=True)
    return (
        factor,
        scipy_linalg.solve_triangular(factor, scipy_linalg.solve_triangular(factor, v, trans="T")),
        scipy_linalg.cho_solve(scipy_linalg.cho_factor(a), v),
        scipy_linalg.solve_triangular(a, b, trans="C", unit_diagonal=True),
        lax.linalg.triangular_solve(a, b.T, lower=True),
    )


def spectra(a, b, v):
    """Each result is free of the vectors' phases."""
    w, vectors = jnp.linalg.eigh(a)
    u, s, vt = jnp.linalg.svd(b, full_matrices=False)
    q, r = jnp.linalg.qr(b)
    upper = lax.linalg.eigh(a, lower=False, symmetrize_input=False)[0]
    return w, vectors * w @ vectors.conj().T, s, u @ vt, abs(r), q @ r, upper[:, :1] @ upper[:, :1].conj().T


def arrangements(a, b, v):
    return (
        jnp.trace(a) + v @ v,
        jnp.diag(jnp.where(jnp.eye(3, dtype=bool), a, jnp.inf)),
        jnp.diag(v) + jnp.tril(a) - jnp.outer(v, a[1]),
        (a @ b)[1:, :1] * b.sum(0) + a.mean(1)[:2, None],
        jnp.einsum("ij,ij->j", b, b).real,
    )


@pytest.mark.parametrize(
    "function, dtype",
    [(solves, "complex128"), (arrangements, "float64")]
    + [pytest.param(*each, marks=full) for each in [(solves, "float64"), (arrangements, "complex128")]]
    + [
        pytest.param(f, dtype, marks=full)
        for f in (triangles, spectra)
        for dtype in ("float64", "complex128")
    ],
)
def test_words_keep_jaxs_conventions(function, dtype):
    args = positive(5, 3, 3, dtype=dtype), normal(5, 3, 2, dtype=dtype), normal(3, dtype=dtype)
    check(jax.vmap(function, (0, 0, None)), *args)


def words(function, *args):
    """The formula's solver steps."""
    text = re.search(r'text = "(.*?)"', jax.jit(kiln_jax.fusion(function)).lower(*args).as_text())[1]
    return re.findall(r"\b(det|lstsq|svd)\(", text)


def solution(a, b):
    return jnp.linalg.lstsq(a, b)[0]


@pytest.mark.parametrize(
    "order, dtype",
    [(5, "float64")] + [pytest.param(n, "complex128", marks=full) for n in (1, 2, 3, 4)],
)
def test_determinants(order, dtype):
    def function(a):
        return jnp.linalg.det(a), jnp.linalg.det(a @ a) * a

    a = normal(9, order, order, dtype=dtype)
    a[4, :, 0] = 0
    check(function, a, transform=jax.vmap)
    assert words(function, a[0]) == ["det", "det"]


@pytest.mark.parametrize(
    "rows, cols, sides, dtype",
    [(5, 3, (), "float64")]
    + [
        pytest.param(*each, marks=full)
        for each in [(3, 5, (2,), "complex128"), (4, 1, (1,), "float64"), (1, 3, (), "float64")]
    ],
)
def test_least_squares_at_any_rank(rows, cols, sides, dtype):
    a, b = normal(9, rows, cols, dtype=dtype), normal(9, rows, *sides)
    a[3], a[4, :, 0], a[5] = 0, a[4, :, -1], a[5, 0]
    check(solution, a, b, transform=jax.vmap)
    assert words(solution, a[0], b[0]) == ["lstsq"]


@full
def test_least_squares_in_single_precision_has_its_rcond():
    a = np.arange(1, 10, dtype="float32").reshape(3, 3)
    x = kiln_jax.fusion(solution)(a / 7, a / 7)
    assert x.dtype == "float32"
    np.testing.assert_allclose(x, np.eye(3) - np.outer([1, -2, 1], [1, -2, 1]) / 6, 0, 1e-5)


@pytest.mark.parametrize(
    "function, shapes",
    [(jax.vmap(solution, (None, 0)), [(4, 4), (4, 4, 4)])]
    + [
        pytest.param(*each, marks=full)
        for each in [
            (jax.vmap(solution, (0, None)), [(4, 4, 4), (4,)]),
            (jax.vmap(jax.vmap(solution)), [(2, 3, 4, 3), (2, 3, 4)]),
            (jax.vmap(lambda f, a: solution(f @ a, f), (None, 0)), [(4, 4), (4, 4, 4)]),
            (jax.vmap(lambda f, a: jnp.linalg.det(f @ a), (None, 0)), [(4, 4), (4, 4, 4)]),
            (jnp.linalg.det, [(2, 3, 4, 4)]),
        ]
    ],
)
def test_det_and_lstsq_find_their_batch(function, shapes):
    check(function, *(normal(*shape) for shape in shapes))


def test_another_function_named_det_keeps_its_meaning():
    @jax.jit
    def det(a):
        return jnp.trace(a @ a @ a)

    check(det, normal(4, 4))


@full
def test_derivatives_of_det_and_lstsq():
    def function(a):
        return jnp.linalg.det(a) + solution(a[:, :2], a[0]).sum()

    check(function, normal(4, 4), transform=jax.grad, kernels=0)


@full
def test_a_matrix_that_is_not_positive_gives_nan_alone():
    a = positive(3, 2, 2) * np.array([1, -1, 1])[:, None, None]
    check(jnp.linalg.cholesky, a)


@full
def test_an_argument_that_is_shared_along_one_of_two_axes():
    def transform(function):
        return jax.vmap(jax.vmap(function, (0, None)))

    check(jnp.linalg.solve, positive(2, 5, 3, 3), normal(2, 3), transform=transform, kernels=0)


@pytest.mark.parametrize(
    "function, shape, cause",
    [
        (jnp.linalg.svd, (5, 4, 3), "'svd' is not supported with full_matrices"),
        (lambda a: jnp.linalg.qr(a, "complete"), (4, 3), "'qr' is not supported with full_matrices"),
        (jnp.linalg.cholesky, (65, 65), "the limit is 64"),
        (lambda a: jnp.diagonal(a @ a @ a, 1), (3, 3), "in diagonal, the primitive"),
        (jnp.linalg.eigvals, (3, 3), "'eig' is not supported"),
        (lambda a: lax.linalg.lu(a)[0], (3, 3), "factors of 'lu'"),
        (jax.vmap(jnp.linalg.det, 2), (4, 4, 4), r"in det, the call reads the shape \(4, 4, 4\)"),
        (jax.grad(jnp.linalg.det), (4, 4), "in det, .*factors of 'lu'"),
        (lambda a: jnp.linalg.lstsq(a, a)[3] * 2, (3, 3), "gives only the solution"),
        (lambda a: jnp.linalg.lstsq(a, a, 0.5)[0], (3, 3), "must have the default rcond"),
        (lambda a: solution(jnp.float32(a), jnp.float32(a)), (3, 3), "lstsq in single precision"),
        (lambda a: a - a.sum(0), (5, 3, 3), "'reduce_sum' works across the batch"),
        (lambda a: lax.slice_in_dim(a @ a @ a, 0, 3, 2), (3, 3), "'slice' has a stride"),
        (lambda a: (a @ a @ a).ravel(), (3, 3), "'reshape' joins or splits axes"),
        (lambda a: jnp.exp(a * 1j), (3, 3), "'exp' is not supported on complex"),
    ],
)
def test_a_refusal_names_its_cause(function, shape, cause):
    with pytest.raises(kiln_jax.FusionError, match=cause):
        kiln_jax.fusion(function)(normal(*shape))
