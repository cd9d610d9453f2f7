"""How much of a result a student may see. Everything that goes to a student passes through here."""

import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from lingrade.config import FeedbackLevel
from lingrade.course import Course
from lingrade.result import ExerciseResult, Result

_THEIR_OWN = {"student", "code", "written", "call", "answer"}  # shown as they are


def level_of(course: Course, name: str) -> FeedbackLevel:
    return course.assignment(name).feedback or course.config.feedback


def revealed(course: Course, name: str, result: Result) -> Result:
    level = level_of(course, name)
    changes: dict[str, Any] = {"exercises": {title: _exercise(each, level) for title, each in result.exercises.items()}}
    if result.status == "not_graded":  # the cause is for staff: it may name hidden tests
        changes["notes"] = []
    elif result.status == "graded" and level in {"score", "withheld"}:
        changes["notes"] = result.flags
    return Result.model_validate(_without_paths(result.model_copy(update=changes).model_dump(), _paths(course.root)))


def _exercise(exercise: ExerciseResult, level: FeedbackLevel) -> ExerciseResult:
    if level == "full":
        return exercise
    if level != "hints":
        return ExerciseResult(**exercise.model_dump(include={"score", "max_score", "status", "unsure"}), message="")
    message = exercise.message
    for check in sorted(exercise.checks, key=lambda check: -len(check.message)):
        message = message.replace(check.message, check.hint) if check.message else message
    checks = [check.model_copy(update={"message": check.hint}) for check in exercise.checks]
    return exercise.model_copy(update={"message": message.strip(), "checks": checks, "example": None, "sketch": None})


@cache
def _paths(root: Path) -> re.Pattern[str]:
    """Python's own errors quote where a module is installed, and a student's code can ask."""
    folders: list[Path | str] = [
        root,
        Path(__file__).parent,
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
