"""Going on without what is lost, once staff say so."""

from lingrade.course import Course
from lingrade.records.attempts import students_with_attempts
from lingrade.records.inventory import SECRET, losses, refuse_losses, take_inventory
from lingrade.records.submitted.filed_work import Dossier
from lingrade.records.unfinished import give_up_unfinished


def give_up_losses(course: Course) -> list[str]:
    with course.locked(despite_losses=True):
        if SECRET in (lost := losses(course.root)):
            refuse_losses(course.root)
        for name in course.config.assignments:
            for student in students_with_attempts(course, name):
                dossier = Dossier(course, name, student)
                record = dossier.record
                if gone := [attempt for attempt in record.attempts if dossier.is_lost(attempt)]:
                    lost += [f"attempt {attempt.number} of {student} at {name}" for attempt in gone]
                    record.attempts = [attempt for attempt in record.attempts if attempt not in gone]
                    record.counted = record.counted if record.get(record.counted) else None
                    record.chosen = record.chosen if record.get(record.chosen) else None
                    dossier.save()
        take_inventory(course.root)
        return lost + give_up_unfinished(course)
