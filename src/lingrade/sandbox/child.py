"""The process that runs one student's code and answers the grader's requests.

Nothing that it says is trusted: the student's code can change any of it.
"""

import _thread
import binascii
import contextlib
import importlib
import inspect
import os
import random
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil
from numpy.random import bit_generator
from numpy.random import seed as seed_numpy

from lingrade.sandbox import absent, codec, lean, older_numpy, one_process
from lingrade.sandbox.libraries import LibraryWatch
from lingrade.sandbox.namespace import Namespace, cell_of
from lingrade.sandbox.settings import OUT_OF_MEMORY, Settings
from lingrade.sandbox.wire import Wire

Message = dict[str, Any]

_OPEN_FILES = 64
_RECURSION_LIMIT = 3000  # as in Jupyter
_LIFETIME_CPU_SECONDS = 3600  # ends an orphan on systems that have no better way
_CHANGEABLE = (np.ndarray, list, tuple, dict, set)  # a generator is there to be drawn from
_seed_python, _exit = random.seed, os._exit  # the student's code may replace these


def main(settings: Settings) -> NoReturn:
    """The portable way in: a fresh interpreter for each submission, on its standard input and output."""
    if sys.platform == "linux":
        from lingrade.sandbox.confine import signal_when_parent_dies

        signal_when_parent_dies(signal.SIGKILL)
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(2, 1)
    watch = warm_up(settings)
    limit_resources(settings)
    serve(incoming, outgoing, settings, watch, confine=lambda: None)


def warm_up(settings: Settings) -> LibraryWatch:
    """Imports and prepares all that does not depend on the submission."""
    for module in lean.USUAL_MODULES:
        importlib.import_module(module)
    for module in settings.preload:
        try:
            if not (settings.lean and lean.is_installed(module)):  # so a misspelt name stops every run alike
                importlib.import_module(module)
        except ImportError as error:
            raise ImportError(f"`preload` in grading_config.py lists {module}: {error}") from None
    one_process.run_pools_in_threads()
    # An unseeded default_rng() draws from here; the same submission must get the same grade.
    bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    # A lean child leaves before it loads a forbidden package, so it need only watch one that is there already.
    watch = LibraryWatch(name for name in settings.forbidden if not settings.lean or name in sys.modules)
    watch.cover_compiled_functions()
    return watch


def limit_resources(settings: Settings) -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, limit in (
        (resource.RLIMIT_AS, psutil.Process().memory_info().vms + (settings.memory_mb << 20)),
        (resource.RLIMIT_FSIZE, settings.disk_mb << 20),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CPU, _LIFETIME_CPU_SECONDS),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # already lower; or macOS, where the watchdog steps in
            resource.setrlimit(kind, (limit, limit))


def serve(
    incoming: int, outgoing: int, settings: Settings, watch: LibraryWatch, confine: Callable[[], None]
) -> NoReturn:
    nowhere = os.open(os.devnull, os.O_RDWR)
    confine()
    if settings.lean:
        lean.leave_on_other_imports(settings.forbidden)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    try:
        _Server(Wire(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")), watch).run()
    except MemoryError:
        _exit(OUT_OF_MEMORY)
    finally:
        _exit(1)


class _Server:
    def __init__(self, wire: Wire, watch: LibraryWatch) -> None:
        self._wire, self._watch = wire, watch
        self._namespace = Namespace()
        self._output = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
        self._folder = os.getcwd()
        self._token = ""
        # As in Jupyter, the student's modules come after Python's own and before other packages.
        packages = (index for index, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(packages, len(sys.path)), self._folder)
        sys.dont_write_bytecode = True

    def run(self) -> None:
        """A request says what to `do`, which names a method below. The rest of it are that method's arguments."""
        while True:
            request = self._wire.receive()
            self._token = request.pop("token")
            self._reset()
            handler = getattr(self, f"do_{request.pop('do')}")
            reply = handler(**request)
            if absent.uses:
                reply["absent"] = absent.uses.pop()
            self._wire.send({"token": self._token, "threads": _thread._count() > 0, **reply})

    def _reset(self) -> None:
        """Settings that one piece of code changes must not decide how the next one fares."""
        sys.path_importer_cache.pop(self._folder, None)
        _seed_python(0)
        seed_numpy(0)
        np.seterr(all="ignore")
        warnings.simplefilter("ignore")
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        if self._output.closed:
            self._output = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
        sys.stdout = sys.stderr = self._output

    def do_begin(self, exercises: list[str], dummies: list[str], as_older: bool) -> Message:
        self._namespace.exercises = exercises
        if dummies:
            absent.install_dummies(dummies)
        if as_older:
            older_numpy.restore(self._folder)
            self._namespace.rewrite = older_numpy.rewritten
        return {}

    def do_put(self, path: str, piece: str) -> Message:
        """Written from in here, so that a file's name can reach no further than the student's code does."""
        file = Path(self._folder, path)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as stream:
                stream.write(binascii.a2b_base64(piece))
        except (OSError, ValueError) as error:
            with contextlib.suppress(OSError, ValueError):
                file.unlink()  # a part of it would give wrong numbers
            return {"error": self._describe(error)}
        return {}

    def do_preimport(self, module: str) -> Message:
        reply = {}
        try:
            importlib.import_module(module)
        except Exception as error:
            reply["error"] = self._describe(error)
        self._watch.cover_compiled_functions()
        one_process.tame_progress_bars()
        return reply

    def do_run(self, **statement: Any) -> Message:
        try:
            self._namespace.run(**statement)
        except MemoryError:
            raise
        except BaseException as error:
            return {"error": self._describe(error)}
        return {}

    def do_finish_loading(self) -> Message:
        self._namespace.restore_tools()
        return {"chosen": self._namespace.chosen, "tools": self._namespace.tool_names()}

    def do_call(self, name: str, arguments: list[Any], forbidden: list[str], replaced: list[str]) -> Message:
        values = codec.decode(arguments)
        stand_ins = {earlier: self._stand_in(earlier) for earlier in replaced}
        reply: Message = {}
        try:
            with self._namespace.replacing(stand_ins), self._watch.watching(forbidden):
                value = self._namespace.answers[name](*values)
            reply["value"] = codec.encode(value)
            reply["changed"] = [
                index
                for index, value in enumerate(values)
                if isinstance(value, _CHANGEABLE) and codec.encode(value) != arguments[index]
            ]
        except MemoryError:
            raise
        except codec.TooLarge:
            reply["too_large"] = "value" not in reply
        except BaseException as error:
            reply["error"] = self._describe(error)
        return {**reply, "library": self._watch.first_use}

    def _stand_in(self, name: str) -> Callable[..., Any]:
        """Has the grader work out an earlier exercise, so that only the value comes in here."""
        own = self._namespace.answers[name]

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            if kwargs:  # the student may have renamed the parameters
                with contextlib.suppress(TypeError, ValueError):
                    bound = inspect.signature(own).bind(*args, **kwargs)
                    args, kwargs = bound.args, bound.kwargs
            self._wire.send({"token": self._token, "ask": name, "value": codec.encode([args, kwargs])})
            answer = self._wire.receive()
            if "value" not in answer:
                raise ValueError(f"a right {name} does not accept these arguments")
            return codec.decode(answer["value"])

        return stand_in

    def _describe(self, error: BaseException) -> Message:
        """The fields of a `replies.Raised`."""
        try:
            message = str(error)[:2000].replace(self._folder, ".")
        except Exception:
            message = ""
        missing = error.name if isinstance(error, NameError | ImportError | AttributeError) else None
        if isinstance(error, OSError) and isinstance(error.filename, str):
            missing = error.filename.replace(self._folder, ".")
        described: Message = {"type": type(error).__name__, "message": message}
        if isinstance(missing, str):
            described["missing"] = missing
        for frame, line in traceback.walk_tb(error.__traceback__):
            cell = cell_of(frame.f_code)
            if cell:  # the notebook's innermost line is where it was raised, and its outermost where that came from
                described.update(cell=cell, line=line or 0, function=frame.f_code.co_name)
                described.setdefault("from_cell", cell)
                described.setdefault("from_line", line or 0)
        return described
