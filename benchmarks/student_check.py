"""Runs the released students' check on answers that it has not seen, and compares with their labels.

The files are as for accuracy.py. Each answer goes into the solutions, and validate.py runs on that notebook.
docs/measurements.md gives the figures.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lingrade.authoring.draft import Draft
from lingrade.common.package import TEMPLATE
from lingrade.course import Assignment
from lingrade.notebooks.material import VALIDATOR
from lingrade.records.course import open_course


def finished(assignment: Assignment) -> Draft:
    draft = Draft(assignment).solved()
    for question in assignment.written:
        draft.write(question, "An answer.")
    return draft


def cell_seconds(assignment: Assignment) -> float:
    """Of the last cell, in a kernel that has run the saved solutions."""
    notebook = nbformat.reads(finished(assignment).content().decode(), as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(assignment.folder("release"), folder, dirs_exist_ok=True)
        nbformat.write(notebook, Path(folder, f"{assignment}.ipynb"))
        NotebookClient(notebook).execute(cwd=folder, env=os.environ | {"LINGRADE_OFFLINE": "1"})
    last = notebook.cells[-1]
    if "All is in order" not in "".join(output.text for output in last.outputs):
        sys.exit(f"{assignment}: {last.outputs}")
    began, ended = (last.metadata.execution[each] for each in ("iopub.execute_input", "shell.execute_reply"))
    return (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds()


def checked(assignment: Assignment, exercise: str, code: str) -> tuple[str, float]:
    """What the check objects to, and the seconds that it takes."""
    draft = finished(assignment).answer(exercise, code)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "work.ipynb").write_bytes(draft.content())
        began = time.perf_counter()
        command = [sys.executable, str(assignment.folder("release") / VALIDATOR), "work.ipynb"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1) or done.stderr:
        sys.exit(f"{assignment}, {exercise}: {done.stdout}{done.stderr}")
    return "\n".join(re.findall(r"(?m)^- .*(?:\n  .*)*", done.stdout)), time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("unseen/*.toml")))
    parser.add_argument("--verbose", action="store_true", help="print each bug beside what the check says")
    options = parser.parse_args()
    course, total, times = open_course(TEMPLATE), Counter[str](), []
    print(
        "the cell's seconds:", {each.name: round(cell_seconds(each), 1) for each in course.assignments if not each.exam}
    )
    for path in options.files:
        counts = Counter[str]()
        for number, answer in enumerate(tomllib.loads(path.read_text("utf-8"))["answer"]):
            said, seconds = checked(course.assignment(path.stem), answer["exercise"], answer["code"])
            bug = answer.get("bug")
            counts.update(wrong=bool(bug), caught=bool(bug and said), right=not bug, refused=bool(said and not bug))
            counts.update(with_example=bool(bug) and "For example" in said, with_hint=bool(bug) and "Hint:" in said)
            times.append(seconds)
            if bool(said) != bool(bug) or (options.verbose and bug):
                print(f"{path.stem} {number} {answer['exercise']}: {bug or 'right'}\n{said or 'NO OBJECTION'}\n")
        print(path.stem, dict(counts), flush=True)
        total.update(counts)
    print("all", dict(total))
    slow = sum(seconds >= 5 for seconds in times)
    print(
        f"seconds: median {statistics.median(times):.1f}, most {max(times):.1f}; {slow} of {len(times)} took 5 or more"
    )
    sys.exit(bool(total["refused"]))


if __name__ == "__main__":
    main()
