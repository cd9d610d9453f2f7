"""What can be said of one exercise from its trial alone."""

import builtins

from lingrade.common.text import code_list, place
from lingrade.notebooks.code.statement import Statement
from lingrade.records.results import ExerciseResult
from lingrade.sandbox.replies import Raised
from lingrade.suite.check import Failed, Trial
from lingrade.suite.runner import Verdict

_PERHAPS_MORE = "That may not be the only fault, so check the rest against the statement too."


def final_diagnosis(result: ExerciseResult, definition: Statement, parameters: list[str]) -> str | None:
    """What the code shows of the parameters. That does not show that the rest of the code is right."""
    if list(definition.arguments) != parameters and sorted(definition.arguments) == sorted(parameters):
        order = ", ".join(parameters)
        return f"The arguments are in another order than the stub's. They arrive as `({order})`. {_PERHAPS_MORE}"
    ignored = [name for name in definition.arguments[: len(parameters)] if name in definition.ignored_arguments]
    # A function that ignores everything is no attempt with one thing forgotten.
    if not result.diagnosis and result.status == "wrong" and 0 < len(ignored) < len(parameters):
        # Had a fixed value for it accounted for every output, the diagnosis would have said so.
        return f"Your function never uses the value that it is given for {code_list(ignored)}. {_PERHAPS_MORE}"
    return result.diagnosis


def hint(failure: Failed | None) -> str:
    """Without an exception's own message, into which a student could put the hidden input."""
    if failure and (error := failure.error):
        kind = error.type if error.type in vars(builtins) else "An error"
        return f"{kind} was raised{f' in {place(error.cell, error.line)}' if error.cell else ''}."
    return failure.hint if failure else ""


def failing_line(result: ExerciseResult, definition: Statement, trial: Trial, verdicts: list[Verdict]) -> int | None:
    places = []
    if result.status == "forbidden":
        places = [(use.cell, use.line) for call in trial.calls if (use := call.reply.library)]
    for error in (verdict.failure.error for verdict in verdicts if verdict.failure and verdict.failure.error):
        places += [(error.cell, error.line), (error.from_cell, error.from_line)]
    lines = range(definition.line, definition.line + definition.source.count("\n") + 1)
    return next((line for cell, line in places if cell == definition.cell and line in lines), None)


def is_own_stub(error: Raised | None, name: str) -> bool:
    return error is not None and error.type == "NotImplementedError" and error.function == name


def changed_in_place(name: str, trial: Trial) -> list[str]:
    indices = {index for call in trial.calls for index in call.reply.changed}
    changed = [argument for index, argument in enumerate(trial.oracle.signature.parameters) if index in indices]
    if not changed:
        return []
    return [f"`{name}` changes {code_list(changed)} in place, which alters the caller's data. That cost no points."]
