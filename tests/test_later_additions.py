"""A part that the student's handout never had is pending. One that they deleted or skipped is a zero."""

import pytest
from kit import handout, solved

from lingrade.notebook.written import POINTS_TABLE_HEADER


def without(draft, *starts, rows=(), table=True):
    """Lacking the cells whose ids start so, and these rows of the points table."""
    cells = [cell for cell in draft.notebook["cells"] if not cell["id"].startswith(starts)]
    for cell in cells:
        lines = "".join(cell["source"]).split("\n")
        if lines[0] == POINTS_TABLE_HEADER:
            cell["source"] = "\n".join(line for line in lines if table and not any(row in line for row in rows))
    draft.notebook["cells"] = cells
    return draft


def finished():
    return solved().write("duplicate_column", "Singular.").write("reading_weights", "Units.")


def only_answers():
    draft = without(finished(), "gradient-descent")
    draft.notebook["cells"] = [cell for cell in draft.notebook["cells"] if cell["id"].endswith("-answer")]
    return draft


SECTION = ("gradient-descent", "rates", "cost")
EXERCISE = {
    "earlier": (without(finished(), *SECTION, rows=["gradient_descent"]), "new-exercise"),
    "earlier-no-table": (without(finished(), *SECTION, table=False), "new-exercise"),
    "section-deleted": (without(finished(), *SECTION), None),
    "cell-deleted-no-table": (without(finished(), "gradient-descent-answer", table=False), None),
    "row-deleted": (
        without(finished().answer("gradient_descent", handout().code("gradient_descent")), "-", rows=["descent"]),
        None,
    ),
    "only-answers": (only_answers(), None),
}
QUESTION = {
    "earlier-question": (without(finished(), "reading-weights", rows=["Reading weights"]), "new-exercise"),
    "question-deleted": (without(finished(), "reading-weights"), None),
    "question-skipped": (finished().write("reading_weights", "YOUR ANSWER HERE"), None),
    "in-a-pdf": (finished().write("reading_weights", "YOUR ANSWER HERE"), "answer-elsewhere"),
}


@pytest.fixture(scope="module")
def results(new_class):
    course = new_class().without_preload()
    for name, (draft, _) in (EXERCISE | QUESTION).items():
        course.submit(name, draft)
    course.submit("in-a-pdf", b"%PDF-1.7", "answers.pdf")
    content = finished().content()
    course.submit("cut-short", content[: content.index(b"reading-weights-question")])
    return course.grade()


@pytest.mark.parametrize("name", EXERCISE)
def test_exercise(results, name):
    exercises, doubt = results[name]["exercises"], EXERCISE[name][1]
    last = exercises.pop("gradient_descent")
    assert (last["score"], last["unsure"], last["doubt"]) == (0, bool(doubt), doubt)
    assert {each["status"] for each in exercises.values()} == {"passed"}
    assert results[name]["written_doubts"] == {}


@pytest.mark.parametrize("name", QUESTION)
def test_written_question(results, name):
    doubt = QUESTION[name][1]
    assert results[name]["written"]["reading_weights"] == ""
    assert results[name]["written_doubts"] == ({"reading_weights": doubt} if doubt else {})


def test_what_a_damaged_file_lacks_is_not_taken_for_new(results):
    assert results["cut-short"]["exercises"]["gradient_descent"]["doubt"] == "damaged-file"
    assert results["cut-short"]["written_doubts"] == {"reading_weights": "damaged-file"}
