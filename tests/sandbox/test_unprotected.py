"""Where the course's files cannot be protected, students' code runs only by choice."""

import subprocess
import sys

import pytest
from kernels import lacking
from kit import Class, lost, solved

from lingrade.errors import UserError
from lingrade.sandbox import gaps
from lingrade.sandbox.settings import FILES, SYSCALLS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp, to stand for other kernels")

# As results hold them. They must be understood for ever.
STORED_FILES = "reading and writing files outside the scratch folder"
STORED_SYSCALLS = "network access, new processes, signals and changes to files' metadata"
TRUSTING = "from lingrade.cli import main; from lingrade.grading import pool\nwith pool.only_own_code(): main()"


def results_of(course):
    return {path: path.read_bytes() for path in (course.root / ".lingrade/results").rglob("*.json")}


def meddler(file):
    """Changes the file's permissions, which Landlock does not govern."""
    file.write_text("")
    file.chmod(0o600)
    return solved().add_cell(f"import os\nos.chmod({str(file)!r}, 0o666)")


def was_changed(file):
    return file.stat().st_mode & 0o777 != 0o600


@pytest.mark.parametrize(
    ("gap", "remedy"), [(FILES, "Landlock"), pytest.param(SYSCALLS, "libseccomp2", marks=pytest.mark.slow)]
)
def test_auto_refuses_before_any_code_runs_and_keeps_the_results(course, tmp_path, gap, remedy):
    course.submit("a", solved())
    course.grade()
    before = results_of(course)
    course.submit("a", meddler(tmp_path / "file"))
    course.submit("b", meddler(tmp_path / "file"))

    refusal = course.run("grade", "hw1", code=1, preexec_fn=lacking(gap)).stderr
    for words in ("Refusing to grade", gap, remedy, "--scheduler", "Gradescope", 'sandbox="portable"'):
        assert words in " ".join(refusal.split())
    assert not was_changed(tmp_path / "file")
    assert before and results_of(course) == before

    course.edit("grading_config.py", 'sandbox="auto"', 'sandbox="portable"')
    assert lost(course.grade(preexec_fn=lacking(gap))["b"]) == {}
    assert was_changed(tmp_path / "file")


@pytest.mark.slow
def test_what_was_graded_unconfined_is_graded_again_once_the_sandbox_is_there(course, command, tmp_path):
    (file := tmp_path / "outside").write_text("0")
    course.submit("a", solved().begin_with("predict_linear", f"b = b + float(open({str(file)!r}).read())"))
    # As lingrade did before it refused.
    trusting = Class(course.root, preexec_fn=lacking(FILES))
    trusting.command = [sys.executable, "-c", TRUSTING]
    assert lost(trusting.grade()["a"]) == {}
    said = " ".join(command(course, "status", "hw1").out.split())
    assert "what was graded unconfined (a): lingrade grade hw1" in said

    result = course.grade()["a"]
    assert (result["not_enforced"], list(lost(result))) == ([], ["predict_linear"])
    assert "unconfined" not in command(course, "status", "hw1").out


@pytest.mark.slow
def test_landlock_alone_does_not_protect_the_files(course, tmp_path):
    course.submit("a", meddler(tmp_path / "file"))
    course.command = [sys.executable, "-c", TRUSTING]
    assert course.grade(preexec_fn=lacking(SYSCALLS))["a"]["not_enforced"] == [SYSCALLS]
    assert was_changed(tmp_path / "file")


def test_a_run_with_no_code_to_run_is_not_refused(course):
    course.submit("a", solved())
    course.grade()
    course.submit("b", b"not a notebook")
    results = course.grade(preexec_fn=lacking(FILES))
    assert (lost(results["a"]), results["a"]["not_enforced"]) == ({}, [])
    assert results["b"]["status"] == "unreadable"


def test_strict_refuses_too(course):
    course.submit("a", solved())
    course.edit("grading_config.py", 'sandbox="auto"', 'sandbox="strict"')
    refusal = " ".join(course.run("grade", "hw1", code=1, preexec_fn=lacking(FILES)).stderr.split())
    assert 'says sandbox="strict"' in refusal and FILES in refusal
    assert not results_of(course)


@pytest.mark.slow
def test_an_author_can_check_the_course_anywhere(course):
    quick = ("--exercise", "predict_linear", "--seeds", 0, "--no-mutants")
    done = course.run("check", "hw1", *quick, preexec_fn=lacking(FILES, SYSCALLS))
    assert "known mistakes" in done.stdout + done.stderr


@pytest.mark.slow
def test_the_demo_runs_anywhere_but_its_folder_takes_no_real_work_there(tmp_path):
    user = Class(tmp_path, preexec_fn=lacking(FILES, SYSCALLS))
    small = "from lingrade.authoring import demo; demo._SIZE = 4\n"
    user.command = [sys.executable, "-c", small + "from lingrade.cli import main; main()"]
    user.run("demo", "demo")
    assert len(list(tmp_path.glob("demo/feedback/made-up-*/hw1/hw1.html"))) == 4
    assert "4 unchanged" in user.run("demo", "demo").stderr

    Class(tmp_path / "demo").submit("made-up-1-right", meddler(tmp_path / "file"))
    for command in (["demo", "demo"], ["grade", "hw1", "--course", "demo"]):
        assert "Refusing to grade" in user.run(*command, code=1).stderr
    assert not was_changed(tmp_path / "file")


@pytest.mark.parametrize(("system", "way_on"), [("win32", "WSL2"), ("darwin", "on Linux")])
def test_the_refusal_names_the_way_on_for_each_system(monkeypatch, system, way_on):
    with monkeypatch.context() as patch, pytest.raises(UserError, match=way_on):
        patch.setattr(sys, "platform", system)
        gaps.require_protection([FILES, SYSCALLS], "auto", files_are_safe=False)


@pytest.mark.parametrize("here", [(), (FILES,), (SYSCALLS,)])
def test_an_unconfined_result_could_be_safer_only_where_the_files_are_protected(here):
    cases = [([], "auto"), ([STORED_FILES, STORED_SYSCALLS], "portable")]
    cases += [([STORED_FILES, STORED_SYSCALLS], "auto"), ([STORED_FILES], "strict"), ([STORED_SYSCALLS], "auto")]
    code = (
        "import sys; from lingrade.sandbox.gaps import could_be_safer\n"
        f"print([could_be_safer(*case) for case in {cases}], 'numpy' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", code], text=True, preexec_fn=lacking(*here))
    assert said.strip() == f"{[False, False, *[not here] * 3]} False"
