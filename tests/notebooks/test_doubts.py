"""What a file may not show is pending until it is settled. What the student deleted, skipped or got wrong is final."""

import csv
import io

import pytest
from kit import handout, solved

from lingrade.notebooks.written import POINTS_TABLE_HEADER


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


def skipped():
    return finished().write("reading_weights", "YOUR ANSWER HERE")


def with_r_squared(*bodies):
    """Several are the sides of a merge conflict."""
    code = "\n=======\n".join(f"def r_squared(y_true, y_pred):\n    {body}" for body in bodies)
    return finished().answer("r_squared", f"<<<<<<< HEAD\n{code}\n>>>>>>> main" if bodies[1:] else code)


def cut_at(draft, text):
    return draft.content()[: draft.content().index(text)]


def notebook(work, **beside):
    return {"hw1.ipynb": work} | {name.replace("_", "."): content for name, content in beside.items()}


SECTION = ("gradient-descent", "rates", "cost")
WRONG, STUB = "return 0.5", "raise NotImplementedError()"
NEW, DAMAGED, ELSEWHERE = "new-exercise", "damaged-file", "answer-elsewhere"
# The files, and each part that gets no points: its doubt, or None where that is final.
CASES = {
    "earlier": (notebook(without(finished(), *SECTION, rows=["gradient_descent"])), {"gradient_descent": NEW}),
    "earlier-no-table": (notebook(without(finished(), *SECTION, table=False)), {"gradient_descent": NEW}),
    "section-deleted": (notebook(without(finished(), *SECTION)), {"gradient_descent": None}),
    "cell-deleted": (notebook(without(finished(), "gradient-descent-answer", table=False)), {"gradient_descent": None}),
    "row-deleted": (notebook(without(with_r_squared(STUB), "-", rows=["r_squared"])), {"r_squared": None}),
    "only-answers": (notebook(only_answers()), {"gradient_descent": None}),
    "earlier-question": (
        notebook(without(finished(), "reading-weights", rows=["Reading weights"])),
        {"reading_weights": NEW},
    ),
    "question-deleted": (notebook(without(finished(), "reading-weights")), {"reading_weights": None}),
    "question-skipped": (notebook(skipped()), {"reading_weights": None}),
    "in-a-pdf": (notebook(skipped(), answers_pdf=b"%PDF-1.7"), {"reading_weights": ELSEWHERE}),
    "in-a-photo": (notebook(skipped(), IMG1_JPG=b"\xff\xd8\xff"), {"reading_weights": ELSEWHERE}),
    "beside-a-printout": (notebook(with_r_squared(WRONG), hw1_pdf=b"%PDF-1.7"), {"r_squared": None}),
    "beside-no-answer": (
        notebook(
            skipped().add_cell("plt.savefig('loss.png')"),
            loss_png=b"\x89PNG",
            requirements_txt=b"numpy",
            README_md=b"From the staff.",
        ),
        {"reading_weights": None},
    ),
    "cut-short": (
        notebook(cut_at(finished(), b"reading-weights-question")),
        dict.fromkeys(["gradient_step", "gradient_descent", "reading_weights"], DAMAGED),
    ),
    "helper-cut-off": (
        notebook(cut_at(with_r_squared("return r2(y_true, y_pred)").add_cell("def r2(a, b): ..."), b"def r2")),
        {"r_squared": DAMAGED},
    ),
    "conflict": (notebook(with_r_squared(WRONG, "return 0.25")), {"r_squared": DAMAGED}),
    "conflict-of-comments": (notebook(with_r_squared(WRONG, f"{WRONG}  # half")), {"r_squared": None}),
    "beside-an-empty-file": (notebook(b"", draft_ipynb=with_r_squared(WRONG)), {"r_squared": DAMAGED}),
    "beside-a-damaged-zip": (notebook(with_r_squared(WRONG), final_zip=b"PK\3\4..."), {"r_squared": DAMAGED}),
    "only-a-checkpoint": (
        {"hw1.ipynb": handout(), ".ipynb_checkpoints/hw1-checkpoint.ipynb": with_r_squared(WRONG)},
        {"r_squared": DAMAGED},
    ),
    "no-module": (
        notebook(with_r_squared("import mine; return mine.r2(y_true, y_pred)")),
        {"r_squared": "machines-differ"},
    ),
}


@pytest.fixture(scope="module")
def graded(new_class):
    course = new_class().without_preload()
    (course.root / "release/hw1/README.md").write_text("From the staff.")
    for student, (files, _) in CASES.items():
        for name, content in files.items():
            course.submit(student, content, name)
    course.grade()
    return course


@pytest.fixture(scope="module")
def grades(graded):
    return graded.grades()


@pytest.mark.parametrize("student", CASES)
def test_pending_or_final(grades, student):
    doubts = {need.part: need.reason for need in grades[student].needs if need.reason != "unmarked"}
    short = {name: None for name, part in grades[student].parts.items() if (part.score or 0) < part.points}
    unmarked = {need.part for need in grades[student].needs if need.reason == "unmarked"}
    assert {name: doubts.get(name) for name in short.keys() - unmarked} == CASES[student][1]


def test_each_doubt_is_listed_exported_as_pending_and_settled_in_one_step(graded, command, tmp_path):
    course = graded.copy(tmp_path)

    def pending():
        rows = csv.DictReader(io.StringIO(command(course, "export", "hw1", "-o", "-").out))
        return {row["student"] for row in rows if "pending" in row.values()}

    command(course, "settle", "hw1", "unmarked", "full")
    for reason in (NEW, DAMAGED, ELSEWHERE, "machines-differ"):
        students = {student for student, (_, short) in CASES.items() if reason in short.values()}
        assert f"lingrade settle hw1 {reason}" in command(course, "status", "hw1").out
        before = pending()
        command(course, "settle", "hw1", reason, "full")
        assert before - pending() == students
        assert {course.grades()[student].score for student in students} == {25}
    assert not pending()


def test_a_document_that_comes_later_counts(graded, tmp_path):
    course = graded.copy(tmp_path)
    course.submit("question-skipped", b"%PDF-1.7", "answers.pdf")
    assert course.grade()["question-skipped"]["written_doubts"] == {"reading_weights": ELSEWHERE}


def test_an_answer_in_a_document_can_be_marked(graded, tmp_path):
    course = graded.copy(tmp_path)
    course.mark("in-a-pdf", "reading_weights", 1.5)
    assert course.grades()["in-a-pdf"].parts["reading_weights"].score == 1.5
