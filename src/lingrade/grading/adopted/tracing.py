"""One test cell as it ran, and the earlier cells that explain how."""

from functools import cached_property

from lingrade.grading.adopted.running import Outcome, Run
from lingrade.grading.adopted.stage import Stage
from lingrade.grading.adopted.telling import Teller, Told, plainly
from lingrade.notebooks.adopted.placing import Placed
from lingrade.notebooks.adopted.reliance import names_set_in, reliances
from lingrade.notebooks.adopted.work import Answered, joined
from lingrade.sandbox.replies import CellError


class Trace:
    """Cells go by their position among the work's."""

    def __init__(self, stage: Stage, notebook: Answered, run: Run, tell: Teller, index: int) -> None:
        self._stage, self.tell = stage, tell
        self.notebook, self.cells, self.index = notebook, notebook.work.cells, index
        self.original, self.reliance = notebook.source.cells[index], reliances(notebook.source)[index]
        self.at = next(at for at, cell in enumerate(self.cells) if cell.original == index)
        self.has_run = self.at in run.outcomes
        self.outcome = run.outcomes.get(self.at, Outcome())
        self.ran = self.outcome.ran
        self.earlier = {at: outcome for at, outcome in sorted(run.outcomes.items()) if at < self.at}

    @cached_property
    def causes(self) -> dict[int, Outcome]:
        """The earlier cells that failed, and that hold its answer or were to set a name that is lacking."""
        answer, causes = set(map(id, self.notebook.tested_by(self.index))), {}
        lacking = _lacking(self.ran.error)
        for at, outcome in reversed(self.earlier.items()):
            has_failed = outcome.stop or outcome.ran.error or outcome.ran.was_refused
            if has_failed and (id(self.cells[at]) in answer or lacking & self.names_set_by(at)):
                causes[at] = outcome
                lacking |= _lacking(outcome.ran.error)
        return dict(reversed(causes.items()))

    @property
    def errors(self) -> list[CellError]:
        """Its own, and then those of its causes."""
        return [each.ran.error for each in (self.outcome, *self.causes.values()) if each.ran.error]

    def names_set_by(self, at: int) -> set[str]:
        return names_set_in(self._stage.text_of(self.notebook, self.cells[at]))

    def lacking_names(self) -> set[str]:
        return set().union(*map(_lacking, self.errors))

    def first_cause(self) -> Told:
        own = self.ran.error
        for at, outcome in self.causes.items():
            error = outcome.ran.error
            if self.cells[at].original in reliances(self.notebook.source):
                return plainly(f"the tests in {self.tell.name(at)} failed, and these need their variables.")
            if outcome.stop or (error and not (own and (own.type, own.message) == (error.type, error.message))):
                return self.tell.of_other(at)
        return plainly("")

    def stub_reached(self) -> Placed | None:
        """The untouched answer cell whose stub has made the test fail."""
        for error in self.errors if _lacking(self.ran.error) else self.errors[: bool(self.ran.error)]:
            lines = self.tell.lines(error) if error.type == "NotImplementedError" else []
            cell = self.cells[lines[-1][0]] if lines else None
            if cell and cell.original is not None and self.notebook.source.cells[cell.original].is_answer:
                return None if any(map(self.notebook.is_students, self.notebook.section(cell.original))) else cell
        return None

    def failing_line(self) -> int | None:
        """Within the answer's code, which may be several cells."""
        answer = self.notebook.tested_by(self.index)
        for at, line in (place for error in self.errors for place in reversed(self.tell.lines(error))):
            for number, cell in enumerate(answer):
                if cell is self.cells[at]:
                    return line + (joined(answer[:number]).count("\n") + 2 if number else 0)
        return None

    def rebound(self) -> set[str]:
        """The given values that a cell of the student's was the last to change."""
        names: set[str] = set()
        for at, outcome in self.earlier.items():
            if self.notebook.is_students(self.cells[at]):
                names |= {*outcome.ran.rebound}
            elif names:
                names -= self.names_set_by(at)
        return names & self.reliance.values


def _lacking(error: CellError | None) -> set[str]:
    return {error.missing} if error and error.type == "NameError" else set()
