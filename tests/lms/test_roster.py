"""`lingrade roster`."""

from datetime import UTC, datetime

import pytest
import sheets
from kit import TEMPLATE

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.records.attempts import Attempt, Attempts
from lingrade.records.everyone import everyone
from lingrade.records.gradebook.scores import follow_results
from lingrade.records.gradebook.students import read_students
from lingrade.records.roster import read_roster

ADA = {"username": "ada", "number": "00101"}


@pytest.fixture
def opened(course):
    return Course(course.root, TEMPLATE.config)


@pytest.fixture
def give(course, command, tmp_path):
    def give(text, *options):
        (tmp_path / "class.csv").write_text(text, "utf-8")
        return command(course, "roster", tmp_path / "class.csv", *options).err

    return give


@pytest.mark.parametrize(
    ("text", "column", "id", "other_ids"),
    [
        (sheets.CANVAS, "SIS Login ID", "ada", {**ADA, "canvas": "4021"}),
        (sheets.MOODLE_GRADEBOOK, "ID number", "00101", {"number": "00101"}),
        (sheets.MOODLE, "Email address", "ada@example.edu", {}),
        (sheets.BLACKBOARD, "Username", "ada", ADA),
        (sheets.BRIGHTSPACE, "Username", "ada", ADA),
        (sheets.GRADESCOPE, "SID", "00101", {"number": "00101"}),
    ],
    ids=["canvas", "moodle", "worksheet", "blackboard", "brightspace", "gradescope"],
)
def test_each_systems_list_gives_the_class_and_nobody_else(give, opened, text, column, id, other_ids):
    assert f"Read 7 students from class.csv, with ids from `{column}`" in give(text)
    ada = read_roster(opened)[id]
    assert (ada.last_name, ada.first_name, ada.other_ids) == ("Quill", "Adá", other_ids)
    assert "0 new, 0 updated" in give(text)


def test_a_plain_list_is_read_and_printed(course, give):
    said = give(
        'Stats 101\n\n ID ;LAST_NAME;first name;E-Mail;Username\n="007";Quill;=Ada;ada@example.edu;ada\n12;;;;\n'
    )
    assert "without a name or email: line 5 (12)" in said
    assert course.run("roster").stdout == (
        "id,last_name,first_name,email,username,student_number,canvas_id\n"
        "007,Quill,'=Ada,ada@example.edu,ada,,\n"
        "12,,,,,,\n"
    )


def test_a_plain_lists_ids_do_not_pass_for_canvass(give, opened):
    give('Student,ID,Section\n"Quill, Ada",101,A\n')
    assert read_roster(opened)["101"].other_ids == {}


def test_the_first_column_that_everyone_has_is_the_id(give):
    assert "ids from `SID`" in give("Username,SID\nada,1\n,2\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\n1\n1.23457E+11", r"Line 3: a spreadsheet has turned `id` into 1.23457E\+11"),
        ("id,SID\nbo,123.0", "Line 2: a spreadsheet has turned `SID` into 123.0"),
        ("id\n7", "Line 2: 7 was 007 before, and has lost its zeros"),
        ("Username,SID\nada,7", "Line 2: 7 was 007 before"),
        ("id\nbo\ncy\nBo", "Line 4: `id` is Bo, as in line 2"),
        ("id,SID\nbo,1\ncy,1", "Line 3: `SID` is 1, as in line 2"),
        ("id,name\nbo,Bo\n,Cy", "Line 3: `id` is empty"),
        ("id\n../bo", "Line 2: the id `../bo` cannot name a folder"),
        ("id\nbo\nNUL\nc\u200by", "Line 3: the id `NUL` cannot .* Line 4: .* invisible character"),
        ("id,ID\nbo,1", "line 1: `id` and `ID` differ"),
        ("name,mark\nBo,1", "no row has a column of ids.*--id-column"),
        ("id,name\n", "lists no students"),
        ("Username,SID\nada,9", "Line 2: its ids belong to different students of this course, 007 and 9"),
    ],
)
def test_a_doubtful_list_changes_nothing(give, opened, text, message):
    give("id,username,SID\n007,ada,007\n9,zed,9\n")
    before = read_roster(opened), read_students(opened)
    with pytest.raises(UserError, match=message):
        give(text, "--replace")
    assert (read_roster(opened), read_students(opened)) == before


def test_a_second_list_adds_and_updates_and_only_replace_drops(course, give, opened):
    give("id,name,email\n00101,Ada Quill,ada@example.edu\nzed,Zed Gone,\nyo,Yo Gone,\n")
    work = course.submit("zed", b"{}")
    said = give(sheets.CANVAS)
    assert "00101 (not ada)" in said and "(--replace drops them): yo, zed." in said and "6 new, 1 updated" in said
    ada = read_roster(opened)["00101"]
    assert (ada.first_name, ada.email, ada.other_ids["canvas"]) == ("Adá", "ada@example.edu", "4021")

    said = give(sheets.MOODLE_GRADEBOOK, "--replace")
    assert "with any work kept: yo, zed." in said and "In submitted/, but not on the roster: zed." in said
    assert list(everyone(opened)) == ["00101", "bo", "cy", "di", "ed", "flo", "gus", "zed"]
    assert work.exists()
    give(sheets.MOODLE)
    assert read_roster(opened)["bo"].last_name == "van Dam"


def test_choosing_another_column_renames_only_those_without_work(course, give, opened):
    give(sheets.CANVAS)
    course.submit("ada", b"{}")
    course.edit("grading_config.py", 'reference="regression",', 'reference="regression", excused=("bo",),')
    assert "cy is now 00103" in give(sheets.CANVAS, "--id-column", "sis user id")
    assert list(everyone(opened)) == ["00103", "00104", "00105", "00106", "00107", "ada", "bo"]


def test_any_column_can_be_the_id(give, opened):
    give("Matrikel;Name\n007;Ada Quill\n", "--id-column", "Matrikel")
    assert read_roster(opened)["007"].name == "Ada Quill"


def test_work_collected_before_the_roster_stays_with_its_student(course, give, opened):
    for folder in ("4021", "BO", "103"):
        course.submit(folder, b"{}")
    assert "not on the roster" not in give(sheets.CANVAS)
    roster = read_roster(opened)
    assert [roster[id].last_name for id in ("4021", "BO", "103")] == ["Quill", "van Dam", "Reed"]


def test_one_students_number_may_be_anothers_canvas_id(course, give, opened):
    course.submit("4021", b"{}")
    attempt = Attempt(number=1, source="canvas", source_id="4021", files=[], collected=datetime.now(UTC))
    Attempts(attempts=[attempt], counted=1).save(opened.assignment("hw1"), "4021")
    text = sheets.CANVAS.replace("00102", "4021")
    with pytest.raises(UserError, match="the id 4021 would be two students'"):
        give(text, "--id-column", "SIS User ID")
    give(text)
    assert read_roster(opened)["4021"].last_name == "Quill"


def test_zeros_that_come_back_join_only_the_same_student(give, opened):
    give("id,name\n7,Ada Quill\n8,Bo Dam\n")
    give("id,name\n007,Ada Quill\n008,Cy Reed\n")
    assert {id: each.name for id, each in read_roster(opened).items()} == {
        "7": "Ada Quill",
        "8": "Bo Dam",
        "008": "Cy Reed",
    }


def test_a_shared_email_joins_nobody(give, opened):
    give("id,name,email\nada,Ada Quill,none@example.edu\n")
    give("id,name,email\nbo,Bo Dam,none@example.edu\n")
    give("id,email\ncy,none@example.edu\n")
    assert list(read_roster(opened)) == ["ada", "bo", "cy"]


@pytest.mark.parametrize("made_later", [False, True])
def test_names_reach_the_gradebook_without_tags(give, opened, made_later):
    if made_later:
        opened.gradebook.unlink()
    give("id,last name,first name,email\nada,O'Quill,<b>Ada,ada@example.edu\n")
    if made_later:
        follow_results(opened.assignment("hw1"), [])
    assert read_students(opened) == {"ada": ["O'Quill", "(b)Ada", "ada@example.edu"]}


def test_the_same_class_from_another_system_is_not_doubled(give, opened):
    give("Username,Name\nada,Ada Quill\nbo,Bo Lind\ncy,Cy Moor\n")
    said = give("Email,Name\na@example.edu,Ada Quill\nb@example.edu,bo lind\nd@example.edu,Di Novak\n")
    emails = {student.id: student.email for student in read_roster(opened).values()}
    assert emails == {"ada": "a@example.edu", "bo": "b@example.edu", "cy": "", "d@example.edu": "d@example.edu"}
    assert "full names alone: ada, bo" in said


def test_namesakes_are_neither_merged_nor_guessed(give, opened):
    give("Username,Name\nada,Ada Quill\nbo,Bo Lind\n")
    assert "same name: 77 and ada" in give("Student ID,Name\n77,Ada Quill\n78,Eli Roth\n79,Fay Soto\n")
    with pytest.raises(UserError, match=r"Line 2.*two have that name"):
        give("Email,Name\na@example.edu,Ada Quill\nb@example.edu,Bo Lind\n")
    assert len(read_roster(opened)) == 5
