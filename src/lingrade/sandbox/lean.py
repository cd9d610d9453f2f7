"""A child with only NumPy and Python's own modules, which is all that most notebooks need.

It forks faster than one with the preloaded libraries, and its calls need no tracer to notice a forbidden package.
At the first import of anything else it exits, and the notebook is loaded again in a full child.
"""

import os
import sys
from collections.abc import Collection
from importlib.machinery import PathFinder
from typing import Any

from lingrade.sandbox.settings import NEEDS_LIBRARIES

PACKAGES = frozenset({"numpy", *sys.stdlib_module_names})
# NumPy imports these parts on first use, which every child would pay for anew.
USUAL_MODULES = (
    *("numpy.fft", "numpy.ma", "numpy.polynomial", "numpy.testing"),
    *("copy", "heapq", "statistics", "string", "concurrent.futures", "importlib.metadata"),
)
_exit = os._exit


def is_installed(module: str) -> bool:
    """As far as its files tell, without importing it."""
    folders = sys.path
    for part in module.split("."):
        spec = PathFinder.find_spec(part, folders)
        if not spec:
            return False
        folders = list(spec.submodule_search_locations or ())
    return True


def leave_on_other_imports(forbidden: Collection[str]) -> None:
    allowed = PACKAGES.difference(forbidden)

    def vet(module: str) -> None:
        if module.partition(".")[0] not in allowed:
            _exit(NEEDS_LIBRARIES)

    class Finder:
        @staticmethod
        def find_spec(module: str, *_: object) -> None:
            vet(module)

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "import":
            vet(details[0])

    # The finder sees `importlib.import_module` too. The audit hook does not, but it cannot be removed.
    sys.meta_path.insert(0, Finder())
    sys.addaudithook(audit)
