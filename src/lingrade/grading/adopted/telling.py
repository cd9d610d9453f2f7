"""Saying where and how a cell failed. Nothing of a hidden test's source gets into the words."""

import builtins
import re
from dataclasses import dataclass
from functools import cached_property

from lingrade.common.text import printable, squeezed
from lingrade.course.source import lines_within
from lingrade.grading.adopted.running import Outcome, Run
from lingrade.grading.adopted.stage import Stage
from lingrade.notebooks.adopted.work import Answered, dropped_lines
from lingrade.sandbox.replies import CellError

_TELLING_CHARACTERS = 12  # so many in a row from a hidden test give it away
_LONGEST_LINE = 120


@dataclass(frozen=True)
class Told:
    message: str
    hint: str  # without what an error says, which may hold a hidden input
    for_staff: str = ""  # what students are not shown

    def after(self, cause: "Told") -> "Told":
        if not cause.message:
            return self
        return Told(
            f"{self.message} Before that, {cause.message}", f"{self.hint} Before that, {cause.hint}", self.for_staff
        )


def plainly(text: str) -> Told:
    return Told(text, text)


class Teller:
    def __init__(self, stage: Stage, notebook: Answered, run: Run) -> None:
        self._stage, self._notebook, self._run, self._cells = stage, notebook, run, notebook.work.cells

    def name(self, at: int) -> str:
        """Of a cell, as the student would count it."""
        cell = self._cells[at]
        return f"the cell that belongs after cell {cell.number}" if cell.is_restored else f"cell {cell.number}"

    def lines(self, error: CellError) -> list[tuple[int, int]]:
        """Each position and line that the error passed, from the outermost."""
        return [(at, line + dropped_lines(self._text(at))) for at, line in error.places if at < len(self._cells)]

    def of_test(self, at: int) -> Told:
        outcome = self._run.outcomes[at]
        error = outcome.ran.error
        lines = self.lines(error) if error else []
        own = [place for place in lines if self._notebook.is_students(self._cells[place[0]])][-1:]
        in_own = f", in cell {self._cells[own[0][0]].number}, line {own[0][1]}" if own else ""
        is_hidden = any(map(self._is_hidden, lines)) or (not lines and bool(self._hidden_lines(at)))
        subject = "A hidden test" if is_hidden else self._quoted(*lines[0]) if lines and lines[0][0] == at else "It"
        if outcome.stop:
            return plainly(f"{subject if lines else 'It'} {outcome.stop}{in_own}.")
        what, said = (
            (f"raised {self._safe(error.type, 'an error')}", error.message) if error else self._complaint(outcome)
        )
        if error and error.type == "AssertionError" and not own:
            what = "does not hold"
        hint = f"{subject} {what}{in_own}."
        # An error of the student's own code, or a name that it lacks, says nothing of the test but its input.
        is_theirs = bool(own) or bool(error and error.type == "NameError" and self._is_asked_for(error.missing))
        shown = self._safe(said, "") if is_theirs or not is_hidden else ""
        shown = said if self._stage.hidden_messages else shown
        message = _quoting(hint, shown)
        hidden = [self._line(*place) for place in lines if self._is_hidden(place)][-1:]
        for_staff = " ".join([*(f"`{line}`" for line in hidden), said if said != shown else ""]).strip()
        return Told(message, message if not self._follows_hidden(at) else hint, for_staff)

    def of_other(self, at: int) -> Told:
        """A cell that is no test."""
        outcome, name = self._run.outcomes[at], self.name(at)
        error = outcome.ran.error
        if outcome.stop or not error:
            return plainly(f"{name} {outcome.stop}.")
        line = next((f", line {line}" for where, line in self.lines(error) if where == at), "")
        hint = f"{name}{line}{',' if line else ''} raised {self._safe(error.type, 'an error')}."
        said = self._safe(error.message, "")
        message = _quoting(hint, said)
        return Told(message, hint if self._follows_hidden(at) else message)

    def _complaint(self, outcome: Outcome) -> tuple[str, str]:
        return "reported a failure on standard error", printable(outcome.ran.complaint.strip()[-400:])

    def _quoted(self, at: int, line: int) -> str:
        text = self._line(at, line)
        # A line that the student's own copy lacks may be hidden in a way that we do not know of.
        return f"The line `{text}`" if text and text.removesuffix("...") in squeezed(self._cells[at].source) else "It"

    def _line(self, at: int, line: int) -> str:
        lines = self._text(at).split("\n")
        return printable(lines[line - 1], _LONGEST_LINE).replace("`", "'") if 0 < line <= len(lines) else ""

    def _text(self, at: int) -> str:
        return self._stage.text_of(self._notebook, self._cells[at])

    def _hidden_lines(self, at: int) -> dict[int, str]:
        original = self._notebook.original(self._cells[at])
        is_instructors = original and original.is_instructors and original.kind == "code"
        return lines_within(self._text(at), self._stage.hidden_marks) if is_instructors else {}

    def _is_hidden(self, place: tuple[int, int]) -> bool:
        """IPython's own syntax shifts the lines, so in such a cell any may be a hidden one."""
        hidden = self._hidden_lines(place[0])
        return place[1] in hidden or bool(hidden and re.search(r"(?m)^\s*%%|^\s*[%!].*\\$", self._text(place[0])))

    def _follows_hidden(self, at: int) -> bool:
        return any(map(self._hidden_lines, range(at + 1)))

    def _is_asked_for(self, name: str) -> bool:
        return any(name in cell.released for cell in self._notebook.source.cells)

    def _safe(self, text: str, otherwise: str) -> str:
        """Code can put the text of a test into its error."""
        return otherwise if not self._secrets.isdisjoint(_pieces(text)) else text

    @cached_property
    def _secrets(self) -> set[str]:
        hidden = (_pieces("\n".join(self._hidden_lines(at).values())) for at in range(len(self._cells)))
        public = [cell.released for cell in self._notebook.source.cells]
        return set().union(*hidden).difference(*map(_pieces, [*public, *dir(builtins)]))


def _quoting(sentence: str, said: str) -> str:
    return f"{sentence[:-1]}: {said.removesuffix('.')}." if said else sentence


def _pieces(text: str) -> set[str]:
    text = "".join(text.split())
    return {text[start : start + _TELLING_CHARACTERS] for start in range(len(text) - _TELLING_CHARACTERS + 1)}
