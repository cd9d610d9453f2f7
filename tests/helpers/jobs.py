"""Grading without a course folder or a command."""

from contextlib import closing
from dataclasses import replace

from lingrade.grading.job import Setup
from lingrade.grading.pool import run_jobs
from lingrade.notebooks.cells import read_cells


def finished(assignment, handout, tasks):
    course = replace(assignment.course, config=assignment.course.config.model_copy(update={"preload": ()}))
    assignment = course.assignment(assignment.name)
    with closing(run_jobs(Setup(assignment, "boundaries", read_cells(handout)), iter(tasks), 1)) as outcomes:
        return list(outcomes)
