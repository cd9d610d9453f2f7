"""Putting into words what went wrong in a notebook, and where."""

import builtins
import difflib
import re
from collections.abc import Iterator

from lingrade.common.text import code_list, count, place
from lingrade.grading.session import Plan, Session
from lingrade.notebooks.cells import Cell
from lingrade.notebooks.code.parse import Broken, names_defined
from lingrade.notebooks.code.program import RESTORED
from lingrade.notebooks.code.statement import Statement
from lingrade.sandbox.older_numpy import RENAMED
from lingrade.sandbox.replies import LibraryUse, Raised

_MAX_NOTES = 8
_INSTALLS = re.compile(r"get_ipython\(\).*\b(pip3?|conda|mamba)\b.*\binstall\b")
# For the others that it removed long ago, NumPy's own message names the replacement.
_REMOVED_FROM_NUMPY = {"alen": "len", "asscalar": "array.item()"}


class Explainer:
    def __init__(self, session: Session) -> None:
        self.program = session.program
        self._session, self._variables = session, session.variables

    def error(self, error: Raised) -> str:
        if error.type == "SystemExit":
            return f"`exit()` was called{at(error)}. Use `return` to leave a function."
        if error.type == "NotImplementedError":
            if error.cell:
                return f"The stub's `raise NotImplementedError()` is still reached{at(error)}."
            return f"Your function calls another exercise, but {error.message}."
        text = _exception(error, at(error))
        if error.from_cell and error.from_cell != error.cell:
            text += f" That was reached from {place(error.from_cell, error.from_line)}."
        cause = self.why_undefined(error.missing) if error.type == "NameError" else None
        return f"{text} {cause}" if cause else text

    def why_undefined(self, name: str) -> str | None:
        for broken in reversed(self.broken_in(name)):
            what = "The code for" if name in self._variables.names else "The definition of"
            return f"{what} `{name}` has a syntax error in {_syntax(broken)}"
        for statement in reversed(self.program.binders(name)):
            because = f"`{name}` is not defined, because {statement.place}"
            if statement in self._session.fared.stopped:
                return f"{because} {self._session.fared.stopped[statement]}."
            if statement in self._session.fared.raised:
                return f"{because} failed with {_exception(self._session.fared.raised[statement])}"
        return None

    def broken_in(self, name: str) -> list[Broken]:
        """The lines that cannot run, among those that were meant to define it."""
        cells = {cell.number for cell in self._variables.section_cells(name)} if name in self._variables.names else ()
        return [broken for broken in self.program.broken if name in broken.binds or broken.cell in cells]

    def cells_of(self, variable: str, moment: int | None) -> list[Cell]:
        """Those that hold the student's work on it, as it was graded."""
        numbers = {moment, *(each.cell for each in self._variables.section(variable))}
        return [cell for cell in self.program.cells if cell.number in numbers]

    def accidents_in(self, variable: str, is_figure: bool) -> Iterator[str]:
        """What may have left it half built."""
        yield from (f"There is a syntax error in {_syntax(broken)}" for broken in self.broken_in(variable))
        for statement in self._variables.section(variable):
            if statement in self._session.fared.raised and statement in self._variables.rests_on(variable, is_figure):
                yield f"{kind_of(self._session.fared.raised[statement])} was raised in {statement.place}."

    def unanswered(self, exercise: str) -> str:
        if exercise in self._variables.names:
            return self._unset(exercise)
        for cell in self.program.cells:
            # Not the handout's prose, which may show a signature, but a function with a body.
            if cell.kind != "code" and exercise in names_defined(cell.source) and "return" in cell.source:
                return f"`{exercise}` is in cell {cell.number}, a {cell.kind.title()} cell, which does not run."
        if any(exercise in stub.binds for stub in self.program.stubs):
            return f"`{exercise}` is still the stub."
        binders = self.program.binders(exercise)
        if binders:
            return f"`{exercise}` is set in {binders[-1].place}, but not to a function."
        defined = {name for each in self.program.statements if each.kind == "definition" for name in each.binds}
        near = difflib.get_close_matches(exercise, sorted(defined - self.program.exercises), n=1, cutoff=0.75)
        question = f"Did you mean `{near[0]}` to be it? The name must match." if near else "Was it renamed or deleted?"
        return f"The notebook has no function called `{exercise}`. {question}"

    def _unset(self, variable: str) -> str:
        names = {name for statement in self._variables.section(variable) for name in statement.binds}
        near = difflib.get_close_matches(variable, sorted(names - self.program.exercises), n=1, cutoff=0.7)
        if near:
            return f"Your code does not set `{variable}`. Did you mean `{near[0]}` to be it? The name must match."
        for cell in self.program.cells:
            if cell.kind != "code" and variable in names_defined(cell.source) and self._is_students(cell):
                return f"`{variable}` is in cell {cell.number}, a {cell.kind.title()} cell, which does not run."
        return f"Your code does not set `{variable}`." if names else f"`{variable}` has no answer."

    def _is_students(self, cell: Cell) -> bool:
        return all(cell.source.strip() != given.source.strip() for given in self.program.handout)

    def syntax_errors_beside(self, definition: Statement) -> Iterator[str]:
        """Syntax errors that may have cut the function short, or kept a later version of it from counting."""
        for broken in self.program.broken:
            later = (broken.cell, broken.line) > (definition.cell, definition.line)
            if later and (broken.cell == definition.cell or broken.binds & definition.binds):
                yield f"There is a syntax error in {_syntax(broken)}"
        for statement, error in self._session.fared.raised.items():
            if error.type == "SyntaxError" and statement.cell == definition.cell:  # such as an unindented `break`
                yield f"There is a syntax error in {statement.place}: {error.message.partition(' (<cell')[0]}."

    def stray_variables(self, definition: Statement, rightly_read: frozenset[str], subject: str) -> str | None:
        names = self.program.variables_read_by(definition) - rightly_read - self.program.exercises
        if not definition.ignored_arguments:  # then a name in capitals is a constant, and replaces no argument
            names = {name for name in names if not (len(name) > 1 and name.isupper())}
        if not names:
            return None
        return (
            f"{subject} reads {code_list(sorted(names)[:5])} from elsewhere in the notebook. "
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
        others = [statement for statement in self.program.binders(exercise) if statement != definition]
        if others:
            graded = f"The definition in {definition.place} was graded."
            yield f"The name `{exercise}` is also set in {others[-1].place}. {graded}"
        yield from self.imitations(exercise, plan)

    def imitations(self, exercise: str, plan: Plan) -> Iterator[str]:
        if plan.dummies:
            yield f"`{exercise}` was graded without {code_list(sorted(plan.dummies))}, which the grader lacks."
        if "pandas" in plan.older:
            yield f"`{exercise}` fails under today's pandas, and was graded as pandas 2 runs it."
        if "numpy" in plan.older:
            code = " ".join(statement.source for statement in self.program.rests_on(exercise, plan.statements))
            names = sorted(RENAMED.keys() & set(re.findall(r"\b(?:np|numpy)\.(\w+)", code)))
            advice = (f" Write `{RENAMED[old]}` for `np.{old}`." for old in names if "lambda" not in RENAMED[old])
            yield f"`{exercise}` fails under today's NumPy, and was graded as an older one runs it.{''.join(advice)}"

    def _accidents(self) -> Iterator[tuple[int, int, str]]:
        for broken in self.program.broken:
            yield broken.cell, broken.line, f"Skipped a statement with a syntax error in {_syntax(broken)}"
        for statement, stopped in self._session.fared.stopped.items():
            yield statement.cell, statement.line, f"Skipped the statement in {statement.place}: it {stopped}."
        for statement, error in self._session.fared.raised.items():
            if statement.cell != RESTORED and not self._is_our_doing(error):
                text = f"Went on past the statement in {statement.place}, which failed with {_exception(error)}"
                yield statement.cell, statement.line, text
        for statement in self.program.statements:
            if _INSTALLS.match(statement.source):
                yield statement.cell, statement.line, f"Nothing is installed during grading (cell {statement.cell})."

    def _is_our_doing(self, error: Raised) -> bool:
        """Scratch code that uses the story's variables fails only because we did not run the story."""
        known = self.program.binders(error.missing) or error.missing in self.program.exercises
        return error.type == "NameError" and bool(known)


def at(event: Raised | LibraryUse | None) -> str:
    """Where in the notebook it happened, to end a sentence; nothing if that is not known."""
    return f" in {place(event.cell, event.line)}" if event and event.cell else ""


def kind_of(error: Raised) -> str:
    """Without the exception's own words, into which a student could put a hidden input or a right answer."""
    return error.type if error.type in vars(builtins) else "An error"


def _exception(error: Raised, where: str = "") -> str:
    text = f"{error.type}{where}: {error.message}".rstrip(": .") + "."
    if error.message.startswith("module 'numpy' has no") and error.missing in _REMOVED_FROM_NUMPY:
        text += f" NumPy removed it; use `{_REMOVED_FROM_NUMPY[error.missing]}`."
    return text


def _syntax(broken: Broken) -> str:
    # Python's messages count lines from the statement's start, not the cell's.
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", broken.reason)
    return f"{place(broken.cell, broken.line)}: {reason}" + ("" if reason.endswith((".", "?")) else ".")
