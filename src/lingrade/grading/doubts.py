"""Where the tests may not have seen all of a student's work, what they miss is no zero."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from lingrade.common.text import code_list
from lingrade.config import Written
from lingrade.grading.job import Job
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.written import is_blank, may_be_a_pointer
from lingrade.records.results import Doubt, ExerciseResult

_DAMAGED = "Some of your work may be in what could not be read, so a person decides."


def doubt_exercises(job: Job, exercises: Mapping[str, ExerciseResult], new: Collection[str]) -> None:
    for name, exercise in exercises.items():
        if exercise.unsure or exercise.status == "passed":
            continue
        if job.damaged:  # what was lost may be the answer, a helper, or a later definition
            found = "No answer was recovered." if exercise.status == "not_attempted" else exercise.message
            exercise.unsure, exercise.doubt = True, "damaged-file"
            exercise.message = f"{found} {_DAMAGED}"
        elif name in new:
            exercise.unsure, exercise.doubt = True, "new-exercise"
            exercise.message = f"`{name}` is not in your copy of the handout. It was added later, so a person decides."


def doubt_the_earlier(exercise: ExerciseResult, earlier: Collection[str]) -> None:
    """With the student's own, the tests cannot tell this answer's faults from those that it inherits."""
    exercise.unsure, exercise.doubt, exercise.diagnosis = True, "builds-on-wrong", None
    exercise.judged_with = []
    exercise.message = (
        f"Your answer builds on your own {code_list(dict.fromkeys(earlier))}, which is not right, and cannot be "
        "judged with a right version. A person decides, so that one bug costs only once."
    )


def written_doubts(job: Job, written: Mapping[str, str], new: Collection[str]) -> dict[str, Doubt]:
    doubts: dict[str, Doubt] = {}
    for question in (question for question, answer in written.items() if not answer):
        if job.damaged:
            doubts[question] = "damaged-file"
        elif question in new:
            doubts[question] = "new-exercise"
        elif job.documents:
            doubts[question] = "answer-elsewhere"
    return doubts


def flags_on(job: Job, exercises: Mapping[str, ExerciseResult], written: Mapping[str, str]) -> Iterator[str]:
    if all(exercise.status == "not_attempted" for exercise in exercises.values()):
        yield "No exercise is answered. Was the untouched handout handed in by mistake?"
    blank = [question for question, answer in written.items() if is_blank(answer)]
    if job.documents and blank:
        yield f"The notebook has no answer to {code_list(blank)}. Look in {code_list(job.documents)}."


def beyond_text(
    job: Job, written: Mapping[str, str], handout: Sequence[Cell], settings: Mapping[str, Written]
) -> list[str]:
    """The questions whose answer may lie in a cell's outputs, in a figure, or in a document beside the notebook."""
    shown = {cell.grade_id for cell in handout if cell.kind == "code"}
    shown |= {name for name, question in settings.items() if question.figure}
    return [name for name, text in written.items() if name in shown or (job.documents and may_be_a_pointer(text))]
