"""Running the solutions in a Jupyter kernel, for their outputs and to learn which files they make."""

import copy
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from lingrade.common.files import files_under
from lingrade.common.text import printable
from lingrade.errors import UserError
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.completion import ADDED
from lingrade.notebooks.mentions import is_saved

_CELL_SECONDS = 600


def run_solutions(notebook: NotebookNode, files: Path, source: Path, first_answer: int) -> list[str]:
    """Fills in the outputs. Returns those of the `files` that it makes itself, from the cell `first_answer` on.

    They are there because the instructor has run the master, and they hold its results.
    """

    def run(cells: NotebookNode, without: list[str]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(files, folder, dirs_exist_ok=True)
            for name in without:
                Path(folder, name).unlink()
            return _execute(cells, Path(folder), source, first_answer)

    def runs_without(names: list[str]) -> bool:
        try:
            run(copy.deepcopy(notebook), names)
        except UserError:
            return False
        return True

    metadata = copy.deepcopy(notebook.metadata)  # the kernel would add its own version
    written = [name for name in run(notebook, []) if (files / name).exists()]
    notebook.metadata = metadata
    # It may save a file only if that is not there yet.
    code = "\n".join(cell.source for cell in notebook.cells[first_answer:] if cell.cell_type == "code")
    present = (path.relative_to(files) for path in files_under(files))
    written = sorted({*written, *(path.as_posix() for path in present if is_saved(code, path))})
    # A file may be read first, as a database is.
    return written if not written or runs_without(written) else [name for name in written if runs_without([name])]


class _ThisPython(KernelSpecManager):
    """Whatever kernel the notebook names, use the Python that grades."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=ERROR"]
        return KernelSpec(argv=command, language="python")


def _execute(notebook: NotebookNode, folder: Path, source: Path, first_answer: int) -> list[str]:
    """Returns the files that were there above the first answer, and have been written since."""

    def stamps() -> dict[str, int]:
        return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files_under(folder)}

    def on_cell_start(cell: NotebookNode, cell_index: int) -> None:
        reached.append(cell_index + 1 - added_before(cell_index))
        if cell_index == first_answer:
            before.update(stamps())

    def added_before(index: int) -> int:
        """Errors count cells as the master does."""
        return sum(cell.get("id", "").startswith(ADDED) for cell in notebook.cells[: index + 1])

    reached = [0]
    before: dict[str, int] = {}
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_spec_manager=_ThisPython()),
        timeout=_CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
        on_cell_start=on_cell_start,
    )
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    try:
        # Notebooks skip their downloads when they see this, so a build is the same with and without a network.
        client.execute(env={**environment, "LINGRADE_OFFLINE": "1"}, cleanup_kc=True)
    except CellExecutionError as error:
        where = f"cell {reached[-1]}{_line_in(read_cells(source.read_bytes())[reached[-1] - 1].source, error)}"
        raise UserError(f"{source}, {where}: {error.ename}: {printable(error.evalue)}") from None
    except (CellTimeoutError, DeadKernelError):
        raise UserError(f"{source}, cell {reached[-1]}: it crashed or ran for over {_CELL_SECONDS} s.") from None
    return [name for name, stamp in stamps().items() if before.get(name, stamp) != stamp]


def _line_in(cell: str, error: CellExecutionError) -> str:
    """Found by its text, since the cell that ran has lost its markers."""
    pointed_at = re.search(r"(?m)^-+> *\d+ (.*)", re.sub(r"\x1b\[[\d;]*m", "", error.traceback))
    lines = [line.strip() for line in cell.split("\n")]
    return f", line {lines.index(pointed_at[1].strip()) + 1}" if pointed_at and pointed_at[1].strip() in lines else ""
