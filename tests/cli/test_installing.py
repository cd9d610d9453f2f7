"""lingrade installs and runs with what people have. `make test-newest-python` runs this on that Python too."""

import sqlite3
import tomllib
from importlib.metadata import distributions

from kit import ROOT, lost, solved
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

PINS = {
    canonicalize_name(name): version
    for line in (ROOT / "constraints.txt").read_text().splitlines()
    if not line.startswith("#")
    for name, version in [line.split("==")]
}
# All that lingrade's SQL may call. SQLite 3.24 has each, and its `ON CONFLICT`.
OLD_SQL_FUNCTIONS = {"coalesce", "count", "hex", "lower", "max", "min", "nullif", "randomblob", "sum"}


def test_each_pin_admits_each_python():
    pinned = [each for each in distributions() if PINS.get(canonicalize_name(each.name)) == each.version]
    assert {"numpy", "soupsieve"} <= {each.name for each in pinned}
    for python in ("3.11.0", "3.11.2", "3.12.0", "3.13.0", "3.14.0", "3.14.2"):
        refusing = [p.name for p in pinned if python not in SpecifierSet(p.metadata.get("Requires-Python", ""))]
        assert refusing == [], python


def test_each_dependency_is_pinned_within_its_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["cluster"]]):
        assert PINS[canonicalize_name(needed.name)] in needed.specifier


def test_the_gradebook_needs_no_recent_sqlite(course, command, monkeypatch):
    called = set()

    def note(action, _, name, *where):
        called.update([name] * (action == sqlite3.SQLITE_FUNCTION))
        return sqlite3.SQLITE_OK

    def connect(*arguments, connect=sqlite3.connect, **options):
        (database := connect(*arguments, **options)).set_authorizer(note)
        return database

    monkeypatch.setattr(sqlite3, "connect", connect)
    course.submit("a", solved())
    command(course, "grade", "hw1")
    assert course.grades()["a"].score == 20
    assert "randomblob" in called and called <= OLD_SQL_FUNCTIONS


def test_a_class_gets_these_scores_on_every_python(course):
    """Python 3.12 compiles comprehensions differently, and 3.14 annotations."""
    comprehension = "[float(np.mean(y_true)) for row in [0]][0]"
    works = {
        "right": solved(),
        "one-bug": solved().begin_with("predict_linear", "b = 0"),
        "comprehension": solved().begin_with("r_squared", comprehension).add_cell("while True: row = 1"),
        "annotation": solved().begin_with("r_squared", "def unused(values: np.ndarray) -> float: ..."),
        "typo": solved().begin_with("r_squared", "return (1 -"),
    }
    for student, work in works.items():
        course.submit(student, work)
    losses = {student: lost(result) for student, result in course.grade().items() if lost(result)}
    assert losses == {"one-bug": {"predict_linear": "wrong"}, "typo": {"r_squared": "error"}}
