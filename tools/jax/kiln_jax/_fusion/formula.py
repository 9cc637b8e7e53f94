"""A jaxpr as one Kiln formula: the choice of its batch, its text, and its tensors' layouts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from math import prod
from typing import Any

from .formula_translate import FormulaTranslator, Input, Located, long_extents, type_name
from .kernel import MAX_TENSORS, Kernel, Layout
from .matrices import MAX_ORDER, Matrix, Operand, check_order
from .solvers import Factor
from .values import FusionError, Step, Value, sources_first
from .views import Shape

MAX_GUESSES = 256  # for each batch


class Formula(Kernel):
    def mapped(self, size: int, is_mapped: Sequence[bool]) -> "Formula":
        """The same text for a batch that is `size` times as large."""
        moves = [array < len(is_mapped) and is_mapped[array] for array in self.operands]
        moves += [True] * (len(self.layouts) - len(moves))
        batch = self.layouts[-1][1]
        layouts = []
        for (_, own, rows, cols, *_), is_moved in zip(self.layouts, moves, strict=True):
            if own != (batch if is_moved else 1):
                raise FusionError("an argument is shared along only some axes of the batch")
            layouts.append(packed((size * own if is_moved else 1, rows, cols)))
        return replace(self, layouts=layouts)


def packed(extents: Shape) -> Layout:
    batch, rows, cols = extents
    return (0, batch, rows, cols, rows * cols, cols, 1)


def stored(x: Matrix, batch: Shape) -> tuple[Value, Layout]:
    long = [i for i, extent in enumerate(x.shape) if extent != 1]
    inner: list[int | None] = [*long[len(batch) :]]
    extents = long_extents(x.shape)
    is_in_order = all(x.roles[axis] in (None, role) for role, axis in enumerate(long[: len(batch)]))
    if extents[: len(batch)] != batch or len(inner) > 2 or not is_in_order or 0 in extents:
        raise FusionError(f"has the shape {x.shape}, which is not the batch {batch} and then a matrix")
    check_order(max(extents[len(batch) :], default=1))
    return x.oriented(*[*inner, None, None][:2]), packed((prod(batch), *extents[len(batch) :], 1, 1)[:3])


def written(values: Sequence[Value]) -> tuple[list[str], list[Operand]]:
    """The statements, in which each distinct step is made once, and the operands that they read."""
    names: dict[Value, str] = {}
    operands: dict[tuple[int, Shape], Operand] = {}
    steps: dict[str, list[str]] = {}  # the names of each expression's results
    for each in sources_first(values):
        assert isinstance(each, Step)
        if isinstance(each, Operand):
            operands.setdefault((each.array, each.extents), each)
            names[each] = f"t{list(operands).index((each.array, each.extents))}"
            continue
        index, count = (each.index, each.count) if isinstance(each, Factor) else (0, 1)
        results = steps.setdefault(each.formula.format(*(names[x] for x in each.operands)), ["_"] * count)
        if results[index] == "_":
            results[index] = f"v{len(names)}"
        names[each] = results[index]
    statements = [f"{', '.join(results)} = {expression}" for expression, results in steps.items()]
    statements += [f"t{len(operands) + i} = {names[value]}" for i, value in enumerate(values)]
    return statements, list(operands.values())


def translated(jaxpr: Any, translator: FormulaTranslator, batched: set[int]) -> Formula:
    results = translator.call(jaxpr, [Input(i, aval, i in batched) for i, aval in enumerate(jaxpr.in_avals)])
    try:
        types = [type_name(aval.dtype) for aval in jaxpr.out_avals]
        outputs = [stored(translator.matrix(each), translator.batch) for each in results]
    except FusionError as error:
        raise Located(f"a result {error}") from None
    statements, operands = written([value for value, _ in outputs])
    if len(operands) + len(outputs) > MAX_TENSORS:
        raise FusionError(
            f"it reads {len(operands)} tensors and writes {len(outputs)}, but the limit is {MAX_TENSORS}"
        )
    has_doubles = bool({"f64", "c128"} & {*types, *(each.dtype for each in operands)})
    if translator.needs_doubles and not has_doubles:
        raise FusionError("a step is in double precision, but no argument or result is")
    if translator.has_single_lstsq and has_doubles:
        raise FusionError(
            "an lstsq in single precision would get the rcond of the formula's double precision"
        )
    layouts = [packed(each.extents) for each in operands] + [layout for _, layout in outputs]
    return Formula("; ".join(statements), layouts, [x.array for x in operands], translator.constant_arrays)


def batched_inputs(shapes: Sequence[Shape], batch: Shape) -> Iterator[set[int]]:
    """An argument that starts like the batch may still be shared, as a 6 x 6 one in a batch of 6."""
    starting = {i for i, shape in enumerate(shapes) if batch and shape[: len(batch)] == batch}
    doubtful = [i for i in sorted(starting) if len(shapes[i]) <= 2 and max(shapes[i]) <= MAX_ORDER]
    for count in range(len(doubtful) + 1):
        for shared in combinations(doubtful, count):
            yield starting - set(shared)


def make_formula(jaxpr: Any) -> Formula:
    """Tries each batch that the results allow. A wrong guess is refused by the step that it does not fit."""
    shapes = [long_extents(aval.shape) for aval in jaxpr.in_avals]
    first = long_extents(jaxpr.out_avals[0].shape) if jaxpr.out_avals else ()
    refusals = []
    for rank in range(max(len(first) - 2, 0), len(first) + 1):
        for batched in islice(batched_inputs(shapes, first[:rank]), MAX_GUESSES):
            translator = FormulaTranslator(len(shapes), first[:rank])
            try:
                return translated(jaxpr, translator, batched)
            except FusionError as error:
                refusals.append((translator.progress, translator.batch, str(error)))
    _, batch, cause = max(refusals, key=lambda refusal: refusal[0])
    _, first_batch, first_cause = refusals[0]
    if batch == first_batch or cause == first_cause:
        raise FusionError(cause)
    raise FusionError(f"with the batch {batch}, {cause}, and with the batch {first_batch}, {first_cause}")
