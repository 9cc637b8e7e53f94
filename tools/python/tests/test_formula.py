"""A formula must give what its function gives in NumPy, one member at a time."""

import os
import subprocess
import sys

import kiln
import numpy as np
import pytest
from kiln import linalg
from samples import assert_close, definite, dominant, drawn

TABLE = np.arange(9.0).reshape(3, 3)


def kalman(p, x, h, z):
    gain = kiln.solve_spd(h @ p @ h.T.conj() + 0.5 * np.eye(2, dtype=p.dtype), h @ p).T.conj()
    return x + gain @ (z - h @ x), p - gain @ h @ p


def vectors(p, x, h, z):
    return (
        x @ x,
        x @ p,
        p @ x,
        np.outer(x, z),
        p * x,
        p * x[:, None],
        np.dot(z, h),
        np.diag(x),
        np.diag(p),
        x.T,
    )


def pieces(p, x, h, z):
    first, _ = h
    return (
        p[1],
        p[:, -1],
        p[0, 2],
        p[1:, :2],
        x[1],
        x[None, 1:],
        h[..., 0],
        first,
        p[:1, 1],
        x[2, None],
        p[None, :, 0],
    )


def sums(p, x, h, z):
    return (
        h.sum(),
        h.sum(0),
        np.sum(h, axis=-1),
        h.sum(1, keepdims=True),
        x.sum(0),
        np.mean(h, 0),
        np.trace(p),
        np.linalg.norm(h),
        np.linalg.norm(h, axis=1),
        h[:1].sum(1),
        h[:, :1].sum(0),
        h[:1].sum(0),
        h.real,
        h.imag,
        p.trace() + h.mean() + h.conjugate().transpose().dot(z) + p.diagonal(),
    )


def solvers(p, x, h, z):
    return (
        linalg.solve(p, x),
        np.linalg.inv(p),
        linalg.det(p),
        linalg.cholesky(p, upper=True),
        linalg.lstsq(h, z)[0],
        linalg.matmul(h, p),
        linalg.qr(h.T).R,
    )


def spectra(p, x, h, z):
    w, v = linalg.eigh(p * np.tri(3, dtype=p.dtype).T, "U")
    u, s, vh = np.linalg.svd(h, full_matrices=False)
    return (v * np.sqrt(w)) @ v.T.conj(), w[0], u @ vh, s


def pointwise(p, x, h, z):
    is_large = abs(x) > 0.5
    return (
        np.where(is_large & ~(x > 1), x, -0.1),
        is_large,
        is_large * x,
        np.clip(h, -1, 0.3) + h.clip(0),
        x**2,
        2**x,
        abs(x) ** 0.3,
        np.exp(np.minimum(z, 1)) / 3,
        -x,
        1 - h,
        p + TABLE.astype(p.dtype),
        np.isnan(x),
        np.where(x, 1, x),
    )


def agrees(function, dtype, batch=(11,)):
    p, x = definite(*batch, 3, 3, dtype=dtype), drawn(*batch, 3, dtype=dtype)
    h, z = dominant(2, 3, dtype=dtype), drawn(*batch[1:], 2, dtype=dtype)
    got = kiln.formula(function, ndim={"x": 1, "z": 1})(p, x, h, z)
    for member in np.ndindex(batch):
        assert_close(
            tuple(result[member] for result in got), function(p[member], x[member], h, z[member[1:]])
        )


def test_a_kalman_step():
    agrees(kalman, np.float64, (5, 7))


@pytest.mark.parametrize("function", [vectors, pieces, sums, pointwise])
def test_shapes_and_types_are_numpys(function):
    agrees(function, np.float32)


@pytest.mark.full
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex128])
@pytest.mark.parametrize("function", [kalman, vectors, pieces, sums, solvers, spectra])
def test_every_word(function, dtype):
    agrees(function, dtype)


@pytest.mark.full
def test_pointwise_in_double():
    agrees(pointwise, np.float64)


traces = []


@kiln.formula
def shifted_inverse(a, shift=0.0, unused=None):
    traces.append(a.shape)
    return linalg.inv(a + shift * np.eye(len(a)))


def test_a_trace_serves_every_batch_and_float():
    traces.clear()
    for batch, shift in ((9,), 1.0), ((9,), 2.5), ((2, 20), 3.0), ((), 0.5), ((0,), 1.0):
        a = dominant(*batch, 2, 2)[..., ::-1, :]
        assert_close(shifted_inverse(a, shift=shift), np.linalg.inv(a + shift * np.eye(2)))
    assert len(traces) <= 1


GAIN = 2.0


def amplified(a):
    return sum(GAIN * a for _ in range(1))


def test_captured_values_may_change(monkeypatch):
    offset, table, a = 1.0, np.array([1.0, 2.0]), drawn(3, 2, 2)
    inner = kiln.formula(lambda a: amplified(a) + table)
    outer = kiln.formula(lambda a: inner(a) + offset)
    assert_close(outer(a), 2 * a + [2, 3])
    table[0] = 5
    assert_close(outer(a), 2 * a + [6, 3])
    offset = 0.0
    assert_close(outer(a), 2 * a + [5, 2])
    monkeypatch.setitem(globals(), "GAIN", 3.0)
    assert_close(outer(a), 3 * a + [5, 2])


def test_constants_keep_the_sign_of_zero():
    function = kiln.formula(lambda a: (a / np.array([0.0, 1]), a / np.array([-0.0, 1])))
    np.testing.assert_array_equal(function(np.ones(2)), [[np.inf, 1], [-np.inf, 1]])


def test_calls_that_look_alike_are_told_apart():
    function = kiln.formula(lambda a, b, *, k=1: a if k is True else a * b + k)
    a = drawn(3, 2, 2)
    for b in a, a[0], a.astype(">d"), 2.0, 3.0, np.float64(4):
        assert_close(function(a, b), a * b + 1)
        assert_close(function(b=b, a=a, k=True), a)


def test_a_failure_is_named():
    a = np.array([np.eye(2), np.zeros((2, 2)), np.eye(2)])
    with pytest.raises(np.linalg.LinAlgError, match="step 1 of the formula failed at index 1"):
        shifted_inverse(a)
    x, info = shifted_inverse.with_info(a)
    assert info.tolist() == [0, 1, 0]
    np.testing.assert_array_equal(x, [np.eye(2), np.full((2, 2), np.nan), np.eye(2)])


@pytest.mark.full
def test_arguments_of_every_kind():
    @kiln.formula(ndim={"weight": 0})
    def repeated(a, weight, times, is_wanted, ignored):
        for _ in range(times):
            a = shifted_inverse(a, weight)
        return np.where(is_wanted, a * 1j, a)

    a, weights, mask = [[3, 1], [1, 3]], np.float32([1, 2]), np.eye(2, dtype=bool)
    for times in 1, 2:
        got = repeated(a, weights, times, mask, np.ones((3, 1, 2, 2)))
        wanted = np.array([a, a], float)
        for _ in range(times):
            wanted = np.linalg.inv(wanted + weights[:, None, None] * np.eye(2))
        assert_close(got, np.broadcast_to(np.where(mask, wanted * 1j, wanted), (3, 2, 2, 2)))


@pytest.mark.parametrize(
    ("error", "words", "function"),
    [
        (TypeError, "not known while it is traced", lambda a: a if a[0, 0] > 0 else -a),
        (TypeError, "not known while it is traced", np.asarray),
        (TypeError, "eig cannot be part of a formula", lambda a: linalg.eig(a)),
        (TypeError, "cannot be part of a formula", lambda a: linalg.slogdet(a)),
        (TypeError, "arctan cannot be part", lambda a: np.arctan(a)),
        (TypeError, "takes no `out`", lambda a: a.__iadd__(1)),
        (TypeError, "truth values alone", lambda a: (a > 0) + (a > 1)),
        (TypeError, "only truth values", lambda a: a & 4),
        (TypeError, "indices are integers", lambda a: a[[0, 1]]),
        (TypeError, "must return an array", lambda a: None),
        (IndexError, "step of 1", lambda a: a[::-1]),
        (IndexError, "out of range", lambda a: a[2]),
        (IndexError, "too many", lambda a: a[0, 0, 0]),
        (ValueError, "cannot multiply", lambda a: a @ a),
        (ValueError, "broadcast", lambda a: a + a.T),
        (ValueError, "must be square", lambda a: linalg.inv(a)),
        (ValueError, "full_matrices=False", lambda a: linalg.svd(a)),
        (ValueError, "takes no complex", lambda a: np.exp(a * 1j)),
        (NotImplementedError, "64", lambda a: np.ones((65, 2)) @ a),
    ],
)
def test_what_a_formula_cannot_do_is_named(error, words, function):
    with pytest.raises(error, match=words):
        kiln.formula(lambda a: function(a))(np.ones((5, 2, 3)))


def test_a_bad_declaration_is_named():
    with pytest.raises(ValueError, match="names b"):
        kiln.formula(lambda a: a, ndim={"b": 1})
    with pytest.raises(ValueError, match="a has 1 axes"):
        kiln.formula(lambda a: a, ndim={"a": 2})(np.ones(3))


def test_without_a_compiler_it_warns_and_is_right(tmp_path):
    program = "import kiln; print(kiln.formula(lambda a: kiln.linalg.inv(a) @ a + 1)([[2.0]]))"
    settings = os.environ | {"KILN_JIT_CC": "", "KILN_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", program], env=settings, capture_output=True, text=True, check=True
    )
    assert done.stdout == "[[2.]]\n" and "runs step by step" in done.stderr
