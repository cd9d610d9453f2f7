"""Collecting an assignment's hidden tests once with pytest, then running them for any number of answers."""

import inspect
import os
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest

from lingrade.course import Assignment
from lingrade.errors import GraderFault
from lingrade.notebooks.material import Material
from lingrade.sandbox.script import copied
from lingrade.suite.catalogue import HIDDEN, load_catalogue
from lingrade.suite.check import Check
from lingrade.suite.faults import SUITE_ERRORS, fault_in
from lingrade.suite.illustration import Illustration, declared_illustrations
from lingrade.suite.oracle import Call, Case, Oracle
from lingrade.suite.reference import Reference
from lingrade.suite.seeds import first_id, seed_for
from lingrade.suite.trial import Failed, Trial

_MAX_REMEMBERED = 300
_UNUSED_PLUGINS = ("cacheprovider", "capture", "faulthandler", "logging", "terminal", "warnings")


@dataclass(frozen=True)
class Verdict:
    title: str
    weight: float
    failure: Failed | None  # None if the test passed
    method: str = ""  # of a class, that the test is for
    test: str = ""  # as in `Call`


@dataclass(frozen=True)
class _Test:
    item: pytest.Item
    title: str
    weight: float
    method: str
    sharing: str | None  # its label in `same_calls`


def with_suite(assignment: Assignment, material: Material, secret: str, work: Callable[["Suite"], None]) -> None:
    """Calls `work` inside a pytest session. Raises GraderFault if the suite is not fit to grade with."""
    with Reference(assignment, material).opened() as reference:
        suite = Suite(reference, secret, work)
        if not assignment.in_code:
            work(suite)
        elif not assignment.folder("autograder").is_dir():
            raise GraderFault(
                f"There is no folder autograder/{assignment}, for the tests of `{assignment.in_code[0]}`."
            )
        else:
            _run_pytest(assignment, suite)


def _run_pytest(assignment: Assignment, suite: "Suite") -> None:
    # Nothing of the TA's own pytest set-up may select or change tests.
    for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(variable, None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    folder = assignment.course.root / "autograder"
    options = [
        *(f"autograder/{assignment}", "-c", os.devnull, "--rootdir=.", f"--confcutdir={folder}"),
        "--override-ini=python_files=*.py",  # a test in a file of another name must not be left out silently
        f"--ignore=autograder/{assignment}/{HIDDEN}",
        *("--import-mode=importlib", "--assert=plain"),  # a rewritten assert would quote the hidden test
        *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS),
    ]
    with chdir(assignment.course.root):  # pytest reads brackets and colons in an absolute path as a test's name
        code = pytest.main(options, plugins=[suite])
    if suite.problem:
        raise suite.problem
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):  # those are students' failures
        raise GraderFault(f"pytest could not run autograder/{assignment} (exit code {int(code)}).")


class Suite:
    """An assignment's tests and oracles. It is also the pytest plugin that collects and runs them."""

    def __init__(self, reference: Reference, secret: str, work: Callable[["Suite"], None]) -> None:
        self.problem: BaseException | None = None
        self.reference, assignment = reference, reference.assignment
        self._folder = os.getcwd()
        self._assignment, self._secret, self._work = assignment, secret, work
        self._tests: dict[str, list[_Test]] = {exercise: [] for exercise in assignment.in_code}
        self._raised: list[BaseException] = []
        self._trial: Trial
        self._reference_calls: dict[tuple[str, int, str], list[Call]] = {}  # by secret, draw and exercise
        self._draw = 0
        self._loading = f"autograder/{assignment}"
        try:
            self.oracles = self._load_oracles()
        except GraderFault:
            raise
        except SUITE_ERRORS as error:
            raise fault_in(assignment.course, self._loading, error) from error

    def files_of(self, exercise: str) -> set[Path]:
        """The files that hold its tests, known answers, picture, valid_input and objection."""
        oracle = self.oracles[exercise]
        files = {test.item.path for test in self._tests[exercise]}
        files.update(variant.file for variant in (*oracle.mistakes, *oracle.alternatives))
        picture, objection = oracle.illustration.picture, oracle.illustration.objection
        functions = [oracle.illustration.is_valid, objection and objection.function, picture and picture.draw]
        return files | {Path(inspect.getfile(function)) for function in functions if function}

    def public_tests(self, exercise: str) -> dict[str, str]:
        """The title of each, by its id: unless it is marked private, or its calls may show a variable's right value."""
        tests = [test for test in self._tests[exercise] if not test.item.get_closest_marker("private")]
        if self.oracles[exercise].kind != "variable" and any(it.kind == "variable" for it in self.oracles.values()):
            tests = [test for test in tests if "right" not in getattr(test.item, "fixturenames", ())]
            tests = [] if self.reference.rests_on_a_variable(exercise) else tests
        return {test.item.nodeid: test.title for test in tests}

    def weight_of(self, exercise: str) -> float:
        return sum(test.weight for test in self._tests[exercise])

    def seed_labels(self) -> set[str]:
        items = [test.item for tests in self._tests.values() for test in tests]
        is_shared = any("shared_rng" in getattr(item, "fixturenames", ()) for item in items)
        return {*map(self._seed_label, items), *[self._shared_label] * is_shared}

    def use_secret(self, secret: str) -> None:
        self._secret = secret
        if len(self._reference_calls) > _MAX_REMEMBERED:
            self._reference_calls.clear()

    @contextmanager
    def redrawn(self, draw: int) -> Iterator[None]:
        """Meanwhile the tests draw other inputs, for each number the same. 0 gives those that are graded."""
        before, self._draw = self._draw, draw
        try:
            yield
        finally:
            self._draw = before

    def reference_calls(self, exercise: str) -> list[Call]:
        """Every call that the tests make when they are run against the reference. A test that it fails is a fault."""
        if (self._secret, self._draw, exercise) not in self._reference_calls:
            if not self._tests[exercise]:
                raise GraderFault(f"autograder/{self._assignment} has no test for `{exercise}`.")
            oracle = self.oracles[exercise]
            trial = Trial(oracle, partial(oracle.reply_of, None))
            for test, verdict in zip(self._tests[exercise], self.run(exercise, trial), strict=True):
                if verdict.failure:
                    reason = verdict.failure.message or _raised(verdict.failure)
                    if oracle.kind == "variable" and trial.calls[-1].exact and self.reference.is_random():
                        reason = f"{reason} Does the solution draw random numbers without a seed?"
                    raise GraderFault(f"The reference itself fails {_where(test.item)}: {reason}")
            self._reference_calls[self._secret, self._draw, exercise] = trial.calls
        return self._reference_calls[self._secret, self._draw, exercise]

    def run(self, exercise: str, trial: Trial, method: str | None = None) -> list[Verdict]:
        """Its tests, or only those of one method."""
        return list(self.verdicts(exercise, trial, method))

    def verdicts(self, exercise: str, trial: Trial, method: str | None = None) -> Iterator[Verdict]:
        """As `run`, but each test runs only when its verdict is asked for."""
        tests = [test for test in self._tests[exercise] if method in (None, test.method)]
        replays = self._replays(exercise)
        for number, test in enumerate(tests, 1):
            self._trial = trial
            trial.test, trial.history, trial.odd_columns, trial.sharing = test.item.nodeid, {}, None, test.sharing
            following = takewhile(lambda other: other.item.nodeid in replays, tests[number:])
            later = [(other.sharing, call.case) for other in following for call in replays[other.item.nodeid]]
            if trial.stopped:
                failure: Failed | None = Failed("Not run, after the failure above.")
            else:
                failure = self._try(test.item, replays.get(test.item.nodeid, []), later)
            yield Verdict(test.title, test.weight, failure, test.method, test.item.nodeid)

    def _replays(self, exercise: str) -> dict[str, list[Call]]:
        """The calls of each test that only compares with the reference. It can be replayed from those."""
        made = defaultdict(list)
        for call in self._reference_calls.get((self._secret, self._draw, exercise), ()):
            made[call.test].append(call)
        return {test: calls for test, calls in made.items() if all(call.exact for call in calls)}

    def _try(self, item: pytest.Item, calls: list[Call], later: list[tuple[str | None, Case]]) -> Failed | None:
        """pytest runs a test that has `calls` to replay only if it fails."""
        try:
            if calls:
                if self._trial.passes(calls, later):
                    return None
                if not self._trial.needs_words:
                    return Failed()
        except Failed as stopped:
            return stopped
        except Exception as error:
            raise fault_in(self._assignment.course, item.nodeid, error) from error
        return self._run_test(item)

    def _run_test(self, item: pytest.Item) -> Failed | None:
        self._raised.clear()
        calls_before = len(self._trial.calls)
        # A suite that draws from the global generators still gives everyone the same inputs.
        random.seed(0)
        np.random.seed(0)
        # With the session as "next item", only session-scoped fixtures outlive a test.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        called = len(self._trial.calls) > calls_before
        match self._raised:
            case [] if called:
                return None
            case []:
                raise GraderFault(f"{_where(item)} never reaches the student's answer through `check`.")
            case [Failed() as failure]:
                return failure
            case [AssertionError() | pytest.fail.Exception() as error] if called:
                return Failed(str(error) or f"This does not hold for {self._trial.oracle.subject.lower()}.")
            case [Exception()] if self._trial.odd_columns:
                return self._trial.odd_columns
        raise fault_in(self._assignment.course, item.nodeid, self._raised[-1])

    def _load_oracles(self) -> dict[str, Oracle]:
        variants = load_catalogue(self._assignment.course.root, self._assignment.name)
        for variant in variants:
            file, line = variant.declared_at or (variant.file, 1)
            self._require_exercise(
                variant.exercise, f"{file.relative_to(self._assignment.course.root).as_posix()}, line {line},"
            )
            self.reference.check_variant(variant)
        illustrations = declared_illustrations(self._assignment.name)
        if not self._assignment.reference_module:
            self._loading = f"The solution of {self._assignment}"
        oracles = {}
        for name in self._assignment.in_code:
            own = [variant for variant in variants if variant.exercise == name]
            tolerance = self._assignment.exercises[name].tolerance
            oracles[name] = Oracle(name, self.reference, own, tolerance, illustrations.get(name, Illustration()))
        return oracles

    def _require_exercise(self, exercise: object, where: str) -> None:
        if exercise not in self._tests:
            raise GraderFault(f"{where} is for {exercise!r}, which the settings of {self._assignment} do not list.")

    def _add(self, item: pytest.Item) -> None:
        marker = item.get_closest_marker("exercise")
        if not marker or len(marker.args) != 1:
            raise GraderFault(f'{_where(item)} needs the marker pytest.mark.exercise("name").')
        self._require_exercise(marker.args[0], _where(item))
        docstring = inspect.getdoc(item.function) if isinstance(item, pytest.Function) else None
        if not docstring:
            raise GraderFault(f"{_where(item)} needs a docstring: it tells the student what was checked.")
        title = " ".join(docstring.split("\n\n")[0].split())
        if hasattr(item, "callspec"):
            title = f"{title.removesuffix('.')} ({item.callspec.id})."
        method = self._method(item, self.oracles[marker.args[0]])
        title = f"`{method}`: {title}" if method and not title.startswith(f"`{method}`") else title
        weight = item.get_closest_marker("weight")
        match weight.args if weight else (1,):
            case (int(share) | float(share),) if 0 < share < float("inf"):
                self._tests[marker.args[0]].append(_Test(item, title, share, method, _sharing(item)))
            case _:
                raise GraderFault(f"{_where(item)} needs a positive number in pytest.mark.weight(...).")

    def _method(self, item: pytest.Item, oracle: Oracle) -> str:
        marker = item.get_closest_marker("method")
        match marker.args if marker else None:
            case None:
                return ""
            case (str(method),) if oracle.kind == "class" and hasattr(oracle.right, method):
                return method
        raise GraderFault(f'{_where(item)} needs a method of the class `{oracle.name}` in pytest.mark.method("...").')

    @pytest.fixture
    def right(self) -> SimpleNamespace:
        """Copies of the right answers, by name, to make inputs with."""
        rights = {name: oracle.right for name, oracle in self.oracles.items()}
        for name in self._assignment.settings.dropped:
            with suppress(GraderFault):  # it is still there if a test needs it
                rights[name] = self.reference.answer(name)
        return SimpleNamespace(**{name: copied(value) for name, value in rights.items()})

    @pytest.fixture
    def check(self) -> Check:
        return Check(self._trial)

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        """The same for every student and every run; different for every course, and for tests not marked alike."""
        return self._generator(self._seed_label(request.node))

    @pytest.fixture
    def shared_rng(self) -> np.random.Generator:
        """As `rng`, but each of the assignment's tests gets the same numbers: for one hidden version of its data."""
        return self._generator(self._shared_label)

    def _generator(self, label: str) -> np.random.Generator:
        seed = seed_for(self._secret, label)
        return np.random.default_rng([seed, self._draw] if self._draw else seed)

    @property
    def _shared_label(self) -> str:
        return f"autograder/{self._assignment.first_name}"

    def _seed_label(self, item: pytest.Item) -> str:
        return _sharing(item) or first_id(self._assignment, item.nodeid)

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "exercise(name): the answer that this test grades")
        config.addinivalue_line("markers", "method(name): the method of a class that this test is for")
        config.addinivalue_line("markers", "weight(share): its share of the exercise's points; 1 by default")
        config.addinivalue_line("markers", "private: the students' own check gets no case from this test")
        config.addinivalue_line("markers", "same_calls(label): such tests get one `rng`, and each call is made once")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            reason = report.longreprtext.strip().rpartition("\n")[2]
            self.problem = GraderFault(f"pytest could not collect {report.nodeid}: {reason}")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            if not self.problem:
                for item in session.items:
                    self._add(item)
                with chdir(self._folder):
                    for exercise in self.oracles:
                        self.reference_calls(exercise)
                    self._work(self)
        except Exception as error:  # raised again once pytest has shut down
            self.problem = error
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> pytest.TestReport:
        """Keeps the exception, and spares pytest from formatting a traceback that nobody reads."""
        assert call.when != "collect"
        if call.excinfo:
            self._raised.append(call.excinfo.value)
        return pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", None, call.when
        )


def _where(item: pytest.Item) -> str:
    return f"{item.nodeid} (line {(item.location[1] or 0) + 1})"


def _raised(failure: Failed) -> str:
    return f"{failure.error.type}: {failure.error.message}" if failure.error else ""


def _sharing(item: pytest.Item) -> str | None:
    """The label of the tests with which it shares its calls, if it does."""
    marker = item.get_closest_marker("same_calls")
    if not marker:
        return None
    match marker.args:
        case (str(label),) if label:
            return label
    raise GraderFault(f'{_where(item)} needs a label in pytest.mark.same_calls("...").')
