"""Putting a build's files in place, beside people's own.

release/ and solutions/ travel through git and `lingrade init`, and .lingrade/ does not. So a list of what was built
travels with them, in solutions/.built/.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from lingrade.common.files import files_under, write_if_changed
from lingrade.course import Assignment
from lingrade.notebooks.material import VALIDATOR
from lingrade.records.own_files import OwnFiles

LISTS = Path("solutions/.built")


class BuiltFiles:
    """One assignment's files in release/ and solutions/. `wanted` has what each file should hold."""

    def __init__(self, assignment: Assignment, wanted: Mapping[Path, bytes]) -> None:
        self._assignment, self._wanted = assignment, wanted
        self._list = assignment.course.root / LISTS / f"{assignment}.json"
        try:
            self._listed = dict(json.loads(self._list.read_bytes())["files"])
        except (OSError, ValueError, KeyError, TypeError):
            self._listed = {}
        self._files = OwnFiles(assignment.course, proves=self._is_as_listed)
        present = [*files_under(assignment.folder("release")), *files_under(assignment.folder("solutions"))]
        self._others = [path for path in present if path not in wanted]

    def changes(self, source_has_changed: bool = False) -> list[Path]:
        """The files to write, and then those to remove."""
        differing = [p for p, new in self._wanted.items() if not p.is_file() or _digest_of(p) != _digest(p, new)]
        return [*differing, *(path for path in self._others if self._is_left_over(path, source_has_changed))]

    def theirs(self) -> list[Path]:
        """People's own files that remain after `update`."""
        return [path for path in self._others if path.exists()]

    def update(self, source_has_changed: bool = False) -> list[Path]:
        """Hold the lock. Returns the files that changed."""
        changes, release = self.changes(source_has_changed), self._assignment.notebook("release")
        with self._files:
            for path in changes:
                if path in self._wanted:
                    self._files.write(path, self._wanted[path])
                else:
                    self._files.remove(path)
            # Jupyter's copy of the earlier handout would go out with the folder.
            checkpoint = release.parent / ".ipynb_checkpoints" / f"{self._assignment}-checkpoint.ipynb"
            if release in changes and checkpoint.exists():
                self._files.remove(checkpoint)
        listed = {self._key(path): _digest(path, content) for path, content in self._wanted.items()}
        if listed != self._listed:
            text = json.dumps({"format": 1, "files": listed}, indent=1, sort_keys=True)
            write_if_changed(self._list, f"{text}\n".encode())
        return changes

    def _is_left_over(self, path: Path, source_has_changed: bool) -> bool:
        """Whether an earlier build made it. Its source may have held what students must not see."""
        if self._key(path) in self._listed or self._files.once_wrote(path):
            return True
        if self._listed:
            return False
        # Without a list, go by how a build copies each file of source/ into both folders.
        within = self._key(path).split("/", 2)[2]
        source, *copies = (self._assignment.folder(stage) / within for stage in ("source", "release", "solutions"))
        return all(copy.is_file() for copy in copies) and (source.is_file() or source_has_changed)

    def _is_as_listed(self, path: Path) -> bool:
        return self._listed.get(self._key(path)) == _digest_of(path)

    def _key(self, path: Path) -> str:
        return path.relative_to(self._assignment.course.root).as_posix()


def _digest_of(path: Path) -> str:
    return _digest(path, path.read_bytes())


def _digest(path: Path, content: bytes) -> str:
    """Git may have changed line endings."""
    is_generated = path.suffix == ".ipynb" or path.name == VALIDATOR
    return hashlib.sha256(b"\n".join(content.splitlines()) if is_generated else content).hexdigest()
