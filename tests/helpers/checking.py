"""Running the students' check as they do: validate.py in a terminal, and the last cell in a real kernel."""

import re
import subprocess
import sys

from kit import ENVIRONMENT
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

ALL_WELL = "All is in order"


def warnings_in(printed):
    """Each with the lines under it."""
    found = [" ".join(each.split()) for each in re.findall(r"(?m)^- (.*(?:\n  .*)*)", printed)]
    assert (ALL_WELL in printed) != bool(found), printed
    return found


def validate(folder, *arguments, script="validate.py", python=(sys.executable,)):
    # Students have no lingrade, and perhaps a terminal without β.
    for package in ("lingrade", "pydantic"):
        (folder / f"{package}.py").write_text("raise ImportError")
    environment = {**ENVIRONMENT, "PYTHONPATH": str(folder), "PYTHONIOENCODING": "ascii"}
    command = [*python, script, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200)
    assert done.stderr == ""
    return done


def code_of(draft, *left_out):
    """Its code cells, but for those with these ids."""
    cells = [cell for cell in draft.notebook["cells"] if cell["cell_type"] == "code" and cell["id"] not in left_out]
    return ["".join(cell["source"]) for cell in cells]


def in_kernel(folder, cells):
    """What each cell prints, when a student runs them in this order. An error stops nothing, and is its last line."""
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    environment = {name: value for name, value in ENVIRONMENT.items() if name != "JPY_SESSION_NAME"}
    NotebookClient(notebook, timeout=200, allow_errors=True).execute(env=environment, cwd=folder)
    return ["".join(output.get("text", output.get("ename", "")) for output in cell.outputs) for cell in notebook.cells]
