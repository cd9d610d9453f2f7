"""The one or two things on a page that are most worth fixing."""

from dataclasses import dataclass

from lingrade.common.text import code_list
from lingrade.records.results import Result
from lingrade.reports.grades.grade import Grade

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
    # A bug that later exercises inherited cost only once here, but will cost again wherever the function is used.
    inherited = {name for exercise in result.exercises.values() for name in exercise.judged_with}
    ranked = sorted(lost, key=lambda name: (-lost[name], name not in inherited))
    advice = {
        name: comments.get(name) or result.exercises[name].diagnosis or _plain_advice(result, name)
        for name in ranked[:_MOST]
    }
    blank = [name for name in lost if result.exercises[name].status == "not_attempted"]
    listed, others = [name for name in advice if name in blank], [name for name in blank if name not in advice]
    if listed and others and not result.paper:  # a student knows an exam's questions by number, not by name
        advice[listed[-1]] += f" Nor is there an answer to {code_list(others)}."
    return [Priority(name, lost[name], text) for name, text in advice.items()]


def _plain_advice(result: Result, name: str) -> str:
    exercise = result.exercises[name]
    failed = [check for check in exercise.checks if not check.passed]
    if exercise.status != "wrong" or not failed or exercise.read_as or exercise.can_be_fooled:
        return exercise.message
    more = "Start from the small example below." if exercise.example else failed[0].message
    return f"It fails the check “{failed[0].title}” {more}".strip()
