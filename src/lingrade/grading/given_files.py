"""The assignment's data files and modules, wherever a student has put them on their own machine."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

from lingrade.sandbox.script import Version

# In quotes, a path that starts outside the notebook's folder.
_ELSEWHERE = re.compile(r"""(?<=["'])(?:[/~]|\.\.|[A-Za-z]:)[^"'\n{}]*[/\\]([^"'\n/\\]+)(?=["'])""")


class GivenFiles:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        names = Counter(PurePosixPath(path).name for path in files)
        self._paths = {name: path for path in files if names[name := PurePosixPath(path).name] == 1}

    def on(self, data: Version) -> dict[str, bytes]:
        return {**self._files, **dict(data)}

    def version_of(self, content: bytes, data: Version) -> bytes:
        """A file of the student's. A copy of a data file, under any name, changes with it."""
        copied = (hidden for path, hidden in data if self._files.get(path, b"").split() == content.split())
        return next(copied, content)

    def found_here(self, source: str) -> str:
        """With "bikes.csv" for the likes of "/content/bikes.csv"."""

        def here(found: re.Match[str]) -> str:
            path = self._paths.get(found[1])
            return path if path and found[0] != f"/{path}" else found[0]  # which may be the end of a longer one

        return _ELSEWHERE.sub(here, source) if self._paths else source
