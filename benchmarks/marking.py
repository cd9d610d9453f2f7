"""How long a marker waits for the next answer, in Chromium, for a small and a large class in one run.

The page is timed from a key's press to the frame after the next answer is drawn, while marks are being saved.
docs/measurements.md gives the method and the figures. Run it on an otherwise idle machine.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from classes import ENVIRONMENT, LINGRADE, TEMPLATE, distinct_class, run, strict_course
from playwright.sync_api import Browser, sync_playwright

from lingrade.notebooks.master import nbgrader_marks
from lingrade.records.course import open_course
from lingrade.reports.grades.reader import read_grades

NAME, QUESTION = "hw1", "duplicate_column"
PRESSES, SECONDS_A_PRESS = 80, 0.4  # faster than anyone reads
_TIMING = """() => {
    window.waits = [];
    const shown = () => document.querySelector("[data-answer]")?.dataset.answer;
    addEventListener("keydown", (event) => {
        const before = shown();
        const look = () => shown() && shown() !== before
            ? setTimeout(() => waits.push(performance.now() - event.timeStamp))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, true);
}"""


def graded_class(folder: Path, size: int) -> None:
    """Each answer is 80 words and three formulas, drawn at random from the model answer, so no two are the same."""
    assignment = strict_course(folder).assignment(NAME)
    master = json.loads(TEMPLATE.assignment(NAME).notebook("source").read_bytes())["cells"]
    models = {nbgrader_marks(cell).get("grade_id"): "".join(cell["source"]) for cell in master}
    for number, (student, notebook) in enumerate(distinct_class(NAME, size)):
        chance = random.Random(number)
        for cell in notebook["cells"]:
            part = nbgrader_marks(cell).get("grade_id")
            if part in assignment.written:
                words = chance.choices([word for word in models[part].split() if word.isalpha()], k=80)
                words += [rf"$A^\top A + {chance.random():.4f} I$" for _ in range(3)]
                cell["source"] = " ".join(chance.sample(words, len(words)))
        assignment.student_folder("submitted", student).mkdir(parents=True)
        (assignment.student_folder("submitted", student) / f"{NAME}.ipynb").write_text(json.dumps(notebook))
    run(folder, (*LINGRADE, "grade", NAME))


def mark(browser: Browser, address: str, folder: Path) -> dict[str, float]:
    with browser.new_context(viewport={"width": 1400, "height": 850}) as context:
        context.add_init_script("localStorage.setItem('lingrade marker', '\"Ann\"')")
        page, start = context.new_page(), time.perf_counter()
        page.goto(address)
        page.wait_for_selector(".list")
        page.keyboard.press("Enter")
        page.wait_for_selector("[data-answer]")
        opening = time.perf_counter() - start
        page.evaluate(_TIMING)
        for number in range(PRESSES):
            page.keyboard.press("f0s"[number % 3])
            page.wait_for_function("(count) => waits.length > count", arg=number)
            page.wait_for_timeout(SECONDS_A_PRESS * 1000)
        waits = sorted(page.evaluate("() => waits"))
        if address.startswith("file:"):
            with page.expect_download() as download:
                page.keyboard.press(".")
            download.value.save_as(folder / "marks.json")
        else:
            page.wait_for_selector("#state >> text=All saved")
    figures = {"median ms": statistics.median(waits), "95th percentile ms": waits[int(0.95 * len(waits))]}
    return figures | {"slowest ms": waits[-1], "seconds to the first answer": opening}


def marked(folder: Path) -> int:
    grades = read_grades(open_course(folder).assignment(NAME)).values()
    return sum(grade.parts[QUESTION].source == "mark" for grade in grades)


def measure(browser: Browser, folder: Path, size: int) -> dict[str, float]:
    graded_class(folder, size)
    command = [*LINGRADE, "mark", NAME, "--no-browser"]
    split = run(folder, (*LINGRADE, "mark", NAME, "--split", "ann,raj"))
    pack = folder / f"exports/{NAME}-marking-ann.html"
    offline = mark(browser, pack.as_uri(), folder)
    merge = run(folder, (*LINGRADE, "mark", NAME, "--merge", "marks.json"))
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, text=True, **streams) as server:  # type: ignore[call-overload]
        try:
            served = mark(browser, server.stdout.readline().strip(), folder)
        finally:
            server.terminate()
    if marked(folder) != 2 * PRESSES:
        raise SystemExit(f"{marked(folder)} answers have a mark, not {2 * PRESSES}.")
    return {
        **{f"server, {title}": figure for title, figure in served.items()},
        **{f"pack, {title}": figure for title, figure in offline.items()},
        "pack, MB": pack.stat().st_size / 1e6,
        "seconds to split": split,
        "seconds to merge": merge,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 1000], help=f"each over {2 * PRESSES}")
    sizes = parser.parse_args().sizes
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        columns = [measure(browser, Path(folder, str(size)), size) for size in sizes]
    print(f"{'Students':40}" + "".join(f"{size:>10}" for size in sizes) + "     ratio")
    for title in columns[0]:
        figures = [column[title] for column in columns]
        print(f"{title:40}" + "".join(f"{each:10.1f}" for each in (*figures, figures[-1] / figures[0])))


if __name__ == "__main__":
    main()
