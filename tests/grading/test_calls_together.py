"""Calls are sent to the sandbox several at a time. Each must fare as if it had been sent alone."""

import pytest
from small_course import Small, marked

TESTS = '''
pytestmark = pytest.mark.exercise("same")

def test_small(check):
    """Small numbers."""
    for x in (1, 2, 3):
        check.matches_reference(x)

@pytest.mark.same_calls("middle")
def test_middle(check):
    """Middling numbers."""
    for x in (4, 5):
        check.matches_reference(x)

@pytest.mark.same_calls("middle")
def test_middle_again(check):
    """The same, and one more."""
    for x in (4, 5, 6):
        check.matches_reference(x)

def test_by_itself(check):
    """Judged by the test."""
    assert check.call(7) == 7

def test_large(check):
    """Large numbers."""
    for x in (8, 9):
        check.matches_reference(x)
'''
SETTINGS = "Assignment(title='', exercises={'same': Exercise(points=5)}, limits=Limits(call_seconds=1, disk_mb=1))"
SPINS = "import time\n    end = time.process_time() + {}\n    while time.process_time() < end: pass"
ANSWERS = {
    "counts": "seen = []\ndef same(x):\n    seen.append(x)\n    return len(seen)",
    "skips-after-an-error": (
        "seen = []\ndef same(x):\n    seen.append(x)\n    assert x != 2\n    return -1 if 3 in seen else x"
    ),
    "hangs-on-5": "def same(x):\n    while x == 5: pass\n    return x",
    "crashes-on-6": "import os\ndef same(x):\n    if x == 6: os._exit(3)\n    return x",
    "slow-in-all": f"def same(x):\n    {SPINS.format('0.45 * (x < 4)')}\n    return x",
    "library-on-5": "def same(x):\n    if x == 5: __import__('pan' + 'das')\n    return x",
    "thread-on-2": (
        "import threading, time\ndef same(x):\n    assert threading.active_count() == 1\n"
        "    if x == 2: threading.Thread(target=time.sleep, args=[99]).start()\n    return x"
    ),
    "fills-the-disk-on-4": ("def same(x):\n    for n in range(40 * (x == 4)): open(str(n), 'w').close()\n    return x"),
    "too-large-on-4": "def same(x):\n    return [0.0] * 10**6 if x == 4 else x",
}


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    """For each answer, which of the five tests it passes."""
    cells = ["#### same", marked("def same(x):\n    return x")]
    course = Small(tmp_path_factory.mktemp("together")).make(SETTINGS, cells, TESTS).without_preload()
    course.run("build", "hw")
    for student, code in ANSWERS.items():
        course.hand_in(student, course.answered(same=code))
    results = {student: result["exercises"]["same"] for student, result in course.results().items()}
    return {student: [int(check["passed"]) for check in result["checks"]] for student, result in results.items()}


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        ("counts", [1, 1, 1, 1, 1]),  # so each call is made once, and in the tests' order
        ("skips-after-an-error", [0, 1, 1, 1, 1]),
        ("hangs-on-5", [1, 0, 0, 0, 0]),
        ("crashes-on-6", [1, 1, 0, 0, 0]),
        ("slow-in-all", [1, 1, 1, 1, 1]),
        ("library-on-5", [1, 1, 1, 1, 1]),
        ("thread-on-2", [1, 1, 1, 1, 1]),
        ("fills-the-disk-on-4", [1, 0, 0, 0, 0]),
        ("too-large-on-4", [1, 0, 0, 0, 0]),
    ],
)
def test_each_call_fares_as_if_alone(passed, student, expected):
    assert passed[student] == expected
