"""Tables as people and LMSs save them."""

import io
import zipfile

import openpyxl
import pytest

from lingrade.errors import UserError
from lingrade.lms import table
from lingrade.lms.table import read_table, title_key

ROWS = [["id", "name"], ["007", "Quill, Adá"], ["12", "Bo Müller"]]
TEXT = 'id,name\r\n007,"Quill, Adá"\r\n12,Bo Müller\r\n'
TABS = '"id"\t"name"\n"007"\t"Quill, Adá"\n"12"\t"Bo Müller"\n'
WRITTEN_BACK = {
    "plain": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "windows": TEXT.encode("cp1252"),
    "old mac": TEXT.replace("\r\n", "\r").encode(),
    "semicolons": "id;name\n007;Quill, Adá\n12;Bo Müller\n".encode(),
    "quoted tabs in utf-16": TABS.encode("utf-16"),
}
UNTIDY = {
    "stated separator": "sep=;\nid;name\n007;Quill, Adá\n12;Bo Müller".encode(),
    "titles": f"Stats 101, autumn\n\n{TEXT}".encode(),
    "gaps": ',,,\n,id,,name,\n,007,, "Quill, Adá",\n\n, 12 ,,Bo Müller\n,,,\n'.encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, is_header=lambda cells: "id" in map(title_key, cells)):
        (tmp_path / "class.csv").write_bytes(content)
        return read_table(tmp_path / "class.csv", is_header, "an id column")

    return read


def cells(found):
    return [row.cells for row in (found.header, *found.rows)]


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for place, number_format in formats:
        sheet[place].number_format = number_format
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("form", WRITTEN_BACK)
def test_a_table_is_read_and_written_back_in_its_own_form(read, form):
    found = read(WRITTEN_BACK[form])
    assert cells(found) == cells(read(WRITTEN_BACK[form], None)) == ROWS
    assert found.form.write(ROWS) == WRITTEN_BACK[form]


@pytest.mark.parametrize("form", UNTIDY)
def test_what_surrounds_a_table_is_left_out(read, form):
    assert cells(read(UNTIDY[form])) == ROWS


@pytest.mark.parametrize(
    "name",
    ["É", "Zoë O’Neil", "Ñúñez", "ÅSA ÖST", "李明", "Łukasz Żółć", "Ольга", "محمد", "× €5"],  # noqa: RUF001
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_one_name_is_enough_to_tell_the_encoding(read, name, encoding):
    for text in (f"id,name\n1,{name}", f"id,name\n1,{name}\n"):
        content = text.encode(encoding, "replace")
        assert read(content).rows[0].cells[1] == name.encode(encoding, "replace").decode(encoding)


def test_rows_know_their_lines(read):
    found = read(b'Title\n\nID,E-mail Address\n1,"two\nlines"\n\n2\n')
    assert [(row.line, row.cells) for row in found.rows] == [(4, ["1", "two\nlines"]), (7, ["2", ""])]
    assert found.columns("email address") == [1]


def test_a_workbooks_numbers_read_as_they_are_shown(read):
    rows = [["Class list"], [], ["id"], [123456789012], [7], [1234], [12.0], [8.25], [12345678901234567890], ["007"]]
    found = read(workbook([("A5", "00000"), ("A6", r"000\-000"), ("A7", "0.00")], Notes=[["Hello"]], Class=rows))
    assert [row.cells[0] for row in found.rows] == [
        *("123456789012", "00007", "001-234", "12", "8.25", "1.23456789012346E+19", "007")
    ]
    assert found.rows[0].line == 4


REFUSED = {
    "is empty": b"",
    "is a PDF": b"%PDF-1.7",
    r"old Excel workbook \(.xls\)": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "OpenDocument": zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
    "a web page": b"<!DOCTYPE html><p>Log in",
    "a zip of something else": zipped("hw1.ipynb", "{}"),
    "is not text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0\x81",
    "no row has an id column. Line 1 has: who, mark": b"who;mark\n1;2\n",
    "line 2: a quotation mark is not closed": b'id,name\n1,"Ada\n2,Bo\n',
    "line 3 has more cells than the header's 2": b"id,name\n1,Bo\n2,Quill, Ada\n",
    "several sheets that could be meant: Monday, Friday": workbook(Monday=ROWS, Friday=ROWS),
    "over 20 MB": b"x" * (table.MOST_BYTES + 1),
    "over 50,000 rows": b"id\n" * 50_001,
    "over 2,000 columns": b"id," * 2_001,
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_the_cause(read, message):
    with pytest.raises(UserError, match=message):
        read(REFUSED[message])
