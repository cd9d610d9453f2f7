"""Where an assignment stands, and what to do next."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from lingrade.collect.matching import read_matches
from lingrade.course import CONFIG_FILE, Course
from lingrade.feedback import Pages
from lingrade.grades import Grade, read_grades
from lingrade.reveal import level_of
from lingrade.text import count, some


@dataclass(frozen=True)
class Status:
    name: str
    due: datetime | None
    grades: list[Grade]
    counts: Counter[str]
    steps: list[str]  # in the order in which to take them


def status_of(course: Course, name: str) -> Status:
    due = course.assignment(name).due
    with course.locked():
        grades = list(read_grades(course, name).values())
        steps = _steps(course, name, grades)
        if strangers := read_matches(course).waiting.get(name):
            steps.insert(0, f"Not collected, as they match nobody on the roster: {some(strangers.values())}")
    counts = Counter[str](grade.status for grade in grades) if _has_begun(grades) else Counter[str]()
    return Status(name, due and course.config.local(due), grades, counts, steps)


def _has_begun(grades: list[Grade]) -> bool:
    return any(grade.author or grade.overridden for grade in grades)


def _steps(course: Course, name: str, grades: list[Grade]) -> list[str]:
    due = course.assignment(name).due
    if not course.notebook("release", name).is_file():
        return [f"Build it: lingrade build {name}"]
    if not _has_begun(grades):
        is_over = due and course.config.local(due) < datetime.now(UTC)
        return [f"It is past due. Collect it: lingrade collect {name} DOWNLOAD"] if is_over else []

    steps = []
    if waiting := [grade for grade in grades if grade.status == "not_graded"]:
        steps.append(f"Grade {count(len({grade.author for grade in waiting}), 'submission')}: lingrade grade {name}")
    if unreadable := [grade.student for grade in grades if grade.status == "unreadable"]:
        steps.append(f"Ask again for a file that can be read, from: {some(unreadable)}")
    pending = [grade for grade in grades if grade.status == "pending"]
    answers = {(grade.author, what) for grade in pending for what, part in grade.parts.items() if part.score is None}
    if answers:
        steps.append(f"Mark {count(len(answers), 'answer')}: lingrade mark {name}")
    if flagged := [grade.student for grade in grades if grade.is_flagged]:
        steps.append(f"See that the right work was graded, for {some(flagged)}: lingrade history {name} STUDENT")
    if waiting:
        return steps
    if level_of(course, name) == "withheld":
        steps.append(f'When everyone has sat it, release the feedback: set feedback="full" in {CONFIG_FILE}')
    pages = Pages(course, name)
    if stale := [grade for grade in grades if pages.is_due(grade) and not pages.is_current(grade)]:
        steps.append(f"Write {count(len(stale), 'feedback page')}: lingrade feedback {name}")
    return (
        steps if pending else [*steps, f"Export the grades, if you have not: lingrade export {name} --sheet GRADEBOOK"]
    )
