"""What nbgrader had recorded in an adopted course, before lingrade wrote anything there."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from lingrade.common.text import squeezed
from lingrade.course import Adopted, Course
from lingrade.notebooks.adopted.submission import read_adopted
from lingrade.records.gradebook.database import transaction
from lingrade.records.store import STATE
from lingrade.records.timestamp import read_timestamp

_NEEDED = {"assignment": "course_id", "base_cell": "type", "student": "lms_user_id", "grade": "extra_credit"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # SQLite has no intervals, so one is stored as the time that long after this
_CELLS = """
    SELECT assignment.name, notebook.name, cell.name, cell.source, cell.locked,
        (SELECT COALESCE(test.max_score, task.max_score) FROM base_cell base
            LEFT JOIN grade_cells test USING (id) LEFT JOIN task_cells task USING (id)
            WHERE base.notebook_id = notebook.id AND base.name = cell.name AND base.type != 'SolutionCell')
    FROM notebook JOIN assignment ON assignment.id = notebook.assignment_id
    LEFT JOIN source_cell cell ON cell.notebook_id = notebook.id
"""
_SUBMISSIONS = """
    SELECT assignment.name, submission.id, student_id, timestamp, extension,
        (SELECT SUM(late_submission_penalty) FROM submitted_notebook WHERE assignment_id = submission.id)
    FROM submitted_assignment submission JOIN assignment ON assignment.id = submission.assignment_id
"""
_GRADES = """
    SELECT submitted.assignment_id, notebook.name, cell.name, auto_score, manual_score, extra_credit
    FROM grade JOIN submitted_notebook submitted ON submitted.id = grade.notebook_id
    JOIN notebook ON notebook.id = submitted.notebook_id JOIN base_cell cell ON cell.id = grade.cell_id
"""
_COMMENTS = """
    SELECT submitted.assignment_id FROM comment JOIN submitted_notebook submitted ON submitted.id = comment.notebook_id
    WHERE TRIM(manual_comment) != ''
"""

Place = tuple[str, str]  # a notebook's name and a cell's id


@dataclass
class Graded:
    """One submission."""

    time: datetime | None
    extension: timedelta
    penalty: float | None
    automatic: dict[Place, float] = field(default_factory=dict)
    total: float = 0  # before the penalty
    marks: int = 0
    unmarked: int = 0
    comments: int = 0


@dataclass
class Recorded:
    """One assignment."""

    due: datetime | None = None
    notebooks: set[str] = field(default_factory=set)
    points: dict[Place, float] = field(default_factory=dict)
    locked: dict[Place, str] = field(default_factory=dict)  # the text that nbgrader puts back
    submissions: dict[str, Graded] = field(default_factory=dict)  # by student


def is_of_older_nbgrader(course: Course) -> bool:
    if not course.gradebook.exists():
        return False
    with transaction(course) as database:
        columns = {table: {row[1] for row in database.execute(f"PRAGMA table_info({table})")} for table in _NEEDED}
    return any(columns.values()) and not all(column in columns[table] for table, column in _NEEDED.items())


def read_recorded(course: Course) -> dict[str, Recorded]:
    """By assignment. It has an empty one for any other name."""
    found: dict[str, Recorded] = defaultdict(Recorded)
    if not course.gradebook.exists():
        return found
    with transaction(course) as database:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            return found
        for name, due in database.execute("SELECT name, duedate FROM assignment"):
            found[name].due = stored_time(due)
        for name, notebook, cell, source, is_locked, points in database.execute(_CELLS):
            found[name].notebooks.add(notebook)
            found[name].points |= {} if points is None else {(notebook, cell): points}
            found[name].locked |= {(notebook, cell): source} if is_locked else {}
        by_id = {}
        for name, key, student, time, extension, penalty in database.execute(_SUBMISSIONS):
            longer = (stored_time(extension) or _EPOCH) - _EPOCH
            by_id[key] = found[name].submissions[student] = Graded(stored_time(time), longer, penalty)
        for key, notebook, cell, automatic, manual, extra in (
            row for row in database.execute(_GRADES) if row[0] in by_id
        ):
            graded = by_id[key]
            graded.automatic |= {} if automatic is None else {(notebook, cell): automatic}
            graded.total += ((automatic or 0) if manual is None else manual) + (extra or 0)
            graded.marks += manual is not None or bool(extra)
            graded.unmarked += manual is None and automatic is None
        for (key,) in (row for row in database.execute(_COMMENTS) if row[0] in by_id):
            by_id[key].comments += 1
    return found


def keep_a_copy(course: Course) -> None:
    """Grading replaces nbgrader's own scores there."""
    copy = course.root / STATE / "gradebook-before-adoption.db"
    if course.gradebook.exists() and not copy.exists():
        partial = copy.with_suffix(".partial")
        with transaction(course) as database, closing(sqlite3.connect(partial)) as target:
            database.backup(target)
        partial.replace(copy)


def changed_since_autograded(adopted: Adopted, student: str, recorded_time: datetime | None) -> set[str]:
    """The parts whose answer in submitted/ is not the one that nbgrader graded and its formgrader showed."""
    folders = [adopted.student_folder(stage, student) for stage in ("submitted", "autograded")]
    now, then = (read_adopted(adopted, student, folder) for folder in folders)
    if not (now.fault() or then.fault()):
        new, old = ({name: text for each in work.answered for name, text in each.parts.items()} for work in (now, then))
        return {name for name in new if squeezed(new[name]) != squeezed(old[name])}
    try:
        time = read_timestamp(adopted.course.config, folders[0])
    except ValueError:
        time = None
    return set(adopted.points) if time and recorded_time and time != recorded_time else set()


def stored_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None
