"""Grading one submission, from its cells to its result."""

from contextlib import closing

from lingrade.errors import GraderFault
from lingrade.grading.job import Job, Setup
from lingrade.grading.judge import Judge
from lingrade.grading.session import Session
from lingrade.intake import Unreadable
from lingrade.notebook.program import Program
from lingrade.notebook.written import written_answers
from lingrade.result import Result
from lingrade.sandbox.launch import Launcher
from lingrade.sandbox.settings import Settings
from lingrade.suite.runner import Suite


def grade_submission(job: Job, setup: Setup, suite: Suite, launcher: Launcher, settings: Settings) -> Result:
    assignment = setup.course.assignment(setup.name)
    if not any(name in cell.source for cell in job.cells for name in assignment.exercises):
        return job.unreadable(f"The notebook mentions none of {setup.name}'s functions. Is it another one?")
    try:
        program = Program(job.cells, setup.handout, assignment.exercises)
        with closing(Session(launcher, settings, assignment.limits, program)) as session:
            exercises, notes = Judge(suite, assignment, program, session).judge()
    except Unreadable as error:
        return job.unreadable(error)
    except GraderFault as fault:
        if not launcher.is_alive():
            raise  # this worker can grade nobody; a new one tries again
        return job.not_graded(fault)
    return Result(
        student=job.student,
        status="graded",
        notes=[*job.notes, *notes],
        exercises=exercises,
        written=written_answers(job.cells, setup.handout, assignment.written),
        not_enforced=launcher.not_enforced(),
        basis=job.basis,
    )
