"""A small array library whose memory is on a simulated device, which the host cannot touch.

Its own arithmetic goes through the host. It works on one stream, and the simulator runs nothing until that
stream is waited for, so work that Kiln put on another gives wrong results.
"""

import contextlib
import ctypes
import math
import sys
import types
from ctypes import byref, c_size_t, c_void_p

import kiln
import numpy as np

# Kernels that are compiled at run time take names from the simulator.
runtime = ctypes.CDLL(kiln._core.__file__, ctypes.RTLD_GLOBAL)
current = types.SimpleNamespace(device=0, stream=None, allocations=[])


def check(status):
    assert status == 0


@contextlib.contextmanager
def stream_on(device, is_default=False):
    stream = c_void_p()
    check(runtime.test_select(device))
    if not is_default:
        check(runtime.test_create(byref(stream)))
    current.device, current.stream = device, stream
    try:
        yield
    finally:
        kiln.release_streams()
        check(runtime.test_wait(stream))
        runtime.test_shut_down()
        while current.allocations:
            check(runtime.test_free(current.allocations.pop()))
        if not is_default:
            check(runtime.test_destroy(stream))


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("axes", ctypes.c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", c_void_p),
        ("strides", c_void_p),
        ("byte_offset", ctypes.c_uint64),
        ("manager", c_void_p * 2),
    ]


new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
CAPSULE_NAME = b"dltensor"


class Array:
    """`view` lies in `mirror` as the array lies in its allocation. Their contents are fetched when needed."""

    def __init__(self, memory, mirror, view):
        self.memory, self.mirror, self.view, self.exports = memory, mirror, view, []
        self.shape, self.ndim, self.dtype, self.device = view.shape, view.ndim, view.dtype, current.device

    def _copy(self, to, source):
        check(runtime.test_copy(to, source, c_size_t(self.mirror.nbytes), current.stream))

    def get(self):
        self._copy(c_void_p(self.mirror.ctypes.data), self.memory)
        check(runtime.test_wait(current.stream))
        return self.view.copy()

    def upload(self):
        self._copy(self.memory, c_void_p(self.mirror.ctypes.data))
        return self

    def __setitem__(self, index, values):
        self.get()
        self.view[index] = on_host(values)
        self.upload()

    def viewed(self, view):
        return Array(self.memory, self.mirror, view)

    def __getitem__(self, index):
        return self.viewed(self.view[index])

    def swapaxes(self, one, other):
        return self.viewed(self.view.swapaxes(one, other))

    @property
    def mT(self):
        return self.swapaxes(-1, -2)

    def reshape(self, shape):
        try:
            return self.viewed(self.view.reshape(shape, copy=False))
        except ValueError:
            return asarray(self.get().reshape(shape))

    def __bool__(self):
        return self.get().item() != 0

    def __array_namespace__(self):
        return sys.modules[__name__]

    @property
    def __cuda_array_interface__(self):
        return {"stream": current.stream.value or 1}

    def __dlpack_device__(self):
        return {"cuda": 2, "rocm": 10}[kiln.platform], self.device

    def __dlpack__(self, *, stream):
        assert stream == (current.stream.value or {"cuda": 1, "rocm": 0}[kiln.platform])
        size = self.dtype.itemsize
        shape, strides = np.array(self.shape, np.int64), np.array(self.view.strides, np.int64) // size
        dtype = {"i": 0, "f": 2, "c": 5, "b": 6}[self.dtype.kind], 8 * size, 1, 0
        offset = self.view.ctypes.data - self.mirror.ctypes.data
        tensor = Tensor(
            self.memory,
            self.__dlpack_device__(),
            self.ndim,
            dtype,
            shape.ctypes.data,
            strides.ctypes.data,
            offset,
        )
        self.exports.append((tensor, shape, strides))
        return new_capsule(ctypes.addressof(tensor), CAPSULE_NAME, None)


def empty(shape, *, dtype, device):
    assert device == current.device
    mirror, memory = np.empty(max(math.prod(shape) * np.dtype(dtype).itemsize, 1), np.uint8), c_void_p()
    check(runtime.test_allocate(byref(memory), c_size_t(mirror.nbytes)))
    current.allocations.append(memory)
    return Array(memory, mirror, np.ndarray(shape, dtype, mirror))


def on_host(values):
    return values.get() if isinstance(values, Array) else values


def asarray(values, *, dtype=None, device=None):
    values = np.asarray(on_host(values), dtype)
    array = empty(values.shape, dtype=values.dtype, device=current.device)
    array.view[...] = values
    return array.upload()


def broadcast_to(array, shape):
    return array.viewed(np.broadcast_to(array.view, shape))


def through_the_host(function):
    return lambda *operands, **options: asarray(function(*map(on_host, operands), **options))


for name in "mul", "truediv", "gt", "le", "eq", "ne", "and", "invert":
    setattr(Array, f"__{name}__", through_the_host(getattr(np.ndarray, f"__{name}__")))
Array.conj = through_the_host(np.conj)
linalg = types.SimpleNamespace(matrix_norm=through_the_host(np.linalg.matrix_norm))


def __getattr__(name):
    """The dtypes, and NumPy's other functions."""
    found = getattr(np, name)
    return found if isinstance(found, type) else through_the_host(found)
