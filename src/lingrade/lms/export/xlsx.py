"""The term's grades as a workbook."""

import io
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from lingrade.lms.export.output import signed
from lingrade.lms.export.summary import IDENTITY, Value

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDEST = 50


def as_xlsx(rows: Sequence[Sequence[Value]]) -> bytes:
    book = Workbook()
    book.properties.creator = "lingrade"
    sheet = book.worksheets[0]
    sheet.title = "Grades"
    sheet.freeze_panes = "B2"
    right = Alignment(horizontal="right")
    for column, (title, *values) in enumerate(zip(*rows, strict=True), 1):
        is_prose = column <= len(IDENTITY) or str(title).endswith(("status", "(comments)", "(dropped)"))
        head = _set(sheet.cell(1, column), title)
        head.font = Font(bold=True)
        head.alignment = Alignment(wrap_text=True, horizontal="left" if is_prose else "right")
        for row, value in enumerate(values, 2):
            cell = _set(sheet.cell(row, column), value)
            if is_prose:
                cell.number_format = "@"  # so that editing the cell does not make a number or formula of it
            else:
                cell.alignment = right
        # A title wraps after the assignment's name.
        longest = max(len(str(text)) for text in (*str(title).split(" ", 1), *values))
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 3, _WIDEST)
    sheet.row_dimensions[1].height = 30
    content = io.BytesIO()
    book.save(content)
    return signed(content.getvalue())


def _set(cell: object, value: Value) -> Cell:
    assert isinstance(cell, Cell)  # none is merged
    if not isinstance(value, str):
        cell.value = value
    elif value:
        cell.value = _NOT_XML.sub("\ufffd", value)
        cell.data_type = "s"  # openpyxl takes `=...` for a formula, and `#N/A` for an error
    return cell
