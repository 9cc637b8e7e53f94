"""kiln.linalg against numpy.linalg."""

import inspect
import pickle
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import kiln
import numpy as np
import pytest
from kiln import linalg
from samples import DTYPES, adjoint, assert_close, definite, dominant, drawn

# Calls whose results are unique, on a positive definite matrix.
UNIQUE = {
    "solve": lambda la, a: la.solve(a, a[..., :2]),
    "solve_vector": lambda la, a: la.solve(a, np.ones(a.shape[-1], a.dtype)),
    "inv": lambda la, a: la.inv(a),
    "slogdet": lambda la, a: la.slogdet(a),
    "cholesky": lambda la, a: la.cholesky(a),
    "cholesky_upper": lambda la, a: la.cholesky(a, upper=True),
    "qr": lambda la, a: la.qr(np.concatenate([a, a], axis=-2)),
    "eigvalsh": lambda la, a: la.eigvalsh(a),
    "svdvals": lambda la, a: la.svdvals(a),
    "pinv": lambda la, a: la.pinv(a),
    "matrix_rank": lambda la, a: la.matrix_rank(a),
    "matmul": lambda la, a: la.matmul(a, a),
}
every_call = pytest.mark.parametrize("call", UNIQUE.values(), ids=UNIQUE)
every_dtype = pytest.mark.parametrize("dtype", DTYPES)


def agrees(call, *arrays):
    before = [np.array(array) for array in arrays]
    assert_close(call(linalg, *arrays), call(np.linalg, *arrays))
    for array, copy in zip(arrays, before, strict=True):
        np.testing.assert_array_equal(array, copy)


def test_it_has_numpys_names_and_signatures():
    assert sorted(linalg.__all__) == sorted(np.linalg.__all__)
    for name in set(linalg.__all__) - {"LinAlgError"}:
        ours, theirs = (
            inspect.signature(getattr(la, name)).parameters.values() for la in (linalg, np.linalg)
        )
        assert [(p.name, p.kind, repr(p.default)) for p in ours] == [
            (p.name, p.kind, repr(p.default)) for p in theirs
        ]


@every_call
@every_dtype
def test_every_batch_and_order(call, dtype):
    for shape in (
        (1, 1),
        (3, 3),
        (1, 2, 2),
        (2, 19, 5, 5),
        (700, 9, 9),
        (3, 70, 70),
        (150, 150),
        (0, 3, 3),
        (2, 0, 0),
    ):
        agrees(call, definite(*shape, dtype=dtype))


def misaligned(a):
    moved = np.ndarray(a.shape, a.dtype, np.empty(a.nbytes + 1, np.uint8), 1)
    moved[...] = a
    return moved


def field(a):
    records = np.empty(a.shape, [("value", a.dtype), ("other", a.real.dtype)])
    records["value"] = a
    return records["value"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed": lambda a: a[::-1, ::-1, ::-1, ::-1],
    "every_other": lambda a: a[:, ::2],
    "cut_batch": lambda a: a[:, :3],
    "cut_matrix": lambda a: a[..., 1:, 1:],
    "swapped_batch": lambda a: a.swapaxes(0, 1),
    "shared": lambda a: np.broadcast_to(a[0, 0], a.shape),
    "partly_shared": lambda a: np.broadcast_to(a[:, :1], a.shape),
    "byte_swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "misaligned": misaligned,
    "field": field,
}


@every_call
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_the_layout_changes_no_bit(call, layout):
    for dtype in np.float64, np.complex64:
        a = layout(definite(130, 11, 6, 6, dtype=dtype))
        a.flags.writeable = False
        np.testing.assert_equal(call(linalg, a), call(linalg, np.array(a, dtype, order="C")))


def test_windows_that_overlap():
    signal = drawn(300)
    hankel = np.lib.stride_tricks.as_strided(signal, (290, 4, 4), signal.strides * 3, writeable=False)
    for call in linalg.inv, linalg.det, linalg.pinv, linalg.eigvals, linalg.eigvalsh:
        np.testing.assert_array_equal(call(hankel), call(hankel.copy()))


@pytest.mark.parametrize(
    ("left", "right"),
    [((), (900,)), ((900,), ()), ((40, 1), (1, 50)), ((1, 50), (40, 1)), ((2, 1, 3), (5, 1)), ((1,), (0,))],
)
def test_batches_broadcast(left, right):
    a, b = dominant(*left, 7, 7), drawn(*right, 7, 2)
    agrees(lambda la, a, b: (la.solve(a, b), la.matmul(a, b)), a, b)


def test_batches_that_do_not_broadcast_are_refused():
    with pytest.raises(ValueError, match="could not be broadcast"):
        linalg.solve(dominant(3, 2, 2), drawn(4, 2, 1))
    for batch in (), (0,):
        with pytest.raises(ValueError, match="b is 3 x 1, but must be 2 x 1"):
            linalg.solve(dominant(*batch, 2, 2), drawn(3))
        with pytest.raises(ValueError, match="as many columns"):
            linalg.matmul(drawn(*batch, 2, 3), drawn(2, 3))


@every_call
@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int32, np.int64, np.uint64])
def test_integers_are_computed_in_double(call, dtype):
    agrees(call, np.array([np.diag([1, 2, 3]), np.diag([3, 3, 1])], dtype))


def test_dtypes_are_promoted_as_in_numpy():
    for one in [*DTYPES, np.int8, bool]:
        for other in [*DTYPES, np.int8, bool]:
            a, b = np.eye(2).astype(one), np.ones((2, 1), other)
            agrees(lambda la, a, b: (la.solve(a, b), la.matmul(a, b), la.lstsq(a, b)), a, b)


@pytest.mark.parametrize("dtype", [np.float16, np.longdouble, np.clongdouble, object])
def test_other_dtypes_are_refused_but_multiplied(dtype):
    a = np.eye(2, dtype=dtype)
    for name in "inv", "det", "qr", "eigh", "eig", "svd", "pinv", "cond", "matrix_rank":
        with pytest.raises(TypeError, match="unsupported in linalg"):
            getattr(linalg, name)(a)
    assert linalg.matmul(a, a).dtype == dtype


def test_matmul_is_exact_for_integers_and_keeps_masks():
    assert linalg.matmul([[2**60 + 1]], [[1]])[0, 0] == 2**60 + 1
    masked = np.ma.array(np.eye(2), mask=np.eye(2))
    assert type(linalg.matmul(masked, np.eye(2))) is type(masked)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((3,), (3,)),
        ((3,), (5, 3, 2)),
        ((5, 2, 3), (3,)),
        ((5, 2, 0), (0, 4)),
        ((0,), (0,)),
        ((300, 1), (1, 300)),
    ],
)
def test_matmul_of_vectors_and_of_nothing(left, right):
    agrees(lambda la, a, b: la.matmul(a, b), drawn(*left), drawn(*right))


def test_lists():
    agrees(lambda la, a, b: (la.solve(a, b), la.det(a), la.matmul(a, b)), [[1, 2], [3, 5]], [1.0, 2.0])


SHAPES = [
    (5, 3),
    (3, 5),
    (20, 4, 4),
    (20, 7, 2),
    (20, 1, 6),
    (2, 0, 3),
    (2, 3, 0),
    (0, 3, 2),
    (300, 3),
    (2, 80, 140),
]
every_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)


def assert_orthonormal(q):
    assert_close(
        adjoint(q) @ q,
        np.broadcast_to(np.eye(q.shape[-1], dtype=q.dtype), (*q.shape[:-2], *q.shape[-1:] * 2)),
    )


@every_shape
@every_dtype
def test_qr(shape, dtype):
    a = dominant(*shape, dtype=dtype) if shape[-1] else drawn(*shape, dtype=dtype)
    for mode in "reduced", "complete", "r", "raw":
        if a.size < 1000:  # beyond that, MKL may leave a complex number on the diagonal of R
            agrees(lambda la, a, mode=mode: la.qr(a, mode), a)
    for mode in "reduced", "complete":
        q, r = linalg.qr(a, mode)
        assert_close(q @ np.triu(r), a)
        assert_orthonormal(q)


@every_shape
@every_dtype
def test_svd(shape, dtype):
    a, k = drawn(*shape, dtype=dtype), min(shape[-2:])
    for full in False, True:
        got, wanted = linalg.svd(a, full), np.linalg.svd(a, full)
        assert [(x.shape, x.dtype) for x in got] == [(x.shape, x.dtype) for x in wanted]
        assert_close(got.S, wanted.S)
        assert_close(got.U[..., :k] * got.S[..., None, :] @ got.Vh[..., :k, :], a)
        assert_orthonormal(got.U)
        assert_orthonormal(adjoint(got.Vh))


@every_dtype
@pytest.mark.parametrize("shape", [(3, 3), (50, 3, 3), (50, 7, 7), (2, 140, 140)], ids=str)
def test_eigh_reads_one_triangle(shape, dtype):
    a = drawn(*shape, dtype=dtype)
    a += adjoint(a)
    above = np.triu(np.full(shape[-2:], np.nan, dtype), 1)
    for letter, given in ("L", a + above), ("u", a + above.T):
        w, v = linalg.eigh(given, letter)
        assert_close(w, np.linalg.eigvalsh(a))
        assert_close(linalg.eigvalsh(given, letter), w)
        assert_close(a @ v, v * w[..., None, :])
        assert_orthonormal(v)


@every_dtype
def test_hermitian_options_read_the_lower_triangle(dtype):
    a = np.tril(definite(9, 4, 4, dtype=dtype))
    if np.iscomplexobj(a):
        a += 9j * np.eye(4)  # which is not read
    agrees(lambda la, a: la.svd(a, compute_uv=False, hermitian=True), a)
    agrees(lambda la, a: (la.pinv(a, hermitian=True), la.matrix_rank(a, hermitian=True)), a)


@every_dtype
@pytest.mark.parametrize("shape", [(2, 2), (50, 5, 5), (70, 70), (0, 2, 2), (3, 0, 0)], ids=str)
def test_eig(shape, dtype):
    for a in drawn(*shape, dtype=dtype), np.triu(drawn(*shape, dtype=dtype)):
        got, wanted = linalg.eig(a), np.linalg.eig(a)
        assert [(x.shape, x.dtype) for x in got] == [(x.shape, x.dtype) for x in wanted]
        assert_close(a @ got.eigenvectors, got.eigenvectors * got.eigenvalues[..., None, :])
        assert_close(np.linalg.norm(got.eigenvectors, axis=-2), np.ones(shape[:-1], a.real.dtype))
        for w in got.eigenvalues, linalg.eigvals(a):
            assert_close(np.sort(w.real), np.sort(wanted.eigenvalues.real))
            assert_close(np.sort(w.imag), np.sort(wanted.eigenvalues.imag))


def test_one_rotation_makes_the_batch_complex():
    w = linalg.eigvals([np.eye(2), [[0, -1], [1, 0]]])
    assert_close(w, np.array([[1, 1], [1j, -1j]]))


@every_shape
@every_dtype
def test_pinv_and_lstsq(shape, dtype):
    a, b = drawn(*shape, dtype=dtype), drawn(*shape[:-1], 2, dtype=dtype)
    a += 3 * np.eye(*shape[-2:], dtype=dtype)
    agrees(lambda la, a: la.pinv(a), a)
    got = linalg.lstsq(a, b)
    for member in np.ndindex(shape[:-2]):
        assert_close(tuple(x[member] for x in got), np.linalg.lstsq(a[member], b[member]))


def test_low_rank():
    a = np.array([[1, 2, 3], [2, 4, 6], [1, 0, 1], [0, 2, 2]])
    for given in a, a.astype(np.float32), a.T, 0 * a:
        b = np.ones(len(given), given.dtype)
        agrees(lambda la, a, b: (la.lstsq(a, b), la.pinv(a), la.matrix_rank(a)), given, b)
    x, residuals, rank, _ = linalg.lstsq(a, [[[1], [1], [1], [1]]])
    assert_close(residuals, ((a @ x - 1) ** 2).sum(axis=-2))
    assert rank.tolist() == [2]


def test_single_precision_keeps_a_badly_scaled_column():
    a = np.array([[1, 1e6], [1, 2e6], [1, 3e6]], np.float32)
    np.testing.assert_allclose(linalg.lstsq(a, np.float32([2, 3, 4]))[0], [1, 1e-6], rtol=1e-6)
    np.testing.assert_allclose(linalg.pinv(a) @ np.float32([2, 3, 4]), [1, 1e-6], rtol=1e-5)


def test_tolerances():
    a = np.array([np.diag([1, 1e-3, 1e-6])] * 2)
    for tolerance in 0, 0.0, 1e-4, 1.0, 2, [1e-2, 1e-4], np.float32(1e-4), [[1e-2], [1e-7]]:
        agrees(lambda la, a, t=tolerance: (la.matrix_rank(a, t), la.matrix_rank(a, rtol=t)), a)
        if np.ndim(tolerance) < 2:
            agrees(lambda la, a, t=tolerance: (la.pinv(a, t), la.pinv(a, rtol=t)), a)
    for rcond in -1, 0, 1e-4, 2:
        agrees(lambda la, a, rcond=rcond: la.lstsq(a, np.ones(3), rcond), a[0])


@every_dtype
@pytest.mark.parametrize("p", [None, 1, -1, 2, -2, np.inf, -np.inf, "fro", "nuc"])
def test_cond(dtype, p):
    a = dominant(9, 4, 4, dtype=dtype)
    agrees(lambda la, a: (la.cond(a, p), la.cond(a[0], p)), a)
    a[1], a[2, 0, 0] = 0, np.nan
    numbers = linalg.cond(a, p)
    assert numbers[1] == np.inf and np.isnan(numbers[2]) and np.isfinite(numbers[3:]).all()


@every_dtype
def test_det(dtype):
    agrees(
        lambda la, a: (la.det(a), la.det(a[0]), la.det(a[:, :0, :0]), la.det(0 * a)),
        dominant(40, 3, 3, dtype=dtype),
    )
    assert np.isnan(linalg.det(np.array([[np.nan]], dtype)))


FAILING = {
    "solve": (lambda f, a: f(a, np.ones(3)), 0),
    "inv": (lambda f, a: f(a), 0),
    "cholesky": (lambda f, a: f(a), -1),
    "lstsq": (lambda f, a: f(a, np.ones(3)), np.nan),
} | dict.fromkeys(
    ["eigh", "eigvalsh", "eig", "eigvals", "svd", "svdvals", "pinv", "matrix_rank"],
    (lambda f, a: f(a), np.inf),
)


@pytest.mark.parametrize("name", FAILING)
def test_a_failure_is_named_and_harms_no_other(name):
    (call, bad), function = FAILING[name], getattr(linalg, name)
    clean = definite(3, 2000, 3, 3)
    a = clean.copy()
    a[1, 1500] = a[2, 7] = bad
    with pytest.raises(np.linalg.LinAlgError, match=r"at index \(1, 1500\) of the batch") as caught:
        call(function, a)
    result, info = call(function.with_info, a)
    assert (caught.value.member, caught.value.info) == ((1, 1500), info[1, 1500])
    assert info.dtype == np.int32 and np.argwhere(info).tolist() == [[1, 1500], [2, 7]]
    wanted = call(function, clean)
    for got, right in zip(result, wanted, strict=True) if isinstance(wanted, tuple) else [(result, wanted)]:
        np.testing.assert_array_equal(got[info == 0], right[info == 0])


def test_lu_passes_nan_on():
    a = np.array([np.eye(2), np.full((2, 2), np.nan)])
    agrees(lambda la, a: (la.inv(a), la.solve(a, np.ones(2))), a)


def test_extreme_scales():
    a = definite(9, 4, 4)
    for scale in 2.0**500, 2.0**-500:
        for call in linalg.eigvalsh, linalg.svdvals, lambda a: linalg.qr(a, "r"):
            assert_close(call(a * scale) / scale, call(a))


@pytest.fixture
def threads():
    yield kiln.set_num_threads
    kiln.set_num_threads(0)


@every_call
def test_the_thread_count_changes_no_bit(call, threads):
    a, results = definite(5000, 8, 8), []
    for count in 1, 3:
        threads(count)
        assert kiln.get_num_threads() == count
        results.append(call(linalg, a))
    np.testing.assert_equal(*results)


def test_a_bad_thread_count_is_refused():
    with pytest.raises(ValueError, match="threads is -1"):
        kiln.set_num_threads(-1)
    assert kiln.get_num_threads() >= 1


def test_python_threads_may_call_at_once():
    a = definite(8, 300, 6, 6)
    with ThreadPoolExecutor(8) as pool:
        np.testing.assert_array_equal([v for _, v in pool.map(linalg.eigh, a)], linalg.eigh(a).eigenvectors)


def test_a_call_releases_the_gil(threads):
    threads(1)
    a, order = definite(16, 16), []
    worker = threading.Thread(
        target=lambda: (linalg.eigvalsh(np.broadcast_to(a, (50000, 16, 16))), order.append("call"))
    )
    # With so long an interval, this thread runs again only when the other lets go.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        worker.start()
        order.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["main", "call"]


def test_a_forked_child_can_call():
    program = """import kiln, numpy, os
kiln.set_num_threads(2)
a = numpy.tile(numpy.eye(8), (20000, 1, 1))
kiln.linalg.inv(a)
if not os.fork():
    os._exit(int((kiln.linalg.inv(a) != a).any()))
raise SystemExit(os.wait()[1] != 0)"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", program], check=True, timeout=60)


@pytest.mark.parametrize(
    "name", ["inv", "det", "cholesky", "qr", "eigh", "eigvalsh", "svd", "svdvals", "pinv"]
)
def test_it_takes_the_results_and_at_most_one_copy(name, threads):
    threads(1)
    a = definite(4000, 8, 8)
    tracemalloc.start()
    result = getattr(linalg, name)(a)
    held, most = tracemalloc.get_traced_memory()
    del result
    left, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most - held < a.nbytes / 4 and left < 4096


def test_calls_leak_no_reference():
    a, b = definite(3, 3), np.ones(4)
    before = sys.getrefcount(a), sys.getrefcount(b)
    for _ in range(10):
        linalg.svd(a)
        with pytest.raises(ValueError):
            linalg.solve(a, b)
    assert (sys.getrefcount(a), sys.getrefcount(b)) == before


def test_functions_can_be_pickled():
    for function in linalg.solve, linalg.solve.with_info, linalg.det:
        assert pickle.loads(pickle.dumps(function)) is function
