"""Other people's nbgrader courses under lingrade and under stock nbgrader: the scores, and the speed.

    python benchmarks/adopted.py scores COURSE... [--python ENVIRONMENT] [--only COURSE/NAME...]
    python benchmarks/adopted.py speed COURSE... [--python ENVIRONMENT] [--only COURSE/NAME...]

Each course is copied, and its own submissions and gradebook are left out. nbgrader runs the sources unconfined.
"""

import argparse
import copy
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from lingrade.authoring.adopt import adopt
from lingrade.authoring.adopt.compare import differences_of
from lingrade.authoring.adopt.stock import Stock
from lingrade.authoring.build.adopted import handout_files
from lingrade.course import Adopted
from lingrade.errors import UserError
from lingrade.grading.adopted.rehearsal import rehearsed
from lingrade.records.course import open_course
from lingrade.records.rehearsals import last_rehearsal
from lingrade.records.results import Result, load_result

Cells = list[dict[str, Any]]
Change = Callable[[Cells, Cells], Cells]  # from the handout's cells and the solved ones

MOST_SECONDS = 30  # for a cell, under both
QUICK = 0.25  # seconds of a notebook's own code
CLASS, SMALL_CLASS = 60, 3


def marks(cell: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return found


def is_test(cell: dict[str, Any]) -> bool:
    return bool(marks(cell).get("grade") and not marks(cell).get("solution") and cell["cell_type"] == "code")


def answers(cells: Cells) -> list[int]:
    return [at for at, cell in enumerate(cells) if marks(cell).get("solution") and cell["cell_type"] == "code"]


def half_done(blank: Cells, solved: Cells) -> Cells:
    done = answers(blank)[: (len(answers(blank)) + 1) // 2]
    return [solved[at] if at in done else cell for at, cell in enumerate(blank)]


def rewritten(cells: Cells, places: list[int], change: Callable[[str], str]) -> Cells:
    return [
        cell | {"source": change("".join(cell["source"]))} if at in places else cell for at, cell in enumerate(cells)
    ]


def slipped(source: str) -> str:
    """With one operator or number changed, the last that is outside a comment or a string."""
    found = [*re.finditer(r"""(?m)^[^#'"\n]*?( \+ | \* | == |(?<![\w.])\d+(?![\w.]))""", source)][-1:]
    for each in found:
        new = {" + ": " - ", " * ": " + ", " == ": " != "}.get(each[1]) or str(int(each[1]) + 1)
        return source[: each.start(1)] + new + source[each.end(1) :]
    return source


def with_first_test(cells: Cells, times: int) -> Cells:
    first = next((cell for cell in cells if is_test(cell)), None)
    return [each for cell in cells for each in [cell] * (times if cell is first else 1)]


COPIES: dict[str, Change] = {
    "source": lambda blank, solved: solved,
    "blank": lambda blank, solved: blank,
    "half": half_done,
    "slips": lambda blank, solved: rewritten(solved, answers(solved)[1::2] or answers(solved), slipped),
    "syntax": lambda blank, solved: rewritten(solved, answers(solved)[:1], lambda source: f"{source}\nx = = 1"),
}
# Each of these is the half-done copy with an accident, and so should score as that does.
DAMAGED: dict[str, Callable[[Cells], Cells]] = {
    "edited-tests": lambda cells: rewritten(cells, [at for at, c in enumerate(cells) if is_test(c)], lambda _: "pass"),
    "copied-test": lambda cells: with_first_test(cells, 2),
    "deleted-test": lambda cells: with_first_test(cells, 0),
    "stripped": lambda cells: [{key: cell[key] for key in cell.keys() - {"id"}} | {"metadata": {}} for cell in cells],
    "renamed": lambda cells: cells,
}


def damaged(damage: Callable[[Cells], Cells], blank: Cells, solved: Cells) -> Cells:
    return damage(half_done(blank, solved))


def hand_in(adopted: Adopted, release: Path, student: str, change: Change, rename: bool = False) -> None:
    """Made from the handout that nbgrader itself generated."""
    folder = adopted.student_folder("submitted", student)
    shutil.copytree(release, folder)
    for source in adopted.source:
        notebook = json.loads((folder / source.file).read_bytes())
        blank = notebook["cells"]
        solved = [
            c | {"source": its.source} if its.is_answer else c for c, its in zip(blank, source.cells, strict=True)
        ]
        notebook["cells"] = copy.deepcopy(change(blank, solved))
        (folder / source.file).unlink()
        (folder / f"{source.name}{' (1)' * rename}.ipynb").write_text(json.dumps(notebook, indent=1))


def grade(adopted: Adopted) -> tuple[dict[str, Result], float]:
    """With the whole command's seconds."""
    start = time.monotonic()
    command = [sys.executable, "-m", "lingrade", "grade", adopted.name, "--course", str(adopted.course.root)]
    ran = subprocess.run(command, capture_output=True, text=True)
    seconds = time.monotonic() - start
    if ran.returncode:
        raise UserError(f"lingrade failed: {ran.stderr[-300:]}")
    students = sorted(path.parent.name for path in adopted.course.folder("submitted").glob(f"*/{adopted}"))
    return {student: result for student in students if (result := load_result(adopted, student))}, seconds


def scores(adopted: Adopted, stock: Stock, totals: Counter[str]) -> str:
    release = stock.copy.folder("release")
    for name, change in COPIES.items():
        hand_in(adopted, release, name, change)
    for name, damage in DAMAGED.items():
        hand_in(adopted, release, name, partial(damaged, damage), rename=name == "renamed")
    results, _ = grade(adopted)
    stock.autograde()
    found = Counter[str]()
    half = results["half"].exercises
    for student, result in results.items():
        kind = "damaged" if student in DAMAGED else "sound"
        found[f"{kind}: test cells"] += len(adopted.exercises)
        for each in differences_of(adopted, result, stock):
            exercise = result.exercises.get(each.part)
            cause = each.cause
            if exercise and exercise.unsure:
                cause = f"pending ({exercise.doubt}), {'same' if exercise.score == each.theirs else 'other'} score"
            found[f"{kind}: {'test' if exercise else 'marked'} cells, {cause}"] += 1
            if (kind == "sound" and "source-fails), same" not in cause) or cause == "unexplained":
                print(f"    {student} {each.part}: {each.theirs} / {each.ours}, {cause}. {each.detail[:200]}")
        for name in (name for name in half if kind == "damaged"):
            exercise = result.exercises.get(name)
            if not exercise or (exercise.score, exercise.unsure) != (half[name].score, half[name].unsure):
                found["damaged: NOT as the undamaged copy"] += 1
                print(f"    {student} {name}: not as the undamaged copy. {exercise and exercise.message[:200]}")
    ours = handout_files(adopted, last_rehearsal(adopted).expanded)
    theirs = {path.name: json.loads(path.read_bytes())["cells"] for path in release.glob("*.ipynb")}
    is_alike = all(
        [
            (c["source"], c["metadata"].get("nbgrader"))
            for c in json.loads(ours[adopted.folder("release") / name])["cells"]
        ]
        == [(c["source"], c["metadata"].get("nbgrader")) for c in cells]
        for name, cells in theirs.items()
    )
    found[f"handouts {'as' if is_alike else 'NOT as'} nbgrader's"] += 1
    found[f"sources that {'fail' if last_rehearsal(adopted).faults else 'pass'} their tests"] += 1
    totals += found
    return ", ".join(f"{what} {number}" for what, number in sorted(found.items()))


def speed(adopted: Adopted, stock: Stock, ratios: list[tuple[float, float, float]]) -> str:
    """nbgrader's time for each submission does not depend on the size of the class, so it grades only a few."""
    own = last_rehearsal(adopted).seconds
    kinds = [COPIES[name] for name in ("source", "half", "slips")]
    for number in range(SMALL_CLASS):
        hand_in(adopted, stock.copy.folder("release"), f"s{number}", kinds[number % len(kinds)])
    whole = stock.autograde()
    if len(stock.scores) < SMALL_CLASS:
        raise UserError(f"nbgrader failed: {stock.failures}")
    start = stock.autograde()  # it finds nothing to do
    small = grade(adopted)[1]
    size = CLASS if own < 4 * QUICK else 4 * SMALL_CLASS
    shutil.rmtree(adopted.course.folder("submitted"))
    for stored in ("attempts", "results", "history", "inventory"):
        subprocess.run(["rm", "-rf", str(adopted.course.root / ".lingrade" / stored)], check=True)
    for number in range(size):
        hand_in(adopted, stock.copy.folder("release"), f"t{number}", kinds[number % len(kinds)])
    theirs = start + (whole - start) / SMALL_CLASS * size
    ratios.append((own, theirs / grade(adopted)[1], whole / small))
    return f"own code {own:.2f} s; {ratios[-1][1]:.1f} times for {size}, {ratios[-1][2]:.1f} for {SMALL_CLASS}"


def assignments(course: Path, python: str | None, only: list[str]) -> Iterator[Adopted]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, course.name)
        shutil.copytree(course, root, ignore=shutil.ignore_patterns("submitted", "autograded", "*.db"))
        for source in root.glob("**/*.ipynb") if only else ():
            if source.parent.parent.name != course.name and f"{course.name}/{source.parent.name}" not in only:
                source.unlink()
        try:
            outcome = adopt(root, python, lambda done, total: None)
        except UserError as error:
            return print(f"{course.name}: not adopted. {error}")
        for name, reason in outcome.left_out.items():
            print(f"{course.name}/{name}: not adopted. {reason}")
        with (root / "grading_config.py").open("a") as config:
            config.write(f"vars(CONFIG.nbgrader)['timeout'] = min(CONFIG.nbgrader.timeout, {MOST_SECONDS})\n")
        yield from filter(None, (each.adopted for each in open_course(root).assignments))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["scores", "speed"])
    parser.add_argument("courses", nargs="+", type=Path)
    parser.add_argument("--python")
    parser.add_argument("--only", nargs="*", default=[])
    options = parser.parse_args()
    totals, ratios = Counter[str](), list[tuple[float, float, float]]()
    for course in options.courses:
        for adopted in assignments(course.resolve(), options.python, options.only):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    rehearsed(adopted)
                    stock = Stock(adopted, Path(folder).resolve())
                    said = scores(adopted, stock, totals) if options.what == "scores" else speed(adopted, stock, ratios)
                except UserError as error:
                    said = f"not compared. {error}"
            print(f"{course.name}/{adopted}: {said}", flush=True)
    for what, number in sorted(totals.items()):
        print(f"{number:6} {what}")
    for title, group in (
        ("quick", [r for r in ratios if r[0] < QUICK]),
        ("others", [r for r in ratios if r[0] >= QUICK]),
    ):
        for column, size in ((1, "a class"), (2, f"{SMALL_CLASS} submissions")) if group else ():
            times = [each[column] for each in group]
            print(
                f"{len(group)} {title}, {size}: {min(times):.1f} to {max(times):.1f} times, median {median(times):.1f}"
            )


if __name__ == "__main__":
    main()
