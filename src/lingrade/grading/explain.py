"""Putting into words what went wrong in a notebook, and where."""

import difflib
import re
from collections.abc import Iterator

from lingrade.common.text import code_list, count, place
from lingrade.grading.session import Plan, Session
from lingrade.notebooks.code.parse import Broken, names_defined
from lingrade.notebooks.code.program import RESTORED, Program
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.older_numpy import RENAMED
from lingrade.sandbox.replies import Raised

_MAX_NOTES = 8
_INSTALLS = re.compile(r"get_ipython\(\).*\b(pip3?|conda|mamba)\b.*\binstall\b")
# For the others that it removed long ago, NumPy's own message names the replacement.
_REMOVED_FROM_NUMPY = {"alen": "len", "asscalar": "array.item()"}


class Explainer:
    def __init__(self, program: Program, session: Session) -> None:
        self._program, self._session = program, session

    def error(self, error: Raised) -> str:
        if error.type == "SystemExit":
            return f"`exit()` was called{_at(error)}. Use `return` to leave a function."
        if error.type == "NotImplementedError":
            if error.cell:
                return f"The stub's `raise NotImplementedError()` is still reached{_at(error)}."
            return f"Your function calls another exercise, but {error.message}."
        text = _exception(error, _at(error))
        if error.from_cell and error.from_cell != error.cell:
            text += f" That was reached from {place(error.from_cell, error.from_line)}."
        if error.type == "NameError" and (cause := self.why_undefined(error.missing)):
            return f"{text} {cause}"
        return text

    def why_undefined(self, name: str) -> str | None:
        for broken in reversed(self._program.broken):
            if name in broken.binds:
                return f"The definition of `{name}` has a syntax error in {_syntax(broken)}"
        for statement in reversed(self._program.binders(name)):
            if stopped := self._session.stopped.get(statement):
                return f"`{name}` is not defined, because {statement.place} {stopped}."
            if error := self._session.raised.get(statement):
                return f"`{name}` is not defined, because {statement.place} failed with {_exception(error)}"
        return None

    def unanswered(self, exercise: str) -> str:
        for cell in self._program.cells:
            # Not the handout's prose, which may show a signature, but a function with a body.
            if cell.kind != "code" and exercise in names_defined(cell.source) and "return" in cell.source:
                return f"`{exercise}` is in cell {cell.number}, a {cell.kind.title()} cell, which does not run."
        if any(exercise in stub.binds for stub in self._program.stubs):
            return f"`{exercise}` is still the stub."
        if binders := self._program.binders(exercise):
            return f"`{exercise}` is set in {binders[-1].place}, but not to a function."
        defined = {name for s in self._program.statements if s.kind == "definition" for name in s.binds}
        near = difflib.get_close_matches(exercise, sorted(defined - self._program.exercises), n=1, cutoff=0.75)
        question = f"Did you mean `{near[0]}` to be it? The name must match." if near else "Was it renamed or deleted?"
        return f"The notebook has no function called `{exercise}`. {question}"

    def syntax_errors_beside(self, definition: Statement) -> Iterator[str]:
        """Those that may have cut the function short, or kept a later version of it from counting."""
        for broken in self._program.broken:
            later = (broken.cell, broken.line) > (definition.cell, definition.line)
            if later and (broken.cell == definition.cell or broken.binds & definition.binds):
                yield f"There is a syntax error in {_syntax(broken)}"
        for statement, error in self._session.raised.items():
            if error.type == "SyntaxError" and statement.cell == definition.cell:  # such as an unindented `break`
                yield f"There is a syntax error in {statement.place}: {error.message.partition(' (<cell')[0]}."

    def stray_variables(self, definition: Statement, tools: frozenset[str]) -> str | None:
        names = self._program.variables_read_by(definition) - tools
        if not definition.ignored_arguments:  # then a name in capitals is a constant, not a stand-in
            names = {name for name in names if not (len(name) > 1 and name.isupper())}
        if not names:
            return None
        return (
            f"Your function reads {code_list(sorted(names)[:5])} from elsewhere in the notebook. "
            "The grader calls it with other data, which reaches it only through its arguments."
        )

    def notes(self) -> list[str]:
        accidents = sorted(self._accidents(), key=lambda accident: accident[:2])
        notes = list(dict.fromkeys(text for *_, text in accidents))
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = [f"There were {count(len(notes) - _MAX_NOTES, 'more such problem')}."]
        return notes

    def choice(self, exercise: str, definition: Statement, plan: Plan) -> Iterator[str]:
        """Notes on which code was graded, and how."""
        if others := [s for s in self._program.binders(exercise) if s != definition]:
            yield (
                f"The name `{exercise}` is also set in {others[-1].place}. "
                f"The definition in {definition.place} was graded."
            )
        if plan.stand_ins:
            yield f"`{exercise}` was graded without {code_list(sorted(plan.stand_ins))}, which the grader lacks."
        if plan.older_numpy:
            used = (s.source for s in self._program.rests_on(exercise, plan.statements))
            names = sorted(RENAMED.keys() & set(re.findall(r"\b(?:np|numpy)\.(\w+)", " ".join(used))))
            advice = "".join(f" Write `{RENAMED[n]}` for `np.{n}`." for n in names if "lambda" not in RENAMED[n])
            yield f"`{exercise}` fails under today's NumPy, and was graded as an older one runs it.{advice}"

    def _accidents(self) -> Iterator[tuple[int, int, str]]:
        for broken in self._program.broken:
            yield broken.cell, broken.line, f"Skipped a statement with a syntax error in {_syntax(broken)}"
        for statement, stopped in self._session.stopped.items():
            yield statement.cell, statement.line, f"Skipped the statement in {statement.place}: it {stopped}."
        for statement, error in self._session.raised.items():
            if statement.cell != RESTORED and not self._is_our_doing(error):
                text = f"Went on past the statement in {statement.place}, which failed with {_exception(error)}"
                yield statement.cell, statement.line, text
        for statement in self._program.statements:
            if _INSTALLS.match(statement.source):
                yield (statement.cell, statement.line, f"Nothing is installed during grading (cell {statement.cell}).")

    def _is_our_doing(self, error: Raised) -> bool:
        """Scratch code that uses the story's variables fails only because we did not run the story."""
        known = self._program.binders(error.missing) or error.missing in self._program.exercises
        return error.type == "NameError" and bool(known)


def _at(error: Raised) -> str:
    return f" in {place(error.cell, error.line)}" if error.cell else ""


def _exception(error: Raised, where: str = "") -> str:
    text = f"{error.type}{where}: {error.message}".rstrip(": .") + "."
    if error.message.startswith("module 'numpy' has no") and error.missing in _REMOVED_FROM_NUMPY:
        text += f" NumPy removed it; use `{_REMOVED_FROM_NUMPY[error.missing]}`."
    return text


def _syntax(broken: Broken) -> str:
    # Python's messages count lines from the statement's start, not the cell's.
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", broken.reason)
    return f"{place(broken.cell, broken.line)}: {reason}" + ("" if reason.endswith((".", "?")) else ".")
