"""Finding out whether another machine can grade."""

from typing import TYPE_CHECKING

from lingrade.errors import GraderFault
from lingrade.grading.adopted.rehearsal import require_as_rehearsed

if TYPE_CHECKING:
    from lingrade.grading.grader import Grader


class HealthCheck:
    """The first task, so that a machine that cannot grade is given no submission."""

    def perform(self, grader: "Grader") -> object:
        if grader.setup.stage:
            require_as_rehearsed(grader.setup.stage, grader.launchers.first)
        return None

    def not_graded(self, cause: object) -> object:
        return GraderFault(str(cause))
