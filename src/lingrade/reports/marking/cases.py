"""What needs a person, and is not settled by a mark. The decisions are those of `lingrade settle`."""

from collections.abc import Iterator
from dataclasses import dataclass

from lingrade.common.text import moment
from lingrade.course import Assignment
from lingrade.notebooks.cells import Cell
from lingrade.records.attempts import attempts_folder
from lingrade.records.decisions import Override
from lingrade.records.marks.entries import derived_id
from lingrade.records.submitted.folders import read_submission
from lingrade.records.submitted.order import FiledVersion
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import COMBINE, FOR_THE_CLASS, REASONS, Need, decisions_for
from lingrade.reports.grades.reader import GradeReader

_OF_TIME = {"days-late", "exam-time", "draft"}
_ALL_NAMES = {"unmatched", "unknown-id"}  # their details are of people who are not on the roster, so nothing masks them


@dataclass(frozen=True)
class Case:
    id: str  # differs once the facts do, so that no decision is taken on what the marker did not see
    need: Need
    grade: Grade
    versions: tuple[FiledVersion, ...]
    override: Override | None
    decisions: dict[str, str]

    @property
    def is_for_the_class(self) -> bool:
        return self.need.reason in FOR_THE_CLASS

    @property
    def gives_names_away(self) -> bool:
        return self.need.reason in _ALL_NAMES

    @property
    def evidence(self) -> str:
        """What is at stake, besides the need's own detail."""
        grade, part = self.grade, self.need.part
        if part in grade.marks and self.override:
            mark = grade.marks[part].score
            otherwise = grade.automatic[part] if mark is None else mark
            without = "needs a mark" if otherwise is None or grade.marks[part].doubt else f"scores {otherwise:g}"
            was = f"It was {self.override.value:g}, by {self.override.by}: “{self.override.reason}”."
            return f"{was} Without it, this {without}."
        late = grade.lateness
        times = {"Due": late.due, "Handed in": late.time} if self.need.reason in _OF_TIME else {}
        times |= {f"Version {number} came": each.attempt.time for number, each in enumerate(self.versions, 1)}
        return " ".join(f"{what} {moment(time).strip()}." for what, time in times.items() if time)


def cases_of(assignment: Assignment, reader: GradeReader, grades: list[Grade]) -> list[Case]:
    """The most urgent first. A group, like the class, has each of its cases once."""
    cases: dict[object, Case] = {}
    for grade in grades:
        work = reader.class_work[assignment.name].of(grade.student)
        for need in grade.needs:
            if not need.part or need.reason == "changed-override":
                whose = "" if need.reason in FOR_THE_CLASS else grade.author or grade.student
                facts = (whose, need, whose and grade.overridable.get(need.part), whose and work and work.sha256)
                versions = work.versions if work and need.reason == "which-work" else ()
                override = reader.overrides(grade.student, assignment).get(need.part) if need.part else None
                decisions = _decisions(assignment, need, len(versions))
                cases.setdefault((whose, need), Case(derived_id(facts), need, grade, versions, override, decisions))
    order = list(REASONS)
    return sorted(cases.values(), key=lambda case: (order.index(case.need.reason), case.id))


def _decisions(assignment: Assignment, need: Need, versions: int) -> dict[str, str]:
    decisions = decisions_for(assignment, need.reason)
    if not versions:
        return decisions
    each = {str(number): f"version {number} counts" for number in range(1, versions + 1)}
    return each | {word: effect for word, effect in decisions.items() if word == COMBINE}


def differences(assignment: Assignment, case: Case) -> list[list[Cell]]:
    """For each version, the cells that not all the others have."""
    versions = [list(_cells_of(assignment, version)) for version in case.versions]
    shared = set.intersection(*({cell.source for cell in cells} for cells in versions)) if versions else set()
    return [[cell for cell in cells if cell.source not in shared] for cells in versions]


def _cells_of(assignment: Assignment, filed: FiledVersion) -> Iterator[Cell]:
    folder = attempts_folder(assignment, filed.student) / str(filed.attempt.number)
    found = read_submission(assignment, filed.student, folder)
    for each in found.rivals or (found,):
        if each.sha256 == filed.version.sha256:
            yield from each.cells()
