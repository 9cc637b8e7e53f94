"""Records what a function does to one member's arrays, as the text of a formula. See docs/formulas.md."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from kiln._places import BOOL, F32, F64, Array, real_of

Shape = tuple[int, ...]

# What can trace each of NumPy's functions, by its name. kiln._words fills these.
UFUNCS: dict[str, Callable[..., Any]] = {}
FUNCTIONS: dict[str, Callable[..., Any]] = {}


def as_matrix(shape: Shape) -> tuple[int, int]:
    """A vector is held as a row, which makes Kiln broadcast it as NumPy does."""
    rows, cols = (1, 1, *shape)[-2:]
    return rows, cols


def _are_identical(one: Array, other: Array) -> bool:
    """Zeros differ by their signs, as 1 / x shows."""
    return bool(one.shape == other.shape and one.astype(complex).tobytes() == other.astype(complex).tobytes())


class _Step(NamedTuple):
    results: list[str]
    expression: str
    operands: list[str]


class Trace:
    """Every value has the precision of the dtype `real`."""

    def __init__(self, real: int) -> None:
        self.real, self.complex = real, real + 2
        self.constants: dict[str, tuple[int, Array]] = {}
        self._steps: list[_Step] = []

    def steps(
        self, form: str, operands: Sequence["Value"], results: Sequence[tuple[Shape, int]]
    ) -> list["Value"]:
        names = [f"v{len(self._steps)}{'abc'[i]}" for i in range(len(results))]
        used = [self.lift(operand).name for operand in operands]
        self._steps.append(_Step(names, form.format(*used), used))
        return [Value(self, name, *result) for name, result in zip(names, results, strict=True)]

    def step(self, form: str, operands: Sequence["Value"], shape: Shape, code: int) -> "Value":
        return self.steps(form, operands, [(shape, code)])[0]

    def _number(self, number: float) -> str:
        return f"{'f32' if self.real == F32 else 'f64'}({float(number)!r})"

    def lift(self, operand: Any) -> "Value":
        if isinstance(operand, Value):
            if operand._trace is not self:
                raise ValueError("a value of one formula was used in another")
            return operand
        array = np.array(operand)
        if array.dtype.kind not in "biufc" or array.ndim > 2:
            raise TypeError(f"a formula's constants are numbers, vectors or matrices, not {operand!r}")
        code = {"b": BOOL, "c": self.complex}.get(array.dtype.kind, self.real)
        if array.ndim == 0:
            text = self._number(array.real)
            text = f"complex({text}, {self._number(array.imag)})" if code == self.complex else text
            return self.step(f"bool({text})" if code == BOOL else text, [], (), code)
        if code == self.real and array.size and _are_identical(array, np.eye(len(array))):
            return self.step(f"eye({len(array)})", [], array.shape, code)
        same = (
            name
            for name, kept in self.constants.items()
            if kept[0] == code and _are_identical(kept[1], array)
        )
        name = next(same, f"constant{len(self.constants)}")
        self.constants[name] = code, array
        return Value(self, name, array.shape, code)

    def number(self, operand: Any) -> "Value":
        """Takes truth values as 0 and 1."""
        value = self.lift(operand)
        conversion = "f32({})" if self.real == F32 else "f64({})"
        return self.step(conversion, [value], value.shape, self.real) if value.code == BOOL else value

    def text(self, outputs: Sequence["Value"]) -> tuple[str, set[str]]:
        """Assigns the outputs to result0 and so on, and `info`. Also gives the names that it reads."""
        lines = ["info = failure()", *(f"result{i} = {output.name}" for i, output in enumerate(outputs))]
        needed = {output.name for output in outputs}
        for step in reversed(self._steps):
            if needed.intersection(step.results):
                names = ", ".join(name if name in needed else "_" for name in step.results)
                lines.append(f"{names} = {step.expression}")
                needed.update(step.operands)
        return "\n".join([*reversed(lines[1:]), lines[0]]), needed


def _not_known(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("a formula's values are not known while it is traced; choose between them by numpy.where")


def _method(name: str) -> Callable[..., Any]:
    return lambda self, *arguments, **options: self.traced_call(name, (self, *arguments), options)


class Value(NDArrayOperatorsMixin):  # type: ignore[misc, unused-ignore]
    """One member's number, vector or matrix."""

    def __init__(self, trace: Trace, name: str, shape: Shape, code: int) -> None:
        self._trace, self.name, self.shape, self.code = trace, name, shape, code
        self.ndim = len(shape)

    def __repr__(self) -> str:
        return f"<traced {self.dtype} of shape {self.shape}>"

    __bool__ = __float__ = __array__ = _not_known
    clip, diagonal, dot, mean = map(_method, ("clip", "diagonal", "dot", "mean"))
    conjugate, trace, transpose = map(_method, ("conjugate", "trace", "transpose"))

    def traced_call(self, name: str, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
        if name not in FUNCTIONS:
            raise TypeError(f"{name} cannot be part of a formula")
        return FUNCTIONS[name](self._trace, *arguments, **options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return self.traced_call(function.__name__, arguments, options)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if options:
            raise TypeError(
                f"{ufunc.__name__} takes no `{min(options)}` in a formula, so write x = x + y for x += y"
            )
        if method != "__call__" or ufunc.__name__ not in UFUNCS:
            raise TypeError(
                f"{ufunc.__name__}{'' if method == '__call__' else '.' + method} cannot be part of a formula"
            )
        return UFUNCS[ufunc.__name__](self._trace, *inputs)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a number has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator["Value"]:
        return (self[i] for i in range(len(self)))

    def reshaped(self, shape: Shape) -> "Value":
        """Only extents of 1 may come and go."""
        is_same = as_matrix(shape) == as_matrix(self.shape)
        return self._trace.step("{}" if is_same else "transpose({})", [self], shape, self.code)

    def __getitem__(self, index: Any) -> "Value":
        items = list(index) if isinstance(index, tuple) else [index]
        rest = [slice(None)] * (self.ndim - sum(item is not None and item is not ... for item in items))
        at = next((i for i, item in enumerate(items) if item is ...), len(items))
        items[at : at + 1] = rest
        if sum(item is not None for item in items) != self.ndim:
            raise IndexError(f"too many indices for {self}")
        extents, bounds, shape = iter(self.shape), [], []
        for item in items:
            if item is None:
                shape.append(1)
                continue
            if isinstance(item, bool) or not (isinstance(item, slice) or np.ndim(item) == 0):
                raise TypeError("a formula's indices are integers, slices, None and ...")
            chosen = range(next(extents))[item if isinstance(item, slice) else operator.index(item)]
            if isinstance(chosen, int):
                chosen = range(chosen, chosen + 1)
            elif chosen.step != 1 or not chosen:
                raise IndexError("a formula's slices have a step of 1, and are not empty")
            else:
                shape.append(len(chosen))
            bounds.append(chosen)
        if len(shape) > 2:
            raise IndexError("a formula's values have at most two axes")
        rows, cols = (range(1), range(1), *bounds)[-2:]
        form = f"{{}}[{rows.start}:{rows.stop}, {cols.start}:{cols.stop}]"
        return self._trace.step(form, [self], (len(rows), len(cols)), self.code).reshaped(tuple(shape))

    @property
    def dtype(self) -> Any:
        return np.dtype({F32: "f", F64: "d", F32 + 2: "F", F64 + 2: "D", BOOL: "?"}[self.code])

    @property
    def T(self) -> "Value":
        return (
            self if self.ndim < 2 else self._trace.step("transpose({})", [self], self.shape[::-1], self.code)
        )

    mT = T

    @property
    def real(self) -> "Value":
        return self.part("real({})") if self.code == self._trace.complex else self

    @property
    def imag(self) -> "Value":
        return self._trace.number(self).part("imag({})")

    def part(self, form: str) -> "Value":
        return self._trace.step(form, [self], self.shape, real_of(self.code))

    def conj(self) -> "Value":
        is_complex = self.code == self._trace.complex
        return self._trace.step("conj({})", [self], self.shape, self.code) if is_complex else self

    def sum(self, axis: int | None = None, *, keepdims: bool = False) -> "Value":
        value = self._trace.number(self)
        summed = range(self.ndim) if axis is None else [range(self.ndim)[axis]]
        word = "sum" if len(summed) == self.ndim else ("col_sums", "row_sums")[summed[0]]
        kept = tuple(1 if i in summed else extent for i, extent in enumerate(self.shape))
        total = self._trace.step(word + "({})", [value], kept, value.code)
        return total if keepdims else total.reshaped(tuple(n for i, n in enumerate(kept) if i not in summed))
