import pytest
from kit import TEMPLATE

from lingrade.records.course import open_course
from lingrade.records.digests import course_digest
from lingrade.records.suite_files import suite_files


def digest(course):
    return course_digest(open_course(course.root).assignment("hw1"))


@pytest.mark.parametrize(
    ("file", "matters"),
    [
        ("autograder/hw1/test_r_squared.py", True),
        ("autograder/hw1/test_new.py", True),
        ("autograder/conftest.py", True),
        ("reference/regression.py", True),
        ("reference/helpers.py", True),
        ("reference/table.csv", True),
        (".lingrade/secret", True),
        ("reference/unused.py", False),
        ("autograder/hw2/test_other.py", False),
        ("autograder/hw1/.ipynb_checkpoints/test_r_squared-checkpoint.py", False),
    ],
)
def test_a_result_depends_on_what_its_suite_uses(course, file, matters):
    course.edit("reference/regression.py", "import numpy as np", "import numpy as np\nfrom . import helpers")
    before = digest(course)
    (course.root / file).parent.mkdir(exist_ok=True)
    with open(course.root / file, "a") as changed:
        changed.write("\n# changed")
    assert (digest(course) != before) == matters


def test_limits_matter_and_line_endings_do_not(course):
    before = digest(course)
    path = course.root / "reference/regression.py"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert digest(course) == before
    course.limit(call_seconds=9)
    assert digest(course) != before


@pytest.mark.parametrize("name", TEMPLATE.config.assignments)
def test_no_suite_needs_another_assignments_files(name):
    """They would travel with it to Gradescope."""
    folders = {path.parent.name for path in suite_files(TEMPLATE.assignment(name))}
    assert folders - {"reference"} == {name, "autograder"}
