"""The right answer to each exercise: from a module in reference/, or else from the master's own solutions."""

import importlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from functools import cached_property
from typing import Any

from lingrade.common.files import files_under
from lingrade.course import Assignment
from lingrade.errors import GraderFault, UserError
from lingrade.notebooks.code.parse import announced, parse_cell
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.code.variables import without_self_checks
from lingrade.notebooks.material import Material
from lingrade.notebooks.stubs import answer_cell
from lingrade.sandbox.parcels import Parcels, packed
from lingrade.sandbox.randomness import GENERATORS
from lingrade.sandbox.script import Version, copied
from lingrade.sandbox.workspace import Workspace
from lingrade.suite.catalogue import HIDDEN, Variant, load_catalogue
from lingrade.suite.faults import SUITE_ERRORS, fault_in
from lingrade.suite.walk import END, Walk

_MOST_VERSIONS = 12  # of the data, for which values are kept; each secret may draw its own
# Not the sandbox's seed, so that a solution which leaves out its own does not match by luck.
_SEED, _OTHER_SEED = 1, 2


class _Version:
    """The reference on one version of the assignment's files."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.values: dict[int, dict[str, Any]] = {}  # the answers, by the seed of the walk
        self.finished: dict[int, Walk] = {}
        self.untouched: dict[str, Any] = {}  # the variables that functions read, before any test has called them
        self.aside: Walk | None = None  # stops at each answer cell in turn, to try something there
        self.variants: dict[Variant, Any] = {}


class Reference:
    def __init__(self, assignment: Assignment, material: Material) -> None:
        self.assignment, self.material = assignment, material
        self._versions: dict[Version, _Version] = {}
        self._cells = {name: answer_cell(name, material.solution) for name in assignment.in_code}

    @contextmanager
    def opened(self) -> Iterator["Reference"]:
        """Everything else is for use inside this, where the assignment's files are in the working folder."""
        try:
            with self.working_folder():
                yield self
        finally:
            for version in self._versions.values():
                version.workspace.remove()

    def working_folder(self) -> AbstractContextManager[None]:
        if self.material.files or self.material.solution:
            return self._on(()).workspace.entered()
        return chdir(self.assignment.course.root)

    def on(self, data: Version) -> AbstractContextManager[None]:
        """With these files in place of the assignment's."""
        return self._on(data).workspace.entered() if data else nullcontext()

    def hidden_files(self) -> dict[str, bytes]:
        folder = self.assignment.folder("autograder") / HIDDEN
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_under(folder)}

    def answer(self, name: str, data: Version = (), second_run: bool = False) -> Any:
        """A `second_run` differs only where a solution draws random numbers without a seed."""
        if self.assignment.reference_module:
            with self.on(data):
                names = self._names(data)
                if name not in names:
                    raise GraderFault(f"reference/{self.assignment.settings.reference}.py has no `{name}`.")
                return names[name]
        is_random = second_run and self._finished(data, _SEED).randomness.was_used
        seed = _OTHER_SEED if is_random else _SEED
        names = self._finished(data, seed).names | self._on(data).values[seed]
        if name not in names:
            raise GraderFault(f"{self._title} has no `{name}`.")
        return names[name]

    def anew(self, name: str, data: Version) -> Any:
        """The function or class, without any state that other students' calls have left in it."""
        if self.material.is_bank and not self.assignment.reference_module:
            return self._finished(data, _SEED).defining(self._apart(name), name)
        if self.assignment.reference_module or not self._definition(name):
            return self.answer(name, data)
        used = filter(None, map(self._definition, self._program.names_used_by(name)))
        again = {self._definition(name), *(each for each in used if not each.source.startswith("class "))}
        own = {read: copied(value) for read, value in self._read_by(name, data).items()}
        return self._finished(data, _SEED).defining([each for each in self._statements if each in again], name, own)

    def variables_of(self, name: str) -> set[str]:
        """Those that the function or class reads, also through others."""
        definitions = filter(None, map(self._definition, [name, *self._program.names_used_by(name)]))
        return {read for each in definitions for read in self._program.variables_read_by(each)}

    def rests_on_a_variable(self, name: str) -> bool:
        """Whether the function or class uses another answer that is a variable, however indirectly."""
        return not self._variables.keys().isdisjoint(self._program.names_used_by(name) - {name})

    def reads_a_generator(self, name: str, data: Version) -> bool:
        """Whether the function or class draws from one of the notebook's."""
        values = () if self.assignment.reference_module else self._read_by(name, data).values()
        return any(isinstance(value, GENERATORS) for value in values)

    def is_random(self) -> bool:
        return any(
            walk.randomness.was_used for version in self._versions.values() for walk in version.finished.values()
        )

    def variant(self, variant: Variant, data: Version = ()) -> Any:
        """What it gives for the exercise's name."""
        cell = self._cells.get(variant.exercise)
        is_variable = variant.exercise in self._variables
        if variant.function and self.assignment.reference_module and not is_variable:
            return variant.function
        assert cell
        known = self._on(data).variants
        if variant not in known:
            statements = [
                each for each in parse_cell(cell.number, variant.code(cell.source)) if isinstance(each, Statement)
            ]
            if is_variable:
                known[variant] = self._aside(data, cell.number - 1).trying(statements, variant.exercise)
            else:
                known[variant] = self._finished(data, _SEED).defining(statements, variant.exercise)
        return known[variant]

    def solution_of(self, name: str) -> str:
        """The master's answer cell. Empty where grading does without the master."""
        cell = self._cells.get(name)
        return cell.source if cell else ""

    def names_above(self, variable: str, data: Version) -> dict[str, Any]:
        """The master's, just above that answer cell. Change none of their values."""
        return dict(self._aside(data, self._variables[variable] - 1).names)

    def check_variant(self, variant: Variant) -> None:
        cell = self._cells.get(variant.exercise)
        if not variant.function:
            assert cell
            variant.code(cell.source)

    def set_with(self, variable: str) -> set[str]:
        """The other variables that its cell sets or changes for later cells, such as `y_train` with `X_train`."""
        cell = self._cells[variable]
        assert cell
        own = [each for each in self._statements if each.cell == cell.number and each.kind == "other"]
        changed = {name for each in own if not each.only_shows for name in self._program.affects(each)}
        return changed & self._read_after(cell.number)

    def parcels(self, variable: str, others: set[str], data: Version) -> Parcels:
        """For the sandbox: its value, and those of the `others` that later cells read, once it is answered."""
        cell = self._cells[variable]
        assert cell
        later = {other for other, its in self._cells.items() if its and its.number >= cell.number}
        wanted = (others & self._read_after(cell.number)) - later
        names = self._aside(data, cell.number).names if wanted else {}
        beside = packed({name: names[name] for name in sorted(wanted & names.keys())}, names)
        with self.on(data):
            return beside | packed({variable: self.answer(variable, data)}, self._names(data))

    def draws(self, data: Version) -> dict[str, Parcels]:
        """The random generators above each cell that draws from one.

        An answer cell goes by each of its variables, and a given cell by its first statement.
        """
        walk = self._finished(data, _SEED)
        draws = walk.draws | (
            dict.fromkeys(self._variables.values(), walk.generators()) if self.material.is_bank else {}
        )
        firsts = {each.cell: each.source for each in reversed(self._statements)}
        places = [*self._variables.items(), *((source, cell) for cell, source in firsts.items())]
        return {place: draws[cell] for place, cell in places if cell in draws}

    def _definition(self, name: str) -> Statement | None:
        binders = self._program.binders(name)
        return binders[0] if [each.kind for each in binders] == ["definition"] else None

    def _read_by(self, name: str, data: Version) -> dict[str, Any]:
        self._finished(data, _SEED)
        untouched = self._on(data).untouched
        return {read: untouched[read] for read in self.variables_of(name) & untouched.keys()}

    def _names(self, data: Version) -> dict[str, Any]:
        module = self.assignment.reference_module
        return vars(importlib.import_module(module)) if module else self._finished(data, _SEED).names

    def _read_after(self, cell: int) -> set[str]:
        later = self._program.statements if self.material.is_bank else [s for s in self._statements if s.cell > cell]
        return {name for each in later for name in each.reads}

    def _apart(self, question: str) -> list[Statement]:
        """Its answer in an exam, which no walk runs."""
        cell = self._cells[question]
        return [each for each in self._program.statements if cell and each.cell == cell.number]

    def _on(self, data: Version) -> _Version:
        if data not in self._versions:
            for old in [each for each in self._versions if each][:-_MOST_VERSIONS]:
                self._versions.pop(old).workspace.remove()
            files = {**self.material.files, **dict(data)}
            root = self.assignment.course.root
            # A suite may read any of the course's files. The master's code is to find only what students do.
            linked = [root / "autograder", root / "reference"] if self.material.solution else [*root.iterdir()]
            self._versions[data] = _Version(Workspace(files, linked, ("reference",) * bool(data)))
        return self._versions[data]

    def _finished(self, data: Version, seed: int) -> Walk:
        version = self._on(data)
        if seed not in version.finished:
            walk = self._new_walk(version, seed)
            values: dict[str, Any] = {}
            for name, cell in sorted(self._variables.items(), key=lambda pair: pair[1]):
                walk.advance(cell)
                values |= {name: copied(walk.names[name])} if name in walk.names else {}
            walk.advance(END)
            for name in self._cells if self.material.is_bank else ():
                values[name] = (walk.trying if name in self._variables else walk.defining)(self._apart(name), name)
            if seed == _SEED:
                read = set().union(*map(self.variables_of, self._cells.keys() - self._variables.keys()))
                version.untouched = {name: copied(walk.names[name]) for name in read & walk.names.keys()}
            version.finished[seed], version.values[seed] = walk, values
        return version.finished[seed]

    def _aside(self, data: Version, cell: int) -> Walk:
        version = self._on(data)
        if not version.aside or version.aside.cell > cell:
            version.aside = self._new_walk(version, _SEED)
        version.aside.advance(cell)
        return version.aside

    def _new_walk(self, version: _Version, seed: int) -> Walk:
        answers = {cell.number for cell in self._cells.values() if cell}
        vital = {each for each in self._statements if each.cell in answers or each in self._program.needed}
        return Walk(self._statements, vital, version.workspace, self._title, seed)

    @property
    def _title(self) -> str:
        return f"source/{self.assignment}/{self.assignment}.ipynb"

    @cached_property
    def _variables(self) -> dict[str, int]:
        """The number of each one's answer cell."""
        cells = self._cells.items()
        return {name: cell.number for name, cell in cells if cell and announced(cell.source).get(name) == "variable"}

    @cached_property
    def _program(self) -> Program:
        return Program(self.material.solution, (), self.assignment.in_code)

    @cached_property
    def _statements(self) -> list[Statement]:
        """As for a student: everything down to the last variable, and what the functions need."""
        last, program = max(self._variables.values(), default=0), self._program
        for broken in (each for each in program.broken if each.cell <= last):
            raise GraderFault(f"{self._title}, cell {broken.cell}, line {broken.line}: {broken.reason}.")
        everything = without_self_checks(program, self.material.solution)
        if self.material.is_bank:
            answers = {cell.number for cell in self._cells.values() if cell}
            everything = [each for each in everything if each.cell not in answers]
        return [each for each in everything if each.cell <= last or each.kind != "other" or each in program.needed]


def catalogue_of(assignment: Assignment, material: Material) -> list[Variant]:
    """For a process that does not grade. A suite may read the assignment's files as it is imported."""
    reference = Reference(assignment, material)
    try:
        with reference.opened():
            return load_catalogue(assignment.course.root, assignment.name)
    except SUITE_ERRORS as error:
        raise UserError(str(fault_in(assignment.course, f"autograder/{assignment}", error))) from None
