"""A student's notebook loaded in the sandbox. A statement that hangs or crashes is left out of the next load."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from lingrade.config import Limits
from lingrade.errors import GraderFault
from lingrade.notebooks.code.program import Program
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.launch import Launchers
from lingrade.sandbox.process import NeedsLibraries, Process, StandIn, Stopped
from lingrade.sandbox.replies import Raised, Reply

_IMPORT_SECONDS = 30
# Once a notebook has lost this many processes, only what the answers need is run. Past the second, we give up.
_FEW_STOPS, _MOST_STOPS = 3, 20
# Likewise for the CPU time of loading it, in multiples of the limit for one statement.
_SLOW_LOAD, _SLOWEST_LOAD = 3, 60
# For the slow statements that answers need, over all loads, in multiples of the limit for one exercise.
_PATIENCE = 6


@dataclass(frozen=True)
class Plan:
    """What to run, and how to make this machine more like the student's."""

    statements: list[Statement]
    dummies: frozenset[str] = frozenset()  # the missing modules to imitate
    older_numpy: bool = False


@dataclass
class Loaded:
    process: Process
    chosen: dict[str, Statement]  # what defined each answer
    tools: frozenset[str]  # the global names that hold functions, classes or modules


class Session:
    def __init__(self, launchers: Launchers, limits: Limits, program: Program) -> None:
        self.stopped: dict[Statement, Stopped] = {}  # not run again, but for `wait_for`
        # How each statement fared when it last ran:
        self.raised: dict[Statement, Raised] = {}
        self.absent: dict[Statement, str] = {}  # as in `Reply`
        self.unimportable: dict[str, Raised] = {}
        self.hidden = launchers.lean.settings.hidden
        self.program, self._launchers, self._limits = program, launchers, limits
        self._launcher = launchers.lean
        self._plan = Plan([])
        self._loaded: Loaded | None = None
        self._bad_modules: set[str] = set()
        self._load_seconds = 0.0
        self._waited_for: set[Statement] = set()
        self._patience = _PATIENCE * limits.exercise_seconds

    def wait_for(self, statement: Statement) -> bool:
        """Gives a statement that was stopped as long as an exercise, from now on. False if it has had that."""
        if statement in self._waited_for:
            return False
        self._waited_for.add(statement)
        del self.stopped[statement]
        self.close()
        return True

    def load(self, plan: Plan) -> Loaded:
        if plan != self._plan:
            self.close()
            self._plan = plan
        while self._loaded is None:
            process = Process(self._launcher, sorted(self.program.exercises), plan.dummies, plan.older_numpy)
            spent = self._load_seconds
            try:
                self._loaded = self._try_loading(process)
            except NeedsLibraries:
                self._launcher = self._launchers.full()
                self._load_seconds = spent
            finally:
                if self._loaded is None:
                    process.close()
        return self._loaded

    def call(
        self, name: str, arguments: list[Any], forbidden: Collection[str], replaced: list[str], stand_in: StandIn
    ) -> Reply:
        """Calls an answer under the plan that was last loaded. `stand_in` works out the `replaced` exercises."""
        details = {"name": name, "arguments": arguments, "forbidden": sorted(forbidden), "replaced": replaced}
        try:
            reply = self.load(self._plan).process.request("call", self._limits.call_seconds, stand_in, **details)
        except NeedsLibraries:
            self.close()
            self._launcher = self._launchers.full()
            return self.call(name, arguments, forbidden, replaced, stand_in)
        if reply.too_large:
            raise Stopped("returned far more data than any right answer has")
        if reply.error and reply.error.type == "RecursionError":
            raise Stopped("was stopped because it keeps calling itself without end", timed_out=True)
        if reply.threads:  # their time would be charged to the next call
            self.close()
        return reply

    def close(self) -> None:
        loaded, self._loaded = self._loaded, None
        if loaded:
            loaded.process.close()

    def _try_loading(self, process: Process) -> Loaded | None:
        """None if a statement cost us the process. It is left out next time, half-done effects and all."""
        for path, content in self.program.files.items():
            process.put(path, content)
        imported = set(self._bad_modules)
        statements = self._plan.statements
        self.unimportable.clear()
        for number, statement in enumerate(statements):
            if statement in self.stopped or (self._is_troubled(_FEW_STOPS, _SLOW_LOAD) and self._is_spare(statement)):
                continue
            if self._is_troubled(_MOST_STOPS, _SLOWEST_LOAD):
                raise GraderFault("Too many of the notebook's statements hang, crash or run for long.")
            if not (self._import_for(process, statement, imported) and self._run(process, number, statement)):
                return None
        try:
            reply = process.request("finish_loading", self._limits.statement_seconds)
            chosen = {name: statements[number] for name, number in reply.chosen.items()}
        except (Stopped, IndexError):
            if not any(map(self._is_spare, statements)) or self._is_troubled(_FEW_STOPS, _SLOW_LOAD):
                raise GraderFault("The notebook left its Python process unusable.") from None
            self._load_seconds += _SLOW_LOAD * self._limits.statement_seconds  # once more, with less of it
            return None
        return Loaded(process, chosen, frozenset(reply.tools))

    def _import_for(self, process: Process, statement: Statement, imported: set[str]) -> bool:
        """Imports have a limit of their own, so that a slow library times no function out. False if one is stopped."""
        for module in statement.imports:
            if module in imported or module.partition(".")[0] in {"numpy", *sys.stdlib_module_names}:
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

    def _run(self, process: Process, number: int, statement: Statement) -> bool:
        """False if it was stopped."""
        seconds = self._limits.statement_seconds
        patient = bool(self._waited_for) and statement in self._waited_for
        if patient:
            seconds = max(seconds, min(self._limits.exercise_seconds, self._patience))
        code = {"source": statement.source, "cell": statement.cell, "line": statement.line}
        try:
            reply = process.request("run", seconds, None, number=number, binds=sorted(statement.binds), **code)
            if reply.threads and self._is_spare(statement):
                raise Stopped("left a thread running")
        except Stopped as stopped:
            self.stopped[statement] = stopped
            if patient:
                self._patience -= seconds
            return False
        if patient:
            self._patience -= reply.seconds
        else:
            self._load_seconds += reply.seconds
        _note(self.raised, statement, reply.error)
        _note(self.absent, statement, reply.absent)
        return True

    def _is_spare(self, statement: Statement) -> bool:
        """Whether no answer needs it."""
        return statement not in self.program.needed

    def _is_troubled(self, stops: int, slowness: float) -> bool:
        too_slow = self._load_seconds >= slowness * self._limits.statement_seconds
        return too_slow or len(self.stopped) + len(self._bad_modules) >= stops


def _note(outcomes: dict[Statement, Any], statement: Statement, outcome: object) -> None:
    if outcome:
        outcomes[statement] = outcome
    elif outcomes:
        outcomes.pop(statement, None)
