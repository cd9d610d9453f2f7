"""Exports for spreadsheets and LMSs."""

import csv
import io
import shutil
import zipfile

import importers
import nbformat
import openpyxl
import pytest
import sheets
from importers import GERMAN, SYSTEMS
from kit import Class, handout, solved
from made_up import set_total

from lingrade.errors import UserError
from lingrade.lms.export.xlsx import as_xlsx
from lingrade.records.attempts import Attempts
from lingrade.records.course import open_course
from lingrade.records.roster import Student, read_roster, save_roster

GRADED = {("ada", "hw1"): 17.5, ("gus", "hw1"): 0}
EXCUSED = {("flo", "hw1"): "EX"}


def collected(course, student, source, source_id, *entries):
    """As if their work had come in a download, under those names."""
    record = Attempts.read(opened := open_course(course.root).assignment("hw1"), student)
    (attempt,) = record.attempts
    attempt.source, attempt.source_id = source, source_id
    attempt.files = [attempt.files[0].model_copy(update={"entry": entry}) for entry in entries]
    record.save(opened, student)


@pytest.fixture(scope="module")
def graded(new_class):
    """ada has 17.5 and gus 0; bo is pending, cy unreadable, di not graded, ed missing and flo excused."""
    course = new_class().without_preload()
    course.edit("grading_config.py", 'reference="regression",', 'reference="regression", excused=("flo",),')
    unmarked = solved().write("duplicate_column", "The columns are dependent.")
    for student, work in {"ada": solved(), "bo": unmarked, "cy": b"{", "gus": handout()}.items():
        course.submit(student, work)
    course.grade()
    course.submit("di", solved())
    set_total(course, "ada", 17.5)
    class_list = [
        Student(id=id, last_name=last, first_name=first, email=f"{id}@example.edu", other_ids=ids)
        for id, number, canvas, last, first in sheets.PEOPLE
        for ids in [{"username": id, "number": number, "canvas": canvas}]
    ]
    save_roster(open_course(course.root), class_list)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Class(shutil.copytree(graded.root, tmp_path / "course"))


@pytest.fixture
def export(course, command, tmp_path):
    """Returns the file, and keeps what was printed in `course.said`."""

    def export(*options, sheet=None, maximum=25, encoding="utf-8"):
        if sheet:
            (tmp_path / "sheet.csv").write_bytes(sheet.replace("MAX", str(maximum)).encode(encoding))
            options += ("--sheet", tmp_path / "sheet.csv")
        shutil.rmtree(course.root / "exports", ignore_errors=True)
        course.said = command(course, "export", "hw1", *options).err
        (path,) = (course.root / "exports").glob("hw1*")
        return path.read_bytes()

    return export


def only_ids(course):
    opened = open_course(course.root)
    save_roster(opened, [Student(id=id) for id in read_roster(opened)])


@pytest.mark.parametrize("lms", SYSTEMS)
def test_a_sheet_goes_back_with_the_settled_grades_and_nothing_else(course, export, lms):
    sheet, importer = SYSTEMS[lms]
    expected = GRADED | (EXCUSED if lms == "canvas" else {})
    assert importer(export(sheet=sheet)) == expected
    for line in ("pending: bo.", "unreadable: cy.", "not graded: di.", "gives them 0): ed.", f"Next, in {lms.title()}"):
        assert line in course.said
    assert ("excused: flo." in course.said) == (lms != "canvas")
    assert "fit nobody" not in course.said
    assert importer(export("--zero-missing", "--format", lms, sheet=sheet)) == expected | {("ed", "hw1"): 0}


@pytest.mark.parametrize("lms", SYSTEMS)
def test_another_maximum_needs_scale(export, lms):
    sheet, importer = SYSTEMS[lms]
    with pytest.raises(UserError, match=r"is out of 10(\.00)?, but hw1 is out of 25.*--scale"):
        export(sheet=sheet, maximum=10)
    assert importer(export("--scale", sheet=sheet, maximum=10))["ada", "hw1"] == 7


@pytest.mark.parametrize("maximum", ["0", "1,000"])
def test_a_maximum_of_zero_or_in_doubt_is_not_scaled_to(export, maximum):
    with pytest.raises(UserError, match="cannot be scaled safely"):
        export("--scale", sheet=sheets.BLACKBOARD, maximum=maximum)


@pytest.mark.parametrize(("lms", "what"), [("moodle", "skips"), ("brightspace", "caps")])
def test_a_grade_above_the_maximum_is_pointed_out(course, export, lms, what):
    set_total(course, "ada", 26)
    assert (b",26," in export(sheet=SYSTEMS[lms][0])) == (lms == "brightspace")
    assert f"ABOVE THE MAXIMUM, which {lms.title()} {what}" in course.said


def test_work_that_is_not_yet_due_gets_no_zero(course, export):
    course.edit("grading_config.py", "excused=", 'due="2999-01-01 12:00", excused=')
    course.edit("grading_config.py", 'title="Linear models",', 'title="Linear models", timezone="UTC",')
    assert importers.canvas(export("--zero-missing", sheet=sheets.CANVAS)) == GRADED | EXCUSED
    assert "not yet due: ed." in course.said


def test_what_staff_entered_in_the_lms_is_respected_or_reported(course, export):
    sheet = sheets.CANVAS
    for user, old in {"ada": "12.00", "ed": "20.00", "gus": "EX"}.items():
        sheet = sheet.replace(f"{user},Stats 101,old note,3.00,", f"{user},Stats 101,old note,3.00,{old}")
    assert importers.canvas(export("--zero-missing", sheet=sheet)) == {("ada", "hw1"): 17.5} | EXCUSED
    assert "ada (12.00 to 17.5)" in course.said and "ed (20.00), gus (EX)" in course.said


def test_a_sheet_keeps_its_form_where_the_lms_takes_it(export):
    semicolons = "\ufeff" + sheets.CANVAS.replace(",", ";").replace(".00", ",00")
    content = export(sheet=semicolons)
    assert content.startswith(b"\xef\xbb\xbfStudent;ID;") and b";17,5\n" in content
    assert importers.canvas(content) == GRADED | EXCUSED

    content = export(sheet=sheets.BLACKBOARD.replace(",", "\t"), encoding="utf-16")
    assert '"ada"\t"00101"\t"17.5"' in content.decode("utf-16") and importers.blackboard(content) == GRADED

    resaved = sheets.MOODLE[1:].replace(",", ";")
    assert importers.moodle(export(sheet=resaved, encoding="cp1252")) == GRADED


def test_canvas_gets_its_own_columns_in_its_own_order_and_spelling(export):
    sheet = 'section,id,HW1 (5512),student,sis login id,sis user id\nA,4021,,"Quill, Adá",ada,00101\n'
    assert importers.canvas(export(sheet=sheet)) == {("ada", "hw1"): 17.5}


def test_the_column_is_found_only_where_there_is_no_doubt(export):
    for heading in ("HW 01", "homework 1: Lines", "Homework 1: Linear regression"):
        assert importers.canvas(export(sheet=sheets.CANVAS.replace("Homework 1 (", f"{heading} ("))) == GRADED | EXCUSED
    for heading in ("Homework 11", "Homework 1.5", "Homework 1 quiz"):
        with pytest.raises(UserError, match=r"no column .* --column from: `Homework 10 \(5521\)`"):
            export(sheet=sheets.CANVAS.replace("Homework 1 (", f"{heading} ("))
    twins = sheets.CANVAS.replace("Homework 10", "hw1")
    with pytest.raises(UserError, match="several columns could be hw1"):
        export(sheet=twins)
    assert importers.canvas(export("--column", "homework 1", sheet=twins)) == GRADED | EXCUSED


def test_those_on_one_side_only_are_listed(course, export):
    sheet = sheets.BRIGHTSPACE.replace("#00101,#ada,Quill,Adá,ada@", "#9,#zed,New,Zed,zed@")
    assert importers.brightspace(export(sheet=sheet)) == {("gus", "hw1"): 0}
    assert "NOT IN THE SHEET: ada." in course.said and "this sheet): line 2 (Zed New)." in course.said


def test_rows_match_by_the_right_kind_of_id(course, export):
    sheet = sheets.CANVAS.replace("4021,00101,ada", "4021,,").replace("4022,00102", "4022,4021")
    assert importers.canvas(export(sheet=sheet)) == GRADED | EXCUSED
    only_ids(course)
    assert importers.canvas(export(sheet=sheets.CANVAS)) == GRADED | EXCUSED
    with pytest.raises(UserError, match="lines 4 and 5 both fit ada"):
        export(sheet=sheets.CANVAS.replace("00102,bo", "ada,"))


def test_moodles_rows_match_by_participant_number(course, export):
    only_ids(course)
    with pytest.raises(UserError, match=r"No row of sheet\.csv has an id or email"):
        export(sheet=sheets.MOODLE)
    collected(course, "ada", "moodle", "731", "Adá Quill_731_assignsubmission_file/hw1.ipynb")
    collected(course, "gus", "moodle", "732", "Team Blue_732_assignsubmission_file/hw1.ipynb")
    assert importers.moodle(export(sheet=sheets.MOODLE)) == {("ada", "hw1"): 17.5}
    with pytest.raises(UserError, match="another assignment's worksheet"):
        export(sheet=sheets.MOODLE.replace("Participant 7", "Participant 9"))


def test_a_worksheet_that_someone_has_worked_in(export):
    sheet = sheets.MOODLE.replace("Adá Quill", "New Name").replace(",,MAX", ",todo,MAX", 1) + "Total,,,,0,,,,,\n"
    assert importers.moodle(export(sheet=sheet)) == GRADED


def test_a_worksheet_in_another_language(export):
    assert importers.moodle(export(sheet=sheets.MOODLE_GERMAN), words=GERMAN) == GRADED
    # An empty column, then everyone's equal grades, look like a grade and its maximum too.
    unclear = sheets.MOODLE_GERMAN.replace('"Zur Bewertung abgegeben",,', ',"5,00",')
    with pytest.raises(UserError, match="--column"):
        export(sheet=unclear)
    assert importers.moodle(export("--column", "Bewertung", sheet=unclear), words=GERMAN) == GRADED


def test_without_a_sheet(course, export):
    assert importers.canvas(export("--format", "canvas")) == GRADED | EXCUSED
    assert "out of 25. See that Canvas has the same maximum" in course.said
    assert importers.brightspace(export("--format", "brightspace", "--column", "Homework 1")) == GRADED
    only_ids(course)
    assert importers.canvas(export("--format", "canvas")) == GRADED | EXCUSED
    for lms in ("moodle", "blackboard", "brightspace"):
        with pytest.raises(UserError, match=r"Download it from .* --sheet FILE"):
            export("--format", lms)


@pytest.mark.parametrize(
    ("options", "sheet", "message"),
    [
        (["--format", "canvas"], sheets.MOODLE, "is from Moodle, not Canvas"),
        (["--format", "moodle"], sheets.MOODLE_GRADEBOOK, "Download grading worksheet"),
        ([], sheets.GRADESCOPE, "is not a gradebook from"),
        ([], sheets.MOODLE.replace("MAX.00", "Pass"), "grade type in Moodle must be Point"),
        (["--zero-missing"], None, "go with an LMS's grades"),
        (["--format", "canvas-feedback"], None, "no page to return"),
    ],
    ids=range(6),
)
def test_a_refusal_names_the_cause(export, options, sheet, message):
    with pytest.raises(UserError, match=message):
        export(*options, sheet=sheet)


def test_only_an_earlier_export_is_overwritten(course, command, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(sheets.CANVAS.replace("MAX", "25"), "utf-8")
    shutil.copy(sheet, tmp_path / "copy.csv")
    for options in (["--sheet", sheet, "-o", tmp_path / "out.csv"], ["-o", tmp_path / "out.xlsx"]) * 2:
        assert "Wrote" in command(course, "export", "hw1", *options).err
    openpyxl.load_workbook(tmp_path / "out.xlsx").save(tmp_path / "out.xlsx")  # someone has worked on it
    for name, options in {"sheet.csv": ["--sheet", sheet], "copy.csv": ["--sheet", sheet], "out.xlsx": []}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UserError, match="overwritten"):
            command(course, "export", "hw1", *options, "-o", tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_the_workbook_says_what_the_csv_says(course, command):
    course.run("export", "--format", "xlsx")
    sheet = openpyxl.load_workbook(course.root / "exports" / "grades.xlsx").active
    rows = list(csv.reader(io.StringIO(command(course, "export", "-o", "-").out)))
    shown = [["" if value is None else str(value) for value in row] for row in sheet.values]
    assert shown == [[cell.removeprefix("'") for cell in row] for row in rows]
    totals = [row[rows[0].index("hw1 (total)")] for row in sheet.values]
    assert totals[1:] == [17.5, "pending", "unreadable", "not graded", "missing", "excused", 0]
    assert sheet.freeze_panes == "B2"


def test_text_stays_text_in_a_workbook():
    texts = ["007", "=1+1", "#N/A", "a\x07b\ud800"]
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx([["student"], *([text] for text in texts)]))).active
    assert [cell.value for cell in sheet["A"][1:]] == [*texts[:3], "a\ufffdb\ufffd"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


def test_canvas_gets_feedback_of_the_kind_that_the_student_uploaded(course, export):
    collected(course, "ada", "canvas", "4021", "q_2_LATE_4021_88_plot.png", "q_2_LATE_4021_89_hw1_link.ipynb")
    collected(course, "bo", "canvas", "4022", "vandambo_4022_90_hw1.ipynb")
    collected(course, "gus", "canvas", "anon_x7Yz", "anon_x7Yz_91_work.zip")
    collected(course, "cy", "canvas", "4023", "reedcy_4023_92_hw1.py")
    set_total(course, "cy", 5)
    uploads = {("4021", "89"): "hw1_link.ipynb", ("x7Yz", "91"): "work.zip", ("4023", "92"): "hw1.py"}
    arrived = importers.canvas_feedback(export("--format", "canvas-feedback"), uploads)
    assert len(arrived) == 3 and "pending: bo." in course.said and "nothing handed in: ed, flo." in course.said

    notebook = nbformat.reads(arrived["4021", "hw1_link.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    assert all("17.5" in shown and "for ada" in shown for shown in notebook.cells[0].outputs[0].data.values())
    assert b"5 of 25" in arrived["4023", "hw1.py"] and b"<" not in arrived["4023", "hw1.py"]
    page = zipfile.ZipFile(io.BytesIO(arrived["x7Yz", "work.zip"])).read("feedback.html")
    assert page == course.page("gus").read_bytes()


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_gets_fresh_pages_in_the_layout_of_its_download(course, export, joint):
    collected(course, "ada", "moodle", "731", f"wrapper/Adá Quill_731_assignsubmission_file{joint}hw1.ipynb")
    export("--format", "moodle-feedback")
    set_total(course, "ada", 19.25)
    arrived = importers.moodle_feedback(export("--format", "moodle-feedback"))
    assert list(arrived) == [("ada", "hw1-feedback.html")] and b"19.25" in arrived["ada", "hw1-feedback.html"]
    assert "no upload collected from Moodle: gus." in course.said
