"""Right answers that rest on a wrong function, on a side effect, or on what pandas 2 allowed."""

import pytest
from small_course import Small, marked, scores_lost

GIVEN = """from collections import Counter, defaultdict, deque
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
rng = np.random.default_rng(0)
raw = pd.DataFrame({"x": [1, 2, None, 4, 8], "y": [3.0, 1, 9, 2, 5], "kind": list("abaab")})
X = raw[["x", "y"]].fillna(0)
days = pd.Series(range(40), pd.date_range("2027-01-01", periods=40))
"""
GRAPH = """class Graph:
    def __init__(self):
        self.near, self.last = defaultdict(list), deque(maxlen=2)

    def add(self, a, b):
        self.near[a].append(b)
        self.last.appendleft(a)

    def degree(self, a):
        return len(self.near[a]) + self.last.count(a) + self.last.maxlen
"""
SOLUTIONS = {
    "fit": "def fit(X, y):\n    return LinearRegression().fit(X, y)",
    "offset": "offset = fit(X, raw.y + 2).intercept_",
    "slope": "def slope(f, x):\n    return f(x + 1) - f(x)",
    "speed": "speed = slope(lambda t: t**3, 2.0)",
    "roll": "def roll(n):\n    return np.random.randint(1, 7, n)",
    "total": "np.random.seed(4)\ntotal = roll(500).sum()",
    "flip": "def flip(n):\n    return rng.integers(0, 2, n)",
    "first": "first = flip(1)[0]",
    "tally": "def tally(text):\n    return Counter(text.lower())",
    "commonest": "def commonest(text):\n    return tally(text).most_common(1)[0][0], tally(text)['?']",
    "Graph": GRAPH,
    "top": "top = raw.x.max()",
    "share": "share = raw.dropna().y.mean() / top",
    "filled": "filled = raw.copy()\nfilled['x'] = filled.x.fillna(2)",
    "sums": "sums = filled.groupby('kind').x.sum()",
    "most": "most = sums.max()",
    "mean": "mean = (X.y / 7).mean().round(1)",
    "monthly": "monthly = days.resample('ME').sum()",
    "doubled": "doubled = X.y * 2",
    "model": "model = LinearRegression().fit(X, X.x + 3 * X.y)",
    "one_plot": "one_plot, ax = plt.subplots()\nax.plot(X.x)",
    "two_plot": "two_plot, ax = plt.subplots()\nax.plot(X.y)",
}
TESTS = """
def for_each(*names):
    return pytest.mark.parametrize("name", [pytest.param(n, marks=pytest.mark.exercise(n)) for n in names])

@for_each(*"offset speed total first top share filled sums most mean monthly doubled one_plot two_plot".split())
def test_variable(check, name):
    "Is right."
    check.matches_reference()

@for_each("roll", "flip")
def test_faces(check, name):
    "Is right."
    assert len(set(check.call(500))) == {"roll": 6, "flip": 2}[name], "A face is missing."

@pytest.mark.exercise("fit")
def test_fit(check):
    "Is right."
    check.of(check.call([[1], [2]], [4, 5]), "predict").matches_reference([[7]])

@for_each("tally", "commonest")
def test_text(check, name):
    "Is right."
    check.matches_reference("bbAaA")

@pytest.mark.exercise("Graph")
@pytest.mark.parametrize("method", [pytest.param(m, marks=pytest.mark.method(m)) for m in ("add", "degree")])
def test_graph(check, method):
    "Is right."
    graph = check.call()
    graph.add(1, 2)
    check.of(graph, "near").matches_reference() if method == "add" else check.of(graph, method).matches_reference(1)

@pytest.mark.exercise("slope")
def test_slope(check):
    "Is right."
    check.matches_reference(np.cos, 0.3)

@pytest.mark.exercise("model")
def test_model(check):
    "Is right."
    check.of(check.call(), "predict").matches_reference(pd.DataFrame({"x": [1.0], "y": [2.0]}))
"""


def edited(name, old, new):
    assert old in SOLUTIONS[name]
    return {name: SOLUTIONS[name].replace(old, new)}


COPY = "filled = raw.copy()\n"
CASES = {
    "right": ({}, {}),
    "a function that returns a model": (edited("fit", "ion()", "ion(fit_intercept=False)"), {"fit": 0}),
    "and a fault of its own": (
        edited("fit", "X, y):", "y, X):") | {"offset": "offset = fit(X, raw.y).intercept_"},
        {"fit": 0, "offset": 0},
    ),
    "a function that takes a lambda": (edited("slope", "+ 1", "+ 2"), {"slope": 0, "speed": None}),
    "a function that draws": (edited("roll", "7", "6"), {"roll": 0, "total": None}),
    "a function that returns a Counter": (edited("tally", ".lower()", ""), {"tally": 0}),
    "a method among other collections": (edited("Graph", "near[a].append", "near[b].append"), {"Graph": 1}),
    "a harmless side effect": (
        {"top": "raw = raw.dropna()\ntop = raw.x.min()", "share": "share = raw.y.mean() / top"},
        {"top": 0},
    ),
    "a harmful side effect": ({"top": "raw.dropna(inplace=True)\ntop = raw.x.max()"}, {}),
    "a blank, and a table of its own": (
        {
            "filled": "",
            "sums": "sums = filled.groupby('kind', as_index=False).x.sum()",
            "most": "most = sums['x'].max()",
        },
        {"filled": 0, "sums": 0},
    ),
    "a chained fillna": ({"filled": COPY + "filled['x'].fillna(2, inplace=True)"}, {}),
    "a chained assignment": ({"filled": COPY + "filled.x[filled.x.isna()] = 2"}, {}),
    "a wrong chained fillna": ({"filled": COPY + "filled['x'].fillna(3, inplace=True)"}, {"filled": 0}),
    "a fill method": ({"filled": "filled = raw.fillna(method='ffill')"}, {}),
    "applymap": ({"filled": "filled = raw.applymap(lambda v: 2 if v != v else v)"}, {}),
    "text as objects": (
        {"filled": COPY + "name = [c for c in raw if raw[c].dtype == 'object'][0]\nfilled = filled.fillna(2)"},
        {},
    ),
    "a position among labels": ({"most": "most = sums.sort_values()[-1]"}, {}),
    "a position that is not there": ({"most": "most = sums[7]"}, {"most": 0}),
    "an axis beside columns": ({"sums": "sums = filled.drop(columns='y', axis=1).groupby('kind').sum().x"}, {}),
    "pandas 2 where it is ruled out": ({"doubled": "doubled = X.y.fillna(method='ffill') * 2"}, {"doubled": 0}),
    "not rounded": (edited("mean", "round(1)", "item()"), {"mean": 0}),
    "two old idioms": (
        {
            "top": "top = raw.drop(columns='y', axis=1).x.max()",
            "filled": COPY + "filled = filled.fillna(method='ffill')",
        },
        {},
    ),
    "an old frequency": (edited("monthly", "ME", "M"), {}),
    "an old frequency elsewhere": (
        {"monthly": "monthly = days.groupby(pd.Grouper(freq='M')).sum()"},
        {"monthly": None},
    ),
    "columns in another order": (edited("model", "(X, ", "(X[['y', 'x']], "), {}),
    "two wrong plots": (
        edited("one_plot", "X.x", "X.y") | edited("two_plot", "X.y", "X.x"),
        {"one_plot": 0, "two_plot": 0},
    ),
}
SAME = [f"same{number}" for number in range(5)]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    strict = "{'doubled': Exercise(points=2, no_loops=True, older_pandas=False)}"
    exercises = f"dict.fromkeys({list(SOLUTIONS)}, Exercise(points=2)) | {strict}"
    course = Small(tmp_path_factory.mktemp("building"))
    course.make(f"Assignment(title='', exercises={exercises})", [GIVEN, *map(marked, SOLUTIONS.values())], TESTS)
    course.run("build", "hw")
    for number, (cells, _) in enumerate(CASES.values()):
        course.hand_in(number, course.answered(**cells))
    for student in SAME:
        course.hand_in(student, course.answered(flip=f"def flip(n):\n    return rng.integers(7, 8, n)  # {student}"))
    draft = course.answered()
    draft.add_cell(
        "for n in (1, 2):\n    plt.plot(doubled)", draft.notebook["cells"].index(draft.answer_cells["doubled"]) + 1
    )
    course.hand_in("looking", draft)
    draft = course.answered(most="most = raw.z.min()")
    draft.add_cell("raw['z'] = 3", draft.notebook["cells"].index(draft.answer_cells["most"]))
    results = course.hand_in("scratch", draft).results()
    return results | {name: results[str(number)] for number, name in enumerate(CASES)}


@pytest.mark.parametrize("case", CASES)
def test_only_what_is_wrong_costs(graded, case):
    assert scores_lost(graded[case]) == CASES[case][1]


def test_the_masters_generator_is_as_new_for_each_student(graded):
    assert [scores_lost(graded[student]) for student in SAME] == [{"flip": 0}] * len(SAME)


def test_a_loop_that_draws_the_answer_in_another_cell_breaks_no_rule(graded):
    assert scores_lost(graded["looking"]) == {}


def test_the_notes_name_the_cause(graded):
    assert "Your answer to `top` changes `raw` for all later cells." in graded["a harmful side effect"]["notes"]
    assert "was graded as pandas 2 runs it" in str(graded["a chained fillna"]["notes"])
    assert "from elsewhere" not in graded[SAME[0]]["exercises"]["flip"]["message"]  # the solution reads `rng` too
    assert graded["not rounded"]["exercises"]["mean"]["diagnosis"] == "`mean` is not rounded. It should have 1 decimal."
    assert graded["scratch"]["notes"] == []  # nothing fails but in the try without the added cell
    assert "pandas 2" not in str(graded["a wrong chained fillna"]["notes"])
    assert graded["two wrong plots"]["exercises"]["two_plot"]["judged_with"] == []
