"""What the build puts into the students' check, and what it keeps out."""

import json

import pytest
from checking import code_of, in_kernel, validate, warnings_in
from kit import HW1, ROOT, solved
from quiz import paper_of, settings, sit, write_quiz
from small_course import Small, marked, scores_lost

from lingrade.authoring.build.checker import bundle
from lingrade.authoring.build.checker.handout import Released
from lingrade.authoring.build.checker.recording import PUBLIC_SECRET
from lingrade.authoring.draft import Draft
from lingrade.notebooks.dressing import packed_in
from lingrade.records.course import open_course
from lingrade.sandbox import codec
from lingrade.suite.catalogue import load_catalogue

CELLS = [
    "import numpy as np",
    marked("def total(x):\n    return sum(x)"),
    marked("def root(x):\n    return total([x]) ** 0.5"),
    marked("def pick(x, rng):\n    return rng.choice(x)"),
    marked("answer = 4711.25"),
]
EXERCISES = (
    "dict(total=Exercise(points=1, no_loops=True), **dict.fromkeys(['root', 'pick', 'answer'], Exercise(points=1)))"
)
TESTS = '''
from reference.sums import total

@pytest.mark.exercise("total")
def test_drawn(check, rng):
    """Adds up."""
    check.matches_reference(rng.uniform(1, 2, 50))

@pytest.mark.exercise("total")
def test_fixed(check):
    """Adds up a fixed list."""
    check.matches_reference([111.0, 222.0])

@pytest.mark.private
@pytest.mark.exercise("total")
def test_private(check, rng):
    """Adds up negative numbers."""
    check.matches_reference(-rng.uniform(1, 2, 5))

solution("total").mistake("THE LAST IS LEFT OUT.", {"sum(x)": "sum(x[:-1])"})

@pytest.mark.exercise("root")
def test_root(check, rng):
    """Comes near the root."""
    x = rng.uniform(5, 9)
    assert abs(check.call(x) ** 2 - x) < 0.1

@objection("root", given=lambda x: x ** 0.5, public=True)
def is_too_far(answer, x, exact):
    return None if abs(total([answer]) - exact) < 0.1 else "That is too far from the root."

@pytest.mark.exercise("pick")
def test_pick(check, rng):
    """Uses the generator."""
    x, seed = rng.uniform(size=1000), rng.integers(2**60)
    first, again, other = (check.call(x, np.random.default_rng(each)) for each in (seed, seed, seed + 1))
    assert first == again != other

@pytest.mark.exercise("answer")
def test_answer(check):
    """Has the value."""
    check.matches_reference()
'''
REFERENCE = {"reference/sums.py": "def total(x):\n    return sum(x)  # THE REFERENCE\n\nSECRET = 1\n"}
WRONG = {
    "total": "def total(x):\n    return sum(x[:-1])",
    "root": "def root(x):\n    return x / 2",
    "pick": "def pick(x, rng):\n    return np.random.choice(x)",
    "answer": "answer = 1",
}


def small(root, level="hints", tests=TESTS, files=()):
    assignment = f"Assignment(title='', student_check={level!r}, exercises={EXERCISES})"
    return Small(root).make(assignment, CELLS, tests, {**REFERENCE, **dict(files)})


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = small(tmp_path_factory.mktemp("small"))
    course.run("build")
    return course


def released(course):
    return Released(open_course(course.root).assignment("hw"))


def said_of(course, tmp_path, **answers):
    (tmp_path / "hw.ipynb").write_bytes(course.answered(**answers).content())
    return warnings_in(validate(tmp_path, script=course.root / "release/hw/validate.py").stdout)


def test_coding_to_the_public_cases_earns_nothing(course):
    draft = solved()
    for name, recording in Released(HW1).recorded.exercises.items():
        cases = [*recording["cases"], *recording["examples"]]
        table = {repr(codec.decode(case["arguments"])): repr(codec.decode(case["expected"])) for case in cases}
        draft.answer(name, f"def {name}(*given):\n    return eval({table!r}[repr(list(given))], vars(np))")
        names = {}
        exec(f"import numpy as np\n{draft.code(name)}", names)
        assert names[name](*codec.decode(cases[0]["arguments"])) is not None
    course.submit("ada", draft)
    assert {exercise["score"] for exercise in course.grade()["ada"]["exercises"].values()} == {0}


def test_the_check_holds_no_solution_mistake_or_hint():
    text = "".join(Released(HW1).files.values())
    assert "def compare(" in text and not any(name.startswith("reference") for name in Released(HW1).files)
    for name in HW1.exercises:
        assert json.dumps(solved().code(name).splitlines()[-1].strip())[1:-1] not in text
    assert not [each for each in load_catalogue(ROOT, "hw1") if each.explanation and each.explanation[:40] in text]


def test_fixed_inputs_private_tests_and_variables_values_stay_out(built):
    recordings, text = released(built).recorded.exercises, "".join(released(built).files.values())
    assert {case["check"] for case in recordings["total"]["cases"]} == {"Adds up."}
    assert "def is_too_far" in text
    assert not [each for each in ("4711", "THE LAST", "THE REFERENCE", "** 0.5", "negative numbers") if each in text]
    assert (
        "the students' check of `total`: 2 of 3 tests gave no case."
        in built.run("check", "--no-mutants", code=1).stderr
    )


def test_each_kind_of_case_and_rule(built, tmp_path):
    assert said_of(built, tmp_path) == []
    assert said_of(built, tmp_path, root="def root(x):\n    return x ** 0.5 + 0.001", answer="answer = 1") == []
    (total,) = said_of(built, tmp_path, total=WRONG["total"], root="def root(x):\n    return x ** 0.5")
    assert (
        total.startswith("`total` fails its check. A right answer: * Adds up. For example: total(")
        and "Hint: THE LAST" in total
    )
    rule, root, pick, answer = said_of(
        built,
        tmp_path,
        **WRONG | {"total": "def total(x):\n    return sum(each for each in x)", "answer": "answer = [1]"},
    )
    assert rule.startswith("`total` breaks a rule, and would earn nothing. Your answer uses a comprehension.")
    assert root.endswith("That is too far from the root.")
    assert "One seed gives two different results. Draw from the generator" in pick
    assert answer.endswith("`answer` should be a single number, but is an array of shape (1,).")
    (pick,) = said_of(built, tmp_path, pick="def pick(x, rng):\n    return x[0]")
    assert "Two seeds give the same result" in pick


@pytest.mark.parametrize(
    "level, told",
    [("off", []), ("form", []), ("verdicts", ["Adds up."]), ("examples", ["Adds up.", "should give"])],
)
def test_the_instructor_chooses_how_much_it_tells(tmp_path, level, told):
    course = small(tmp_path / "course", level)
    course.run("build")
    said = " ".join(said_of(course, tmp_path, total=WRONG["total"]))
    assert [each for each in ("Adds up.", "should give", "Hint") if each in said] == told
    assert bool(packed_in("".join(course.draft().notebook["cells"][-1]["source"]))) == (level != "off")
    recordings = released(course).recorded.exercises.values()
    assert not any(each["hints"] for each in recordings)
    if level == "form":
        assert {codec.decode(case["expected"]) for each in recordings for case in each["cases"]} == {0}
        assert "should be a single number" in said_of(course, tmp_path, pick="def pick(x, rng):\n    return x")[0]


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_test_that_reads_a_file_of_the_suites_gives_no_case(tmp_path, is_kept):
    rows = "np.loadtxt('autograder/hw/rows.txt')"
    tests = f"ROWS = {rows}" * is_kept + TESTS.replace(
        "uniform(1, 2, 50)", f"choice({'ROWS' if is_kept else rows}, 50)"
    )
    course = small(tmp_path, tests=tests, files={"autograder/hw/rows.txt": "1 2 3 4 5"})
    course.run("build")
    recordings = released(course).recorded.exercises
    assert recordings["total"]["cases"] == [] and bool(recordings["root"]["cases"]) != is_kept


def test_no_call_shows_a_variables_value(tmp_path):
    tests = TESTS.replace("test_drawn(check, rng)", "test_drawn(check, rng, right)")
    tests = tests.replace("rng.uniform(1, 2, 50)", "[rng.random(), right.answer]")
    course = small(tmp_path, tests=tests)
    course.edit("source/hw/hw.ipynb", "return rng.choice(x)", "return rng.choice(x) + answer")
    course.run("build")
    recordings = released(course).recorded.exercises
    assert [name for name, recording in recordings.items() if recording["cases"]] == ["root", "answer"]


def test_a_fault_in_making_cases_stops_no_build(tmp_path):
    course = small(tmp_path, tests=TESTS.replace("lambda x: x ** 0.5", "lambda x: int('one')"))
    assert "and you build again. ValueError: invalid literal" in course.run("build").stderr


def test_a_public_objection_may_not_bring_the_reference_along(tmp_path):
    tests = TESTS.replace("import total", "import SECRET, total").replace("exact) < 0.1", "exact) < SECRET")
    refusal = small(tmp_path, tests=tests).run("build", code=1).stderr
    assert "A public objection needs `SECRET` from `reference.sums`" in refusal and not (tmp_path / "release").exists()


def test_a_build_needs_no_suite_and_a_changed_suite_is_noticed(tmp_path):
    course = small(tmp_path, tests="")
    assert "check has no cases until the suite runs" in course.run("build").stderr
    assert "check has no cases" not in small(tmp_path).run("build").stderr
    assert "already up to date" in course.run("build").stderr
    course.edit("source/hw/hw.ipynb", "return sum(x)", "return sum(x) + 0.001")
    printed = course.run("check", "--no-mutants", "--seeds", 0, code=1).stderr
    assert "It is not made from today's suite" in printed and "it objects to the right answer `total`" in printed


def test_a_hidden_test_that_is_public_by_chance_is_a_problem(tmp_path):
    course = small(tmp_path).write({".lingrade/secret": PUBLIC_SECRET})
    course.run("build")
    printed = course.run("check", "--no-mutants", "--seeds", 0, "--exercise", "total", code=1).stderr
    assert "it happens to hold every input of autograder/hw/test_hw.py::test_drawn" in printed


def test_the_first_screen_has_the_settings_which_outdate_no_grade(course):
    course.submit("ada", solved())
    graded = course.grade()["ada"]
    course.configure(due='"2027-03-02 23:59"', hours=2.5, course='timezone="Europe/Oslo", hand_in="Upload it."')
    course.run("build", "hw1")
    cells = ["".join(cell["source"]) for cell in Draft(open_course(course.root).assignment("hw1")).notebook["cells"]]
    assert "**Linear models** · Due Tuesday 2 March 2027, 23:59 CET · 25 points · About 2.5 hours" in cells[0]
    assert "**To hand in:** Upload it." in cells[0]
    assert len(cells[4].split("\n")) == 2 and "def self_check" in cells[4]
    assert course.grade()["ada"] == graded and "1 unchanged" in course.last.stderr
    assert set(graded["written"]) == set(HW1.written)


def test_what_a_student_writes_in_or_after_the_check_counts(built):
    draft = built.answered(total="", root="")
    cells = draft.notebook["cells"]
    cells[-1]["source"] = [*cells[-1]["source"], "\ndef total(x):\n    return sum(x)"]
    built.hand_in("ada", draft.add_cell("def root(x):\n    return x ** 0.5", len(cells)))
    result = built.results()["ada"]
    assert scores_lost(result) == {} and result["notes"] == []


def test_an_exams_check_is_of_form_alone(tmp_path):
    course = Small(tmp_path / "course")
    write_quiz(course.root)
    course.write({"class.csv": "id\nada\n"}).run("roster", "class.csv")
    course.edit("grading_config.py", 'title="Sums",', 'title="Sums", student_check="hints",')
    course.run("build", "quiz")
    code, bug = (paper_of(course, "ada").questions[slot].name for slot in ("q1", "q2"))

    def said(**answers):
        work = sit(course, "ada", answers).read_bytes()
        (tmp_path / "quiz.ipynb").write_bytes(work)
        cells = [cell["source"] for cell in json.loads(work)["cells"] if cell["cell_type"] == "code"]
        return warnings_in(in_kernel(tmp_path, cells)[-1]), bundle.unpacked(packed_in(cells[-1]))

    found, files = said(q1=f"def {code}(x):\n    return 0", q3="1 / (3 + 4)", q4='"d"', q5='"c, d"')
    assert found == []
    assert not [each for each in ("Because", "sign of", "fifth", "model answer") if each in files["sheet.json"]]
    assert said(q1=f"def {code}(x):\n    return [x]", q2=None, q3='"a half"', q4='"a, b"', q5=None, q6=None)[0] == [
        f"`{code}` fails the check of its form. The result should be a single number, but is an array of shape (1,).",
        f"`{bug}` is still as it was handed out.",
        "`quiz_q3` cannot be read as 1 number.",
        "`quiz_q4` should be one letter.",
        "`quiz_q5` has no answer.",
        "Question 6 has no answer in the saved notebook.",
    ]
    (course.root / "submitted/ada/quiz/quiz.ipynb").unlink()
    settings(course, student_check='"off"')
    assert "Left as it was built" not in course.run("build", "quiz").stderr


def test_the_released_cells_run_without_a_kernel(built, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for cell in code_of(built.answered(root=WRONG["root"])):
        exec(cell, names)
    (root,) = warnings_in(capsys.readouterr().out)
    assert root.endswith("That is too far from the root.")
