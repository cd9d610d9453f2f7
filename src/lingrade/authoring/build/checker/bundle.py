"""Packing the students' check. Of lingrade and of a suite, it takes only the statements that the check reaches."""

import ast
import base64
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from lingrade.authoring.student_check import start
from lingrade.common.package import PACKAGE
from lingrade.errors import UserError
from lingrade.notebooks.code.modules import module_text
from lingrade.notebooks.code.parse import parse_cell
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox import codec

Files = dict[str, str]  # by path within the packed package
Name = tuple[str, str]  # a module, and a name in it

_CHECK = "lingrade.authoring.student_check"
_ROOTS = [(f"{_CHECK}.{module}", name) for module, name in (("kernel", "main"), ("script", "main"), ("fresh", "serve"))]
_OWN = re.compile(r"(?m)^(\s*from )(?:lingrade\b|(?=autograder\b|reference\b))\.?")
_ALL = "*"


def packed(files: Files) -> str:
    program = f"FILES = {dict(sorted(files.items()))!a}\n{module_text(Path(start.__file__).read_bytes())}"
    return base64.b64encode(zlib.compress(f"{program}\nstart(FILES, notebook)\n".encode())).decode()


def unpacked(text: str) -> Files:
    """Empty unless it is what `packed` gives."""
    try:
        return dict(ast.literal_eval(zlib.decompress(base64.b64decode(text)).decode().partition("\n")[0][8:]))
    except (ValueError, SyntaxError, TypeError, zlib.error):
        return {}


def with_sheet(files: Files, sheet: Mapping[str, object]) -> Files:
    return files | {start.SHEET: codec.as_text(sheet, separators=(",", ":"))}


@cache
def engine_files() -> Files:
    files = _Reach(PACKAGE.parent, ()).of([*_ROOTS, (f"{_CHECK}.examiner", "students_own")])
    # Without NumPy, all but the cases can still be checked.
    optional = "try:\n    import numpy as np\nexcept ImportError:\n    pass"
    return {path: re.sub(r"(?m)^import numpy as np$", optional, text) for path, text in files.items()}


def objection_files(root: Path, objections: Iterable[Name], exercises: Collection[str]) -> Files:
    """Where one calls the reference's answer to an exercise, it gets the student's own."""
    return _Reach(root, exercises, only="autograder").of(objections)


class _Reach:
    def __init__(self, root: Path, exercises: Collection[str], only: str = "lingrade") -> None:
        self._root, self._exercises, self._only = root, exercises, only
        self._kept: dict[str, dict[Statement, str]] = defaultdict(dict)

    def of(self, names: Iterable[Name]) -> Files:
        waiting = list(dict.fromkeys(names))
        for module, name in waiting:
            for statement in (each for each in self._statements(module) if name == _ALL or name in each.binds):
                if statement not in self._kept[module]:
                    code, reached = self._followed(module, statement)
                    self._kept[module][statement] = code
                    waiting += [each for each in reached if each not in waiting]
        files = {}
        for module, kept in self._kept.items():
            path = PurePosixPath(*module.removeprefix("lingrade.").split("."))
            in_order = [kept[each] for each in self._statements(module) if each in kept]
            code = _OWN.sub(rf"\1{start.PACKAGE}.", "\n".join(["from __future__ import annotations", *in_order]))
            files[f"{path}/__init__.py" if self._file(module).stem == "__init__" else f"{path}.py"] = f"{code}\n"
        packages = {parent for path in files for parent in PurePosixPath(path).parents}
        return {str(package / "__init__.py"): "" for package in packages} | files

    def _followed(self, module: str, statement: Statement) -> tuple[str, list[Name]]:
        """Its code, and the names that this needs."""
        (node,) = ast.parse(statement.source).body
        code, reads = statement.source, statement.reads
        if self._only != "lingrade" and isinstance(node, ast.FunctionDef):
            declares = [each for each in node.decorator_list if ast.unparse(each).startswith("objection(")]
            node.decorator_list = [each for each in node.decorator_list if each not in declares]
            code = ast.unparse(node)  # which leaves the comments out too
            reads = frozenset(read for each in _parsed(code) for read in each.reads)
        reached = [(module, read) for read in sorted(reads)]
        for source, name in self._imports(node):
            package = source.partition(".")[0]
            if package == self._only:
                is_module = self._file(f"{source}.{name}").is_file()
                reached.append((f"{source}.{name}", _ALL) if is_module else (source, name))
            elif package == "reference" and name in self._exercises and statement.kind == "import":
                code = f"from {_CHECK}.examiner import students_own\n{min(statement.binds)} = students_own({name!r})"
            elif package in {"reference", "lingrade", "pytest", ""}:
                raise UserError(
                    f"A public objection needs `{name}` from `{source}`, in {self._file(module)}, which students are "
                    "not to have. Work that out in its `given`, or make it not public."
                )
        return code, reached

    def _imports(self, node: ast.AST) -> Iterator[Name]:
        for each in ast.walk(node):
            if isinstance(each, ast.ImportFrom):
                yield from (("." * each.level + (each.module or ""), alias.name) for alias in each.names)
            elif isinstance(each, ast.Import):  # under no name that the packed package has
                own = (alias.name for alias in each.names if re.match(r"(autograder|reference|pytest)\b", alias.name))
                yield from (("reference", name) for name in own)

    def _file(self, module: str) -> Path:
        path = self._root.joinpath(
            *f"{_CHECK}.plain_config".split(".") if module == "lingrade.config" else module.split(".")
        )
        return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")

    def _statements(self, module: str) -> list[Statement]:
        return _parsed(module_text(self._file(module).read_bytes()))


def _parsed(code: str) -> list[Statement]:
    return [each for each in parse_cell(0, code) if isinstance(each, Statement) and each.binds]
