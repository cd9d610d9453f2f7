"""Time and memory of each command, for classes of several sizes, in one run.

docs/speed.md gives the method and the figures. Run it on an otherwise idle machine.
"""

import argparse
import compileall
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from classes import ENVIRONMENT, LINGRADE, as_saved, distinct_class, gradebook_scores, run, strict_course, verify
from distributed import Client

import lingrade
from lingrade.common.cores import usable_cores

NAME, EXAM = "hw1", "midterm"
STAGES = {
    "collect": ("collect", NAME, "download.zip"),
    "grade": ("grade", NAME),
    "grade, nothing changed": ("grade", NAME),
    "feedback": ("feedback", NAME),
    "export": ("export",),
    "report": ("report", NAME),
    "build the exam's papers": ("build", EXAM),
}
TO_FEEDBACK = ("collect", "grade", "feedback")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(folder: Path, *arguments: str, every: float = 0.5) -> Cost:
    """Memory is the peak, over samples, of all processes that we have started; pages that they share count once."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        command = [*LINGRADE, *arguments]
        process = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in psutil.Process().children(True)))
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(every)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    return Cost(time.perf_counter() - start, peak / 2**20)


@contextmanager
def cluster(folder: Path) -> Iterator[tuple[str, ...]]:
    """The options for a dask scheduler on this machine, whose one worker has a thread for each core."""
    file = folder / "scheduler.json"
    shared = [f"--scheduler-file={file}", "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    roles = {"scheduler": "--port=0", "worker": f"--nthreads={usable_cores()}"}
    commands = ([sys.executable, "-m", f"distributed.cli.dask_{role}", own, *shared] for role, own in roles.items())
    started = [subprocess.Popen(each, cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL) for each in commands]
    try:
        with Client(scheduler_file=str(file)) as client:
            client.wait_for_workers(1, timeout=60)
            address = client.scheduler.address
        yield "--scheduler", address
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait()


def measure(folder: Path, size: int, options: argparse.Namespace) -> dict[str, Cost]:
    plots_mb = options.plots_mb
    strict_course(folder)
    run(folder, (*LINGRADE, "build", NAME))
    students: list[str] = []
    plot = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "iVBORw0K" * (plots_mb << 17)}}
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as download:
        for student, notebook in distinct_class(NAME, size):
            if plots_mb and len(students) % 10 == 0:
                next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")["outputs"] = [plot]
            download.writestr(f"{student}.ipynb", as_saved(notebook))
            students.append(student)
    (folder / "roster.csv").write_text("\n".join(["id", *students]))
    cost_of(folder, "roster", "roster.csv")
    costs = {}
    for title, arguments in list(STAGES.items())[: list(STAGES).index(options.until) + 1]:
        with cluster(folder) if options.cluster and title == "grade" else nullcontext(()) as there:
            costs[title] = cost_of(folder, *arguments, *there)
    verify(NAME, gradebook_scores(folder), students)
    made = {"feedback": f"feedback/*/{NAME}/{NAME}.html", "build the exam's papers": f"papers/*/{EXAM}/{EXAM}.ipynb"}
    for title, pattern in made.items():
        if title in costs and len(list(folder.glob(pattern))) != size:
            sys.exit(f"Not everyone has a file {pattern}.")
    if "feedback" in costs:
        seconds, megabytes = zip(*(costs[title] for title in TO_FEEDBACK), strict=True)
        costs["download to feedback"] = Cost(sum(seconds), max(megabytes))
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=(300, 1000, 3000), help="of the classes")
    parser.add_argument("--plots-mb", type=int, default=0, help="of saved plots, in every tenth notebook")
    parser.add_argument("--cluster", action="store_true", help="grade through dask")
    parser.add_argument("--until", choices=list(STAGES)[1:], default=list(STAGES)[-1], help="the last stage to run")
    options = parser.parse_args()
    small, large = min(options.sizes), max(options.sizes)
    compileall.compile_dir(Path(lingrade.__file__).parent, quiet=1)
    costs = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            costs[size] = measure(Path(folder), size, options)
    heads = "".join(f"{f'{size}: s':>10}{'MB':>6}" for size in costs)
    print(f"{'':<26}{heads}  time per student, largest over smallest")
    for title in costs[small]:
        growth = costs[large][title].seconds / large / (costs[small][title].seconds / small)
        figures = "".join(f"{each[title].seconds:>10.1f}{each[title].megabytes:>6.0f}" for each in costs.values())
        print(f"{title:<26}{figures}{growth:>8.2f}")
    print(f"--help: {run(Path(), *[(*LINGRADE, '--help')] * 5) / 5:.2f} s")


if __name__ == "__main__":
    main()
