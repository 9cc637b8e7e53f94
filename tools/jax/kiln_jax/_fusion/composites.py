"""jnp.linalg's det and lstsq as a formula's words.

They are no primitives, but calls of `jit`. A call's name says little: a user's function may share it,
derivatives keep it, and vmap adds axes anywhere. So a call counts only if tracing JAX's function gives it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import jax
import jax.numpy as jnp

from .matrices import Matrix, merged, placed
from .solvers import last_two
from .values import Step
from .views import Shape

Axes = tuple[int | None, ...]  # what one vmap maps of each operand
LSTSQ = "lstsq({0}, {1})"


def det(a: Matrix) -> Matrix:
    return Matrix(Step("det({0})", (last_two(a),)), a.shape[:-2], a.batch_roles[:-2])


def lstsq(a: Matrix, b: Matrix) -> Matrix:
    depth = len(a.shape) - 2
    cols = depth + 1 if len(b.shape) > depth + 1 else None
    value = Step(LSTSQ, (last_two(a), b.filled(depth, cols)))
    shape = (*b.shape[:depth], a.shape[-1], *b.shape[depth + 1 :])
    batch = merged(a.batch_roles[:depth], b.batch_roles[:depth]) + (None,) * (len(shape) - depth)
    return placed(value, shape, batch, depth, cols)


@dataclass(frozen=True)
class Composite:
    function: Callable[..., Any]  # JAX's, with its first result only
    word: Callable[..., Matrix]  # on operands whose first axes are the vmaps'
    ranks: tuple[range, ...]  # that the function takes, for each operand


COMPOSITES = {
    "det": Composite(jnp.linalg.det, det, (range(2, 65),)),
    "_lstsq": Composite(lambda a, b: jnp.linalg.lstsq(a, b)[0], lstsq, (range(2, 3), range(1, 3))),
}


def mappings(shapes: Sequence[Shape], ranks: Sequence[range]) -> Iterator[list[Axes]]:
    """Each nest of vmaps, outermost first, that leaves operands of these ranks."""
    if all(len(shape) in allowed for shape, allowed in zip(shapes, ranks, strict=True)):
        yield []
    choices = [
        [*range(len(x)), None] if len(x) > r.start else [None] for x, r in zip(shapes, ranks, strict=True)
    ]
    for axes in product(*choices):
        pairs = list(zip(shapes, axes, strict=True))
        if len({shape[axis] for shape, axis in pairs if axis is not None}) == 1:
            rest = [shape if axis is None else shape[:axis] + shape[axis + 1 :] for shape, axis in pairs]
            yield from ([axes, *inner] for inner in mappings(rest, ranks))


def result_order(equation: Any, function: Callable[..., Any], nest: Sequence[Axes]) -> list[int] | None:
    """If `function` under these vmaps makes this call: the call's first result's axes, the vmaps' first."""
    for axes in reversed(nest):
        function = jax.vmap(function, axes)
    try:
        traced = jax.make_jaxpr(function)(*(atom.aval for atom in equation.invars))
    except (TypeError, ValueError):  # JAX's function refuses such operands
        return None
    call = next(each for each in traced.eqns if each.primitive.name == "jit")
    if str(call.params["jaxpr"]) != str(equation.params["jaxpr"]):
        return None
    variable = call.outvars[0]
    order = list(range(variable.aval.ndim))
    for each in traced.eqns:
        if each.primitive.name == "transpose" and each.invars[0] is variable:
            variable, order = each.outvars[0], [order[i] for i in each.params["permutation"]]
    return order


def mapped_axes_first(operands: Sequence[Matrix], nest: Sequence[Axes]) -> list[Matrix]:
    """An operand repeats along a vmap that does not map it."""
    rests = [list(range(len(x.shape))) for x in operands]
    sources = [
        [None if i is None else rest.pop(i) for i, rest in zip(axes, rests, strict=True)] for axes in nest
    ]
    sizes = [
        next(x.shape[i] for x, i in zip(operands, axes, strict=True) if i is not None) for axes in sources
    ]
    return [
        x.arranged((*sizes, *(x.shape[i] for i in rest)), [*(axes[place] for axes in sources), *rest])
        for place, (x, rest) in enumerate(zip(operands, rests, strict=True))
    ]


def as_word(equation: Any, operands: Callable[[], Sequence[Matrix]]) -> Matrix | None:
    """The first result of a call of `jit`, if it is one of the composites."""
    composite = COMPOSITES.get(equation.params["name"])
    if not composite or len(equation.invars) != len(composite.ranks):
        return None
    for nest in mappings([atom.aval.shape for atom in equation.invars], composite.ranks):
        order = result_order(equation, composite.function, nest)
        if order is not None:
            x = composite.word(*mapped_axes_first(operands(), nest))
            return x.arranged(equation.outvars[0].aval.shape, [order.index(i) for i in range(len(order))])
    return None
