"""An exam whose questions are variables on one table."""

import json

import pytest
from small_course import Small, scores_lost, solution

from lingrade.notebooks.exam.layout import filled_in
from lingrade.records.course import open_course
from lingrade.records.papers import read_papers
from lingrade.records.roster import Student, save_roster

COVER = "import numpy as np, pandas as pd\nrows = pd.read_csv('rows.csv')\nrng = np.random.default_rng(0)"
SOLUTIONS = {
    "spoils": "rows = rows.dropna()\nspoils = rows.x.mean() + rng.random()\nrows.to_csv('clean.csv')",
    "total": "total = rows.y.sum() + rng.random()",
    "dropped": "some = rows.copy()\ndropped = len(some)",
    "chained": "chained = rows.copy()\nchained['x'] = chained.x.fillna(0)",
}
POOLS = {name: [f"{name}_{number}" for number in range(3)] for name in SOLUTIONS}
MISTAKES = {
    "dropped": {"rows.copy()": "rows.copy()\nsome = some.dropna()"},
    "chained": {"['x'] = ": ".x.fillna(0, inplace=True)  # "},
}
TEST = '@pytest.mark.exercise("{0}")\ndef test_{0}(check):\n    "Is right."\n    check.matches_reference()\n'


def exam(folder, more=""):
    cells, tests = [COVER], ""
    for kind, names in POOLS.items():
        for name in names:
            cells += [
                f"## Question: {name}\nSave it as clean.csv.",
                solution(SOLUTIONS[kind].replace(kind, name) + more),
            ]
            tests += TEST.format(name)
            tests += f"solution({name!r}).mistake('Wrong.', {MISTAKES[kind]})\n" if kind in MISTAKES else ""
    kinds = {kind: "bug" if kind in MISTAKES else "code" for kind in POOLS}
    slots = ", ".join(f"{kind!r}: Slot(kind={kinds[kind]!r}, points=1, pool={POOLS[kind]})" for kind in POOLS)
    files = {f"source/hw/{name}.csv": "x,y\n1,2\n,30\n4,5\n" for name in ("rows", "clean", "other")}
    course = Small(folder).make(f"Exam(title='', minutes=9, slots={{{slots}}})", cells, tests, files)
    save_roster(open_course(course.root), [Student(id="key"), Student(id="small")])
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = exam(tmp_path_factory.mktemp("exam"))
    course.run("build", "hw")
    for student in ("key", "small"):
        (paper,) = read_papers(open_course(course.root).assignment("hw"), student)
        answers = {slot: question.key for slot, question in paper.questions.items()}
        if student == "small":
            answers["dropped"] = paper.questions["dropped"].stub.replace("some = some.dropna()\n", "")
            answers["chained"] = paper.questions["chained"].stub.replace("(0,", "(value=0,")
        blank = json.loads((course.root / f"papers/{student}/hw/hw.ipynb").read_bytes())
        course.write({f"submitted/{student}/hw/hw.ipynb": json.dumps(filled_in("hw", blank, paper, answers))})
    course.graded = course.results()
    return course


def test_what_one_solution_changes_or_draws_moves_no_other_key(course):
    assert scores_lost(course.graded["key"]) == {}


def test_dropping_a_line_mends_a_bug_and_pandas_2_does_not(course):
    assert scores_lost(course.graded["small"]) == {"chained": 0}


def test_a_file_that_a_solution_writes_goes_with_no_paper(course):
    assert {path.name for path in course.root.glob("papers/*/hw/*.csv")} == {"rows.csv"}


def test_a_file_that_only_a_solution_names_stops_the_build(tmp_path):
    refusal = exam(tmp_path, more="\npd.read_csv('other.csv')").run("build", "hw", code=1).stderr
    assert "hw.ipynb, cell 2: the solution needs other.csv" in refusal


def test_check_judges_each_question_apart(course):
    said = course.run("check", "hw", "--seeds", "0", "--papers", "0", "--exercise", "total_2").stderr
    assert "everything holds" in said
