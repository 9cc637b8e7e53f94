"""The extension. `hooks` are a Place's, and a dtype is its number in kiln/registry.h."""

from collections.abc import Callable
from typing import Any

Hooks = tuple[Any, ...]
Call = Callable[..., tuple[Any, ...]]

version: str
platform: str

def host_queue(threads: int, /) -> object: ...
def device_queue(device: int, stream: int, /) -> object: ...
def close_queue(queue: object, /) -> None: ...
def thread_count(hooks: Hooks, /) -> int: ...
def wait_for(hooks: Hooks, /) -> None: ...
def prepare(operation: str, results: str, /) -> Call:
    """A function of the hooks, a dtype, and the operation's parameters but for those that it only writes.

    It returns the arrays that `results` names, such as "u:square s info" or "a:packed ipiv", and changes no
    input. None stands for an array that is not read, and (packs, batch) for a packed one.
    """

def first_failure(hooks: Hooks, info: Any, /) -> tuple[int, int] | None:
    """The index and the value of the first nonzero. It waits for a device."""

def keep_triangle(array: Any, upper: bool, /) -> Any:
    """Clears the other triangle in place, on the host."""

def analyse_pattern(hooks: Hooks, dtype: int, columns: bytes, offsets: bytes, /) -> tuple[Call, Call]:
    """The sparse LU's factorisation and solve, as from prepare."""

def compile_formula(
    hooks: Hooks, text: str, tensors: tuple[tuple[str, int, int, int, int], ...], /
) -> object:
    """Each tensor is a name, a dtype, a batch, rows and columns."""

def run_formula(hooks: Hooks, compiled: object, /, *tensors: Any) -> None: ...
