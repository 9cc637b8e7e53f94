"""The decorator that compiles a function of small matrices into one kernel."""

import functools
import inspect
import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, overload

import numpy as np

import kiln._words  # noqa: F401
from kiln import _core
from kiln._failures import error_for
from kiln._places import BOOL, F32, F64, I32, Array, Place, common, locate, real_of
from kiln._tracing import Shape, Trace, Value, as_matrix

P = ParamSpec("P")
R = TypeVar("R")

_MOST_KEPT = 64  # traces, and kernels for a batch, of one function
_STATIC = (int, str, type(None))


class _Tensor(NamedTuple):
    name: str
    code: int
    shape: Shape  # of a member


class _Program(NamedTuple):
    text: str
    inputs: dict[str, _Tensor]  # by the function's own names, and only those that it uses
    constants: list[tuple[_Tensor, Array]]
    results: list[_Tensor]
    rebuild: Callable[[list[Array]], Any]


def _remember(kept: dict[Hashable, R], key: Hashable, value: R) -> R:
    if len(kept) >= _MOST_KEPT:
        kept.clear()
    kept[key] = value
    return value


class Formula(Generic[P, R]):
    """A function of one member's arrays, which takes batches. See `formula`."""

    def __init__(self, function: Callable[P, R], ndim: Mapping[str, int]) -> None:
        functools.update_wrapper(self, function)
        self._function, self._ndim = function, dict(ndim)
        self._signature = inspect.signature(function)
        parameters = self._signature.parameters
        for name, parameter in parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise TypeError(f"a formula's parameters must each have a name, unlike {parameter}")
            if self._ndim.get(name, 2) not in (0, 1, 2):
                raise ValueError(f"ndim gives {name} {self._ndim[name]!r} axes, but a member has 0, 1 or 2")
        if strays := self._ndim.keys() - parameters.keys():
            raise ValueError(f"ndim names {min(strays)}, which is no parameter of the function")
        self._programs: dict[Hashable, _Program] = {}
        self._kernels: dict[Hashable, tuple[object, list[Array]]] = {}

    def __reduce__(self) -> str:
        return str(vars(self)["__qualname__"])

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R:
        if any(isinstance(argument, Value) for argument in (*arguments, *options.values())):
            return self._function(*arguments, **options)  # it becomes part of its caller
        place, result, info = self._run(arguments, options)
        if failure := _core.first_failure(place.hooks, info):
            raise error_for(f"Solver step {failure[1]} of the formula failed", tuple(info.shape), *failure)
        return result

    def with_info(self, *arguments: P.args, **options: P.kwargs) -> tuple[R, Array]:
        """Returns the result, and for each member 0 or the number of the first solver step that failed."""
        place, result, info = self._run(arguments, options)
        return result, place.give_values(info)

    def _trace(self, bound: inspect.BoundArguments, real: int, tensors: dict[str, _Tensor]) -> _Program:
        trace = Trace(real)
        for name, tensor in tensors.items():
            bound.arguments[name] = Value(trace, tensor.name, tensor.shape, tensor.code)
        returned = self._function(*bound.args, **bound.kwargs)
        rebuild: Callable[[list[Array]], Any]
        if isinstance(returned, tuple | list):
            outputs, rebuild = list(returned), getattr(type(returned), "_make", type(returned))
        else:
            outputs, rebuild = [returned], lambda results: results[0]
        if any(output is None or isinstance(output, tuple | list | dict) for output in outputs):
            raise TypeError("a formula must return an array, or a flat tuple of arrays")
        values = [trace.lift(output) for output in outputs]
        text, needed = trace.text(values)
        return _Program(
            text,
            {name: tensor for name, tensor in tensors.items() if tensor.name in needed},
            [
                (_Tensor(name, code, a.shape), a)
                for name, (code, a) in trace.constants.items()
                if name in needed
            ],
            [_Tensor(f"result{i}", value.code, value.shape) for i, value in enumerate(values)],
            rebuild,
        )

    def _enter(self, given: Mapping[str, Any]) -> tuple[Place, int, dict[str, Array], dict[str, _Tensor]]:
        """The arrays decide the precision, and Python's numbers follow them."""
        numbers = {name: value for name, value in given.items() if isinstance(value, float | complex)}
        names = [
            name for name, value in given.items() if name not in numbers and not isinstance(value, _STATIC)
        ]
        place, located = locate(*(given[name] for name in names))
        arrays = dict(zip(names, located, strict=True))
        codes = {
            name: BOOL if place.numpy_dtype(a).kind == "b" else place.code(a) for name, a in arrays.items()
        }
        real = max((real_of(code) for code in codes.values() if code != BOOL), default=F64)
        for name, number in numbers.items():
            codes[name] = common(real, F32 + 2) if isinstance(number, complex) else real
            arrays[name] = place.asarray(number, codes[name])
        tensors = {}
        for i, (name, array) in enumerate(arrays.items()):
            first = array.ndim - self._ndim.get(name, min(array.ndim, 2))
            if first < 0:
                raise ValueError(
                    f"{name} has {array.ndim} axes, but ndim gives each member {self._ndim[name]}"
                )
            code = codes[name] if codes[name] == BOOL else common(codes[name], real)
            label = f"{name}_{i}" if name.isascii() and len(name) < 32 else f"argument_{i}"
            tensors[name] = _Tensor(label, code, tuple(array.shape[first:]))
        return place, real, arrays, tensors

    def _run(self, arguments: tuple[Any, ...], options: dict[str, Any]) -> tuple[Place, R, Array]:
        bound = self._signature.bind(*arguments, **options)
        bound.apply_defaults()
        place, real, arrays, tensors = self._enter(bound.arguments)
        kind = real, *(tensors.get(name) or (type(value), value) for name, value in bound.arguments.items())
        program = self._programs.get(kind) or _remember(
            self._programs, kind, self._trace(bound, real, tensors)
        )

        batches = {name: tuple(a.shape[: a.ndim - len(tensors[name].shape)]) for name, a in arrays.items()}
        batch = np.broadcast_shapes(*set(batches.values()))
        count = math.prod(batch)
        counts = tuple(1 if math.prod(batches[name]) == 1 else count for name in program.inputs)
        inputs = [
            arrays[name]
            if members == 1 or batches[name] == batch
            else place.xp.broadcast_to(arrays[name], batch + tensor.shape)
            for (name, tensor), members in zip(program.inputs.items(), counts, strict=True)
        ]
        results = [place.empty(batch + tensor.shape, tensor.code) for tensor in program.results]
        info = place.empty(batch, I32)
        if count:
            key = kind, place.key, counts, count
            compiled = self._kernels.get(key) or _remember(
                self._kernels, key, _compile(place, program, counts, count)
            )
            place.hold(compiled)
            _core.run_formula(place.hooks, compiled[0], *inputs, *compiled[1], *results, info)
        return place, program.rebuild([place.give_values(result) for result in results]), info


def _compile(
    place: Place, program: _Program, counts: tuple[int, ...], count: int
) -> tuple[object, list[Array]]:
    """The kernel, and its constants in the place's memory."""
    sized = [
        *zip(program.inputs.values(), counts, strict=True),
        *((tensor, 1) for tensor, _ in program.constants),
        *((tensor, count) for tensor in (*program.results, _Tensor("info", I32, ()))),
    ]
    tensors = tuple(
        (tensor.name, tensor.code, members, *as_matrix(tensor.shape)) for tensor, members in sized
    )
    kernel = _core.compile_formula(place.hooks, program.text, tensors)
    return kernel, [place.asarray(array, tensor.code) for tensor, array in program.constants]


@overload
def formula(function: Callable[P, R], /, *, ndim: Mapping[str, int] | None = None) -> Formula[P, R]: ...
@overload
def formula(*, ndim: Mapping[str, int] | None = None) -> Callable[[Callable[P, R]], Formula[P, R]]: ...
def formula(function: Callable[..., Any] | None = None, /, *, ndim: Mapping[str, int] | None = None) -> Any:
    """Compiles a NumPy function of one member's small arrays into a kernel for batches of them.

    A member of each argument is a matrix in its last two axes, unless `ndim` maps its name to 1 for a vector
    or 0 for a number. The other axes are the batch, and broadcast. Python's floats are passed to the kernel,
    whereas its integers, strings and None are passed to the function, which is traced for each.
    """
    return functools.partial(formula, ndim=ndim) if function is None else Formula(function, ndim or {})
