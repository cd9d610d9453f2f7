"""The `check` fixture: a test's only way to the student's answer."""

import math
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lingrade.common.text import code_list, printable, sentence
from lingrade.errors import GraderFault
from lingrade.sandbox.codec import Opaque
from lingrade.sandbox.plots import Plot
from lingrade.sandbox.script import ANSWER, SELF, Script, Step, Version
from lingrade.sandbox.tables import is_table
from lingrade.suite.catalogue import HIDDEN
from lingrade.suite.compare import Mismatch, compare, conform, has_objects
from lingrade.suite.compare.plots import require_readable
from lingrade.suite.compare.tables import OtherColumns
from lingrade.suite.oracle import Case, call_step, encoded
from lingrade.suite.proxy import Proxy, with_proxies
from lingrade.suite.trial import Failed, Trial, looked_at

_PREDICTS = ("predict", "decision_function")  # whatever the model, these give a result for each row


@dataclass(frozen=True)
class Check:
    """Reaches the student's answer with fresh copies of the arguments, and fails the test in plain words."""

    _trial: Trial
    _part: str | int | None = None
    _data: Version = ()
    _object: Proxy | None = None
    _member: str = ""

    def part(self, key: str | int) -> "Check":
        """Looks only at one key of a dict, item of a tuple or column of a table; or a figure's "data" or "labels"."""
        return replace(self, _part=key)

    def of(self, proxy: Proxy, member: str = "") -> "Check":
        """Looks at a method or an attribute of an object that `call` gave. Without a `member`, it calls the object."""
        if not isinstance(proxy, Proxy):
            raise Failed(f"{self._trial.oracle.subject} gave plain data where an object is expected.")
        return Check(self._trial, None, proxy._check._data, proxy, member)

    def with_hidden_data(self, files: Mapping[str, Any] | None = None) -> "Check":
        """Runs the notebook again on other versions of its files: these tables, texts, bytes or paths, by name.

        Without `files`, those in the suite's folder hidden/.
        """
        if not isinstance(files, Mapping | None):
            raise GraderFault('check.with_hidden_data takes nothing, or a dict such as {"data.csv": table}')
        reference = self._trial.oracle.reference
        given = reference.hidden_files() if files is None else {name: _as_file(name, files[name]) for name in files}
        if not given:
            raise GraderFault(f"there is no file in autograder/{reference.assignment}/{HIDDEN}/")
        for name in given.keys() - reference.material.files.keys():
            raise GraderFault(f"`{name}` is no file that {reference.assignment} hands out, so nothing would read it")
        return Check(self._trial, self._part, tuple(sorted(given.items())))

    def matches_reference(self, /, *args: Any, **kwargs: Any) -> None:
        """Fails unless the answer has the reference's type, shape and values."""
        case = self._case(*self._step(args, kwargs))
        if not case.is_known:
            raise GraderFault(f"the reference's object fails at `{self._member}`")
        if isinstance(case.expected, Plot) and self._part != "labels":
            require_readable(case.expected)
        with self._observing(case, exact=True) as (actual, expected, label):
            if has_objects(expected) and not (isinstance(expected, Opaque) and expected == SELF):
                raise GraderFault("an object cannot be compared. Get it with check.call(), and test what it does")
            compare(actual, expected, self._trial.oracle.tolerance, label)

    def call(self, /, *args: Any, **kwargs: Any) -> Any:
        """The answer or its proxy, for the test to judge. Fails unless it has the reference's type and shape."""
        return self._value(self._case(*self._step(args, kwargs)))

    def score(
        self,
        metric: Callable[..., Any],
        truth: Any,
        /,
        *rows: Any,
        at_least: float = -math.inf,
        at_most: float = math.inf,
    ) -> float:
        """Fails unless `metric(truth, predictions)` is within the bounds. A model is asked to `predict` the `rows`."""
        if (at_least, at_most) == (-math.inf, math.inf):
            raise GraderFault("check.score needs `at_least` or `at_most`")
        is_model = self._trial.oracle.kind == "variable" and rows and not self._object
        predictions = (self.of(self.call(), "predict") if is_model else self).call(*rows)
        if np.ndim(truth) == 1 and self._member == "predict_proba" and np.shape(predictions)[1:] == (2,):
            predictions = np.asarray(predictions)[:, 1]  # as scikit-learn's metrics take it
        name = getattr(metric, "__name__", "").strip("<>").replace("lambda", "") or "score"
        try:
            with warnings.catch_warnings(action="ignore"):
                score = float(metric(truth, predictions))
        except (ValueError, TypeError) as error:
            hint = f"`{name}` cannot be worked out from your predictions."
            raise Failed(f"{hint} {printable(str(error), 200)}", hint=hint) from None
        if not at_least <= score <= at_most:
            wanted = f"at most {at_most:g}" if score > at_most or at_least == -math.inf else f"at least {at_least:g}"
            raise Failed(
                f"Your `{name}` is {score:.4g}, and should be {wanted}.", hint=f"Your `{name}` is not {wanted}."
            )
        return score

    def _step(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Step | None, list[Any]]:
        oracle = self._trial.oracle
        if not self._object:
            if oracle.kind != "variable":
                return call_step(ANSWER, "", oracle.signature, args, kwargs)
            if args or kwargs:
                raise GraderFault(f"`{oracle.name}` is a variable, so it takes no arguments")
            return None, []
        target = self._object._target()
        if not self._member:
            return call_step(target, "", self._object._signature, args, kwargs)
        if not (args or kwargs or self._is_method()):
            return Step("get", target, self._member), []
        # The student's model may be of another class than the reference's, with other defaults.
        signature = None if oracle.kind == "variable" else self._member_of_reference().signature
        return call_step(target, self._member, signature, args, kwargs)

    def _member_of_reference(self) -> Case:
        assert self._object
        return self._case(Step("get", self._object._target(), self._member), [])

    def _is_method(self) -> bool:
        return self._member_of_reference().is_method

    def _require(self) -> None:
        """Fails unless the student's object has the member too."""
        self._trial.call(self._member_of_reference(), exact=False)

    def _case(self, step: Step | None, arguments: list[Any]) -> Case:
        start = Script(data=self._data)
        return self._trial.oracle.case(
            self._trial.history.get(self._data, start).then(step, arguments) if step else start
        )

    def _note(self, step: Step, values: list[Any]) -> int:
        """Adds a step whose result the test has seen already. Returns its number."""
        before = self._trial.history.get(self._data, Script(data=self._data))
        self._trial.history[self._data] = before.then(step, encoded(values))
        return len(before.steps)

    def _judged_by_test(self, step: Step, values: list[Any]) -> Any:
        return Check(self._trial, _data=self._data)._value(self._case(step, encoded(values)))

    def _value(self, case: Case) -> Any:
        trial, steps = self._trial, case.script.steps
        with self._observing(case, exact=False) as (actual, expected, label):
            is_method = self._member and case.is_known and steps[-1].action == "call"
            if is_method and isinstance(expected, Opaque | None) and expected in (SELF, None):
                # What it returns is for a test of its own: a `fit` without `return self` must not fail all the others.
                return self._object if expected else None
            is_free = trial.oracle.kind == "variable" and steps and not steps[-1].member.startswith(_PREDICTS)
            if trial.oracle.kind == "variable" and steps and not is_free and _differs_by_a_column(actual, expected):
                actual = actual.reshape(expected.shape)
            try:
                answer = actual if is_free or not case.is_known else conform(actual, expected, label)
            except OtherColumns as mismatch:
                answer, trial.odd_columns = actual, self._failure(case, mismatch)
        check = Check(trial, _data=self._data)
        if isinstance(answer, Opaque) and self._part is None:
            return self._object if answer == SELF else Proxy(check, answer, len(steps) - 1, (), case.signature)
        if has_objects(answer):
            return with_proxies(answer, check, len(steps) - 1, () if self._part is None else (self._part,))
        # Or a test that changes the answer would change it for the others that share it.
        return deepcopy(answer) if trial.sharing or trial.oracle.kind == "variable" else answer

    @contextmanager
    def _observing(self, case: Case, exact: bool) -> Iterator[tuple[Any, Any, str]]:
        trial, script = self._trial, case.script
        actual = trial.call(case, exact, self._part)
        if script.steps and (trial.oracle.kind != "function" or self._object or has_objects(case.expected)):
            trial.history[self._data] = script
        try:
            yield looked_at(actual, case, self._part, trial.oracle.label(script))
        except Mismatch as mismatch:
            raise self._failure(case, mismatch) from None

    def _failure(self, case: Case, mismatch: Mismatch) -> Failed:
        hint = _without_hidden_names(mismatch.hint, case.script.data, self._trial.oracle.reference.material.files)
        return Failed(sentence(f"{_circumstances(case)}{mismatch}"), hint=hint)


def _without_hidden_names(hint: str, data: Version, released: Mapping[str, bytes]) -> str:
    """A key or a column may be named after a value that only the hidden data has."""

    def shown(quoted: re.Match[str]) -> str:
        name = quoted[1].removesuffix("...").encode()
        return "`...`" if any(name in hidden and name not in released[path] for path, hidden in data) else quoted[0]

    return re.sub(r"`([^`]+)`", shown, hint)


def _differs_by_a_column(actual: Any, expected: Any) -> bool:
    """A model that was fitted to a column of shape (n, 1) predicts one."""
    are_arrays = isinstance(actual, np.ndarray) and isinstance(expected, np.ndarray)
    return are_arrays and {actual.shape, expected.shape} == {(expected.size,), (expected.size, 1)}


def _circumstances(case: Case) -> str:
    script = case.script
    parts = [f"on a hidden version of {code_list(path for path, _ in script.data)}"] if script.data else []
    *earlier, last = script.steps or [None]
    calls = [f"`{step.member}`" for step in earlier if step and step.action == "call" and step.member]
    if calls:
        parts.append(f"after {', '.join(['...'] * (len(calls) > 6) + calls[-6:])}")
    if last and last.action == "call":
        first = len(script.parameters) - len(last.parameters)
        given = list(zip(last.parameters, case.arguments[first:], strict=True))
        if given:
            parts.append(f"with {', '.join(describe_argument(*each) for each in given)}")
    return f"{', '.join(parts)}: " if parts else ""


def describe_argument(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray) or is_table(value):
        return f"`{name}` of shape {value.shape}"
    if isinstance(value, np.ufunc):
        return f"`{name}` = `np.{value.__name__}`"
    if isinstance(value, bool) or (isinstance(value, str) and len(value) <= 20):
        return f"`{name}` = {value!r}"
    return f"`{name}` = {value:.4g}" if isinstance(value, int | float | np.number) else f"`{name}`"


def _as_file(name: str, content: Any) -> bytes:
    if is_table(content) and name.endswith((".csv", ".tsv")):
        has_labels = any(content.index.names)
        content = content.to_csv(index=has_labels, sep="\t" if name.endswith(".tsv") else ",", lineterminator="\n")
    if not isinstance(content, str | bytes | Path):
        raise GraderFault(f"give the hidden `{name}` as text, bytes or a Path; or, for a .csv or .tsv, as a DataFrame")
    return (
        content.read_bytes() if isinstance(content, Path) else content.encode() if isinstance(content, str) else content
    )
