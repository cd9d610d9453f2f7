"""What works on the student's machine gets its marks or is pending. What fails there too is final."""

from dataclasses import dataclass, field

import pytest
from kit import EXERCISES, everything_said, handout, solved

R2 = "1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - np.mean(y_true)) ** 2)"
DEF = "def r_squared(y_true, y_pred):"
RIGHT, WRONG = f"{DEF}\n    return {R2}", f"{DEF}\n    return 0.5 * ({R2}) - 7"
WITH_SS = f"{DEF}\n    return 1 - ss(y_true - y_pred) / ss(y_true - y_true.mean())"
SS = "def ss(v):\n    return v @ v\n"
WITH_POWER = RIGHT.replace("** 2", "** POWER")
PANDAS_GUARD = "if isinstance(y_true, (pd.Series, pd.DataFrame)):\n    y_true = y_true.to_numpy()"
BUSY = """import time
def busy(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""
PENDING = "machines-differ"


@dataclass
class Case:
    draft: object
    outcome: object = None  # of r_squared, or of each exercise that falls short: its doubt, or else its status
    says: str = ""
    files: dict = field(default_factory=dict)


def answer(code, above=None):
    draft = solved().answer("r_squared", code)
    return draft.add_cell(above, 4) if above else draft


def starting(lines, code=RIGHT, above=None):
    return answer(code, above).begin_with("r_squared", lines)


def split(*pieces):
    draft = solved()
    cells, cell = draft.notebook["cells"], draft.answer_cells["r_squared"]
    cell["source"] = pieces[0]
    at = cells.index(cell) + 1
    cells[at:at] = [{**cell, "id": f"piece-{n}", "metadata": {}, "source": text} for n, text in enumerate(pieces[1:])]
    return draft


def without_metadata(draft):
    for cell in draft.notebook["cells"]:
        cell["metadata"] = {}
    return draft


def all_in_a_module(**changed):
    code = {name: changed.get(name, solved().code(name)) for name in EXERCISES}
    return {"mine.py": "import numpy as np\n" + "\n".join(code.values())}


def own(body):
    return f"import numpy as np\n{body}"


OWN_FILES = {
    "helper module": Case(answer(f"from helpers import ss\n{WITH_SS}"), files={"helpers.py": SS}),
    "wrong helper module": Case(
        answer(f"from helpers import ss\n{WITH_SS}"), "wrong", files={"helpers.py": SS.replace("v @ v", "v @ v + 9")}
    ),
    "module with a BOM and odd line ends": Case(
        answer(f"from helpers import ss\n{WITH_SS}"), files={"helpers.py": "\ufeff" + SS.replace("\n", "\r\r\n") * 2}
    ),
    "module with a byte-order mark that imports another": Case(
        answer(f"from helpers import ss\n{WITH_SS}"), files={"helpers.py": "\ufefffrom sums import ss", "sums.py": SS}
    ),
    "imported in the call": Case(starting("from helpers import ss", WITH_SS), files={"helpers.py": SS}),
    "package with a relative import": Case(
        answer(f"from kit2.sums import ss\n{WITH_SS}"),
        files={"kit2/__init__.py": "", "kit2/sums.py": "from .inner import ss", "kit2/inner.py": SS},
    ),
    "folder added to the path": Case(
        answer(f"import sys\nsys.path.append('src')\nfrom helpers import *\n{WITH_SS}"), files={"src/helpers.py": SS}
    ),
    "named like an installed package": Case(answer(f"from rich import ss\n{WITH_SS}"), files={"rich.py": SS}),
    "%run": Case(answer(WITH_SS, "%run ./helpers.py"), files={"helpers.py": SS}),
    "data file": Case(answer(f"POWER = np.loadtxt('data/power.txt')\n{WITH_POWER}"), files={"data/power.txt": "2"}),
    "data file larger than a message": Case(
        answer(f"POWER = int(open('big.txt').read()[9_000_000:])\n{WITH_POWER}"),
        files={"big.txt": " " * 9_000_000 + "2"},
    ),
    "files are back after a crash": Case(
        starting("from helpers import ss", WITH_SS).begin_with("predict_linear", "os._exit(0)"),
        {"predict_linear": "error"},
        files={"helpers.py": SS},
    ),
    "module that imports a missing package": Case(
        answer(f"from helpers import ss\n{WITH_SS}"), files={"helpers.py": f"import seeborn as sns\nsns.set()\n{SS}"}
    ),
    "module in newer syntax": Case(
        answer(f"from helpers import ss\n{WITH_SS}"), files={"helpers.py": SS + 'NAME = f"{"ss"}"\n'}
    ),
    "module for older numpy": Case(
        answer(f"from helpers import ss\n{WITH_SS}"), files={"helpers.py": SS.replace("v @ v", "float(v[None] @ v)")}
    ),
    "module with a typo": Case(answer(f"from helpers import ss\n{WITH_SS}"), "error", files={"helpers.py": "def ss(:"}),
    "answer in a module replaces a draft": Case(
        answer(WRONG).add_cell("from mine import r_squared"), files={"mine.py": own(RIGHT)}
    ),
    "all answers in a module": Case(handout().add_cell("from mine import *"), files=all_in_a_module()),
    "one bug in a module costs once": Case(
        handout().add_cell("from mine import *"),
        {"predict_linear": "wrong"},
        "right version of `predict_linear`",
        all_in_a_module(predict_linear="def predict_linear(X, w, b):\n    return X @ w"),
    ),
    "answer from %%writefile": Case(answer("from mine import r_squared", f"%%writefile mine.py\n{own(RIGHT)}")),
    "wrong answer with a module from %%writefile": Case(
        answer(f"from mine import ss\n{WITH_SS} + y_true[0]", f"%%writefile mine.py\n{SS}"), "wrong"
    ),
    "forbidden in a module": Case(
        answer("from mine import r_squared"),
        "forbidden",
        files={"mine.py": f"import sklearn.metrics as m\n{DEF}\n    return m.r2_score(y_true, y_pred)"},
    ),
    "forbidden compiled function in a module": Case(
        answer(f"from mine import ss\n{WITH_SS}"),
        "forbidden",
        files={"mine.py": "from scipy.linalg.blas import ddot\ndef ss(v):\n    return ddot(v, v)"},
    ),
    "forbidden elsewhere in a module": Case(
        answer(f"from mine import ss\n{WITH_SS}"),
        files={"mine.py": f"import scipy.linalg\nscipy.linalg.norm([1])\n{SS}"},
    ),
    "own numpy and sklearn": Case(
        answer(f"from sklearn.metrics import r2_score\n{DEF}\n    return r2_score(y_true, y_pred)"),
        "forbidden",
        files=dict.fromkeys(["numpy.py", "sklearn.py"], "raise SystemExit"),
    ),
    "module not handed in": Case(answer(f"from helpers import ss\n{WITH_SS}"), PENDING, "`helpers`"),
    "starred module not handed in": Case(answer(WITH_SS, "from helpers import *"), PENDING, "`helpers`"),
    "guarded module not handed in": Case(
        answer(WITH_SS, "try:\n    from helpers import ss\nexcept ImportError:\n    print('?')"), PENDING, "`helpers`"
    ),
    "answer not handed in": Case(answer("from mine import r_squared"), PENDING, "`mine`"),
    "module like math not handed in": Case(answer(f"from maths import ss\n{WITH_SS}"), PENDING, "`maths`"),
    "data not handed in": Case(answer(f"POWER = np.loadtxt('power.txt')\n{WITH_POWER}"), PENDING, "`power.txt`"),
    "wrong beside a module that it does not need": Case(answer(WRONG, "from helpers import *"), "wrong"),
    "wrong beside data that it does not need": Case(answer(WRONG, "rows = np.loadtxt('rows.txt')"), "wrong"),
    "stub below a module not handed in": Case(
        answer(handout().code("r_squared"), "from helpers import *"), "not_attempted"
    ),
    "only the helper's exercise is pending": Case(
        solved().answer(
            "predict_linear", "from mine import dot\ndef predict_linear(X, w, b):\n    return dot(X, w) + b"
        ),
        {"predict_linear": PENDING},
    ),
}
BARS = {
    f"tqdm {number}": Case(starting(f"for _ in {bar}: pass", above=imports))
    for number, (imports, bar) in enumerate(
        [
            ("from tqdm import tqdm", "tqdm(range(9), desc='steps')"),
            ("from tqdm import trange", "trange(9)"),
            ("from tqdm.auto import tqdm", "tqdm(y_true, leave=False)"),
            ("from tqdm.notebook import trange", "trange(9)"),
            ("import tqdm", "tqdm.tqdm_notebook(range(9))"),
        ]
    )
}
PACKAGES = {
    "type guard": Case(starting(PANDAS_GUARD, above="import lacking as pd"), says="without `lacking`"),
    "type guard with its import": Case(starting(f"import lacking as pd\n{PANDAS_GUARD}")),
    "type guard and a wrong formula": Case(starting(f"import lacking as pd\n{PANDAS_GUARD}", WRONG), "wrong"),
    "decorator": Case(answer(f"from speedy import jit\n@jit(cache=True)\n{RIGHT}")),
    "fallback": Case(
        starting("try:\n    from lacking import ss\nexcept ImportError:\n    ss = lambda v: v @ v", WITH_SS)
    ),
    "package does the work": Case(answer(f"import lacking\n{DEF}\n    return lacking.r2(y_true, y_pred)"), PENDING),
    "failed import swallowed": Case(
        answer(f"{DEF}\n    try:\n        import lacking\n        return lacking.r2(y_true, y_pred)\n    except: pass"),
        PENDING,
    ),
    "wrong, with an import that is never reached": Case(starting("if False: import lacking", WRONG), "wrong"),
    "constant from a package": Case(answer(f"from lacking import POWER\n{WITH_POWER}"), PENDING, "`lacking`"),
    "no answer but an import": Case(answer(f"{DEF}\n    import lacking\n    return lacking.r2()"), "error"),
    "misspelt numpy": Case(answer("import nunpy as npy\n" + RIGHT.replace("np.", "npy.")), "error", "nunpy"),
    "misspelt math": Case(starting("import maths\nmaths.sqrt(2)"), "error", "maths"),
    "misspelt operator": Case(starting("import operater\noperater.add(1, 2)"), "error", "operater"),
    "misspelt tqdm": Case(starting("from tqmd import tqdm\nfor _ in tqdm([]): pass"), "error", "tqmd"),
    "misspelt part of numpy": Case(starting("import numpy.linalgebra"), "error"),
    "misspelt forbidden": Case(answer("from sklern.metrics import r2_score as r_squared"), "error", "sklern"),
    "the course's own": Case(starting("import reference"), "error"),
    "misspelt function": Case(starting("import heapq\nheapq.heapify_maximum([])"), "error"),
}
SYNTAX = {
    "quotes in an f-string": Case(starting('d = {"a": 1}\nassert f"{d["a"]:>{2}}" "!" == " 1!"')),
    "backslash in an f-string": Case(starting("assert f'{'\\n'.join('ab')}' == 'a\\nb'")),
    "type parameters": Case(answer(f"type Row = list[float]\n{RIGHT.replace('(', '[T: (int, float)](', 1)}")),
    "await": Case(answer(f"async def two(): return 2\nPOWER = await two()\n{WITH_POWER}"), PENDING, "`await`"),
    "helper under %%cython": Case(answer(WITH_SS, f"%%cython\n{SS}"), PENDING, "`%%`"),
    "answer under %%cython": Case(answer(f"%%cython\n{RIGHT}"), PENDING, "`%%`"),
    "misspelt magic": Case(answer(WITH_SS, f"%%tiem\n{SS}"), "error"),
    "newer syntax and a wrong formula": Case(starting('print(f"{"a"}")', WRONG), "wrong"),
    "newer syntax and a typo": Case(starting('print(f"{"a"}")\nx = = 1'), "error", "line 3"),
    "comprehension beside a global of its name": Case(
        answer(f"POWER = 2\n{WITH_POWER}").add_cell("POWER = 3").begin_with("r_squared", "[POWER for POWER in y_true]")
    ),
}
NUMPY = {
    "float of one entry": Case(answer(f"{DEF}\n    return float(np.array([{R2}]))"), says="older one"),
    "one entry elsewhere": Case(
        starting("import math\na = np.ones(1)\nmath.exp(a)\nnp.zeros(2)[0] += a\n'%f %d' % (a, a)\na.ptp()")
    ),
    "sum of a generator": Case(answer(WITH_SS, "def ss(v):\n    return np.sum(x * x for x in v)")),
    "names removed in 2.0 and 2.4": Case(starting("np.Inf, np.trapz([1, 2])"), says="`np.inf` for `np.Inf`"),
    "older numpy and a wrong formula": Case(starting("float(np.ones(1)), np.NaN", WRONG), "wrong"),
    "float of many entries": Case(starting("float(np.ones(2))"), "error"),
    "many entries into one": Case(starting("np.zeros(2)[0] = np.ones(2)"), "error"),
    "removed before 1.24": Case(starting("np.float(1)"), "error"),
    "not imitated": Case(starting("np.ones(2).itemset(0, 1)"), PENDING, "older NumPy"),
}
POOLED = WITH_SS.replace(
    "    return 1 - ss(y_true - y_pred) / ss(y_true - y_true.mean())", "    {}\n    return 1 - a / b"
)
PARTS = "[y_true - y_pred, y_true - y_true.mean()]"
PROCESSES = {
    "pool": Case(
        answer(SS + POOLED.format(f"with mp.Pool(2) as p: a, b = p.map(ss, {PARTS})"), "import multiprocessing as mp")
    ),
    "pool of a context": Case(
        answer(
            SS + POOLED.format(f"a, b = mp.get_context('spawn').Pool().imap(ss, {PARTS})"),
            "import multiprocessing as mp",
        )
    ),
    "executor": Case(
        answer(
            SS + POOLED.format(f"with ProcessPoolExecutor(max_workers=2) as p: a, b = p.map(ss, {PARTS})"),
            "from concurrent.futures import ProcessPoolExecutor",
        )
    ),
    "joblib": Case(
        answer(
            SS + POOLED.format(f"a, b = Parallel(n_jobs=2)(delayed(ss)(v) for v in {PARTS})"), "from joblib import *"
        )
    ),
    "forbidden in a pool": Case(
        answer(
            f"{DEF}\n    with Pool() as p: return p.apply(r2_score, (y_true, y_pred))",
            "from multiprocessing import Pool\nfrom sklearn.metrics import r2_score",
        ),
        "forbidden",
    ),
    "tasks work on copies": Case(
        starting(
            "with Pool() as p: p.map(wipe, [y_pred])", above="from multiprocessing import Pool\ndef wipe(v): v *= 0"
        )
    ),
    "a process": Case(starting("p = mp.Process(target=int)\np.start()", above="import multiprocessing as mp"), PENDING),
}
SLOW = {
    "slow statement": Case(answer(f"{BUSY}POWER = busy(1) or 2\n{WITH_POWER}")),
    "slow statement and a wrong formula": Case(answer(f"{BUSY}POWER = busy(1) or 3\n{WITH_POWER}"), "wrong"),
    "slow default": Case(answer(BUSY + WITH_POWER.replace("y_pred)", "y_pred, POWER=busy(1) or 2)", 1))),
    "slow setting up": Case(
        answer(f"{BUSY}def set_up():\n    global POWER\n    POWER = busy(1) or 2\nset_up()\n{WITH_POWER}")
    ),
    "slow filling": Case(
        answer(f"{BUSY}def fill(t):\n    t[0] = busy(1) or 2\nT = [1]\nfill(T)\n" + RIGHT.replace("** 2", "** T[0]"))
    ),
    "endless statement": Case(answer(f"{BUSY}POWER = busy(1e9)\n{WITH_POWER}"), PENDING, "3 seconds"),
    "statement that needs much memory": Case(
        answer(f"POWER = np.ones(10**10)[0] + 1\n{WITH_POWER}"), PENDING, "memory"
    ),
    "wrong beside an endless statement": Case(answer(f"{WRONG}\nwhile True: r_squared(np.ones(2), 0)"), "wrong"),
    "very long cell": Case(answer(WITH_POWER, "POWER = [" + "2, " * 100_000 + "][0]"), PENDING, "too long"),
}
HEAD, BODY = f"{DEF}\n    rss = np.sum((y_true - y_pred) ** 2)", "return 1 - rss / len(y_true) / y_true.var()"
NAMESAKE = "def r_squared(v):\n    return v.std(axis=0)\n"
LAYOUT = {
    "what-if": Case(solved().add_cell(WRONG), says="cell 15, line 1 was graded"),
    "what-if without metadata": Case(without_metadata(solved().add_cell(WRONG).add_cell(WRONG, 4))),
    "what-if of a helper exercise": Case(solved().add_cell("def predict_linear(X, w):\n    return X @ w")),
    "what-if with a library": Case(
        solved().add_cell(f"import scipy.linalg\n{DEF}\n    return scipy.linalg.norm(y_true)")
    ),
    "right only in between": Case(answer(WRONG).add_cell(RIGHT).add_cell(WRONG), "wrong"),
    "later helper named like an exercise": Case(
        solved()
        .answer(
            "standardize", NAMESAKE + "def standardize(A, B):\n    return [(Z - A.mean(0)) / scale(A) for Z in (A, B)]"
        )
        .add_cell("def scale(A):\n    return np.where(np.ptp(A, axis=0) == 0, 1, r_squared(A))")
    ),
    "earlier helper named like an exercise": Case(
        answer(SS.replace("ss", "standardize") + WITH_SS.replace("ss(", "standardize("))
    ),
    "split": Case(split(HEAD, f"    {BODY}\n\nprint('done')")),
    "split after the header": Case(split(DEF, f"    return {R2}")),
    "split after the docstring": Case(split(f'{DEF}\n    """Doc."""', f"    return {R2}")),
    "split in three": Case(split(DEF, HEAD.partition("\n")[2], f"    {BODY}")),
    "split after the indentation": Case(split(f"{HEAD}\n    ", f"rss += 0\n    {BODY}")),
    "split in a loop": Case(
        split(f"{DEF}\n    rss = 0\n    for gap in y_true - y_pred:", f"        rss += gap**2\n    {BODY}")
    ),
    "indented scratch cell after a function": Case(split(WITH_POWER, "  POWER = 2")),
    "array.array": Case(
        solved().answer(
            "predict_linear", "import array\ndef predict_linear(X, w, b):\n    return array.array('d', X @ w + b)"
        )
    ),
}
CASES = OWN_FILES | BARS | PACKAGES | SYNTAX | NUMPY | PROCESSES | SLOW | LAYOUT


def folder(name):
    return str(list(CASES).index(name))


def graded(course, cases):
    course.without_preload().limit(statement_seconds=0.5, exercise_seconds=3, disk_mb=10)
    for name, case in cases.items():
        course.submit(folder(name), case.draft)
        for path, text in case.files.items():
            course.submit(folder(name), text.encode(), path)
    return course.grade()


@pytest.fixture(scope="module")
def results(new_class):
    return graded(new_class(), {name: case for name, case in CASES.items() if name not in SLOW})


@pytest.fixture(scope="module")
def slow_results(new_class):
    """Each of these uses up a limit on time."""
    return graded(new_class(), SLOW)


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in CASES])
def test_outcome(request, name):
    result, case = request.getfixturevalue("slow_results" if name in SLOW else "results")[folder(name)], CASES[name]
    assert result["status"] == "graded", result["notes"]
    short = {
        exercise: each["doubt"] if each["unsure"] else each["status"]
        for exercise, each in result["exercises"].items()
        if each["unsure"] or each["score"] < each["max_score"]
    }
    expected = {"r_squared": case.outcome} if isinstance(case.outcome, str) else case.outcome or {}
    assert short == expected, everything_said(result)
    assert case.says in everything_said(result)


def test_the_code_that_is_shown_is_the_students(results):
    assert results[folder("all answers in a module")]["exercises"]["r_squared"]["code"].startswith(DEF)
    assert 'f"{"a"}"' in results[folder("newer syntax and a wrong formula")]["exercises"]["r_squared"]["code"]
