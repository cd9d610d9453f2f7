"""Writing the grades that are settled, and nothing else: in an import, even a blank cell can erase."""

import re
from collections import defaultdict
from dataclasses import replace

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.export.lms.rows import match_rows
from lingrade.export.lms.sheet import Sheet
from lingrade.export.lms.systems import BLACKBOARD, BRIGHTSPACE, CANVAS, END_OF_LINE, System
from lingrade.export.summary import as_text
from lingrade.grades import read_grades
from lingrade.roster import everyone
from lingrade.roster.match import with_download_ids
from lingrade.roster.students import IdKind
from lingrade.table import Form

_EXCUSED = "EX"
_BRIGHTSPACE_KEYS: dict[IdKind, str] = {"number": "OrgDefinedId", "username": "Username"}


class ImportFile:
    """Hold the lock. Call `fill_in` or `build`; then `rows` starts with the header."""

    def __init__(self, course: Course, name: str, system: System, zero_missing: bool) -> None:
        self._course, self._name, self.system = course, name, system
        self._students = {id: with_download_ids(course, student) for id, student in everyone(course).items()}
        if not self._students:
            raise UserError("The course has no students yet.")
        self.grades = read_grades(course, name)
        self._possible = next(iter(self.grades.values())).possible
        self.heading, self.form = "", Form()
        self.rows: list[list[str]] = []
        self.notes: list[str] = []
        self.listed: dict[str, list[str]] = defaultdict(list)  # students, by what there is to say of them

        self._scores: dict[str, float | None] = {}  # None for excused
        for student in self._students:
            grade = self.grades[student]
            if grade.status == "graded" or (grade.status == "excused" and system is CANVAS):
                self._scores[student] = grade.score
            elif grade.status != "missing":
                self.listed[f"Left out, {grade.status.replace('_', ' ')}"].append(student)
            elif not grade.overdue:
                self.listed["Left out, missing but not yet due"].append(student)
            elif zero_missing:
                self._scores[student] = 0
            else:
                self.listed["Left out, missing (--zero-missing gives them 0)"].append(student)

    def fill_in(self, sheet: Sheet, scale: bool) -> None:
        matched, strangers = match_rows(self._course, self._name, sheet, self._students)
        if not matched:
            raise UserError(
                f"No row of {sheet.table.name} has an id or email that this course knows. "
                "Give `lingrade roster` a list that has both the ids in submitted/ and those in the sheet."
            )
        for row in strangers:
            who = sheet.columns.student(row).name or row.cells[0]
            self.listed["Left out, rows whose ids and email fit nobody (give `lingrade roster` this sheet)"].append(
                f"line {row.line} ({who})"
            )
        for student in self._scores:
            if student not in matched and self.grades[student].status == "graded":
                self.listed["GRADED, BUT NOT IN THE SHEET"].append(student)

        maximum, mark = self._maximum(sheet, scale), sheet.decimal_mark
        self.heading, self.rows = sheet.heading, [[*sheet.kept.values()]]
        for student, row in matched.items():
            if student in self._scores and (new := self._cell(student, row.cells[sheet.place], maximum, mark)):
                self.rows.append([new if place == sheet.place else row.cells[place] for place in sheet.kept])
        # A sheet that went through a spreadsheet may be in a form that the LMS does not take.
        self.form = sheet.table.form
        if self.form.separator not in self.system.separators:
            self.form = replace(self.form, separator=self.system.separators[0])
        if self.form.encoding != "utf_8" and (self.form.encoding, self.system) != ("utf_16", BLACKBOARD):
            self.form = replace(self.form, encoding="utf_8", bom=True)

    def build(self, title: str) -> None:
        """Without a sheet."""
        students = [self._students[id] for id in self._scores]
        cells = {id: self._cell(id, "", self._possible, ".") for id in self._scores}
        keys = [kind for kind in _BRIGHTSPACE_KEYS if all(kind in student.other_ids for student in students)]
        if self.system is CANVAS:
            self.heading = title
            self.rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]]
            for student in students:
                # An id of unknown kind is never offered as Canvas's own, where it could be another student's.
                ids = student.other_ids or {"number": student.id, "username": student.id}
                name = ", ".join(filter(None, (student.last_name, student.first_name))) or student.id
                known = [ids.get("canvas", ""), ids.get("number", ""), ids.get("username", "")]
                self.rows.append([name, *known, "", cells[student.id]])
        elif self.system is BRIGHTSPACE and keys:
            self.heading = f"{title} Points Grade"
            self.rows = [[*(_BRIGHTSPACE_KEYS[kind] for kind in keys), self.heading, END_OF_LINE]]
            self.rows += [[*(f"#{s.other_ids[kind]}" for kind in keys), cells[s.id], "#"] for s in students]
        else:
            raise UserError(
                f"{self.system.name} needs ids that only its own sheet has. "
                f"Download it from {self.system.download}, and give it with --sheet FILE."
            )
        self._warn_unchecked()

    @property
    def content(self) -> bytes:
        return self.form.write([self.rows[0], *([_inert(cell) for cell in row] for row in self.rows[1:])])

    def _cell(self, student: str, old: str, maximum: float, mark: str) -> str:
        """Empty where what the LMS has must stand."""
        score, lms = self._scores[student], self.system.name
        points = score and round(score * maximum / self._possible if maximum != self._possible else score, 4)
        new = _EXCUSED if points is None else f"{points:.10g}".replace(".", mark)
        had = _number(old)
        if old.upper() == _EXCUSED != new or (self.grades[student].status == "missing" and had != 0 and old.strip("-")):
            self.listed[f"Left out, since {lms} has an entry that lingrade knows nothing of"].append(
                f"{student} ({old})"
            )
            return ""
        if had is not None and (points is None or abs(had - points) > 0.0051):  # sheets show two decimals
            self.listed[f"Changed from what {lms} has"].append(f"{student} ({old} to {new})")
        if points and points > maximum and self.system.above_maximum:
            self.listed[f"ABOVE THE MAXIMUM, which {lms} {self.system.above_maximum}"].append(student)
        return new

    def _maximum(self, sheet: Sheet, scale: bool) -> float:
        maximum = _number(sheet.maximum)
        stated = f"`{sheet.heading}` in {sheet.table.name} is out of {sheet.maximum}"
        ours = f"{self._name} is out of {self._possible:g}"
        if maximum is None:
            if scale:
                raise UserError(f"{sheet.table.name} gives no maximum for `{sheet.heading}` to scale to.")
            self._warn_unchecked()
            return self._possible
        in_thousands = bool(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", sheet.maximum))  # or with three decimals
        if maximum == self._possible or (in_thousands and round(maximum * 1000) == self._possible):
            return self._possible
        if in_thousands or not maximum or not self._possible:
            raise UserError(f"{stated}, but {ours}, and that cannot be scaled safely. Change it in {self.system.name}.")
        if not scale:
            raise UserError(f"{stated}, but {ours}. Change it in {self.system.name}, or add --scale to convert.")
        self.notes.append(f"Scaled from {self._possible:g} points to {maximum:g}.")
        return maximum

    def _warn_unchecked(self) -> None:
        self.notes.append(
            f"The grades are out of {self._possible:g}. See that {self.system.name} has the same maximum."
        )


def _number(text: str) -> float | None:
    """The last `.` or `,` is the decimal mark."""
    if not re.fullmatch(r"-?\d+([.,]\d+)*", text):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))


def _inert(cell: str) -> str:
    """Canvas takes any row whose name holds those two words for the assignment's points."""
    is_data = cell == "-" or _number(cell) is not None
    return cell if is_data else as_text(cell).replace("Points Possible", "Points possible")
