"""Time and memory of each command, for classes of several sizes, in one run.

docs/measurements.md gives the method and the figures. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from classes import ENVIRONMENT, LINGRADE, distinct_class, gradebook_scores, run, strict_course, verify

import lingrade

NAME, EXAM = "hw1", "midterm"
STAGES = {
    "collect": ("collect", NAME, "download.zip"),
    "grade": ("grade", NAME),
    "grade, nothing changed": ("grade", NAME),
    "feedback": ("feedback", NAME),
    "export": ("export",),
    "report": ("report", NAME),
}
PAPERS = {"build the exam's papers": ("build", EXAM)}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(folder: Path, *arguments: str, every: float = 0.5) -> Cost:
    """Memory is the peak, over samples, of all its processes together; pages that they share count once."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        command = [*LINGRADE, *arguments]
        process = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children(True)]))
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(every)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    return Cost(time.perf_counter() - start, peak / 2**20)


def measure(folder: Path, size: int, plots_mb: int) -> dict[str, Cost]:
    strict_course(folder)
    run(folder, (*LINGRADE, "build", NAME))
    students: list[str] = []
    plot = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "iVBORw0K" * (plots_mb << 17)}}
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as download:
        for student, notebook in distinct_class(NAME, size):
            if plots_mb and len(students) % 10 == 0:
                next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")["outputs"] = [plot]
            download.writestr(f"{student}.ipynb", json.dumps(notebook))
            students.append(student)
    (folder / "roster.csv").write_text("\n".join(["id", *students]))
    cost_of(folder, "roster", "roster.csv")
    stages = STAGES if plots_mb else STAGES | PAPERS  # plots have no bearing on papers
    costs = {title: cost_of(folder, *arguments) for title, arguments in stages.items()}
    verify(NAME, gradebook_scores(folder), students)
    page, paper = f"feedback/*/{NAME}/{NAME}.html", f"papers/*/{EXAM}/{EXAM}.ipynb"
    for pattern in [page] if plots_mb else [page, paper]:
        if len(list(folder.glob(pattern))) != size:
            sys.exit(f"Not everyone has a file {pattern}.")
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=(300, 1000, 3000), help="of the classes")
    parser.add_argument("--plots-mb", type=int, default=0, help="of saved plots, in every tenth notebook")
    options = parser.parse_args()
    small, large = min(options.sizes), max(options.sizes)
    compileall.compile_dir(Path(lingrade.__file__).parent, quiet=1)
    costs = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            costs[size] = measure(Path(folder), size, options.plots_mb)
    heads = "".join(f"{f'{size}: s':>10}{'MB':>6}" for size in costs)
    print(f"{'':<26}{heads}  time per student, largest over smallest")
    for title in costs[small]:
        growth = costs[large][title].seconds / large / (costs[small][title].seconds / small)
        figures = "".join(f"{each[title].seconds:>10.1f}{each[title].megabytes:>6.0f}" for each in costs.values())
        print(f"{title:<26}{figures}{growth:>8.2f}")
    print(f"--help: {run(Path(), *[(*LINGRADE, '--help')] * 5) / 5:.2f} s")


if __name__ == "__main__":
    main()
