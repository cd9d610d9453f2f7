"""The packages that some modules need, at the versions installed here, so that both places give the same grades."""

import json
import sys
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from lingrade.errors import UserError

# An instructor on another system has no version of these to pin.
_LINUX_ONLY = ("py-landlock>=0.1.1,<0.2", "pyseccomp>=0.1.2")
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def requirements_txt(modules: Iterable[str], path: list[str] | None = None) -> str:
    """`path` is that of a course's own environment. A module that nothing provides is lacking here too."""
    packages = {canonicalize_name(each.name): each for each in reversed([*distributions(path=path or sys.path)])}
    wanted_modules = set(modules) - {"lingrade"}
    names = {name for name, package in packages.items() if not wanted_modules.isdisjoint(_modules_of(package))}
    waiting = [Requirement(text) for text in [*sorted(names), *(() if path else _LINUX_ONLY)]]
    lines: dict[str, str] = {}
    seen = set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        if name == "lingrade" or (name, frozenset(wanted.extras)) in seen:
            continue
        seen.add((name, frozenset(wanted.extras)))
        installed = packages.get(name)
        if not installed:
            lines[name] = f"{name}{wanted.specifier}"
            continue
        _refuse_unpublished(installed)
        lines[name] = f"{name}=={Version(installed.version).public}"
        systems = [{**_LINUX, "extra": extra} for extra in {"", *wanted.extras}]
        needed = map(Requirement, installed.requires or ())
        waiting += [each for each in needed if not each.marker or any(map(each.marker.evaluate, systems))]
    return "".join(f"{line}\n" for _, line in sorted(lines.items()))


def _modules_of(package: Distribution) -> set[str]:
    """As `packages_distributions` finds them, which looks only at this Python's own."""
    declared = (package.read_text("top_level.txt") or "").split()
    return {*declared} or {file.parts[0].removesuffix(".py") for file in package.files or () if file.suffix == ".py"}


def _refuse_unpublished(installed: Distribution) -> None:
    """Asked for by name, it would be missing from the index, or somebody else's."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if "vcs_info" in origin or origin.get("dir_info", {}).get("editable"):
        raise UserError(
            f"Grading needs {installed.name}, which is installed from a repository or a working folder, so Gradescope "
            "could not get the same. Install a release of it from PyPI."
        )
