"""Recognising downloads, and whose each upload is."""

from datetime import UTC, datetime

import pytest
from downloads import PDF, ROSTER, notebook

from lingrade.errors import UserError
from lingrade.lms.collect.times import UnclearTime, read_times
from lingrade.records.decisions import TOTAL, Override, Overrides, add_override
from lingrade.records.freshness import GivenFor
from lingrade.records.matches import Matches
from lingrade.records.roster import Student

EVENING = datetime(2026, 3, 2, 21, 26)
BOTH = {"ada/hw1.ipynb": "a", "bo/1_my work.ipynb": "b"}
BLACKBOARD = "Homework_1_{}_attempt_2026-03-02-21-26-00{}".format
BRIGHTSPACE = "{}-7702 - {} - Mar 2, 2026 926 PM{}".format
RECEIPT = (
    f"Name: Bo Late (bo)\r\nFiles:\r\n\tOriginal filename: 1_my work.ipynb\r\n\tFilename: {BLACKBOARD('bo', '_x')}\r\n"
)
METADATA = b"""---
submission_11:
  :submitters:
  - :name: A. Quill
    :sid:
    :email: ADA@example.edu
  :created_at: 2026-03-02 13:26:00.000000000 -08:00
...
submission_12:
  :submitters:
  - :name: Robert Late
    :sid: 007
    :email: bob@home.example
  - :name: Cy D
    :email: cy@example.edu
  :created_at: 2026-03-02 21:26:00.000000000 Z
"""


def moodle(separator):
    return {
        f"Ada Quill_731_assignsubmission_file{separator}hw1.ipynb": "a",
        f"Bo Late_732_assignsubmission_file{separator}1_my work.ipynb": "b",
    }


def brightspace(ada, bo, separator):
    return {
        BRIGHTSPACE(50311, ada, f"{separator}hw1.ipynb"): "a",
        BRIGHTSPACE(50312, bo, f"{separator}1_my work.ipynb"): "b",
        "index.html": b"<html>",
    }


LAYOUTS = [
    ("canvas", None, {"quillada_4021_88317_hw1.ipynb": "a", "latebo_LATE_4022_88320_1_my work.ipynb": "b"}),
    *(("moodle", None, moodle(separator)) for separator in ("/", "_/", "_")),
    (
        "blackboard",
        EVENING,
        {BLACKBOARD("ada", "_hw1.ipynb"): "a", BLACKBOARD("bo", "_x"): "b", BLACKBOARD("bo", ".txt"): RECEIPT.encode()},
    ),
    ("brightspace", EVENING, brightspace("Ada Quill", "Late, Bo", " - ")),
    ("brightspace", EVENING, brightspace("ada Adeline Quill", "bo - Robert Late", "/")),
    (
        "gradescope",
        EVENING.replace(tzinfo=UTC),
        {"submission_11/hw1.ipynb": "a", "submission_12/1_my work.ipynb": "b", "submission_metadata.yml": METADATA},
    ),
    ("files", None, {"ada/hw1.ipynb": "a", "BO/1_my work.ipynb": "b"}),
    ("files", None, {"ada/hw1/hw1.ipynb": "a", "ada/hw2/hw2.ipynb": "c", "007/hw1/1_my work.ipynb": "b"}),
]


@pytest.mark.parametrize(("source", "time", "files"), LAYOUTS)
def test_each_layout_is_recognised_zipped_unzipped_or_wrapped(desk, source, time, files):
    report = desk.enrol().collect(files)
    assert desk.submitted() == BOTH
    assert [(attempt.source, attempt.time) for attempt in desk.attempts("ada")] == [(source, time)]
    assert (report.unmatched, report.left_out) == ([], [])
    assert report.missing == ([] if source == "gradescope" else ["cy_d"])

    before = desk.files()
    wrapped = {f"Export 7/{name}": content for name, content in files.items()} | {"__MACOSX/._Export 7": b"x"}
    for again in (desk.download(files, zipped=False), wrapped):
        assert "0 new, 2 unchanged." in desk.collect(again).headline
        assert desk.files() == before


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["late_7_900_hw1.ipynb", "late_LATE_8_901_hw1.ipynb", "anon_9_902_hw1.ipynb"], {"7", "8", "9"}),
        (["team_3_4021_88317_hw1.ipynb", "bo_4022_88318_2026_11.ipynb", "cy_5_88319_hw1.ipynb"], {"4021", "4022", "5"}),
        (["ada_4021_88317_20231234_hw1.ipynb"], {"4021"}),
        (["LATE_anon_a1B2c_88317_hw1.ipynb", "anon_12345_88318_hw1.ipynb"], {"anon_a1B2c", "anon_12345"}),
        (["ada_2026_11_hw1.ipynb", "bo_2026_11_hw1.ipynb"], {"ada_2026_11", "bo_2026_11"}),
        ([BLACKBOARD("ada", "_hw1.ipynb"), BLACKBOARD("cy_d", "_a_attempt_2.ipynb")], {"ada", "cy_d"}),
        (["Default group_assignsubmission_file/hw1.ipynb"], {"Default group"}),
        (["ada.ipynb", "bo_HW1 (1).ipynb", "hw1-cy_d.ipynb", "di_hw1_final.ipynb"], {"ada", "bo", "cy_d", "di"}),
        (["ada/hw1.ipynb", "ada/data/rows.csv"], {"ada"}),
        (["ada/hw1/hw1.ipynb"], {"ada"}),
        (["hw1/ada.ipynb"], {"ada"}),
    ],
)
def test_without_a_roster_the_id_is_the_one_in_the_name(desk, files, students):
    desk.collect({name: name for name in files})
    assert {path.split("/")[0] for path in desk.submitted()} == students


def test_canvas_marks_late_work_and_not_a_student_called_late(desk):
    desk.collect({"late_7_900_hw1.ipynb": "a", "bo_LATE_8_901_hw1.ipynb": "b", "cy_late_9_text.html": b"<p>Hello"})
    assert [desk.attempts(student)[0].marked_late for student in "789"] == [False, True, False]


def test_a_students_zip_and_a_lone_notebook(desk):
    desk.collect({"ada.zip": desk.download({"work/hw1.ipynb": "a"}).read_bytes()})
    assert desk.attempts("ada")[0].notebook
    folder = desk.download({"bo_hw1.ipynb": "b", "hw1.ipynb": "c"}, zipped=False)
    desk.collect(folder / "bo_hw1.ipynb")
    assert "Nothing says whose it is" in desk.collect(folder / "hw1.ipynb").unmatched[0]
    desk.collect(folder / "hw1.ipynb", matches=["hw1.ipynb=cy"])
    assert desk.submitted() == {"bo/bo_hw1.ipynb": "b", "cy/hw1.ipynb": "c"}
    assert desk.collect({"hw1.ipynb": "someone else's"}).unmatched


def test_no_name_leaves_its_folder_or_shares_one(desk):
    people = ["..", "CON", "x" * 300, "x" * 301, "Ada", "ada", "a:b", "a?b"]
    files = {BLACKBOARD(person, f"_{'y' * 300}{n}.ipynb"): str(n) for n, person in enumerate(people)}
    desk.collect(files | {BLACKBOARD("bo", "_../../../../hw1.ipynb"): "8", BLACKBOARD("bo", "_nul.txt"): b""})
    assert sorted(desk.submitted().values()) == list("012345678")
    folders = {folder.name.casefold() for folder in (desk.root / "submitted").iterdir()}
    assert len(folders) == 9
    assert "con" not in folders
    assert {path.name for path in desk.root.parent.iterdir()} == {desk.root.name, "download 1.zip"}
    assert "0 new" in desk.collect(files).headline


def test_an_id_of_one_kind_does_not_match_another_kind(desk):
    ada, bo, _ = ROSTER
    desk.enrol([ada.model_copy(update={"id": "731"}), bo.model_copy(update={"id": "4022"})])
    assert desk.collect({"Di Vane_731_assignsubmission_file/hw1.ipynb": "d"}).unmatched
    assert len(desk.collect({"vanedi_4022_88317_hw1.ipynb": "d", "quillada_9_88318_hw1.ipynb": "e"}).unmatched) == 2
    assert desk.submitted() == {}


def test_work_under_an_id_that_turns_out_to_be_anothers_is_moved_aside(desk):
    files = {"Di Vane_731_assignsubmission_file/hw1.ipynb": "d"}
    desk.collect(files)
    report = desk.enrol([Student(id="731", first_name="Ada", last_name="Quill"), Student(id="di")]).collect(files)
    assert report.missing == ["731", "di"]
    desk.collect(files, matches=["731=di"])
    assert desk.submitted() == {"di/hw1.ipynb": "d"}


def test_a_roster_refiles_a_groups_other_members_too(desk):
    files = {"submission_12/hw1.ipynb": "b", "submission_metadata.yml": METADATA}
    desk.collect(files)
    assert desk.attempts("007")[0].partners == ["cy@example.edu"]
    add_override(
        desk.course.assignment("hw1"),
        "cy@example.edu",
        Override(what=TOTAL, reason="ill", value=1, given_for=GivenFor()),
    )
    desk.enrol().collect(files)
    assert desk.attempts("bo")[0].partners == ["cy_d"]
    assert Overrides.read(desk.course.assignment("hw1"), "cy_d").entries[0].reason == "ill"
    assert not [name for name in desk.files() if "@" in name or "007" in name]


def test_a_roster_of_bare_ids_matches_where_most_of_the_class_fits(desk):
    desk.enrol([Student(id=id) for id in ("4021", "4022", "17")])
    assert len(desk.collect({f"s{id}_{id}_88{id}_hw1.ipynb": id for id in ("17", "18", "19")}).unmatched) == 3
    assert len(desk.collect({f"s{id}_{id}_88{id}_hw1.ipynb": id for id in ("4021", "4022", "19")}).unmatched) == 1
    assert desk.submitted() == {"4021/hw1.ipynb": "4021", "4022/hw1.ipynb": "4022"}


def test_namesakes_are_not_guessed_and_a_match_is_remembered(desk):
    twins = {BRIGHTSPACE(number, "Ada Quill", " - hw1.ipynb"): str(number) for number in (1, 2)}
    report = desk.enrol().collect(twins | {BRIGHTSPACE(3, "Cy Durer", " - hw1.ipynb"): "c"})
    assert [line.split("--match ")[1] for line in report.unmatched] == ["1=STUDENT", "2=STUDENT"]
    assert report.choices == ["Matched by full name, which is unique on the roster: Cy Durer (3) is cy_d."]
    for wrong in (["1=ada", "2=ada"], ["1=nobody"], ["9=ada"], ["1"]):
        with pytest.raises(UserError, match="--match"):
            desk.collect(twins, matches=wrong)
    desk.collect(twins, matches=["2=ada"])
    assert len(desk.collect(twins).unmatched) == 1
    assert [*Matches.read(desk.course).waiting["hw1"]] == ["1"]
    assert desk.collect({BRIGHTSPACE(4, "Cy Dürer", " - hw1.ipynb"): "another Cy"}).unmatched
    assert desk.submitted() == {"ada/hw1.ipynb": "2", "cy_d/hw1.ipynb": "c"}


def test_a_match_against_the_name_of_a_file_holds_for_that_file_only(desk):
    desk.enrol().collect({"ada.ipynb": "b"}, matches=["ada.ipynb=bo"])
    desk.collect({"ada.ipynb": "b"})
    desk.collect({"ada.ipynb": "a"})
    assert desk.submitted() == {"bo/ada.ipynb": "b", "ada/ada.ipynb": "a"}


ENGLISH = """Identifier,Full name,Email address,Status,Grade,Maximum,Last modified (submission),Last modified (grade)
Participant 731,Ada Quill,bo@example.edu,Submitted,,20.00,"Monday, 2 March 2026, 9:26 PM",-
Participant 733,Cy Dürer,cy@example.edu,No submission,,20.00,-,-
"""
GERMAN = """ID;Vollständiger Name;E-Mail-Adresse;Status;Fällig;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);Bewertet
Teilnehmer/in731;Ada Quill;bo@example.edu;Abgegeben;Sonntag, 1. März 2026, 10:00;;20,00;Montag, 2. März 2026, 21:26;-
Teilnehmer/in733;Cy Dürer;cy@example.edu;Keine Abgabe;;;20,00;-;Dienstag, 3. März 2026, 08:00
"""


@pytest.mark.parametrize("text", [ENGLISH, GERMAN])
def test_the_worksheet_outranks_a_name_and_gives_the_time(desk, text):
    files = {"Ada Quill_731_assignsubmission_file/hw1.ipynb": "b"}
    assert any("no times" in note for note in desk.enrol().collect(files).notes)
    desk.collect(files, worksheet=desk.worksheet(text))
    desk.collect(files)
    assert desk.submitted() == {"bo/hw1.ipynb": "b"}
    assert [attempt.time for attempt in desk.attempts("bo")] == [EVENING]

    report = desk.collect(dict.fromkeys(files, "newer"), worksheet=desk.worksheet(text))
    assert "Download both again" in report.doubts[0]
    assert [attempt.time for attempt in desk.attempts("bo")] == [EVENING, None]


def test_a_worksheet_that_is_unclear_or_another_assignments_is_refused(desk):
    files = {"Ada Quill_731_assignsubmission_file/hw1.ipynb": "a"}
    with pytest.raises(UserError, match="line 2: `02/03/2026, 9:26 PM` could be more than one date"):
        desk.collect(files, worksheet=desk.worksheet(ENGLISH.replace("Monday, 2 March ", "02/03/")))
    with pytest.raises(UserError, match="none of the participants"):
        desk.collect(files, worksheet=desk.worksheet(ENGLISH.replace("731", "831")))
    assert desk.files() == {}


def test_a_moodle_group_is_filed_once_though_its_number_is_a_participants(desk):
    files = {"Team 1_733_assignsubmission_file/hw1.ipynb": "t"}
    sheet = "Identifier,Full name,Group\nParticipant 731,Ada Quill,Team_1\nParticipant 732,Bo Late,Team_1\n"
    report = desk.enrol().collect(files)
    assert report.unmatched
    assert any("groups" in note for note in report.notes)
    assert desk.collect(files, worksheet=desk.worksheet(sheet + "Participant 733,Cy Dürer,Team 2")).missing == ["cy_d"]
    desk.collect(files)
    assert desk.submitted() == {"ada/hw1.ipynb": "t"}
    assert desk.attempts("ada")[0].partners == ["bo"]


@pytest.mark.parametrize(
    "text",
    [
        "lundi 2 mars 2026, 21:26",
        "lunes, 2 de marzo de 2026, 9:26 p. m.",
        "poniedziałek, 2 marca 2026, 21:26",
        "2026年 03月 2日(月曜日) 21:26",
        "March 2, 2026, 9:26\u202fPM",
        "2026-03-02 21:26:00",
    ],
)
def test_times_are_read_in_other_languages(text):
    assert read_times([text]) == [EVENING]


def test_one_clear_date_settles_the_order_of_day_and_month():
    assert read_times(["02/03/2026 21:26", "14/03/2026 0:05"])[0] == EVENING
    assert read_times(["3/2/2026 9:26 PM", "3/14/2026 12:05 AM"]) == [EVENING, datetime(2026, 3, 14, 0, 5)]
    with pytest.raises(UnclearTime):
        read_times(["02/03/26 21:26"])


def test_brightspace_may_leave_out_the_space_before_the_time(desk):
    desk.enrol().collect({"50311-7702 - N0123456 - Ada Quill- 2 March, 2026 926 PM - hw1 - final.ipynb": "a"})
    assert desk.submitted() == {"ada/hw1 - final.ipynb": "a"}
    assert desk.attempts("ada")[0].time == EVENING


def test_brightspace_writes_the_time_without_a_colon(desk):
    desk.collect({f"1-7 - Ada - Mar 2, 2026 {clock} - hw1.ipynb": clock for clock in ("120 PM", "1205 AM", "1120 AM")})
    assert [f"{attempt.time:%H:%M}" for attempt in desk.attempts("1")] == ["00:05", "11:20", "13:20"]
    assert desk.submitted() == {"1/hw1.ipynb": "120 PM"}


def test_another_assignments_download_is_refused_whole(desk):
    files = {f"{student}.ipynb": notebook(student, "ridge_fit") for student in ("ada", "bo")}
    with pytest.raises(UserError, match="looks like hw2, not hw1"):
        desk.collect(files | {"cy.ipynb": "c"})
    assert desk.files() == {}


def test_one_bad_entry_costs_only_itself(desk):
    path = desk.download({"ada.ipynb": "spoilt", "bo.ipynb": "b", "cy.pdf": PDF, "notes.txt": b"x"})
    path.write_bytes(path.read_bytes().replace(b"spoilt", b"spoiLt"))
    report = desk.collect(path)
    assert desk.submitted() == {"bo/bo.ipynb": "b"}
    assert report.left_out == [
        "`notes.txt` is in no student's submission.",
        "ada: `ada.ipynb` is damaged inside the zip.",
    ]
    assert [line.split(":")[0] for line in report.ungradable] == ["ada", "cy"]
