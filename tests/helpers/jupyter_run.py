"""Running a notebook in a real kernel, as a student with no network does."""

import os
import socket

import nbformat
from nbclient import NotebookClient


def run_in_jupyter(draft, tmp_path):
    """What it printed, and how many figures it drew. Any download goes to a proxy of ours that refuses it."""
    notebook = nbformat.v4.to_notebook(draft.notebook)
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "https_proxy": proxy, "http_proxy": proxy}
        NotebookClient(notebook, timeout=300).execute(env={**environment, "OMP_NUM_THREADS": "1"}, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    figures = sum("image/png" in output.get("data", {}) for output in outputs)
    return "".join(output.get("text", "") for output in outputs), figures
