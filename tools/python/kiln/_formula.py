"""The decorator that compiles a function of small matrices into one kernel."""

import functools
import inspect
import itertools
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, overload

import numpy as np

import kiln._words  # noqa: F401
from kiln import _core
from kiln._captures import Captures
from kiln._failures import error_for
from kiln._places import BOOL, F32, F64, HOST, I32, Array, Place, Traced, common, locate, real_of
from kiln._tracing import Shape, Trace, Value, as_matrix

P = ParamSpec("P")
R = TypeVar("R")

_MOST_KEPT = 64  # traces, and plans, of one function
_STATIC = (int, str, type(None))
_NUMBERS = (float, complex)
_PLAIN = _STATIC + _NUMBERS
_READY = frozenset((np.ndarray, bool, *_PLAIN))


class _Tensor(NamedTuple):
    name: str
    code: int
    shape: Shape  # of a member


_INFO = _Tensor("info", I32, ())


class _Program(NamedTuple):
    text: str
    inputs: dict[str, _Tensor]  # by the function's own names, and only those that it uses
    constants: list[tuple[_Tensor, Array]]
    results: list[_Tensor]
    rebuild: Callable[[list[Array]], Any]


class _Plan(NamedTuple):
    """What all calls share whose arguments have the same shapes and dtypes."""

    compiled: tuple[object, list[Array]] | None  # None for an empty batch
    inputs: list[tuple[int, int, Shape]]  # the position, the dtype of a number, and the shape to broadcast to
    results: list[tuple[Shape, Any]]  # and then info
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
        self._plans: dict[Hashable, _Plan] = {}
        self._captures = Captures(None)
        has_keywords = any(parameter.kind == parameter.KEYWORD_ONLY for parameter in parameters.values())
        self._positions = None if has_keywords else len(parameters)

    def __reduce__(self) -> str:
        return str(vars(self)["__qualname__"])

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R:
        try:
            place, given = self._locate(arguments, options)
        except Traced:
            return self._function(*arguments, **options)  # it becomes part of its caller
        result, info = self._run(place, given)
        if failure := _core.first_failure(place.hooks, info):
            raise error_for(f"Solver step {failure[1]} of the formula failed", tuple(info.shape), *failure)
        return result

    def with_info(self, *arguments: P.args, **options: P.kwargs) -> tuple[R, Array]:
        """Returns the result, and for each member 0 or the number of the first solver step that failed."""
        place, given = self._locate(arguments, options)
        result, info = self._run(place, given)
        return result, place.give_values(info)

    def _locate(self, given: Sequence[Any], options: dict[str, Any]) -> tuple[Place, Sequence[Any]]:
        """The place, and a value for each parameter."""
        if options or len(given) != self._positions:
            bound = self._signature.bind(*given, **options)
            bound.apply_defaults()
            given = list(bound.arguments.values())
        if _READY.issuperset(map(type, given)):
            return HOST, given
        positions = [i for i, value in enumerate(given) if not isinstance(value, _PLAIN)]
        place, located = locate(*(given[i] for i in positions))
        arrays = dict(zip(positions, located, strict=True))
        return place, [arrays.get(i, value) for i, value in enumerate(given)]

    def _trace(self, given: dict[str, Any], real: int, tensors: dict[str, _Tensor]) -> _Program:
        trace, bound = Trace(real), self._signature.bind_partial()
        bound.arguments.update(given)
        for name, tensor in tensors.items():
            bound.arguments[name] = Value(trace, tensor.name, tensor.shape, tensor.code)
        returned = self._function(*bound.args, **bound.kwargs)
        self._captures = Captures(self._function)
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

    def _describe(
        self, place: Place, given: Mapping[str, Any]
    ) -> tuple[int, dict[str, Array], dict[str, _Tensor]]:
        """The arrays decide the precision, and Python's numbers follow them."""
        numbers = {name: value for name, value in given.items() if isinstance(value, _NUMBERS)}
        arrays = {name: value for name, value in given.items() if not isinstance(value, _PLAIN)}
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
        return real, arrays, tensors

    def _plan(self, place: Place, values: Sequence[Any]) -> _Plan:
        given = dict(zip(self._signature.parameters, values, strict=True))
        real, arrays, tensors = self._describe(place, given)
        kind = real, *(tensors.get(name) or (type(value), value) for name, value in given.items())
        program = self._programs.get(kind) or _remember(
            self._programs, kind, self._trace(given, real, tensors)
        )

        batches = {name: tuple(a.shape[: a.ndim - len(tensors[name].shape)]) for name, a in arrays.items()}
        batch = np.broadcast_shapes(*set(batches.values()))
        count = math.prod(batch)
        counts = tuple(1 if math.prod(batches[name]) == 1 else count for name in program.inputs)
        inputs = [
            (
                list(given).index(name),
                tensor.code if isinstance(given[name], _NUMBERS) else 0,
                () if members == 1 or batches[name] == batch else batch + tensor.shape,
            )
            for (name, tensor), members in zip(program.inputs.items(), counts, strict=True)
        ]
        dtypes = place.hooks[4]
        results = [(batch + tensor.shape, dtypes[tensor.code]) for tensor in (*program.results, _INFO)]
        return _Plan(
            _compile(place, program, counts, count) if count else None, inputs, results, program.rebuild
        )

    def _run(self, place: Place, given: Sequence[Any]) -> tuple[R, Array]:
        if self._captures.have_changed():
            self._programs.clear()
            self._plans.clear()
        kinds: list[object] = [place.key]
        for value in given:
            if type(value) is np.ndarray or not isinstance(value, _PLAIN):
                kinds.append((value.shape, value.dtype))
            else:
                kinds.append(type(value) if isinstance(value, _NUMBERS) else (type(value), value))
        key = tuple(kinds)
        plan = self._plans.get(key) or _remember(self._plans, key, self._plan(place, given))
        compiled, inputs, shapes, rebuild = plan
        results = list(itertools.starmap(place.hooks[1], shapes))
        if compiled:
            arrays = []
            for position, code, shape in inputs:
                array = place.asarray(given[position], code) if code else given[position]
                arrays.append(place.xp.broadcast_to(array, shape) if shape else array)
            place.hold(compiled)
            _core.run_formula(place.hooks, compiled[0], *arrays, *compiled[1], *results)
        info = results.pop()
        return rebuild(list(map(place.give_values, results))), info


def _compile(
    place: Place, program: _Program, counts: tuple[int, ...], count: int
) -> tuple[object, list[Array]]:
    """The kernel, and its constants in the place's memory."""
    sized = [
        *zip(program.inputs.values(), counts, strict=True),
        *((tensor, 1) for tensor, _ in program.constants),
        *((tensor, count) for tensor in (*program.results, _INFO)),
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
