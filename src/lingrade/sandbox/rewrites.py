"""In the child: running rewritten versions of the student's own answer. It never learns what they ought to give."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any

from lingrade.sandbox import codec, figures
from lingrade.sandbox.meter import Meter, OutOfSteps, Tracer
from lingrade.sandbox.namespace import Namespace
from lingrade.sandbox.script import Performer, Step, carried
from lingrade.sandbox.sightings import NOTER, Noter

_FILE = "<rewritten>"
_COUNTED = (_FILE, "<cell ")
ENDLESS = "OutOfSteps"


@dataclass
class Rewrites:
    """An *outcome* is JSON, so that the grader can tell at a glance one that it has judged before."""

    name: str
    namespace: Namespace
    most_steps: int  # for one script
    follow: Callable[[codec.Link], Any]
    before_each: Callable[[], None]
    watch: Tracer | None

    def run(self, source: str, scripts: list[dict[str, Any]], unless_first: str | None) -> list[Any]:
        """An outcome and its steps for each script, or only for the first if that one gives `unless_first`."""
        try:
            code = self.namespace.compiled(source, _FILE)
        except SyntaxError:
            return []
        found: list[Any] = []
        for script in scripts:
            found += self._outcome(code, script, {})
            has_broken = unless_first and found[0].startswith('["error"') > unless_first.startswith('["error"')
            if found[0] == unless_first or has_broken or (unless_first and ENDLESS in found[-2]):
                break
        return found

    def sightings(self, source: str, script: dict[str, Any]) -> list[Any]:
        noter = Noter(source, _FILE)
        self._outcome(noter.code, script, {NOTER: noter})
        return [json.dumps(noter.sightings), 0]

    def _outcome(self, code: CodeType, script: dict[str, Any], extra: dict[str, Any]) -> tuple[str, int]:
        self.before_each()
        names, meter = self.namespace.copy() | extra, Meter(self.most_steps, _COUNTED, self.watch)
        values = codec.decode(script["arguments"], codec.MAX_TRUSTED_BYTES, self.follow)
        try:
            with meter.counting():
                exec(code, names)
                value = Performer(names[self.name]).perform(
                    list(map(Step._make, script["steps"])), script["arguments"], values
                )
            value = carried(value, script["figure"], figures.end_figures() if script["figure"] else None)
            # The line tells how far it got, where it gives nothing to compare.
            outcome = ["value", codec.encode(value, script["room"]), meter.last_line if value is None else 0]
        except (OutOfSteps, RecursionError):
            outcome = ["error", ENDLESS, "", 0]
        except BaseException as error:
            missing = error.name if type(error) is NameError else ""
            outcome = ["error", type(error).__name__[:100], str(missing)[:100], meter.last_line]
        return codec.as_text(outcome), meter.steps
