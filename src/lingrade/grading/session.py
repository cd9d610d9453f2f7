"""A student's notebook loaded in the sandbox, and loaded again whenever its process is lost."""

import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from lingrade.config import Limits
from lingrade.errors import GraderFault
from lingrade.notebook.program import Program
from lingrade.notebook.statement import Statement
from lingrade.sandbox.launch import Launchers
from lingrade.sandbox.process import Lender, NeedsLibraries, Process, Stopped
from lingrade.sandbox.replies import Raised, Reply

_IMPORT_SECONDS = 30
# Once a notebook has lost this many processes, only what the answers need is run. Past the second, we give up.
_FEW_STOPS, _MOST_STOPS = 3, 20
# Likewise for the CPU time of loading it, in multiples of the limit for one statement.
_SLOW_LOAD, _SLOWEST_LOAD = 3, 60


@dataclass
class Loaded:
    process: Process
    chosen: dict[str, Statement] = field(default_factory=dict)  # what defined each answer
    tools: frozenset[str] = frozenset()  # the global names that hold functions, classes or modules


class Session:
    def __init__(self, launchers: Launchers, limits: Limits, program: Program) -> None:
        self.stopped: dict[Statement, Stopped] = {}  # never run again
        self.raised: dict[Statement, Raised] = {}
        self._launchers, self._limits, self._program = launchers, limits, program
        self._launcher = launchers.lean
        self._statements: list[Statement] = []
        self._loaded: Loaded | None = None
        self._bad_modules: set[str] = set()
        self._load_seconds = 0.0

    def load(self, statements: list[Statement]) -> Loaded:
        if statements != self._statements:
            self.close()
            self._statements = statements
        while self._loaded is None:
            process, spent = Process(self._launcher, sorted(self._program.exercises)), self._load_seconds
            try:
                self._loaded = self._try_loading(process)
            except NeedsLibraries:
                self._launcher, self._load_seconds = self._launchers.full(), spent
            finally:
                if self._loaded is None:
                    process.close()
        return self._loaded

    def call(
        self, name: str, arguments: list[Any], forbidden: Collection[str], borrowed: list[str], lender: Lender
    ) -> Reply:
        try:
            reply = self.load(self._statements).process.request(
                "call",
                self._limits.call_seconds,
                lender,
                name=name,
                arguments=arguments,
                forbidden=sorted(forbidden),
                borrowed=borrowed,
            )
        except NeedsLibraries:
            self.close()
            self._launcher = self._launchers.full()
            return self.call(name, arguments, forbidden, borrowed, lender)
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
        imported = set(self._bad_modules)
        for number, statement in enumerate(self._statements):
            if statement in self.stopped or (self._is_troubled(_FEW_STOPS, _SLOW_LOAD) and self._is_spare(statement)):
                continue
            if self._is_troubled(_MOST_STOPS, _SLOWEST_LOAD):
                raise GraderFault("Too many of the notebook's statements hang, crash or run for long.")
            # Imports go first and on a limit of their own, so that a slow library times no function out.
            for module in statement.imports:
                if module not in imported and module.partition(".")[0] not in {"numpy", *sys.stdlib_module_names}:
                    imported.add(module)
                    try:
                        process.request("preimport", _IMPORT_SECONDS, module=module)
                    except Stopped:
                        self._bad_modules.add(module)
                        return None
            if not self._run(process, number, statement):
                return None
        try:
            reply = process.request("settle", self._limits.statement_seconds)
            chosen = {name: self._statements[number] for name, number in reply.chosen.items()}
        except (Stopped, IndexError):
            if not any(map(self._is_spare, self._statements)) or self._is_troubled(_FEW_STOPS, _SLOW_LOAD):
                raise GraderFault("The notebook left its Python process unusable.") from None
            self._load_seconds += _SLOW_LOAD * self._limits.statement_seconds  # once more, with less of it
            return None
        return Loaded(process, chosen, frozenset(reply.tools))

    def _run(self, process: Process, number: int, statement: Statement) -> bool:
        try:
            reply = process.request(
                "run",
                self._limits.statement_seconds,
                number=number,
                source=statement.source,
                cell=statement.cell,
                line=statement.line,
                binds=sorted(statement.binds),
            )
            if reply.threads and self._is_spare(statement):
                raise Stopped("left a thread running")
        except Stopped as stopped:
            self.stopped[statement] = stopped
            return False
        self._load_seconds += reply.seconds
        if reply.error:
            self.raised.setdefault(statement, reply.error)
        return True

    def _is_spare(self, statement: Statement) -> bool:
        return statement not in self._program.needed

    def _is_troubled(self, stops: int, slowness: float) -> bool:
        too_slow = self._load_seconds >= slowness * self._limits.statement_seconds
        return too_slow or len(self.stopped) + len(self._bad_modules) >= stops
