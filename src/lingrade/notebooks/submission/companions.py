"""The student's own modules and data files that a notebook's code names."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.modules import module_text

# What a browser or Canvas adds to the name of a file that comes a second time.
_COPY = re.compile(r"(?:-\d{1,2}| ?\(\d{1,2}\))(?=\.\w+$)")
_IMPORT = re.compile(r"(?m)(?:^|[;:])[ \t]*(?:import|from)[ \t]+([\w., \t(]+)")


def companions_of(notebook: str, cells: Iterable[Cell], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files that the cells name, or their modules do, by path from the notebook. `files` has all in the folder."""
    folder = notebook[: notebook.rfind("/") + 1]
    near = {name.removeprefix(folder): files[name] for name in files if name.startswith(folder) and name != notebook}
    near = {_COPY.sub("", name): content for name, content in sorted(near.items())} | near
    named: dict[str, bytes] = {}
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    while code:
        imported = set(re.findall(r"\w+", " ".join(_IMPORT.findall(code))))
        new = {name: near[name] for name in near.keys() - named.keys() if _is_named(name, code, imported)}
        named |= new
        code = "\n".join(module_text(content) for name, content in new.items() if name.endswith(".py"))
    return dict(sorted(named.items()))


def _is_named(name: str, code: str, imported: set[str]) -> bool:
    path = PurePosixPath(name)
    if path.suffix == ".py":
        return path.name in code or not imported.isdisjoint(path.with_suffix("").parts)
    # A name may be put together, as in `folder / f"{name}.csv"`, or found by a pattern.
    words = "|".join(map(re.escape, path.with_suffix("").parts))
    return path.name in code or f"*{path.suffix}" in code or bool(re.search(rf"[\"'/]({words})[\"'/]", code))
