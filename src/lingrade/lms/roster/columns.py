"""Which columns of a table say who a student is, and which rows are students."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from lingrade.common.text import code_list, squeezed
from lingrade.errors import UserError
from lingrade.lms.table import Row, Table, title_key
from lingrade.records.roster import IdKind, Student

Role = Literal["id", "username", "number", "canvas", "email", "last_name", "first_name", "name"]

# In the order of preference. A username comes early because JupyterHub and nbgrader's exchange know no other.
ID_ROLES: tuple[Role, ...] = ("id", "username", "number", "canvas", "email")

_TITLES: dict[Role, tuple[str, ...]] = {
    "id": ("ID",),
    "username": ("Username", "SIS Login ID", "Login", "Login ID", "NetID"),
    "number": ("SIS User ID", "ID number", "OrgDefinedId", "Student ID", "SID", "Student number", "Student no"),
    "canvas": ("Canvas ID", "Canvas user ID"),
    "email": ("Email", "Email address", "Mail", "Student email"),
    "last_name": ("Last name", "Last", "Surname", "Family name"),
    "first_name": ("First name", "First", "Forename", "Given name"),
    "name": ("Name", "Full name", "Student", "Student name"),
}
_ROLES = {title_key(title): role for role, titles in _TITLES.items() for title in titles}
_STAFF = {"instructor", "teacher", "ta", "teachingassistant", "reader"}


def role_of(title: str) -> Role | None:
    return _ROLES.get(title_key(title))


def has_an_id(titles: list[str]) -> bool:
    return any(role_of(title) in ID_ROLES for title in titles)


@dataclass(frozen=True)
class Columns:
    table: Table
    places: dict[Role, int]

    def cell(self, row: Row, role: Role) -> str:
        return row.cells[self.places[role]] if role in self.places else ""

    def title(self, role: Role) -> str:
        return self.table.header.cells[self.places[role]]

    def id(self, row: Row, role: Role) -> str:
        """The id without what shields it from a spreadsheet: Brightspace's #007, ="007" or '007."""
        return re.sub(r"""^#|^'(?=[\d=+@-])|^="(.*)"$""", r"\1", self.cell(row, role))

    def student(self, row: Row, id: str = "") -> Student:
        last_name, first_name = self.cell(row, "last_name"), self.cell(row, "first_name")
        if not last_name:
            name = self.cell(row, "name")
            given, _, last_name = name.rpartition(" ")
            if "," in name:
                last_name, given = name.split(",", 1)
            first_name = first_name or given
        ids = {kind: self.id(row, kind) for kind in get_args(IdKind) if self.id(row, kind)}
        last_name, first_name = squeezed(last_name), squeezed(first_name)
        return Student(id=id, last_name=last_name, first_name=first_name, email=self.cell(row, "email"), other_ids=ids)

    def student_rows(self) -> tuple[list[Row], list[Row]]:
        """The rows of students, and those of staff and test accounts."""
        people = [row for row in self.table.rows if row.cells != self.table.header.cells]
        people = [row for row in people if not self.describes_assignments(row)]
        roles = self.table.columns("Role")
        staff = {row.line for row in people for place in roles if title_key(row.cells[place]) in _STAFF}
        others = staff.union(row.line for row in people if self._is_test_account(row))
        return [row for row in people if row.line not in others], [row for row in people if row.line in others]

    def describes_assignments(self, row: Row) -> bool:
        """Canvas's posting and points rows, in any language, come first and have no ids."""
        if "canvas" not in self.places or any(self.cell(row, role) for role in ID_ROLES):
            return False
        label = title_key(row.cells[0])
        translated = bool(label) and "," not in row.cells[0] and not self.cell(row, "first_name")
        return row in self.table.rows[:2] and (translated or label in {"", "pointspossible"})

    def _is_test_account(self, row: Row) -> bool:
        username = self.cell(row, "username")
        if "canvas" not in self.places or self.cell(row, "number"):
            return username.endswith("_previewuser")  # Blackboard's
        student = self.student(row)
        is_named_so = (student.first_name, student.last_name) == ("Test", "Student")
        return is_named_so or bool(re.fullmatch("[0-9a-f]{40}", username))


def is_canvas(table: Table) -> bool:
    """A plain list may have `Student`, `ID` and `Section` too, and its ids must not pass for Canvas's."""
    if not (table.columns("ID") and table.columns("Student", "LastName")):
        return False
    has_assignments = any(re.search(r" \(\d+\)$", title) for title in table.header.cells)
    has_points = any(title_key(row.cells[0]) == "pointspossible" for row in table.rows[:2])
    has_sis_ids = bool(table.columns("SIS User ID", "SIS Login ID"))
    return has_sis_ids or has_points or (has_assignments and bool(table.columns("Section")))


def find_columns(table: Table, chosen: int | None = None) -> Columns:
    """The `chosen` column wins over others of its kind, and is the plain id if it has no kind."""
    found: dict[Role, list[int]] = {}
    canvas = is_canvas(table)
    for place, title in enumerate(table.header.cells):
        role = role_of(title)
        if place == chosen and role not in ID_ROLES:
            role = "id"
        if canvas and title_key(title) == "id":
            role = "canvas"
        if role:
            found.setdefault(role, []).append(place)
    if "last_name" in found:
        found.pop("name", None)
    emails = [] if "email" in found else _email_columns(table)
    if len(emails) == 1:
        found["email"] = emails  # under a title in another language
    return Columns(table, {role: _one_of(table, role, places, chosen) for role, places in found.items()})


def _email_columns(table: Table) -> list[int]:
    """The columns of addresses under an unknown title. Most must differ, as a tutor's do not."""
    filled = {place: table.values(place) - {""} for place, title in enumerate(table.header.cells) if not role_of(title)}
    varied = [place for place, cells in filled.items() if len(cells) > len(table.rows) / 2]
    return [place for place in varied if all(re.fullmatch(r"[^@\s]+@[^@\s]+", cell) for cell in filled[place])]


def _one_of(table: Table, role: Role, places: list[int], chosen: int | None) -> int:
    if chosen in places:
        return chosen
    contents = {tuple(row.cells[place] for row in table.rows): place for place in places}
    filled = {cells: place for cells, place in contents.items() if any(cells)}
    if len(filled) > 1:
        titles = code_list(table.header.cells[place] for place in filled.values())
        raise UserError(
            f"{table.name}, line {table.header.line}: {titles} differ, and each could be the student's "
            f"{role.replace('_', ' ')}. Rename or delete the wrong one."
        )
    return next(iter(filled.values()), places[0])
