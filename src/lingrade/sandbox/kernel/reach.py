"""Noticing what the instructor's source is refused, so that it can be allowed for the students' notebooks too."""

import os
import sys
from types import FrameType
from typing import Any

from lingrade.sandbox.kernel.shell import cell_key
from lingrade.sandbox.settings import MODULES, NETWORK, PROGRAMS

_OPENS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
_STARTS = {"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.exec"}
_CONNECTS = {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname"}
# These look around the machine of their own accord, and do without what they cannot get.
_PROBING = {"platform", "ctypes", "uuid", "tempfile", "linecache", "tokenize", "ssl", "mimetypes", "gettext"}


class Reach:
    def __init__(self, scratch: str) -> None:
        self._scratch, self._folder = scratch, os.getcwd()
        self._wanted: dict[str, bool] = {}  # with whether the notebook's own code asked
        self._is_looking = False
        sys.addaudithook(self._audit)

    def wanted(self, has_failed: bool) -> list[str]:
        """Since the last call. What only a library asked for matters only if the cell failed."""
        wanted, self._wanted = self._wanted, {}
        return [what for what, is_direct in wanted.items() if is_direct or has_failed]

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if self._is_looking or not (event in _OPENS or event in _STARTS or event in _CONNECTS):
            return
        self._is_looking = True
        try:
            what = PROGRAMS if event in _STARTS else NETWORK if event in _CONNECTS else self._out_of_reach(*details)
            if what and event == "os.listdir" and "importlib" in sys._getframe(1).f_code.co_filename:
                what += f"/{MODULES}"
            if what:
                self._wanted[what] = self._wanted.get(what) or self._is_direct(sys._getframe(1))
        finally:
            self._is_looking = False

    def _out_of_reach(self, given: object, mode: object = "", flags: int = 0) -> str:
        """One in the scratch folder starts with "~", which stands for that here."""
        if not isinstance(given, str | os.PathLike) or flags & (os.O_WRONLY | os.O_RDWR):
            return ""
        path = os.path.abspath(os.fsdecode(given))
        if path.startswith(self._scratch):
            is_lacking = not os.path.isfile(path) and not f"{path}/".startswith(f"{self._folder}/")
            return f"~{path[len(self._scratch) :]}" if is_lacking else ""
        try:
            os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        except PermissionError:
            return path
        except (OSError, ValueError):
            pass
        return ""

    def _is_direct(self, frame: FrameType | None) -> bool:
        while frame:
            code, package = frame.f_code, str(frame.f_globals.get("__name__")).partition(".")[0]
            if cell_key(code) is not None or code.co_filename.startswith(self._scratch):
                return True
            is_between = package in sys.stdlib_module_names or package in {"IPython", "lingrade"}
            if package in _PROBING or not is_between:
                return False
            frame = frame.f_back
        return False
