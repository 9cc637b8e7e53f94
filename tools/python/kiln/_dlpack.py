"""Arrays of other libraries, on the host or on a device."""

import functools
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from kiln import _core
from kiln._places import DTYPE_NAMES, HOST, Array, Place, is_foreign

# DLPack's device types. Pinned memory counts as the host's, and managed memory as its device's.
_HOST_TYPES = (1, 3, 11)
_VENDORS = {2: "cuda", 13: "cuda", 10: "rocm"}
_MOST_HELD = 64


def _library_of(array: Array) -> Any:
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    for kind in type(array).__mro__:
        library = sys.modules.get(kind.__module__.partition(".")[0])
        if hasattr(library, "from_dlpack"):
            return library
    return np


def _as_stored(array: Array, library: Any) -> Array:
    """A PyTorch tensor may be conjugated or negated without its memory showing it."""
    return array.resolve_conj().resolve_neg() if library.__name__ == "torch" else array


def _refuse_gradient(array: Array, library: Any) -> None:
    is_torch = library.__name__ == "torch"
    if getattr(array, "requires_grad", False) or (
        is_torch and library.autograd.forward_ad.unpack_dual(array).tangent is not None
    ):
        raise ValueError("a tensor needs a gradient, which Kiln does not compute; pass tensor.detach()")


class _OnHost(Place):
    is_numpy = False

    def __init__(self, library: Any) -> None:
        super().__init__(HOST.hooks)
        self._library = library

    def take(self, operand: Any) -> Array:
        if not is_foreign(operand):
            return np.asarray(operand)
        try:
            view = np.from_dlpack(_as_stored(operand, self._library))
        except (BufferError, RuntimeError) as error:
            kind = getattr(operand, "dtype", type(operand).__name__)
            raise TypeError(f"this array of type {kind} is unsupported in linalg: {error}") from error
        # Given a null pointer, NumPy allocates memory, and leaves it unset.
        if view.flags.owndata and view.size:
            raise TypeError(f"this {type(operand).__name__} has no memory of its own to read")
        return view

    def give(self, result: Array) -> Array:
        return self._library.from_dlpack(np.asarray(result))

    give_values = give


# By device, stream and thread, as a queue takes one caller at a time: the queue, and the compiled kernels
# that its work may still need.
_queues: dict[tuple[int, int, int], tuple[object, dict[int, object]]] = {}


def release_streams() -> None:
    """Waits for Kiln's work on devices, and frees its workspaces. No other thread may be calling a device."""
    while _queues:
        _, (queue, _held) = _queues.popitem()
        _core.close_queue(queue)


def _stream_of(array: Array, library: Any) -> int:
    """The stream's handle, or 0 for the default one."""
    if library.__name__ == "torch":
        return int(library.cuda.current_stream(array.device).cuda_stream)
    handle = getattr(array, "__cuda_array_interface__", {}).get("stream") or 0
    return 0 if handle == 1 else int(handle)


def _empty(library: Any, device: Any, shape: tuple[int, ...], dtype: Any) -> Array:
    return library.empty(shape, dtype=dtype, device=device)


def _copy_as(empty: Callable[..., Array], array: Array, dtype: Any) -> Array:
    copy = empty(tuple(array.shape), dtype)
    copy[...] = array
    return copy


def _export(library: Any, handle: int, array: Array) -> object:
    default = 1 if _core.platform == "cuda" else 0  # as DLPack names that stream
    return _as_stored(array, library).__dlpack__(stream=handle or default)


class _OnDevice(Place):
    """Its library allocates the results, and must free them in the order of the stream, as PyTorch does."""

    is_numpy = False

    def __init__(self, like: Array, library: Any, device: int) -> None:
        if library is np or library.__name__.startswith("jax"):
            raise TypeError(f"Kiln cannot make device arrays of type {type(like).__name__}; JAX has kiln_jax")
        self.xp, self.key, self._device = library, (library, device), like.device
        handle = _stream_of(like, library)
        key = device, handle, threading.get_ident()
        if key not in _queues:
            _queues[key] = _core.device_queue(device, handle), {}
        queue, self._held = _queues[key]
        dtypes = None, *(getattr(library, name) for name in DTYPE_NAMES)
        empty = functools.partial(_empty, library, like.device)
        export = functools.partial(_export, library, handle)
        super().__init__((queue, empty, functools.partial(_copy_as, empty), export, dtypes))

    def aligned_hooks(self) -> tuple[Any, ...]:
        return self.hooks

    def numpy_dtype(self, array: Array) -> Any:
        name = str(array.dtype).rpartition(".")[2]
        if name not in np.sctypeDict:
            raise TypeError(f"array type {name} is unsupported in linalg")
        return np.dtype(name)

    def asarray(self, values: Any, code: int) -> Array:
        return self.xp.asarray(values, dtype=self.hooks[4][code], device=self._device)

    def sum(self, array: Array, axis: int) -> Array:
        return self.xp.sum(array, axis=axis)

    def triangle(self, own: Array, upper: bool) -> Array:
        return self.xp.triu(own) if upper else self.xp.tril(own)

    def hold(self, compiled: object) -> None:
        if len(self._held) >= _MOST_HELD:
            _core.wait_for(self.hooks)
            self._held.clear()
        self._held[id(compiled)] = compiled

    def give_values(self, result: Array) -> Array:
        return result


def _device_of(operand: Any) -> tuple[str, int] | None:
    if not hasattr(operand, "__dlpack_device__"):
        return None
    kind, device = operand.__dlpack_device__()
    return None if kind in _HOST_TYPES else (_VENDORS.get(kind, f"type {int(kind)}"), device)


def locate_foreign(foreign: Sequence[Array], operands: Sequence[Any]) -> tuple[Place, list[Array]]:
    library = _library_of(foreign[0])
    for array in foreign:
        if _library_of(array) is not library:
            raise TypeError(
                f"a call cannot mix {type(foreign[0]).__name__} and {type(array).__name__} arrays"
            )
        _refuse_gradient(array, library)
    devices = {_device_of(operand) for operand in operands}
    if len(devices) > 1:
        names = sorted(f"{device[0]} device {device[1]}" if device else "the host" for device in devices)
        raise ValueError(f"the operands must be in one place, but are on {' and '.join(names)}")
    device = devices.pop()
    if device is None:
        host = _OnHost(library)
        return host, [host.take(operand) for operand in operands]
    if device[0] != _core.platform:
        raise ValueError(
            f"an array is on a {device[0]} device, but kiln was built with KILN_PLATFORM={_core.platform}"
        )
    return _OnDevice(foreign[0], library, device[1]), list(operands)
