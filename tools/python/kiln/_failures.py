"""Turns a call's `info` into an exception, or hands it over."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeAlias, TypeVar, cast, get_args

import numpy as np
from numpy.linalg import LinAlgError

from kiln._core import first_failure
from kiln._places import Array, Place, Traced

P = ParamSpec("P")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

Outcome: TypeAlias = tuple[Place, R, Array]
"""The place, the result, and an info for each member."""


class Reporting(Protocol[P, R_co]):
    """A function that raises LinAlgError if a member fails."""

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R_co: ...

    def with_info(self, *arguments: P.args, **options: P.kwargs) -> tuple[R_co, Array]:
        """Returns the result and an int32 for each member, which is 0 unless that member failed."""


def error_for(message: str, shape: tuple[int, ...], index: int, info: int) -> Exception:
    member = tuple(map(int, np.unravel_index(index, shape)))
    where = f" at index {member[0] if len(member) == 1 else member} of the batch" if member else ""
    error: Any = LinAlgError(message + where)
    error.member, error.info = member, info
    return cast(Exception, error)


def reports(message: str) -> Callable[[Callable[P, Outcome[R]]], Reporting[P, R]]:
    def decorate(compute: Callable[P, Outcome[R]]) -> Reporting[P, R]:
        # help() shows this, and the caller gets only the result.
        compute.__annotations__["return"] = get_args(compute.__annotations__["return"])[1]

        @functools.wraps(compute)
        def raising(*arguments: Any, **options: Any) -> Any:
            try:
                place, result, info = compute(*arguments, **options)
            except Traced as traced:
                return traced.value.traced_call(compute.__name__, arguments, options)
            if failure := first_failure(place.hooks, info):
                raise error_for(message, tuple(info.shape), *failure)
            return result

        def with_info(*arguments: Any, **options: Any) -> tuple[R, Array]:
            """Returns the result and an int32 for each member, which is 0 unless that member failed."""
            place, result, info = compute(*arguments, **options)
            return result, place.give_values(info)

        with_info.__module__, with_info.__qualname__ = compute.__module__, f"{compute.__name__}.with_info"
        vars(raising)["with_info"] = with_info
        return cast(Reporting[P, R], raising)

    return decorate


SINGULAR = "Singular matrix"
NOT_DEFINITE = "Matrix is not positive definite"
