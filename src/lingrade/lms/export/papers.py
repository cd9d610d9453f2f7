"""A folder for a web host, in which each student can find only their own paper."""

import hashlib
import hmac
import io
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from lingrade.common.text import some
from lingrade.config import Sitting
from lingrade.course import Exam
from lingrade.errors import UserError
from lingrade.lms.export.summary import as_csv
from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.material import files_named
from lingrade.records.course import locked
from lingrade.records.own_files import OwnFiles
from lingrade.records.papers import paper_file, read_papers, recorded_papers, without_paper
from lingrade.records.roster import Student, read_roster
from lingrade.records.secret import read_secret

_DIGITS = 32
_COLUMNS = ("id", "name", "email", "link", "file", "sitting")


@dataclass(frozen=True)
class Delivery:
    site: Path
    table: Path  # for the main sitting
    make_ups: list[Path]  # a table for each later one
    students: list[Student]
    removed: int  # papers that are no longer current


def deliver(exam: Exam, url: str) -> Delivery:
    """Without a `url`, links are relative to the folder."""
    if url and not re.fullmatch(r"https?://[^\s/?#][^\s?#]*", url):
        raise UserError(f"Give --url as the folder's address, such as https://example.edu/{exam}, with no ? or #.")
    with locked(exam.course), OwnFiles(exam.course, proves=recorded_papers(exam)) as files:
        students = [student for student in read_roster(exam.course).values() if student.id not in exam.excused]
        papers = _current_papers(exam, students)
        secret = read_secret(exam.course)
        site = exam.course.output_folder("exports") / f"{exam}-site"
        if not (site / "index.html").exists():  # any will do to keep the host from listing the folder
            files.write(site / "index.html", b"")
        main = site.with_name(f"{exam}-links.csv")
        tables: dict[Path, list[list[str]]] = {main: []}
        folders = set()
        for student, paper in zip(students, papers, strict=True):
            name, content = _download(exam, paper)
            facts = ["delivery", exam.name, student.id, paper.parent.name, hashlib.sha256(content).hexdigest()]
            folder = site / hmac.new(secret.encode(), json.dumps(facts).encode(), "sha256").hexdigest()[:_DIGITS]
            files.write(folder / name, content)
            folders.add(folder)
            link = f"{url.rstrip('/')}/{folder.name}/{name}".removeprefix("/")
            make_up = exam.settings.make_ups.get(student.id)
            row = [student.id, student.name, student.email, link, str(folder / name)]
            table = _make_ups_table(exam, main, make_up) if make_up else main
            tables.setdefault(table, []).append([*row, "make-up" if make_up else "main"])
        for table, rows in tables.items():
            files.write(table, as_csv([_COLUMNS, *rows]))
        for table in site.parent.glob(f"{main.stem}-make-up*.csv"):
            if table not in tables and files.once_wrote(table):
                files.remove(table)
        # Whatever else is there, such as the host's settings, is not ours.
        stale = [
            path
            for path in site.glob(f"{'[0-9a-f]' * _DIGITS}/{exam}.*")
            if path.suffix in {".ipynb", ".zip"} and path.parent not in folders
        ]
        for path in stale:
            files.remove(path)
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    return Delivery(site, main, sorted(tables.keys() - {main}), students, len(stale))


def _download(exam: Exam, paper: Path) -> tuple[str, bytes]:
    """The file's name and content: the paper, or a zip of it and the files that it names."""
    content = paper.read_bytes()
    files = files_named(exam, (cell.source for cell in read_cells(content)))
    if not files:
        return paper.name, content
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in {paper.name: content, **files}.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)  # undated, so that the link stays
    return f"{exam}.zip", buffer.getvalue()


def _make_ups_table(exam: Exam, main: Path, sitting: Sitting) -> Path:
    """A table for each sitting, so that a mail merge gives nobody their paper before their sitting."""
    when = f"-{exam.course.config.local(sitting.opens):%Y-%m-%d-%H%M}" if sitting.opens else ""
    return main.with_name(f"{main.stem}-make-up{when}.csv")


def _current_papers(exam: Exam, students: list[Student]) -> list[Path]:
    if not students:
        raise UserError("There is nobody to deliver to. Give `lingrade roster` the class list.")
    lacking = without_paper(exam, [student.id for student in students])
    if lacking:
        raise UserError(f"Run `lingrade build {exam}` first. There is no paper for the sitting of: {some(lacking)}.")
    return [paper_file(exam, each.id, len(read_papers(exam, each.id))) for each in students]
