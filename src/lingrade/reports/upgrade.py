"""Which grades from format 1 may differ now, because that release got such cases wrong."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lingrade.course import Assignment
from lingrade.records.history import History
from lingrade.records.results import Result, load_result
from lingrade.reports.grades import lateness
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.reader import GradeReader

# How its results put the cases in which an answer may work on the student's machine.
_MAY_WORK_ELSEWHERE = re.compile(
    r"ModuleNotFound|ImportError|FileNotFound|PermissionError|syntax error|is not defined, because|0-dimensional"
    r"|array\.array|has no function called"
)


def upgrade_notes(assignment: Assignment, reader: GradeReader, grades: Iterable[Grade]) -> dict[str, list[str]]:
    """The students, by what there is to say."""
    notes = defaultdict(list)
    for grade in grades:
        if grade.status != "excused" and not grade.overridden:
            for note in _notes(assignment, reader, grade):
                notes[note].append(grade.student)
    return notes


def _notes(assignment: Assignment, reader: GradeReader, grade: Grade) -> Iterator[str]:
    class_work = reader.class_work[assignment.name]
    authors = class_work.authors.get(grade.student, [])
    histories = [History.read(assignment, author) for author in authors]
    earlier = [[each for each in history.gradings if each.graded_from.is_format_1] for history in histories]
    work, last = class_work.of(grade.student), [each[-1] for each in earlier if each]
    if not work or not last:
        return
    same_bytes = tuple(copy for copy in work.copies if copy.notebook == work.sha256)
    since = [each.time for each in last if each.time]
    has_new_work = since and any(copy.needs_time and copy.collected > max(since) for copy in work.copies)
    if any(each.sha256 and each.sha256 not in work.same_work for each in last) and not has_new_work:
        yield "Since the upgrade, answers decide which work counts, so it may be another file than before"
    elif grade.needs and grade.lateness.days_in_doubt:
        yield "Before the upgrade, the days late were a guess"
    elif same_bytes:
        then = lateness.measure(assignment, replace(work, copies=same_bytes))
        if then.days > grade.lateness.days and grade.lateness.known_from != "staff":
            yield "Since the upgrade, this is less late, as an earlier attempt held the same answers"
    result = load_result(assignment, work.author)
    if result and result.graded_from.is_format_1 and _may_be_unfair(result):
        yield f"Run `lingrade grade {assignment.typed}`: before the upgrade, code that works elsewhere could score 0"


def _may_be_unfair(result: Result) -> bool:
    for name, exercise in result.exercises.items():
        is_redefined = any(note.startswith(f"The name `{name}` is also set") for note in result.notes)
        is_misread = bool(exercise.read_as and "\n" not in exercise.code and exercise.code.count("=") > 1)
        if exercise.status != "passed" and (is_redefined or is_misread or _MAY_WORK_ELSEWHERE.search(exercise.message)):
            return True
    return False
