"""Checks your notebook before you hand it in. Save the notebook, then run

    python validate.py [NOTEBOOK]

or, in a cell, `!python validate.py`. It changes nothing and sends nothing. Hidden tests try more than it does.
"""

from __future__ import annotations

import ast
import concurrent.futures
import contextlib
import hashlib
import io
import json
import multiprocessing.pool
import os
import re
import shutil
import symtable
import sys
import tempfile
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

SECONDS, IMPORT_SECONDS = 10, 120
MOST_BYTES = 50 << 20  # of one file of yours
MAGIC = re.compile(r"^( *)(?:(?:\w+ *= *)?[%!?].*|(?:pip3?|conda|cd|ls) +[\w./~-].*|[\w.]+\?+)$", re.MULTILINE)
STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")


class Statement(NamedTuple):
    cell: int
    code: str
    kind: str  # import, definition, stub, broken or other
    sets: set[str]
    changes: set[str]
    reads: set[str]


def fingerprint(source: str) -> str:
    return hashlib.sha256(" ".join(source.split()).encode("utf-8", "replace")).hexdigest()[:10]


def statements(cell: int, source: str) -> Iterator[Statement]:
    """A syntax error loses one statement, not the cell, as in grading."""
    magic = re.match(r"\s*%%(\w+)(.*)\n?", source)
    if magic and magic[1] == "writefile":
        code = f"open({magic[2].strip()!r}, 'w', encoding='utf-8').write({source[magic.end() :]!r})"
        yield Statement(cell, code, "other", {"*"}, set(), set())
    if magic and magic[1] not in ("time", "timeit", "capture", "prun", "debug"):
        return
    source = textwrap.dedent(source[magic.end() if magic else 0 :])
    source = re.sub(r"(?m)^%run +(?:-\w +)*(?:\./)?(\w+)(?:\.py)? *$", r"from \1 import *", source)
    lines = re.sub(r"(?m)^( *(?:\w[\w, ]*= *)?)%time +", r"\1", source).split("\n")
    while lines:
        ends = [n for n in range(1, len(lines)) if STARTS_STATEMENT.match(lines[n])] + [len(lines)]
        for end in [len(lines), *ends[:50]]:
            found = parsed(cell, "\n".join(lines[:end]))
            if found is not None:
                break
        else:
            end, code = ends[0], "\n".join(lines[: ends[0]])
            names = re.findall(r"(?m)^(?:def +|class +|(?=\w+ *=))(\w+)", code)
            found = [Statement(cell, code, "broken", set(names), set(), set())]
        yield from found
        lines = lines[end:]


def parsed(cell: int, code: str) -> list[Statement] | None:
    for attempt in (code, MAGIC.sub(r"\1pass", code)):
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return [describe(cell, node) for node in ast.parse(attempt).body]
    return None


class Generators(ast.NodeTransformer):
    """Since Python 3.12, a comprehension's variables look like those of the code around it. A generator's do not."""

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        return ast.GeneratorExp(node.elt, node.generators) if isinstance(node, (ast.ListComp, ast.SetComp)) else node


def describe(cell: int, node: ast.stmt) -> Statement:
    code = ast.unparse(node)
    tables = [symtable.symtable(ast.unparse(Generators().visit(ast.parse(code))), "<cell>", "exec")]
    sets = {s.get_name() for s in tables[0].get_symbols() if s.is_assigned() or s.is_imported()}
    for table in tables:
        tables.extend(table.get_children())
    reads = {s.get_name() for t in tables for s in t.get_symbols() if s.is_referenced() and s.is_global()}
    kind, changes = "other", set(re.findall(r"(?m)(?:^ *(?=\w+[.\[])|\b(?=\w+\.fit))(\w+)", code)) & reads
    if "sys.path" in code and not isinstance(node, ast.FunctionDef):
        sets = sets | {"*"}  # any import may rest on it
    elif isinstance(node, (ast.Import, ast.ImportFrom)):
        kind, sets = "import", sets or {"*"}
    elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        methods = [each for each in node.body if isinstance(node, ast.ClassDef) and isinstance(each, ast.FunctionDef)]
        body = [ast.unparse(line) for line in (methods[-1] if methods else node).body]
        stub = all(re.match(r"pass$|\.\.\.$|['\"]|raise NotImplementedError", line) for line in body)
        stub = stub and (isinstance(node, ast.FunctionDef) or (node.name in HANDOUT["checks"] and bool(methods)))
        kind, changes = "stub" if stub else "definition", set()
    elif re.search(r"(?m)^ *(def |\w+ = lambda\b)", code):
        kind = "definition"
    return Statement(cell, code, kind, sets, changes, reads)


def needed(program: list[Statement], names: set[str]) -> list[Statement]:
    """Only what these names depend on, without scratch work and plots."""
    modules = {name for s in program if s.kind == "import" for name in s.sets}
    while True:
        chosen = [s for s in program if (s.sets | (s.changes - modules)) & (names | {"*"})]
        more = names.union(*(s.reads for s in chosen))
        if more == names:
            return chosen
        names = more


class Tail(io.StringIO):
    """Keeps the end of what is printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text[-5000:])[-5000:]
        return len(text)


def own_files(folder: Path, code: str) -> list[Path]:
    """The modules and data near the notebook that this code names, or that those modules do."""
    near = [path for depth in ("*", "*/*", "*/*/*") for path in folder.glob(depth) if path.suffix != ".ipynb"]
    near = [p for p in near if not re.search(r"(^|/)(\.|__pycache__)", p.relative_to(folder).as_posix())]
    found: list[Path] = []
    while code:
        imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*(?:import|from) .*", code))))
        named = [
            path
            for path in near
            if path.name in code
            or (path.suffix == ".py" and imported & set(path.relative_to(folder).with_suffix("").parts))
        ]
        new = [path for path in named if path not in found and path.is_file() and path.stat().st_size < MOST_BYTES]
        found += new
        code = "\n".join(path.read_text("utf-8", "replace") for path in new if path.suffix == ".py")
    return sorted(found)


def serve(pipe: Any, folder: str) -> None:
    """The fresh process. Like the grader, it has only those of your files that your answers name."""
    sys.path[:] = [folder, *(path for path in sys.path if Path(path).resolve() != Path(__file__).resolve().parent)]
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ.update(MPLBACKEND="Agg", LINGRADE_OFFLINE="1")
    # As in grading, pools use threads. A new process would not know the notebook's functions.
    vars(multiprocessing)["Pool"] = multiprocessing.pool.ThreadPool
    vars(concurrent.futures)["ProcessPoolExecutor"] = concurrent.futures.ThreadPoolExecutor
    namespace = {"__name__": "__main__"}
    while True:
        code = pipe.recv()
        sys.stdout, sys.stderr = printed, _ = Tail(), Tail()
        try:
            exec(code, namespace)  # this file's `annotations` import applies, so type hints need no package
            failure = re.search(r"Not yet\b(?:, \w+)?:? *(.*)", printed.text, re.DOTALL)
            pipe.send(failure and " ".join(failure[1].split())[:400])
        except BaseException as error:
            pipe.send(f"it raised {type(error).__name__}: {error}"[:400])


def run(steps: list[tuple[str, str]], home: Path, files: list[Path]) -> dict[str, str]:
    """Why each self-check failed. A step is a self-check's name or "", and code. One that hangs is not run again."""
    failures: dict[str, str] = {}
    passed, stuck, seconds = set(), set(), max(SECONDS, HANDOUT["seconds"])
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            copy = folder / file.relative_to(home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        while True:
            pipe, theirs = context.Pipe()
            process = context.Process(target=serve, args=(theirs, folder))
            process.start()
            theirs.close()
            try:
                for name, code in (step for step in [("", "import sys"), *steps] if step[1] not in stuck):
                    pipe.send(code)
                    if not pipe.poll(IMPORT_SECONDS if code.startswith(("import ", "from ")) else seconds):
                        raise TimeoutError
                    failures[name] = pipe.recv()
                    passed |= set() if failures[name] else {name}
                return {name: cause for name, cause in failures.items() if name and name not in passed}
            except (EOFError, OSError) as error:
                slow = isinstance(error, TimeoutError)
                failures[name] = f"it ran for over {seconds:g} seconds. An endless loop?" if slow else "Python crashed."
                stuck.add(code)
            finally:
                process.kill()
                process.join()


def with_starred(statement: Statement, home: Path) -> Statement:
    """`from mine import *` sets the functions of mine.py."""
    modules = own_files(home, statement.code) if statement.kind == "import" and "*" in statement.sets else []
    text = "\n".join(path.read_text("utf-8", "replace") for path in modules if path.suffix == ".py")
    return statement._replace(sets=statement.sets | set(re.findall(r"(?m)^def +(\w+)", text)))


def code_warnings(cells: list[dict[str, Any]], home: Path) -> Iterator[str]:
    program = [s for n, c in enumerate(cells, 1) if c["cell_type"] == "code" for s in statements(n, c["source"])]
    program = [with_starred(statement, home) for statement in program]
    checks = {name: "".join(lines) for name, lines in HANDOUT["checks"].items()}
    labelled = {n for n, c in enumerate(cells, 1) if c.get("metadata", {}).get("nbgrader", {}).get("solution")}
    counted = {}
    for name in checks:
        if name in HANDOUT["variables"]:
            continue
        own = [s for s in program if name in s.sets and s.kind not in ("stub", "broken")]
        definitions = [
            s for s in own if s.kind == "definition" or own_files(home, s.code * (s.kind == "import"))
        ] or own
        broken = [s.cell for s in program if name in s.sets and s.kind == "broken"]
        as_text = [n for n, c in enumerate(cells, 1) if c["cell_type"] != "code" and f"def {name}(" in c["source"]]
        if broken:
            yield f"{name} has a syntax error in cell {broken[-1]}. Run that cell to see it."
        if definitions:
            first = min(definitions, key=lambda s: s.cell not in labelled).cell
            counted[name] = pair = [[s for s in definitions if s.cell == first][-1], definitions[-1]]
            if lost := [s.cell for s in definitions if s not in pair]:
                where = " or ".join(map(str, sorted({s.cell for s in pair})))
                yield f"{name} is also defined in cell {lost[-1]}, which does not count. That in cell {where} does."
        elif as_text and "return" in cells[as_text[-1] - 1]["source"]:
            yield f"{name} is in cell {as_text[-1]}, a text cell, which does not run. Change the cell's type to Code."
        elif not broken:
            stub = any(name in s.sets for s in program)
            yield f"{name} is not written yet." if stub else f"{name} is missing. Was it renamed or deleted?"

    given = [s for lines in HANDOUT["setup"] for s in statements(0, "".join(lines))]
    usable = [s for s in program if s.kind != "broken" and all(s in counted[n] for n in s.sets & set(counted))]
    set_in = {name: {s.cell for s in usable if name in s.sets | s.changes} for name in HANDOUT["variables"]}
    variables = [name for name in set_in if set_in[name]]
    for name in HANDOUT["variables"]:
        if any(name in s.sets for s in program if s.kind == "broken"):
            yield f"{name} has a syntax error. Run its cell to see it."
        elif name not in variables:
            yield f"{name} is not set yet."
    wanted = {*counted, *variables}.union(
        *(s.reads for name in [*counted, *variables] for s in statements(0, checks[name]))
    )
    # A variable may rest on anything above it, such as a seed or a line that is drawn on its figure.
    last, vital = max((max(set_in[name]) for name in variables), default=0), needed(given + usable, wanted)
    chosen = [s for s in given + usable if 0 < s.cell <= last or s in vital]
    ends = {s.cell: s for s in chosen}
    steps = []
    # As in grading, either definition may work, either where it stands or at the end of the notebook.
    for statement in chosen:
        steps += [("", statement.code), *((name, checks[name]) for name in counted if statement in counted[name])]
        if statement is ends[statement.cell]:
            steps += [(name, f"{name}\n{checks[name]}") for name in variables if statement.cell in set_in[name]]
    files = own_files(home, "\n".join(statement.code for statement in chosen if statement.cell))
    given_files = [home / name for name in HANDOUT["files"] if (home / name).is_file()]
    files = [file for file in files if file not in given_files]
    if files:
        print(f"Hand in these files with the notebook: {', '.join(str(file.relative_to(home)) for file in files)}")
    steps += [(name, checks[name]) for name in counted] + [(name, f"{name}\n{checks[name]}") for name in variables]
    for name, cause in run(steps, home, files + given_files).items():
        yield f"{name} fails its self-check: {cause}"


def written_warnings(cells: list[dict[str, Any]]) -> Iterator[str]:
    for question, prompt in HANDOUT["questions"].items():
        answer, below = "", False
        for cell in cells:
            mark = fingerprint(cell["source"])
            if mark in HANDOUT["cells"]:
                below = mark == prompt
            elif below or cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") == question:
                answer, below = answer + cell["source"].replace("YOUR ANSWER HERE", "").strip(), True
        if not answer:
            yield f'The written question "{question.replace("_", " ")}" has no answer in the cell under it.'


def main() -> int:
    warnings.simplefilter("ignore")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    usual = [folder / HANDOUT["notebook"] for folder in (Path(), Path(__file__).parent)]
    nearby = sorted(Path().glob("*.ipynb"))
    paths = [Path(" ".join(sys.argv[1:]))] if sys.argv[1:] else [path for path in usual if path.exists()][:1] or nearby
    if len(paths) != 1 or not paths[0].is_file():
        print("Which notebook? Name its file: python validate.py NOTEBOOK. In Colab, download and upload it first.")
        return 2
    try:
        content = paths[0].read_bytes()
        notebook = json.loads(content.decode(json.detect_encoding(content), "replace"))
        cells = [{**cell, "source": "".join(cell["source"]).replace("\r\n", "\n")} for cell in notebook["cells"]]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        print(f"{paths[0]} is damaged, or is not a notebook. Save it again as an .ipynb file.")
        return 2
    print(f"Checking {paths[0]}, as it was last saved.", flush=True)
    found = [*code_warnings(cells, paths[0].parent), *written_warnings(cells)]
    for warning in found:
        print(f"- {warning}")
    if found:
        print("Put these right, save, and check again. Cell numbers count every cell from the top.")
    else:
        print("Every self-check passes and no answer is missing. Hidden tests try more.")
    return 1 if found else 0


HANDOUT: dict[str, Any] = {
    "notebook": "project.ipynb",
    "setup": [
        [
            "import copy\n",
            "import io\n",
            "\n",
            "import matplotlib.pyplot as plt\n",
            "import numpy as np\n",
            "import pandas as pd\n",
            "from sklearn.impute import SimpleImputer\n",
            "from sklearn.linear_model import LogisticRegression\n",
            "from sklearn.metrics import balanced_accuracy_score, recall_score\n",
            "from sklearn.pipeline import make_pipeline\n",
            "from sklearn.preprocessing import StandardScaler"
        ],
        [
            "# The self-checks. Run this cell; you need not read it.\n",
            "passed = set()\n",
            "\n",
            "\n",
            "def _difference(got, expected, what=\"the result\"):\n",
            "    \"\"\"In words, or None if there is none.\"\"\"\n",
            "    if got is None:\n",
            "        return f\"{what} is None. Is a return missing?\"\n",
            "    if isinstance(expected, dict):\n",
            "        if not isinstance(got, dict) or not expected.keys() <= got.keys():\n",
            "            return f\"{what} should be a dict with the keys {list(expected)}.\"\n",
            "        parts = [(got[key], expected[key], repr(key)) for key in expected]\n",
            "    elif isinstance(expected, tuple):\n",
            "        if not isinstance(got, (tuple, list)) or len(got) != len(expected):\n",
            "            return f\"{what} should be a tuple of {len(expected)} items.\"\n",
            "        parts = [(got[i], item, f\"item {i} of {what}\") for i, item in enumerate(expected)]\n",
            "    elif np.shape(got) != np.shape(expected):\n",
            "        wanted = f\"have shape {np.shape(expected)}\" if np.ndim(expected) else \"be a single number\"\n",
            "        return f\"{what} should {wanted}, but has shape {np.shape(got)}.\"\n",
            "    else:\n",
            "        return None if np.allclose(got, expected) else f\"{what} should be {expected}, but is {got}.\"\n",
            "    return next(filter(None, (_difference(*part) for part in parts)), None)\n",
            "\n",
            "\n",
            "def self_check(name, *arguments, expected=None, judge=None):\n",
            "    \"\"\"Lists become float arrays. Where several answers are right, judge(answer) says what is wrong, if anything.\"\"\"\n",
            "    passed.discard(name)\n",
            "    arguments = [np.array(a, dtype=float) if isinstance(a, list) else copy.deepcopy(a) for a in arguments]\n",
            "    try:\n",
            "        answer = globals()[name](*arguments)\n",
            "        problem = judge(answer) if judge and answer is not None else _difference(answer, expected)\n",
            "    except NotImplementedError:\n",
            "        problem = \"it, or a function that it calls, is not written yet.\"\n",
            "    except Exception as error:\n",
            "        problem = f\"it raised {type(error).__name__}: {error}\"\n",
            "    if problem:\n",
            "        print(f\"Not yet, {name}: {problem}\")\n",
            "    else:\n",
            "        passed.add(name)\n",
            "        print(f\"Good: {name} gets the example right. This is only part of the grading; hidden tests try more.\")\n",
            "\n",
            "\n",
            "def ready(*names):\n",
            "    waiting = [name for name in names if name not in passed]\n",
            "    if waiting:\n",
            "        print(f\"Run this cell again once the self-check passes for: {', '.join(waiting)}.\")\n",
            "    return not waiting"
        ],
        [
            "# The self-check for a variable. Run this cell; you need not read it.\n",
            "def check_variable(name, judge):\n",
            "    passed.discard(name)\n",
            "    try:\n",
            "        problem = judge(globals()[name]) if name in globals() else \"it is not written yet.\"\n",
            "    except Exception as error:\n",
            "        problem = f\"using it raised {type(error).__name__}: {error}\"\n",
            "    if problem:\n",
            "        print(f\"Not yet, {name}: {problem}\")\n",
            "    else:\n",
            "        passed.add(name)\n",
            "        print(f\"Good: {name} looks right. This is only part of the grading; hidden tests try more.\")"
        ]
    ],
    "checks": {
        "clean": [
            "five_rows = pd.read_csv(io.StringIO(\"\"\"id,lab,texture,smoothness,compactness,symmetry,diagnosis,split\n",
            "7,north,20.5,0.1,0.2,0.3, M,train\n",
            "8,south,?,9,0.1,0.2,benign,train\n",
            "7,north,20.5,0.1,0.2,0.3,malignant,train\n",
            "9,north,15,0.1,0.1,0.2,,train\n",
            "10,south,18,-1,0.3,-1,Malignant,test\"\"\"))\n",
            "\n",
            "\n",
            "def judge_table(table):\n",
            "    right = {\n",
            "        \"texture\": [20.5, np.nan, 18], \"smoothness\": [0.1, 0.09, np.nan], \"compactness\": [0.2, 0.1, 0.3],\n",
            "        \"symmetry\": [0.3, 0.2, np.nan], \"malignant\": [1, 0, 1],\n",
            "    }\n",
            "    if not isinstance(table, pd.DataFrame) or sorted(table.columns) != sorted([*right, \"split\"]):\n",
            "        return f\"the result should be a DataFrame with the columns {[*right, 'split']}.\"\n",
            "    if sorted(table.index) != [7, 8, 10]:\n",
            "        return f\"the index should hold the ids 7, 8 and 10, but holds {table.index.tolist()}.\"\n",
            "    for column, values in right.items():\n",
            "        found = table.sort_index()[column].tolist()\n",
            "        found = [np.nan if pd.isna(value) else value for value in found]\n",
            "        if any(isinstance(value, str) for value in found) or not np.allclose(found, values, equal_nan=True):\n",
            "            return f\"{column} should be {values}, but is {found}.\"\n",
            "\n",
            "\n",
            "self_check(\"clean\", five_rows, judge=judge_table)"
        ],
        "class_means": [
            "def judge_means(means):\n",
            "    if not isinstance(means, pd.DataFrame) or sorted(means.columns) != sorted(FEATURES) or len(means) != 2:\n",
            "        return \"it should be a DataFrame with two rows, and the four FEATURES as its columns.\"\n",
            "    if means.index.name != \"malignant\" or means.index.tolist() != [0, 1]:\n",
            "        return \"its index should be malignant, with 0 and then 1.\"\n",
            "    if abs(means[\"texture\"].iloc[1] - 20.86) > 0.005:\n",
            "        return f\"the malignant rows' texture should be about 20.86, but is {means['texture'].iloc[1]:.2f}.\"\n",
            "\n",
            "\n",
            "check_variable(\"class_means\", judge_means)"
        ],
        "Logistic": [
            "def judge_classifier(balanced):\n",
            "    X, y, plain = np.arange(4.0)[:, None], np.array([0, 0, 0, 1]), type(balanced)(1.0, 1, False)\n",
            "    if plain.fit(X, y) is not plain or balanced.fit(X, y) is not balanced:\n",
            "        return \"fit should return self.\"\n",
            "    return (\n",
            "        _difference((plain.w_, plain.b_), ([0], -0.25), \"the plain (w_, b_)\")\n",
            "        or _difference((balanced.w_, balanced.b_), ([0.5], 0), \"the balanced (w_, b_)\")\n",
            "        or _difference(balanced.predict_proba(X), [0.5, 0.622459, 0.731059, 0.817574], \"predict_proba(X)\")\n",
            "        or _difference(balanced.predict(X, 0.7), [0, 0, 1, 1], \"predict(X, 0.7)\")\n",
            "    )\n",
            "\n",
            "\n",
            "self_check(\"Logistic\", 1.0, 1, True, judge=judge_classifier)"
        ],
        "rates": [
            "self_check(\n",
            "    \"rates\", np.array([0, 1, 0, 1, 0]), [0.1, 0.3, 0.4, 0.8, 0.2], [0.3, 0.5],\n",
            "    expected=([1, 0.5], [2 / 3, 1]),\n",
            ")"
        ],
        "rates_plot": [
            "def judge_figure(figure):\n",
            "    panel = figure.axes[0]\n",
            "    if sum(len(line.get_xdata()) == len(thresholds) for line in panel.lines) != 2:\n",
            "        return \"it should have two lines, each with a value for every threshold.\"\n",
            "    if not (panel.get_xlabel() and panel.get_ylabel() and panel.get_legend()):\n",
            "        return \"it should have a label on each axis, and a legend.\"\n",
            "\n",
            "\n",
            "check_variable(\"rates_plot\", judge_figure)"
        ],
        "model": [
            "def judge_model(model):\n",
            "    flags = model.predict(X_train)\n",
            "    caught, cleared = recall_score(y_train, flags), recall_score(y_train, flags, pos_label=0)\n",
            "    if min(caught, cleared) < 0.55:\n",
            "        return f\"even on its training rows, sensitivity is {caught:.2f} and specificity {cleared:.2f}.\"\n",
            "\n",
            "\n",
            "check_variable(\"model\", judge_model)"
        ],
        "safe_before_the_split": [
            "assert safe_before_the_split is not None, \"Not yet: give your answer.\""
        ],
        "real_alarms": [
            "assert real_alarms is not None, \"Not yet: give your answer.\""
        ]
    },
    "questions": {
        "which_threshold": "380bb1c156",
        "lucky_coin": "2328478cb0"
    },
    "cells": "ce1bac6b9c 02bf3b5745 1d4d16e5cb 753001d9a9 f4c885a6f8 15bebdfbb1 7663549e19 0cbf1d343b c958627f43 4942ba5691 894369bf18 9966ccdce5 ea3e7fe651 3b4af3d687 1ced878ec3 821e3c75ff b737a158b1 ac6331ecad 5170ec8a74 a113eb48f9 7fa0ca3076 33cb6de257 16e76f2655 c784777ee0 380bb1c156 4cba38a7d4 bccbafd444 dd7f9595a2 6fec552a62 33b53743c0 b3902e0e3d ec04ac1936 1c9e5b5975 b86467fcd1 f9b2cd3f3f 2328478cb0 0e0d827d34",
    "variables": [
        "class_means",
        "rates_plot",
        "model",
        "safe_before_the_split",
        "real_alarms"
    ],
    "files": [
        "biopsies.csv"
    ],
    "seconds": 30
}

if __name__ == "__main__":
    sys.exit(main())
