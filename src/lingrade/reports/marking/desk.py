"""What the server does for one assignment. It holds the course's lock only for a moment, and never waits for it."""

import io
import secrets
import shlex
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.notebooks.submission.archive import SUBMISSION, ArchiveError, open_entries
from lingrade.records.course import Busy, locked, open_course
from lingrade.records.gradebook.marks import show_marks
from lingrade.records.marks.entries import group_marks
from lingrade.records.watching import MarkWatch, watch_facts
from lingrade.reports.grades.grade import Grade
from lingrade.reports.grades.needs import REASONS
from lingrade.reports.grades.reader import GradeReader, read_grades
from lingrade.reports.grades.settle import settle
from lingrade.reports.history import outcome
from lingrade.reports.marking.cases import Case, cases_of, differences
from lingrade.reports.marking.delivery import Delivery, Receiver
from lingrade.reports.marking.sheet import Sheet, Submission
from lingrade.reports.marking.views import Views
from lingrade.reports.pages.prose import prose

MAX_DOWNLOAD_MB = 200
_SECONDS_PRESENT = 15  # after a page last called
_SECONDS_BETWEEN_LOOKS = 2

Json = dict[str, Any]


class Call(Delivery):
    """A page calls every few seconds, and whenever it has marks."""

    edition: str  # of the sheet that it has
    news: int  # how many it has heard
    tab: str
    marker: str
    at: str  # the answer that it shows


class Desk:
    def __init__(self, root: Path, name: str) -> None:
        self._root, self._name = root, name
        self._present: dict[str, tuple[float, Json]] = {}  # by tab
        self._next_look = 0.0
        self.read()

    def read(self) -> None:
        """Starts a new edition of the sheet."""
        assignment = self._assignment()
        with locked(assignment.course, wait=False):
            self._sheet = sheet = Sheet(assignment)
            authors = [author for each in sheet.submissions.values() for author in each.authors]
            self._facts = watch_facts(assignment, [grade.student for grade in sheet.grades])
            self._marks = MarkWatch(assignment, authors)
            self._cases = {case.id: case for case in cases_of(assignment, sheet.reader, sheet.grades)}
        self._edition, self._is_stale = secrets.token_hex(8), False
        self._keys = {author: each.key for each in sheet.submissions.values() for author in each.authors}
        self._overridden = {(each.key, one.part) for one in sheet.questions for each in one.answers if each.override}
        self._logs = dict(sheet.logs)
        self._news = list(sheet.submissions)  # the keys of submissions, again each time that one's marks change

    def sheet(self) -> Json:
        return self._sheet.for_page(self._sheet.questions) | self._news_since(0)

    def sync(self, call: Call) -> Json:
        homeless = self._take(call) if call.marks or call.item_versions else []
        self._present[call.tab] = time.monotonic(), {"marker": call.marker, "at": call.at}
        self._follow_other_commands()
        since = time.monotonic() - _SECONDS_PRESENT
        others = [who for tab, (seen, who) in self._present.items() if tab != call.tab and seen > since]
        news = self._news_since(call.news if call.edition == self._edition else 0)
        return news | {"homeless": homeless, "others": others}

    def answers(self, wanted: list[tuple[str, str]], show_names: bool) -> Json:
        """`wanted` has a submission's key and a part. They come back by the answer's id."""
        views, found = Views(self._sheet, show_names), {}
        for key, part in wanted:
            if key in self._sheet.submissions and part in self._sheet.assignment.points:
                submission = self._sheet.submissions[key]
                found[self._sheet.answer_id(submission, part)] = vars(views.answer(submission, part))
        return found

    def notebook(self, key: str, show_names: bool) -> Json:
        return vars(Views(self._sheet, show_names).notebook(self._submission(key)))

    def files(self, key: str) -> bytes:
        """A zip of all that the student handed in."""
        student = next((each.author for each in self._sheet.grades if self._key_of(each) == key), "")
        if not student:
            raise UserError("Nothing was handed in.")
        folder, content = self._sheet.assignment.student_folder("submitted", student), io.BytesIO()
        try:
            with open_entries(folder, SUBMISSION) as entries, zipfile.ZipFile(content, "w") as archive:
                if sum(entry.size for entry in entries) > MAX_DOWNLOAD_MB << 20:
                    raise UserError(f"The files are over {MAX_DOWNLOAD_MB} MB. Open them in submitted/.")
                for entry in (entry for entry in entries if not entry.problem):
                    archive.writestr(str(entry.path), entry.read())
        except ArchiveError as error:
            raise UserError(f"The files cannot be sent. {error}") from None
        return content.getvalue()

    def totals(self, show_names: bool) -> Json:
        """By submission. They are read afresh, as the export reads them."""
        assignment, views = self._assignment(), Views(self._sheet, show_names)
        with locked(assignment.course, wait=False):
            grades = read_grades(assignment).values()
        together: dict[str, list[Json]] = {}
        for grade in grades:
            together.setdefault(self._key_of(grade), []).append(self._total(grade, views))
        return dict(sorted(together.items()))

    def cases(self, show_names: bool) -> Json:
        views = Views(self._sheet, show_names)
        return {"cases": [self._case(case, views, show_names) for case in self._cases.values()]}

    def decide(self, case_id: str, decision: str, marker: str) -> None:
        assignment, case = self._assignment(), self._cases.get(case_id)
        with locked(assignment.course, wait=False):
            reader = GradeReader(assignment)
            today = cases_of(assignment, reader, [reader.grade(case.grade.student)]) if case else []
            if not case or case_id not in {each.id for each in today}:
                raise UserError("This was settled or has changed meanwhile.")
            students = [] if case.is_for_the_class else [case.grade.student]
            settle(assignment, case.need.reason, decision, students, case.need.part or None, "", marker)
        self._is_stale = True

    def _assignment(self) -> Assignment:
        return open_course(self._root).assignment(self._name)

    def _submission(self, key: str) -> Submission:
        if key not in self._sheet.submissions:
            raise UserError(f"This work is not graded. See `lingrade status {shlex.quote(self._name)}`.")
        return self._sheet.submissions[key]

    def _take(self, delivery: Delivery) -> list[str]:
        """Returns the ids of the marks that could not be stored."""
        assignment = self._assignment()
        with locked(assignment.course, wait=False):
            taken = Receiver(assignment).take([delivery])
            with suppress(UserError):  # the marks are safe, and the next `grade` makes up for this
                show_marks(assignment, self._keys if taken.new_versions else taken.new_marks)
        self._is_stale |= bool(taken.new_versions and self._overridden)
        return [mark.id for mark in taken.homeless]

    def _follow_other_commands(self) -> None:
        if time.monotonic() > self._next_look:
            self._is_stale = bool(self._facts.changed()) or self._is_stale
            if self._is_stale:
                with suppress(Busy):
                    self.read()
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def _news_since(self, heard: int) -> Json:
        changed = self._marks.changed()
        parts = {(self._keys[author], mark.part) for author, log in changed.items() for mark in log}
        self._is_stale |= not parts.isdisjoint(self._overridden)  # which may make a case
        self._logs |= changed
        self._news += [self._keys[author] for author in changed]
        logs = {key: group_marks(self._logs, self._sheet.submissions[key].authors) for key in self._news[heard:]}
        return {
            "edition": self._edition,
            "news": len(self._news),
            "logs": {key: [mark.model_dump(mode="json") for mark in log] for key, log in logs.items()},
            "item_versions": self._sheet.versions_for_page(),
        }

    def _key_of(self, grade: Grade) -> str:
        return self._sheet.key_of(grade.author or grade.student)

    def _total(self, grade: Grade, views: Views) -> Json:
        return {
            "name": views.named([grade.student]),
            "total": outcome(grade),
            "penalty": grade.penalty if grade.status == "graded" else 0,
            "is_overridden": grade.overridden,
            "parts": {name: [part.score, part.points] for name, part in grade.parts.items()},
        }

    def _case(self, case: Case, views: Views, show_names: bool) -> Json:
        reason, students = REASONS[case.need.reason], [case.grade.student, *case.grade.partners]
        is_hidden = case.gives_names_away and not show_names
        versions, detail = differences(self._sheet.assignment, case), f"{case.need.detail} {case.evidence}".strip()
        return {
            "id": case.id,
            "key": "" if case.is_for_the_class else self._key_of(case.grade),
            "students": views.named(students),
            "has_files": bool(case.grade.author),
            "part": case.need.part,
            "title": reason.title,
            "detail": "Show names to read the details." if is_hidden else prose(views.note(detail, students)),
            "command": reason.command.replace("NAME", shlex.quote(self._name)),
            "versions": [[views.cell(cell, views.hiding(students)) for cell in cells] for cells in versions],
            "decisions": list(case.decisions.items()),
        }
