"""Where a notebook answers the exercises that are variables, and what must run for them.

A variable may rest on anything that ran before it, such as a seed or a change in place. So the whole notebook runs from
the top, and the variable is kept as it is at a few *moments*, each the end of a cell. Its *section* is its answer cell
and the cells that the student added straight after that.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import TypeVar

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import announced
from lingrade.notebooks.code.program import RESTORED, Program
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.stubs import answer_cell

T = TypeVar("T")


class Variables:
    def __init__(self, program: Program, names: Iterable[str]) -> None:
        self.names, self.program = list(names), program
        self._given = {cell.source.strip() for cell in program.handout}
        self._own = [each for each in program.statements if self._is_own(each)]
        self._answer_cells = {name: self._find_answer_cells(name) for name in self.names}
        self._sections = {name: self._section_from(cells) for name, cells in self._answer_cells.items()}
        self._moments: dict[str, list[int]] = {}
        self._slices: dict[str, list[Statement]] = {}

    @cached_property
    def statements(self) -> list[Statement]:
        """All that runs: the notebook as far as it can matter, and what the student deleted of the handout's."""
        program = self.program
        unbound = {name for each in program.needed for name in each.reads if not program.binders(name)}
        deleted = [each for each in program.released if each.kind == "other" and each.binds & unbound]
        kept = without_self_checks(program, program.handout)
        last = max(
            [0, *(each.cell for each in program.needed), *(cell for name in self.names for cell in self.moments(name))]
        )
        restored = [each for each in kept if each.cell == RESTORED] + [replace(each, cell=RESTORED) for each in deleted]
        return restored + [each for each in kept if RESTORED < each.cell <= last]

    @cached_property
    def needed(self) -> frozenset[Statement]:
        """Those that get the time to fit a model. The rest is the student's scratch work."""
        in_answers = {cell for cells in self._answer_cells.values() for cell in cells}
        given = (each for each in self.statements if each.cell in in_answers or not self.program.is_students(each))
        return frozenset(given).union(*map(self.rests_on, self.names))

    def for_functions(self, statements: list[Statement]) -> list[Statement]:
        """Without what only the variables need, which may be slow."""
        functions = self.program.exercises.difference(self.names)
        only_ours = self.needed.difference(self.program.slice(functions, self.program.statements))
        return [each for each in statements if each.kind != "other" or each not in only_ours]

    def section(self, name: str) -> list[Statement]:
        """The student's statements in it."""
        return [each for each in self._own if each.cell in self._sections[name]]

    def section_cells(self, name: str) -> list[Cell]:
        return [cell for cell in self.program.cells if cell.kind == "code" and cell.number in self._sections[name]]

    def shares_a_cell(self, name: str, other: str) -> bool:
        return other in self._sections and not self._sections[name].isdisjoint(self._sections[other])

    def setters(self, name: str) -> list[Statement]:
        """The student's statements that set or change it, anywhere."""
        changes = [each for each in self._own if name in self.program.affects(each) and not each.only_shows]
        # Where nothing sets it, `ax.plot(name)` only seems to change it.
        is_set = self.program.binders(name) or any(name not in each.reads for each in changes)
        return changes if is_set else []

    def moments(self, name: str) -> list[int]:
        """The end of its section, of its answer cell, and of the cell that last changes it."""
        if name in self._moments:
            return self._moments[name]
        in_section = [each.cell for each in self.section(name)]
        in_answer = [cell for cell in in_section if cell in self._answer_cells[name]]
        last = [each.cell for each in self.setters(name)]
        self._moments[name] = [*dict.fromkeys(cell for cells in (in_section, in_answer, last) for cell in cells[-1:])]
        return self._moments[name]

    def first_cell(self, name: str) -> int:
        return min(self._sections[name], default=0)

    def rests_on(self, name: str, whole_section: bool = False) -> list[Statement]:
        """As far as the code shows it. A figure rests on its `whole_section`, as pyplot needs no name for it."""
        if whole_section or name not in self._slices:
            end = max(self.moments(name), default=0)
            earlier = [each for each in self.statements if each.cell <= end and not each.only_shows]
            if whole_section:
                inside = [each for each in self.statements if each.cell in self._sections[name]]
                above = [each for each in earlier if each.cell < self.first_cell(name)]
                below = self.program.slice([name], [each for each in earlier if each not in above])
                own = self._in_order({*inside, *below})
                return self._in_order({*own, *self.program.slice(inherited(own), above)})
            self._slices[name] = self.program.slice([name], earlier)
        return self._slices[name]

    def work_on(self, name: str, whole_section: bool = False) -> list[Statement]:
        """What the student wrote for it: what it rests on, short of other exercises' answers."""
        others = [other for other in self.names if not self.shares_a_cell(name, other)]
        theirs = {cell for other in others for cell in self._sections[other]}
        return self.own_steps_to(name, whole_section, theirs)

    def own_steps_to(self, name: str, whole_section: bool = False, but_cells: Collection[int] = ()) -> list[Statement]:
        """The student's statements that it rests on, back to where another exercise is set."""
        neighbours = self.program.exercises - {name}
        own = [each for each in self.rests_on(name, whole_section) if each in self._own and each.cell not in but_cells]
        own = [each for each in own if name in each.binds or each.binds.isdisjoint(neighbours)]
        return own if whole_section else self.program.slice([name], own)

    def without_scratch(self) -> list[Statement]:
        """Without the student's other cells, where they change something that was set elsewhere."""
        in_answers = {cell for cells in self._answer_cells.values() for cell in cells}
        scratch = {each for each in self._own if each.kind == "other" and each.cell not in in_answers}
        settled = {name for each in self.statements if each not in scratch for name in each.binds}
        return [each for each in self.statements if each not in scratch or not self.program.affects(each) & settled]

    def with_section_last(self, name: str) -> list[Statement]:
        """As when its cell was run again, after cells below it."""
        cells = self._sections[name]
        below = [each for each in without_self_checks(self.program, self.program.handout) if each.cell > max(cells)]
        everything = dict.fromkeys([*self.statements, *below])
        return sorted(everything, key=lambda each: each.cell in cells)

    @cached_property
    def with_given_code(self) -> list[Statement] | None:
        """The handout's code as it is today, around the student's answers. None if they have all of it already."""
        program = self.program
        stubs = {name: answer_cell(name, program.handout) for name in program.exercises}
        sections = {stub.number: self._sections.get(name, set()) for name, stub in stubs.items() if stub}
        sections |= {stub.number: self._sections[name] for name in self.names if (stub := stubs[name])}
        handout = Program(program.handout, program.handout, program.exercises)
        given = [each for each in without_self_checks(handout, program.handout) if each.cell not in sections]
        answered = {cell for cells in sections.values() for cell in cells}
        ordered = [each for each in program.statements if each.kind != "other" and each.cell not in answered]
        present, has_all, above = {each.source for each in self.statements}, True, 0
        for number, cells in sorted(pair for pair in sections.items() if pair[1]):
            between = [each for each in given if above < each.cell < number]
            has_all = has_all and all(each.source in present or each.only_shows for each in between)
            ordered += [replace(each, cell=min(cells) - 1) for each in between]
            ordered += [each for each in self.statements if each.cell in cells]
            above = number
        return None if has_all else ordered

    def at_starts(self, by_place: Mapping[str, T], statements: Sequence[Statement]) -> dict[Statement, T]:
        """By the statement at each place, which is a variable's section or the code of a given statement."""
        given = (each for each in statements if each.source in by_place and not self.program.is_students(each))
        found = {each: by_place[each.source] for each in given}
        for name in by_place.keys() & self.names:
            found |= dict.fromkeys(self.section(name)[:1], by_place[name])
        return found

    def second_guess(self, name: str, moment: int) -> Statement | None:
        """A later statement that types in another value, where it was typed in at this moment too."""
        typed = [each for each in self.setters(name) if not each.reads]
        in_others = {cell for other in self.names if other != name for cell in self._answer_cells[other]}
        first = [each for each in self.setters(name) if each.cell <= moment][-1:]
        later = [each for each in typed if each.cell > moment and each.cell not in in_others][-1:]
        return later[0] if first and later and first[0] in typed and first[0].source != later[0].source else None

    def _is_own(self, statement: Statement) -> bool:
        """A line of the handout's is the student's too where they have written it in another cell."""
        if statement.is_placeholder or statement.cell == RESTORED:
            return False
        if self.program.is_students(statement) or not self.names:
            return self.program.is_students(statement)
        cell = self.program.cells[statement.cell - 1]
        homes = {each.cell for each in self.program.released if each.source == statement.source}
        is_elsewhere = any(announced(cell.source)) and not any(
            announced(home.source) == announced(cell.source) for home in self.program.handout if home.number in homes
        )
        return is_elsewhere and statement.kind == "other"

    def _in_order(self, statements: Collection[Statement]) -> list[Statement]:
        return [each for each in self.statements if each in statements]

    def _find_answer_cells(self, name: str) -> set[int]:
        """By its label or its first line; failing that, under its statement; or else wherever it is first set."""
        cells, stub = self.program.cells, answer_cell(name, self.program.handout)
        label = stub and stub.grade_id
        found = {cell.number for cell in cells if (label and cell.grade_id == label) or name in announced(cell.source)}
        if stub and not found:
            above = self.program.handout[stub.number - 2].source.strip()
            found = {cell.number + 1 for cell in cells if cell.source.strip() == above}
        is_used = any(each.cell in self._section_from(found) for each in self._own)
        return found if is_used or not self.setters(name) else {self.setters(name)[0].cell}

    def _section_from(self, answer_cells: set[int]) -> set[int]:
        def is_added(cell: Cell) -> bool:
            is_given = cell.source.strip() and cell.source.strip() in self._given
            return not (is_given or cell.grade_id or announced(cell.source))

        following = (takewhile(is_added, self.program.cells[number:]) for number in answer_cells)
        return answer_cells | {cell.number for cells in following for cell in cells}


def without_self_checks(program: Program, handout: Sequence[Cell]) -> list[Statement]:
    """Its statements, without those of the handout's self-checks that no answer needs, and without stubs."""
    checks = {cell.source.strip() for cell in handout if cell.grade_id in program.exercises}
    checks -= {cell.source.strip() for name in program.exercises if (cell := answer_cell(name, handout))}
    skipped = {cell.number for cell in program.cells if cell.source.strip() in checks}
    return [
        each
        for each in program.statements
        if not each.is_placeholder and (each.cell not in skipped or (each.binds and each in program.needed))
    ]


def inherited(statements: Iterable[Statement]) -> set[str]:
    """The names that they read before they set them. Each plot sets `ax` anew, and so rests on no other plot."""
    read: set[str] = set()
    fresh: set[str] = set()
    for statement in statements:
        read |= statement.reads - fresh
        if ":\n" not in statement.source:  # it may set them only sometimes
            fresh |= statement.binds
    return read
