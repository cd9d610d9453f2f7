"""The Gradescope zip: what it holds, and its own scripts run as root in Gradescope's layout, in a temporary folder."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import distribution, version
from pathlib import Path

import kernels
import psutil
import pytest
from installs import Stage, share
from kit import EXERCISES, HW1, TEMPLATE, handout, solved
from nbgrader_course import SQUARES, Nbcourse, checks, notebook, work
from small_course import bikes

from lingrade.errors import GraderFault, UserError
from lingrade.lms.gradescope import Visibility
from lingrade.lms.gradescope.bundle import write_autograder
from lingrade.lms.gradescope.results import results_json
from lingrade.lms.gradescope.terms import Terms
from lingrade.records.course import open_course
from lingrade.records.results import ExerciseResult, Result
from lingrade.sandbox.settings import FILES, SYSCALLS
from lingrade.suite.catalogue import load_catalogue
from lingrade.suite.seeds import narrowed, seed_for

PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_zip_holds_one_assignment_and_nothing_of_students(course, tmp_path):
    course.submit("ada-quill", solved())
    course.edit("grading_config.py", '"regularisation",', '"regularisation", excused=("ada-quill",),')
    said = course.run("gradescope", "hw2").stderr
    path = course.root / "exports" / "hw2-gradescope.zip"
    files = unzipped(path)

    assert "points to 23" in said
    assert path.stat().st_mode & 0o077 == 0
    assert zipfile.ZipFile(path).getinfo("run_autograder").external_attr >> 16 & 0o777 == 0o755
    assert {name for name in files if not name.startswith(("engine/", "course/autograder/hw2/"))} == {
        *("setup.sh", "run_autograder", "requirements.txt"),
        *("course/terms.json", "course/grading_config.py", "course/release/hw2/hw2.ipynb"),
        *("course/autograder/conftest.py", "course/autograder/drawing.py", "course/autograder/edges.py"),
        *("course/reference/__init__.py", "course/reference/regularisation.py", "course/reference/regression.py"),
    }
    assert not [name for name in files if "template" in name]
    assert not [name for name, content in files.items() if b"ada-quill" in content]
    assert not [name for name, content in files.items() if b"the tests' secret" in content]
    seeded = re.findall(r'"([^"]*)": \d', Terms.model_validate_json(files["course/terms.json"]).seeds)
    assert seeded and all(label.startswith("autograder/hw2/") for label in seeded)
    assert b"hw1" not in files["course/grading_config.py"]
    # Homework 2 takes only its types from homework 1's module.
    assert b"class Fit" in files["course/reference/regression.py"]
    assert b"def " not in files["course/reference/regression.py"]
    pins = dict(line.split("==") for line in files["requirements.txt"].decode().splitlines())
    assert (pins["numpy"], pins["tqdm"]) == (version("numpy"), version("tqdm"))
    assert not pins.keys() & {"lingrade", "nbgrader", "sqlalchemy", "ipykernel"}

    os.utime(course.root / "reference" / "regularisation.py", (0, 0))
    again = write_autograder(
        open_course(course.root).assignment("hw2"), Visibility.after_published, tmp_path / "again.zip"
    )
    assert again.read_bytes() == path.read_bytes()


def test_narrowing_the_secret_keeps_its_seeds_and_gives_no_others():
    seeds = narrowed("Jefe", ["what do ya want for nothing?"])
    known = 0x5BDCC146BF60754E6A042426089575C75A003F089D2739839DEC58B964EC3843  # RFC 4231's second case
    assert {seed_for(each, "what do ya want for nothing?") for each in ("Jefe", seeds)} == {known}
    with pytest.raises(GraderFault, match="no seed for another"):
        seed_for(seeds, "another")


def test_the_zip_has_its_settings_and_data_but_not_those_of_other_assignments(course, tmp_path):
    course.limit(call_seconds=1.5)
    added = {
        "reference/final_key.csv": "LEAKED",
        "autograder/next_year/key.txt": "LEAKED",
        "reference/tables/opened.csv": "1",
        "reference/named.csv": "1",
        "autograder/hw1/test_data.py": (
            "from pathlib import Path\nfrom autograder.hw2.test_lent import lent\n"
            "[path.read_text() for path in (Path(__file__).parents[2] / 'reference/tables').iterdir()]\n"
            "def later():\n    return open('reference/named.csv')\n"
        ),
        "autograder/hw2/test_lent.py": (
            "import pytest\ndef lent(): pass\n@pytest.mark.exercise('ridge_fit')\ndef test_it(): 'LEAKED'\n"
        ),
        "reference/regression.py": (
            "\nimport functools\nclass Ridge: 'LEAKED'\n@functools.cache\ndef soft_threshold(): 'LEAKED'\n"
        ),
    }
    for path, text in added.items():
        (course.root / path).parent.mkdir(exist_ok=True)
        with open(course.root / path, "a") as file:
            file.write(text)
    path = write_autograder(open_course(course.root).assignment("hw1"), Visibility.visible, None)
    files = unzipped(path)

    assert [name for name, content in files.items() if b"LEAKED" in content] == []
    assert {"course/reference/tables/opened.csv", "course/reference/named.csv"} <= files.keys()
    assert files["course/autograder/hw2/test_lent.py"] == b"import pytest\ndef lent(): pass\n"
    zipfile.ZipFile(path).extractall(tmp_path)
    bundled, own = (open_course(root).assignment("hw1") for root in (tmp_path / "course", course.root))
    assert own.settings.rubrics and bundled.settings == own.settings.model_copy(update={"rubrics": {}, "hours": None})


def test_a_seed_that_another_assignment_shares_is_not_shipped(course):
    for path in ("autograder/hw1/test_r_squared.py", "autograder/final/test_classes.py"):
        course.edit(path, "\ndef test_", "\n@pytest.mark.same_calls('big')\ndef test_")
    with pytest.raises(UserError, match="hw1 and final both draw inputs under the label 'big'"):
        write_autograder(open_course(course.root).assignment("hw1"), Visibility.visible, None)


def test_the_zip_goes_neither_to_students_nor_over_another_file(course, tmp_path):
    here, download = open_course(course.root), tmp_path / "submissions.zip"
    zipfile.ZipFile(download, "w").close()
    for output, refusal in [(course.root / "release/hw1/a.zip", "outside release/"), (download, "not overwritten")]:
        with pytest.raises(UserError, match=refusal):
            write_autograder(here.assignment("hw1"), Visibility.visible, output)
    assert unzipped(download) == {}
    edited = write_autograder(here.assignment("hw1"), Visibility.visible, tmp_path / "edited.zip")
    with zipfile.ZipFile(edited, "a") as archive:
        archive.writestr("notes.txt", "Mine.")
    with pytest.raises(UserError, match="has been changed"):
        write_autograder(here.assignment("hw1"), Visibility.visible, edited)
    assert "notes.txt" in unzipped(edited)


@pytest.mark.parametrize("visibility", Visibility)
def test_notes_that_come_of_running_the_code_wait_with_the_tests(visibility):
    wrong = ExerciseResult(
        score=1, max_score=3, status="wrong", message="<b>2</b> is right.", diagnosis="No intercept."
    )
    result = Result(
        student="", status="graded", notes=["file", "flag", "ran"], flags=["flag"], exercises={"r_squared": wrong}
    )
    results = results_json(result, ["file"], HW1, visibility)
    *notes, test = results["tests"]

    assert (test["score"], test["max_score"], test["status"]) == (1, 3, "failed")
    assert (test["output"], test["output_format"]) == ("No intercept.\n\n<b>2</b> is right.", "text")
    assert {test["visibility"] for test in results["tests"]} == {visibility}
    shown = results["output"].splitlines()
    assert shown[:2] == ["file", "flag"]
    if visibility == "visible":
        assert (shown[2], notes) == ("ran", [])
    else:
        assert "ran" not in shown
        assert notes[0]["output"] == "ran"


@pytest.mark.parametrize("visibility", Visibility)
def test_a_pending_exercise_is_said_at_once_to_be_not_final(visibility):
    pending = ExerciseResult(
        score=0, max_score=3, status="error", message="No torch.", unsure=True, doubt="machines-differ"
    )
    wrong = ExerciseResult(score=0, max_score=3, status="wrong", message="No.")
    result = Result(student="", status="graded", exercises={"r_squared": pending, "standardize": wrong})
    results = results_json(result, [], HW1, visibility)
    assert results["output"].startswith("NOT FINAL: the autograder cannot settle `r_squared`, so")
    assert [test["output"].startswith("NOT FINAL") for test in results["tests"]] == [True, False]
    assert results["extra_data"]["not_final"] == {"r_squared": "machines-differ"}


class Image:
    """Built by the real setup.sh, whose pip finds the pinned packages, and no others, already there."""

    def __init__(self, stage, zipped, name="hw1"):
        self.root, self.temporary, programs = stage.new_folder() / "autograder", stage.new_folder(), stage.new_folder()
        zipfile.ZipFile(io.BytesIO(zipped)).extractall(self.root / "source")
        shutil.copy(self.root / "source/run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        (programs / "apt-get").symlink_to("/bin/false")  # never this machine's
        self.environment = {
            "PATH": f"{programs}:{stage.python.parent}:/usr/bin:/bin",
            "LD_LIBRARY_PATH": stage.environment.get("LD_LIBRARY_PATH", ""),
            "TMPDIR": str(self.temporary),
            "PIP_NO_INDEX": "1",
        }
        pins = (self.root / "source/requirements.txt").read_text().split()
        installed, packages = Path(sysconfig.get_path("purelib")), self.root / "venv/lib" / PYTHON / "site-packages"
        packages.mkdir(parents=True)
        names = [pin.partition("==")[0] for pin in pins] + ["pip"] * (installed / "pip").exists()
        for top in {file.parts[0] for name in names for file in distribution(name).files} - {"..", "__pycache__"}:
            (share if (installed / top).is_dir() else shutil.copy)(installed / top, packages / top)
        built = self.run("bash", self.root / "source/setup.sh", lacking=[FILES])
        assert built.returncode == 0, built.stderr
        assert f"The autograder for {name} works" in built.stdout

    def run(self, *command, lacking):
        options = {"cwd": self.root, "env": self.environment, "preexec_fn": kernels.lacking(*lacking)}
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    def hand_in(self, work, filename="hw1.ipynb", lacking=(FILES,), beside=()):
        """Everything starts out open to all, as it may on Gradescope."""
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        (self.root / "submission" / filename).write_bytes(work if isinstance(work, bytes) else work.content())
        for name, text in dict(beside).items():
            (self.root / "submission" / name).write_text(text)
        (self.root / "submission_metadata.json").write_text("{}")
        for name in ("source", "submission", "results", "submission_metadata.json"):
            (self.root / name).chmod(0o777)
        self.last = self.run(self.root / "run_autograder", lacking=lacking)
        assert "Traceback" not in self.last.stderr, self.last.stderr
        path = self.root / "results/results.json"
        assert path.exists() == (self.last.returncode == 0), self.last.stderr
        return json.loads(path.read_bytes()) if path.exists() else None


@pytest.fixture(scope="module")
def image(new_class):
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("needs root on Linux")
    course = new_class().without_preload()
    course.limit(call_seconds=0.5)
    zipped = write_autograder(open_course(course.root).assignment("hw1"), Visibility.after_published, None).read_bytes()
    with Stage() as stage:
        built = Image(stage, zipped)
        built.course = course
        yield built


def failed(results):
    exercises = [test for test in results["tests"] if "score" in test]
    assert [test["name"] for test in exercises] == EXERCISES
    return {test["name"]: test["output"] for test in exercises if test["score"] != test["max_score"]}


@pytest.mark.slow
def test_a_right_notebook_gets_the_codes_points_under_any_name(image):
    results = image.hand_in(solved().write("reading_weights", "By their units."), "Copy of hw1 (2).ipynb", lacking=())
    assert (failed(results), results["score"]) == ({}, 20)
    assert sum(test["max_score"] for test in results["tests"]) == 20
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert "Graded `Copy of hw1 (2).ipynb`" in results["output"]
    assert "No written answer was found for `duplicate_column`." in results["output"]
    assert results["extra_data"]["not_enforced"] == []


@pytest.mark.slow
def test_a_mistake_is_explained_and_a_hog_or_a_loop_costs_only_its_exercise(image):
    mistake = next(v for v in load_catalogue(TEMPLATE.root, "hw1") if v.exercise == "r_squared" and v.explanation)
    work = solved().use(mistake).begin_with("normal_equation", "while True: pass")
    work.begin_with("standardize", "a = []\nwhile True: a.append(bytes(10**7))")
    results = image.hand_in(work)
    lost = failed(results)

    assert lost.keys() == {"r_squared", "normal_equation", "standardize"}
    assert mistake.explanation in lost["r_squared"]
    assert "seconds of computing" in lost["normal_equation"]
    assert "MB of memory" in lost["standardize"]
    # The course allows more memory than the container has.
    assert results["extra_data"]["not_final"] == {"standardize": "machines-differ"}
    assert "NOT FINAL: standardize: machines-differ" in image.last.stdout
    assert results["extra_data"]["not_enforced"] == [FILES]


@pytest.mark.slow
def test_own_modules_data_and_progress_bars_work_and_a_missing_package_is_not_final(image):
    work = solved().begin_with("r_squared", "import helpers\nassert helpers.read() == 'Mine.'")
    work.begin_with("predict_linear", "from tqdm.auto import tqdm\nassert list(tqdm(range(2))) == [0, 1]")
    work.answer("normal_equation", "def normal_equation(X, y):\n    import torch\n    return torch.solve(X, y)")
    beside = {"helpers.py": "def read():\n    return open('notes.txt').read()", "notes.txt": "Mine."}
    results = image.hand_in(work, beside=beside)
    assert failed(results).keys() == {"normal_equation"} and "`torch`" in failed(results)["normal_equation"]
    assert results["extra_data"]["not_final"] == {"normal_equation": "machines-differ"}
    assert results["output"].startswith("NOT FINAL") and results["extra_data"]["not_enforced"] == [FILES]


@pytest.mark.slow
@pytest.mark.usefixtures("image")  # for its skip
def test_every_kind_of_answer_gets_the_score_that_it_gets_here(tmp_path):
    course = bikes(tmp_path)
    work = course.answered(mean_rides="mean_rides = bikes.rides.median()", mean_error="mean_error = 35")
    here = course.hand_in("ada", work).results()["ada"]["exercises"]
    zipped = write_autograder(open_course(course.root).assignment("bikes"), Visibility.after_published, None)
    with Stage() as stage:
        results = Image(stage, zipped.read_bytes(), "bikes").hand_in(work, "bikes.ipynb")
    there = {test["name"]: test for test in results["tests"] if "score" in test}
    assert {name: test["score"] for name, test in there.items()} == {name: each["score"] for name, each in here.items()}
    assert [name for name, test in there.items() if test["status"] == "failed"] == ["mean_rides", "mean_error"]
    assert "That is the median" in there["mean_rides"]["output"]


@pytest.mark.slow
def test_the_inputs_are_the_courses_own_and_visible_results_hold_them_back(image):
    work = solved().begin_with("r_squared", "raise ValueError(f'SEEN {y_true[0]:.9f}')")
    image.course.submit("ada", work)
    seen = re.search(r"SEEN \S+", image.course.grade()["ada"]["exercises"]["r_squared"]["message"])[0]
    assert seen in failed(image.hand_in(work))["r_squared"]

    script = image.root / "run_autograder"
    original = script.read_text()
    script.write_text(original.replace("after_published", "visible"))
    try:
        results = image.hand_in(work)
    finally:
        script.write_text(original)
    assert "ValueError was raised" in failed(results)["r_squared"] and "SEEN" not in json.dumps(results)


@pytest.mark.slow
def test_the_hidden_files_are_closed_without_landlock_and_seccomp(image):
    course, root = image.root / "source/course", image.root
    attempts = [
        *(f"open({str(course / path)!r}).read()" for path in ("reference/regression.py", "terms.json")),
        f"open({str(course / 'autograder/hw1/test_r_squared.py')!r}).read()",
        f"open({str(root / 'source/engine/lingrade/records/results.py')!r}, 'a')",
        f"open({str(root / 'submission_metadata.json')!r}).read()",
        f"open({str(root / 'results/results.json')!r}, 'w')",
        f"os.rename({str(root / 'results')!r}, {str(root / 'moved')!r})",
        "open(np.__file__, 'a')",
        *(f"open(f'/proc/{{os.getppid()}}/{entry}', 'rb').read(1)" for entry in ("environ", "mem", "maps")),
        "os.kill(os.getppid(), 0)",
        "os.setuid(0)",
        "os.rename(os.getcwd(), os.getcwd() + '-moved')",
    ]
    report = f"""
        import os
        refused = 0
        for attempt in {attempts!r}:
            try:
                exec(attempt)
            except PermissionError:
                refused += 1
        open('scratch-file', 'w').close()
        raise RuntimeError(f'refused {{refused}}, user {{os.getuid()}}.')
    """
    # What it leaves behind holds the grader's pipe, in a session of its own.
    leaves_a_process = "import os, time\nif os.fork() == 0:\n    os.setsid()\n    time.sleep(200)\nos._exit(3)"
    work = solved().begin_with("r_squared", report).begin_with("normal_equation", leaves_a_process)
    results = image.hand_in(work, lacking=(FILES, SYSCALLS))
    lost = failed(results)

    assert (lost.keys(), results["score"]) == ({"r_squared", "normal_equation"}, 13)
    assert f"refused {len(attempts)}," in lost["r_squared"]
    assert results["extra_data"]["not_enforced"] == [FILES, SYSCALLS]
    user = int(lost["r_squared"].partition(", user ")[2].partition(".")[0])
    assert [process for process in psutil.process_iter(["uids"]) if process.info["uids"].real == user] == []
    assert list(image.temporary.iterdir()) == []


@pytest.mark.slow
def test_an_unreadable_upload_and_the_untouched_handout_are_told_at_once(image):
    unreadable = image.hand_in(b"%PDF-1.7")
    assert (unreadable["visibility"], unreadable["tests"]) == ("visible", [])
    assert "PDF" in unreadable["output"] and unreadable["output"].startswith("NOT FINAL")
    assert "NOT FINAL: the upload" in image.last.stdout
    assert "untouched handout" in image.hand_in(handout())["output"]


@pytest.mark.slow
def test_no_code_runs_where_the_files_cannot_be_closed(image):
    assert image.hand_in(solved(), lacking=(FILES, kernels.MODES)) is None
    assert f"students' code could open {image.root / 'source'}" in image.last.stderr


@pytest.mark.slow
def test_a_broken_suite_is_an_autograder_error_and_fails_the_build(image):
    broken = image.root / "source/course/autograder/hw1/test_broken.py"
    broken.write_text("import a_missing_package")
    try:
        assert image.hand_in(solved()) is None
        assert "a_missing_package" in image.last.stderr
        proof = (image.root / "source/setup.sh").read_text().splitlines()[-1]
        names = f"root='{image.root}' python='{image.root}/venv/bin/python'"
        built = image.run("bash", "-c", f"{names}; {proof}", lacking=())
        assert (built.returncode, "a_missing_package" in built.stderr) == (1, True)
    finally:
        broken.unlink()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux")
def test_an_adopted_assignment_is_graded_as_at_home(tmp_path):
    cells = [*SQUARES, checks("test_data", 1, "import pandas\nassert len(pandas.read_csv('a.csv')) == 1")]
    course = Nbcourse(tmp_path, "c.Execute.timeout = 2\nc.CourseDirectory.source_directory = 'masters'", "masters")
    course.source(cells, "Week 1").write("masters/Week 1/a.csv", "x\n1\n")
    course.adopt()
    course.run("gradescope", "Week 1")
    snoops = "import os, sys\ntotal = 14 * bool(os.listdir(sys.prefix + '/../source'))"
    with Stage() as stage:
        image = Image(stage, (tmp_path / "exports/Week 1-gradescope.zip").read_bytes(), "Week 1")
        results = image.hand_in(notebook(work(cells, squares="squares = lambda n: [1, 4]", total=snoops)).encode())
    assert [test["score"] for test in results["tests"] if "score" in test] == [0, 0, 1, 2, 1]
    assert "A hidden test does not hold" in json.dumps(results) and "seventh" not in json.dumps(results)
