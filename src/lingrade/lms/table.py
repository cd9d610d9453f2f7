"""CSV, TSV and xlsx files as people and LMSs save them, read as rows of text under a header."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

from lingrade.common.decoding import encoding_of
from lingrade.errors import UserError

MOST_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 100_000_000
MOST_ROWS = 50_000
MOST_COLUMNS = 2_000
MOST_CELLS = 10_000_000  # empty ones too

_SEPARATORS = ",;\t|"
_ENCODINGS = {"utf-8", "utf-8-sig", "utf-16", "cp1252"}
_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls), or one with a password",
    rb"PK.{28}mimetypeapplication/vnd\.oasis": "an OpenDocument file (.ods)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)": "a web page or XML",
}
_REMEDY = "Save it as CSV UTF-8 or xlsx."

HeaderTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Row:
    line: int  # where it starts in the file, from 1
    cells: list[str]  # without spaces at either end


@dataclass(frozen=True)
class Form:
    """How a text file was written. A workbook has the defaults."""

    encoding: str = "utf-8"
    separator: str = ","
    quote_all: bool = False
    line_ending: str = "\r\n"

    def write(self, rows: Iterable[Sequence[str]]) -> bytes:
        text = io.StringIO()
        quoting: Literal[0, 1] = csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=self.separator, quoting=quoting, lineterminator=self.line_ending).writerows(rows)
        return text.getvalue().encode(self.encoding)


@dataclass(frozen=True)
class Table:
    """Without title rows, empty rows and empty columns. Every row is as wide as the header."""

    name: str  # the file's, for messages
    header: Row
    rows: list[Row]
    form: Form

    def columns(self, *titles: str) -> list[int]:
        """The columns with one of these titles, in any letter case, spacing and punctuation."""
        wanted = set(map(title_key, titles))
        return [index for index, title in enumerate(self.header.cells) if title_key(title) in wanted]

    def values(self, column: int) -> set[str]:
        return {row.cells[column] for row in self.rows}


def title_key(title: str) -> str:
    """The same for `E-mail Address` and `email_address`."""
    return "".join(filter(str.isalnum, title.casefold()))


def read_table(path: Path, is_header: HeaderTest | None = None, expected: str = "a header") -> Table:
    """The header is the first row that `is_header` accepts; without a test, the first that is mostly filled.

    `expected` completes the message "no row has ...".
    """
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise UserError(f"{path.name} is over {MOST_BYTES // 10**6} MB, the limit for a table.")
    for start, kind in _OTHER_FORMATS.items():
        if re.match(start, content, re.DOTALL):
            raise UserError(f"{path.name} is {kind}, which lingrade does not read as a table. {_REMEDY}")
    is_workbook = content.startswith(b"PK\x03\x04")
    readings = _sheets(path.name, content) if is_workbook else list(_splittings(path.name, content))
    bodies = (reading.from_header(is_header) for reading in readings)
    found = [body for body in bodies if body.rows]
    if not found:
        if not any(reading.rows or reading.fault for reading in readings):
            raise UserError(f"{path.name} is empty.")
        fullest = max((reading.from_header(None) for reading in readings), key=lambda reading: reading.fit)
        if fullest.fault:
            raise UserError(fullest.fault)
        cells = ", ".join(filter(None, fullest.rows[0].cells[:12]))
        raise UserError(f"{path.name}: no row has {expected}. Line {fullest.rows[0].line} has: {cells}")
    if is_workbook and len(found) > 1:
        sheets = ", ".join(reading.sheet for reading in found)
        raise UserError(f"{path.name} has several sheets that could be meant: {sheets}. Save the right one as CSV.")
    return _tidy(path.name, max(found, key=lambda reading: reading.fit))


@dataclass(frozen=True)
class _Reading:
    """One sheet of a workbook, or a text split at one separator."""

    rows: list[Row]
    form: Form = field(default_factory=Form)
    sheet: str = ""
    fault: str = ""  # why the rows end early

    def from_header(self, is_header: HeaderTest | None) -> "_Reading":
        most = max((sum(map(bool, row.cells)) for row in self.rows), default=0)
        test = is_header or (lambda cells: 2 * sum(map(bool, cells)) > most)
        start = next((index for index, row in enumerate(self.rows) if test(row.cells)), len(self.rows))
        return replace(self, rows=self.rows[start:])

    @property
    def fit(self) -> int:
        """The right separator puts the most cells under the first row."""
        return sum(min(len(row.cells), len(self.rows[0].cells)) for row in self.rows)


def _tidy(name: str, reading: _Reading) -> Table:
    if reading.fault:
        raise UserError(reading.fault)
    titles = len(reading.rows[0].cells)
    for row in reading.rows:
        if not reading.sheet and any(row.cells[titles:]):
            raise UserError(
                f"{name}, line {row.line} has more cells than the header's {titles}. "
                f"Put quotes around any cell that contains {reading.form.separator!r}."
            )
    used = sorted({index for row in reading.rows for index, cell in enumerate(row.cells) if cell})
    if len(used) > MOST_COLUMNS:
        raise UserError(f"{name} has over {MOST_COLUMNS:,} columns, the limit for a table.")
    _limit_cells(name, len(used) * len(reading.rows))
    header, *rows = (Row(row.line, [row.cells[i] if i < len(row.cells) else "" for i in used]) for row in reading.rows)
    return Table(name, header, rows, reading.form)


def _limit_cells(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise UserError(f"{name} has over {MOST_CELLS:,} cells, counting empty ones, the limit for a table.")


def _add_row(name: str, rows: list[Row], line: int, cells: Iterable[str]) -> None:
    stripped = [cell.strip() for cell in cells]
    if any(stripped):
        rows.append(Row(line, stripped))
    if len(rows) > MOST_ROWS:
        raise UserError(f"{name} has over {MOST_ROWS:,} rows, the limit for a table.")


def _splittings(name: str, content: bytes) -> Iterator[_Reading]:
    """The text split at each separator that it may have."""
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = None
    if text is None or encoding not in _ENCODINGS or "\0" in text:
        raise UserError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {_REMEDY}")
    text = text.removeprefix("\ufeff")  # a program may have added a second mark
    lines = io.StringIO(text, newline="").readlines()
    separators = _SEPARATORS
    stated = re.match(r'(?i)"?sep=([^"\r\n])', text)
    if stated:
        separators = stated[1]
        lines[0] = ""
    ending = re.search(r"\r\n|\r|\n", text)
    for separator in separators:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows: list[Row] = []
        line, fault = 1, ""
        try:
            for cells in reader:
                _add_row(name, rows, line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            fault = f"{name}, line {line}: a quotation mark is not closed, or a cell is too long ({error})."
        quote_all = bool(rows) and lines[rows[-1].line - 1].count('"') >= 2 * len(rows[-1].cells)
        yield _Reading(rows, Form(encoding, separator, quote_all, ending[0] if ending else "\r\n"), fault=fault)


def _sheets(name: str, content: bytes) -> list[_Reading]:
    import openpyxl  # slow to import, and most tables are text

    readings, seen = [], 0
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_UNPACKED_BYTES:
            raise UserError(f"{name} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB, the limit for a workbook.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
                    rows: list[Row] = []
                    for line, cells in enumerate(sheet.iter_rows(), 1):
                        # Gaps cost nothing in the file, but are filled in here. A row costs as much as several cells.
                        seen += max(len(cells), 8)
                        _limit_cells(name, seen)
                        if any(cell.value is not None for cell in cells):
                            _add_row(name, rows, line, (_shown(cell.value, cell.number_format) for cell in cells))
                    readings.append(_Reading(rows, sheet=sheet.title))
    except UserError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise UserError(f"{name} is a damaged workbook, or a zip of something else. {_REMEDY}") from None
    return readings


def _shown(value: object, number_format: str | None) -> str:
    """A cell as text. A whole number has the zeros and dashes that its format shows, since it may be an id."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if abs(value) >= 1e15:
        return f"{value:.14E}"  # a spreadsheet keeps 15 digits, so the rest must not look exact
    if value != int(value):
        return f"{Decimal(f'{value:.15g}'):f}"
    pattern = re.sub(r'[\\"]|;.*', "", number_format or "")
    if value < 0 or not re.fullmatch(r"0[0 -]*", pattern) or len(str(int(value))) > pattern.count("0"):
        return str(int(value))
    return pattern.replace("0", "{}").format(*str(int(value)).zfill(pattern.count("0"))).strip()
