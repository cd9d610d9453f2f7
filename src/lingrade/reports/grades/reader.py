"""Putting a grade together from everything that bears on it."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from lingrade.common.text import code_list
from lingrade.config import Exam
from lingrade.course import CONFIG_FILE, Course
from lingrade.errors import UserError
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.code.parse import names_defined
from lingrade.records.decisions import (
    ACCEPTED,
    DAYS_LATE,
    TOTAL,
    Occasion,
    Override,
    read_overrides,
    read_settled,
    read_voids,
)
from lingrade.records.digests import course_digest, scoring_digest, students_scoring_digest
from lingrade.records.gradebook.marks import Mark, read_comments, read_marks
from lingrade.records.history import read_history
from lingrade.records.papers import read_proceedings
from lingrade.records.results import Result, load_result
from lingrade.records.roster import everyone, read_roster
from lingrade.reports.grades import lateness, parts, sittings
from lingrade.reports.grades.counted import HandIn, HandIns
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.missing import Absences
from lingrade.reports.grades.needs import Need
from lingrade.reports.grades.strangers import may_be_meant


def read_grades(course: Course, name: str) -> dict[str, Grade]:
    """For everyone in the class. Hold the lock."""
    reader = GradeReader(course, name)
    return {student: reader.grade(student) for student in reader.students}


class GradeReader:
    """For one assignment. Hold the lock."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name, self._assignment = course, name, course.assignment(name)
        self._voids = read_voids(course, name).standing()
        self.marks, self._comments = read_marks(course, name), read_comments(course, name)
        self.earlier = lateness.earlier_in_pool(course.config, name)
        self.hand_ins = {each: HandIns(course, each) for each in (name, *self.earlier)}
        self._known = everyone(course)
        assignment = self._assignment
        self._named = {*assignment.extensions, *assignment.excused, *(s for group in assignment.groups for s in group)}
        if isinstance(assignment, Exam):
            self._named |= {*assignment.extra_minutes, *assignment.make_ups}
        self._starts = read_proceedings(course, name).starts
        self.students = sorted({*self._known, *self._named, *self.hand_ins[name].authors})
        self.absences = Absences(course, name, self.hand_ins[name], self.students)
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
        hand_in, overrides = self.hand_ins[self._name].of(student), self.overrides(student, self._name)
        grade = self._handed_in(student, hand_in, overrides) if hand_in else self.absences.grade(student, self.possible)
        if student in self._assignment.excused:
            grade = replace(grade, status="excused", score=None, penalty=0, overdue=False, needs=(), cautions=())
        else:
            for stranger in self.strangers_like(grade):
                grade = _waiting(grade, Need("unknown-id", f"`{stranger}` may be a misspelling of their id."))
            grade = self._with_overrides(grade, hand_in.sha256 if hand_in else "", overrides)
        if student in self._named and student not in self._known:
            caution = f"Named in {CONFIG_FILE}, but not known in this class. Is the id misspelt?"
            grade = replace(grade, cautions=(*grade.cautions, caution))
        return grade

    def strangers_like(self, grade: Grade) -> list[str]:
        """The unknown ids that would change this grade, if they stand for its student."""
        is_short = grade.lateness.days or (not grade.author and not grade.can_still_come)
        return [each for each in self._strangers.get(grade.student, ()) if is_short or each in self._assignment.excused]

    def overrides(self, student: str, name: str) -> dict[str, Override]:
        hand_in, standing = self.hand_ins[name].of(student), read_overrides(self._course, name, student).standing()
        return {what: hand_in.current(override) if hand_in else override for what, override in standing.items()}

    def lateness_of(self, student: str, name: str) -> lateness.Lateness:
        """Before any days are paid for."""
        hand_in = self.hand_ins[name].of(student)
        if not hand_in:
            return lateness.Lateness()
        if isinstance(exam := self._course.assignment(name), Exam):
            measured = sittings.measure(
                self._course.config, exam, student, hand_in.as_submitted(), self._starts.get(student)
            )
        else:
            measured = lateness.measure(self._course.config, name, hand_in)
        if student in self._course.assignment(name).excused:
            return lateness.Lateness(time=measured.time)
        override = self.overrides(student, name).get(DAYS_LATE)
        if override and override.occasion.still_holds(of_file(hand_in.sha256)):
            return lateness.Lateness(measured.due, measured.time, int(override.value or 0), known_from="staff")
        return measured

    def _with_overrides(self, grade: Grade, sha256: str, overrides: dict[str, Override]) -> Grade:
        whole = {TOTAL: Occasion(sha256=sha256, answer=sha256, points=self.possible), DAYS_LATE: of_file(sha256)}
        grade = replace(grade, occasions=grade.occasions | whole)
        outdated = [
            what for what in whole if what in overrides and not overrides[what].occasion.still_holds(whole[what])
        ]
        if TOTAL in overrides and TOTAL not in outdated:
            score = overrides[TOTAL].value
            return replace(grade, status="graded", score=score, penalty=0, overridden=True, overdue=False, needs=())
        for what in outdated:
            grade = _waiting(grade, Need("changed-override", f"It was {overrides[what].value:g}.", what))
        return grade

    def _handed_in(self, student: str, hand_in: HandIn, overrides: dict[str, Override]) -> Grade:
        before = [self.lateness_of(student, earlier) for earlier in self.earlier]
        policy = lateness.policy_for(self._course.config, self._name)
        late = lateness.charge(self.lateness_of(student, self._name), policy, sum(each.days for each in before))
        grade = Grade(student, "not_graded", self.possible, author=hand_in.author, lateness=late)
        grade = replace(grade, partners=tuple(sorted(hand_in.members - {student})))
        grade = replace(grade, cautions=(late.caution,) * bool(late.caution))
        if hand_in.rivals:
            return replace(grade, status="pending", needs=(Need("which-work", hand_in.listed_versions()),))
        result = load_result(self._course, self._name, hand_in.author)
        # What was unreadable still is, however the cause is now worded.
        if not (result and (self._stands(result, hand_in) or (result.status == "unreadable" and not hand_in.sha256))):
            return replace(grade, needs=(Need("not-graded", "New, or changed since it was graded."),))
        passed = {name for name, exercise in result.exercises.items() if exercise.status == "passed"}
        if changed := sorted(hand_in.changed_since() - passed):
            why = f"Later work answers less, or is damaged, but may be better in {code_list(changed)}."
            return replace(grade, status="pending", needs=(Need("which-work", f"{hand_in.listed_versions()} {why}"),))
        grade = replace(grade, status=result.status, result=result)
        if result.status != "graded":
            return replace(grade, needs=(Need(result.status.replace("_", "-"), " ".join(result.notes[-1:])),))

        self._add_parts(grade, result, hand_in, overrides)
        earned = grade.total(grade.parts)

        def penalty(more_days: int = 0, more_before: int = 0) -> float:
            days_before = sum(each.days for each in before) + more_before
            percent = lateness.charge(replace(late, days=late.days + more_days), policy, days_before).percent
            return min(round(self.possible * percent / 100, 2), self.possible if earned is None else max(earned, 0))

        needs = [
            need
            for need in self._doubts(student, hand_in, result)
            if not ((said := overrides.get(ACCEPTED[need.reason])) and said.occasion.sha256 == hand_in.sha256)
        ]
        if late.held:
            needs.append(Need("exam-time", late.doubt))
        if penalty(late.days_in_doubt, sum(each.days_in_doubt for each in before)) != penalty():
            earlier = [name for name, each in zip(self.earlier, before, strict=True) if each.days_in_doubt]
            needs.append(
                Need("days-late", late.doubt) if late.doubt else Need("free-days", f"Of {', '.join(earlier)}.")
            )
        for name, part in grade.parts.items():
            if part.score is None:
                needs.append(parts.need_of(result, name, part, name in overrides))
        if needs or earned is None:
            return replace(grade, status="pending", penalty=penalty(), needs=tuple(needs))
        return replace(grade, score=round(earned - penalty(), 2), penalty=penalty())

    def _add_parts(self, grade: Grade, result: Result, hand_in: HandIn, overrides: dict[str, Override]) -> None:
        gradings = read_history(self._course, self._name, hand_in.author).scored({hand_in.sha256})
        kept = gradings[-1].kept if gradings else {}
        for name, points in self._assignment.points.items():
            mark = self.marks[hand_in.author].get(name, Mark())
            grade.occasions[name] = parts.occasion_of(result, name, points, hand_in.sha256, mark)
            part = parts.automatic(result, name, points, kept.get(name))
            part = parts.marked(part, mark, self._comments[hand_in.author].get(self._answer_cells.get(name, name), ""))
            part = parts.overridden(part, overrides.get(name), grade.occasions[name])
            question = result.paper.questions.get(name, name) if result.paper else name
            grade.parts[name] = parts.voided(part, self._voids.get(name) or self._voids.get(question))

    def _doubts(self, student: str, hand_in: HandIn, result: Result) -> Iterator[Need]:
        """Whether the work counts at all."""
        if {copy.draft for copy in hand_in.copies} - {None} == {True}:
            yield Need("draft")
        if result.paper and isinstance(exam := self._assignment, Exam):
            if result.paper.foreign:
                whose = f"`lingrade report {self._name}` says whose."
                given = f"If they were given it, say so with `lingrade build {self._name} --gave STUDENT=OTHER`."
                yield Need("other-paper", f"{whose} {given}")
            elif student in exam.make_ups and result.paper.sitting == 1:
                yield Need("first-sitting", "Collect the make-up, once it is sat.")

    def _stands(self, result: Result, hand_in: HandIn) -> bool:
        """The engine's version is left out: upgrading lingrade must not take away a term's grades."""
        basis = result.basis
        if basis.is_format_1:  # which left the student's modules out
            had_all = not hand_in.has_modules or all(each.status == "passed" for each in result.exercises.values())
        else:
            had_all = basis.companions == hand_in.companions_digest
        if basis.submission != hand_in.digest or not had_all:
            return False
        return basis.course == self._digest or basis.scoring == students_scoring_digest(
            self._course, self._name, hand_in.author, self._scoring_digest
        )

    @cached_property
    def _strangers(self) -> dict[str, list[str]]:
        roster, strangers = read_roster(self._course), self._named - self._known.keys()
        if roster:  # those who were dropped from it keep their names
            authors = self.hand_ins[self._name].dossiers.keys() - roster.keys()
            strangers |= {each for each in authors if not (each in self._known and self._known[each].name)}
        strangers -= read_settled(self._course, self._name).other_people.keys()
        return may_be_meant(strangers, (roster or self._known).values()) if strangers else {}

    @cached_property
    def _digest(self) -> str:
        return course_digest(self._course, self._name)

    @cached_property
    def _scoring_digest(self) -> str:
        return scoring_digest(self._course, self._name)

    @cached_property
    def _answer_cells(self) -> dict[str, str]:
        """The id of the cell that holds each exercise's code, which is where the formgrader takes a comment."""
        return {
            exercise: cell.grade_id
            for cell in built_cells(self._course, "release", self._name)
            if cell.grade_id and cell.kind == "code"
            for exercise in names_defined(cell.source) & self._assignment.exercises.keys()
        }


def of_file(sha256: str) -> Occasion:
    return Occasion(sha256=sha256, answer=sha256)


def _waiting(grade: Grade, need: Need) -> Grade:
    if grade.status in {"graded", "missing"}:
        grade = replace(grade, status="pending", score=None, overdue=False, needs=())
    return replace(grade, needs=(*grade.needs, need))
