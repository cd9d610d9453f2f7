"""The Python that runs adopted notebooks: lingrade's own, or that of an environment which the course names."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lingrade.errors import UserError

_OLDEST = (3, 10)
_ASKING = (
    "import importlib.util, json, sys; "
    "print(json.dumps([sys.version_info[:2], sys.path[1:], bool(importlib.util.find_spec('IPython'))]))"
)


@dataclass(frozen=True)
class Interpreter:
    executable: str
    version: tuple[int, ...]
    path: list[str]

    def packages(self) -> list[str]:
        """Each with its version, as its folder is named. It is quicker than reading their metadata."""
        names = (name for folder in self.path if os.path.isdir(folder) for name in os.listdir(folder))
        return sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))


def interpreter(named: str) -> Interpreter:
    """`named` is an environment's folder or its program; or empty, for lingrade's own."""
    return _ask(named) if named else Interpreter(sys.executable, sys.version_info[:2], [*filter(None, sys.path)])


@cache
def _ask(named: str) -> Interpreter:
    # Not resolved: a virtual environment's program is a link out of it.
    places = [Path(named, inside) for inside in ("", "bin/python", "Scripts/python.exe", "python.exe")]
    executable = str(next(filter(Path.is_file, places), ""))
    try:
        ran = subprocess.run([executable, "-c", _ASKING], capture_output=True, cwd="/", timeout=60, check=True)
        version, path, has_ipython = json.loads(ran.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        raise UserError(f"{named} is neither a Python environment nor its `python`. Name one that is.") from None
    if tuple(version) < _OLDEST:
        raise UserError(f"{named} has Python {version[0]}.{version[1]}. The sandbox needs 3.10 or later.")
    if not has_ipython:
        raise UserError(f"{named} cannot run notebooks. Install ipykernel there: {executable} -m pip install ipykernel")
    return Interpreter(executable, tuple(version), path)
