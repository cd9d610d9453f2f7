"""What can be told from reading a notebook's cells, or those that a kernel has run."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from lingrade.authoring.student_check.sheet import Sheet
from lingrade.common.text import code_list, count, printable
from lingrade.config import Question
from lingrade.notebooks.cells import Cell, cells_in, load_json, refuse_other_format
from lingrade.notebooks.code.modules import runnable
from lingrade.notebooks.code.parse import Broken, names_defined
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.rules import breach_of, packages_called
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.code.variables import Variables
from lingrade.notebooks.exam.answers import Given, find_answer
from lingrade.notebooks.exam.typed import as_typed, labelled_parts, read_letters, read_numbers
from lingrade.notebooks.material import VALIDATOR
from lingrade.notebooks.submission.companions import companions_of
from lingrade.notebooks.written import is_blank, written_answers

_MOST_FILES, _MOST_BYTES, _DEEPEST = 5000, 50 << 20, 2  # the notebook may lie in a home folder


class Work:
    def __init__(self, sheet: Sheet, cells: Sequence[Cell], folder: Path) -> None:
        self.sheet, self.cells, self.folder = sheet, cells, folder
        self.handout = [Cell(*cell) for cell in sheet["handout"]]
        forbidden = {package for each in sheet["in_code"].values() for package in each["forbidden"]}
        named = runnable(companions_of("", cells, _files_in(folder)), forbidden)
        named = {name: text for name, text in named.items() if name not in sheet["files"] and (folder / name).is_file()}
        self.program = Program(cells, self.handout, sheet["in_code"], named)
        self.variables = Variables(self.program, (name for name, it in sheet["in_code"].items() if it["is_variable"]))

    def own_files(self) -> list[str]:
        """Those that the answers use. They must be handed in too."""
        used = [*self.program.needed, *(self.variables.needed if self.variables.names else ())]
        code = [Cell(0, "code", "\n".join(each.source for each in used))]
        return list(companions_of("", code, self.program.files))

    def typed(self, name: str) -> Given | None:
        return find_answer(name, self.sheet["typed"][name]["label"], self.cells, self.handout)

    def code_for(self, name: str) -> set[str]:
        """The last statement that set the name, and likewise for each name that this reads."""
        if name in self.sheet["typed"]:
            return {given.source} if (given := self.typed(name)) else set()
        if broken := self.spoilt(name):
            return {broken.source}
        found = self.program.binders(name)[-1:]
        for statement in found:
            found += {last for read in statement.reads for last in self.program.binders(read)[-1:]}.difference(found)
        return {statement.source for statement in found}

    def spoilt(self, name: str) -> Broken | None:
        """Its last version, if that has a syntax error."""
        last = max((each.cell for each in self.program.binders(name)), default=0)
        return next((each for each in self.program.broken[::-1] if name in each.binds and each.cell > last), None)

    def lack(self, name: str) -> str | None:
        """Why there is no answer to try, if there is none."""
        program = self.program
        is_set = self.variables.moments(name) if name in self.variables.names else program.binders(name)
        if is_set or program.magic_defining(name):
            return None
        if broken := self.spoilt(name):
            return syntax_error(broken)
        given = {cell.source for cell in self.handout}
        for cell in self.cells:
            if cell.kind != "code" and cell.source not in given and name in names_defined(cell.source):
                return f"is in cell {cell.number}, a text cell, which does not run. Change the cell's type to Code."
        if any(name in names_defined(cell.source) for cell in self.cells if cell.kind == "code"):
            return "is not written yet."
        return None if program.binders("*") else "is missing. Was it renamed or deleted?"

    def doubts(self, name: str) -> Iterator[str]:
        """Where another version of it counts than the student may think."""
        definitions = [each for each in self.program.binders(name) if each.kind == "definition"]
        counted = [*filter(None, [self.program.in_answer_cell(name)]), *definitions[-1:]]
        for lost in [each for each in definitions if each.cell not in {it.cell for it in counted}][-1:]:
            where = " or ".join(map(str, sorted({each.cell for each in counted})))
            yield f"is also defined in cell {lost.cell}, which does not count. That in cell {where} does."
        for broken in [each for each in self.program.broken if name in each.binds and definitions][-1:]:
            yield f"has a syntax error in cell {broken.cell}, line {broken.line}: {broken.reason}."

    def statements_of(self, name: str, definition: Statement | None) -> list[Statement]:
        """What the student wrote for it, with their helpers."""
        own = [self.program.body_of(name, definition)] if definition else []
        return self.program.with_helpers(name, self.variables.work_on(name) if name in self.variables.names else own)

    def breach(self, name: str, answer: list[Statement]) -> str | None:
        borrowed = []
        if name in self.variables.names:
            borrowed = [*self.variables.own_steps_to(name), *self.variables.work_on(name, whole_section=True)]
        everything = [*self.program.released, *self.program.statements]
        unplaced = [replace(each, cell=0) for each in answer]  # a kernel does not know its cells' numbers
        rules = Question(**self.sheet["in_code"][name]["rules"])
        found = breach_of(rules, unplaced, everything, self.program.exercises, borrowed) if answer else None
        return found.message if found else None

    def packages(self, name: str, answer: list[Statement], ran: Sequence[Statement]) -> dict[str, str]:
        """Those that it calls, each with the helper through which it does, if any. Names mean what `ran` made them."""
        last = {bound: each for each in ran for bound in each.binds if bound not in self.program.exercises}
        reached = list(answer)
        found: dict[str, str] = {}
        for statement in reached:
            used = [last[read] for read in sorted(statement.reads & last.keys())]
            reached += [each for each in used if each.kind == "definition" and each not in reached]
            imports = [each for each in (*used, *answer) if each.kind == "import"]
            helper = min(statement.binds) if statement.kind == "definition" and name not in statement.binds else ""
            found = dict.fromkeys(packages_called([statement], imports), helper) | found
        return found

    def stray_variables(self, name: str, answer: list[Statement], has_failed: bool) -> str | None:
        """A function that works may have constants of its own. The handout's variables hold the notebook's data."""
        program = self.program
        read = {read for each in answer for read in each.reads} - program.exercises
        variables = read & {variable for each in answer for variable in program.variables_read_by(each)}
        given = {variable for each in program.released for variable in each.binds}
        stray = {each for each in variables if (has_failed or each in given) and not (len(each) > 1 and each.isupper())}
        stray.difference_update(self.sheet["in_code"][name]["may_read"])
        if name in self.variables.names or not stray:
            return None
        return (
            f"reads {code_list(sorted(stray))} from elsewhere in the notebook. "
            "The grader calls it with other data, which reaches it only through its arguments."
        )

    def typed_fault(self, name: str, value: Any) -> str | None:
        """`value` is what Python made of it."""
        question, given = self.sheet["typed"][name], self.typed(name)
        if not given and value is None:
            return "has no answer."
        texts = [given.text] if given and not given.is_built else []
        texts += [as_typed(value)] if value is not None else []
        if question["kind"] == "number":
            wanted = question["numbers"]
            texts += ["; ".join(labelled_parts(text).values()) for text in texts]
            is_read = any(len(read_numbers(text, wanted) or ()) == wanted for text in texts)
            return None if is_read else f"cannot be read as {count(wanted, 'number')}."
        letters = next(filter(None, (read_letters(text, question["options"]) for text in texts)), None)
        if not letters:
            return "cannot be read as a choice. Give letters of the options, in quotes."
        return "should be one letter." if question["kind"] == "choice" and len(letters) > 1 else None

    def unanswered(self) -> list[str]:
        answers = written_answers(self.cells, self.handout, self.sheet["written"])
        return [title for label, title in self.sheet["written"].items() if is_blank(answers[label])]


def saved_cells(path: Path) -> Sequence[Cell]:
    """A letter that an editor saved in another encoding is lost, and the rest is still checked."""
    content = path.read_bytes()
    refuse_other_format(content[:1000])
    return cells_in(load_json(content.decode(json.detect_encoding(content), "replace")))


def syntax_error(broken: Broken) -> str:
    line = "".join(broken.source.split("\n")[broken.line - broken.first_line :][:1])
    return f"has a syntax error in the line `{printable(line, 100)}`: {broken.reason}."


def _files_in(folder: Path) -> dict[str, bytes]:
    """Only modules are read."""
    files = {}
    for path in islice(_paths_in(folder), _MOST_FILES):
        if path.suffix != ".ipynb" and path.name != VALIDATOR and os.access(path, os.R_OK):
            size = path.stat().st_size
            if size < _MOST_BYTES:
                files[path.relative_to(folder).as_posix()] = path.read_bytes() if path.suffix == ".py" else b""
    return files


def _paths_in(folder: Path) -> Iterator[Path]:
    """The nearest first."""
    for depth in range(_DEEPEST + 1):
        found = folder.glob("/".join(["[!._]*"] * depth + ["[!.]*"]))
        yield from (path for path in found if os.path.isfile(path))
