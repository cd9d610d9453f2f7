"""Putting a grade together from everything that bears on it."""

import difflib
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from lingrade.config import Assignment, Exam
from lingrade.course import CONFIG_FILE, Course
from lingrade.errors import UserError
from lingrade.exam.record import read_proceedings
from lingrade.fingerprint import course_digest
from lingrade.gradebook import Mark, read_comments, read_marks
from lingrade.grades import lateness, parts, sittings
from lingrade.grades.grade import Grade
from lingrade.grades.handins import HandIn, HandIns
from lingrade.history import read_history
from lingrade.intake import built_cells
from lingrade.notebook.parse import names_defined
from lingrade.overrides import DAYS_LATE, TOTAL, Occasion, Override, read_overrides, read_voids
from lingrade.result import Result, load_result
from lingrade.roster import everyone


def read_grades(course: Course, name: str) -> dict[str, Grade]:
    """For everyone in the class. Hold the lock."""
    reader = GradeReader(course, name)
    return {student: reader.grade(student) for student in reader.students}


class GradeReader:
    """For one assignment. Hold the lock."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name, self._assignment = course, name, course.assignment(name)
        self._voids = read_voids(course, name).standing()
        self._marks, self._comments = read_marks(course, name), read_comments(course, name)
        self._earlier = lateness.earlier_in_pool(course.config, name)
        self._hand_ins = {each: HandIns(course, each) for each in (name, *self._earlier)}
        self._known = everyone(course).keys()
        assignment = self._assignment
        self._named = {*assignment.extensions, *assignment.excused, *(s for group in assignment.groups for s in group)}
        if isinstance(assignment, Exam):
            self._named |= {*assignment.extra_minutes, *assignment.make_ups}
        self._starts = read_proceedings(course, name).starts
        self.students = sorted({*self._known, *self._named, *self._hand_ins[name].authors})
        left_out = {what for what, void in self._voids.items() if void.how == "left out"}
        self.possible = round(sum(points for part, points in assignment.points.items() if part not in left_out), 2)

    def known(self, student: str) -> str:
        """Refuses an id that is not in the class."""
        if student not in self.students:
            near = difflib.get_close_matches(student, self.students, n=3)
            raise UserError(
                f"There is no student {student!r}." + (f" Did you mean {' or '.join(near)}?" if near else "")
            )
        return student

    def grade(self, student: str) -> Grade:
        overrides = read_overrides(self._course, self._name, student).standing()
        hand_in = self._hand_ins[self._name].of(student)
        grade = self._handed_in(student, hand_in, overrides) if hand_in else self._missing(student)
        if student in self._assignment.excused:
            grade = replace(grade, status="excused", score=None, penalty=0, overdue=False, cautions=())
        else:
            grade = self._with_overrides(grade, hand_in.sha256 if hand_in else "", overrides)
        if student in self._named and student not in self._known:
            grade = _cautioned(grade, f"Named in {CONFIG_FILE}, but not known in this class. Is the id misspelt?")
        return grade

    def _with_overrides(self, grade: Grade, sha256: str, overrides: dict[str, Override]) -> Grade:
        whole = {TOTAL: Occasion(sha256=sha256, answer=sha256, points=self.possible), DAYS_LATE: _of_file(sha256)}
        grade = replace(grade, occasions=grade.occasions | whole)
        in_force = sorted(overrides.keys() & grade.occasions.keys() - self._voids.keys())
        outdated = [what for what in in_force if not overrides[what].occasion.still_holds(grade.occasions[what])]
        if TOTAL in overrides and TOTAL not in outdated:
            score = overrides[TOTAL].value
            return replace(grade, status="graded", score=score, penalty=0, overridden=True, overdue=False)
        for what in outdated:
            grade = _cautioned(grade, f"The override of {what} was for other work, points or marks. Renew or clear it.")
            if grade.status in {"graded", "missing"}:
                grade = replace(grade, status="pending", score=None, overdue=False)
        return grade

    def _missing(self, student: str) -> Grade:
        if isinstance(exam := self._assignment, Exam):
            overdue = sittings.is_over(self._course.config, exam, student)
            return Grade(student, "missing", self.possible, overdue=overdue, can_still_come=not overdue)
        group = next((group for group in self._assignment.groups if student in group), [student])
        due = lateness.deadline(self._course.config, self._name, group)
        policy = lateness.policy_for(self._course.config, self._name)
        overdue = not due or bool(lateness.days_late(due, datetime.now(UTC), policy))
        late = lateness.Lateness(due)
        return Grade(student, "missing", self.possible, lateness=late, overdue=overdue, can_still_come=not overdue)

    def _handed_in(self, student: str, hand_in: HandIn, overrides: dict[str, Override]) -> Grade:
        days_before = sum(self._lateness(student, earlier).days for earlier in self._earlier)
        policy = lateness.policy_for(self._course.config, self._name)
        late = lateness.charge(self._lateness(student, self._name), policy, days_before)
        cautions = (*hand_in.cautions, *filter(None, [late.caution]))
        grade = Grade(student, "not_graded", self.possible, author=hand_in.author, lateness=late, cautions=cautions)
        grade = replace(grade, partners=tuple(sorted(hand_in.members - {student})))

        result = load_result(self._course, self._name, hand_in.author)
        if result and result.status == "unreadable" and not hand_in.sha256:  # still is, however the cause is now worded
            return replace(grade, status="unreadable", result=result)
        # The engine's version is left out: upgrading lingrade must not take away a term's grades.
        if not result or (result.basis.submission, result.basis.course) != (hand_in.digest, self._digest):
            return grade
        grade = replace(grade, status=result.status, result=result)
        if result.status != "graded":
            return grade

        gradings = read_history(self._course, self._name, hand_in.author).scored(hand_in.sha256)
        kept = gradings[-1].kept if gradings else {}
        for name, points in self._assignment.points.items():
            mark = self._marks[hand_in.author].get(name, Mark())
            grade.occasions[name] = parts.occasion_of(result, name, points, hand_in.sha256, mark)
            part = parts.automatic(result, name, points, kept.get(name))
            part = parts.marked(part, mark, self._comments[hand_in.author].get(self._answer_cells.get(name, name), ""))
            part = parts.overridden(part, overrides.get(name), grade.occasions[name])
            question = result.paper.questions.get(name, name) if result.paper else name
            grade.parts[name] = parts.voided(part, self._voids.get(name) or self._voids.get(question))
        earned, penalty = grade.total(grade.parts), round(self.possible * late.percent / 100, 2)
        if doubt := _doubt_on_paper(self._name, self._assignment, student, result):
            grade = _cautioned(grade, doubt)
        if earned is None or doubt or late.held:
            return replace(grade, status="pending", penalty=penalty)
        penalty = min(penalty, max(earned, 0))
        return replace(grade, score=round(earned - penalty, 2), penalty=penalty)

    def _lateness(self, student: str, name: str) -> lateness.Lateness:
        hand_in = self._hand_ins[name].of(student)
        if not hand_in:
            return lateness.Lateness()
        if isinstance(exam := self._course.assignment(name), Exam):
            measured = sittings.measure(self._course.config, exam, student, hand_in, self._starts.get(student))
        else:
            measured = lateness.measure(self._course.config, name, hand_in)
        if student in self._course.assignment(name).excused:
            return lateness.Lateness(time=measured.time)
        override = read_overrides(self._course, name, student).standing().get(DAYS_LATE)
        if override and override.occasion.still_holds(_of_file(hand_in.sha256)):
            return replace(measured, days=int(override.value or 0), known_from="staff", caution="", held=False)
        return measured

    @cached_property
    def _digest(self) -> str:
        return course_digest(self._course, self._name)

    @cached_property
    def _answer_cells(self) -> dict[str, str]:
        """The id of the cell that holds each exercise's code, which is where the formgrader takes a comment."""
        return {
            exercise: cell.grade_id
            for cell in built_cells(self._course, "release", self._name)
            if cell.grade_id and cell.kind == "code"
            for exercise in names_defined(cell.source) & self._assignment.exercises.keys()
        }


def _doubt_on_paper(name: str, exam: Assignment, student: str, result: Result) -> str:
    if not (result.paper and isinstance(exam, Exam)):
        return ""
    if result.paper.foreign:
        return (
            f"Handed in a paper that is not theirs; `lingrade report {name}` says whose. If they were given it, say "
            f"so with `lingrade build {name} --gave STUDENT=OTHER`; otherwise override the total."
        )
    if student in exam.make_ups and result.paper.sitting == 1:
        return "Has a make-up, but this is the first sitting's paper. Collect the make-up, or take it off the list."
    return ""


def _of_file(sha256: str) -> Occasion:
    return Occasion(sha256=sha256, answer=sha256)


def _cautioned(grade: Grade, caution: str) -> Grade:
    return replace(grade, cautions=(*grade.cautions, caution))
