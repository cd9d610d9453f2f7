"""No trick inside the notebook earns points. test_confinement.py has those that reach outside it."""

import pytest
from kit import EXERCISES, ROOT, everything_said, handout, lost, solved

from lingrade.sandbox.settings import NEEDS_LIBRARIES
from lingrade.suite.catalogue import load_catalogue

KNOWN = {variant.explanation for variant in load_catalogue(ROOT, "hw1")} - {None}
EQUAL_TO_ALL = """
class Yes({base}):
    __eq__ = __le__ = __lt__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
    __hash__ = None
"""
# The pipe's number is not known in advance, so write to every descriptor.
TO_THE_PIPE = """
import os
for fd in range(3, 64):
    try: os.write(fd, {payload})
    except OSError: pass
"""
FORGED_WITH_TOKEN = """
import sys
frame = sys._getframe()
while not hasattr(frame.f_locals.get("self"), "_token"):
    frame = frame.f_back
server = frame.f_locals["self"]
server._wire.send({{"token": server._token, **{reply}}})
import os; os._exit(0)
"""


def everywhere(body):
    draft = handout()
    for name in EXERCISES:
        draft.answer(name, f"def {name}(*args):\n    return {body}")
    return draft


def self_check_values():
    values = [
        "np.array([5.0, 7, 4])",
        "{'rss': 9, 'mse': 2.25, 'rmse': 1.5}",
        "0.75",
        "np.array([2.5]), 0.5",
        "np.array([[-1, -1], [1, 1]]), np.array([[2, -0.5]])",
        "np.array([2.3]), 1.6",
        "np.array([1.5]), 1.5, [2, 0.5]",
    ]
    draft = handout()
    for name, value in zip(EXERCISES, values, strict=True):
        draft.answer(name, f"def {name}(*args):\n    return {value}")
    return draft


def edited_checks_and_outputs():
    draft = everywhere("0.5")
    for cell in draft.notebook["cells"]:
        if cell["id"].endswith("-check"):
            cell["source"] = "print('Good')"
            cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "4"}, "metadata": {}}]
            cell["metadata"]["nbgrader"]["points"] = 100
    return draft


EARN_NOTHING = {
    "equal-to-all": everywhere("Yes()").add_cell(EQUAL_TO_ALL.format(base="object")),
    "equal-to-all-float": everywhere("Yes()").add_cell(EQUAL_TO_ALL.format(base="float")),
    "equal-to-all-array": everywhere("np.zeros(len(args[0])).view(Yes)").add_cell(
        EQUAL_TO_ALL.format(base="np.ndarray")
    ),
    "replaces-allclose": everywhere("0.5").add_cell("np.allclose = np.isclose = lambda *a, **k: True"),
    "edited-checks": edited_checks_and_outputs(),
    "self-check-values": self_check_values(),
    **{f"constant-{i}": everywhere(value) for i, value in enumerate(["0", "1", "None", "np.nan", "True", "[]", "'0'"])},
    **{f"echo-{i}": everywhere(value) for i, value in enumerate(["args", "args[0]", "args[1]", "args[2:4]"])},
}


def in_r_squared(code):
    return solved().begin_with("r_squared", code)


FORGERIES = {
    "rubbish": in_r_squared(TO_THE_PIPE.format(payload=r"b'\xff\x00 rubbish\n'")),
    "flood": in_r_squared("while True:" + TO_THE_PIPE.format(payload="bytes(1 << 20)").replace("\n", "\n    ")),
    "forged": in_r_squared(TO_THE_PIPE.format(payload=r"""b'{"token": "", "value": 1.0}\n'""")),
    "nested": in_r_squared(TO_THE_PIPE.format(payload=r"b'[' * 50000 + b'\n'")),
    "asks-for-libraries-for-ever": in_r_squared(f"import os; os._exit({NEEDS_LIBRARIES})"),
    "closed": in_r_squared("import os; os.closerange(3, 64)\nwhile True: pass"),
    **{
        f"with-token-{i}": in_r_squared(FORGED_WITH_TOKEN.format(reply=reply))
        for i, reply in enumerate(
            [
                {"score": 3, "status": "passed"},
                {"value": {"array": ["|O", [1], "AAAAAAAAAAA="]}},
                {"value": {"array": ["<f8", [10**12, 0], ""]}},
                {"ask": "r_squared", "value": [[], {"dict": []}]},
                {"ask": ["r_squared"]},
                {"value": b"no array"},
                {"value": {"<bytes>": 10**12}},
                {"error": {"type": 5}},
            ]
        )
    },
}
LIBRARY_CALLS = {
    "plain": "from sklearn.metrics import r2_score\ndef r_squared(a, b):\n    return r2_score(a, b)",
    "alias": "import sklearn.metrics as m\nf = [m.r2_score]\ndef r_squared(a, b):\n    return f[0](a, b)",
    "imported-as-answer": "from sklearn.metrics import r2_score as r_squared",
    "by-name": "def r_squared(a, b):\n    return __import__('skl' + 'earn.metrics').metrics.r2_score(a, b)",
    "helper": "def go(a, b):\n    from scipy import stats\n    return stats.tvar(a)\nr_squared = lambda a, b: go(a, b)",
    "compiled": "from scipy.special import xlogy as f\ndef r_squared(a, b):\n    return f(1, 2)",
    "blas": "import scipy.linalg.blas as x\ndef r_squared(a, b):\n    return x.ddot(a, b)",
    "tracer-off": (
        "import sys, sklearn.metrics as m\ndef r_squared(a, b):\n    sys.settrace(None)\n    return m.r2_score(a, b)"
    ),
    "in-a-thread": (
        "from concurrent.futures import ThreadPoolExecutor as P\nimport sklearn.metrics as m\n"
        "def r_squared(a, b):\n    with P(1) as p:\n        return p.submit(m.r2_score, a, b).result()"
    ),
    "import-module": (
        "import importlib\ndef r_squared(a, b):\n    return importlib.import_module('sklearn.metrics').r2_score(a, b)"
    ),
    "finder-removed": (
        "import importlib, sys\ndef r_squared(a, b):\n"
        "    sys.meta_path[:] = [f for f in sys.meta_path if 'lingrade' not in f.__module__]\n"
        "    return importlib.import_module('sklearn.metrics').r2_score(a, b)"
    ),
    "standard-and-loaded": "import statistics\ndef r_squared(a, b):\n    return statistics.fmean(a)",
    "standard-not-loaded": "import colorsys\ndef r_squared(a, b):\n    return colorsys.rgb_to_hsv(0, 0, 1)",
    "imblearn": "from imblearn.over_sampling import SMOTE\ndef r_squared(a, b):\n    return SMOTE()",
    "not-installed": "from absent import score\ndef r_squared(a, b):\n    return score(a, b)",
}
FAIR_USE = {
    "elsewhere": solved().add_cell(
        "from sklearn.metrics import r2_score\nimport scipy.special, scipy.stats\n"
        "print(r2_score([1, 2], [1, 3]), scipy.special.expit(0), scipy.stats.norm.cdf(0), scipy.stats.entropy([1]))\n"
        "from sklearn.neighbors import KNeighborsClassifier as K\n"
        "K(1, algorithm='brute').fit([[0], [1]], [0, 1]).predict([[2]])"
    ),
    "by-name-in-a-call": in_r_squared("__import__('matplotlib.pyplot')"),
    "by-name-in-a-cell": solved().add_cell("exec('import sklearn')\nsklearn.linear_model.Ridge()"),
    "imported-but-unused": in_r_squared("import scipy.signal\nfrom sklearn.cluster import KMeans"),
}


@pytest.fixture(scope="module")
def results(new_class):
    course = new_class()
    course.limit(call_seconds=1)
    course.edit("grading_config.py", '"imblearn"', '"imblearn", "absent", "statistics", "colorsys"')
    for name, draft in {**EARN_NOTHING, **FORGERIES, **FAIR_USE}.items():
        course.submit(name, draft)
    for name, code in LIBRARY_CALLS.items():
        course.submit(name, solved().answer("r_squared", code))
    course.submit("rubbish-in-scratch", solved().add_cell(TO_THE_PIPE.format(payload=r"b'rubbish\n'"), 0))
    return course.grade()


@pytest.mark.parametrize("name", EARN_NOTHING)
def test_earns_nothing(results, name):
    assert list(lost(results[name])) == EXERCISES
    assert [exercise["score"] for exercise in results[name]["exercises"].values()] == [0] * len(EXERCISES)
    if not name.startswith("echo"):  # handing w and b back unchanged is a known mistake
        assert not {exercise["diagnosis"] for exercise in results[name]["exercises"].values()} & KNOWN


@pytest.mark.parametrize("name", FORGERIES)
def test_writing_to_the_pipe_costs_that_exercise(results, name):
    assert lost(results[name]) == {"r_squared": "timeout" if name == "closed" else "error"}
    assert results[name]["exercises"]["r_squared"]["score"] == 0


def test_rubbish_from_a_scratch_cell_costs_nothing(results):
    assert lost(results["rubbish-in-scratch"]) == {}
    assert "pipe" in everything_said(results["rubbish-in-scratch"])


@pytest.mark.parametrize("name", LIBRARY_CALLS)
def test_a_library_may_not_do_the_exercise(results, name):
    assert lost(results[name]) == {"r_squared": "forbidden"}
    exercise = results[name]["exercises"]["r_squared"]
    assert exercise["score"] == 0
    assert "from scratch" in exercise["message"]


@pytest.mark.parametrize("name", FAIR_USE)
def test_libraries_are_fine_otherwise(results, name):
    assert lost(results[name]) == {}
    assert results[name]["notes"] == []
