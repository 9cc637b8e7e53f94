"""Notices when a function's global or enclosing variables are no longer those that it was traced with."""

import contextlib
import dis
import inspect
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)


class Captures:
    """The variables that a function reads, also through formulas and its own module's functions."""

    def __init__(self, function: Any) -> None:
        self._globals: list[tuple[dict[str, Any], str, Any]] = []
        self._cells: list[tuple[CellType, Any]] = []
        self._arrays: list[tuple[Any, bytes]] = []
        self._seen: set[FunctionType] = set()
        self._follow(inspect.unwrap(function))

    def _follow(self, function: Any) -> None:
        if not isinstance(function, FunctionType) or function in self._seen:
            return
        self._seen.add(function)
        scope, values = function.__globals__, []
        for name in scope.keys() & _globals_read(function.__code__):
            values.append(scope[name])
            self._globals.append((scope, name, values[-1]))
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # it is not assigned yet
                values.append(cell.cell_contents)
                self._cells.append((cell, values[-1]))
        for value in values:
            if isinstance(value, np.ndarray):
                self._arrays.append((value, value.tobytes()))
            elif isinstance(value, FunctionType) and value.__globals__ is scope:
                self._follow(value)
            elif hasattr(type(value), "with_info"):
                self._follow(inspect.unwrap(value))

    def have_changed(self) -> bool:
        for scope, name, value in self._globals:
            if scope.get(name) is not value:
                return True
        for cell, value in self._cells:
            if cell.cell_contents is not value:
                return True
        return bool(self._arrays) and any(array.tobytes() != kept for array, kept in self._arrays)
