"""The child for an adopted notebook. It runs whole cells in IPython, as nbgrader's kernel does, and says how each went.

shell     IPython without a screen, and what a cell gave out
origins   where the functions that tests rely on come from
reach     what the instructor's source needs outside its folder

It may run in the course's own environment, so all that it imports needs only Python 3.10 and IPython.
"""

import contextlib
import gc
import importlib
import os
import random
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from lingrade.sandbox import one_process
from lingrade.sandbox.kernel.origins import Origins
from lingrade.sandbox.kernel.reach import Reach
from lingrade.sandbox.kernel.shell import Shell, new_shell
from lingrade.sandbox.resources import set_limits
from lingrade.sandbox.settings import OUT_OF_MEMORY, Settings
from lingrade.sandbox.wire import Wire

Message = dict[str, Any]

_OPEN_FILES = 1024
_LIFETIME_CPU_SECONDS = 24 * 3600
_SPARE_ADDRESSES = 8 << 30  # libraries reserve far more than they use; the watchdog counts what is used
_exit, _getpid, _set_handler = os._exit, os.getpid, signal.signal  # the student's code may replace these


def main(settings: Settings) -> NoReturn:
    """The portable way in."""
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(2, 1)
    shell = warm_up(settings)
    limit_resources(settings)
    serve(incoming, outgoing, settings, shell, confine=lambda: None)


def warm_up(settings: Settings) -> Shell:
    gc.disable()  # nothing that is imported becomes garbage
    os.environ.update(NBGRADER_EXECUTION="autograde", MPLBACKEND="module://matplotlib_inline.backend_inline")
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), "/usr/local/bin", os.defpath])
    shell = new_shell(settings.processes)
    for module in ("unittest", "numpy.random", *settings.handout_imports, *settings.preload):
        with contextlib.suppress(Exception):  # the cell that imports it will say why not
            importlib.import_module(module)
    if "matplotlib.pyplot" in sys.modules:
        shell.enable_matplotlib("inline")
    if "numpy.random" in sys.modules:  # an unseeded default_rng() draws from here
        vars(sys.modules["numpy.random"].bit_generator)["randbits"] = random.getrandbits
    one_process.run_pools_in_threads()
    gc.enable()
    return shell


def limit_resources(settings: Settings) -> None:
    addresses = (2 * settings.memory_mb << 20) + _SPARE_ADDRESSES
    set_limits(addresses, settings.disk_mb, _OPEN_FILES, _LIFETIME_CPU_SECONDS)


def serve(incoming: int, outgoing: int, settings: Settings, shell: Shell, confine: Callable[[], None]) -> NoReturn:
    nowhere = os.open(os.devnull, os.O_RDWR)
    confine()
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    for pipe in (incoming, outgoing):
        os.set_inheritable(pipe, False)
    try:
        _Server(Wire(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")), shell).run()
    except MemoryError:
        _exit(OUT_OF_MEMORY)
    finally:
        _exit(1)


class _Server:
    def __init__(self, wire: Wire, shell: Shell) -> None:
        self._wire, self._shell, self._pid = wire, shell, _getpid()
        self._scratch = os.getcwd()
        self._origins: Origins
        self._reach: Reach | None = None
        _set_handler(signal.SIGINT, signal.SIG_IGN)
        if sys.platform != "win32":  # a worker blocks it, and that is inherited
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})

    def run(self) -> None:
        while True:
            request = self._wire.receive(-1)
            token, handler = request.pop("token"), getattr(self, f"do_{request.pop('do')}")
            reply = handler(**request)
            if _getpid() != self._pid:  # the notebook has forked
                _exit(0)
            self._wire.send({"token": token, **reply})

    def do_begin(self) -> Message:
        return {}

    def do_enter(self, folder: str, given: list[str], seed: int, is_rehearsal: bool) -> Message:
        """Once the files are in place. Those that are `given` are the instructor's."""
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
        # As in Jupyter, the notebook's folder comes after Python's own modules and before other packages.
        packages = (index for index, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(packages, len(sys.path)), "")
        own = {name[:-3] for name in os.listdir() if name.endswith(".py")} - sys.stdlib_module_names
        for module in [name for name in sys.modules if name.partition(".")[0] in own] if own else ():
            if module not in self._shell.needs:
                del sys.modules[module]
        sys.argv = ["ipykernel_launcher.py", "-f", "kernel.json"]
        sys.dont_write_bytecode = True
        random.seed(seed)  # the same submission must get the same grade
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)
        self._origins = Origins(self._shell, self._scratch, given)
        self._reach = Reach(self._scratch) if is_rehearsal else None
        self._shell.take_over_streams(self._scratch, self._origins.is_students)
        return {}

    def do_cell(
        self,
        key: int,
        source: str,
        given_lines: list[list[int]] | None,
        keep: str,
        tools: dict[str, bool],
        guarded: list[str],
    ) -> Message:
        """`given_lines` are None unless the cell is the student's. `keep` is as in `Shell.perform`.

        `tools` are dotted names, each with whether it is set before the cell.
        """
        if given_lines is not None:
            self._origins.add_students_cell(key, given_lines)
        names = self._shell.user_ns
        held = {name: names[name] for name in guarded if name in names}
        before = {f"{name} before": self._origins.of(name) for name, is_set in tools.items() if is_set}
        altered = self._origins.altered_machinery() if keep == "value" else []
        try:
            _set_handler(signal.SIGINT, signal.default_int_handler)
            self._shell.perform(key, source, keep)
            _set_handler(signal.SIGINT, signal.SIG_IGN)
        except KeyboardInterrupt:  # it came between IPython's own handlers
            _set_handler(signal.SIGINT, signal.SIG_IGN)
        ran = self._shell.outcome()
        ran["origins"] = before | {name: self._origins.of(name) for name in tools}
        ran["altered"] = sorted({*altered, *self._origins.altered_machinery()}) if keep == "value" else []
        ran["rebound"] = [name for name, value in held.items() if _differs(names.get(name, value), value)]
        if self._reach:
            ran["wanted"] = self._reach.wanted(has_failed=bool(ran["error"]))
        return {"ran": ran}

    def do_modules(self) -> Message:
        """In the order in which they were imported."""
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())}
        libraries = (name for name, file in files.items() if file and not str(file).startswith(self._scratch))
        return {"modules": [name for name in libraries if name not in self._shell.needs]}


def _differs(one: object, other: object) -> bool:
    try:
        return one is not other and repr(one) != repr(other)
    except Exception:
        return True
