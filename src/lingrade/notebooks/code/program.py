"""Choosing which of a notebook's statements to run, and answering questions about its names."""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from lingrade.notebooks.cells import Cell, Unreadable
from lingrade.notebooks.code.magics import is_defined_by_magic
from lingrade.notebooks.code.modules import Modules
from lingrade.notebooks.code.parse import MAX_CELL_CHARACTERS, Broken, parse_cell
from lingrade.notebooks.code.splits import rejoined
from lingrade.notebooks.code.statement import Statement

MAX_CODE_CHARACTERS = 1_000_000
_MOST_OTHER_CODE = 5000  # characters, since a whole class's results are held in memory
RESTORED = 0  # the cell number of the handout's imports and helpers, where the student deleted them

Files = Mapping[str, bytes]  # the student's modules and data, by path


class Program:
    def __init__(
        self, cells: Sequence[Cell], handout: Sequence[Cell], exercises: Collection[str], files: Files | None = None
    ) -> None:
        self.cells = cells
        self.files = files or {}
        self.exercises = frozenset(exercises)
        self.handout = handout
        handed_in, self.broken = _parse(cells)
        self._modules = Modules(self.files, cells)
        handed_in = [self._modules.seen_through(statement, self.exercises) for statement in handed_in]
        self.released = released = _parse(handout)[0]
        self._stub_cells = {name: stub.cell for stub in released for name in stub.binds & self.exercises}
        self._released = {statement.source for statement in released}

        bound = {name for statement in handed_in if statement.kind != "other" for name in statement.binds}
        restored = [
            replace(statement, cell=RESTORED)
            for statement in released
            if statement.kind in {"import", "definition"} and not statement.binds & (bound | self.exercises)
        ]
        # An untouched stub must not replace an answer that was written above it.
        self.stubs = [each for each in handed_in if self._is_stub(each)]
        self.statements = restored + [each for each in handed_in if not self._is_stub(each)]
        self._tools: set[str] = set()  # functions, classes and modules
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            if statement.kind != "other":
                self._tools |= statement.binds - statement.changes_when_called
            for name in statement.binds:
                self._binders[name].append(statement)
        self._set_by_calling: dict[str, frozenset[str]] = {}  # the variables that each helper function changes
        for statement in self.statements:
            changed = statement.changes_when_called - self._tools
            if changed:
                self._set_by_calling |= dict.fromkeys(statement.binds - self.exercises, changed)
        self.needed = frozenset(self.slice(self.exercises, self.statements))

    def binders(self, name: str) -> list[Statement]:
        return self._binders.get(name, [])

    def in_answer_cell(self, exercise: str) -> Statement | None:
        """The exercise's definition in the cell that was meant for it; failing that, the first under its statement."""
        binders = self.binders(exercise)
        definitions = [each for each in binders if each.kind != "other" or f"def {exercise}" in each.source]
        if not definitions:
            return None
        number = self._stub_cells.get(exercise, 1)
        above = self.handout[number - 2].source.strip()
        label = self.handout[number - 1].grade_id
        labelled = {cell.number for cell in self.cells if label and cell.grade_id == label}
        start = next((cell.number for cell in self.cells if cell.source.strip() == above), 0)
        best = min(definitions, key=lambda it: (it.cell not in labelled, it.kind == "import", it.cell < start, it.cell))
        return [each for each in definitions if (each.cell, each.kind) == (best.cell, best.kind)][-1]

    def ending_with(self, exercise: str, definition: Statement, statements: list[Statement]) -> list[Statement]:
        """The statements, without whatever gives the exercise's name another meaning below this definition."""
        below = set(self.binders(exercise)[self.binders(exercise).index(definition) + 1 :])
        return [statement for statement in statements if statement not in below]

    def may_define(self, exercise: str) -> bool:
        is_unread = self.magic_defining(exercise) or any(exercise in broken.binds for broken in self.broken)
        return bool(self.binders(exercise) or self.binders("*") or is_unread)

    def magic_defining(self, name: str) -> Cell | None:
        code = (cell for cell in self.cells if cell.kind == "code")
        return next((cell for cell in code if is_defined_by_magic(name, cell.source)), None)

    def body_of(self, exercise: str, definition: Statement) -> Statement:
        """The function itself, where the notebook imports it from a module of the student's."""
        return (definition.kind == "import" and self._modules.definition(exercise, definition)) or definition

    def is_students(self, statement: Statement) -> bool:
        return statement.source not in self._released

    def other_code(self, answers: Collection[str]) -> list[str]:
        """What the student wrote besides these answers. If it is too much, what the answers use comes first."""
        own = [each for each in self.statements if self.is_students(each) and each.kind != "import"]
        own.sort(key=lambda each: (each not in self.needed, each.kind != "definition"))
        kept, room = [], _MOST_OTHER_CODE
        for source in dict.fromkeys(part.source for parts in (own, self.broken) for part in parts):
            if not any(source in answer for answer in answers) and len(source) <= room:
                kept.append(source)
                room -= len(source)
        return kept

    def whole(self) -> list[Statement]:
        """All that the student wrote, and of the handout only what that depends on."""
        own = set(filter(self.is_students, self.statements))
        used = {name for statement in own for name in statement.reads}
        kept = own | self.needed
        return [each for each in self.statements if each in kept or (each.kind == "import" and each.binds & used)]

    def as_defined(self, exercise: str, definition: Statement) -> list[Statement]:
        """Only what one exercise needs, with every name meaning what it did where the exercise was defined."""
        end = self.statements.index(definition) + 1
        earlier = self.statements[:end]
        settled = {"*", *vars(builtins), *(name for each in earlier for name in each.binds)}
        later = [each for each in self.statements[end:] if not self.affects(each) & settled]
        return self.slice([exercise], earlier + later, definition)

    def rests_on(self, exercise: str, statements: list[Statement]) -> list[Statement]:
        """The statements that an answer depends on. A function's name that is reused for a value is restored."""
        tools = self._tools - {"*"}
        return self.slice([exercise], [each for each in statements if each.kind != "other" or not each.binds & tools])

    def later_changes(self, exercise: str, definition: Statement) -> list[Statement]:
        """The statements below a definition that change something it uses."""
        kept = set(self.as_defined(exercise, definition))
        used = {"*", *self.names_used_by(exercise)} - {exercise}
        below = self.statements[self.statements.index(definition) + 1 :]
        return [each for each in below if each not in kept and self.affects(each) & used]

    def names_used_by(self, exercise: str) -> set[str]:
        """Global names that a call may read, through any of the notebook's functions."""
        used: set[str] = set()
        waiting = [exercise]
        while waiting:
            for statement in self.binders(waiting.pop()):
                waiting.extend(statement.reads - used)
                used |= statement.reads
        return used

    def variables_read_by(self, definition: Statement) -> set[str]:
        """The notebook's variables that a function, or a helper of its own, reads."""
        seen: set[str] = set()
        waiting = set(definition.reads - self.exercises)
        while waiting:
            seen |= waiting
            helpers = [each for name in waiting for each in self.binders(name) if each.kind == "definition"]
            waiting = {name for helper in helpers for name in helper.reads} - seen - self.exercises
        variables = {name for name in seen if {each.kind for each in self.binders(name)} == {"other"}}
        return variables - vars(builtins).keys()

    def with_helpers(self, exercise: str, statements: Iterable[Statement]) -> list[Statement]:
        """These statements, and the student's functions that they use, other than the other exercises."""
        found = list(statements)
        for statement in found:
            for name in sorted(statement.reads - (self.exercises - {exercise})):
                for binder in self.binders(name)[-1:] or self.binders("*"):
                    inside = self._modules.definitions(binder) if binder.kind == "import" else [binder]
                    words = set(re.findall(r"\w+", statement.source)) - self.exercises
                    helpers = [each for each in inside if each.kind == "definition" and each.binds & words]
                    found += [each for each in helpers if each not in found and self.is_students(each)]
        return found

    def _is_stub(self, statement: Statement) -> bool:
        is_given_class = statement.source.startswith(("class ", "@")) and not self.is_students(statement)
        is_stub = statement.kind == "stub" or (is_given_class and "NotImplementedError" in statement.source)
        return is_stub and bool(statement.binds & self.exercises)

    def affects(self, statement: Statement) -> frozenset[str]:
        affected = statement.binds | statement.assigns_into | (statement.may_change - self._tools)
        if statement.kind != "other":
            return affected
        return affected.union(*(self._set_by_calling[name] for name in statement.reads & self._set_by_calling.keys()))

    def slice(self, names: Iterable[str], statements: list[Statement], *also: Statement) -> list[Statement]:
        """The statements that give these names their values, directly or not."""
        affecting = defaultdict(list)
        for statement in statements:
            for name in self.affects(statement):
                affecting[name].append(statement)
        chosen = set(also)
        waiting = ["*", *names, *(name for statement in also for name in statement.reads)]
        while waiting:
            for statement in affecting.pop(waiting.pop(), []):
                chosen.add(statement)
                waiting.extend(statement.reads)
        return [statement for statement in statements if statement in chosen]


def _parse(cells: Sequence[Cell]) -> tuple[list[Statement], list[Broken]]:
    code = [cell for cell in cells if cell.kind == "code"]
    if sum(len(cell.source) for cell in code if len(cell.source) <= MAX_CELL_CHARACTERS) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"The notebook has more than {MAX_CODE_CHARACTERS} characters of code.")
    parts = [part for cell in rejoined(code) for part in parse_cell(cell.number, cell.source)]
    return [part for part in parts if isinstance(part, Statement)], [part for part in parts if isinstance(part, Broken)]
