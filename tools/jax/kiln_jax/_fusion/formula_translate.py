"""From a jaxpr's equations to a formula's values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import prod
from typing import Any

import numpy as np

from .cholesky_solves import operands_of
from .composites import LSTSQ, as_word
from .matrices import (
    COLS,
    ROWS,
    Matrix,
    Operand,
    aligned,
    check_order,
    contracted,
    eye,
    is_eye,
    reshaped,
    sliced,
    summed,
)
from .pointwise import converted, is_pointwise, pointwise_step
from .solvers import SOLVERS, inverted
from .translate import CALLS, KEEPS_ELEMENTS, is_empty
from .values import FusionError, Step, Value
from .views import Shape

TYPE_NAMES = {"bool": "bool", "float32": "f32", "float64": "f64", "complex64": "c64", "complex128": "c128"}
PARTS = {"c64": "f32", "c128": "f64"}
ON_PARTS = {name: name + "({0})" for name in ("abs", "conj", "real", "imag")} | {
    "complex": "complex({0}, {1})"
}
ON_COMPLEX = ("add", "add_any", "sub", "mul", "square", "neg", "eq", "ne", "integer_pow", "select_n")
# Masks such as jnp.tril's are made of integers, which a formula lacks.
ON_KNOWN_INTEGERS = {
    "add": np.add,
    "sub": np.subtract,
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
DESCRIPTIONS = {"_lstsq": "lstsq, which must have the default rcond"}


class Located(FusionError):
    """A refusal that names its primitive already."""


@dataclass(frozen=True)
class Input:
    """It becomes a Matrix when it is read, so that one which is not read needs no place."""

    array: int
    aval: Any
    is_batched: bool


class LuFactor:
    """Stands for a result of `lu`, which only `custom_linear_solve` may take."""


class LstsqDetail:
    """Stands for a result of lstsq other than the solution, and for all that is made from one."""


def type_name(dtype: Any) -> str:
    if str(dtype) not in TYPE_NAMES:
        raise FusionError(f"has dtype {dtype}, but a formula takes only {', '.join(TYPE_NAMES)}")
    return TYPE_NAMES[str(dtype)]


def long_extents(shape: Shape) -> Shape:
    return tuple(extent for extent in shape if extent != 1)


def literal(number: Any) -> Value:
    dtype = type_name(number.dtype)
    if dtype in PARTS:
        return Step("complex({0}, {1})", (literal(number.real), literal(number.imag)))
    return Step(f"{dtype}({int(number) if dtype == 'bool' else float(number)!r})", ())


def without_repeats(array: Any) -> Any:
    return array[(*(slice(None if stride else 1) for stride in array.strides), ...)]


def folded(equation: Any, operands: Sequence[Any]) -> Any:
    """The result as a NumPy array, if it is a step towards a constant mask."""
    name, params = equation.primitive.name, equation.params
    if not all(isinstance(each, np.ndarray) for each in operands):
        return None
    if name == "iota":
        shape, axis = params["shape"], params["dimension"]
        array = np.arange(shape[axis]).reshape([-1] + [1] * (len(shape) - 1 - axis))
    elif name == "convert_element_type" and np.can_cast(operands[0].dtype, params["new_dtype"], "same_kind"):
        array = without_repeats(operands[0])
    elif name in ON_KNOWN_INTEGERS and operands[0].dtype.kind == "i":
        array = ON_KNOWN_INTEGERS[name](*map(without_repeats, operands))
    else:
        return None
    result = equation.outvars[0].aval
    return np.broadcast_to(np.asarray(array).astype(result.dtype), result.shape)


class FormulaTranslator:
    """Each method named for a primitive takes its equation and its operands."""

    def __init__(self, input_count: int, batch: Shape) -> None:
        self.input_count = input_count
        self.batch = batch
        self.constant_arrays: list[Any] = []
        self.progress = 0
        self.needs_doubles = False
        self.has_single_lstsq = False
        self.is_in_diagonal = False

    def operand(self, array: int, shape: Shape, dtype: Any, is_batched: bool) -> Matrix:
        batch = self.batch if is_batched else ()
        extents = long_extents(shape)[len(batch) :]
        if len(extents) > 2 or 0 in extents:
            raise FusionError(f"reads the shape {shape}, which is no matrix or batch of the results' size")
        check_order(max(extents, default=1))
        roles = iter((*range(len(batch)), ROWS, COLS))
        value = Operand("", (), array, (prod(batch), *extents, 1, 1)[:3], type_name(dtype))
        return Matrix(value, shape, tuple(None if extent == 1 else next(roles) for extent in shape))

    def constant(self, whole: Any) -> Matrix:
        array = without_repeats(whole)
        extents, dtype = long_extents(array.shape), type_name(array.dtype)
        if not extents:
            return Matrix(literal(array.reshape(())), whole.shape, (None,) * whole.ndim)
        same = (
            i
            for i, other in enumerate(self.constant_arrays)
            if other.dtype == array.dtype and other.tobytes() == array.tobytes()
        )
        index = next(same, len(self.constant_arrays))
        if index == len(self.constant_arrays):
            self.constant_arrays.append(np.ascontiguousarray(array))
        is_batched = len(extents) > 2 and extents[: len(self.batch)] == self.batch
        made = self.operand(self.input_count + index, array.shape, array.dtype, is_batched)
        value = made.value
        if len(extents) == 2 and np.array_equal(array.reshape(extents), np.eye(extents[0])):
            value = converted(eye(extents[0]), dtype)
        elif isinstance(value, Operand) and dtype == "bool" and len(extents) == 2:
            value = replace(value, is_lower_mask=np.array_equal(array.reshape(extents), np.tri(*extents)))
        return Matrix(value, whole.shape, made.roles)

    def matrix(self, value: Any) -> Matrix:
        if isinstance(value, LuFactor):
            raise FusionError("reads the factors of 'lu', which only solve, inv and det may use")
        if isinstance(value, LstsqDetail):
            raise FusionError(
                "needs the residuals, rank or singular values of lstsq, which gives only the solution"
            )
        if isinstance(value, Input):
            return self.operand(value.array, value.aval.shape, value.aval.dtype, value.is_batched)
        return value if isinstance(value, Matrix) else self.constant(value)

    def call(self, called: Any, inputs: Sequence[Any]) -> list[Any]:
        jaxpr = getattr(called, "jaxpr", called)
        values = dict(zip(jaxpr.invars, inputs, strict=True))
        for variable, value in zip(jaxpr.constvars, getattr(called, "consts", ()), strict=True):
            values[variable] = np.asarray(value, variable.aval.dtype)

        def read(atom: Any) -> Any:
            return np.asarray(atom.val, atom.aval.dtype) if hasattr(atom, "val") else values[atom]

        for equation in jaxpr.eqns:
            try:
                results = self.equation(equation, [read(atom) for atom in equation.invars])
            except Located as error:
                if equation.primitive.name != "jit":
                    raise
                callee = equation.params["name"]
                raise Located(f"in {DESCRIPTIONS.get(callee, callee)}, {error}") from None
            except FusionError as error:
                prefix = f"the primitive '{equation.primitive.name}' "
                raise Located(prefix + str(error).removeprefix(prefix)) from None
            values.update(zip(equation.outvars, results, strict=True))
            self.progress += 1
        return [read(atom) for atom in jaxpr.outvars]

    def equation(self, equation: Any, operands: list[Any]) -> list[Any]:
        name = equation.primitive.name
        if name == "jit" and (made := self.composite(equation, operands)):
            return made
        if name in CALLS:
            return self.call(equation.params[CALLS[name]], operands)
        if name in KEEPS_ELEMENTS and name != "squeeze":
            return operands
        if any(isinstance(each, LstsqDetail) for each in operands):
            return [LstsqDetail() for _ in equation.outvars]
        if any(map(is_empty, (*equation.invars, *equation.outvars))):
            raise FusionError("has an empty value")
        if (known := folded(equation, operands)) is not None:
            return [known]
        if name in UNPLACED_RULES:
            return list(UNPLACED_RULES[name](self, equation, *operands))
        is_elementwise = is_pointwise(name) or name in ON_PARTS
        if not (is_elementwise or name in SOLVERS or name in RULES):
            raise FusionError("is not supported")
        matrices = [self.matrix(each) for each in operands]
        self.needs_doubles |= any(type_name(x.aval.dtype) in ("f64", "c128") for x in equation.outvars)
        if name in SOLVERS:
            return SOLVERS[name](equation, *matrices)
        results: Any = (FormulaTranslator.pointwise if is_elementwise else RULES[name])(
            self, equation, *matrices
        )
        return list(results) if equation.primitive.multiple_results else [results]

    def promoted(self, equation: Any, operands: Sequence[Any]) -> list[Matrix]:
        """The operands in the first result's dtype."""
        if any(map(is_empty, equation.invars)):
            raise FusionError("has an empty value")
        wanted = equation.outvars[0].aval.dtype
        return [
            x if atom.aval.dtype == wanted else replace(x, value=converted(x.value, type_name(wanted)))
            for atom, x in zip(equation.invars, map(self.matrix, operands), strict=True)
        ]

    def composite(self, equation: Any, operands: Sequence[Any]) -> list[Any] | None:
        try:
            word = as_word(equation, lambda: self.promoted(equation, operands))
        except FusionError as error:
            raise Located(f"the call {error}") from None
        if word is None:
            return None
        is_double = type_name(equation.outvars[0].aval.dtype) in ("f64", "c128")
        self.needs_doubles |= is_double
        self.has_single_lstsq |= not is_double and bool(operands_of(word.value, LSTSQ))
        return [word, *(LstsqDetail() for _ in equation.outvars[1:])]

    def pointwise(self, equation: Any, *operands: Matrix) -> Matrix:
        name, result = equation.primitive.name, equation.outvars[0].aval
        values, roles = aligned([each.broadcast(result.shape, range(len(each.shape))) for each in operands])
        types = [type_name(atom.aval.dtype) for atom in equation.invars]
        is_complex = any(each in PARTS for each in types)
        if name == "mul" and self.is_in_diagonal and any(map(is_eye, values)):
            # An infinity off the diagonal must not reach it.
            value: Value = Step("select({1} != 0, {0}, 0)", (*sorted(values, key=is_eye),))
        elif name in ON_PARTS:
            value = Step(ON_PARTS[name], (*values,))
        elif is_complex and name == "div":
            value = Step("{0} / {1}", (*values,))
        elif is_complex and name not in ON_COMPLEX:
            raise FusionError("is not supported on complex numbers")
        else:
            value = pointwise_step(name, equation.params, values, types, type_name(result.dtype))
        return Matrix(value, result.shape, roles)

    def convert_element_type(self, equation: Any, x: Matrix) -> Matrix:
        source, to = type_name(equation.invars[0].aval.dtype), type_name(equation.outvars[0].aval.dtype)
        value = x.value
        if source in PARTS and to not in PARTS:
            value = Step("{0} != 0" if to == "bool" else "real({0})", (value,))
        return Matrix(value if source == to else converted(value, to), x.shape, x.roles)

    def broadcast_in_dim(self, equation: Any, x: Matrix) -> Matrix:
        return x.broadcast(equation.params["shape"], equation.params["broadcast_dimensions"])

    def transpose(self, equation: Any, x: Matrix) -> Matrix:
        return x.arranged(equation.outvars[0].aval.shape, equation.params["permutation"])

    def squeeze(self, equation: Any, x: Matrix) -> Matrix:
        return reshaped(x, equation.outvars[0].aval.shape)

    def reshape(self, equation: Any, x: Matrix) -> Matrix:
        if (order := equation.params["dimensions"]) is not None:
            x = x.arranged(tuple(x.shape[i] for i in order), order)
        return reshaped(x, equation.outvars[0].aval.shape)

    def slice(self, equation: Any, x: Matrix) -> Matrix:
        params = equation.params
        steps = params["strides"] or [1] * len(x.shape)
        return sliced(x, dict(enumerate(map(range, params["start_indices"], params["limit_indices"], steps))))

    def split(self, equation: Any, x: Matrix) -> list[Matrix]:
        bounds = pairwise(accumulate(map(int, equation.params["sizes"]), initial=0))
        return [sliced(x, {equation.params["axis"]: range(start, end)}) for start, end in bounds]

    def pad(self, equation: Any, x: Matrix, _: Matrix) -> Matrix:
        """jnp.diag pads by nothing."""
        if any(map(any, equation.params["padding_config"])):
            raise FusionError("is not supported")
        return x

    def reduce_sum(self, equation: Any, x: Matrix) -> Matrix:
        return summed(x, equation.params["axes"])

    def dot_general(self, equation: Any, *operands: Matrix) -> Matrix:
        precision, result = equation.params["precision"], equation.outvars[0].aval
        if precision is not None and not isinstance(precision, tuple):
            raise FusionError(f"is not supported with the algorithm {precision}")
        wanted = type_name(result.dtype)
        if wanted == "bool":
            raise FusionError("is not supported on bool")
        inner, batch = equation.params["dimension_numbers"]
        rows, cols = (
            [i for i in range(len(operands[s].shape)) if i not in (*inner[s], *batch[s])] for s in (0, 1)
        )
        sources = ([*batch[0], *rows, *[None] * len(cols)], [*batch[1], *[None] * len(rows), *cols])
        shape = (*result.shape, *(operands[0].shape[i] for i in inner[0]))
        sides = []
        for side, x in enumerate(operands):
            if equation.invars[side].aval.dtype != result.dtype:
                x = Matrix(converted(x.value, wanted), x.shape, x.roles)
            sides.append(x.arranged(shape, [*sources[side], *inner[side]]))
        return contracted(sides[0], sides[1], result.ndim)

    def lu(self, equation: Any, _: Any) -> list[Any]:
        return [LuFactor() for _ in equation.outvars]

    def custom_linear_solve(self, equation: Any, *operands: Any) -> list[Any]:
        jaxprs, lengths = equation.params["jaxprs"], equation.params["const_lengths"]
        for_product, _, for_solve, _, b = (
            operands[start:end] for start, end in pairwise([*accumulate(lengths, initial=0), len(operands)])
        )
        if len(equation.outvars) > 1 or not any(isinstance(each, LuFactor) for each in for_solve):
            return self.call(jaxprs.solve, [*for_solve, *b])
        return [
            inverted(lambda x: self.matrix(self.call(jaxprs.matvec, [*for_product, x])[0]), self.matrix(b[0]))
        ]

    def platform_index(self, equation: Any) -> list[Any]:
        return [np.zeros((), equation.outvars[0].aval.dtype)]

    def cond(self, equation: Any, _: Any, *operands: Any) -> list[Any]:
        """jnp.diagonal gathers, but has a branch for Mosaic that sums its product with the identity."""
        branch = equation.params["branches"][0]
        names = [each.primitive.name for each in getattr(branch, "jaxpr", branch).eqns]
        is_for_mosaic = equation.params.get("branches_platforms") == (("mosaic",), None)
        if not is_for_mosaic or [name for name in names if name not in ARRANGES] != ["mul", "reduce_sum"]:
            raise FusionError("is not supported")
        self.is_in_diagonal = True
        results = self.call(branch, operands)
        self.is_in_diagonal = False
        return results


def rules(*names: str) -> dict[str, Any]:
    return {name: getattr(FormulaTranslator, name) for name in names}


ARRANGES = ("broadcast_in_dim", "reshape", "squeeze", "transpose")
RULES = rules(*ARRANGES, "convert_element_type", "dot_general", "pad", "reduce_sum", "slice", "split")
UNPLACED_RULES = rules("cond", "custom_linear_solve", "lu", "platform_index")
