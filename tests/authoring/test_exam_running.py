"""Printing an exam, handing it out, and recording when it was begun."""

import csv
import re
from pathlib import Path

import pytest
from kit import Class
from quiz import paper_of, settings, sit, write_quiz

from lingrade.authoring.exam.build import Builder, build_outline
from lingrade.errors import UserError
from lingrade.records.course import open_course
from lingrade.records.papers import Proceedings
from lingrade.records.roster import Student, save_roster

NAMES = {"ada": "=Ada", "ben": "<b>*Bén*", "cyd": "Cyd"}
WINDOW = 'Sitting(opens="2026-03-02 10:00", closes="2026-03-02 14:00")'


def enrol(course, names):
    students = [
        Student(id=id, first_name=name, last_name="Doe", email=f"{id}@example.edu") for id, name in names.items()
    ]
    save_roster(open_course(course.root), students)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("quiz"))
    write_quiz(course.root)
    settings(course, sitting=WINDOW)
    enrol(course, NAMES)
    opened = open_course(course.root)
    build_outline(opened.exam("quiz"))
    builder = Builder(opened.exam("quiz"))
    builder.deal(False, {})
    builder.practice(1)
    return course


@pytest.fixture
def course(built, tmp_path):
    return built.copy(tmp_path)


def test_a_printed_paper_has_the_questions_and_only_its_key_the_answers(built):
    dealt = paper_of(built, "ben").questions
    paper = (built.root / "papers/ben/quiz/quiz.html").read_text("utf-8")
    key = (built.root / "keys/ben/quiz/quiz-key.html").read_text("utf-8")
    for text in ("&lt;b&gt;*Bén* Doe (ben)", "Question 6 (3 points)", "<math", dealt["q6"].statement):
        assert text in paper and text in key
    for text in (f"Answer: {dealt['q3'].key}", "the other share", "Because", "model answer", "is lost", "Marking"):
        assert text not in paper and text in key
    assert "Work alone." in paper and "YOUR CODE HERE" not in paper
    assert "Form p" in (built.root / "practice/paper-1/quiz/quiz-key.html").read_text("utf-8")


def test_pages_come_from_the_record(built, course):
    course.edit("source/quiz/quiz.ipynb", "Work alone.", "Work in pairs.")
    course.edit("grading_config.py", '"number", 2', '"number", 5')
    pages = [path.relative_to(built.root) for path in built.root.rglob("*.html") if "practice" not in path.parts]
    for page in pages:
        (course.root / page).unlink()
    Builder(open_course(course.root).exam("quiz")).deal(False, {})
    assert len(pages) == 7 and all((course.root / p).read_bytes() == (built.root / p).read_bytes() for p in pages)


@pytest.mark.slow
def test_each_paper_starts_a_page_when_all_are_printed(built, browser):
    def pages(path):
        page = browser.new_page()
        page.goto((built.root / path).as_uri())
        return len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))

    assert pages("exports/quiz-papers.html") == sum(pages(f"papers/{each}/quiz/quiz.html") for each in NAMES)


def links(course, sitting=""):
    with open(course.root / f"exports/quiz-links{sitting}.csv", encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def test_each_link_leads_to_that_students_paper_and_the_site_holds_nothing_else(course, command):
    command(course, "deliver", "quiz", "--url", "https://example.edu/quiz/")
    site, rows = course.root / "exports/quiz-site", links(course)
    for student, row in rows.items():
        path = site / re.fullmatch(r"https://example.edu/quiz/([0-9a-f]{32}/quiz.ipynb)", row["link"])[1]
        assert path == Path(row["file"])
        assert path.read_bytes() == (course.root / f"papers/{student}/quiz/quiz.ipynb").read_bytes()
    assert len([path for path in site.rglob("*") if path.is_file()]) == 4 and not (site / "index.html").read_bytes()
    assert (rows["ada"]["name"], rows["ada"]["email"]) == ("'=Ada Doe", "ada@example.edu")
    (course.root / ".lingrade/secret").write_text("another")
    command(course, "deliver", "quiz")
    assert not {row["file"] for row in rows.values()} & {row["file"] for row in links(course).values()}
    with pytest.raises(UserError, match="the folder's address"):
        command(course, "deliver", "quiz", "--url", "example.edu")


def test_a_make_up_gets_a_new_link_and_old_ones_go(course, command):
    command(course, "deliver", "quiz")
    before, site = links(course), course.root / "exports/quiz-site"
    (site / "CNAME").touch()
    settings(course, make_ups='{"ben": Sitting()}', excused='("cyd",)')
    with pytest.raises(UserError, match="no paper for the sitting of: ben"):
        command(course, "deliver", "quiz")
    command(course, "build", "quiz")
    assert "Removed 2 papers" in command(course, "deliver", "quiz").err
    assert links(course) == {"ada": before["ada"]} and links(course, "-make-up")["ben"]["sitting"] == "make-up"
    assert [Path(row["file"]).exists() for row in before.values()] == [True, False, False] and (site / "CNAME").exists()

    course.edit("grading_config.py", '"ben": Sitting()', '"ben": Sitting(opens="2026-03-09 09:00")')
    command(course, "deliver", "quiz")
    assert list(links(course, "-make-up-2026-03-09-0900")) == ["ben"] and len(list(site.parent.glob("*.csv"))) == 2


def started(course, command, table):
    (course.root / "log.csv").write_text(table, "utf-8")
    course.said = command(course, "starts", "quiz", course.root / "log.csv").err
    opened = open_course(course.root)
    return {
        s: f"{opened.config.local(t):%m-%d %H:%M}"
        for s, t in Proceedings.read(opened.assignment("quiz")).starts.items()
    }


def test_the_earliest_start_within_each_students_sitting_counts(course, command):
    settings(course, make_ups='{"ben": Sitting(opens="2026-03-09 09:00")}')
    log = """Surname,"First name","Email address",State,"Started on"
Doe,Ada,ada@example.edu,Finished,"2 March 2026  1:15 PM"
Doe,Ada,ada@example.edu,Finished,"2 March 2026  11:15 AM"
Doe,Ada,ada@example.edu,Finished,"1 March 2026  11:00 AM"
Doe,Ben,BEN@example.edu,Finished,"2 March 2026  10:00 AM"
Doe,Ben,BEN@example.edu,Finished,"9 March 2026  9:02 AM"
Doe,Cyd,cyd@example.edu,Finished,"2 March 2026  9:00 AM"
Roe,Dee,dee@example.edu,Finished,"2 March 2026  10:00 AM"
"Overall average",,,,
"""
    assert started(course, command, log) == {"ada": "03-02 11:15", "ben": "03-09 09:02"}
    for text in ("nobody in the class (1): line 8 (Dee Roe).", "their sitting (1): cyd.", "on record (1): cyd."):
        assert text in course.said
    later = started(course, command, "id,start\ncyd,2026-03-02 12:00\nada,2026-03-02 12:00\nben,-")
    assert later == {"ada": "03-02 12:00", "ben": "03-09 09:02", "cyd": "03-02 12:00"}
    assert "an earlier start (1): ada." in course.said


@pytest.mark.parametrize(
    "time",
    [
        "2026-03-02T11:30:00Z",
        "2026-03-02 11:30:00 UTC",
        "2026-03-02 12:30 CET",
        "2026-03-02 06:30:00 -0500",
        "2/3/2026 12:30",
        "3/2/2026 12:30 PM",
    ],
)
def test_times_as_they_are_written(course, command, time):
    assert started(course, command, f"Username,Attempt Start\nada,{time}") == {"ada": "03-02 12:30"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,start\nada,2026-03-02", "line 2: .* not a date with .* a time"),
        ("id,start\nada,2026-03-02 10:00\nben,10:30", "line 3: .* not a date"),
        ("id,start\nada,2026-03-02 10:00 PST", "line 2: .* neither UTC nor"),
        ("id,start\nada,2026-10-25 02:30", "line 2: .* clocks change"),
        ("id,start\nada,4/5/2026 10:00", "line 2: .* more than one date"),
        ("id,start\nada,2 March 2026 10:00Z", "line 2: .* ISO form"),
        ("id,email,start\nada,ben@example.edu,2026-03-02 10:00", "line 2 could be ada or ben"),
        ("id,start,started at\nada,2026-03-02 10:00,2026-03-02 11:00", "could each be the start"),
        ("id,submitted\nada,2026-03-02 10:00", "called `Start`"),
        ("id,start\nada,2025-03-02 10:00", "no start of a student"),
    ],
)
def test_what_is_ambiguous_is_refused(course, command, table, cause):
    with pytest.raises(UserError, match=cause):
        started(course, command, table)
    assert not Proceedings.read(open_course(course.root).assignment("quiz")).starts


def test_status_leads_through_an_exam(course, command):
    assert "The sitting is over. Collect it" in command(course, "status").out
    course.edit("grading_config.py", WINDOW, WINDOW.replace("2026", "2126"))
    enrol(course, NAMES | {"dee": "Dee"})
    said = command(course, "status").out
    assert "Build the papers of dee" in said and "lingrade deliver quiz" in said
    sit(course, "ada")
    said = command(course, "status").out
    assert "lingrade starts quiz FILE" in said and "lingrade grade quiz" in said and "deliver" not in said
