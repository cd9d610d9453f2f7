"""The one or two things on a page that are most worth fixing."""

from dataclasses import dataclass

from lingrade.grades import Grade
from lingrade.result import Result
from lingrade.text import code_list

_MOST = 2


@dataclass(frozen=True)
class Priority:
    exercise: str
    points: float  # that it cost
    advice: str


def priorities(grade: Grade, result: Result, comments: dict[str, str]) -> list[Priority]:
    lost = {
        name: part.points - part.score
        for name, part in grade.parts.items()
        if name in result.exercises and result.exercises[name].status != "passed" and part.score is not None
    }
    lost = {name: points for name, points in lost.items() if points > 0}
    blank = [name for name in lost if result.exercises[name].status == "not_attempted"]
    found = [
        Priority(name, points, comments.get(name) or exercise.diagnosis or _plain_advice(result, name))
        for name, points in lost.items()
        if (exercise := result.exercises[name]).status != "not_attempted"
    ]
    if blank:
        others = f" Nor is there an answer to {code_list(blank[1:])}." if blank[1:] else ""
        found.append(Priority(blank[0], sum(lost[name] for name in blank), result.exercises[blank[0]].message + others))
    # A bug that later exercises inherited cost only once here, but will cost again wherever the function is used.
    inherited = {name for exercise in result.exercises.values() for name in exercise.judged_with}
    return sorted(found, key=lambda each: (-each.points, each.exercise not in inherited))[:_MOST]


def _plain_advice(result: Result, name: str) -> str:
    exercise = result.exercises[name]
    failed = [check.title for check in exercise.checks if not check.passed]
    if exercise.status != "wrong" or not failed or exercise.read_as:
        return exercise.message
    return f"It fails the check “{failed[0]}”" + (" Start from the small example below." if exercise.example else "")
