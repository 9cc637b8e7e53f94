"""JAX's own functions, with Kiln installed and without."""

import contextlib
import itertools
import re

import jax
import jax.numpy as jnp
import kiln_jax
import numpy as np
import pytest
import scipy.sparse
from jax._src.lax.linalg import geqp3
from jax.experimental.sparse.linalg import spsolve
from jax.lax import linalg
from jax.sharding import NamedSharding, PartitionSpec

DTYPES = ("float32", "float64", "complex64", "complex128")
full = pytest.mark.full


@pytest.fixture(autouse=True)
def with_64_bits():
    with jax.enable_x64(True):
        yield


@contextlib.contextmanager
def installed():
    kiln_jax.install()
    try:
        yield
    finally:
        kiln_jax.uninstall()


def targets(function, *args):
    return set(re.findall(r"custom_call @(\w+)", jax.jit(function).lower(*args).as_text()))


def run(function, *args):
    return [np.asarray(result) for result in jax.tree.leaves(jax.jit(function)(*args))]


def run_on_kiln(target, function, *args):
    with installed():
        called = targets(function, *args)
        assert any(name.startswith("kiln_") and target in name for name in called), called
        assert not any(name.startswith("lapack") for name in called), called
        return run(function, *args)


def assert_close(got, wanted):
    assert [(x.shape, x.dtype) for x in got] == [(x.shape, x.dtype) for x in wanted]
    for ours, theirs in zip(got, wanted, strict=True):
        if theirs.dtype.kind in "fc":
            scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=500 * np.finfo(theirs.dtype).eps * scale)
        else:
            np.testing.assert_array_equal(ours, theirs)


def assert_agrees(target, function, *args):
    assert_close(run_on_kiln(target, function, *args), run(function, *args))


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def general(shape, dtype="float64"):
    real, imaginary = np.random.default_rng(shape).standard_normal((2, *shape))
    return (real + 1j * imaginary if dtype.startswith("complex") else real).astype(dtype)


def definite(shape, dtype="float64"):
    a = general(shape, dtype)
    return (a @ adjoint(a) / max(shape[-1], 1) + np.eye(shape[-1])).astype(dtype)


def lopsided(shape, dtype="float64"):
    """Either triangle gives a definite matrix, but not the same one."""
    return (definite(shape, dtype) + np.triu(general(shape, dtype), 1) / (8 * max(shape[-1], 1))).astype(
        dtype
    )


# Each of these returns only what is unique: vectors have free phases, and eig's values have no order.


def eigh(a, lower=True):
    v, w = linalg.eigh(a, lower=lower, symmetrize_input=False)
    return w, (v * w[..., None, :]) @ adjoint(v), adjoint(v) @ v


def svd(a, full_matrices=False):
    u, s, vh = jnp.linalg.svd(a, full_matrices=full_matrices)
    k = s.shape[-1]
    return s, (u[..., :k] * s[..., None, :]) @ vh[..., :k, :], adjoint(u) @ u, vh @ adjoint(vh)


def eig(a):
    w, left, right = linalg.eig(a)
    from_right = a @ right - right * w[..., None, :] + a
    from_left = adjoint(left) @ a - w[..., None] * adjoint(left) + a
    return jnp.sort(w.real), jnp.sort(w.imag) + 1, from_right, from_left, jnp.linalg.norm(right, axis=-2)


def tridiagonal(a):
    """Q T Q^H, as T itself is ill-conditioned. An idle first reflector makes Q that of a QR."""
    packed, d, e, taus = linalg.tridiagonal(a)
    n, batch = a.shape[-1], [(0, 0)] * (a.ndim - 2)
    q = linalg.householder_product(jnp.roll(packed, 1, -1), jnp.pad(taus, [*batch, (1, 0)]))
    below = jnp.pad(e, [*batch, (1, 0)])[..., None] * jnp.eye(n, k=-1, dtype=e.dtype)
    t = below + d[..., None] * jnp.eye(n, dtype=d.dtype) + adjoint(below)
    return q @ t @ adjoint(q), adjoint(q) @ q


def ormqr(a):
    packed, taus = jnp.linalg.qr(a, mode="raw")
    return linalg.ormqr(packed.swapaxes(-1, -2), taus, a + 1, transpose=True)


def tridiagonal_solve(a, **options):
    below, above = a[..., 0].at[..., 0].set(0), a[..., -1].at[..., -1].set(0)
    return linalg.tridiagonal_solve(below, a.real.sum(-1).astype(a.dtype) / 8 + 6, above, a, **options)


# name: (a word of the target, the function, what makes its input, whether it takes any shape)
CASES = {
    "cholesky": ("potrf", jnp.linalg.cholesky, lopsided, False),
    "lu": ("getrf", linalg.lu, general, True),
    "qr": ("orgqr", jnp.linalg.qr, general, True),
    "eigh": ("syevd", eigh, lopsided, False),
    "svd": ("gesvd", svd, general, True),
    "eig": ("eig", eig, general, False),
    "solve": ("trsm", lambda a: jnp.linalg.solve(a, a[..., :2] ** 2), lopsided, False),
    "tridiagonal solve": ("gtsv2", tridiagonal_solve, general, True),
    "unsymmetrised cholesky": (
        "potrf",
        lambda a: linalg.cholesky(a, symmetrize_input=False),
        lopsided,
        False,
    ),
    "complete qr": ("geqrf", lambda a: jnp.linalg.qr(a, mode="complete"), general, True),
    "pivoted qr": ("geqp3", lambda a: linalg.qr(a, pivoting=True), general, True),
    "ormqr": ("ormqr", ormqr, general, True),
    "upper eigh": ("syevd", lambda a: eigh(a, lower=False), lopsided, False),
    "full svd": ("gesvd", lambda a: svd(a, full_matrices=True), general, True),
    "singular values": ("gesvd", jnp.linalg.svdvals, general, True),
    "eigenvalues": ("eig", lambda a: jnp.sort(jnp.abs(jnp.linalg.eigvals(a))), general, False),
    "tridiagonal": ("sytrd", tridiagonal, definite, False),
    "perturbed solve": ("perturbed", lambda a: tridiagonal_solve(a, perturb_singular=True), general, True),
}
MAIN = list(CASES)[:8]


def sampled(cases, every):
    """All the cases, of which the default run has one in `every`."""
    return [pytest.param(*case, marks=[full] if index % every else []) for index, case in enumerate(cases)]


def sample_input(name, shape, dtype="float64"):
    _, _, make, takes_any_shape = CASES[name]
    return make(shape if takes_any_shape else (*shape[:-1], shape[-2]), dtype)


# Batches end within a SIMD group, and the last shape is large enough for LAPACK.
SHAPES = ((11, 5, 3), (2, 3, 4, 7), (3, 3), (19, 1, 1), (2, 70, 66))


@pytest.mark.parametrize(("name", "dtype", "shape"), sampled(itertools.product(CASES, DTYPES, SHAPES), 21))
def test_results_are_jaxs(name, dtype, shape):
    assert_agrees(*CASES[name][:2], sample_input(name, shape, dtype))


@pytest.mark.parametrize(("name", "shape"), sampled(itertools.product(MAIN[:6], [(0, 3, 3), (2, 0, 0)]), 7))
def test_empty_arrays(name, shape):
    function, a = CASES[name][1], sample_input(name, shape)
    with installed():
        got = run(function, a)
    assert_close(got, run(function, a))


@pytest.mark.parametrize(
    ("name", "bad"), sampled(itertools.product([*MAIN, "pivoted qr"], [np.nan, np.inf]), 6)
)
def test_a_member_that_is_not_finite_harms_no_other(name, bad):
    target, function = CASES[name][:2]
    a = sample_input(name, (9, 4, 4))
    wanted = [np.delete(result, 5, 0) for result in run(function, a)]
    a[5] = bad
    got = run_on_kiln(target, function, a)
    assert_close([np.delete(result, 5, 0) for result in got], wanted)
    assert np.isnan(got[0][5]).any()


@pytest.mark.parametrize(
    ("name", "dtype", "order"),
    sampled(itertools.product(["eig", "pivoted qr"], DTYPES, [16, 32, 33, 64]), 13),
)
def test_eig_and_pivoted_qr_around_the_end_of_kilns_kernels(name, dtype, order):
    assert_agrees(*CASES[name][:2], general((19, order, order), dtype))


@pytest.mark.parametrize("dtype", sampled(zip(DTYPES[1:] + DTYPES[:1]), 4))
def test_eig_of_special_matrices(dtype):
    shift = np.roll(np.eye(4), 1, 0)  # unshifted sweeps make no progress on it
    jordan, rotations = np.eye(4) + np.eye(4, k=1), np.kron(np.diag([1, 2]), [[0, 1], [-1, 0]])
    assert_agrees("eig", eig, np.array([np.zeros((4, 4)), np.eye(4), shift, jordan, rotations], dtype))


def test_eig_with_left_vectors_only():
    def function(a):
        w, left = linalg.eig(a, compute_right_eigenvectors=False)
        return adjoint(left) @ a - w[..., None] * adjoint(left) + a, jnp.linalg.norm(left, axis=-2)

    assert_agrees("eig", function, general((11, 5, 5)))


def test_pivoted_qr_keeps_pinned_columns_in_front():
    pinned = (general((11, 4)) > 0.5).astype("int32")
    assert_agrees("geqp3", geqp3, general((11, 6, 4)), pinned)


@pytest.mark.parametrize(
    ("target", "function"),
    sampled(
        [
            ("getrf", jnp.linalg.slogdet),
            ("gesvd", jnp.linalg.pinv),
            ("gesvd", jnp.linalg.cond),
            ("gesvd", jax.vmap(lambda a: jnp.linalg.lstsq(a[:, :3], a[0]))),
        ],
        3,
    ),
)
def test_functions_without_a_primitive_reach_kiln(target, function):
    assert_agrees(target, function, lopsided((11, 5, 5)))


def test_an_indefinite_member_has_a_nan_factor():
    a = definite((5, 3, 3))
    a[2, 2, 2] = -1
    assert_agrees("potrf", jnp.linalg.cholesky, a)


def test_a_singular_member_has_an_lu_factorisation():
    a = general((5, 3, 3))
    a[2, :, 1] = 0
    assert_agrees("getrf", linalg.lu, a)


def test_a_matrix_that_is_singular_by_rounding_has_no_inverse():
    a = np.tile(np.array([[1.0, 1.0], [3.0, 3.0]]), (9, 1, 1))
    (inverses,) = run_on_kiln("getrf", jnp.linalg.inv, a)
    assert not np.isfinite(inverses).any()


@pytest.mark.parametrize(("dtype", "left_side"), sampled(itertools.product(DTYPES[::-1], [False, True]), 8))
def test_triangular_solves_with_every_option(dtype, left_side):
    names = ("lower", "transpose_a", "conjugate_a", "unit_diagonal")
    choices = [dict(zip(names, flags, strict=True)) for flags in itertools.product([False, True], repeat=4)]
    a, b = lopsided((5, 4, 4), dtype), general((5, 4, 3) if left_side else (5, 3, 4), dtype)

    def solves(a, b):
        return [linalg.triangular_solve(a, b, left_side=left_side, **options) for options in choices]

    assert_agrees("trsm", solves, a, b)


def sparse_system(dtype, index_dtype):
    matrix = scipy.sparse.csr_matrix(np.triu(np.tril(lopsided((9, 9), dtype), 2), -1))
    return (
        matrix.data,
        matrix.indices.astype(index_dtype),
        matrix.indptr.astype(index_dtype),
        general((9,), dtype),
    )


@pytest.mark.parametrize(("dtype", "index_dtype"), sampled(itertools.product(DTYPES, ["int32", "int64"]), 7))
def test_sparse_solves_at_any_scale(dtype, index_dtype):
    values, *rest = sparse_system(dtype, index_dtype)
    assert_agrees("csrlsvqr", spsolve, values * 2.0**-30, *rest)


def test_a_singular_sparse_matrix_gives_nan():
    values, *rest = sparse_system("float64", "int32")
    assert np.isnan(run_on_kiln("csrlsvqr", spsolve, 0 * values, *rest)).all()


@full
def test_grad_of_a_sparse_solve():
    gradient = jax.grad(lambda *system: spsolve(*system).sum(), argnums=(0, 3))
    assert_agrees("csrlsvqr", gradient, *sparse_system("float64", "int32"))


@pytest.mark.parametrize(
    ("partitionable", "shape"), sampled(itertools.product([True, False], [(3, 37), (), (0,)]), 6)
)
def test_random_bits_are_equal(partitionable, shape):
    def draw(key):
        keys = jax.random.split(jax.random.fold_in(key, 7), 3)
        return jax.random.key_data(keys), jax.vmap(lambda key: jax.random.bits(key, shape))(keys)

    with jax.threefry_partitionable(partitionable):
        assert_agrees("threefry", draw, jax.random.key(42))


@pytest.mark.parametrize("name", sampled(zip(MAIN), 8))
def test_nested_vmap(name):
    target, function = CASES[name][:2]
    a = np.moveaxis(sample_input(name, (2, 3, 4, 4)), 0, -1)
    assert_agrees(target, jax.vmap(jax.vmap(function), in_axes=-1), a)


@pytest.mark.parametrize("name", sampled(zip(MAIN), 6))
def test_grad(name):
    target, function = CASES["eigenvalues" if name == "eig" else name][:2]

    def loss(a):
        """It is even, since the vectors' signs are free."""
        return sum(
            jnp.cos(result).sum() for result in jax.tree.leaves(function(a)) if result.dtype.kind == "f"
        )

    assert_agrees(target, jax.grad(loss), sample_input(name, (3, 4, 4)))


def batch_sharding(axis_type=jax.sharding.AxisType.Auto):
    assert jax.device_count() == 2
    return NamedSharding(jax.make_mesh((2,), ("batch",), axis_types=(axis_type,)), PartitionSpec("batch"))


@pytest.mark.parametrize("name", sampled(zip(MAIN[1:] + MAIN[:1]), 8))
def test_shard_map(name):
    (target, function), sharding = CASES[name][:2], batch_sharding()
    mapped = jax.shard_map(function, mesh=sharding.mesh, in_specs=sharding.spec, out_specs=sharding.spec)
    assert_agrees(target, mapped, sample_input(name, (6, 4, 4)))


@pytest.mark.parametrize("name", sampled(zip(MAIN), 8))
def test_a_sharded_batch_is_not_gathered(name):
    (target, function), a = CASES[name][:2], jax.device_put(definite((6, 4, 4)), batch_sharding())
    assert_agrees(target, function, a)
    with installed():
        assert "all-gather" not in jax.jit(function).lower(a).compile().as_text()


def noisy(a):
    return a + jax.random.uniform(jax.random.key(0), a.shape)


def test_sharded_random_numbers_are_not_gathered():
    sharding = batch_sharding()
    a = jax.device_put(definite((6, 4, 4)), sharding)
    with installed():
        assert "all-gather" not in jax.jit(noisy).lower(a).compile().as_text()
    mapped = jax.shard_map(noisy, mesh=sharding.mesh, in_specs=sharding.spec, out_specs=sharding.spec)
    assert_agrees("threefry", mapped, a)


@full
@pytest.mark.parametrize("name", ["cholesky", "lu", "singular values"])
def test_explicit_sharding(name):
    if name == "cholesky" and jax.__version__.startswith("0.10."):
        pytest.skip("JAX 0.10 fails here without Kiln too")
    sharding = batch_sharding(jax.sharding.AxisType.Explicit)
    with jax.set_mesh(sharding.mesh):
        assert_agrees(*CASES[name][:2], jax.device_put(definite((6, 4, 4)), sharding))


@pytest.mark.parametrize("function", [jnp.linalg.cholesky, pytest.param(linalg.lu, marks=full)])
def test_no_layout_copy_or_loop_surrounds_the_call(function):
    with installed():
        program = jax.jit(function).lower(definite((8, 4, 4))).compile().as_text()
    assert " while(" not in program
    assert "{1,2,0}" not in "".join(re.findall(r".*custom-call.*", program))


def test_installing_and_undoing_reach_what_was_compiled_before():
    function, a = jax.jit(jnp.linalg.cholesky), definite((4, 3, 3))

    def is_kilns():
        function(a)
        return "kiln_solver_potrf" in function.lower(a).compile().as_text()

    assert not is_kilns() and not kiln_jax.is_installed()
    with installed():
        kiln_jax.install()
        assert is_kilns() and kiln_jax.is_installed()
    kiln_jax.uninstall()
    assert not is_kilns() and not kiln_jax.is_installed()


def test_another_version_of_jax_is_refused(monkeypatch):
    monkeypatch.setattr(jax, "__version__", "0.100.3")
    with pytest.raises(kiln_jax.UnsupportedJaxError, match=r"supports JAX 0\.10 .*this is JAX 0\.100\.3"):
        kiln_jax.install()
    assert not kiln_jax.is_installed()


def test_what_kiln_lacks_keeps_jaxs_rule(monkeypatch):
    a = definite((2, 3, 3))
    with installed():
        half = a.astype("float16")
        assert not targets(linalg.triangular_solve, half, half)
        assert targets(lambda a: linalg.eig(a, implementation=linalg.EigImplementation.LAPACK), a) == {
            "lapack_dgeev_ffi"
        }
        with pytest.raises(NotImplementedError, match="subset_by_index"):
            linalg.eigh(a, subset_by_index=(0, 1))
        batch_of_any_size = jax.ShapeDtypeStruct(jax.export.symbolic_shape("b, 3, 3"), a.dtype)
        assert "lapack_dpotrf" in jax.export.export(jax.jit(linalg.cholesky))(batch_of_any_size).mlir_module()
        monkeypatch.setattr("kiln_jax._rules.has_variant", lambda name: name != "dgetrf")
        assert "lapack_dgetrf_ffi" in targets(linalg.lu, a)
