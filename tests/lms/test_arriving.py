"""What an LMS ends up with, once it has applied its own rules to a file; and knowing when that is out of date."""

import csv
import io
import json
from datetime import UTC, datetime

import importers
import pytest
import sheets
from downloads import Desk
from importers import GERMAN, SYSTEMS
from kit import solved
from made_up import set_total

from lingrade.errors import UserError
from lingrade.records.attempts import Attempts
from lingrade.records.course import open_course
from lingrade.records.decisions import DAYS_LATE, Override, add_override
from lingrade.records.roster import Student
from lingrade.reports.sent import out_of_date, was_sent

CLASS = [
    Student(id=id, last_name=last, first_name=first, email=f"{id}@example.edu", other_ids={"canvas": canvas})
    for id, _, canvas, last, first in sheets.PEOPLE
]
CANVAS, MOODLE = (sheet.replace("MAX", "25") for sheet in (sheets.CANVAS, sheets.MOODLE))
PAST = {"due": '"2020-03-02 23:59"', "course": 'timezone="Europe/Berlin", late=LatePolicy(percent_per_day=10)'}
WORK = json.dumps(solved().notebook).encode()


def collect(course, *entries, worksheet=None):
    desk = Desk(course.root).enrol(CLASS)
    desk.collect(dict.fromkeys(entries, WORK), **({"worksheet": desk.worksheet(worksheet)} if worksheet else {}))


def set_days(course, student, days):
    given_for = course.grades()[student].overridable[DAYS_LATE]
    override = Override(what=DAYS_LATE, reason="a test", value=days, given_for=given_for)
    add_override(open_course(course.root).assignment("hw1"), student, override)


def stale(course):
    return out_of_date(open_course(course.root).assignment("hw1"), course.grades())


@pytest.fixture
def export(command, tmp_path):
    def export(course, *options, sheet=None):
        if sheet:
            (tmp_path / "sheet.csv").write_text(sheet, "utf-8")
            options += ("--sheet", tmp_path / "sheet.csv")
        export.said = command(course, "export", "hw1", *options).err
        return max((course.root / "exports").glob("hw1*"), key=lambda path: path.stat().st_mtime_ns).read_bytes()

    return export


@pytest.fixture(scope="module")
def graded_from_canvas(new_class):
    """All have 20. ada is on time; bo is a day late, and so is cy, who mailed the work; di's lateness is waived."""
    course = new_class().without_preload().configure(**PAST)
    collect(course, "quillada_4021_81_hw1.ipynb", "vandambo_LATE_4022_82_hw1.ipynb", "larkdi_LATE_4024_84_hw1.ipynb")
    collect(course, "cy.ipynb")
    course.grade()
    for student, days in {"bo": 1, "cy": 1, "di": 0}.items():
        set_days(course, student, days)
    return course


@pytest.fixture
def late(graded_from_canvas, tmp_path):
    return graded_from_canvas.copy(tmp_path)


def with_entry(user, entry):
    return CANVAS.replace(f"{user},Stats 101,old note,3.00,", f"{user},Stats 101,old note,3.00,{entry}")


@pytest.mark.parametrize("options", [{"sheet": CANVAS}, {}], ids=["sheet", "no sheet"])
def test_nothing_goes_to_canvas_until_it_is_known_who_deducts(late, export, options):
    with pytest.raises(UserError, match=r"second time.*: bo, di\..*--late-penalty lingrade"):
        export(late, "--format", "canvas", **options)
    assert not list(late.root.glob("exports/hw1*")) and not was_sent(open_course(late.root).assignment("hw1"))
    for told in (["--late-penalty", "lingrade"], []):
        book = importers.canvas_gradebook(export(late, "--format", "canvas", *told, **options))
        assert book == {"ada": 20, "bo": 17.5, "cy": 17.5, "di": 20}


def test_where_canvas_deducts_lateness_costs_once_and_what_is_waived_nothing(late, export):
    for told in (["--late-penalty", "canvas"], []):
        book = importers.canvas_gradebook(export(late, *told, sheet=CANVAS), deductions={"bo": 2.5, "di": 2.5})
        assert book == {"ada": 20, "bo": 17.5, "cy": 17.5}
    assert "set the status to None there, and enter: di (20)." in export.said
    assert stale(late) == {"di": "nothing was sent, now 20"}
    export(late, sheet=with_entry("di", "20.00"))
    assert "di" not in export.said.partition("Wrote")[0].split() and stale(late) == {}


def test_nobody_is_asked_where_the_answer_changes_nothing(late, export):
    late.configure(course="late=LatePolicy()")
    assert set(importers.canvas_gradebook(export(late, sheet=CANVAS)).values()) == {20}
    with pytest.raises(UserError, match="go with grades for Canvas"):
        export(late, "--late-penalty", "canvas", sheet=MOODLE)


def test_work_that_came_another_way_is_late_in_canvas_by_its_time(course, export):
    course.configure(**PAST).submit("ada", solved()).with_name("timestamp.txt").write_text("2020-03-03 12:00:00 UTC")
    course.grade()
    with pytest.raises(UserError, match="second time"):
        export(course, sheet=CANVAS)
    content = export(course, "--late-penalty", "canvas", sheet=CANVAS)
    assert importers.canvas_gradebook(content, deductions={"ada": 2.5}) == {"ada": 17.5}


GROUPS = [("ada", "bo"), ("cy", "di"), ("ed", "flo")]


def test_a_canvas_group_goes_only_if_each_member_ends_up_with_their_own_grade(course, export):
    course.configure(groups=GROUPS, excused=("flo",))
    collect(course, "red_4021_81_hw1.ipynb", "blue_4023_82_hw1.ipynb", "green_4025_83_hw1.ipynb")
    for student, total in {"ada": 20, "bo": 12, "cy": 18, "ed": 15}.items():  # di's is not graded yet
        set_total(course, student, total)
    assert importers.canvas_gradebook(export(course, sheet=CANVAS), groups=GROUPS) == {"ed": 15, "flo": "EX"}
    assert "add --graded-individually: ada + bo, cy + di." in export.said
    set_total(course, "di", 18)
    agreeing = {"cy": 18, "di": 18, "ed": 15, "flo": "EX"}
    assert importers.canvas_gradebook(export(course, "--format", "canvas"), groups=GROUPS) == agreeing

    uploads = {("4021", "81"): "a", ("4023", "82"): "b", ("4025", "83"): "c"}
    assert list(importers.canvas_feedback(export(course, "--format", "canvas-feedback"), uploads)) == [("4023", "b")]
    for told in (["--graded-individually"], []):
        assert importers.canvas_gradebook(export(course, *told, sheet=CANVAS)) == agreeing | {"ada": 20, "bo": 12}
    assert importers.canvas_gradebook(export(course, "--graded-together", sheet=CANVAS)) == agreeing


def test_no_zero_reaches_a_canvas_group_that_nobody_has_listed(course, export):
    collect(course, "teamred_4021_81_hw1.ipynb")
    set_total(course, "ada", 20)
    content = export(course, "--zero-missing", sheet=CANVAS)
    assert importers.canvas_gradebook(content, groups=GROUPS) == {"ada": 20, "bo": 20}
    assert "may be in a group with ada" in export.said
    course.configure(groups=GROUPS)
    set_total(course, "bo", 20)
    book = importers.canvas_gradebook(export(course, "--zero-missing", sheet=CANVAS), groups=GROUPS)
    assert book == {"ada": 20, "bo": 20} | dict.fromkeys(["cy", "di", "ed", "flo", "gus"], 0)


def test_zeros_go_where_uploads_bear_their_students_names(late, export):
    book = importers.canvas_gradebook(export(late, "--zero-missing", "--late-penalty", "lingrade", sheet=CANVAS))
    assert [book[student] for student in ("ed", "flo", "gus")] == [0, 0, 0]


def test_a_regrade_is_taken_by_moodle_in_another_language_unless_someone_has_graded_since(late, export):
    sheet = sheets.MOODLE_GERMAN.replace("MAX", "25").replace('21:26",-', '21:26","Dienstag, 10. März 2026, 09:15"')
    at = {"ada": datetime(2026, 3, 10, 8, 15, 40, tzinfo=UTC), "bo": datetime(2026, 3, 10, 8, 30, tzinfo=UTC)}
    changes = importers.moodle(export(late, sheet=sheet), words=GERMAN, at=at)
    assert changes == {("ada", "hw1"): 20, ("cy", "hw1"): 17.5, ("di", "hw1"): 20}
    with pytest.raises(UserError, match=r"line 2: `Dienstag, 10. Lenz.*in English"):
        export(late, sheet=sheet.replace("10. März", "10. Lenz"))


def test_a_worksheet_that_a_spreadsheet_has_touched_loses_no_extension_or_time(course):
    upload = "Adá Quill_731_assignsubmission_file/hw1.ipynb"
    extended = MOODLE.replace("for grading", "for grading \u2013 Extension granted until: 5 March 2026, 11:59 PM", 1)
    with pytest.raises(UserError, match="line 2: `2026-03-02` is not a date with"):
        collect(
            course.configure(**PAST), upload, worksheet=extended.replace("Monday, 2 March 2026, 9:26 PM", "2026-03-02")
        )
    collect(course, upload, worksheet=extended)
    assert course.grades()["ada"].lateness.due == datetime(2026, 3, 5, 22, 59, tzinfo=UTC)


def test_a_grade_that_moodle_would_skip_does_not_count_as_sent(late, export):
    set_total(late, "bo", 26)
    content = export(late, sheet=MOODLE.replace(",Yes,", ",No,", 1))
    assert [row[2] for row in csv.reader(io.StringIO(content.decode()))][1:] == ["cy@example.edu", "di@example.edu"]
    assert stale(late) == {"ada": "nothing was sent, now 20", "bo": "nothing was sent, now 26"}


@pytest.mark.parametrize("shown", ["Percentage", "Letter", "Complete/Incomplete", "Text"])
def test_a_blackboard_column_that_does_not_show_points_is_refused(late, export, shown):
    sheet = sheets.BLACKBOARD.replace("MAX Score", f"25 {shown}")
    with pytest.raises(UserError, match=f"`Homework 1` in sheet.csv is shown as {shown}.*primary display to Score"):
        export(late, "--scale", sheet=sheet)
    other = sheets.BLACKBOARD.replace("10 Score", f"10 {shown}").replace("MAX", "25")
    assert importers.blackboard(export(late, sheet=other))["ada", "hw1"] == 20


def in_teams(course, teams, totals):
    """Collects a Moodle group assignment, and returns its worksheet."""
    names = {member: name.partition("_")[0] for name, members in teams.items() for member in members}
    sheet = MOODLE.replace("Status,", "Status,Group,")
    for user, *_ in sheets.PEOPLE:
        sheet = sheet.replace(
            f'{user}@example.edu,"Submitted for grading",', f"{user}@example.edu,-,{names.get(user, '')},"
        )
    collect(course, *(f"{name}_assignsubmission_file/hw1.ipynb" for name in teams), worksheet=sheet)
    for student, total in totals.items():
        set_total(course, student, total)
    return sheet


def pages_read(content, groups=None):
    """Whose pages each student gets."""
    read = {}
    for (reader, _), page in importers.moodle_feedback(content, groups).items():
        read.setdefault(reader, set()).update(user for user in importers.USERS if f"for {user}".encode() in page)
    return read


def test_a_moodle_groups_pages_reach_its_members_and_nobody_else_on_any_site(course, export):
    teams = {"Red_12": ("ada", "bo"), "Blue_13": ("cy", "di"), "Green_731": ("ed",), "Default group": ("flo",)}
    sheet = in_teams(course, teams, {"ada": 20, "bo": 20, "cy": 18, "di": 9, "ed": 15, "flo": 14})
    with pytest.raises(UserError, match="no page to return"):
        export(course, "--format", "moodle-feedback")
    export(course, sheet=sheet)
    content = export(course, "--format", "moodle-feedback")
    assert pages_read(content) == {"ada": {"ada"}, "bo": {"bo"}}
    newer = {"12": ["ada", "bo"], "13": ["cy", "di"], "731": ["ed"], "735": ["gus"]}
    assert pages_read(content, newer) == {"ada": {"ada", "bo"}, "bo": {"ada", "bo"}}
    for left_out in ("grades differ; send it: cy, di.", "student's; send the page: ed.", "group; send the page: flo."):
        assert left_out in export.said


def test_a_moodle_group_whose_number_is_a_strangers_too(course, export):
    teams = {"Red_737": ("ada", "bo"), "Blue_738": ("cy", "di", "ed", "flo", "gus")}
    sheet = in_teams(course, teams, {"ada": 20, "bo": 20})
    content = export(course, "--format", "moodle-feedback", sheet=sheet)
    assert pages_read(content) == {"ada": {"ada"}, "bo": {"bo"}}
    newer = {name.partition("_")[2]: members for name, members in teams.items()}
    assert pages_read(content, newer) == {"ada": {"ada", "bo"}, "bo": {"ada", "bo"}}


def test_a_group_that_moodle_knows_nothing_of_gets_a_page_each(course, export):
    collect(course.configure(groups=GROUPS), "Adá Quill_731_assignsubmission_file/hw1.ipynb")
    for student, total in {"ada": 20, "bo": 12}.items():
        set_total(course, student, total)
    assert pages_read(export(course, "--format", "moodle-feedback", sheet=MOODLE)) == {"ada": {"ada"}, "bo": {"bo"}}


def test_canvas_gets_the_page_on_the_latest_upload_though_an_earlier_one_counts(late, export):
    saved_again = json.dumps(solved().notebook, indent=1).encode()
    Desk(late.root).collect({"quillada_LATE_4021_95_hw1-1.ipynb": saved_again})
    assert Attempts.read(open_course(late.root).assignment("hw1"), "ada").counted == 1
    uploads = {("4021", "95"): "hw1-1.ipynb", ("4022", "82"): "b", ("4024", "84"): "d"}
    arrived = importers.canvas_feedback(export(late, "--format", "canvas-feedback"), uploads)
    assert b"for ada" in arrived["4021", "hw1-1.ipynb"]
    # Canvas now calls it late, and lingrade does not.
    book = importers.canvas_gradebook(export(late, "--late-penalty", "canvas", sheet=CANVAS), deductions={"ada": 2.5})
    assert "ada" not in book and "enter: ada (20), di (20)." in export.said


def test_nothing_that_waits_for_a_person_goes_out_as_a_number(course, command, export):
    course.configure(**PAST, extensions={"flo": "2999-01-01 12:00"})
    worksheet = MOODLE.replace("March 2026, 9:26", "March 2020, 9:26")
    worksheet = worksheet.replace('bo@example.edu,"Submitted for grading', 'bo@example.edu,"Draft (not submitted)')
    folders = ("Adá Quill_731", "Bo van Dam_732")
    collect(course, *(f"{each}_assignsubmission_file/hw1.ipynb" for each in folders), worksheet=worksheet)
    other = json.dumps(solved().begin_with("predict_linear", "b = 0").notebook).encode()
    for files in ({"cy.ipynb": WORK}, {"cy.ipynb": other}, {"di.ipynb": WORK}, {"somebody.ipynb": WORK}):
        Desk(course.root).collect(files)
    course.grade()
    reasons = {student: grade.needs[0].reason for student, grade in course.grades().items() if grade.needs}
    assert reasons == {"bo": "draft", "cy": "which-work", "di": "days-late", "ed": "unmatched", "gus": "unmatched"}

    for sheet, importer in SYSTEMS.values():
        assert importer(export(course, "--zero-missing", sheet=sheet.replace("MAX", "25"))) == {("ada", "hw1"): 20}
        assert "pending: bo, cy, di, ed, gus." in export.said and "not yet due: flo." in export.said
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(command(course, "export", "-o", "-").out))}
    assert {rows[student][title] for student in reasons for title in ("hw1 (total)", "term (percent)")} == {"pending"}
    assert [rows[student]["hw1 (code total)"] for student in ("bo", "cy", "di")] == ["pending", "pending", "20"]
    assert rows["di"]["hw1 (days late)"] == rows["di"]["hw1 (late penalty)"] == ""


def test_without_a_deadline_it_is_staff_who_say_that_missing_work_is_a_zero(course, export):
    collect(course, "quillada_4021_81_hw1.ipynb")
    set_total(course, "ada", 20)
    assert importers.canvas_gradebook(export(course, sheet=CANVAS)) == {"ada": 20}
    assert importers.canvas_gradebook(export(course, "--zero-missing", sheet=CANVAS))["bo"] == 0
    assert stale(course) == {}


def test_status_says_whose_uploaded_grade_is_out_of_date(late, command, export):
    def status():
        return " ".join(command(late, "status", "hw1").out.split())

    assert "Export the grades" in status()
    export(late, sheet=MOODLE)
    assert "lingrade export" not in status()
    set_days(late, "bo", 0)
    assert "The uploaded grade is out of date for bo (17.5 was sent, now 20): lingrade export hw1" in status()
    export(late, sheet=MOODLE)
    assert "lingrade export" not in status()


def test_a_grade_that_changes_after_an_export_is_out_of_date_until_the_next(late, export):
    late.run("export")
    assert (was_sent(open_course(late.root).assignment("hw1")), stale(late)) == (False, {})
    export(late, "--zero-missing", "--scale", sheet=sheets.MOODLE.replace("MAX", "100"))
    assert (was_sent(open_course(late.root).assignment("hw1")), stale(late)) == (True, {})

    set_total(late, "ada", 18.5)
    set_total(late, "ed", 7)
    late.configure(excused=("cy",), extensions={"flo": "2999-01-01 12:00"}).submit("gus", solved())
    waiting = {"flo": "0 was sent, now not yet due", "gus": "0 was sent, now not graded"}
    assert stale(late) == waiting | {
        "ada": "20 was sent, now 18.5",
        "cy": "17.5 was sent, now excused",
        "ed": "0 was sent, now 7",
    }
    export(late, sheet=MOODLE)
    assert stale(late) == waiting


def test_a_student_who_is_not_in_the_lms_is_not_out_of_date_for_ever(late, export):
    export(late, sheet=MOODLE.replace("ada@", "zed@"))
    assert "NOT IN THE SHEET: ada" in export.said and stale(late) == {}
