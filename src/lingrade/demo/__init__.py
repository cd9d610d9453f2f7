"""A course with a made-up class, put together from the course's own right answers and known mistakes."""

import json
from pathlib import Path

from lingrade.course import Course
from lingrade.demo.classroom import made_up_class
from lingrade.files import write_if_changed
from lingrade.scaffold import init_course

_SIZE = 40
_LABEL = Path("submitted", "MADE-UP.txt")


def make_demo(folder: Path) -> tuple[Course, str]:
    """An earlier demo in that folder is used as it stands."""
    is_new = not (folder / _LABEL).is_file()
    if is_new:
        init_course(folder)
    course = Course.open(folder)
    name = next(iter(course.config.assignments))
    if is_new:
        for student, notebook in made_up_class(course, name, _SIZE):
            content = json.dumps(notebook, indent=1).encode()
            if student.endswith("cut-short"):
                content = content[: len(content) // 10]
            write_if_changed(course.student_folder("submitted", student, name) / f"{name}.ipynb", content)
        (course.root / "submitted" / "made-up-handed-in-nothing").mkdir()
        write_if_changed(folder / _LABEL, b"`lingrade demo` made up this class. No real student wrote any of it.\n")
    return course, name
