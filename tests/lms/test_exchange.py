"""nbgrader's exchange, with its real commands and with folders made to look like theirs."""

import os
import pwd
import shutil
import subprocess
from datetime import UTC, datetime

import pytest
from downloads import Desk, notebook
from kit import ENVIRONMENT, Class, solved

from lingrade.cli.feedback import run_feedback
from lingrade.errors import UserError
from lingrade.notebooks.submission.archive import ArchiveError, open_entries
from lingrade.records.course import open_course
from lingrade.reports.grades.reader import read_grades

SETTINGS = "c.CourseDirectory.course_id = 'stats'\nc.Exchange.root = {!r}\nc.Exchange.timezone = 'America/New_York'\n"


@pytest.mark.slow
def test_the_whole_round(course, tmp_path):
    # nbgrader would read the brackets in the usual folder's name as a pattern.
    course = Class(course.root.rename(tmp_path / "course"))
    home = tmp_path / "home"
    home.mkdir()
    for folder in (course.root, home):
        cache = f"c.Exchange.cache = {str(tmp_path / 'cache')!r}"
        (folder / "nbgrader_config.py").write_text(SETTINGS.format(str(tmp_path / "exchange")) + cache)

    def nbgrader(folder, command, *options):
        done = subprocess.run(["nbgrader", command, "hw1", *options], cwd=folder, env=ENVIRONMENT, capture_output=True)
        assert done.returncode == 0, done.stderr

    nbgrader(course.root, "release_assignment")
    nbgrader(home, "fetch_assignment")
    (home / "hw1/hw1.ipynb").write_bytes(solved().content())
    nbgrader(home, "submit", "--student", "ada")
    desk = Desk(course.root)
    assert "1 new" in desk.collect().headline
    assert course.grade()["ada"]["status"] == "graded"
    run_feedback(desk.course.assignment("hw1"))
    nbgrader(course.root, "release_feedback")
    nbgrader(home, "fetch_feedback")
    (fetched,) = home.glob("hw1/feedback/*/hw1.html")
    assert fetched.read_bytes() == course.page("ada").read_bytes()

    # In a mixed class, --release writes just what nbgrader did.
    released = tmp_path / "exchange/stats/feedback"

    def snapshot():
        return released.stat().st_mode, [(p.name, p.stat().st_mode & 0o644, p.read_bytes()) for p in released.iterdir()]

    by_nbgrader = snapshot()
    shutil.rmtree(released)
    course.submit("bo", solved())
    assert "cannot fetch a page: bo" in course.run("feedback", "hw1", "--release").stderr
    assert snapshot() == by_nbgrader


@pytest.fixture
def submit(desk):
    inbound = desk.root.parent / "exchange/stats/inbound"
    inbound.mkdir(parents=True)
    (desk.root / "nbgrader_config.py").write_text(SETTINGS.format("../exchange"))

    def submit(student, mark, time="2020-11-01 01:30:00.000000 EST", assignment="hw1"):
        folder = inbound / f"{student}+{assignment}+{time}+{mark:_<12}"
        folder.mkdir()
        (folder / "hw1.ipynb").write_bytes(notebook(mark))
        (folder / "timestamp.txt").write_text("1999-01-01 00:00:00 UTC")
        (folder / "submission_secret.txt").write_text(mark)
        return folder

    return submit


def test_every_attempt_is_taken_with_its_time_and_secret(desk, submit):
    submit("ada", "second")
    submit("ada", "first", "2020-11-01 01:45:00.000000 EDT")
    submit("ada", "other", assignment="hw10")
    submit("bo", "b", f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} +00")
    submit("cy", "c", "yesterday")
    report = desk.collect()
    assert [f"{attempt.time:%H:%M %Z}" for attempt in desk.attempts("ada")] == ["05:45 UTC", "06:30 UTC"]
    assert desk.files()["submitted/ada/hw1/submission_secret.txt"] == b"second"
    assert desk.files()["submitted/ada/hw1/timestamp.txt"] == b"2020-11-01 06:30:00.000000 UTC"
    assert [doubt[:14] for doubt in report.doubts] == ["ada: It claims", "ada: It claims", "cy: `cy+hw1+ye"]


def test_a_folder_edited_after_collection_does_not_displace_what_it_held(desk, submit):
    folder = submit("ada", "honest")
    desk.collect()
    (folder / "hw1.ipynb").write_bytes(notebook("improved"))
    assert "edited afterwards" in desk.collect().choices[0]
    assert desk.submitted() == {"ada/hw1.ipynb": "honest"}


def test_a_false_claim_that_moves_the_grade_leaves_the_days_in_doubt(desk, submit):
    submit("ada", "backdated")
    desk.collect()
    Class(desk.root).configure(course='timezone="UTC", late=LatePolicy(percent_per_day=10)', due='"2020-11-02 23:59"')
    late = read_grades(open_course(desk.root).assignment("hw1"))["ada"].lateness
    assert late.days == 0 < late.days_in_doubt and "younger than the time that it claims" in late.doubt


def test_withholding_takes_back_every_attempts_page_and_loses_no_edit(desk, submit):
    for mark, time in {"first": "2020-11-01 01:00:00.000000 UTC", "second": "2020-11-02 01:00:00.000000 UTC"}.items():
        submit("ada", mark, time)
        desk.collect()
        run_feedback(desk.course.assignment("hw1"), release=True)
    first, second = sorted((desk.root.parent / "exchange/stats/feedback").iterdir())
    first.write_text("A note.")
    Class(desk.root).configure(feedback='"withheld"')
    run_feedback(open_course(desk.root).assignment("hw1"), release=True)
    assert not first.exists() and not second.exists()
    assert [page.read_text() for page in desk.root.glob("set-aside/**/*.html")] == ["A note."]


def test_links_are_not_followed(desk, submit):
    solution = desk.root / "solution.ipynb"
    solution.write_bytes(notebook("solution"))
    honest, linking = submit("ada", "a"), submit("bo", "b")
    honest.with_name(honest.name.replace("ada", "cy")).symlink_to(honest)
    with open_entries(linking) as entries:
        (linking / "hw1.ipynb").unlink()
        (linking / "hw1.ipynb").symlink_to(solution)
        with pytest.raises(ArchiveError, match="replaced"):
            entries[0].read()
    assert len(desk.collect().left_out) == 2
    assert desk.submitted() == {"ada/hw1.ipynb": "a"}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_a_folder_in_another_accounts_name_is_not_filed(desk, submit):
    student, other = [account for account in pwd.getpwall() if account.pw_uid][:2]
    for folder, owner in ((submit(student.pw_name, "own"), student), (submit(student.pw_name, "planted"), other)):
        for path in (folder, *folder.iterdir()):
            os.chown(path, owner.pw_uid, -1)
    (line,) = desk.collect().left_out
    assert f"belongs to {other.pw_name}" in line
    assert desk.submitted() == {f"{student.pw_name}/hw1.ipynb": "own"}


def test_without_an_exchange_the_message_names_both_remedies(desk):
    with pytest.raises(UserError, match=r"Name a download .*nbgrader_config\.py"):
        desk.collect()
