"""The process that runs one student's code and answers the grader's requests.

Nothing that it says is trusted: the student's code can change any of it.
"""

import _thread
import contextlib
import importlib
import os
import random
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil
from numpy.random import bit_generator
from numpy.random import seed as seed_numpy

from lingrade.sandbox import absent, codec, figures, lean, older_numpy, older_pandas, one_process, scratch
from lingrade.sandbox.asking import Stubs
from lingrade.sandbox.libraries import LibraryWatch
from lingrade.sandbox.namespace import Namespace, cell_of
from lingrade.sandbox.parcels import Parcels, unpacked
from lingrade.sandbox.randomness import set_random_state
from lingrade.sandbox.resources import set_limits
from lingrade.sandbox.rewrites import Rewrites
from lingrade.sandbox.script import Performer, Step, carried
from lingrade.sandbox.settings import OUT_OF_MEMORY, Settings
from lingrade.sandbox.tables import is_table
from lingrade.sandbox.wire import Wire

Message = dict[str, Any]

_OPEN_FILES = 64
_RECURSION_LIMIT = 3000  # as in Jupyter
_LIFETIME_CPU_SECONDS = 3600  # ends an orphan on systems that have no better way
_CHANGEABLE = (np.ndarray, list, tuple, dict, set)  # a generator is there to be drawn from
# The grader times each request from the last reply that it read, so the child must not get far ahead of it.
_MOST_SECONDS_AHEAD = 0.05
_seed_python, _exit, _clock = random.seed, os._exit, time.monotonic  # the student's code may replace these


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
    for module in () if settings.lean else settings.handout_imports:
        with contextlib.suppress(ImportError):  # of `from a import b`, a.b need be no module
            importlib.import_module(module)
    one_process.run_pools_in_threads()
    # An unseeded default_rng() draws from here; the same submission must get the same grade.
    bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    # A lean child leaves before it loads a forbidden package, so it need only watch one that is there already.
    watch = LibraryWatch(name for name in settings.forbidden if not settings.lean or name in sys.modules)
    watch.cover_compiled_functions()
    return watch


def limit_resources(settings: Settings) -> None:
    addresses = psutil.Process().memory_info().vms + (settings.memory_mb << 20)
    set_limits(addresses, settings.disk_mb, _OPEN_FILES, _LIFETIME_CPU_SECONDS)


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


def _seed() -> None:
    """The same submission must get the same grade."""
    _seed_python(0)
    seed_numpy(0)


def _state(argument: object) -> Any:
    """What differs once it has been changed in place."""
    if type(argument) is np.ndarray and argument.dtype.kind in "biuf":
        return argument.dtype, argument.shape, argument.tobytes()
    return codec.encode(argument, codec.MAX_TRUSTED_BYTES)


class _Server:
    def __init__(self, wire: Wire, watch: LibraryWatch) -> None:
        self._wire, self._watch = wire, watch
        self._namespace = Namespace()
        self._output = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
        self._folder = os.getcwd()
        self._token = ""
        self._turn_to_ask = threading.RLock()  # or one of the student's threads could read another's value
        self._stubs = Stubs(self._exchange, self._namespace.get)
        self._performers: dict[tuple[str, int | None], Performer] = {}
        self._performer = Performer(None)
        self._performing: object = None
        # As in Jupyter, the student's modules come after Python's own and before other packages.
        packages = (index for index, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(packages, len(sys.path)), self._folder)
        sys.dont_write_bytecode = True

    def run(self) -> None:
        """Requests that come together are served until one goes wrong. The grader sends the rest again."""
        folder = Path(self._folder)
        while True:
            first = self._wire.receive(-1)
            waiting, start = [first, *first.pop("then", ())], _clock()
            while waiting:
                reply = self._reply_to(waiting.pop(0))
                went_wrong = reply["threads"] or "error" in reply or "too_large" in reply
                # The grader measures the folder only while nothing runs.
                if waiting and (went_wrong or _clock() - start > _MOST_SECONDS_AHEAD or scratch.is_over(folder, 0)):
                    waiting = []
                self._wire.send({**reply, "goes_on": bool(waiting)})

    def _reply_to(self, request: Message) -> Message:
        """A request says what to `do`, which names a method below. The rest of it are that method's arguments."""
        self._token = request.pop("token")
        self._reset()
        reply = getattr(self, f"do_{request.pop('do')}")(**request)
        if absent.uses:
            reply["absent"] = absent.uses.pop()
        return {"token": self._token, "threads": _thread._count() > 0, **reply}

    def _reset(self) -> None:
        """Settings that one piece of code changes must not decide how the next one fares."""
        sys.path_importer_cache.pop(self._folder, None)
        np.seterr(all="ignore")
        warnings.simplefilter("ignore")
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        if self._output.closed:
            self._output = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
        sys.stdout = sys.stderr = self._output

    def do_begin(self, exercises: list[str], dummies: list[str], older: list[str]) -> Message:
        _seed()  # but not again before each statement, or the notebook's own seed would do nothing
        self._namespace.exercises = exercises
        if dummies:
            absent.install_dummies(dummies)
        if "pandas" in older:
            older_pandas.restore()
            self._namespace.rewrites.append(older_pandas.rewritten)
        if "numpy" in older:
            older_numpy.restore(self._folder)
            self._namespace.rewrites.append(older_numpy.rewritten)
        return {}

    def do_put(self, path: str, piece: bytes) -> Message:
        """Written from in here, so that a file's name can reach no further than the student's code does."""
        file = Path(self._folder, path)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as stream:
                stream.write(piece)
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
        figures.watch_pyplot()
        return reply

    def do_run(self, forbidden: list[str], ends_cell: bool, **statement: Any) -> Message:
        reply: Message = {}
        try:
            with self._watch.watching(forbidden):
                self._namespace.run(**statement)
        except MemoryError:
            raise
        except BaseException as error:
            reply["error"] = self._describe(error)
        if ends_cell:
            self._namespace.show_figures(statement["cell"])
        return {**reply, "library": self._watch.first_use}

    def do_keep(self, variable: str, first: int, moment: int) -> Message:
        self._namespace.keep(variable, first, moment)
        return {}

    def do_draw_alike(self, generators: Parcels) -> Message:
        """Puts the random generators as the reference has them here. Under "" are the global ones."""
        values = unpacked(generators, self._namespace.get)
        set_random_state(values.pop(""))
        self._namespace.update(values)
        return {}

    def do_swap(
        self, values: Parcels, aliases: dict[str, str], functions: list[str], methods: list[str], room: int
    ) -> Message:
        """Puts right versions of earlier exercises in place, for the statements that follow.

        Each of the `aliases` gets the variable's new value too, if it has its old one: `df` after `table = df`.
        """
        self._stubs.room = room
        get, right = self._namespace.get, unpacked(values, self._namespace.get)
        same = {alias: name for alias, name in aliases.items() if name in right and get(alias) is get(name) is not None}
        self._namespace.update(right | {alias: right[name] for alias, name in same.items()})
        for name in functions:
            self._namespace.update({name: self._stubs.function(name, self._namespace.answers.get(name))})
        self._put_methods(methods)
        return {}

    def do_finish_loading(self) -> Message:
        self._namespace.restore_tools()
        return {"chosen": self._namespace.chosen, "tools": self._namespace.tool_names()}

    def do_call(
        self, name: str, moment: int | None, script: Message, forbidden: list[str], replaced: list[str]
    ) -> Message:
        """`moment` is a variable's. A name in `replaced` is an exercise's, or that of a class and its method."""
        _seed()
        room = self._stubs.room = script["room"]
        steps = [Step._make(step) for step in script["steps"]]
        values = codec.decode(script["arguments"], codec.MAX_TRUSTED_BYTES, self._stubs.follow)
        last = range(len(values) - len(steps[-1].parameters) if steps else 0, len(values))
        before = {n: _state(values[n]) for n in last if isinstance(values[n], _CHANGEABLE) or is_table(values[n])}
        answer, drawn = (self._namespace.answers[name], None) if moment is None else self._namespace.kept(name, moment)
        stand_ins = self._stand_ins(replaced)
        if self._performing != (name, moment, replaced):
            self._performing = name, moment, replaced
            self._performer = self._performers.setdefault((name, moment), Performer(answer)).anew()
        reply: Message = {}
        originals = self._put_methods([each for each in replaced if "." in each])
        try:
            if answer is ... and not (drawn and script["figure"]):
                raise NameError(f"name {name!r} is not defined", name=name)
            with self._namespace.replacing(stand_ins), self._watch.watching(forbidden):
                value = self._performer.perform(steps, script["arguments"], values)
            shown = figures.end_figures() if script["figure"] else None
            reply["value"] = codec.encode(carried(value, script["figure"], shown or drawn), room)
            reply["changed"] = [index for index, state in before.items() if _state(values[index]) != state]
        except MemoryError:
            raise
        except codec.TooLarge:
            reply["too_large"] = "value" not in reply
        except BaseException as error:
            reply["error"] = self._describe(error)
        for kind, method, original in originals:
            delattr(kind, method) if original is None else setattr(kind, method, original)
        figures.end_figures()
        return {**reply, "library": self._watch.first_use}

    def do_rewritten(
        self,
        name: str,
        sources: list[str],
        scripts: list[Message],
        forbidden: list[str],
        replaced: list[str],
        most_steps: int,
        unless_first: str | None,
        watches: bool,
    ) -> Message:
        """Runs each source in place of the answer. Where it `watches`, its values are noted in place of its outcome."""
        self._stubs.room = codec.MAX_VALUE_BYTES
        self._put_methods([each for each in replaced if "." in each])
        with self._namespace.replacing(self._stand_ins(replaced)), self._watch.watching(forbidden):
            rewrites = Rewrites(name, self._namespace, most_steps, self._stubs.follow, _seed, sys.gettrace())
            value = [
                rewrites.sightings(source, scripts[0]) if watches else rewrites.run(source, scripts, unless_first)
                for source in sources
            ]
        return {"value": value, "library": self._watch.first_use}

    def _stand_ins(self, replaced: list[str]) -> dict[str, Any]:
        functions = (each for each in replaced if "." not in each)
        return {each: self._stubs.function(each, self._namespace.answers[each]) for each in functions}

    def _put_methods(self, methods: list[str]) -> list[tuple[type, str, Any]]:
        """Returns what each took the place of."""
        originals = []
        for name, _, method in (each.partition(".") for each in methods):
            if not isinstance(self._namespace.get(name), type):  # it is not written, or does not compile
                self._namespace.update({name: type(name, (), {})})
            kind = self._namespace.get(name)
            with contextlib.suppress(TypeError, AttributeError):  # it is no class of the student's
                original = vars(kind).get(method)
                setattr(kind, method, self._stubs.method(f"{name}.{method}", original))
                originals.append((kind, method, original))
        return originals

    def _exchange(self, name: str, arguments: Any) -> Message:
        with self._turn_to_ask:
            self._wire.send({"token": self._token, "ask": name, "value": arguments})
            return self._wire.receive(-1)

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
