"""Going on without what is lost, once staff say so."""

from lingrade.course import Course
from lingrade.records.attempts import students_with_attempts
from lingrade.records.course import locked
from lingrade.records.inventory import losses, refuse_losses, take_inventory
from lingrade.records.secret import SECRET_PATH
from lingrade.records.submitted.filed_work import FiledWork
from lingrade.records.unfinished import give_up_unfinished


def give_up_losses(course: Course) -> list[str]:
    with locked(course, despite_losses=True):
        lost = losses(course)
        if SECRET_PATH in lost:
            refuse_losses(course)
        for assignment in course.assignments:
            for student in students_with_attempts(course, assignment.name):
                work = FiledWork(assignment, student)
                record = work.record
                gone = [attempt for attempt in record.attempts if work.is_lost(attempt)]
                if gone:
                    lost += [f"attempt {attempt.number} of {student} at {assignment}" for attempt in gone]
                    record.attempts = [attempt for attempt in record.attempts if attempt not in gone]
                    record.counted = record.counted if record.get(record.counted) else None
                    record.chosen = record.chosen if record.get(record.chosen) else None
                    work.save()
        take_inventory(course)
        return lost + give_up_unfinished(course)
