"""The engine's imports follow the way of a submission, as docs/architecture.md draws it."""

import subprocess
import sys

from kit import ROOT

from lingrade.records.suite_files import imported, with_imports

SOURCE = ROOT / "src"
# Each may use those on its own line and above.
STAGES = [
    "sandbox",
    "intake notebook",
    "suite result",
    "evidence exam gradebook handins",
    "grading grades collect",
    "feedback similarity",
    "report export gradescope formgrader check demo",
    "cli",
]
RANK = {stage: rank for rank, line in enumerate(STAGES) for stage in line.split()}


def stage_of(path):
    return path.relative_to(SOURCE / "lingrade").parts[0].removesuffix(".py")


def test_no_stage_reaches_a_later_one_however_indirectly():
    files = sorted((SOURCE / "lingrade").rglob("*.py"))
    assert set(RANK) <= set(map(stage_of, files))
    for stage, rank in RANK.items():
        reached = with_imports(SOURCE, [path for path in files if stage_of(path) == stage])
        assert {stage_of(path) for path in reached if RANK.get(stage_of(path), 0) > rank} == set(), stage


def test_the_engine_imports_nothing_of_a_course():
    packages = {name.partition(".")[0] for path in SOURCE.rglob("*.py") for name in imported(SOURCE, path)}
    assert "numpy" in packages
    assert packages.isdisjoint({"reference", "autograder", "sklearn"})


def test_help_imports_no_heavy_library():
    said = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lingrade", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in said.stderr.splitlines()}
    assert "typer" in loaded
    assert loaded.isdisjoint({"numpy", "pydantic", "nbformat", "nbgrader", "pytest"})
