"""Where an assignment stands, and what to do next."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from lingrade.collect.matching import read_matches
from lingrade.config import Exam
from lingrade.course import CONFIG_FILE, Course
from lingrade.exam.record import read_proceedings, students_with_papers
from lingrade.export.papers import without_paper
from lingrade.feedback import Pages
from lingrade.grades import Grade, read_grades
from lingrade.grades.sittings import end_of_time
from lingrade.reveal import level_of
from lingrade.roster import read_roster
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
    assignment = course.assignment(name)
    if not course.notebook("release", name).is_file():
        return [f"Build it: lingrade build {name}"]
    if not _has_begun(grades):
        if isinstance(assignment, Exam):
            return _before_an_exam(course, name, assignment)
        is_over = assignment.due and course.config.local(assignment.due) < datetime.now(UTC)
        return [f"It is past due. Collect it: lingrade collect {name} DOWNLOAD"] if is_over else []

    steps = _after_an_exam(course, name, assignment, grades) if isinstance(assignment, Exam) else []
    if waiting := [grade for grade in grades if grade.status == "not_graded"]:
        steps.append(f"Grade {count(len({grade.author for grade in waiting}), 'submission')}: lingrade grade {name}")
    if unreadable := [grade.student for grade in grades if grade.status == "unreadable"]:
        steps.append(f"Ask again for a file that can be read, from: {some(unreadable)}")
    pending = [grade for grade in grades if grade.status == "pending"]
    answers = {(grade.author, what) for grade in pending for what, part in grade.parts.items() if part.score is None}
    if answers:
        steps.append(f"Mark {count(len(answers), 'answer')}: lingrade mark {name}")
    if flagged := [grade.student for grade in grades if grade.is_flagged and not grade.is_foreign]:
        steps.append(f"See that the right work was graded, for {some(flagged)}: lingrade history {name} STUDENT")
    if waiting:
        return steps
    if level_of(course, name) == "withheld":
        steps += [f"Compare the questions of each pool: lingrade report {name}"] if isinstance(assignment, Exam) else []
        steps.append(f'When everyone has sat it, release the feedback: set feedback="full" in {CONFIG_FILE}')
    pages = Pages(course, name)
    if stale := [grade for grade in grades if pages.is_due(grade) and not pages.is_current(grade)]:
        steps.append(f"Write {count(len(stale), 'feedback page')}: lingrade feedback {name}")
    return (
        steps if pending else [*steps, f"Export the grades, if you have not: lingrade export {name} --sheet GRADEBOOK"]
    )


def _before_an_exam(course: Course, name: str, exam: Exam) -> list[str]:
    end = end_of_time(course.config, exam, "", None)
    if not students_with_papers(course, name):
        # An exam with neither papers nor a date is for later in the term.
        roster = [] if read_roster(course) else ["Give the class list: lingrade roster FILE"]
        return [*roster, f"Build the papers: lingrade build {name}"] if end else []
    if end and end < datetime.now(UTC):
        return [*_papers_to_build(course, name), f"The sitting is over. Collect it: lingrade collect {name} DOWNLOAD"]
    return [
        *_papers_to_build(course, name),
        f"Prove the papers, if you have not: lingrade check {name}",
        f"Hand them out: print exports/{name}-papers.html, or lingrade deliver {name}",
        f"After the sitting: lingrade collect {name} DOWNLOAD",
    ]


def _after_an_exam(course: Course, name: str, exam: Exam, grades: list[Grade]) -> list[str]:
    steps, (opens, closes) = _papers_to_build(course, name), (exam.sitting.opens, exam.sitting.closes)
    window = course.config.local(closes) - course.config.local(opens) if opens and closes else timedelta()
    if window > timedelta(minutes=exam.minutes) and not read_proceedings(course, name).starts:
        steps.append(
            f"To check each student's {exam.minutes} minutes, say when they began: lingrade starts {name} FILE"
        )
    if held := [grade.student for grade in grades if grade.lateness.held and grade.status == "pending"]:
        command = f"lingrade override {name} STUDENT days-late 0 --reason TEXT"
        steps.append(f"Decide on the papers outside their time, of {some(held)}. To accept one: {command}")
    if foreign := [grade.student for grade in grades if grade.is_foreign and grade.status == "pending"]:
        steps.append(f"See whose paper was handed in by {some(foreign)}: lingrade report {name}")
    if to_come := [grade.student for grade in grades if grade.student in exam.make_ups and grade.status == "missing"]:
        steps.append(f"Collect the make-up of {some(to_come)}, once it is sat: lingrade collect {name} DOWNLOAD")
    return steps


def _papers_to_build(course: Course, name: str) -> list[str]:
    lacking = without_paper(course, name, list(read_roster(course)))
    return [f"Build the papers of {some(lacking)}: lingrade build {name}"] if lacking else []
