"""An *obstacle* makes an answer fail here that may work on the student's machine, such as a missing package."""

import importlib
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lingrade.common.text import code_list
from lingrade.config import Assignment
from lingrade.grading.session import Plan, Session
from lingrade.notebooks.code.parse import TOO_LONG
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import ExerciseResult
from lingrade.sandbox import older_pandas
from lingrade.sandbox.older_numpy import RENAMED
from lingrade.sandbox.replies import Raised, Reply

_OFTEN_MISSPELT = ("numpy", "matplotlib", "pandas", "tqdm")
_OFTEN_MISSPELT_STANDARD = (
    *("bisect", "collections", "copy", "decimal", "fractions", "functools", "heapq", "itertools", "math"),
    *("numbers", "operator", "random", "statistics", "time", "typing", "warnings"),
)
_NEVER_HANDED_OUT = {"reference", "autograder", "grading_config", "lingrade"}
_STARTS_PROCESSES = {"multiprocessing", "concurrent", "joblib", "subprocess"}
_NETWORK_ERRORS = {"URLError", "ConnectionError"}

# What worked in NumPy 1.24, by the words in which later versions refuse it.
_OLDER_NUMPY = re.compile(
    r"only 0-dimensional arrays can be converted|^setting an array element with a sequence\.$"
    r"|real number is required, not numpy\.ndarray|np\.sum\(generator\)|Unable to avoid copy"
    r"|in (the )?NumPy 2\.\d+|ndarray' object has no attribute '(ptp|itemset|tostring)'"
    r"|keyword argument '(newshape|interpolation)'|'numpy.linalg' has no attribute 'linalg'"
    rf"|'numpy' has no attribute '({'|'.join(RENAMED)}|msort)'|name '({'|'.join(RENAMED)})' from 'numpy'"
)
# Likewise for pandas 2.
_OLDER_PANDAS = re.compile(
    r"'(DataFrame|Series)' object has no attribute '(applymap|backfill|pad|first|last|swapaxes|ravel|view)'"
    r"|(fillna|replace)\(\) got an unexpected keyword argument '(method|downcast|limit)'"
    r"|unexpected keyword argument 'delim_whitespace'|groupby\(\) got an unexpected keyword argument 'axis'"
    r"|^Cannot specify both 'axis' and 'index'/'columns'"
    r"|Invalid frequency: .*(no longer supported|Did you mean)|^Invalid value '.*' for dtype '(str|int|bool)"
)
# What came after the oldest Python and NumPy that lingrade runs on.
_NEWER = {
    "numpy": "cumulative_prod cumulative_sum matvec unstack vecmat",
    "pandas": "col",
    "math": "fma sumprod",
    "itertools": "batched",
    "copy": "replace",
    "functools": "Placeholder",
    "heapq": "heapify_max heappop_max heappush_max heappushpop_max heapreplace_max",
    "operator": "is_none is_not_none",
    "random": "binomialvariate",
    "statistics": "kde kde_random",
    "typing": "ReadOnly TypeIs override",
}
_AWAITS = "'await' outside function"
_NO_SUCH_NAME = re.compile(r"module '(\w+)' has no attribute '(\w+)'|name '(\w+)' from '(\w+)'")


@dataclass(frozen=True)
class Obstacle:
    cause: str  # completes "Your answer ..."
    # What may get round it:
    dummy: str = ""  # for this module
    older: str = ""  # an imitation of this library's older versions
    more_time_for: Statement | None = None
    is_a_guess: bool = False  # worth a try, but no reason to doubt the result

    def leave_to_a_person(self, result: ExerciseResult) -> None:
        result.unsure, result.doubt = True, "machines-differ"
        result.status = "error"
        result.diagnosis = None
        result.message = f"Your answer {self.cause}. It may work on your own machine, so a person decides."


_ONLY_IN_JUPYTER = Obstacle("needs an `await` outside any function, which only Jupyter runs")


class ObstacleFinder:
    def __init__(self, session: Session, settings: Assignment) -> None:
        self._session, self._forbidden, self._exercises = session, settings.forbidden, settings.exercises
        self._program = session.program

    def obstacles(
        self,
        name: str,
        plan: Plan,
        is_defined: bool,
        replies: Sequence[Reply] = (),
        replaced: Collection[str] = (),
        rests_on: list[Statement] | None = None,
    ) -> list[Obstacle]:
        """Those in the way of an answer that has just failed under the plan. A variable says what it `rests_on`."""
        self._session.recall(plan)
        definitions = self._program.binders(name)
        if definitions and all(map(_ignores_its_input, definitions)):
            return []  # it is wrong on any machine
        own = [statement for statement in plan.statements if statement.binds.isdisjoint(replaced)]
        statements = self._program.rests_on(name, own) if rests_on is None else rests_on
        named = [statement for statement in statements if not _is_star(statement)]
        errors = [reply.error for reply in replies if reply.error] + self._errors_of(named)
        unknown = {error.missing for error in errors if error.type == "NameError"}
        if not is_defined:
            unknown.add(name)
        dummies_used = [*(reply.absent for reply in replies), *map(self._session.fared.absent.get, statements)]
        found = [_missing(dotted.partition(".")[0]) for dotted in dummies_used if dotted]
        found += (obstacle for error in errors for obstacle in self._in_error(error, statements))
        found += (obstacle for each in sorted(unknown) for obstacle in self._behind(each, statements, plan))
        found += self._stopped(statements)
        if is_defined and "pandas" not in plan.older and self._may_need_older_pandas(statements, errors):
            found.append(Obstacle("may need an older pandas", older="pandas", is_a_guess=True))
        return [each for each in dict.fromkeys(found) if each.older != "pandas" or self._exercises[name].older_pandas]

    def way_round(self, plan: Plan, obstacles: Sequence[Obstacle]) -> Plan | None:
        """The plan to try next. None where nothing more can be done."""
        waited = [self._session.wait_for(each.more_time_for) for each in obstacles if each.more_time_for]
        dummies = plan.dummies | {each.dummy for each in obstacles if each.dummy}
        easier = replace(plan, dummies=dummies, older=plan.older | {each.older for each in obstacles if each.older})
        return easier if easier != plan or any(waited) else None

    def _may_need_older_pandas(self, statements: list[Statement], errors: list[Raised]) -> bool:
        """In pandas 2, `counts[0]` was the first entry of a Series with labels."""
        if "pandas" not in _packages_imported(self._program.statements) or not self._session.has_libraries:
            return False
        is_position = any(error.type == "KeyError" and error.message.lstrip("-").isdigit() for error in errors)
        own = filter(self._program.is_students, statements)
        return is_position or any(map(older_pandas.may_matter_to, (each.source for each in own)))

    def _errors_of(self, statements: list[Statement]) -> list[Raised]:
        """What they raised, and then their imports that failed, which the code may have caught."""
        modules = (module for statement in statements for module in statement.imports)
        errors = [*map(self._session.fared.raised.get, statements), *map(self._session.unimportable.get, modules)]
        return [error for error in errors if error]

    def _in_error(self, error: Raised, statements: list[Statement]) -> Iterator[Obstacle]:
        said = f"{error.type}: {error.message}".rstrip(".")
        found = _NO_SUCH_NAME.search(error.message)
        if error.type == "ModuleNotFoundError":
            if error.missing and not self._is_nowhere(error.missing):
                yield _missing(error.missing)
        elif error.type in {"FileNotFoundError", "PermissionError"} and (error.missing or "not found" in said):
            file = error.missing or error.message.removesuffix(" not found.")
            if not any(Path(file).is_relative_to(folder) for folder in self._session.hidden):
                yield Obstacle(f"needs `{file}`, which was not handed in or is out of reach here")
        elif error.type in {"PermissionError", "OSError"}:
            packages = _STARTS_PROCESSES & _packages_imported(statements)
            if packages:
                yield Obstacle(f"starts a process through {code_list(sorted(packages))}, which is not possible here")
        elif error.type in _NETWORK_ERRORS:
            yield Obstacle("needs the network, which is out of reach here")
        elif error.type == "SyntaxError" and _AWAITS in error.message:
            yield _ONLY_IN_JUPYTER
        elif _OLDER_NUMPY.search(error.message):
            yield Obstacle(f"needs an older NumPy than the one here ({said})", older="numpy")
        elif _OLDER_PANDAS.search(error.message):
            yield Obstacle(f"needs an older pandas than the one here ({said})", older="pandas")
        elif found:
            module, name = found.group(1, 2) if found[1] else found.group(4, 3)
            if name in _NEWER.get(module, "").split():
                yield Obstacle(f"uses `{module}.{name}`, which is newer than what is installed here")

    def _behind(self, name: str, statements: list[Statement], plan: Plan) -> Iterator[Obstacle]:
        """The obstacles that may have kept this name from being defined."""
        for broken in self._program.broken:
            if broken.reason == TOO_LONG and name in broken.binds:
                yield Obstacle(f"needs `{name}` from cell {broken.cell}, which is too long to be run here")
            elif _AWAITS in broken.reason and name in broken.binds:  # newer Pythons find it out this early
                yield _ONLY_IN_JUPYTER
        cell = self._program.magic_defining(name)
        if cell:
            yield Obstacle(f"needs `{name}` from cell {cell.number}, whose `%%` command cannot be run here")
        # At home, an untouched stub replaces what was imported above it.
        last_stub = max(((stub.cell, stub.line) for stub in self._program.stubs if name in stub.binds), default=(0, 0))
        for statement in statements:
            if name in statement.binds or (_is_star(statement) and (statement.cell, statement.line) > last_stub):
                for error in self._errors_of([statement]):
                    yield from self._in_error(error, [statement])
                if _is_star(statement):
                    yield from map(_missing, sorted(plan.dummies & _packages_imported([statement])))

    def _stopped(self, statements: list[Statement]) -> Iterator[Obstacle]:
        for statement in statements:
            stopped = self._session.fared.stopped.get(statement)
            if stopped and (stopped.timed_out or stopped.out_of_room):
                cause = f"needs the statement in {statement.place}, which {stopped}"
                yield Obstacle(cause, more_time_for=statement if stopped.timed_out else None)

    def _is_nowhere(self, module: str) -> bool:
        """Whether the import fails for the student too, as a misspelt one does."""
        package, dot, _ = module.partition(".")
        libraries = {*_OFTEN_MISSPELT, *self._forbidden}
        if package in _NEVER_HANDED_OUT or (dot and package in {*libraries, *sys.stdlib_module_names}):
            return True
        if package == "np" or any(_is_slip(package, library) for library in libraries):
            return True
        # A module of the student's own may be called `maths`, but then it has other things in it.
        taken = self._names_taken_from(package)
        near = (name for name in _OFTEN_MISSPELT_STANDARD if _is_slip(package, name))
        return any(taken <= vars(importlib.import_module(name)).keys() for name in near)

    def _names_taken_from(self, package: str) -> set[str]:
        code = "\n".join(statement.source for statement in self._program.statements)
        name = re.escape(package)
        aliases = "|".join([name, *re.findall(rf"import {name} as (\w+)", code)])
        return {*re.findall(rf"\b(?:{aliases})\.(\w+)", code), *re.findall(rf"from {name} import (\S+)", code)}


def _missing(module: str) -> Obstacle:
    return Obstacle(f"needs `{module}`, which is not installed here and was not handed in", dummy=module)


def _packages_imported(statements: list[Statement]) -> set[str]:
    return {module.partition(".")[0] for statement in statements for module in statement.imports}


def _ignores_its_input(definition: Statement) -> bool:
    return 0 < len(definition.arguments) == len(definition.ignored_arguments)


def _is_star(statement: Statement) -> bool:
    """Any answer might rest on a star import, so its failure matters only where a name is lacking."""
    return "*" in statement.binds


def _is_slip(typed: str, meant: str) -> bool:
    """Whether they differ only in capitals, by letters swapped, or by one letter added, dropped or changed."""
    if typed == meant:
        return False
    typed = typed.lower()
    shorter = [{word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} for word in (typed, meant)]
    return typed[0] == meant[0] and not shorter[0].isdisjoint(shorter[1])
