"""lingrade replaces and deletes only what it wrote and nobody has changed."""

import shutil

import openpyxl
import pytest
from kit import TEMPLATE, Class, set_aside
from quiz import write_quiz

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.records import own_files
from lingrade.records.course import open_course
from lingrade.records.own_files import OwnFiles
from lingrade.records.roster import Student, save_roster


@pytest.fixture
def bare(tmp_path):
    return Course(tmp_path / "course", TEMPLATE.config)


def write(course, name, content):
    with OwnFiles(course) as files:
        return files.write(course.root / name, content)


def test_its_own_file_is_replaced_in_silence_also_in_a_copy_of_the_course(bare, tmp_path, capsys):
    assert [write(bare, "reports/a.html", content) for content in (b"1", b"1", b"2")] == [True, False, True]
    copy = Course(shutil.copytree(bare.root, tmp_path / "copy"), bare.config)
    write(copy, "reports/a.html", b"3")
    assert (copy.root / "reports/a.html").read_bytes() == b"3"
    assert (set_aside(copy.root), capsys.readouterr().err) == ([], "")


def test_each_changed_file_is_set_aside_and_named(bare, capsys):
    for edit in (b"mine", b"mine too"):
        write(bare, "reports/a.html", b"1")
        (bare.root / "reports/a.html").write_bytes(edit)
    with OwnFiles(bare) as files:
        files.remove(bare.root / "reports/a.html")
    assert not (bare.root / "reports/a.html").exists()
    assert sorted(content for _, content in set_aside(bare.root)) == [b"mine", b"mine too"]
    assert capsys.readouterr().err.count("reports/a.html") == 2


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_a_kill_at_any_step_leaves_the_file_its_own(bare, monkeypatch, steps):
    write(bare, "a", b"1")
    allowed, real = [*range(steps)], own_files.write_if_changed

    def dying(*arguments):
        if allowed:
            allowed.pop()
            real(*arguments)
        if not allowed:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(own_files, "write_if_changed", dying)
        write(bare, "a", b"2")
    assert (bare.root / "a").read_bytes() == (b"2" if steps == 2 else b"1")
    write(bare, "a", b"3")
    assert set_aside(bare.root) == []


@pytest.mark.parametrize("damage", [lambda note: note.unlink(), lambda note: note.write_bytes(b"\xff\0")])
def test_without_the_notes_nothing_is_lost_and_an_unchanged_file_is_known_again(bare, damage):
    for name in "ab":
        write(bare, name, b"1")
    for note in (bare.root / ".lingrade/written").iterdir():
        damage(note)
    for name, content in [("a", b"1"), ("a", b"2"), ("b", b"2")]:
        write(bare, name, content)
    assert set_aside(bare.root) == [("b", b"1")]


def test_a_link_in_its_folder_is_never_followed_to_delete_or_replace(bare, tmp_path):
    (theirs := tmp_path / "theirs").write_bytes(b"1")
    bare.root.mkdir()
    (bare.root / "a").symlink_to(theirs)
    for content in (b"1", b"2"):
        write(bare, "a", content)
    assert (theirs.read_bytes(), (bare.root / "a").read_bytes()) == (b"1", b"2")


def test_among_a_persons_files_anothers_stays_where_it_is(bare, tmp_path):
    def export(content):
        with OwnFiles(bare) as files:
            files.write_named(path, content, resembles=lambda old: old.read_bytes().startswith(b"id,"))

    (path := tmp_path / "out.csv").write_bytes(b"mine")
    with pytest.raises(UserError, match="not an earlier export"):
        export(b"id,1")
    assert path.read_bytes() == b"mine"
    path.write_bytes(b"id,0")
    export(b"id,1")
    export(b"id,2")
    assert (path.read_bytes(), set_aside(bare.root)) == (b"id,2", [("out.csv", b"id,0")])
    path.write_bytes(b"id,2,mine")
    with pytest.raises(UserError, match="changed since"):
        export(b"id,3")
    assert path.read_bytes() == b"id,2,mine"


@pytest.mark.parametrize("options", [[], ["-o", "mine.csv"], ["-o", "mine.xlsx"]], ids=["grades.csv", "-o", "xlsx"])
def test_an_export_replaces_only_itself(course, command, monkeypatch, options):
    monkeypatch.chdir(course.root)
    (path := course.root / (options[-1] if options else "grades.csv")).write_bytes(b"student,quiz\nada,7\n")
    with pytest.raises(UserError, match="not an earlier export"):
        command(course, "export", *options)
    assert path.read_bytes() == b"student,quiz\nada,7\n"
    path.unlink()
    for student in "ab":
        course.submit(student, b"{}")
        assert "Moved" not in command(course, "export", *options).err

    earlier = path.read_bytes()
    shutil.rmtree(course.root / ".lingrade/written")  # as an earlier release leaves it
    course.submit("c", b"{}")
    assert "Moved" in command(course, "export", *options).err
    assert set_aside(course.root) == [(path.name, earlier)]

    path.write_bytes(edited := path.read_bytes() + b"my note")
    with pytest.raises(UserError, match="changed since"):
        command(course, "export", *options)
    assert path.read_bytes() == edited


def test_a_workbook_in_exports_that_someone_worked_in_is_set_aside(course, command):
    command(course, "export", "--format", "xlsx")
    (book := openpyxl.load_workbook(path := course.root / "exports/grades.xlsx")).active["Z1"] = "my note"
    book.save(path)
    edited = path.read_bytes()
    command(course, "export", "--format", "xlsx")
    assert set_aside(course.root) == [("exports/grades.xlsx", edited)]


def test_a_private_export_stays_private_and_none_goes_into_the_release(course, command):
    command(course, "export")
    (course.root / "grades.csv").chmod(0o600)
    command(course, "export", "hw2")
    assert (course.root / "grades.csv").stat().st_mode & 0o777 == 0o600
    with pytest.raises(UserError, match="would go to all students"):
        command(course, "export", "-o", course.root / "release/hw1/grades.csv")


def test_work_in_an_exams_folders_outlives_a_rebuild_and_no_old_paper_stays_on_the_site(tmp_path, command):
    write_quiz(tmp_path)
    course = Class(tmp_path)
    save_roster(open_course(tmp_path), [Student(id="ada"), Student(id="ben")])
    steps = [["build", "quiz", "--redraw"], ["build", "quiz", "--practice", 1], ["deliver", "quiz"]]
    for step in steps:
        command(course, *step)
    site = tmp_path / "exports/quiz-site"
    served = sorted(site.glob("*/quiz.ipynb"))
    edited = ["exports/quiz-links.csv", "keys/ada/quiz/quiz-key.ipynb", "papers/ada/quiz/quiz.ipynb"]
    edited += ["practice/paper-1/quiz/quiz.html", served[0].relative_to(tmp_path).as_posix()]
    kept = [site / "index.html", served[0].with_name("formulas.pdf"), tmp_path / "papers/ada/quiz/scan.pdf"]
    for path in [*kept, *(tmp_path / name for name in edited)]:
        path.write_bytes(b"mine")
    course.edit("source/quiz/quiz.ipynb", "Work alone.", "Work in pairs.")
    for step in steps:
        command(course, *step)
    assert sorted(set_aside(tmp_path)) == [(name, b"mine") for name in sorted(edited)]
    assert all(path.read_bytes() == b"mine" for path in kept)
    assert [b"in pairs" in path.read_bytes() for path in site.glob("*/quiz.ipynb")] == [True, True]
    assert not served[1].parent.exists()
