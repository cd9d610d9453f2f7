"""The result of a question that is answered with a number or a letter, in an exam or a homework."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lingrade.grading.exam.scoring import for_a_person, score_text
from lingrade.grading.job import Job
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.exam.answers import find_answer, without_blank
from lingrade.notebooks.exam.paper import Question
from lingrade.notebooks.exam.typed import as_typed
from lingrade.records.results import ExerciseResult

if TYPE_CHECKING:
    from lingrade.grading.grader import Grader

_MOST_SHOWN = 2000
_OPTION = re.compile(r"(?m)^- \*\*\((\w)\)\*\* (.*)")


def typed_result(
    grader: "Grader", job: Job, handout: Sequence[Cell], name: str, label: str, question: Question, points: float
) -> ExerciseResult:
    """The answer is given in the variable `name`, whose cell has the id `label`."""
    given = find_answer(name, label, job.cells, handout)
    if not given:
        return ExerciseResult(score=0, max_score=points, status="not_attempted", message=f"`{name}` has no answer.")
    result = None if given.is_built else score_text(question, given.text, points)
    if not result and given.is_assigned:  # the student had Python work it out
        value = grader.value_of(name, without_blank(name, job.cells), handout, job)
        result = score_text(question, "" if value is None else as_typed(value), points)
    result = result or for_a_person(question, given.text, points)
    result.code = given.source[:_MOST_SHOWN]
    return result


def without_typed(job: Job, variables: Collection[str]) -> Job:
    """A number or letter need not be valid Python, and is not to be reported as a failed statement."""

    def kept(cell: Cell) -> Cell:
        lines = [line.strip() for line in cell.source.split("\n") if line.strip() and not line.lstrip().startswith("#")]
        # A longer cell may define something that a function needs, and a later one may use the number.
        is_typed = len(lines) == 1 and re.split(r"\W", lines[0])[0] in variables and "=" in lines[0]
        return replace(cell, source="") if is_typed and not re.fullmatch(r"\w+ *= *-?\d+(\.\d+)?", lines[0]) else cell

    return replace(job, cells=tuple(map(kept, job.cells))) if variables else job


def was_asked_otherwise(question: Question, cells: Sequence[Cell]) -> bool:
    """Whether the student's copy has this question with other numbers, or an option under another letter."""
    copies = [cell.source for cell in cells if f"**Question `{question.name}`.**" in cell.source]

    def differs(copy: str) -> bool:
        letters = {text.strip(): letter for letter, text in _OPTION.findall(question.statement)}
        theirs = {text.strip(): letter for letter, text in _OPTION.findall(copy)}
        has_moved = any(letters.get(text, letter) != letter for text, letter in theirs.items())
        lacks_the_key = any(option.right and option.text not in theirs for option in question.options)
        is_lost = lacks_the_key and len(theirs) != len(letters)
        asked, now = (Counter(re.findall(r"\d+(?:\.\d+)?", text)) for text in (copy, question.statement))
        return has_moved or is_lost or bool(now - asked)

    return bool(copies) and all(map(differs, copies))
