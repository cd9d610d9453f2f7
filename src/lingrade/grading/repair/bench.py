"""Running rewritten answers in the sandbox, within a budget of work."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import TypeAdapter, ValidationError

from lingrade.errors import GraderFault
from lingrade.grading.repair import work
from lingrade.grading.session import Plan, Session
from lingrade.grading.stand_ins import StandIns
from lingrade.sandbox import codec
from lingrade.sandbox.process import Stopped
from lingrade.sandbox.replies import Raised, Reply
from lingrade.sandbox.rewrites import ENDLESS
from lingrade.sandbox.script import Script, Version
from lingrade.sandbox.sightings import Sighting
from lingrade.suite.oracle import Answer, Case

_SECONDS = 3  # for one request. Only code that is slow within one line gets there
_OUTCOMES = TypeAdapter(list[list[str | int]])
_SIGHTINGS = TypeAdapter(list[Sighting | None])


class OutOfWork(Exception):
    pass


@dataclass(frozen=True)
class Outcome:
    text: str  # as the child wrote it
    steps: int

    @cached_property
    def reply(self) -> Reply:
        try:
            match json.loads(self.text):
                case ["value", value, int()]:
                    return Reply(token="", value=codec.decode(value))
                case ["error", str(kind), str(missing), int(line)]:
                    return Reply(token="", error=Raised(type=kind, missing=missing, line=line))
        except (ValueError, RecursionError, codec.Malformed):
            pass
        return Reply(token="", error=Raised(type="Malformed"))

    @property
    def line(self) -> int:
        """Where it raised, or returned None."""
        last = self.text[self.text.rfind(" ") + 1 : -1]
        return int(last) if last.isascii() and last.isdigit() and len(last) < 6 else 0


_NOT_RUN = Outcome(json.dumps(["error", ENDLESS, "", 0]), 0)


class Bench:
    def __init__(self, session: Session, plan: Plan, name: str, forbidden: Collection[str], stand_ins: StandIns):
        self.work_left = float(work.BUDGET)
        self.per_step = work.PLAIN_LINE  # what a line of this code costs
        self.most_steps = 0  # for one call
        self._session, self._plan, self._name = session, plan, name
        self._forbidden, self._stand_ins = forbidden, stand_ins
        self._known: dict[tuple[str, object], Outcome] = {}
        self._data: Version = ()
        self._fault: GraderFault | None = None
        self._met: dict[str, Outcome] = {}

    def spend(self, units: float) -> None:
        self.work_left -= units
        if self._fault:  # the machine's, which must not pass for an answer that cannot be repaired
            raise self._fault
        if self.work_left < 0:
            raise OutOfWork

    def sift(self, sources: Sequence[str], cases: Sequence[Case], usual: Outcome) -> list[list[Outcome]]:
        """Each one's outcomes. It has fewer if its first is the `usual` one, or if it breaks."""
        return self._run(sources, [case.tight_script for case in cases], usual.text)

    def outcomes(self, source: str, cases: Sequence[Case]) -> list[Outcome]:
        new = [case for case in cases if (source, case.script.key) not in self._known]
        while new:  # a few at a time, so that slow code cannot overdraw the budget by much
            size = max(1, int(self.work_left / 4 / (self.most_steps * self.per_step)))
            some = [case for case in new if case.script.data == new[0].script.data][:size]
            self._remember(source, [case.tight_script for case in some])
            new = [case for case in new if case not in some]
        return [self._known[source, case.script.key] for case in cases]

    def answer(self, source: str) -> Answer:
        def answer(script: Script) -> Reply:
            if (source, script.key) not in self._known:
                try:
                    self._remember(source, [script])
                except OutOfWork:  # it is raised again, once the test has ended
                    return _NOT_RUN.reply
            return self._known[source, script.key].reply

        return answer

    def sightings(self, source: str, case: Case, most_steps: int) -> list[Sighting | None]:
        found = self._request([source], [case.script], most_steps=most_steps, watches=True, unless_first=None)
        try:
            return _SIGHTINGS.validate_json(str(found[0][0]))
        except (ValidationError, IndexError):
            return []

    def _remember(self, source: str, scripts: list[Script]) -> None:
        (found,) = self._run([source], scripts, None)
        for script, outcome in zip(scripts, [*found, *[_NOT_RUN] * len(scripts)], strict=False):
            self._known[source, script.key] = outcome

    def _run(self, sources: Sequence[str], scripts: list[Script], unless_first: str | None) -> list[list[Outcome]]:
        replies = self._request(sources, scripts, most_steps=self.most_steps, watches=False, unless_first=unless_first)
        found, units = [], 0.0
        for reply in [*replies, *[[]] * len(sources)][: len(sources)]:
            outcomes = []
            for script, text, steps in zip(scripts, reply[::2], reply[1::2], strict=False):
                if not (isinstance(text, str) and isinstance(steps, int) and steps >= 0):
                    break
                units += work.RUN + steps * self.per_step + (len(text) + len(script.text)) * work.CHARACTER_OF_DATA
                units += work.NEW_OUTCOME * (text not in self._met)
                outcome = self._met.setdefault(text, Outcome(text, steps))
                outcomes.append(outcome if unless_first or outcome.steps == steps else Outcome(text, steps))
            found.append(outcomes)
        self.spend(units)
        return found

    def _request(self, sources: Sequence[str], scripts: list[Script], **details: object) -> list[list[str | int]]:
        self.spend(work.REQUEST + sum(map(len, sources)) * work.CHARACTER_OF_CODE)
        if scripts[0].data != self._data:
            self._data = scripts[0].data
            self.spend(work.LOAD)
        asked = self._stand_ins.times_asked
        try:
            reply = self._session.rewritten(
                self._plan,
                scripts,
                self._forbidden,
                self._stand_ins,
                _SECONDS,
                name=self._name,
                sources=sources,
                **details,
            )
            return [] if reply.library or reply.absent else _OUTCOMES.validate_python(reply.value, strict=True)
        except (Stopped, ValidationError):
            self._session.close()
            self.spend(work.LOST_CHILD)
            return []
        except GraderFault as fault:
            self._fault = fault
            raise
        finally:
            self.work_left -= work.STAND_IN * (self._stand_ins.times_asked - asked)
