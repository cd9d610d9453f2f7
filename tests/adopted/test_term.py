"""Adopting a course in mid-term, and going on with it under both tools."""

import csv
import json
import shutil
import zipfile
from datetime import timedelta

import pytest
from nbgrader.api import Gradebook
from nbgrader_course import FULL, SQUARES, Nbcourse, cell, checks, notebook, scores, tried, with_added, work
from pages import words

ON_TIME, LATE = "2026-02-01 10:00:00 UTC", "2026-02-03 09:00:00.123456 America/New_York"
WRONG = "squares = lambda n: [1, 4, 9][:n]"


def files_in(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def under_nbgrader(tmp_path_factory):
    """Generated, autograded and partly marked by stock nbgrader."""
    course = Nbcourse(tmp_path_factory.mktemp("term"), "c.LateSubmissionPlugin.penalty_method = 'zero'")
    course.source(SQUARES)
    course.nbgrader("generate_assignment", "ps1")
    course.source(SQUARES, file="draft")
    warns = "def root(x):\n    import warnings; warnings.warn(str(x))\n    return x ** 0.5"
    for student, answers, time in [
        ("ada", {"squares": WRONG}, ON_TIME),
        ("bo", {}, LATE),
        ("cy", {"root": warns}, LATE),
        ("dee", {}, ON_TIME),
        ("gone", {}, ON_TIME),
    ]:
        course.hand_in(student, work(SQUARES, **answers), time=time)
    with Gradebook(f"sqlite:///{course.root}/gradebook.db", "trial") as book:
        book.update_or_create_assignment("ps1", duedate="2026-02-01 23:59:00 UTC")
        book.add_student("ada", first_name="Ada", last_name="Ames", email="ada@example.edu")
        book.add_student("eve", first_name="Eve", last_name="Eng")
    course.nbgrader("autograde", "ps1")
    with Gradebook(f"sqlite:///{course.root}/gradebook.db", "trial") as book:
        for student in ("ada", "bo", "cy", "dee", "gone"):
            book.find_grade("why", "problem1", "ps1", student).manual_score = 2
        book.find_grade("test_squares", "problem1", "ps1", "ada").manual_score = 1.5
        book.find_grade("why", "problem1", "ps1", "ada").extra_credit = 4
        book.find_comment("squares", "problem1", "ps1", "ada").manual_comment = "It stops at three."
        book.find_comment("why", "problem1", "ps1", "ada").manual_comment = "Well put."
        book.find_submission("ps1", "cy").extension = timedelta(days=2)
        book.db.commit()
    course.hand_in("dee", work(SQUARES, why="I changed my mind."), time="2026-02-01 12:00:00 UTC")
    (course.root / "submitted/bo/ps1/timestamp.txt").unlink()
    shutil.rmtree(course.root / "submitted/gone")
    return course


@pytest.fixture
def term(under_nbgrader, tmp_path):
    course = Nbcourse(tmp_path / "Stats 101 β")
    shutil.copytree(under_nbgrader.root, course.root, dirs_exist_ok=True)
    return course


def test_adopting_changes_none_of_nbgraders_files(term):
    before = files_in(term.root)
    said = term.adopt()
    after = files_in(term.root)
    assert {path: content for path, content in after.items() if not path.startswith(".lingrade/")} == before | {
        "grading_config.py": after["grading_config.py"]
    }
    assert "due 2026-02-01 23:59 UTC. 4 submissions, 1 extension, 1 late submission, 6 marks, 2 comments." in said
    assert "Left out `draft.ipynb`" in said and "The roster has 6 students." in said
    assert "Nothing is new" in term.adopt() and files_in(term.root) == after


def test_the_term_so_far_comes_along(term):
    term.adopt()
    term.grade()
    assert "Higher for the same file (1): cy." in term.last.stderr
    grades = term.grades()
    assert {student: grade.score for student, grade in grades.items()} == {
        "ada": 1.5 + 4 + 2 + 4,
        "bo": 2,  # nbgrader's penalty took what the tests gave, and the mark came later
        "cy": 8,  # within an extension that came after the penalty
        "dee": None,
        "eve": None,
        "gone": 8,
    }
    assert [need.reason for need in grades["dee"].needs] == ["changed-answer"]
    term.run("feedback", "ps1")
    assert "It stops at three." in term.page("ada") and "Well put." in term.page("ada")
    assert "tests gave 3/6; by nbgrader" in term.run("history", "ps1", "cy").stdout
    term.run("export")
    rows = list(csv.DictReader((term.root / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row["last_name"] for row in rows if "ada" in row.values()] == ["Ames"]
    earlier = "SELECT COUNT(*) FROM grade WHERE auto_score = 0"
    assert term.sql(earlier, file=".lingrade/gradebook-before-adoption.db") == [(3,)] and term.sql(earlier) == [(1,)]


@pytest.mark.slow
def test_stock_nbgrader_still_works_afterwards(term):
    term.adopt()
    term.hand_in("eve", with_added(work(SQUARES), "why", cell("print('more')")), time=ON_TIME)
    term.grade()
    assert b"secret remark" in (term.root / "autograded/ada/ps1/problem1.ipynb").read_bytes()  # nbgrader's own stays
    (term.root / "source/ps1/draft.ipynb").unlink()
    term.hand_in("fay", work(SQUARES, squares=WRONG), time=ON_TIME)
    term.nbgrader("generate_assignment", "ps1", "--force")
    term.nbgrader("autograde", "ps1")
    term.nbgrader("generate_feedback", "ps1")
    with Gradebook(f"sqlite:///{term.root}/gradebook.db", "trial") as book:
        totals = {each.student.id: each.score for each in book.assignment_submissions("ps1")}
        book.find_grade("why", "problem1", "ps1", "fay").manual_score = 1
        book.find_grade("why", "problem1", "ps1", "eve").manual_score = 3
        book.db.commit()
    assert (totals["ada"], totals["eve"], totals["fay"], totals["gone"]) == (11.5, 6, 4, 8)
    assert (term.root / "feedback/eve/ps1/problem1.html").is_file()
    term.grade()
    assert (term.grades()["eve"].score, term.grades()["fay"].score) == (9, 5)


def test_adopting_again_follows_nbgrader_and_keeps_staffs_own_edits(term):
    def move_due_date(day):
        term.sql("UPDATE assignment SET duedate = ?", f"2026-02-{day} 23:59:00.000000")

    term.adopt()
    term.configure("weight=2")
    term.edit("grading_config.py", "CONFIG = ", "# Mine.\nCONFIG = ")
    term.source(SQUARES, "ps2").write("nbgrader_config.py", "c.Execute.timeout = 60")
    move_due_date("05")
    term.grade()
    assert "nbgrader_config.py has changed" in term.last.stderr
    term.adopt()
    config = (term.root / "grading_config.py").read_text()
    for kept in ("# Mine.", "weight=2", '"ps2": Adopted(title="ps2"),', 'due="2026-02-05 23:59+00:00"', "timeout=60"):
        assert kept in config
    term.edit("grading_config.py", "2026-02-05", "2026-02-06")
    term.edit("grading_config.py", '"ps2": Adopted(title="ps2"),', "")
    config = (term.root / "grading_config.py").read_text()
    move_due_date("07")
    assert "`due` of ps1 stays as you set it" in term.adopt()
    assert (term.root / "grading_config.py").read_text() == config


def test_a_plugins_penalties_stand_and_later_work_is_pending_while_its_rule_is_unknown(term):
    term.write("nbgrader_config.py", "c.AssignLatePenalties.plugin_class = 'late.PerHour'")
    term.sql("UPDATE submitted_notebook SET late_submission_penalty = 1.5 WHERE late_submission_penalty = 6")
    assert "other late work is pending" in term.adopt()
    term.hand_in("eve", work(SQUARES, why="YOUR ANSWER HERE"), time=LATE)
    term.grade()
    assert term.grades()["bo"].score == 8 - 1.5
    assert [need.reason for need in term.grades()["eve"].needs] == ["late-policy"]
    term.edit("grading_config.py", "undecided=True", "percent_per_day=10")
    assert (term.grades()["bo"].score, term.grades()["eve"].score) == (8 - 1.5, 6 - 1.8)
    term.run("override", "ps1", "bo", "days-late", "0", "--reason", "ill")
    assert term.grades()["bo"].score == 8


def test_a_penalty_that_staff_had_waived_stays_waived(term):
    term.sql("UPDATE submitted_notebook SET late_submission_penalty = 0")
    term.adopt()
    term.grade()
    assert term.grades()["bo"].score == 8


def test_a_test_that_is_added_later_is_run_for_everyone(term):
    term.adopt()
    term.grade()
    term.source(with_added(SQUARES, "test_squares", checks("test_five", 1, "assert len(squares(5)) == 5")))
    assert term.grades()["ada"].status == "not_graded"
    assert "test_five: not in the assignment -> 1/1" in term.run("grade", "ps1", "--preview").stderr
    assert [scores(result)["test_five"] for result in term.grade().values()] == [0, 1, 1, 1]
    assert (term.grades()["ada"].score, term.grades()["cy"].score, term.grades()["bo"].score) == (11.5, 9, 2)
    assert term.sql(
        "SELECT TOTAL(auto_score) FROM grade JOIN base_cell c ON c.id = cell_id WHERE name = 'test_five'"
    ) == [(3,)]


def test_running_and_saving_the_source_outdates_no_grade(term):
    term.adopt()
    term.grade()
    run = [each | {"execution_count": 1} if "outputs" in each else each for each in SQUARES]
    term.source([each | {"source": "Reworded."} if each is run[3] else each for each in run])
    assert term.grades()["ada"].score == 11.5


def test_an_older_gradebook_is_upgraded_in_a_copy(term):
    term.sql("ALTER TABLE student DROP COLUMN lms_user_id")
    term.sql("UPDATE alembic_version SET version_num = '167914646830'")
    term.sql("DROP TABLE course")
    term.sql("CREATE TABLE old AS SELECT id, name, duedate FROM assignment")
    term.sql("DROP TABLE assignment")
    term.sql("ALTER TABLE old RENAME TO assignment")
    before = (term.root / "gradebook.db").read_bytes()
    assert "lingrade uses an upgraded copy" in term.adopt()
    term.grade()
    assert term.grades()["ada"].score == 11.5 and (term.root / "gradebook.db").read_bytes() == before


def test_compare_asks_first_and_stores_nothing(term):
    term.adopt()
    before = files_in(term.root)
    for typed in ("", "no\n"):
        said = term.run("adopt", "--compare", "ps1", code=1, input=typed).stderr
        assert said.index("UNCONFINED") < said.index("Go on?") < said.index("Nothing was run")
    listed = term.run("adopt", "--compare", "ps1", input="y\n").stdout
    assert "standard error (2):\n  cy, test_root: nbgrader 0, lingrade 1." in listed
    assert "4 submissions, 20 cells, 2 differences." in listed
    assert files_in(term.root) == before


def test_a_download_is_collected_and_the_fuller_attempt_counts(term, tmp_path):
    def collect(serial, content, name="problem1.ipynb"):
        with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
            download.writestr(f"engeve_501_{serial}_{name}", content)
        return term.run("collect", "ps1", tmp_path / "submissions.zip").stderr

    term.adopt()
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as own:
        own.writestr("ps1/my work.ipynb", notebook(work(SQUARES)))
    collect(1001, (tmp_path / "mine.zip").read_bytes(), "mine.zip")
    collect(1002, notebook(work(SQUARES, solved=False)))
    assert scores(term.grade()["eve"]) == FULL


def test_files_as_students_hand_them_in(tmp_path):
    right, blank = notebook(work(SQUARES)), notebook(work(SQUARES, solved=False))
    half = notebook(work(SQUARES, solved=False, squares=WRONG))
    folders = {
        "in-a-copy": {"problem1.ipynb": blank, "problem1-Copy1.ipynb": right},
        "as-text": {"problem1.ipynb.txt": right.encode("utf-16")},
        "with-scratch": {"problem1.ipynb": right, "Untitled.ipynb": notebook([cell("1")])},
        "with-a-worse-copy": {"problem1.ipynb": right, "problem1-1.ipynb": half},
        "spread": {"problem1.ipynb": half, "more.ipynb": right},
        "cut": {"problem1.ipynb": right[: right.index("Write `root`")]},
        "other": {"problem1.ipynb": notebook([cell("print('another course')")])},
        "pdf": {"problem1.ipynb": "%PDF-1.4"},
    }
    files = {f"submitted/{student}/ps1/{name}": own[name] for student, own in folders.items() for name in own}
    results = tried(tmp_path, SQUARES, {}, files=files).results
    for student in ("in-a-copy", "as-text", "with-scratch", "with-a-worse-copy"):
        assert scores(results[student]) == FULL
    assert scores(results["spread"]) == dict.fromkeys(FULL)
    assert scores(results["cut"]) == FULL | {"test_root": None, "test_share": None}
    assert "is other work" in results["other"]["notes"][-1] and "a PDF" in results["pdf"]["notes"][-1]


def test_the_report_groups_failures_and_finds_a_copy(tmp_path):
    def odd(name):
        return f"""
            def squares(n):
                # I add up the odd numbers, as in the picture with the corners
                {name}, running, step = [], 0, 1
                while len({name}) != n:
                    running, step = running + step, step + 2
                    {name} = {name} + [running if step < 12 else -running]
                return {name}
        """

    story = "The gap between neighbours widens by two pebbles each time that we add a corner to the old square."
    students = {f"s{n}": work(SQUARES, why=f"Because {n}.") for n in range(8)}
    students |= {name: work(SQUARES, squares=odd(name), why=story) for name in ("ann", "raj")}
    course = tried(tmp_path, SQUARES, students)
    course.run("report", "ps1")
    report = words(tmp_path / "reports/ps1.html")
    assert "lingrade comment ps1" in report and "1 pair of similar submissions" in report
    assert json.loads((tmp_path / ".lingrade/results/ann/ps1.json").read_text())["exercises"]["test_squares"][
        "behaviour"
    ]
