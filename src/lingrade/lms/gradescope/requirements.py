"""The packages that some modules need, at the versions installed here, so that both places give the same grades."""

import json
from collections.abc import Iterable
from importlib.metadata import Distribution, PackageNotFoundError, distribution, packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from lingrade.errors import UserError

# An instructor on another system has no version of these to pin.
_LINUX_ONLY = ("py-landlock>=0.1.1,<0.2", "pyseccomp>=0.1.2")
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def requirements_txt(modules: Iterable[str]) -> str:
    """A module that no installed package provides is passed over: grading here does without it too."""
    providers = packages_distributions()
    names = {name for module in modules if module != "lingrade" for name in providers.get(module, ())}
    waiting = [Requirement(text) for text in [*sorted(names), *_LINUX_ONLY]]
    lines: dict[str, str] = {}
    seen = set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        if name == "lingrade" or (name, frozenset(wanted.extras)) in seen:
            continue
        seen.add((name, frozenset(wanted.extras)))
        try:
            installed = distribution(name)
        except PackageNotFoundError:
            lines[name] = f"{name}{wanted.specifier}"
            continue
        _refuse_unpublished(installed)
        lines[name] = f"{name}=={Version(installed.version).public}"
        systems = [{**_LINUX, "extra": extra} for extra in {"", *wanted.extras}]
        needed = map(Requirement, installed.requires or ())
        waiting += [each for each in needed if not each.marker or any(map(each.marker.evaluate, systems))]
    return "".join(f"{line}\n" for _, line in sorted(lines.items()))


def _refuse_unpublished(installed: Distribution) -> None:
    """Asked for by name, it would be missing from the index, or somebody else's."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if "vcs_info" in origin or origin.get("dir_info", {}).get("editable"):
        raise UserError(
            f"Grading needs {installed.name}, which is installed from a repository or a working folder, so Gradescope "
            "could not get the same. Install a release of it from PyPI."
        )
