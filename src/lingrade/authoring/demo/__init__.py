"""A course with a made-up class, put together from the course's own right answers and known mistakes."""

from pathlib import Path

from lingrade.authoring.demo.classroom import made_up_class
from lingrade.authoring.demo.sitting import made_up_sitting
from lingrade.authoring.exam.build import Builder
from lingrade.authoring.scaffold import init_course
from lingrade.common.files import write_if_changed
from lingrade.config import Exam
from lingrade.course import Course
from lingrade.records.decisions import Decision, Settled, save_settled
from lingrade.records.roster import Student, save_roster
from lingrade.records.submitted.folders import submission_folders

_SIZE = 40
_LABEL = Path("submitted", "MADE-UP.txt")


def is_demo(folder: Path) -> bool:
    return (folder / _LABEL).is_file()


def make_demo(folder: Path) -> tuple[Course, list[str]]:
    """With the assignments that the class has handed in. An earlier demo in that folder is used as it stands."""
    is_new = not is_demo(folder)
    if is_new:
        init_course(folder)
    course = Course.open(folder)
    if is_new:
        _hand_in(course)
        write_if_changed(folder / _LABEL, b"`lingrade demo` made up this class. No real student wrote any of it.\n")
    return course, [name for name in course.config.assignments if submission_folders(course, name)]


def _hand_in(course: Course) -> None:
    def submit(student: str, name: str, content: bytes) -> None:
        write_if_changed(course.student_folder("submitted", student, name) / f"{name}.ipynb", content)

    homework, students = next(iter(course.config.assignments)), []
    for student, draft in made_up_class(course, homework, _SIZE):
        content = draft.content()
        submit(student, homework, content[: len(content) // 10] if student.endswith("cut-short") else content)
        students.append(student)
    save_roster(course, [Student(id=student) for student in [*students, "made-up-handed-in-nothing"]])

    exam = next(name for name, each in course.config.assignments.items() if isinstance(each, Exam))
    with course.locked():
        Builder(course, exam).deal(redraw=False, gave={})
    for student, content in made_up_sitting(course, exam, students):
        submit(student, exam, content)
    for name in (homework, exam):  # the template has no dates
        save_settled(course, name, Settled(closed=Decision(what="closed", reason="The made-up class has finished.")))
