"""Where an assignment stands, and what to do next."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from lingrade.common.text import count, some
from lingrade.config import Exam
from lingrade.course import CONFIG_FILE, Course
from lingrade.errors import UserError
from lingrade.lms.export.papers import without_paper
from lingrade.records.papers import read_proceedings, students_with_papers
from lingrade.records.roster import read_roster
from lingrade.records.unfinished import refuse_unfinished
from lingrade.reports.feedback.reveal import level_of
from lingrade.reports.feedback.write import Pages
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.queue import Waiting, queue_of
from lingrade.reports.grades.reader import GradeReader
from lingrade.reports.grades.sittings import end_of_time
from lingrade.reports.sent import out_of_date, was_sent
from lingrade.reports.upgrade import upgrade_notes
from lingrade.sandbox.gaps import could_be_safer


@dataclass(frozen=True)
class Status:
    name: str
    due: datetime | None
    grades: list[Grade]
    counts: Counter[str]
    steps: list[str]  # in the order in which to take them
    why_no_counts: str = "nothing collected"


def status_of(course: Course, name: str) -> Status:
    """Hold the lock."""
    due = course.assignment(name).due
    due = due and course.config.local(due)
    try:
        refuse_unfinished(course, name)
    except UserError as error:
        return Status(name, due, [], Counter(), [str(error)], "not all is collected")
    reader = GradeReader(course, name)
    grades = [reader.grade(student) for student in reader.students]
    # Once grades are sent, what changes is told exactly.
    notes = {} if was_sent(course, name) else upgrade_notes(course, name, reader, grades)
    steps = [f"{note} ({some(students)})." for note, students in notes.items()]
    if strangers := reader.absences.unmatched:
        steps.append(f"Not collected, as they match nobody: {some(strangers.values())}")
    counts = Counter[str](grade.status for grade in grades) if _has_begun(grades) else Counter[str]()
    return Status(name, due, grades, counts, steps + _steps(course, name, grades))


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
    queue = queue_of(grades)
    steps += [_step(name, waiting, grades) for waiting in queue]
    results = {grade.author: grade.result for grade in grades if grade.result}
    if exposed := [s for s, result in results.items() if could_be_safer(result.not_enforced, course.config.sandbox)]:
        steps.append(f"Grade again, confined, what was graded unconfined ({some(exposed, 10)}): lingrade grade {name}")
    export = f"lingrade export {name} --sheet GRADEBOOK"
    if changed := out_of_date(course, name, {grade.student: grade for grade in grades}):
        listed = some((f"{student} ({change})" for student, change in changed.items()), 10)
        steps.append(f"The uploaded grade is out of date for {listed}: {export}")
    if flagged := [grade.student for grade in grades if grade.is_flagged and not grade.is_foreign]:
        steps.append(f"See that the right work was graded, for {some(flagged)}: lingrade history {name} STUDENT")
    if any(waiting.reason == "not-graded" for waiting in queue):
        return steps
    if level_of(course, name) == "withheld":
        steps += [f"Compare the questions of each pool: lingrade report {name}"] if isinstance(assignment, Exam) else []
        steps.append(f'When everyone has sat it, release the feedback: set feedback="full" in {CONFIG_FILE}')
    pages = Pages(course, name)
    if stale := [grade for grade in grades if pages.is_due(grade) and not pages.is_current(grade)]:
        steps.append(f"Write {count(len(stale), 'feedback page')}: lingrade feedback {name}")
    if was_sent(course, name) or any(grade.status == "pending" for grade in grades):
        return steps
    return [*steps, f"Export the grades: {export}"]


def _step(name: str, waiting: Waiting, grades: list[Grade]) -> str:
    authors = {grade.student: grade.author for grade in grades}
    if waiting.reason == "not-graded":
        what = f"Grade {count(len({authors[student] for student in waiting.needs}), 'submission')}"
    elif waiting.reason == "unmarked":
        answers = {(authors[student], need.part) for student, needs in waiting.needs.items() for need in needs}
        what = f"Mark {count(len(answers), 'answer')}"
    else:
        what = f"{waiting.title} ({some(waiting.needs, 10)})"
    return f"{what}: {waiting.command(name)}"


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
    if to_come := [grade.student for grade in grades if grade.student in exam.make_ups and grade.status == "missing"]:
        steps.append(f"Collect the make-up of {some(to_come)}, once it is sat: lingrade collect {name} DOWNLOAD")
    return steps


def _papers_to_build(course: Course, name: str) -> list[str]:
    lacking = without_paper(course, name, list(read_roster(course)))
    return [f"Build the papers of {some(lacking)}: lingrade build {name}"] if lacking else []
