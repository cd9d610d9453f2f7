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
    """The files to give the sandbox: none that would take a library's place, or lie outside the working folder."""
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
    if not any(part.as_written for part in parse_cell(0, module_text(content)) if not isinstance(part, Broken)):
        return content
    return newer.in_older_syntax(content.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")


def module_text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


class Modules:
    def __init__(self, files: Mapping[str, bytes], cells: Sequence[Cell]) -> None:
        sources = {path: module_text(content) for path, content in files.items() if path.endswith(".py")}
        written = (magics.written_file(cell.source) for cell in cells if cell.kind == "code")
        for path, mode, text in filter(None, written):
            if path.endswith(".py"):
                sources[path] = sources.get(path, "") + text if mode == "a" else text
        self._statements = {
            PurePosixPath(path): [part for part in parse_cell(0, source) if isinstance(part, Statement)]
            for path, source in sources.items()
        }

    def seen_through(self, statement: Statement, exercises: frozenset[str]) -> Statement:
        """The statement with what its imports of these modules bring about: their imports and calls of exercises."""
        inner = list(self._reached(statement.imports, set())) if self._statements else []
        if not inner:
            return statement
        binds = {name for each in inner for name in each.binds & exercises} if "*" in statement.binds else set()
        reads = {name for each in inner for name in each.reads & exercises}
        libraries = [module for each in inner for module in each.imports if not self._files_of(module)]
        # Libraries first: their compiled functions are to be watched before a module takes hold of them.
        imports = (*libraries, *statement.imports)
        return replace(statement, binds=statement.binds | binds, reads=statement.reads | reads, imports=imports)

    def definition(self, name: str, importer: Statement) -> Statement | None:
        reached = self._reached(importer.imports, set())
        return next((each for each in reached if each.kind == "definition" and name in each.binds), None)

    def definitions(self, importer: Statement) -> list[Statement]:
        return [each for each in self._reached(importer.imports, set()) if each.kind == "definition"]

    def _files_of(self, module: str) -> list[PurePosixPath]:
        """In any folder, since the notebook may add one to `sys.path`."""
        names = {path: path.parent.name if path.stem == "__init__" else path.stem for path in self._statements}
        return [path for path, name in names.items() if name == module.rpartition(".")[2]]

    def _reached(self, modules: Iterable[str], seen: set[PurePosixPath]) -> Iterator[Statement]:
        for path in [path for module in modules for part in module.split(".") for path in self._files_of(part)]:
            if path not in seen:
                seen.add(path)
                for statement in reversed(self._statements[path]):
                    yield statement
                    relative = re.findall(r"\w+", statement.source) if "from ." in statement.source else []
                    yield from self._reached([*statement.imports, *relative], seen)
