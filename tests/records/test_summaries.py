"""A submission is read again exactly when something that it is read from has changed."""

import os
import time

import pytest
from kit import solved

from lingrade.grading.run import grade
from lingrade.records.course import locked, open_course
from lingrade.records.submitted import summaries


@pytest.fixture
def reads(course, monkeypatch, tmp_path):
    """The students whose folders are read from now on. Ann's and Bob's are graded."""
    monkeypatch.setattr(summaries.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(summaries, "SETTLED_SECONDS", -60)
    for student in ("ann", "bob"):
        course.submit(student, solved())
    course.grade()
    assert fresh(course) == 0
    students, read = [], summaries.read_submission
    monkeypatch.setattr(summaries, "read_submission", lambda *given: students.append(given[1]) or read(*given))
    return students


def fresh(course):
    opened = open_course(course.root)
    with locked(opened):
        return grade(opened.assignment("hw1")).fresh


def summary(course, student):
    hw1 = open_course(course.root).assignment("hw1")
    return summaries.Summaries(hw1).of(student, hw1.student_folder("submitted", student))


def test_what_has_not_changed_is_not_read(course, reads):
    assert fresh(course) == 0
    assert list(course.grades()) == ["ann", "bob"]
    assert reads == []


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(course, reads):
    path, before = course.root / "submitted/ann/hw1/hw1.ipynb", summary(course, "ann")
    status = path.stat()
    while path.stat().st_ctime_ns == status.st_ctime_ns:  # the disk's clock may be coarse
        path.write_bytes(path.read_bytes().replace(b"return 1 -", b"return 2 -"))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert summary(course, "ann").digests != before.digests
    assert reads == ["ann"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("submitted/bob/hw1/answers.pdf", ["bob"]),
        ("submitted/bob/hw1/.ipynb_checkpoints/notes.txt", ["bob"]),
        ("release/hw1/hw1.ipynb", ["ann", "bob"]),
    ],
)
def test_any_other_file_that_reading_depends_on_counts(course, reads, path, expected):
    (course.root / path).parent.mkdir(exist_ok=True)
    with open(course.root / path, "a") as file:
        file.write("\n")
    for student in ("ann", "bob"):
        summary(course, student)
    assert reads == expected


def test_a_file_that_was_only_just_written_is_not_trusted_to_stay(course, reads, monkeypatch):
    written = (course.root / "submitted/ann/hw1/hw1.ipynb").stat().st_ctime
    monkeypatch.setattr(summaries, "SETTLED_SECONDS", time.time() - written + 600)
    for _ in range(2):
        assert fresh(course) == 0
    assert reads == ["ann", "bob"] * 2


@pytest.mark.parametrize("content", [b"", b"\xff{", b'{"by_state": {"a": 1}}'])
def test_a_damaged_cache_costs_only_a_reading(course, reads, tmp_path, content):
    (path,) = (tmp_path / "cache").rglob("*.json")
    assert b"ann" not in path.read_bytes()
    path.write_bytes(content)
    for _ in range(2):
        assert fresh(course) == 0
    assert reads == ["ann", "bob"]


def test_a_handout_that_is_a_link_goes_by_its_target(course, reads, tmp_path):
    handout = course.root / "release/hw1/hw1.ipynb"
    handout.symlink_to(target := handout.rename(tmp_path / "hw1.ipynb"))
    assert fresh(course) == 0
    reads.clear()
    with open(target, "a") as file:
        file.write("\n")
    summary(course, "ann")
    assert reads == ["ann"]
