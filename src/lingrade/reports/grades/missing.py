"""What it means that a student has no work: a zero, time still to come, or a question for staff."""

from datetime import UTC, datetime
from functools import cached_property

from lingrade.common.text import some
from lingrade.config import Exam
from lingrade.course import Course
from lingrade.records.decisions import read_settled
from lingrade.records.history import read_history
from lingrade.records.matches import read_matches
from lingrade.records.submitted.folders import is_work_for, misplaced_notebooks
from lingrade.reports.grades import lateness, sittings
from lingrade.reports.grades.counted import HandIns
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import Need


class Absences:
    """Of one assignment."""

    def __init__(self, course: Course, name: str, hand_ins: HandIns, students: list[str]) -> None:
        self._course, self._name, self._hand_ins = course, name, hand_ins
        self._expected = len({*students} - {*course.assignment(name).excused})
        self._settled = read_settled(course, name)

    def grade(self, student: str, possible: float) -> Grade:
        config, assignment, due = self._course.config, self._course.assignment(self._name), None
        if isinstance(assignment, Exam):
            end = sittings.end_of_time(config, assignment, student, None)
            is_over = end < datetime.now(UTC) if end else False if student in assignment.make_ups else None
        else:
            group = next((group for group in assignment.groups if student in group), [student])
            due, policy = lateness.deadline(config, self._name, group), lateness.policy_for(config, self._name)
            is_over = bool(lateness.days_late(due, datetime.now(UTC), policy)) if due else None
        late = lateness.Lateness(due)
        if is_over is False:
            return Grade(student, "missing", possible, lateness=late, can_still_come=True)
        if self.unmatched:
            need = Need("unmatched", f"{some(self.unmatched.values(), 5)}. If it is theirs, collect it with --match.")
            return Grade(student, "pending", possible, lateness=late, needs=(need,))
        if is_over or self._is_closed:
            return Grade(student, "missing", possible, lateness=late, overdue=True)
        # While few have handed in, it is plainly not yet due.
        is_unclear = 2 * len(self._hand_ins.authors) > self._expected and assignment.weight > 0
        return Grade(student, "missing", possible, needs=(Need("no-deadline"),) * is_unclear)

    @cached_property
    def unmatched(self) -> dict[str, str]:
        """Uploads that are filed under nobody: what to call each, by a key."""
        uploads = dict(read_matches(self._course).waiting.get(self._name, {}))
        handout = self._course.notebook("release", self._name)
        for path in misplaced_notebooks(self._course) if handout.is_file() else ():
            owner = path.parts[1] if len(path.parts) > 2 else ""
            if owner not in self._hand_ins.authors and is_work_for(self._course.root / path, handout):
                uploads[path.as_posix()] = path.as_posix()
        return {key: label for key, label in uploads.items() if key not in self._settled.ignored}

    @cached_property
    def _is_closed(self) -> bool:
        """Format 1 took work without a deadline as due at once. Where it graded most of the class, that stands."""
        if self._settled.closed:
            return True
        histories = {author: read_history(self._course, self._name, author) for author in self._hand_ins.dossiers}
        earlier = {author for author, history in histories.items() if history.began_in_format_1}
        return 2 * sum(not earlier.isdisjoint(authors) for authors in self._hand_ins.authors.values()) > self._expected
