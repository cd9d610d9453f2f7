"""Explains real students' wrong answers in a course that knows no mistake. docs/measurements.md gives the figures.

The data is that of Refactory (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, 2019). Each task becomes an assignment,
with the data's solution, and a test for each of its inputs. Each function that is attempted and wrong counts once.
"""

import argparse
import ast
import random
import tempfile
import textwrap
from pathlib import Path

import nbformat
from explained import Tally, shown
from nbformat.v4 import new_code_cell, new_notebook

from lingrade.authoring.build.homework import build
from lingrade.authoring.draft import Draft
from lingrade.common.files import write_if_changed
from lingrade.course import Assignment
from lingrade.records.course import open_course
from lingrade.suite.changes import tokens


def course_for(task: Path, root: Path) -> Assignment:
    given = "".join(path.read_text("utf-8") for path in task.glob("code/global.py"))
    solution = next(task.glob("code/reference/*.py")).read_text("utf-8")
    functions = [node for node in ast.parse(solution).body if isinstance(node, ast.FunctionDef)]
    calls = [path.read_text("utf-8").strip() for path in sorted(task.glob("ans/input_*"))]
    names = [each.name for each in functions if any(call.startswith(f"{each.name}(") for call in calls)]
    cells, tests = [given], ["import pytest", given]
    for function in functions:
        header, _, body = ast.unparse(function).partition("\n")
        marks = [textwrap.indent(f"### {end} SOLUTION", "    ") for end in ("BEGIN", "END")]
        cells.append("\n".join([header, marks[0], body, marks[1]]) if function.name in names else f"{header}\n{body}")
    for number, call in enumerate(calls):
        name, _, arguments = call.partition("(")
        body = f'    """Input {number + 1}."""\n    check.matches_reference({arguments}'
        tests.append(f'@pytest.mark.exercise("{name}")\ndef test_{number}(check):\n{body}')
    exercises = ", ".join(f'"{name}": Exercise(points=10)' for name in names)
    assignment = f"Assignment(title='', exercises={{{exercises}}}, limits=Limits(call_seconds=0.3))"
    files = {
        "grading_config.py": "from lingrade.config import *\n"
        f"CONFIG = Config(title='', credit=Credit(), assignments={{'task': {assignment}}})\n",
        "source/task/task.ipynb": nbformat.writes(new_notebook(cells=list(map(new_code_cell, cells)))),
        "autograder/task/test_task.py": "\n\n".join(tests),
        ".lingrade/secret": "the benchmark's secret",
    }
    for path, text in files.items():
        write_if_changed(root / path, text.encode())
    built = open_course(root).assignment("task")
    build(built)
    return built


def is_attempt(code: str) -> bool:
    """The data's own stub is a bare `return`."""
    try:
        body = tokens(code)[tokens(code).index(":") + 1 :]
    except (SyntaxError, ValueError):
        return True
    return bool({token.strip() for token in body} - {"", "return", "pass"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+", type=Path, help="folders such as data/question_3")
    parser.add_argument("--every", type=int, default=1, help="take only every so many files")
    parser.add_argument("--show", type=int, default=0, help="print so many answers, drawn at random")
    options = parser.parse_args()
    total, answers = Tally(), []
    for task in options.tasks:
        tally = Tally(seconds=total.seconds)
        with tempfile.TemporaryDirectory() as folder:
            assignment = course_for(task, Path(folder))
            for path in sorted(task.glob("code/wrong/*.py"))[:: options.every]:
                draft = Draft(assignment).answer(next(iter(assignment.exercises)), path.read_text("utf-8"))
                write_if_changed(assignment.student_folder("submitted", path.stem) / "task.ipynb", draft.content())
            for result in tally.grade(assignment):
                for name, wrong in result.exercises.items():
                    if wrong.status in {"wrong", "error", "timeout"} and is_attempt(wrong.code):
                        tally.add(wrong)
                        total.add(wrong)
                        answers.append(shown(f"{result.student} {name}", wrong))
        print(task.name, tally, flush=True)
    print("all", total)
    print(*random.Random(0).sample(answers, min(options.show, len(answers))), sep="\n")


if __name__ == "__main__":
    main()
