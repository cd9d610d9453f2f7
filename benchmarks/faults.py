"""Kills, a full disk and a locked gradebook: after a rerun, a course must equal one that was never disturbed.

python benchmarks/faults.py [--kills 100] [--seed N]
"""

import argparse
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from disturbed import Fault, Outcome, contents, left_behind, run

from lingrade.authoring.draft import Draft
from lingrade.records.course import open_course

STORED = Path(__file__).resolve().parents[1] / "tests" / "stored" / "faults.zip"  # for its small homework, `words`
KILLED = ["first collect", "first grade", "second collect", "second grade", "regrade"]
_GRADE = ["grade", "words", "--workers", "1"]
_PAGE = 4096
_MATERIAL = (
    *(f"{stage}/words/" for stage in ("source", "release", "solutions", "autograder")),
    *("reference/text.py", ".lingrade/secret"),
)
_CONFIG = """
from lingrade.config import *

WORDS = Assignment(
    title="Counting words",
    reference="text",
    exercises={"word_counts": Exercise(points=4)},
    written={"why_lower_case": Written(points=1)},
)
CONFIG = Config(title="Text", preload=(), assignments={"words": WORDS})
"""


@dataclass(frozen=True)
class Step:
    arguments: list[str]
    before: Path
    undisturbed: Outcome
    after: dict[str, object]


class Term:
    """A small class's term, run once undisturbed. Each step can then be tried again with a fault."""

    def __init__(self, folder: Path) -> None:
        self.steps: dict[str, Step] = {}
        self._folder, self._live = folder, folder / "undisturbed"
        course = self._live / "course"
        with zipfile.ZipFile(STORED) as stored:
            stored.extractall(course, [name for name in stored.namelist() if name.startswith(_MATERIAL)])
        (self._live / "tmp").mkdir()
        (course / "reference/__init__.py").touch()  # or this repository's own would be found first, under pytest
        (course / "grading_config.py").write_text(_CONFIG)
        notebook = (
            Draft(open_course(course).assignment("words")).solved().write("why_lower_case", "One word.").content()
        )
        wrong, reworded = notebook.replace(b".lower()", b""), notebook.replace(b"One word.", b"They are one word.")

        first = {"ada_101_7001": notebook, "bo_102_7002": wrong, "cy_103_7003": notebook, "di_104_7004": b"%PDF-1.7"}
        self._step("first collect", ["collect", "words", self._download("first", first)])
        self._step("first grade", _GRADE)
        with closing(sqlite3.connect(course / "gradebook.db")) as database, database:
            database.execute("UPDATE grade SET manual_score = 0.5, needs_manual_grade = 0 WHERE auto_score IS NULL")
            database.execute("UPDATE comment SET manual_comment = 'Say more.'")
        _require(run(self._live, ["override", "words", "101", "total", "4.75", "--reason", "An appeal."]))
        second = {"ada_101_7001": notebook, "bo_102_7005": notebook, "cy_103_7006": reworded, "eli_105_7007": wrong}
        self._step("second collect", ["collect", "words", self._download("second", second)])
        self._step("second grade", _GRADE)
        _edit(course / "autograder/words/test_word_counts.py", '" ".join', '", ".join')
        _edit(course / "reference/text.py", ".lower()", '.lower().replace(",", "")')
        self._step("regrade", [*_GRADE, "--never-lower"])
        self._step("feedback", ["feedback", "words"])
        self._step("export", ["export"])

    def _download(self, name: str, files: dict[str, bytes]) -> str:
        with zipfile.ZipFile(path := self._folder / f"{name}.zip", "w") as download:
            for sender, content in files.items():
                download.writestr(f"{sender}_words.ipynb", content)
        return str(path)

    def _step(self, name: str, arguments: list[str]) -> None:
        before = shutil.copytree(self._live, self._folder / name)
        self.steps[name] = Step(arguments, before, _require(run(self._live, arguments)), contents(self._live))

    def kill(self, name: str, fault: Fault) -> tuple[bool, list[str]]:
        """Whether the kill landed, and what is wrong afterwards."""
        step = self.steps[name]
        with self._copy(step, self._folder) as folder:
            outcome = run(folder, step.arguments, fault)
            return outcome.landed, [f"{name}, {fault}: {wrong}" for wrong in _after_rerun(folder, step)]

    def fill(self, name: str, room: int, tmpfs: Path | None = None) -> tuple[bool, list[str]]:
        """Whether the command ran out of `room` bytes: on the tmpfs, or else in any one file."""
        step = self.steps[name]
        with self._copy(step, tmpfs or self._folder) as folder:
            (folder / "ballast").write_bytes(bytes(max(0, shutil.disk_usage(tmpfs).free - room) if tmpfs else 0))
            outcome = run(folder, step.arguments, None if tmpfs else Fault(file_bytes=room))
            (folder / "ballast").unlink()
            causes = ["No space left", "disk is full"] if tmpfs else ["File too large", "disk I/O error"]
            found = [*_unclear(outcome, causes), *_after_rerun(folder, step)]
            return outcome.code != 0, [f"{name}, {room} bytes of room: {wrong}" for wrong in found]

    def lock(self, name: str, how: str, seconds: float | None, patience: int | None = None) -> list[str]:
        """Holds a transaction on the gradebook for so long, or until the command gives up."""
        step = self.steps[name]
        with self._copy(step, self._folder) as folder:
            holder = sqlite3.connect(folder / "course/gradebook.db", check_same_thread=False)
            holder.execute(f"BEGIN {how}")
            release = threading.Timer(seconds or 3600, holder.close)
            release.start()
            outcome = run(folder, step.arguments, Fault(patience=patience))
            release.cancel()
            holder.close()
            found = [*_unclear(outcome, ["database is locked"]), *_after_rerun(folder, step)]
            found += [f"exit {outcome.code}: {outcome.said}"] if outcome.code != (0 if seconds else 1) else []
            return [f"{name}, BEGIN {how}: {wrong}" for wrong in found]

    @contextmanager
    def _copy(self, step: Step, parent: Path) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            yield shutil.copytree(step.before, Path(folder), dirs_exist_ok=True)


def _edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def _require(outcome: Outcome) -> Outcome:
    if outcome.code != 0:
        raise RuntimeError(outcome.said)
    return outcome


def _unclear(outcome: Outcome, causes: list[str]) -> list[str]:
    named = any(cause in " ".join(outcome.said.split()) for cause in causes)
    return [f"unclear: {outcome.said}"] if "Traceback" in outcome.said or (outcome.code != 0 and not named) else []


def _after_rerun(folder: Path, step: Step) -> list[str]:
    if (rerun := run(folder, step.arguments)).code != 0:
        return [f"the rerun failed: {rerun.said}"]
    now = contents(folder)
    differing = sorted(name for name in {*now, *step.after} if now.get(name) != step.after.get(name))
    return [
        *(f"{name} is {now.get(name)!r:.1500}, not {step.after.get(name)!r:.1500}" for name in differing),
        *(f"left behind: {each}" for each in left_behind(folder)),
    ]


@contextmanager
def _tmpfs(folder: Path) -> Iterator[Path | None]:
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], capture_output=True).returncode:
        yield None
        return
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def _some_kill(step: Step, chance: random.Random) -> Fault:
    """Two in three kills of the main process come within 3 ms of a write."""
    victim = chance.choice(["main", "group", "worker"] if "grade" in step.arguments else ["main", "group"])
    if victim == "worker" or chance.random() < 1 / 3:
        return Fault(victim, delay=chance.uniform(0, step.undisturbed.seconds))
    return Fault(victim, chance.randint(1, step.undisturbed.writes), max(0, chance.uniform(-0.002, 0.003)))


def _trials(term: Term, kills: int, chance: random.Random, tmpfs: Path | None) -> Iterator[tuple[str, bool, list[str]]]:
    for name in ("first collect", "second collect", "first grade", "regrade", "feedback", "export"):
        for pages in (0, chance.randint(1, 4), chance.randint(5, 20)):
            room = pages * (_PAGE if tmpfs else 200)
            yield f"full disk ({'tmpfs' if tmpfs else 'RLIMIT_FSIZE'}), {name}", *term.fill(name, room, tmpfs)
    for number in range(kills):
        name = KILLED[number % len(KILLED)]
        yield f"kill, {name}", *term.kill(name, _some_kill(term.steps[name], chance))
    for name, how in (("regrade", "IMMEDIATE"), ("feedback", "EXCLUSIVE"), ("export", "EXCLUSIVE")):
        yield "gradebook locked for 10 s", True, term.lock(name, how, 10)
    yield "gradebook locked for good", True, term.lock("regrade", "IMMEDIATE", None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tried, landed, failed = Counter[str](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, _tmpfs(Path(folder) / "small") as tmpfs:
        for kind, struck, wrong in _trials(Term(Path(folder)), options.kills, random.Random(options.seed), tmpfs):
            tried[kind] += 1
            landed[kind] += struck
            failed[kind] += bool(wrong)
            print("\n".join(wrong) or f"{kind}: ok", file=sys.stderr)
    print(f"{'':42}tried landed failed")
    for kind in tried:
        print(f"{kind:42}{tried[kind]:5}{landed[kind]:7}{failed[kind]:7}")
    sys.exit(failed.total() > 0)


if __name__ == "__main__":
    main()
