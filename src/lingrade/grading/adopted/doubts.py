"""When the score of a test cell proves nothing, so that a person decides."""

from collections.abc import Iterator

from lingrade.common.text import code_list
from lingrade.grading.adopted.tracing import Trace
from lingrade.notebooks.adopted.placing import given_texts
from lingrade.notebooks.adopted.reliance import names_set_in, reliances
from lingrade.notebooks.adopted.work import Answered
from lingrade.records.rehearsals import Seen
from lingrade.records.results import Doubt, ExerciseResult
from lingrade.sandbox.settings import WRITTEN

Reason = tuple[Doubt, str]  # with a sentence for the student


def leave_to_a_person(result: ExerciseResult, doubt: Doubt, reason: str) -> None:
    if result.max_score and not result.unsure:
        result.unsure, result.doubt, result.behaviour = True, doubt, ""
        result.message = f"{result.message} {reason} A person decides."


def of_replacing(trace: Trace, seen: Seen) -> Iterator[Reason]:
    """Whether it passed or not."""
    tools = set()
    for name, origin in trace.ran.origins.items():
        in_source = seen.origins.get(name, "")
        if origin and origin != in_source and in_source not in {"", "value", WRITTEN}:
            tools.add(name.removesuffix(" before"))
    names = sorted({*tools, *trace.ran.altered, *trace.rebound()} - {*seen.altered})
    if names:
        yield "replaced-tools", f"The notebook replaces {code_list(names)}, on which the tests rely."


def of_failing(trace: Trace, seen: Seen) -> Iterator[Reason]:
    if seen.fault:
        yield "source-fails", "The course's own solution does not pass here either."
    errors = {error.type for error in trace.errors}
    # A file may be missing because the command that fetches it was refused.
    near = trace.earlier if "FileNotFoundError" in errors else trace.causes
    if "ModuleNotFoundError" in errors or any(each.ran.was_refused for each in (trace.outcome, *near.values())):
        yield "machines-differ", "The code needs something that the grader lacks or forbids."
    if trace.ran.error and trace.lacking_names() and trace.lacking_names() & _names_of_lost_cells(trace):
        yield "new-exercise", "It needs a cell of the handout that your notebook lacks."
    if trace.cells[trace.at].is_guessed:
        yield "damaged-file", "It is unclear where in your notebook this test belongs."


def _names_of_lost_cells(trace: Trace) -> set[str]:
    given = (cell.source for cell in trace.notebook.source.cells if cell.role == "given" and cell.kind == "code")
    own = (trace.names_set_by(at) for at, cell in enumerate(trace.cells) if cell.kind == "code")
    return set().union(*map(names_set_in, given)).difference(*own)


def of_the_unseen(notebook: Answered, index: int) -> Reason | None:
    """For a test that failed, or a question that is blank. What the file lacks may be no fault of the answer's."""
    work, cell, tests = notebook.work, notebook.source.cells[index], reliances(notebook.source)
    if work.is_damaged:
        return "damaged-file", "Some of your work may be in what could not be read."
    present = {each.original for each in work.cells if not each.is_restored}
    answers = tests[index].answers if index in tests else (index,)
    if notebook.parts[cell.label] or not (work.is_mended and answers) or not present.isdisjoint([index, *answers]):
        return None
    # Its cells are gone. With its question still there, they were deleted, and the answer may stand anywhere.
    if index not in tests and any(each.is_added and each.kind == cell.kind and each.source for each in work.cells):
        return "answer-elsewhere", "Its cell is gone, and the answer may be in another."
    texts, given = {each.source.strip() for each in work.cells}, given_texts(notebook.source)
    if notebook.source.cells[answers[0] - 1].released.strip() not in texts and 2 * len(given & texts) > len(given):
        return "new-exercise", "Your copy of the handout lacks this exercise."
    return None
