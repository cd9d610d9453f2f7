"""Which tests read a file of the suite's own. Their inputs may be its hidden rows, under any seed."""

import os
import sys
from typing import Any

from lingrade.course import Assignment
from lingrade.records.suite_files import suite_files
from lingrade.suite.runner import Suite


class OwnFileWatch:
    """Make it before the suite is loaded. It stays for the rest of the process."""

    def __init__(self, assignment: Assignment) -> None:
        data = (path for path in suite_files(assignment) if path.suffix != ".py")
        # A test may reach them through a link in its working folder.
        self._files = tuple(str(path.relative_to(assignment.course.root)) for path in data)
        self._opened: set[str] = set()
        sys.addaudithook(self._note)

    def readers(self, suite: Suite) -> set[str]:
        """The exercises. All of them, if a file is read once and kept."""
        kept, readers = set(self._opened), set()
        for name in suite.oracles if kept else ():
            self._opened.clear()
            with suite.redrawn(1):
                suite.reference_calls(name)
            kept -= self._opened
            readers.update([name] if self._opened else [])
        return set(suite.oracles) if kept else readers

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            self._opened.update(filter(os.path.abspath(arguments[0]).endswith, self._files))
