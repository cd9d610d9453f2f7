"""Where the file that was graded may not show all of a student's work, what it lacks is no zero."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from lingrade.common.text import code_list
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


def beyond_text(job: Job, written: Mapping[str, str], handout: Sequence[Cell]) -> list[str]:
    """The questions whose answer may lie in a cell's outputs, or in a document beside the notebook."""
    in_code = {cell.grade_id for cell in handout if cell.kind == "code"}
    return [name for name, text in written.items() if name in in_code or (job.documents and may_be_a_pointer(text))]
