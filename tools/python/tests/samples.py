"""Inputs and comparisons that the tests share."""

import numpy as np

DTYPES = [np.float32, np.float64, np.complex64, np.complex128]


def drawn(*shape, dtype=np.float64, seed=0):
    random = np.random.default_rng([seed, *shape])
    values = random.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * random.standard_normal(shape)
    return values.astype(dtype)


def adjoint(a):
    return a.mT.conj()


def dominant(*shape, dtype=np.float64):
    """Well conditioned, with its rows rotated so that LU must pivot."""
    a = drawn(*shape, dtype=dtype) + 4 * shape[-1] ** 0.5 * np.eye(*shape[-2:], dtype=dtype)
    return np.roll(a, 1, axis=-2)


def definite(*shape, dtype=np.float64):
    a = dominant(*shape, dtype=dtype)
    return a @ adjoint(a)


def assert_close(got, wanted):
    """Of one type, dtype and shape, and within 100 roundings of the largest element."""
    assert isinstance(got, tuple) == isinstance(wanted, tuple)
    if isinstance(wanted, tuple):
        assert getattr(got, "_fields", None) == getattr(wanted, "_fields", None)
        for one, other in zip(got, wanted, strict=True):
            assert_close(one, other)
        return
    assert (type(got), got.dtype, got.shape) == (type(wanted), wanted.dtype, wanted.shape)
    finite = np.abs(np.asarray(wanted)[np.isfinite(wanted)])
    bound = 100 * np.finfo(got.dtype).eps * finite.max(initial=1) if got.dtype.kind in "fc" else 0
    np.testing.assert_allclose(got, wanted, rtol=0, atol=bound)
