"""Extensions that an LMS granted. They hold like those in grading_config.py."""

from datetime import datetime

from pydantic import BaseModel

from lingrade.course import Course
from lingrade.records.store import Record


class Extension(BaseModel):
    student: str
    until: datetime  # without a zone where it is the course's


class Extensions(Record):
    PATH = ".lingrade/extensions/{assignment}.json"

    granted: dict[str, Extension] = {}  # by the LMS's id for the student


def with_extensions(course: Course) -> Course:
    """The later of the two holds, where the settings give a student one too."""
    for name in course.config.assignments:
        assignment = course.assignment(name)
        for each in Extensions.read(assignment).granted.values():
            deadline = assignment.deadline([each.student])
            if deadline and course.config.local(each.until) > deadline:
                extensions = assignment.settings.extensions | {each.student: each.until}
                assignment = assignment.with_settings(assignment.settings.model_copy(update={"extensions": extensions}))
        course = assignment.course
    return course
