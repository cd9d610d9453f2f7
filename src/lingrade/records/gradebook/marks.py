"""Marks pass both ways: what is entered in nbgrader's own formgrader comes in, and ours are shown there."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial

from lingrade.course import Assignment
from lingrade.records.freshness import GivenFor
from lingrade.records.gradebook.database import has_tables, transaction
from lingrade.records.gradebook.entered import Entered, Row, add_own_tables, enter, is_migrated, read_rows, remember
from lingrade.records.gradebook.inherited import changed_since_autograded, stored_time
from lingrade.records.marks.entries import Mark, Marks, add_marks, derived_id, marked_for
from lingrade.records.marks.rubric import read_rubrics
from lingrade.records.marks.standing import Standing, scale_of, standing_of
from lingrade.records.results import Result, load_result

FORMGRADER = "formgrader"  # in place of a marker's name, which nbgrader does not keep


def read_marks(assignment: Assignment) -> dict[str, list[Mark]]:
    """Every mark ever given, by student, once those that are only in the gradebook have joined them. Hold the lock."""
    logs = _logs(assignment)
    if has_tables(assignment.course):
        with transaction(assignment.course) as database:
            if is_migrated(database) and not any(_news(assignment, read_rows(database, assignment), logs)):
                return logs
        with transaction(assignment.course, writing=True) as database:
            return take_in(database, assignment)
    return logs


def peek_at_marks(assignment: Assignment) -> dict[str, list[Mark]]:
    """The same, without writing anything."""
    logs = _logs(assignment)
    if has_tables(assignment.course):
        with transaction(assignment.course) as database:
            add_own_tables(database)
            for row, mark in list(_news(assignment, read_rows(database, assignment), logs)):
                logs[row.student].append(mark)
            database.rollback()
    return logs


def show_marks(assignment: Assignment, students: Iterable[str]) -> None:
    """Brings these students' marks in the gradebook up to date. Hold the lock."""
    if has_tables(assignment.course):
        stored = (load_result(assignment, student) for student in students)
        results = [result for result in stored if result and result.status == "graded"]
        with transaction(assignment.course, writing=True) as database:
            write_out(database, assignment, results, take_in(database, assignment))


def take_in(database: sqlite3.Connection, assignment: Assignment) -> dict[str, list[Mark]]:
    """Returns all the marks. Ours are saved before the transaction ends, so a run that is killed loses none."""
    if not is_migrated(database):
        add_own_tables(database)
        for each in (each for each in assignment.course.assignments if not each.adopted):
            _take_in(database, each, time=None)
    return _take_in(database, assignment, datetime.now(UTC))


def write_out(
    database: sqlite3.Connection, assignment: Assignment, results: Sequence[Result], logs: dict[str, list[Mark]]
) -> None:
    """Call `take_in` first, in the same transaction."""
    marked = {result.student: result for result in results if logs[result.student]}
    rubrics, points = read_rubrics(assignment), assignment.points
    for row in read_rows(database, assignment) if marked else ():
        if row.student in marked and row.part in points:
            scale = scale_of(marked[row.student], row.part, points[row.part], rubrics)
            standing = standing_of(logs[row.student], marked[row.student], row.part, scale)
            if standing.latest_ids:
                enter(database, row, *_as_entered(standing), is_in_doubt=bool(standing.doubt))


def _as_entered(standing: Standing) -> tuple[Entered, list[str]]:
    """With the marks that a change there would replace. The formgrader cannot show two, so it cannot choose."""
    if standing.doubt == "two-marks":
        return Entered(), []
    score = None if standing.doubt == "rubric-item" else standing.score
    is_outdated = standing.doubt == "changed-answer"
    return Entered(score, standing.extra_credit, standing.comment, is_outdated), list(standing.latest_ids)


def _logs(assignment: Assignment) -> dict[str, list[Mark]]:
    students = Marks.students_with_one(assignment)
    return defaultdict(list, {student: Marks.read(assignment, student).entries for student in students})


def _take_in(database: sqlite3.Connection, assignment: Assignment, time: datetime | None) -> dict[str, list[Mark]]:
    logs, new = _logs(assignment), defaultdict(list)
    for row, mark in _news(assignment, read_rows(database, assignment), logs):
        remember(database, row, row.entered, [mark.id])
        if mark.id not in {known.id for known in logs[row.student]}:
            is_inherited = assignment.adopted and not row.given_for  # nbgrader does not keep when it was given
            new[row.student].append(mark.model_copy(update={"time": None if is_inherited else time}))
    for student, marks in new.items():
        logs[student] += add_marks(assignment, student, marks)
    return logs


def _news(assignment: Assignment, rows: list[Row], logs: dict[str, list[Mark]]) -> Iterator[tuple[Row, Mark]]:
    """Rows that someone changed; and rows that show marks which we lack, as after restoring an older backup."""
    adopted = assignment.adopted
    changed = cache(partial(changed_since_autograded, adopted)) if adopted else lambda student, time: ()
    for row in rows:
        shown = [mark for mark in logs[row.student] if mark.id in row.seen_marks] if row.seen_marks else []
        if row.entered == row.seen and len(shown) >= len(row.seen_marks):
            continue
        given_for = GivenFor() if row.entered.is_outdated else row.given_for or _graded_answer(assignment, row)
        if given_for and not row.given_for and row.part in changed(row.student, stored_time(row.handed_in)):
            given_for = GivenFor()
        if given_for:
            yield row, _as_mark(row, given_for, shown)


def _graded_answer(assignment: Assignment, row: Row) -> GivenFor | None:
    result = load_result(assignment, row.student)
    if result and result.status == "graded" and row.part in assignment.points:
        return marked_for(result, row.part, assignment.points[row.part])
    return None


def _as_mark(row: Row, given_for: GivenFor, shown: list[Mark]) -> Mark:
    """What the formgrader cannot show is carried over: an unchanged score's marker and items, and line comments."""
    entered = row.entered
    with_items = [mark for mark in shown if mark.items and entered.score == row.seen.score]
    scorers = [mark.by for mark in shown if not row.is_rescored and mark.has_score and mark.by != FORMGRADER]
    return Mark(
        id=derived_id(row.student, row.part, tuple(entered), given_for.answer, row.seen_marks),
        by=scorers[-1] if scorers else FORMGRADER,
        confirmed_by=FORMGRADER if scorers else "",
        replaces=_replaced(row, shown),
        stands_for=row.seen_marks if entered == row.seen and not shown else [],
        part=row.part,
        given_for=given_for,
        items=with_items[-1].items if with_items else [],
        start=with_items[-1].start if with_items else "zero",
        points=with_items[-1].points if with_items else entered.score,
        extra_credit=entered.extra_credit,
        comment=shown[0].comment if len(shown) == 1 and entered.comment == row.seen.comment else entered.comment,
        lines={line: text for mark in shown if mark.given_for.holds(given_for) for line, text in mark.lines.items()},
    )


def _replaced(row: Row, shown: list[Mark]) -> list[str]:
    """The formgrader's page may be older than a mark that was given on ours. So another score there is a conflict."""
    if row.entered == row.seen:
        return [mark.id for mark in shown]
    ours = {mark.id for mark in shown if row.is_rescored and mark.by != FORMGRADER and mark.has_score}
    return [each for each in row.seen_marks if each not in ours]
