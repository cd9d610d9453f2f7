"""One small change that might mend an answer, and the words for the fault that it would mend."""

from typing import Any, NamedTuple

from lingrade.grading.repair.code import Code, Located, Splice


class Edit(NamedTuple):
    cost: float  # how unusual the fault is: from 1 for an everyday slip to about 5
    line: int
    splices: tuple[Splice, ...]
    fault: str  # a sentence that does not give the change away, with {it} for the code that is `quoted`
    quoted: str
    summary: str  # of the change, without the student's names
    is_sure: bool = False  # the code is at fault wherever it runs, whatever else is wrong
    is_informed: bool = False  # it gives a value that a right answer has, even if the result is no nearer for it
    slips: int | None = 1  # None where it is more than slips
    lent: int = 0  # how many names, numbers and operators it takes from a right answer
    family: str = ""  # shared by those that are worth making together, where the summary does not tell


def replacing(code: Code, node: Located, new: str, cost: float, fault: str, summary: str, **more: Any) -> Edit:
    return Edit(cost, node.lineno, (code.replacing(node, new),), fault, head(code, node), summary)._replace(**more)


def head(code: Code, node: Located) -> str:
    """Of a loop or a branch, only the first line."""
    return code.source(node).partition("\n")[0].removesuffix(":")
