"""The package as a whole. Its layers are held by import-linter: see pyproject.toml."""

import subprocess
import sys

from kit import ROOT

from lingrade.common.package import PACKAGE, TEMPLATE


def test_the_package_knows_where_it_and_its_template_lie():
    assert (PACKAGE, TEMPLATE) == (ROOT / "src/lingrade", ROOT)


def test_help_imports_no_heavy_library():
    said = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lingrade", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in said.stderr.splitlines()}
    assert "typer" in loaded
    assert loaded.isdisjoint({"numpy", "pydantic", "nbformat", "nbgrader", "pytest"})
