"""The working folder of the course's own code: the assignment's files, as a notebook finds them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from types import ModuleType

from lingrade.sandbox import scratch

folders: set[Path] = set()  # of every workspace that exists


class Workspace:
    """A temporary folder, since solutions may write files. Some of the course's own are `linked` into it."""

    def __init__(self, files: Mapping[str, bytes], linked: list[Path], own_modules: tuple[str, ...] = ()) -> None:
        """`own_modules` are imported afresh here, like those among the `files`: they may read the data as they load."""
        self.folder = Path(tempfile.mkdtemp(prefix="lingrade-course-")).resolve()
        folders.add(self.folder)
        self._files = files
        self._packages = {*own_modules, *(Path(path).parts[0].removesuffix(".py") for path in files if ".py" in path)}
        self._modules: dict[str, ModuleType] = {}
        self._is_entered = False
        self.restore()
        for path in linked:
            with suppress(OSError):  # a file has its name, or Windows does not allow links
                (self.folder / path.name).symlink_to(path, target_is_directory=path.is_dir())

    def restore(self) -> None:
        for path, content in self._files.items():
            scratch.write(self.folder, path, content)

    @contextmanager
    def entered(self) -> Iterator[None]:
        if self._is_entered and os.getcwd() == str(self.folder):
            yield
            return
        os.environ.update(MPLBACKEND="Agg", LINGRADE_OFFLINE="1")
        outer, was_entered, self._is_entered = self._take_modules(), self._is_entered, True
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self.folder))
        try:
            with chdir(self.folder):
                yield
        finally:
            sys.path.remove(str(self.folder))
            self._modules, self._is_entered = self._take_modules(), was_entered
            sys.modules.update(outer)

    def remove(self) -> None:
        folders.discard(self.folder)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _take_modules(self) -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in self._packages] if self._packages else []
        return {name: sys.modules.pop(name) for name in names}


def remove_workspaces() -> None:
    """For a process that leaves without unwinding."""
    for folder in list(folders):
        shutil.rmtree(folder, ignore_errors=True)
