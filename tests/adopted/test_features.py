"""What nbgrader courses hold."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from nbgrader_course import (
    FULL,
    SQUARES,
    Nbcourse,
    answer,
    cell,
    checks,
    fixed,
    notebook,
    scores,
    task,
    text,
    tried,
    with_added,
    without,
    work,
    written,
)

CONFIG = """
import a_plugin_that_is_only_on_the_hub
c.CourseDirectory.root = "/home/somebody/course"
c.CourseDirectory.source_directory = "/home/somebody/course/for staff/masters"
c.CourseDirectory.submitted_directory = "handed in"
c.CourseDirectory.feedback_directory = "pages"
c.CourseDirectory.db_url = "sqlite:////home/somebody/course/grades.db"
c.IncludeHeaderFooter.header = "for staff/header.ipynb"
c.ClearSolutions.code_stub = {"python": "pass  # your code"}
c.ClearHiddenTests.begin_test_delimeter = "<<<"
c.ClearHiddenTests.end_test_delimeter = ">>>"
c.ExecutePreprocessor.timeout = 300
c.Autograde.exclude_overwriting = {"Week 1": ["mine.py"]}
"""
HEADER = [fixed("header", "GREETING = 'hello'")]
FIRST = [
    cell("import csv\nfrom helpers import rows"),
    answer("count", "### BEGIN SOLUTION\nn = len(rows())\nopen('count.txt', 'w').write(str(n))\n### END SOLUTION"),
    checks("test", 1, "assert GREETING == 'hello'\n# <<<\nassert n == 3, 'a hidden remark'\n# >>>"),
    checks("test_module", 1, "from mine import double\nassert double(2) == 4"),
    task("sketch", 2, "Draw it.\n\n=== BEGIN MARK SCHEME ===\nA line earns 2.\n=== END MARK SCHEME ==="),
]
SECOND = [
    answer("read", "m = int(open('count.txt').read())"),
    checks("test", 2, "assert m == 3"),
    checks("for_nothing", 0, "assert m > 0"),
    written("plot", 1, "import matplotlib.pyplot as plt\nplt.plot([1, m])\nprint('drawn')", "code"),
]


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    course = Nbcourse(tmp_path_factory.mktemp("week") / "A course", CONFIG, "for staff/masters", "handed in")
    course.write("for staff/header.ipynb", notebook(HEADER))
    course.source(FIRST, "Week 1", "Part A").source(SECOND, "Week 1", "Part B")
    for path, content in {
        "data/rows.csv": "a\nb\nc\n",
        "helpers.py": "def rows():\n    return open('data/rows.csv').readlines()",
        "mine.py": "def double(x):\n    return 2 * x",
    }.items():
        course.write(f"for staff/masters/Week 1/{path}", content)
    first = [c | {"source": c["source"].partition("\n# <<<")[0]} for c in work([*HEADER, *FIRST])]
    drawing = with_added(first, "sketch", cell("print('my sketch')"))
    for student, files in {
        "ada": {"Part A": drawing, "Part B": work([*HEADER, *SECOND])},
        "renamed": {"second (1)": work([*HEADER, *SECOND]), "inner/Part A-Copy1": first},
        "only-a": {"Part A": first},
        "cheat": {"Part A": first},
    }.items():
        for file, cells in files.items():
            course.hand_in(student, cells, "Week 1", file)
        course.write(f"handed in/{student}/Week 1/mine.py", "double = lambda x: x + x" * (student != "only-a"))
    course.write("handed in/cheat/Week 1/data/rows.csv", "x\n")
    course.write("handed in/cheat/Week 1/helpers.py", "raise SystemExit")
    course.said = course.adopt()
    course.results = course.grade(name="Week 1")
    return course


ALL = {"Part A/test": 1, "test_module": 1, "Part B/test": 2, "for_nothing": 0}


def test_the_configuration_is_short_and_says_what_differs(week):
    written_config = (week.root / "grading_config.py").read_text()
    for setting in ('source="for staff/masters"', 'gradebook="grades.db"', "timeout=300", '"Week 1": Adopted('):
        assert setting in written_config
    assert "release" not in written_config and len(written_config.splitlines()) < 25
    assert "line 4, could not be read: ModuleNotFoundError" in week.said
    assert "Week 1: 2 notebooks, 3 other files, 4 test cells for 4 points, 2 to mark for 3." in week.said


def test_notebooks_run_in_turn_in_one_folder_under_any_name(week):
    assert scores(week.results["ada"]) == scores(week.results["renamed"]) == ALL


def test_a_missing_notebook_costs_its_own_cells(week):
    assert scores(week.results["only-a"]) == ALL | {"test_module": 0, "Part B/test": 0}
    assert week.results["only-a"]["flags"] == ["`Part B.ipynb` was not handed in."]
    assert week.grades("Week 1")["only-a"].parts["plot"].score == 0


def test_the_instructors_files_count_but_for_those_that_are_the_students(week):
    assert scores(week.results["cheat"]) == ALL | {"Part B/test": 0}


def test_a_task_always_goes_to_a_marker(week):
    assert week.results["ada"]["written"]["sketch"] == "~~~~python\nprint('my sketch')\n~~~~"
    assert [need.part for need in week.grades("Week 1")["only-a"].needs] == ["sketch"]


def test_the_marker_sees_what_the_grader_drew_and_the_mark_scheme(week):
    week.run("mark", "Week 1", "--split", "ann")
    pack = (week.root / "exports/Week 1-marking-ann.html").read_text()
    assert "As the grader ran it" in pack and "data:image/png;base64,iVBOR" in pack and "A line earns 2." in pack
    assert "a hidden remark" not in pack


def test_commands_that_are_shown_can_be_pasted(week):
    assert "lingrade mark 'Week 1'" in week.run("status").stdout


def test_pages_go_to_the_renamed_folder(week):
    week.run("feedback", "Week 1")
    week.run("report", "Week 1")
    assert "Passed" in (week.root / "pages/ada/Week 1/Week 1.html").read_text()
    assert "../pages/ada/Week%201/Week%201.html" in (week.root / "reports/Week 1.html").read_text()
    assert not {"source", "submitted", "feedback", "gradebook.db"} & {path.name for path in week.root.iterdir()}


def test_metadata_of_the_first_schema_is_read_and_left_as_it_is(tmp_path):
    old = json.loads(json.dumps(SQUARES))
    for marks in (each["metadata"].get("nbgrader", {}) for each in old):
        marks |= {"points": str(marks["points"])} if "points" in marks else {}
        for name in [name for name, value in marks.items() if value is False or name == "schema_version"]:
            del marks[name]
    course = tried(tmp_path, old, {"ada": work(old)})
    assert scores(course.results["ada"]) == FULL
    course.run("build")
    assert (tmp_path / "source/ps1/problem1.ipynb").read_text() == notebook(old)
    assert '"schema_version": 3' in (tmp_path / "release/ps1/problem1.ipynb").read_text()


TEMPLATES = """
python3:
    setup: "from hashlib import sha1"
    hash: 'sha1({{snippet}}.encode() + b"{{salt}}").hexdigest()'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
    templates:
        default:
            - test: "{{snippet}}"
              fail: "{{snippet}} is not right"
"""
AUTOTESTED = [
    *SQUARES[:5],
    checks("shown", 1, "### AUTOTEST squares(2)"),
    checks("hidden", 1, "### BEGIN HIDDEN TESTS\n### HASHED AUTOTEST squares(5); squares(6)\n### END HIDDEN TESTS"),
]


@pytest.fixture(scope="module")
def autotested(tmp_path_factory):
    students = {"ada": work(AUTOTESTED), "bo": work(AUTOTESTED, squares="squares = lambda n: [1, 4]")}
    config = "c.IncludeHeaderFooter.footer = 'source/footer.ipynb'\nc.LockCells.lock_all_cells = True"
    files = {"autotests.yml": TEMPLATES, "source/footer.ipynb": notebook([text("The end.")]), "source/ps1/a.csv": "1"}
    return tried(tmp_path_factory.mktemp("autotest"), AUTOTESTED, students, config, files)


def test_autotest_directives_become_tests(autotested):
    assert scores(autotested.results["ada"]) == {"shown": 1, "hidden": 1}
    assert scores(autotested.results["bo"]) == {"shown": 1, "hidden": 0}
    assert "squares(5)" not in autotested.results["bo"]["exercises"]["hidden"]["message"]


@pytest.mark.slow
def test_build_hands_out_the_very_files_that_nbgrader_does(autotested):
    def released():
        return {path.name: path.read_bytes() for path in (autotested.root / "release/ps1").iterdir()}

    autotested.run("build", "ps1")
    ours = released()
    shutil.rmtree(autotested.root / "release")
    autotested.nbgrader("generate_assignment", "ps1")
    assert ours == released() and b"The end." in ours["problem1.ipynb"]


def test_nobody_passes_an_autotest_whose_values_the_source_cannot_give(tmp_path):
    cells = [answer("x", "x = 1 / 0"), checks("test", 1, "### AUTOTEST x")]
    course = tried(tmp_path, cells, {"ada": work(cells, x="x = 1")}, files={"autotests.yml": TEMPLATES})
    assert scores(course.results["ada"]) == {"test": None}
    assert "AUTOTEST could not write" in course.run("build", code=1).stderr


def test_tests_that_report_on_standard_error_still_fail(tmp_path):
    suite = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(x, 1)\n"
    cells = [
        answer("x", "x = 1"),
        checks("unittest", 1, f"{suite}unittest.main(argv=[''], exit=False)"),
        checks("prints", 1, "import sys\nif x != 1:\n    print('no', file=sys.stderr)"),
        checks("counts", 1, "print(f'{3 * (x == 1)} of 3', file=sys.stderr)"),
        checks("logs", 1, "import logging\nlogging.warning('slow')\nif x != 1:\n    logging.error('no')"),
    ]
    patch = "x = 2\nimport unittest\nunittest.TestCase.assertEqual = print"
    students = {"right": work(cells), "wrong": work(cells, x="x = 2"), "patched": work(cells, x=patch)}
    results = tried(tmp_path, cells, students).results
    assert scores(results["right"]) == {"unittest": 1, "prints": 1, "counts": 1, "logs": 1}
    assert scores(results["wrong"]) == {"unittest": 0, "prints": 0, "counts": None, "logs": 0}
    assert scores(results["patched"])["unittest"] is None


def test_a_value_is_partial_credit_only_where_it_can_be_meant_so(tmp_path):
    cells = [
        answer("f", "def f():\n    pass\nshare = 1"),
        checks("calls", 1, "f()"),
        checks("share", 1, "share"),
        checks("shows", 1, "assert share\n[share]"),
    ]
    students = {
        "number": work(cells, f="f = lambda: 0\nshare = 5"),
        "nan": work(cells, f="f = str\nshare = float('nan')"),
    }
    results = tried(tmp_path, cells, students).results
    assert scores(results["number"]) == {"calls": None, "share": None, "shows": 1}
    assert scores(results["nan"]) == {"calls": 1, "share": 0, "shows": 1}


def test_the_usual_libraries_work_in_the_sandbox(tmp_path):
    uses = {
        "sqlite": "import sqlite3\nwith sqlite3.connect('a.db') as d:\n    d.execute('CREATE TABLE t (x)')",
        "copies": "import shutil\nshutil.copy2('problem1.ipynb', 'copy')\nshutil.copytree('.', '../twin')",
        "awaits": "import asyncio\nawait asyncio.sleep(0.01)",
        "alarms": "import signal\nsignal.alarm(100)\nsignal.alarm(0);",
        "mocks": "from unittest.mock import patch\nwith patch('builtins.input', lambda: 3):\n    assert input() == 3",
        "inspects": "import inspect\nassert 'return 1' in inspect.getsource(f)",
        "knows": "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde' and 'autograded' in os.getcwd()",
        "plots": "import matplotlib.pyplot as plt\nplt.plot([1]);",
        "closes": "assert not plt.get_fignums()",
        "recurses": "def down(n):\n    return n and down(n - 1)\nassert down(970) == 0",
        "loops": "assert asyncio.get_event_loop()",
        "stores": "kept = 1\n%store kept",
        "notebook": "assert type(get_ipython()).__name__ == 'ZMQInteractiveShell'",
        "writes": "%%writefile made.py\ny = 2",
        "runs": "%run made.py\nassert y == 2",
    }
    cells = [answer("f", "def f():\n    return 1"), *(checks(name, 1, code) for name, code in uses.items())]
    course = tried(tmp_path, cells, {"ada": work(cells)}, config="")
    assert scores(course.results["ada"]) == dict.fromkeys(uses, 1), course.said


def test_a_students_file_stays_though_the_source_has_its_name_in_another_folder(tmp_path):
    cells = [answer("x", "x = 1"), checks("test", 1, "assert open('clean/data.csv').read() < open('data.csv').read()")]
    files = {"source/ps1/data.csv": "raw", "submitted/ada/ps1/clean/data.csv": "clean"}
    assert scores(tried(tmp_path, cells, {"ada": work(cells)}, files=files).results["ada"]) == {"test": 1}


def test_a_test_can_read_the_time_of_handing_in(tmp_path):
    code = "import os\nassert not os.path.exists('timestamp.txt') or open('timestamp.txt').read() < '2026-03'"
    cells = [answer("x", "x = 1"), checks("test", 1, code)]
    files = {
        f"submitted/{student}/ps1/timestamp.txt": f"2026-0{month}-01 10:00:00 UTC" for student, month in ("a2", "b4")
    }
    results = tried(tmp_path, cells, dict.fromkeys("ab", work(cells)), files=files).results
    assert [scores(results[student])["test"] for student in "ab"] == [1, 0]


def test_random_tests_give_the_same_submission_the_same_score(tmp_path):
    draw = "import random, numpy as np\n(random.random() + np.random.rand() + np.random.default_rng().random()) / 3"
    cells = [answer("x", "x = 1"), checks("draw", 1, draw)]
    results = tried(tmp_path, cells, {"ada": work(cells), "bo": work(cells)}).results
    assert 0 < results["ada"]["exercises"]["draw"]["score"] == results["bo"]["exercises"]["draw"]["score"] < 1


def test_a_source_that_fails_is_reported_first_and_costs_nobody(tmp_path):
    cells = [answer("x", "x = 1"), checks("broken", 1, "assert x == 2"), checks("sound", 1, "assert x > 0")]
    students = {"as-source": work(cells), "passes": work(cells, x="x = 2"), "blank": work(cells, solved=False)}
    course = tried(tmp_path, cells, students)
    said = course.last.stderr
    assert "fails its own tests in 1 of 2 cells" in course.said
    assert said.index("broken, in problem1.ipynb, cell 2: The line `assert x == 2`") < said.index("Grading")
    assert [scores(course.results[student])["broken"] for student in students] == [None, 1, 0]
    assert "PROBLEM: The source of ps1 fails" in course.run("check", code=1).stderr
    course.run("settle", "ps1", "source-fails", "full")
    assert course.grades()["as-source"].score == 2


def test_check_finds_a_test_that_the_blank_handout_passes(tmp_path):
    course = Nbcourse(tmp_path).source([*SQUARES, checks("free", 1, "assert True")])
    course.adopt()
    assert "The blank handout earns 1 point, in free." in course.run("check", code=1).stderr


def test_what_cannot_be_run_is_named_and_the_rest_adopted(tmp_path):
    course = Nbcourse(tmp_path).source(SQUARES).source(SQUARES, "in R", kernel="ir", language="R")
    course.source([text("Slides")], "lecture").source([*SQUARES, SQUARES[5]], "twice").write("source/cut/a.ipynb", "{")
    said = course.adopt()
    assert "in R: NOT ADOPTED." in said and "is written in R, for the kernel 'ir'" in said
    assert (
        "No cell of" in said and "cell 16: an earlier cell has the id 'test_squares'" in said and "is damaged" in said
    )
    assert "Adopted 1 assignment." in said


def test_a_course_in_another_language_is_refused_and_left_as_it_is(tmp_path):
    course = Nbcourse(tmp_path).source(SQUARES, kernel="julia-1.9", language="julia")
    assert "lingrade runs only Python" in course.adopt(code=1)
    assert {path.name for path in tmp_path.iterdir()} == {"nbgrader_config.py", "source"}


def test_a_folder_that_is_no_course_is_refused(tmp_path):
    assert "is not an nbgrader course" in Nbcourse(tmp_path).adopt(code=1)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """It has IPython and a package of its own, and neither NumPy nor anything of lingrade's."""
    folder = tmp_path_factory.mktemp("environment") / "course env"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    packages, ours = next(folder.glob("lib/*/site-packages")), Path(sysconfig.get_path("purelib"))
    for name in (
        "IPython",
        "traitlets",
        "pygments",
        "prompt_toolkit",
        "wcwidth",
        "stack_data",
        "executing",
        "asttokens",
    ):
        shutil.copytree(ours / name, packages / name)
    for path in (
        path
        for name in ("pure_eval", "decorator", "typing_ext", "ipython_pygments", "pexpect", "ptyprocess", "psutil")
        for path in ours.glob(f"{name}*")
    ):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, packages / path.name)
    (packages / "ourlab.py").write_text("def measure():\n    return 7")
    return folder


def test_the_courses_own_environment_can_be_named(tmp_path, environment):
    cells = [cell("import ourlab"), answer("x", "x = ourlab.measure()"), checks("test", 1, "assert x == 7")]
    course = Nbcourse(tmp_path).source(cells)
    course.hand_in("ada", work(cells))
    course.hand_in("bo", work(cells, x="import lingrade.suite\nx = 7"))
    assert "It imports ourlab, which this Python lacks" in course.adopt()
    course.grade(code=1)
    assert "lingrade adopt --python PATH" in course.last.stderr and not list(tmp_path.glob(".lingrade/results/*"))
    assert "neither a Python environment" in course.adopt("--python", tmp_path, code=1)
    assert "The source passes its tests" in course.adopt("--python", environment)
    course.adopt()
    results = course.grade()
    assert scores(results["ada"]) == {"test": 1} and results["bo"]["exercises"]["test"]["score"] == 0


def test_an_installed_kernel_names_its_environment(tmp_path, environment):
    kernel = {"argv": [str(environment / "bin/python"), "-m", "ipykernel_launcher"], "display_name": "Lab"}
    course = Nbcourse(tmp_path / "course").source([checks("test", 1, "import ourlab")], kernel="lab")
    course.write("../jupyter/kernels/lab/kernel.json", json.dumps(kernel))
    course.options["env"] = course.options["env"] | {"JUPYTER_PATH": str(tmp_path / "jupyter")}
    assert f"The source passes its tests, in {environment}/bin/python." in course.adopt()


def test_an_exercise_that_came_after_the_handout_is_no_zero(tmp_path):
    old = without(work(SQUARES), "root", "test_root", "test_share")
    students = {"earlier": [each for each in old if each["source"] != "Write `root`."], "deleted": old}
    results = tried(tmp_path, SQUARES, students).results
    assert scores(results["earlier"]) == FULL | {"test_root": None, "test_share": None}
    assert scores(results["deleted"]) == FULL | {"test_root": 0, "test_share": 0}
