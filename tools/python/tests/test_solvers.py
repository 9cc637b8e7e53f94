"""Kept factors, and the banded and sparse solvers, against dense solves."""

import pickle

import kiln
import numpy as np
import pytest
from samples import DTYPES, adjoint, assert_close, definite, dominant, drawn

every_dtype = pytest.mark.parametrize("dtype", DTYPES)
BATCHES = [
    ((), ()),
    ((), (50,)),
    ((3,), (3,)),
    ((2001,), (2001,)),
    ((5, 7), ()),
    ((5, 7), (7,)),
    ((19,), (3, 19)),
    ((19, 1), (19, 3)),
    ((1,), (40,)),
    ((0,), (0,)),
]
every_batch = pytest.mark.parametrize(("batch", "others"), BATCHES, ids=str)


@every_dtype
@every_batch
def test_lu(dtype, batch, others):
    a, b = dominant(*batch, 6, 6, dtype=dtype), drawn(*others, 6, 2, dtype=dtype)
    # Each member has pivots of its own.
    a = np.take_along_axis(a, drawn(*batch, 6, 1).argsort(axis=-2), -2)
    factors = kiln.lu_factor(a)
    assert (factors.batch_shape, factors.order) == (batch, 6)
    for trans, matrix in enumerate([a, a.mT, adjoint(a)]):
        assert_close(kiln.lu_solve(factors, b, trans), np.linalg.solve(matrix, b))
    assert_close(kiln.lu_solve(factors, np.ones(6, dtype)), np.linalg.solve(a, np.ones(6, dtype)))


@every_dtype
@every_batch
def test_cholesky(dtype, batch, others):
    a, b = definite(*batch, 5, 5, dtype=dtype), drawn(*others, 5, 2, dtype=dtype)
    wanted = np.linalg.solve(a, b)
    assert_close(kiln.cho_solve(kiln.cho_factor(np.tril(a)), b), wanted)
    assert_close(kiln.cho_solve(kiln.cho_factor(np.triu(a), upper=True), b), wanted)
    assert_close(kiln.solve_spd(np.tril(a), b), wanted)


@pytest.mark.parametrize("shape", [(9, 140, 140), (20, 64, 64), (20, 1, 1), (20, 0, 0)], ids=str)
def test_factors_of_any_order(shape):
    a, b = definite(*shape), drawn(*shape[:-1], 1)
    assert_close(kiln.lu_solve(kiln.lu_factor(a), b), np.linalg.solve(a, b))
    assert_close(kiln.cho_solve(kiln.cho_factor(a), b), np.linalg.solve(a, b))


def test_factors_own_their_memory_and_can_be_pickled():
    a, b = dominant(20, 4, 4), drawn(20, 4, 1)
    wanted, factors = np.linalg.solve(a, b), kiln.lu_factor(a)
    a[...] = 0
    assert_close(kiln.lu_solve(pickle.loads(pickle.dumps(factors)), b), wanted)


def test_factors_report_failures():
    a = definite(4, 5, 3, 3)
    a[2, 1] = 0
    for factor in kiln.lu_factor, kiln.cho_factor:
        with pytest.raises(np.linalg.LinAlgError, match=r"index \(2, 1\)"):
            factor(a)
        assert np.argwhere(factor.with_info(a)[1]).tolist() == [[2, 1]]


def test_solves_refuse_what_does_not_fit():
    factors = kiln.lu_factor(dominant(20, 3, 3))
    for error, words, call in [
        (TypeError, "b is complex", lambda: kiln.lu_solve(factors, [1j, 0, 0])),
        (TypeError, "must be CholeskyFactors", lambda: kiln.cho_solve(factors, np.ones(3))),
        (ValueError, "b is 4 x 1, but must be 3 x 1", lambda: kiln.lu_solve(factors, np.ones(4))),
        (ValueError, "broadcast", lambda: kiln.lu_solve(factors, np.ones((7, 3, 1)))),
        (ValueError, "trans is 3", lambda: kiln.lu_solve(factors, np.ones(3), 3)),
        (ValueError, "at least one axis", lambda: kiln.lu_solve(factors, 1.0)),
    ]:
        with pytest.raises(error, match=words):
            call()


def band_of(a, below, above):
    """With NaN in the corners."""
    n = a.shape[-1]
    ab = np.full((*a.shape[:-2], below + above + 1, n), np.nan, a.dtype)
    for i, j in np.ndindex(n, n):
        if -above <= i - j <= below:
            ab[..., above + i - j, j] = a[..., i, j]
    return ab


def heavy(*shape, dtype):
    return drawn(*shape, dtype=dtype) + 12 * np.eye(shape[-1], dtype=dtype)


@every_dtype
@pytest.mark.parametrize(("batch", "n"), [((), 9), ((30,), 9), ((2,), 300)])
def test_bands(dtype, batch, n):
    b = drawn(*batch, n, 2, dtype=dtype)
    for below, above in (2, 1), (0, 3), (1, 0):
        a = np.tril(np.triu(heavy(*batch, n, n, dtype=dtype), -below), above)
        assert_close(kiln.solve_banded((below, above), band_of(a, below, above), b), np.linalg.solve(a, b))
    a += adjoint(a)
    assert_close(kiln.solveh_banded(band_of(a, 0, 1), b), np.linalg.solve(a, b))
    assert_close(kiln.solveh_banded(band_of(a, 1, 0), b, lower=True), np.linalg.solve(a, b))


@every_dtype
@pytest.mark.parametrize("periodic", [False, True])
def test_tridiagonal(dtype, periodic):
    dl, d, du, rows = (
        drawn(7, dtype=dtype),
        drawn(30, 7, dtype=dtype) + 9,
        drawn(2, 1, 7, dtype=dtype),
        np.arange(7),
    )
    a = np.zeros((2, 30, 7, 7), dtype)
    a[..., rows, rows - 1], a[..., rows, rows], a[..., rows, (rows + 1) % 7] = dl, d, du
    a = a if periodic else np.tril(np.triu(a, -1), 1)
    b = drawn(7, dtype=dtype, seed=1)
    assert_close(kiln.solve_tridiagonal(dl, d, du, b, periodic=periodic), np.linalg.solve(a, b))


@every_dtype
def test_block_tridiagonal(dtype):
    dl, d, du = (
        drawn(20, 4, 3, 3, dtype=dtype),
        heavy(20, 4, 3, 3, dtype=dtype).mT,
        drawn(4, 3, 3, dtype=dtype),
    )
    a = np.zeros((20, 6, 3, 6, 3), dtype)
    for i in range(4):
        a[:, i + 1, :, i], a[:, i + 1, :, i + 1], a[:, i + 1, :, i + 2] = dl[:, i], d[:, i], du[i]
    b = drawn(20, 12, 2, dtype=dtype)
    assert_close(
        kiln.solve_block_tridiagonal(dl, d, du, b), np.linalg.solve(a[:, 1:5, :, 1:5].reshape(20, 12, 12), b)
    )


def test_bands_refuse_what_does_not_fit():
    ones = np.ones
    for words, call in [
        (r"needs l \+ u \+ 1", lambda: kiln.solve_banded((1, 1), ones((2, 5)), ones(5))),
        ("b is 4 x 1", lambda: kiln.solve_banded((1, 1), ones((3, 5)), ones(4))),
        ("same last axis", lambda: kiln.solve_tridiagonal(ones(4), ones(5), ones(4), ones(5))),
        ("must be square", lambda: kiln.solve_block_tridiagonal(*ones((3, 4, 2, 3)), ones(8))),
        (
            "Singular matrix at index 1",
            lambda: kiln.solve_tridiagonal([0, 0], [[1, 1], [1, 0]], [0, 0], [1, 1]),
        ),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


ROWS, COLUMNS = np.array([0, 0, 1, 1, 2, 2, 2, 3, 3]), np.array([3, 0, 1, 0, 2, 1, 1, 3, 2])
PATTERN = kiln.SparsePattern(COLUMNS, [0, 2, 4, 7, 9])


@pytest.mark.parametrize("dtype", [np.float64, np.complex64])
@every_batch
def test_sparse(dtype, batch, others):
    values, b = (
        (drawn(*batch, 9, dtype=dtype) + 9 * (ROWS == COLUMNS)).astype(dtype),
        drawn(*others, 4, 2, dtype=dtype),
    )
    a = np.zeros((*batch, 4, 4), dtype)
    np.add.at(a, (..., ROWS, COLUMNS), values)
    factors = kiln.sparse_factor(PATTERN, values)
    for trans, matrix in enumerate([a, a.mT, adjoint(a)]):
        assert_close(kiln.sparse_solve(factors, b, trans), np.linalg.solve(matrix, b))
    assert_close(kiln.sparse_solve(pickle.loads(pickle.dumps(factors)), b), np.linalg.solve(a, b))


def test_sparse_failures():
    values = np.array([ROWS == COLUMNS, ROWS != COLUMNS])
    factors, info = kiln.sparse_factor.with_info(PATTERN, values)
    assert (info != 0).tolist() == [False, True]
    np.testing.assert_array_equal(kiln.sparse_solve(factors, np.ones(4)), [[1] * 4, [np.nan] * 4])
    for words, call in [
        ("has 9 entries", lambda: kiln.sparse_factor(PATTERN, np.ones(8))),
        ("diagonal", lambda: kiln.sparse_factor(kiln.SparsePattern([1, 0], [0, 1, 2]), np.ones(2))),
        ("columns", lambda: kiln.sparse_factor(kiln.SparsePattern([0, 5], [0, 1, 2]), np.ones(2))),
        ("32 bits", lambda: kiln.SparsePattern([2**32], [0, 1])),
        ("vector of integers", lambda: kiln.SparsePattern([0.5], [0, 1])),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
