"""The student's own modules and data files, whether handed in or written by a cell."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code import magics, newer
from lingrade.notebooks.code.parse import Broken, parse_cell
from lingrade.notebooks.code.statement import Statement


def runnable(files: Mapping[str, bytes], forbidden: Collection[str]) -> dict[str, bytes]:
    """Without any that would take a library's place, or lie outside the working folder."""
    reserved = {"numpy", "lingrade", *forbidden, *sys.stdlib_module_names}
    kept = {}
    for path, content in files.items():
        anywhere = PureWindowsPath(path)  # which takes either slash
        if anywhere.anchor or ".." in anywhere.parts or not anywhere.parts:
            continue
        if not path.endswith(".py"):
            kept[path] = content
        elif anywhere.parts[0].removesuffix(".py") not in reserved:
            kept[path] = _in_our_syntax(content)
    return kept


def _in_our_syntax(content: bytes) -> bytes:
    if not any(part.as_written for part in parse_cell(0, _text(content)) if not isinstance(part, Broken)):
        return content
    return newer.in_older_syntax(content.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


class Modules:
    def __init__(self, files: Mapping[str, bytes], cells: Sequence[Cell]) -> None:
        sources = {path: _text(content) for path, content in files.items() if path.endswith(".py")}
        for path, mode, text in filter(None, (magics.written_file(c.source) for c in cells if c.kind == "code")):
            if path.endswith(".py"):
                sources[path] = sources.get(path, "") * (mode == "a") + text
        self._statements = {
            PurePosixPath(path): [part for part in parse_cell(0, source) if isinstance(part, Statement)]
            for path, source in sources.items()
        }

    def seen_through(self, statement: Statement, exercises: frozenset[str]) -> Statement:
        """With what its imports of these modules bring about: their imports, and their calls of exercises."""
        if not self._statements or not (inner := list(self._reached(statement.imports, set()))):
            return statement
        starred = {name for s in inner for name in s.binds & exercises} if "*" in statement.binds else set()
        return replace(
            statement,
            binds=statement.binds | starred,
            reads=statement.reads | {name for s in inner for name in s.reads & exercises},
            # Libraries first: their compiled functions are to be watched before a module takes hold of them.
            imports=(*(m for s in inner for m in s.imports if not self._files_of(m)), *statement.imports),
        )

    def definition(self, name: str, importer: Statement) -> Statement | None:
        found = (s for s in self._reached(importer.imports, set()) if s.kind == "definition" and name in s.binds)
        return next(found, None)

    def _files_of(self, module: str) -> list[PurePosixPath]:
        """In any folder, since the notebook may add one to `sys.path`."""
        last = module.rpartition(".")[2]
        return [p for p in self._statements if last == (p.parent.name if p.stem == "__init__" else p.stem)]

    def _reached(self, modules: Iterable[str], seen: set[PurePosixPath]) -> Iterator[Statement]:
        for path in [path for module in modules for part in module.split(".") for path in self._files_of(part)]:
            if path not in seen:
                seen.add(path)
                for statement in reversed(self._statements[path]):
                    yield statement
                    relative = re.findall(r"\w+", statement.source) if "from ." in statement.source else []
                    yield from self._reached([*statement.imports, *relative], seen)
