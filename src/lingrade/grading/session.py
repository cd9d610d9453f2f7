"""A student's notebook loaded in the sandbox. A statement that hangs or crashes is left out of the next load."""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lingrade.config import Limits
from lingrade.errors import GraderFault
from lingrade.grading.given_files import GivenFiles
from lingrade.grading.stand_ins import StandIns
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.statement import Statement
from lingrade.notebooks.code.variables import Variables
from lingrade.sandbox.codec import MAX_VALUE_BYTES
from lingrade.sandbox.launch import Launchers
from lingrade.sandbox.lean import PACKAGES
from lingrade.sandbox.process import NeedsLibraries, Process, Request, Stopped
from lingrade.sandbox.replies import LibraryUse, Raised, Reply
from lingrade.sandbox.script import Script, Version

_IMPORT_SECONDS = 30
# Once a notebook has lost this many processes, only what the answers need is run. Past the second, we give up.
_FEW_STOPS, _MOST_STOPS = 3, 20
# Likewise for the CPU time of loading it, in multiples of the limit for one statement.
_SLOW_LOAD, _SLOWEST_LOAD = 3, 60
# For the slow statements that answers need, over all loads, in multiples of the limit for one exercise.
_PATIENCE = 6


class Swap(NamedTuple):
    """Puts a stand-in in place while the notebook runs."""

    exercise: str
    after: Statement | None  # None for the very start
    others: frozenset[str] = frozenset()  # variables to put right with it


@dataclass(frozen=True)
class Plan:
    """What to run, and how to make this machine more like the student's."""

    statements: list[Statement]
    dummies: frozenset[str] = frozenset()  # the missing modules to imitate
    older: frozenset[str] = frozenset()  # the libraries whose older versions to imitate
    data: Version = ()
    # Only where variables are worked out:
    for_variables: bool = False
    swaps: tuple[Swap, ...] = ()
    draws_alike: bool = False  # each of the handout's cells starts with the reference's random generators
    watched: Mapping[Statement, set[str]] = field(default_factory=dict, compare=False)  # for these packages
    moment: int | None = field(default=None, compare=False)  # at which the variable that is judged was kept

    @property
    def key(self) -> tuple[object, ...]:
        return (*map(id, self.statements),), self.dummies, self.older, self.setting

    @property
    def setting(self) -> tuple[object, ...]:
        """What decides how a statement fares, besides the statements above it."""
        return self.for_variables, self.data, self.swaps, self.draws_alike


@dataclass
class Loaded:
    process: Process
    chosen: dict[str, Statement]  # what defined each function and class
    tools: frozenset[str]  # the global names that hold functions, classes or modules


@dataclass
class Fared:
    """How each statement fared when it last ran. On other data, or with stand-ins, it may fare otherwise."""

    stopped: dict[Statement, Stopped] = field(default_factory=dict)  # not run again, but for `wait_for`
    raised: dict[Statement, Raised] = field(default_factory=dict)
    absent: dict[Statement, str] = field(default_factory=dict)  # as in `Reply`
    library: dict[Statement, LibraryUse] = field(default_factory=dict)
    unlike: set[str] = field(default_factory=set)  # as in `StandIns`
    seconds: float = 0  # of all that had no more than a statement's time


class Session:
    def __init__(
        self,
        launchers: Launchers,
        limits: Limits,
        variables: Variables,
        files: GivenFiles,
        stand_ins: Callable[[Iterable[str], Version], StandIns],
    ) -> None:
        self.fared = Fared()  # under the plan that was last loaded or recalled
        self.unimportable: dict[str, Raised] = {}
        self.hidden = launchers.lean.settings.hidden
        self.program: Program = variables.program
        self.variables, self.stand_ins = variables, stand_ins
        self._launchers, self._limits, self._files = launchers, limits, files
        self._launcher = launchers.lean
        self._plan = Plan([])
        self._loaded: Loaded | None = None
        self._fared: dict[object, Fared] = {}
        self._stopped: dict[object, dict[Statement, Stopped]] = defaultdict(dict)  # by setting
        self._bad_modules: set[str] = set()
        self._waited_for = set(variables.needed if variables.names else ())
        self._patience = _PATIENCE * limits.exercise_seconds

    def wait_for(self, statement: Statement) -> bool:
        """Gives a statement that was stopped as long as an exercise, from now on. False if it has had that."""
        if statement in self._waited_for:
            return False
        self._waited_for.add(statement)
        for stopped in self._stopped.values():
            stopped.pop(statement, None)
        self.close()
        return True

    def recall(self, plan: Plan) -> Fared:
        # Variables are judged from what each run left, so one run must not overwrite the record of another.
        key = plan.key if plan.for_variables else plan.setting
        if key not in self._fared:
            self._fared[key] = Fared(self._stopped[plan.setting])
        self.fared = self._fared[key]
        return self.fared

    @property
    def has_libraries(self) -> bool:
        """Whether the notebook has needed more than NumPy."""
        return self._launcher is not self._launchers.lean or not self._launcher.settings.lean

    def has_loaded(self, plan: Plan) -> bool:
        return self._loaded is not None and plan == self._plan

    def load(self, plan: Plan) -> Loaded:
        if plan != self._plan:
            self.close()
            self._plan = plan
            self._inherit_stops(plan)
        fared = self.recall(plan)
        while self._loaded is None:
            if self._launcher is self._launchers.lean and any(map(_libraries_of, plan.statements)):
                self._launcher = self._launchers.full  # a lean child would only get as far as that import
            functions = sorted(self.program.exercises.difference(self.variables.names))
            process = Process(
                self._launcher, exercises=functions, dummies=sorted(plan.dummies), older=sorted(plan.older)
            )
            spent = fared.seconds
            try:
                self._loaded = self._try_loading(process)
            except NeedsLibraries:
                self._launcher = self._launchers.full
                fared.seconds = spent
            finally:
                if self._loaded is None:
                    process.close()
        return self._loaded

    def calls(
        self, plan: Plan, name: str, scripts: Sequence[Script], forbidden: Collection[str], stand_ins: StandIns
    ) -> Iterator[Reply]:
        """Runs the first script on an answer, and as many more as go well at once. Read all the replies."""
        moment = plan.moment if name in self.variables.names else None
        requests = [
            Request({"do": "call", "name": name, "moment": moment, "script": _sent(each)}, self._time(each), each.room)
            for each in scripts
        ]
        with closing(self._replies(plan, requests, scripts[0].libraries, forbidden, stand_ins)) as replies:
            for reply in replies:
                if reply.too_large:
                    raise Stopped("returned far more data than any right answer has")
                if reply.error and reply.error.type == "RecursionError":
                    raise Stopped("was stopped because it keeps calling itself without end", timed_out=True)
                yield reply
                if reply.threads and not plan.for_variables:  # their time would be charged to the next call
                    self.close()
                    return

    def rewritten(
        self,
        plan: Plan,
        scripts: list[Script],
        forbidden: Collection[str],
        stand_ins: StandIns,
        seconds: float,
        **details: Any,
    ) -> Reply:
        """Runs the scripts on other versions of an answer. The details are those of the child's `do_rewritten`."""
        room = 2 * len(details["sources"]) * sum(script.room for script in scripts) + MAX_VALUE_BYTES
        request = Request({"do": "rewritten", "scripts": list(map(_sent, scripts)), **details}, seconds, room)
        libraries = sorted({module for script in scripts for module in script.libraries})
        (reply,) = self._replies(replace(plan, data=scripts[0].data), [request], libraries, forbidden, stand_ins)
        return reply

    def _time(self, script: Script) -> float:
        calls = sum(step.action == "call" for step in script.steps)  # the child may have to make them all again
        return max(self._limits.call_seconds, min(calls * self._limits.call_seconds, self._limits.exercise_seconds))

    def _replies(
        self, plan: Plan, requests: list[Request], libraries: list[str], forbidden: Collection[str], stand_ins: StandIns
    ) -> Generator[Reply, None, None]:
        for request in requests:
            request.message.update(forbidden=sorted(forbidden), replaced=list(stand_ins.stubs))
        stand_ins.begin_call(plan.data)
        try:
            process = self.load(plan).process
            for module in libraries:
                process.request("preimport", _IMPORT_SECONDS, module=module)
            with stand_ins.serving():
                for reply in process.replies(requests, stand_ins):
                    requests = requests[1:]
                    stand_ins.begin_call(plan.data)
                    yield reply
        except NeedsLibraries:
            self.close()
            self._launcher = self._launchers.full
            yield from self._replies(plan, requests, libraries, forbidden, stand_ins)

    def close(self) -> None:
        loaded, self._loaded = self._loaded, None
        if loaded:
            loaded.process.close()

    def _inherit_stops(self, plan: Plan) -> None:
        """What hangs on the released data is not waited for again on a hidden version."""
        if plan.data:
            stopped = self.recall(replace(plan, data=())).stopped
            self.recall(plan).stopped.update(stopped)

    def _try_loading(self, process: Process) -> Loaded | None:
        """None if a statement cost us the process. It is left out next time, half-done effects and all."""
        plan = self._plan
        process.provide(self._files.on(plan.data))
        for path, content in self.program.files.items():
            process.put(path, self._files.version_of(content, plan.data))
        imported = set(self._bad_modules)
        statements = plan.statements
        stand_ins = self.stand_ins(dict.fromkeys(swap.exercise for swap in plan.swaps), plan.data)
        draws = self.variables.at_starts(stand_ins.draws(), statements) if plan.draws_alike else {}
        self.unimportable.clear()
        self._swap(process, None, stand_ins)
        for number, statement in enumerate(statements):
            is_last_in_cell = number + 1 == len(statements) or statements[number + 1].cell != statement.cell
            if generators := draws.get(statement):
                self._help(process, "draw_alike", generators=generators)
            if not self._is_left_out(statement):
                if self._is_troubled(_MOST_STOPS, _SLOWEST_LOAD):
                    raise GraderFault("Too many of the notebook's statements hang, crash or run for long.")
                if not self._import_for(process, statement, imported):
                    return None
                if not self._run(process, number, statement, is_last_in_cell, stand_ins):
                    return None
            if plan.for_variables and is_last_in_cell:
                self._keep(process, statement.cell)
            self._swap(process, statement, stand_ins)
        try:
            reply = process.request("finish_loading", self._limits.statement_seconds)
            chosen = {name: statements[number] for name, number in reply.chosen.items()}
        except (Stopped, IndexError):
            if not any(map(self._is_spare, statements)) or self._is_troubled(_FEW_STOPS, _SLOW_LOAD):
                raise GraderFault("The notebook left its Python process unusable.") from None
            self.fared.seconds += _SLOW_LOAD * self._limits.statement_seconds  # once more, with less of it
            return None
        return Loaded(process, chosen, frozenset(reply.tools))

    def _is_left_out(self, statement: Statement) -> bool:
        is_too_much = self._is_troubled(_FEW_STOPS, _SLOW_LOAD) and self._is_spare(statement)
        return statement in self.fared.stopped or is_too_much

    def _keep(self, process: Process, cell: int) -> None:
        for name in (name for name in self.variables.names if cell in self.variables.moments(name)):
            self._help(process, "keep", variable=name, first=self.variables.first_cell(name), moment=cell)

    def _swap(self, process: Process, after: Statement | None, stand_ins: StandIns) -> None:
        for swap in (swap for swap in self._plan.swaps if swap.after == after):
            self._help(process, "swap", **stand_ins.swap(swap.exercise, set(swap.others)))

    def _help(self, process: Process, do: str, **details: Any) -> None:
        """A step of our own, which the notebook can spoil only by what it has left behind."""
        try:
            process.request(do, _IMPORT_SECONDS, **details)
        except Stopped as stopped:
            raise GraderFault(f"Copying one of the notebook's variables {stopped}.") from None

    def _import_for(self, process: Process, statement: Statement, imported: set[str]) -> bool:
        """Imports have a limit of their own, so that a slow library times no function out. False if one is stopped."""
        for module in _libraries_of(statement):
            if module in imported:
                continue
            imported.add(module)
            try:
                error = process.request("preimport", _IMPORT_SECONDS, module=module).error
            except Stopped:
                self._bad_modules.add(module)
                return False
            # Of `from a import b`, a.b need be no module.
            if error and not (error.missing == module and module.rpartition(".")[0] in statement.imports):
                self.unimportable[module] = error
        return True

    def _run(self, process: Process, number: int, statement: Statement, ends_cell: bool, stand_ins: StandIns) -> bool:
        """False if it was stopped."""
        seconds, fared = self._limits.statement_seconds, self.fared
        is_given = self._plan.for_variables and not self.program.is_students(statement)
        patient = is_given or (bool(self._waited_for) and statement in self._waited_for)
        if patient:
            seconds = max(seconds, min(self._limits.exercise_seconds, self._patience))
        source = self._files.found_here(statement.source)
        details = {"number": number, "source": source, "cell": statement.cell, "line": statement.line}
        details["ends_cell"] = ends_cell
        details["forbidden"] = sorted(self._plan.watched.get(statement, ()))
        try:
            with stand_ins.serving():
                reply = process.request("run", seconds, stand_ins, binds=sorted(statement.binds), **details)
            fared.unlike |= stand_ins.unlike
            if reply.threads and self._is_spare(statement) and not self._plan.for_variables:
                raise Stopped("left a thread running")
        except Stopped as stopped:
            fared.stopped[statement] = stopped
            if patient:
                self._patience -= seconds
            return False
        if patient:
            self._patience -= reply.seconds
        else:
            fared.seconds += reply.seconds
        _note(fared.raised, statement, reply.error)
        _note(fared.absent, statement, reply.absent)
        _note(fared.library, statement, reply.library)
        return True

    def _is_spare(self, statement: Statement) -> bool:
        """Whether no answer needs it."""
        return statement not in self.program.needed and not (
            self.variables.names and statement in self.variables.needed
        )

    def _is_troubled(self, stops: int, slowness: float) -> bool:
        too_slow = self.fared.seconds >= slowness * self._limits.statement_seconds
        return too_slow or len(self.fared.stopped) + len(self._bad_modules) >= stops


def _sent(script: Script) -> dict[str, object]:
    return {"steps": script.steps, "arguments": script.arguments, "room": script.room, "figure": script.figure}


def _libraries_of(statement: Statement) -> list[str]:
    """What it imports that a lean child lacks."""
    return [module for module in statement.imports if module.partition(".")[0] not in PACKAGES]


def _note(outcomes: dict[Statement, Any], statement: Statement, outcome: object) -> None:
    if outcome:
        outcomes[statement] = outcome
    elif outcomes:
        outcomes.pop(statement, None)
