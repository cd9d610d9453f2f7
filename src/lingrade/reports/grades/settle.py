"""Settling pending grades. Each decision is stored as an override or a choice, and shows in the grade's history."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from lingrade.common.text import count, some
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.records.decisions import (
    ACCEPTED,
    DAYS_LATE,
    TOTAL,
    WHICH_WORK,
    Decision,
    Occasion,
    Override,
    add_override,
    read_settled,
    save_settled,
)
from lingrade.reports.grades.counted import hashes_of
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import REASONS, Need
from lingrade.reports.grades.reader import GradeReader, of_file, read_grades

_Step = Callable[[], None]


def settle(
    course: Course, name: str, reason: str, decision: str, students: Sequence[str], part: str | None, note: str
) -> list[tuple[Grade, Grade]]:
    """Each grade before and after. Without `students`, for everyone with that reason."""
    if reason not in REASONS:
        raise UserError(f"There is no reason {reason!r}. `lingrade settle {name}` lists those that wait.")
    choices, is_number = REASONS[reason].decisions, bool(re.fullmatch(r"\d{1,6}(\.\d+)?", decision, re.ASCII))
    if decision == "N" or ("N" if is_number else decision) not in choices:
        listed = "; ".join(f"{word}, for {effect}" for word, effect in choices.items())
        raise UserError(f"Settle {reason} with: {listed or REASONS[reason].command}.")
    with course.locked():
        reader = GradeReader(course, name)
        grades = [reader.grade(reader.known(student)) for student in dict.fromkeys(students) or reader.students]
        partners = {partner for grade in grades for partner in grade.partners} - {grade.student for grade in grades}
        grades += map(reader.grade, sorted(partners))  # it is the same upload
        cases = [(g, need) for g in grades for need in g.needs if need.reason == reason and part in (None, need.part)]
        waiting = {grade.student: grade for grade, _ in cases}
        if not cases or not waiting.keys() >= set(students):
            others = some(student for student in students if student not in waiting) or "anyone"
            raise UserError(f"Nothing of {others} waits for {reason} in {part or name}. Nothing was changed.")
        if is_number and len(parts := sorted({need.part for _, need in cases})) > 1:
            raise UserError(f"That would give {decision} for each of {some(parts)}. Name one with --part.")
        if is_number and reason == "which-work" and len({grade.author for grade, _ in cases}) > 1:
            raise UserError("Each student's versions have their own numbers. Name one student.")
        settler = _Settler(course, name, reader, decision, note or f"{REASONS[reason].title}: {decision}")
        # All are worked out before any is taken, so that a refusal changes nothing.
        for step in [step for grade, need in cases for step in settler.steps(grade, need)]:
            step()
        after = read_grades(course, name)
        return [(grade, after[student]) for student, grade in waiting.items()]


@dataclass
class _Settler:
    course: Course
    name: str
    reader: GradeReader
    decision: str
    note: str

    def __post_init__(self) -> None:
        self._done: set[str] = set()  # authors, for what is decided once for a group or for the class

    def steps(self, grade: Grade, need: Need) -> Iterator[_Step]:
        if need.reason in {"no-deadline", "unmatched"}:
            yield from [self._for_the_class] * self._is_first("")
        elif need.reason == "unknown-id":
            yield partial(self._telling_apart, self.reader.strangers_like(grade))
        elif need.reason == "which-work":
            yield from self._choosing(grade) if self._is_first(grade.author) else ()
        elif need.reason in {"days-late", "free-days"}:
            yield from self._days(grade, [self.name] if need.reason == "days-late" else self.reader.earlier)
        elif need.reason == "changed-override":
            old = self.reader.overrides(grade.student, self.name)[need.part].value
            yield self._override(grade, need.part, old if self.decision == "keep" else None)
        elif need.part:
            yield self._override(grade, need.part, self._score(grade, need.part))
        elif self.decision != "accept":
            yield self._override(grade, TOTAL, float(self.decision))
        elif need.reason == "exam-time":
            yield self._override(grade, DAYS_LATE, 0)
        else:
            yield self._adding(self.name, grade.student, ACCEPTED[need.reason], 1, grade.occasions[DAYS_LATE])

    def _score(self, grade: Grade, part: str) -> float:
        points, scored = grade.parts[part].points, [each for each in grade.parts.values() if each.score is not None]
        match self.decision:
            case "full":
                return points
            case "tests":
                return grade.result.exercises[part].score if grade.result and part in grade.result.exercises else 0
            case "keep":
                mark = self.reader.marks[grade.author][part]
                return (mark.score or 0) + mark.extra_credit
            case "average":
                unmarked = [n.part for n in grade.needs if n.reason in {"unmarked", "changed-answer"}]
                if unmarked or not (possible := sum(each.points for each in scored)):
                    raise UserError(f"{grade.student} has no average yet. Mark their other answers first.")
                return round(points * min(sum(each.score or 0 for each in scored) / possible, 1), 2)
        return float(self.decision)

    def _days(self, grade: Grade, names: list[str]) -> Iterator[_Step]:
        for name in names:
            late, hand_in = self.reader.lateness_of(grade.student, name), self.reader.hand_ins[name].of(grade.student)
            if late.days_in_doubt and hand_in:
                ends = {"fewest": late.days, "most": late.days + late.days_in_doubt}
                days = ends[self.decision] if self.decision in ends else self._whole_number()
                yield self._adding(name, grade.student, DAYS_LATE, days, of_file(hand_in.sha256))

    def _choosing(self, grade: Grade) -> Iterator[_Step]:
        hand_ins = self.reader.hand_ins[self.name]
        rivals = hand_in.versions if (hand_in := hand_ins.of(grade.student)) else ()
        number = len(rivals) if self.decision == "last" else self._whole_number()
        if not 1 <= number <= len(rivals):
            raise UserError(f"{grade.student} has {count(len(rivals), 'version')}, so there is no version {number}.")
        chosen = rivals[number - 1]
        occasion = Occasion(sha256=chosen.version.sha256, answer=hashes_of(rivals))
        yield partial(hand_ins.dossiers[chosen.student].choose, chosen.attempt.number, chosen.version.file)
        yield self._adding(self.name, chosen.student, WHICH_WORK, chosen.attempt.number, occasion)

    def _for_the_class(self) -> None:
        settled, decision = read_settled(self.course, self.name), Decision(what=self.decision, reason=self.note)
        if self.decision == "closed":
            settled.closed = decision
        else:
            settled.ignored |= dict.fromkeys(self.reader.absences.unmatched, decision)
        save_settled(self.course, self.name, settled)

    def _telling_apart(self, strangers: list[str]) -> None:
        settled = read_settled(self.course, self.name)
        settled.other_people |= dict.fromkeys(strangers, Decision(what=self.decision, reason=self.note))
        save_settled(self.course, self.name, settled)

    def _override(self, grade: Grade, what: str, value: float | None) -> _Step:
        occasion = grade.occasions[what]
        if value is not None and occasion.points is not None and value > occasion.points:
            raise UserError(
                f"{value:g} for {grade.student} is more than the {count(occasion.points, 'point')} of {what}. "
                "If you mean it, use `lingrade override` with --extra-credit."
            )
        return self._adding(self.name, grade.student, what, value, occasion)

    def _adding(self, name: str, student: str, what: str, value: float | None, occasion: Occasion) -> _Step:
        override = Override(what=what, value=value, reason=self.note, occasion=occasion)
        return partial(add_override, self.course, name, student, override)

    def _whole_number(self) -> int:
        if not self.decision.isdecimal():
            raise UserError(f"Give a whole number, not {self.decision}.")
        return int(self.decision)

    def _is_first(self, author: str) -> bool:
        is_first = author not in self._done
        self._done.add(author)
        return is_first
