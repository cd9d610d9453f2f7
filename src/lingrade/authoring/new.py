"""`lingrade new`: a working assignment to edit, copied from starter/."""

import ast
import re
import textwrap
from importlib.util import decode_source
from pathlib import Path

from lingrade.common.files import files_under, write_if_changed
from lingrade.common.package import PACKAGE
from lingrade.course import CONFIG_FILE, Course
from lingrade.errors import UserError
from lingrade.records.course import locked

_STARTER = PACKAGE / "authoring" / "starter"
_TYPES = ("Assignment", "Exercise", "Tolerance", "Written")


def starter_course(name: str) -> dict[Path, bytes]:
    """The files of a course that has only this assignment."""
    entry = textwrap.indent(_entry(name), " " * 8)
    imports = f"from lingrade.config import {', '.join(sorted([*_TYPES, 'Config']))}"
    config = f'{imports}\n\nCONFIG = Config(\n    title="My course",\n    assignments={{\n{entry}\n    }},\n)\n'
    return {**_files(name), Path(CONFIG_FILE): config.encode()}


def new_assignment(course: Course, name: str) -> list[Path]:
    """Returns the files that it wrote."""
    files = {course.root / path: content for path, content in _files(name).items()}
    with locked(course):
        taken = [other for other in course.config.assignments if other.casefold() == name.casefold()]
        taken += [f"{stage}/{name}" for stage in ("source", "autograder") if files_under(course.root / stage / name)]
        if taken:
            raise UserError(f"There is already {taken[0]} in this course. Choose another name.")
        config = course.root / CONFIG_FILE
        files[config.resolve()] = _with_settings(config.read_bytes(), name)  # last, as it refers to the others
        for path, content in files.items():
            write_if_changed(path, content)
    return list(files)


def _files(name: str) -> dict[Path, bytes]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        raise UserError(f"{name!r} cannot name an assignment. Use letters, digits, - and _.")
    return {
        Path(stage, name, path.name.replace("notebook", name)): path.read_bytes()
        for stage in ("source", "autograder")
        for path in files_under(_STARTER / stage)
    }


def _entry(name: str) -> str:
    return f'"{name}": {(_STARTER / "settings.txt").read_text("utf-8").strip()},'


def _with_settings(content: bytes, name: str) -> bytes:
    """The configuration with one more entry in `assignments`, and all else as it was."""
    source = decode_source(content)
    tree, lines = ast.parse(source), source.encode().splitlines(keepends=True)  # the parser counts bytes
    settings = _entry(name)
    tables = [node.value for node in ast.walk(tree) if isinstance(node, ast.keyword) and node.arg == "assignments"]
    if len(tables) == 1 and isinstance(tables[0], ast.Dict) and tables[0].values:
        last = tables[0].values[-1]
        row, column = (last.end_lineno or 1) - 1, last.end_col_offset
        first_line = lines[(tables[0].keys[-1] or last).lineno - 1].decode()
        entry = textwrap.indent(settings, first_line[: len(first_line) - len(first_line.lstrip())]).removesuffix(",")
        lines[row] = lines[row][:column] + f",\n{entry}".encode() + lines[row][column:]
    else:  # it is worked out in some other way
        added = f"CONFIG = CONFIG.model_copy(update={{'assignments': {{**CONFIG.assignments, {settings}}}}})"
        lines.append(f"\n{added}\n".encode())
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "lingrade.config"]
    imported = {alias.name for node in imports for alias in node.names if not alias.asname}
    if lacking := [each for each in _TYPES if each not in imported and "*" not in imported]:
        after = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)][-1:]
        lines.insert(
            (after[0].end_lineno or 0) if after else 0, f"from lingrade.config import {', '.join(lacking)}\n".encode()
        )
    text = b"".join(lines)
    return text.replace(b"\n", b"\r\n") if b"\r\n" in content else text
