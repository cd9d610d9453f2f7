"""A result as Gradescope's results.json. Every text is marked as plain, since students choose parts of it."""

from collections.abc import Sequence
from typing import Any

from lingrade.common.text import code_list
from lingrade.course import Assignment
from lingrade.lms.gradescope import Visibility
from lingrade.records.results import ExerciseResult, Result

_WHEN_SHOWN = {
    Visibility.after_published: "Your notebook was received. Its results will be shown when grades are published.",
    Visibility.after_due_date: "Your notebook was received. Its results will be shown after the deadline.",
    Visibility.visible: "",
}
# Gradescope has no way to leave a score open, so the words have to. Staff search its export for the first two.
_UNREADABLE = (
    "NOT FINAL: your upload could not be graded, and the 0 only stands in for a score. Put this right and hand it in "
    "again. If you cannot, tell the course staff."
)
_PENDING = "NOT FINAL: the autograder cannot settle this. These points only stand in until the course staff decide."


def results_json(
    result: Result, intake_notes: Sequence[str], assignment: Assignment, visibility: Visibility
) -> dict[str, Any]:
    """`output` is shown at once, so notes that come of running the code wait with the tests."""
    tests = [_exercise(name, exercise) for name, exercise in result.exercises.items()]
    if result.status == "unreadable":
        output = [_UNREADABLE, *result.notes]
    else:
        at_once = result.notes if visibility == Visibility.visible else [*intake_notes, *result.flags]
        output = [*_on_pending(result), *at_once, _WHEN_SHOWN[visibility], *_on_written(result, assignment)]
        later = [note for note in result.notes if note not in at_once]
        if later:
            tests.insert(0, {"name": "Notes on your notebook", "output": "\n".join(later)})
    return {
        "score": result.score,
        "output": "\n".join(filter(None, output)),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status, "not_final": doubts(result), "not_enforced": result.not_enforced},
        "tests": [{**test, "name_format": "text", "output_format": "text", "visibility": visibility} for test in tests],
    }


def doubts(result: Result) -> dict[str, str]:
    """What has no final score, and why."""
    if result.status == "unreadable":
        return {"the upload": "unreadable"}
    return {name: exercise.doubt or "unsure" for name, exercise in result.exercises.items() if exercise.unsure}


def _on_pending(result: Result) -> list[str]:
    pending = doubts(result)
    remedy = "so its score may be too low. Tell the course staff, who will decide."
    return [f"NOT FINAL: the autograder cannot settle {code_list(pending)}, {remedy}"] if pending else []


def _exercise(name: str, exercise: ExerciseResult) -> dict[str, Any]:
    said = [_PENDING if exercise.unsure else "", exercise.diagnosis, exercise.message]
    if exercise.credit:
        said.append(exercise.credit.reason)
    if exercise.repair and exercise.repair.difference:
        said.append(f"One way to put it right:\n{exercise.repair.difference}")
    example = exercise.example
    if example:
        said.append(f"Try this:\n{example.call}\n\nExpected:\n{example.expected}\n\nYours:\n{example.actual}")
    return {
        "name": name,
        "score": exercise.score,
        "max_score": exercise.max_score,
        "status": "passed" if exercise.status == "passed" else "failed",
        "output": "\n\n".join(filter(None, said)),
    }


def _on_written(result: Result, assignment: Assignment) -> list[str]:
    said = "Written answers are marked by a person, and are not part of the autograder's score."
    empty = [question for question in assignment.written if not result.written.get(question)]
    if empty:
        return [said, f"No written answer was found for {code_list(empty)}."]
    return [said] if assignment.written else []
