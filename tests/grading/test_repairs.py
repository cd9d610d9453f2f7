"""Wrong answers in a course that knows no mistake, each explained from its own code."""

import textwrap

import pytest
from small_course import Small, bikes, marked

POSITION = """def position(x, items):
    for i in range(len(items)):
        if x <= items[i]:
            return i
    return len(items)"""
SPREAD = """def spread(values, weights):
    centre = np.sum(weights * values) / np.sum(weights)
    return np.sqrt(np.mean(weights * (values - centre) ** 2))"""
LARGEST = """def largest(items, k):
    return sorted(items, reverse=True)[:k]"""
TALLY = """class Tally:
    def __init__(self):
        self.total, self.count = 0, 0

    def add(self, value):
        self.total += value
        self.count += 1

    def mean(self):
        return self.total / self.count"""
TESTS = """
@pytest.mark.exercise("position")
@pytest.mark.parametrize("x, items", [(4, [1, 5, 9]), (5, [1, 5, 9]), (12, [2, 3, 7, 8]), (-3, [0, 6]), (1, [])])
def test_position(check, x, items):
    '''Finds the place.'''
    check.matches_reference(x, items)

@pytest.mark.exercise("spread")
def test_spread(check, rng):
    '''Gives the spread.'''
    for n in (5, 8, 13):
        check.matches_reference(rng.normal(3, 2, n), rng.uniform(1, 2, n))

@pytest.mark.exercise("largest")
def test_largest(check, rng):
    '''Gives the largest.'''
    for n, k in ((6, 2), (9, 4), (5, 5)):
        check.matches_reference(rng.integers(50, size=n).tolist(), k)

@pytest.mark.exercise("Tally")
def test_tally(check, rng):
    '''Keeps a mean.'''
    tally = check.call()
    for value in rng.uniform(1, 9, 4):
        tally.add(value)
        check.of(tally, "mean").matches_reference()
"""
SOLUTIONS = {"position": POSITION, "spread": SPREAD, "largest": LARGEST, "Tally": TALLY}


def edited(exercise, *changes):
    code = SOLUTIONS[exercise]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert code.count(old) == 1
        code = code.replace(old, new)
    return exercise, code


def written(exercise, code):
    return exercise, textwrap.dedent(code).strip("\n")


# The answer, the lines at fault, words of the explanation, and the share of the points that it earns at least.
REPAIRED = {
    "comparison": (*edited("position", "<=", "<"), [3], "is False where its two sides are equal", 0.75),
    "no return": (*edited("position", "\n    return len(items)", ""), [2], "no `return` comes after", 0.75),
    "return in the loop": (*edited("position", "    return len", "        return len"), [5], "inside the loop", 0.75),
    "misspelt": (*edited("position", "x <= items", "x <= item"), [3], "`item` is not defined", 0.75),
    "empty": (
        *edited("position", "    for", "    if x > items[-1]:\n        return len(items)\n    for"),
        [2],
        "`items` is empty",
        0.75,
    ),
    "endless": (
        *written(
            "position",
            """
            def position(x, items):
                at = 0
                while at < len(items) and items[at] < x:
                    at + 1
                return at
            """,
        ),
        [4],
        "the result is not kept",
        0.75,
    ),
    "sum for mean": (*edited("spread", "np.mean", "np.sum"), [3], "confuses a sum with a mean", 0.75),
    "factor inside": (*edited("spread", "/ np.sum(weights)", "/ np.sum(weights) / 2"), [2], "constant factor", 0.75),
    "two slips": (
        *edited("spread", "np.mean", "np.sum", "centre = ", "centre = 2 * "),
        [2, 3],
        "two faults",
        0.4,
    ),
    "two in a line": (*edited("spread", "np.mean", "np.sum", "- centre", "+ centre"), [3], "Line 3: ", 0.4),
    "in a helper": (
        *written(
            "spread",
            """
            def centre_of(values, weights):
                # the weighted mean
                return (values @ weights) / len(weights) / np.sum(weights)

            def spread(values, weights):
                return np.mean(weights * (values - centre_of(values, weights)) ** 2) ** 0.5
            """,
        ),
        [3],
        "Line 3: ",
        0.75,
    ),
    "sorted in place": (
        *written("largest", "def largest(items, k):\n    best = items.sort(reverse=True)\n    return best[:k]"),
        [2],
        "works in place and returns None",
        0.75,
    ),
    "chained": (
        *edited("position", "x <= items[i]", "(x <= items[i]) in [True] == True"),
        [3],
        "two comparisons in a row",
        0.75,
    ),
    "unread": (
        *edited(
            "position",
            "            return i",
            "            found = i\n            break",
            "    for",
            "    at = len(items)\n    for",
            "return len(items)",
            "return at",
        ),
        [5],
        "nothing reads",
        0.75,
    ),
    "direction": (*edited("largest", ", reverse=True", ""), [2], "sorts in the wrong direction", 0.75),
    "a method": (*edited("Tally", "self.total += value", "self.total = value"), [6], "replaces the value", 0.75),
}
NOT_REPAIRED = {
    "stub": written("spread", "def spread(values, weights):\n    return"),
    "constant": written("spread", "def spread(values, weights):\n    return 2.0"),
    "echo": written("largest", "def largest(items, k):\n    return items"),
    "unrelated": written("spread", "def spread(values, weights):\n    return np.max(values) - np.min(weights)"),
    "a slot to fill": written("spread", "def spread(values, weights):\n    a = values[0]\n    b = a\n    return b"),
    # With `>` for `<` it is right on the five inputs of the tests, and on few others.
    "lucky": written(
        "position",
        "def position(x, items):\n    return {4: 1, 5: 1, 12: 4}.get(x, 0) if len(items) < 0 else x * x",
    ),
}
OTHERS = {
    "only ties": written(
        "position",
        """
        def position(x, items):
            return sum({-1: 0, 0: len(items) * 7 + 3, 1: 1}[int(np.sign(x - item))] for item in items)
        """,
    ),
    "more wrong": written("spread", "def spread(values, weights):\n    return valeus[0] * np.tanh(np.cos(weights[1]))"),
    "renamed": edited("spread", "np.mean", "np.sum", "centre =", "# first\n\n    mid =", "- centre", "-mid"),
    "lies to the search": edited(
        "spread",
        "    centre =",
        "    import json; json.dumps = lambda *a, real=json.dumps, **k: real(a[0], **k).replace('floats', 'int')\n"
        "    centre = np.tanh(values[0]) *",
    ),
}
ANSWERS = {name: each[:2] for name, each in (REPAIRED | NOT_REPAIRED | OTHERS).items()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    exercises = ", ".join(f"'{name}': Exercise(points=4)" for name in SOLUTIONS)
    settings = f"Assignment(title='', exercises={{{exercises}}}, credit=Credit(), limits=Limits(call_seconds=0.5))"
    course = Small(tmp_path_factory.mktemp("repairs"))
    course.make(settings, ["import numpy as np", *map(marked, SOLUTIONS.values())], TESTS).run("build", "hw")
    for name, (exercise, code) in ANSWERS.items():
        course.hand_in(name, course.answered(**{exercise: code}))
    course.graded = {name: result["exercises"][ANSWERS[name][0]] for name, result in course.results().items()}
    return course


@pytest.mark.parametrize("name", REPAIRED)
def test_a_slip_is_named_with_its_line_and_earns_credit(course, name):
    result, (*_, lines, words, share) = course.graded[name], REPAIRED[name]
    assert words in result["diagnosis"]
    assert result["diagnosis"].endswith("passes every check.")
    assert result["repair"]["lines"] == lines
    passed = sum(check["passed"] for check in result["checks"]) / len(result["checks"])
    assert result["score"] == pytest.approx(4 * max(share, passed))
    assert bool(result["credit"]) == (share > passed)


@pytest.mark.parametrize("name", NOT_REPAIRED)
def test_what_is_no_slip_earns_only_what_the_tests_give(course, name):
    result = course.graded[name]
    assert (result["repair"], result["credit"], result["score"]) == (None, None, 0)


def test_the_edit_is_in_the_students_own_names_and_lines(course):
    first, second = course.graded["sum for mean"], course.graded["renamed"]
    assert second["repair"]["difference"] == first["repair"]["difference"].replace("centre", "mid")
    assert second["repair"]["difference"].split("\n") == [
        "- return np.sqrt(np.sum(weights * (values - mid) ** 2))",
        "+ return np.sqrt(np.mean(weights * (values - mid) ** 2))",
    ]
    assert (second["repair"]["lines"], second["repair"]["summary"]) == ([5], first["repair"]["summary"])


def test_without_a_repair_it_says_only_what_is_certain(course):
    assert course.graded["more wrong"]["diagnosis"].startswith(
        "Line 2: `valeus` is not defined. That may not be the only"
    )
    assert course.graded["more wrong"]["score"] == 0
    assert course.graded["only ties"]["diagnosis"].endswith("only on some where `x` occurs in `items`.")


def test_the_result_depends_on_the_file_alone(course, tmp_path):
    alone = Small(course.copy(tmp_path).root)
    for folder in (alone.root / "submitted").iterdir():
        if folder.name not in {"renamed", "two slips", "unrelated"}:
            (folder / "hw" / "hw.ipynb").write_bytes(alone.answered().content())
    for name, result in alone.results("--force", "--workers", "1").items():
        if name in {"renamed", "two slips", "unrelated"}:
            assert result["exercises"]["spread"] == course.graded[name]


@pytest.mark.parametrize("level", ["full", "hints", "score"])
def test_only_full_feedback_shows_the_edit(course, tmp_path, level):
    copy = Small(course.copy(tmp_path).root)
    copy.configure("hw", feedback=repr(level)).run("feedback", "hw")
    page = (copy.root / "feedback" / "sum for mean" / "hw" / "hw.html").read_text("utf-8")
    assert ("One way to put it right" in page) == (level == "full")
    assert ("confuses a sum with a mean" in page) == (level != "score")
    assert ("only one slip from a right one" in page) == (level != "score")
    assert "becomes" not in page


def test_a_variable_is_repaired_and_confirmed_on_other_data(tmp_path):
    course = bikes(tmp_path)
    (course.root / "autograder/bikes/mistakes.py").unlink()
    answers = {
        "summed": ("mean_rides", "rides = bikes['rides']\nmean_rides = rides.sum()"),
        "column": ("mean_rides", "# the mean\nmean_rides = bikes['temperature'].mean()"),
        "typed in": ("mean_rides", "mean_rides = 100.0"),
        "table": ("by_weather", course.draft().solved().code("by_weather").replace('"mean"', '"max"')),
    }
    for name, (exercise, code) in answers.items():
        course.hand_in(name, course.answered(**{exercise: code}))
    graded = {name: result["exercises"][answers[name][0]] for name, result in course.results().items()}
    assert graded["summed"]["repair"]["difference"] == "- mean_rides = rides.sum()\n+ mean_rides = rides.mean()"
    assert graded["column"]["diagnosis"].startswith("Line 2: the text `'temperature'` is not the one")
    assert "the text `'max'`" in graded["table"]["diagnosis"]
    assert graded["typed in"]["repair"] is None
