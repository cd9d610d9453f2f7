"""Running the master's solutions in this process, from the top and one cell after another, as Jupyter would."""

import os
import random
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from itertools import groupby
from typing import Any

from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.figures import end_figures, watch_pyplot
from lingrade.sandbox.parcels import Parcels, packed
from lingrade.sandbox.randomness import GENERATORS, Randomness, random_state, seeded
from lingrade.sandbox.script import copied
from lingrade.sandbox.workspace import Workspace

END = 10**9  # a cell below all others


class Walk:
    def __init__(
        self, statements: Sequence[Statement], vital: set[Statement], workspace: Workspace, title: str, seed: int
    ):
        """A statement that is not `vital` may fail, as a download would. Tracebacks give the cells the `title`."""
        from unittest.mock import MagicMock  # slow to load, and a course with reference/ needs no walk

        self.cell = 0  # the last that has run
        self.names: dict[str, Any] = {"__name__": "__main__", "get_ipython": MagicMock(), "display": MagicMock()}
        self.randomness = Randomness(seeded(seed))
        self.draws: dict[int, Parcels] = {}  # every generator as it was above each cell that draws from one
        self._statements, self._vital, self._workspace, self._title = statements, vital, workspace, title
        workspace.restore()

    def advance(self, to_cell: int) -> None:
        statements = [each for each in self._statements if self.cell < each.cell <= to_cell]
        if statements:
            with self._as_a_notebook(self.randomness):
                for cell, its_statements in groupby(statements, lambda each: each.cell):
                    before = self.generators()
                    self._run(its_statements, self.names)
                    if not before.items() <= self.generators().items():
                        self.draws[cell] = before
        self.cell = max(self.cell, to_cell)

    def trying(self, statements: Sequence[Statement], name: str) -> Any:
        """What these statements would make of the variable. The walk stays as it is."""
        before = dict(self.names)
        read = {each for statement in statements for each in statement.reads} & before.keys()
        self.names.update({each: copied(before[each]) for each in read if not isinstance(before[each], type(os))})
        try:
            with self._as_a_notebook(aside := replace(self.randomness)):
                self._run(statements, self.names, are_vital=True)
            self.randomness.was_used = aside.was_used
            return self.names[name]
        finally:
            self.names.clear()
            self.names.update(before)

    def defining(self, statements: Sequence[Statement], name: str, own: dict[str, Any] | None = None) -> Any:
        """The function or class that these statements would give, among its `own` names and the walk's others."""
        names = self.names | (own or {})
        with self._as_a_notebook(replace(self.randomness)):
            self._run(statements, names, are_vital=True)
        return names[name]

    def generators(self) -> Parcels:
        """By name. The global ones have the empty name."""
        named = {name: value for name, value in self.names.items() if isinstance(value, GENERATORS)}
        return packed({"": random_state(), **named}, {})

    def _run(self, statements: Iterable[Statement], names: dict[str, Any], are_vital: bool = False) -> None:
        cell = 0
        for statement in statements:
            if statement.cell != cell:
                cell = statement.cell
                end_figures()
            source = "\n" * (statement.line - 1) + statement.source
            try:
                exec(compile(source, f"<{self._title}, cell {cell}>", "exec", dont_inherit=True), names)
            except Exception:
                if are_vital or statement in self._vital:
                    raise
            watch_pyplot()

    @contextmanager
    def _as_a_notebook(self, randomness: Randomness) -> Iterator[None]:
        from unittest.mock import patch

        try:
            with (
                randomness.entered(),
                self._workspace.entered(),
                open(os.devnull, "w", encoding="utf-8") as nowhere,
                redirect_stdout(nowhere),
                warnings.catch_warnings(action="ignore"),
                patch("numpy.random.bit_generator.randbits", random.getrandbits),  # so that all workers agree
            ):
                yield
        finally:
            end_figures()
