"""Taking out of a result what a student may not see at some level. All that goes to a student passes through here."""

import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from lingrade.common.package import PACKAGE
from lingrade.course.assignment import Level
from lingrade.records.results import ExerciseResult, Repair, Result

_THEIR_OWN = {"student", "code", "written", "call", "answer", "figure"}  # shown as they are
# A function chooses the type and the sizes of what it returns, so it can spell out its input in them.
_TYPE = re.compile(r"an object of type `.*")
_SIZES = re.compile(r"shape:? \([\d, ]*\)|(?<=a list of )\d+|(?<=a tuple of )\d\d+")
_PLACE = re.compile(r" in cell (\d{4,}, line \d+|\d+, line \d{4,})")
# Or in the name of a file or module that it asks for.
_LACKING = re.compile(r"(?<= was graded without ).*(?=, which the grader lacks)", re.S)
_QUOTED = re.compile(r"[`(](.*)[`)]", re.S)
_LETTERS = "nmkpq"


def redacted(result: Result, level: Level, root: Path) -> Result:
    """`root` is the course's folder."""
    notes = [note if level == "full" else _LACKING.sub("a package", note) for note in result.notes]
    known = "\n".join([*notes, *result.other_code, *(each.code for each in result.exercises.values())])
    exercises = {title: _exercise(each, level, known) for title, each in result.exercises.items()}
    changes: dict[str, Any] = {"exercises": exercises, "notes": notes, "outputs": {}}
    if result.status == "not_graded":  # the cause is for staff: it may name hidden tests
        changes["notes"] = []
    elif result.status == "graded" and level not in {"hints", "full"}:
        changes["notes"] = result.flags
    return Result.model_validate(_without_paths(result.model_copy(update=changes).model_dump(), _paths(root)))


def _exercise(exercise: ExerciseResult, level: Level, known: str) -> ExerciseResult:
    """`known` is text that the student has anyway."""
    exercise = exercise.model_copy(update={"for_staff": ""})
    if level == "full":
        return exercise
    if level != "hints":
        verdict = exercise.model_dump(include={"score", "max_score", "status", "unsure", "doubt", "credit"})
        return ExerciseResult(**verdict, message="")
    message = exercise.message
    quoted = exercise.doubt == "machines-differ" and _QUOTED.search(message)
    if quoted and quoted[1] not in known:
        message = "Your answer needs something that is not here. It may work on your own machine, so a person decides."
    for check in sorted(exercise.checks, key=lambda check: -len(check.message)):
        message = message.replace(check.message, _without_values(check.hint)) if check.message else message
    checks = [
        check.model_copy(update=dict.fromkeys(["message", "hint"], _without_values(check.hint)))
        for check in exercise.checks
    ]
    figure = exercise.figure if exercise.figure_is_public else ""
    told = {"message": message.strip(), "diagnosis": _without_key(exercise), "checks": checks}
    repair = exercise.repair and Repair(lines=exercise.repair.lines, summary="")
    return exercise.model_copy(update={**told, "example": None, "sketch": None, "figure": figure, "repair": repair})


def _without_key(exercise: ExerciseResult) -> str | None:
    """Two explanations quote the right answer: its shape, and an exam's option."""
    diagnosis = exercise.diagnosis or ""
    if exercise.read_as and "” is right too." in diagnosis:
        return "A right option is missing."
    return _without_values(diagnosis) if "the wrong shape: (" in diagnosis else exercise.diagnosis


def _without_values(hint: str) -> str:
    """Equal sizes get the same letter, so (23,) against (23, 1) reads (n,) against (n, 1)."""
    letters = {"1": "1"}

    def letter(size: re.Match[str]) -> str:
        return letters.setdefault(size[0], _LETTERS[len(letters) - 1 : len(letters)] or "…")

    hint = _PLACE.sub("", _TYPE.sub("an object of another type.", hint))
    return _SIZES.sub(lambda sizes: re.sub(r"\d+", letter, sizes[0]), hint)


@cache
def _paths(root: Path) -> re.Pattern[str]:
    """Python's own errors quote where a module is installed, and a student's code can ask."""
    folders: list[Path | str] = [
        root,
        PACKAGE,
        sys.prefix,
        sys.base_prefix,
        *sys.path,
        Path(tempfile.gettempdir(), "lingrade-"),
    ]
    named = {str(each) for folder in folders if folder for each in (Path(folder).absolute(), Path(folder).resolve())}
    starts = sorted((each for each in named if len(Path(each).parts) > 1), key=len, reverse=True)
    return re.compile(rf"(?<![\w/])({'|'.join(map(re.escape, starts))})[^\s'\")]*")


def _without_paths(value: Any, paths: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {
            key: item
            if key in _THEIR_OWN and (key == "written" or isinstance(item, str))
            else _without_paths(item, paths)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_without_paths(item, paths) for item in value]
    return paths.sub("<a path on the grading machine>", value) if isinstance(value, str) else value
