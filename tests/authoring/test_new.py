"""`lingrade new`, and what a build adds to a master."""

import subprocess
import sys

import pytest
from small_course import Small, bikes, solution

from lingrade.notebooks.cells import read_cells
from lingrade.records.course import open_course

ENTRY = "'a': Assignment(title='Größe', exercises={'x': Exercise(points=1)})"
CONFIGS = {
    "on one line": "from lingrade.config import Assignment, Config, Exercise\n"
    f"CONFIG = Config(title='é', assignments={{{ENTRY}}})",
    "with a comma and a comment": "from lingrade.config import *\n"
    f"CONFIG = Config(title='', assignments={{\n\t{ENTRY},  # ok\n}})\n",
    "worked out": f"from lingrade.config import *\nALL = {{{ENTRY}}}\nCONFIG = Config(title='', assignments=ALL)",
}


@pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
@pytest.mark.parametrize("start, line_end", [(b"", "\n"), (b"\xef\xbb\xbf", "\r\n")])
def test_new_adds_to_the_settings_as_they_are_written(tmp_path, command, config, start, line_end):
    (tmp_path / "grading_config.py").write_bytes(start + config.replace("\n", line_end).encode())
    command(Small(tmp_path), "new", "week-2")
    assignments = open_course(tmp_path).config.assignments
    assert {name: each.title for name, each in assignments.items()} == {"a": "Größe", "week-2": "Bike rides"}
    assert (tmp_path / "source/week-2/week-2.ipynb").is_file()


@pytest.mark.parametrize(
    "name, refusal", [("HW1", "already hw1"), ("notes", "already source/notes"), ("a b", "cannot name")]
)
def test_new_overwrites_nothing(course, name, refusal):
    (course.root / "source/notes").mkdir()
    (course.root / "source/notes/notes.ipynb").write_text("Mine.")
    before = (course.root / "grading_config.py").read_bytes()
    assert refusal in course.run("new", name, code=1).stderr
    assert (course.root / "grading_config.py").read_bytes() == before


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return bikes(tmp_path_factory.mktemp("new"))


def test_the_handout_states_the_rules_and_holds_no_key(built):
    handout = "\n".join(cell.source for cell in read_cells((built.root / "release/bikes/bikes.ipynb").read_bytes()))
    assert "`by_weather` must call `groupby`" in handout and "`slope` must use no loop" in handout
    assert "unseen_days = None" in handout and "**(b)** A model can" in handout
    assert [
        secret for secret in ("[x]", "11.67", "kept their signs", '"b"', "Not by itself") if secret in handout
    ] == []
    assert "Hidden tests grade" not in (built.root / "source/bikes/bikes.ipynb").read_text("utf-8")


@pytest.mark.parametrize("is_solved", [True, False])
def test_the_students_own_check_knows_variables_and_the_data(built, is_solved):
    path = built.root / "release/bikes/mine.ipynb"
    path.write_bytes((built.answered().write("rain_and_riders", "Yes.") if is_solved else built.draft()).content())
    done = subprocess.run([sys.executable, "validate.py", path.name], cwd=path.parent, capture_output=True, text=True)
    path.unlink()
    assert done.returncode == (not is_solved) and "Hand in these files" not in done.stdout, done.stdout
    for warning in ("`mean_rides` is not written yet", "`Centre` is not written yet", "`unseen_days` has no answer"):
        assert (warning in done.stdout) != is_solved


@pytest.mark.parametrize(
    "kind, cell, refusal",
    [
        ("code", solution("y = 1"), "has no cell for 'x', which the settings list. Set `x` in a cell"),
        ("code", solution("x = (1"), "hw.ipynb, cell 1, line 2: '(' was never closed"),
        ("code", solution("a = 1\nx = a.b"), "hw.ipynb, cell 1, line 3: AttributeError"),
        ("code", "## Question: x\n- [x] A\n- [ ] B", "cell 1: this would show students an answer"),
        ("choice", "## Question: x\n- [x] A\n- [x] B\n- [ ] C", "cell 1: `x` needs exactly one right option"),
        ("choice", "## Question: x\n1. [x] A\n2. [ ] B", "cell 1: this would show students an answer"),
        ("number", "## Question: x\n- [x] a third", "needs its answer as one ticked option"),
        ("number", "## Question: x\n- [x] 0.33\n- [ ] 1/3\n  > Why.", "`1/3` must be another number than the answer"),
    ],
)
def test_a_faulty_master_is_refused_with_its_cell(tmp_path, kind, cell, refusal):
    course = Small(tmp_path).make(f"Assignment(title='', exercises={{'x': Exercise(points=1, kind={kind!r})}})", [cell])
    assert refusal in course.run("build", "hw", code=1).stderr
    assert not (tmp_path / "release").exists()


def test_an_assignment_of_choices_needs_no_suite(tmp_path):
    settings = "Assignment(title='', exercises={'x': Exercise(points=3, kind='select_all')})"
    course = Small(tmp_path).make(settings, ["## Question: x\nPick.\n- [x] A\n- [ ] B\n- [x] C"])
    course.run("build", "hw")
    assert "everything holds" in course.run("check", "hw").stderr
    assert course.hand_in("ada", course.answered(x="x = 'c'")).results()["ada"]["exercises"]["x"]["score"] == 1.5


def test_a_course_may_start_with_only_the_new_assignment(tmp_path):
    course = Small(tmp_path)
    course.run("init", ".", "--starter", "birds")
    assert list(open_course(tmp_path).config.assignments) == ["birds"]
    assert sorted(path.name for path in tmp_path.glob("[!.]*/*")) == ["birds", "birds"]
    course.write({"source/birds/hidden/bikes.csv": "a", "source/birds/solutions/bikes.csv": "b"}).run("build", "birds")
    assert [path.name for path in (tmp_path / "release").rglob("*.csv")] == ["bikes.csv"]


def test_what_the_solutions_have_written_beside_the_master_is_not_released(tmp_path):
    cells = [
        "from pathlib import Path\nPath('given.txt').write_text('2')",
        "#### Save the total as `total.txt`.",
        solution("total = int(Path('log.txt').read_text()[0])\nopen('log.txt', 'a').write('!')\nout = 'total.txt'"),
        "Path(out).write_text(str(total))\nif not Path('kept/a.txt').exists():\n    open('kept/a.txt', 'w').write('7')",
    ]
    files = {f"source/hw/{name}.txt": "7" for name in ("given", "log", "total", "kept/a")}
    course = Small(tmp_path).make("Assignment(title='', exercises={'total': Exercise(points=1)})", cells, files=files)
    for _ in ("running the solutions", "reusing them"):
        assert "total.txt" in course.run("build", "hw").stderr.partition("Not released")[2]
        assert {path.name for path in (course.root / "release/hw").rglob("*.txt")} == {
            "given.txt",
            "log.txt",
            "about.txt",
        }
