"""Taking a submission out of the gradebook when it goes to another student. The next `grade` enters it there."""

from lingrade.course import Assignment, Course
from lingrade.records.gradebook.database import has_tables, transaction
from lingrade.records.gradebook.marks import take_in

_SUBMISSION = """
    SELECT submission.id FROM submitted_assignment submission
    JOIN assignment ON assignment.id = submission.assignment_id WHERE assignment.name = ? AND student_id = ?
"""
_NOTEBOOKS = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({_SUBMISSION})"


def forget_submission(assignment: Assignment, student: str) -> None:
    """What people entered for it joins the student's marks first."""
    if has_tables(assignment.course):
        whose = (assignment.name, student)
        with transaction(assignment.course, writing=True) as database:
            take_in(database, assignment)
            for table in ("grade", "comment", "lingrade_answer", "lingrade_seen"):
                database.execute(f"DELETE FROM {table} WHERE notebook_id IN ({_NOTEBOOKS})", whose)
            database.execute(f"DELETE FROM submitted_notebook WHERE id IN ({_NOTEBOOKS})", whose)
            database.execute(f"DELETE FROM submitted_assignment WHERE id IN ({_SUBMISSION})", whose)


def forget_student(course: Course, student: str) -> None:
    """Deletes their row, unless they have other work or someone entered details for them."""
    if has_tables(course):
        with transaction(course, writing=True) as database:
            database.execute(
                "DELETE FROM student WHERE id = :id AND COALESCE(first_name, last_name, email, '') = '' "
                "AND NOT EXISTS (SELECT 1 FROM submitted_assignment WHERE student_id = :id)",
                {"id": student},
            )
