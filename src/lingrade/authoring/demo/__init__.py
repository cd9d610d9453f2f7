"""A course with a made-up class, put together from the course's own right answers and known mistakes."""

from pathlib import Path

from lingrade.authoring.demo.classroom import made_up_class
from lingrade.authoring.demo.sitting import made_up_sitting
from lingrade.authoring.exam.build import Builder
from lingrade.authoring.scaffold import init_course
from lingrade.common.files import write_if_changed
from lingrade.course import Assignment, Course
from lingrade.records.course import locked, open_course
from lingrade.records.decisions import Decision, Settled
from lingrade.records.roster import Student, save_roster
from lingrade.records.submitted.folders import submission_folders

_SIZE = 40
_LABEL = Path("submitted", "MADE-UP.txt")


def is_demo(folder: Path) -> bool:
    return (folder / _LABEL).is_file()


def make_demo(folder: Path) -> tuple[Course, list[str]]:
    """The course, and the names of what its class has handed in. An earlier demo there is used as it stands."""
    is_new = not is_demo(folder)
    if is_new:
        init_course(folder)
    course = open_course(folder)
    if is_new:
        _hand_in(course)
        write_if_changed(folder / _LABEL, b"`lingrade demo` made up this class. No real student wrote any of it.\n")
    return course, [each.name for each in course.assignments if submission_folders(each)]


def _hand_in(course: Course) -> None:
    def submit(assignment: Assignment, student: str, content: bytes) -> None:
        write_if_changed(assignment.student_folder("submitted", student) / f"{assignment}.ipynb", content)

    homework, students = course.assignments[0], []
    for student, draft in made_up_class(homework, _SIZE):
        content = draft.content()
        submit(homework, student, content[:5000] if student.endswith("cut-short") else content)
        students.append(student)
    save_roster(course, [Student(id=student) for student in [*students, "made-up-handed-in-nothing"]])
    exam = next(each.exam for each in course.assignments if each.exam)
    with locked(course):
        Builder(exam).deal(redraw=False, gave={})
    for student, content in made_up_sitting(exam, students):
        submit(exam, student, content)
    for assignment in (homework, exam):  # the template has no dates
        Settled(closed=Decision(what="closed", reason="The made-up class has finished.")).save(assignment)
