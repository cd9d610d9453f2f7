"""Starting and ending the processes that run students' code: warm forks on Linux, or the portable way."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs
import psutil

from lingrade.common.cores import ONE_THREAD
from lingrade.errors import GraderFault
from lingrade.sandbox import account, scratch, workspace
from lingrade.sandbox.interpreter import interpreter
from lingrade.sandbox.settings import FILES, SYSCALLS, Settings
from lingrade.sandbox.wire import Wire

# Without these, Python or NumPy may not start, or may compute differently from the reference.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_BOOTSTRAP = """\
import json, sys
sys.path[:], lent, settings = json.loads(sys.argv.pop())
from importlib.machinery import PathFinder
class Lent:
    def find_spec(name, *_):
        return PathFinder.find_spec(name, [lent[name]]) if name in lent else None
sys.meta_path.insert(0, Lent)
from lingrade.sandbox.settings import Settings
from lingrade.sandbox.{module} import main
main(Settings(**settings))
"""
_LENT = ("lingrade", "py_landlock", "pyseccomp")  # to a course's own environment. All are plain Python


@dataclass(frozen=True)
class Child:
    process: psutil.Process
    wire: Wire
    scratch: Path
    kill: Callable[[], None]  # from any thread
    reap: Callable[[], int]  # kills it if need be, clears up, and returns its exit code
    offspring: Callable[[], list[psutil.Process]] = list  # what it has started, where it may


class Launcher:
    """Runs one child at a time. This one is the portable way: a new interpreter for each."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.is_alive = True
        private = {*settings.hidden, *map(str, workspace.folders)}
        self._path = [entry for entry in interpreter(settings.python).path if str(Path(entry).resolve()) not in private]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._latest: Child | None = None

    def not_enforced(self) -> list[str]:
        return [FILES, SYSCALLS]

    def start(self) -> Child:
        folder, module = _new_scratch(), "kernel" if self.settings.is_kernel else "child"
        started = self._python(module, folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert started.stdin and started.stdout
        process = psutil.Process(started.pid)

        def kill() -> None:
            with contextlib.suppress(OSError, psutil.Error):
                if sys.platform == "win32":
                    for member in [*process.children(recursive=True), process]:
                        member.kill()
                elif started.returncode is None:
                    os.killpg(started.pid, signal.SIGKILL)

        def reap() -> int:
            kill()
            code = started.wait()
            scratch.remove(folder)
            return code

        self._latest = Child(process, Wire(started.stdout, started.stdin), folder, kill, reap)
        return self._latest

    def close(self) -> None:
        if self._latest:
            self._latest.reap()

    def fault(self, what: str) -> GraderFault:
        """An error that quotes the last thing that the process said before any student's code ran."""
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return GraderFault(f"The sandbox {what}. {said}".strip())

    def _python(self, module: str, folder: Path, **streams: Any) -> subprocess.Popen[bytes]:
        environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder)),
            **ONE_THREAD,
            "USER": "student",  # or getpass.getuser() fails, with the list of users out of reach
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "LINGRADE_OFFLINE": "1",
            "MPLBACKEND": "Agg",
            "MPLCONFIGDIR": str(platformdirs.user_cache_path("lingrade") / "matplotlib"),  # its font list
        }
        # On Windows a virtual environment's python.exe only starts the real one, which we must watch.
        python = vars(sys)["_base_executable"] if sys.platform == "win32" else sys.executable
        python, lent = (interpreter(self.settings.python).executable, _lent()) if self.settings.python else (python, {})
        argument = json.dumps([self._path, lent, asdict(self.settings)])
        command = [python, "-s", "-c", _BOOTSTRAP.format(module=module), argument]
        # A session of its own keeps it away from the terminal, and Ctrl-C from looking like a crash.
        return subprocess.Popen(
            command, cwd=folder, env=environment, stderr=self._errors, start_new_session=True, **streams
        )


class ForkingLauncher(Launcher):
    """Starts a zygote, and has it fork each child."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._scratch = _new_scratch()
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._zygote = self._python("zygote", self._scratch, stdin=theirs, stdout=subprocess.DEVNULL)
        self._not_enforced: list[str] | None = None

    def not_enforced(self) -> list[str]:
        """Waits for the zygote to warm up."""
        if self._not_enforced is None:
            self._not_enforced = json.loads(self._exchange(b""))
        return self._not_enforced

    def start(self) -> Child:
        self.not_enforced()
        their_in, our_out = os.pipe()
        our_in, their_out = os.pipe()
        wire = Wire(os.fdopen(our_in, "rb"), os.fdopen(our_out, "wb"))
        try:
            process = psutil.Process(int(self._exchange(b"fork", their_in, their_out)))
        finally:
            os.close(their_in)
            os.close(their_out)

        def kill() -> None:
            with contextlib.suppress(psutil.Error):
                process.kill()
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            if self.settings.user is not None:  # a process that it forked would hold the pipe open
                account.kill_descendants(self._zygote.pid)

        def offspring() -> list[psutil.Process]:
            found = psutil.Process(self._zygote.pid).children(recursive=True) if self.settings.processes else []
            return [each for each in found if each != process]

        return Child(process, wire, self._scratch, kill, lambda: int(self._exchange(b"reap")), offspring)

    def close(self) -> None:
        # Not through Popen, whose lock a signal handler that calls this could find taken.
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._zygote.pid, signal.SIGTERM)
            self._control.shutdown(socket.SHUT_RDWR)  # Python sleeps through a signal that comes just before a read
            os.waitpid(self._zygote.pid, 0)
        scratch.remove(self._scratch)

    def _exchange(self, request: bytes, *pipes: int) -> bytes:
        with contextlib.suppress(ConnectionError):
            if request:
                socket.send_fds(self._control, [request], pipes)
            reply = self._control.recv(4096)
            if reply:
                return reply
        self.is_alive = False
        raise self.fault("stopped unexpectedly")


class Launchers:
    """A worker's launchers, each started on first need. Only the `first` one's gaps are checked and recorded."""

    def __init__(self, settings: Settings, portable: bool, for_kernels: Settings | None = None) -> None:
        self._settings, self._portable = settings, portable
        self.first = open_launcher(for_kernels or replace(settings, lean=True), portable)
        self._started = [self.first]

    @cached_property
    def lean(self) -> Launcher:
        return self.first if self.first.settings.lean else self._another(replace(self._settings, lean=True))

    @cached_property
    def full(self) -> Launcher:
        return self._another(self._settings)

    def _another(self, settings: Settings) -> Launcher:
        launcher = open_launcher(settings, self._portable)
        self._started.append(launcher)
        if launcher.not_enforced() != self.first.not_enforced():
            raise launcher.fault("could not be set up in the same way a second time")
        return launcher

    def are_alive(self) -> bool:
        return all(launcher.is_alive for launcher in self._started)

    def close(self) -> None:
        for launcher in self._started:
            launcher.close()


def open_launcher(settings: Settings, portable: bool) -> Launcher:
    if sys.platform == "linux" and not portable:
        return ForkingLauncher(settings)
    if settings.user is not None:
        raise GraderFault("The portable sandbox cannot run students' code as another user.")
    return Launcher(settings)


def _new_scratch() -> Path:
    return Path(tempfile.mkdtemp(prefix="lingrade-")).resolve()


def _lent() -> dict[str, str]:
    """The folder that holds each."""
    specs = filter(None, map(find_spec, _LENT))
    return {each.name: str(Path(str(each.origin)).parents[bool(each.submodule_search_locations)]) for each in specs}
