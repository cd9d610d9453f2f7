"""Grading on a real dask scheduler and workers, which are started here on the loopback address."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import distributed
import psutil
import pytest
from kernels import lacking
from kit import ENVIRONMENT, HW1, ROOT, Class, handout, lost, solved, was_kept_from_a_file
from nbgrader_course import SQUARES, tried, work
from quiz import sit, write_quiz
from small_course import bikes, scores_lost

from lingrade.errors import UserError
from lingrade.grading.cluster import dispatch
from lingrade.grading.cluster.host import CourseCopy
from lingrade.grading.cluster.link import require_private
from lingrade.grading.job import Job, Setup
from lingrade.grading.run import grade
from lingrade.notebooks.master import read_handout
from lingrade.records.course import open_course
from lingrade.records.freshness import GradedFrom
from lingrade.records.roster import Student, save_roster
from lingrade.records.secret import read_secret
from lingrade.records.submitted.folders import read_submission
from lingrade.records.suite_files import with_imports
from lingrade.sandbox.settings import FILES, SYSCALLS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def stored(results):
    return [line for result in results for line in result.model_dump_json(indent=1).splitlines()]


class Cluster:
    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        file = folder / "scheduler.json"
        self.start("scheduler", "--port=0", f"--scheduler-file={file}")
        self.address = json.loads(until(lambda: file.exists() and file.read_text()))["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def start(self, role, *options, preexec_fn=None, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, "--host=127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        environment = {**ENVIRONMENT, "TMPDIR": str(self.temporary), **environment}
        # In a course, whose reference must not stand in for the one that is sent.
        self.started.append(
            subprocess.Popen(command, cwd=ROOT, env=environment, start_new_session=True, preexec_fn=preexec_fn)
        )

    def add_worker(self, *options, **environment):
        before = self.client.nthreads().keys()
        self.start("worker", self.address, *options, **environment)
        return until(lambda: self.client.nthreads().keys() - before).pop()

    def suites(self):
        return list(self.temporary.glob("lingrade-suite-*"))

    def hosts(self):
        found = []
        for process in psutil.process_iter(["cmdline"]):
            if any(part.startswith(f"{self.temporary}/lingrade-suite-") for part in process.info["cmdline"] or ()):
                found.append(process)
        return found

    def is_clear(self):
        return not self.hosts() and not list(self.temporary.glob("lingrade-*"))

    def close(self):
        self.client.close()
        for process in self.started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("quiz"))
    write_quiz(course.root)
    save_roster(open_course(course.root), [Student(id="ada")])
    course.run("build", "quiz")
    sit(course, "ada", {"q3": "0"})
    return open_course(course.root)


@pytest.fixture(scope="module")
def unfit(cluster):
    """A worker whose lingrade differs by one line."""
    package = shutil.copytree(ROOT / "src/lingrade", cluster.folder / "other/lingrade")
    with open(package / "errors.py", "a") as source:
        source.write("# another release\n")
    return cluster.add_worker("--nthreads=1", "--no-nanny", PYTHONPATH=str(package.parent))


@pytest.fixture(scope="module")
def fit(cluster):
    """Daemonic under a nanny, as by default, which starts it again when it is killed."""
    cluster.add_worker("--nthreads=2")


@pytest.mark.slow
def test_no_workers(cluster, quiz, monkeypatch):
    monkeypatch.setattr(dispatch, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(dispatch.Link, "workers", lambda self: {})  # whichever tests ran before
    with pytest.raises(UserError, match=r"no worker that can grade\. Start one"):
        grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address)


@pytest.mark.slow
def test_a_mismatched_worker_gets_nothing(cluster, unfit, quiz, monkeypatch):
    monkeypatch.setattr(dispatch.Link, "workers", lambda self: {unfit: 1})
    with pytest.raises(UserError, match=f"{unfit} was refused. It has lingrade with the source digest"):
        grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address)
    calls = cluster.client.run(lambda dask_worker: [entry[0] for entry in dask_worker.state.log], workers=[unfit])
    assert {key.split("-")[1] for key in calls[unfit] if key.startswith("lingrade-")} == {"engine"}


@pytest.mark.slow
def test_an_exam_is_graded_as_here_by_the_workers_that_fit(cluster, unfit, fit, quiz, monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if not (Path(entry) / "reference").exists()])
    there = grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address)
    assert stored(there.results) == stored(grade(quiz.assignment("quiz"), preview=True).results)
    assert [each.score for each in there.results[0].exercises.values()] == [4, 3, 0, 1, 2]
    assert [unfit in warning for warning in there.warnings] == [True]
    until(cluster.is_clear)


@pytest.mark.slow
def test_an_adopted_assignment_is_graded_as_here(cluster, fit, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if not (Path(entry) / "reference").exists()])
    students = {"ada": work(SQUARES), "bo": work(SQUARES, total="total = 0")}
    ps1 = open_course(tried(tmp_path, SQUARES, students).root).assignment("ps1")
    there = grade(ps1, force=True, preview=True, scheduler=cluster.address)
    assert stored(there.results) == stored(grade(ps1, preview=True).results)
    assert [result.score for result in there.results] == [6, 5]


@pytest.mark.slow
def test_every_kind_of_answer_gets_the_result_that_it_gets_here(cluster, fit, tmp_path):
    course = bikes(tmp_path)
    course.hand_in("ada", course.answered(mean_rides="mean_rides = bikes.rides.median()"))
    assignment = open_course(course.root).assignment("bikes")
    there = grade(assignment, preview=True, scheduler=cluster.address).results
    assert scores_lost(there[0].model_dump()) == {"mean_rides": 0}
    assert stored(there) == stored(grade(assignment, preview=True).results)
    until(cluster.is_clear)


@pytest.mark.slow
def test_results_equal_the_local_ones_when_a_worker_is_killed(cluster, fit, course):
    course.submit("a-right", solved())
    course.submit("b-wrong", solved().begin_with("r_squared", "return 0.5"))
    course.submit("c-blank", handout())
    course.submit("d-right", solved().answer("predict_linear", "from mine import *"))
    course.submit("d-right", f"import numpy as np\n{solved().code('predict_linear')}".encode(), "mine.py")
    opened, killed = open_course(course.root), []

    def kill_once(done, total):
        if done == 1:  # with four to grade and two threads, another is under way or is handed out next
            killed.append(cluster.hosts()[0].parent())
            killed[0].kill()

    there = grade(opened.assignment("hw1"), on_progress=kill_once, preview=True, scheduler=cluster.address).results
    assert killed and {result.status for result in there} == {"graded"}
    assert there[3].score == there[0].score
    assert stored(there) == stored(grade(opened.assignment("hw1"), workers=1, preview=True).results)
    until(cluster.is_clear)


@pytest.mark.slow
def test_a_notebook_cannot_read_what_was_shipped(cluster, fit, course):
    opened = open_course(course.root)
    setup = Setup(opened.assignment("hw1"), read_secret(opened), read_handout(opened.assignment("hw1")))

    def job(student, code):
        folder = course.submit(student, solved().begin_with("r_squared", f"import os\n{code}")).parent
        return Job.of(read_submission(HW1, student, folder), GradedFrom())

    def jobs():
        yield job("honest", "")
        (suite,), (host,) = cluster.suites(), cluster.hosts()
        assert suite.stat().st_mode & 0o077 == 0
        assert {path.name for path in suite.iterdir()} == {"autograder", "reference"}
        yield job("list", f"os.listdir({str(suite)!r})")
        yield job("suite", f"open({str(suite / 'autograder/hw1/test_r_squared.py')!r})")
        yield job("reference", f"open({str(suite / 'reference/regression.py')!r})")
        yield job("secret", f"open('/proc/{host.pid}/mem', 'rb')")  # it is on no disk there

    honest, *spies = dispatch.run_on_cluster(cluster.address, print, setup, jobs(), 1)
    assert lost(honest.model_dump()) == {} and honest.not_enforced == []
    assert len(spies) == 4
    for spy in spies:
        assert was_kept_from_a_file(spy.model_dump())
    until(cluster.is_clear)


@pytest.mark.slow
def test_a_job_that_keeps_losing_its_worker_is_not_graded(cluster, fit, quiz, monkeypatch):
    give = dispatch._Cluster._give

    def kill_and_give(self, handle, task):
        if handle.job:
            for host in cluster.hosts():
                host.kill()
        give(self, handle, task)

    monkeypatch.setattr(dispatch._Cluster, "_give", kill_and_give)
    monkeypatch.setattr(dispatch, "_MOST_LOSSES", 2)
    (result,) = grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address).results
    assert (result.status, result.notes) == ("not_graded", ["2 of the cluster's workers died while grading this."])
    until(cluster.is_clear)


@pytest.mark.slow
def test_a_killed_command_leaves_nothing_on_the_workers(cluster, fit, quiz):
    with Class(quiz.root).start("grade", "quiz", "--force", "--scheduler", cluster.address) as command:
        until(cluster.hosts)
        command.kill()
    until(cluster.is_clear)


@pytest.mark.slow
def test_the_workers_machine_must_protect_the_files_and_this_one_need_not(cluster, fit, quiz, monkeypatch):
    command = ["grade", "quiz", "--preview", "--force", "--json", "--scheduler", cluster.address]
    (result,) = json.loads(Class(quiz.root).run(*command, preexec_fn=lacking(FILES, SYSCALLS)).stdout)
    assert (result["status"], result["not_enforced"]) == ("graded", [])

    exposed = cluster.add_worker("--nthreads=1", "--no-nanny", preexec_fn=lacking(FILES))
    monkeypatch.setattr(dispatch.Link, "workers", lambda self: {exposed: 1})
    with pytest.raises(UserError, match=f"{exposed} was refused.*Refusing to grade.*{FILES}"):
        grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address)
    cluster.client.retire_workers([exposed])
    until(cluster.is_clear)


@pytest.mark.slow
def test_a_worker_with_another_scikit_learn_is_refused(cluster, quiz, monkeypatch, tmp_path):
    (tmp_path / "scikit_learn-0.1.dist-info").mkdir()
    (tmp_path / "scikit_learn-0.1.dist-info/METADATA").write_text("Name: scikit-learn\nVersion: 0.1\n")
    other = cluster.add_worker("--nthreads=1", "--no-nanny", PYTHONPATH=f"{tmp_path}{os.pathsep}{ROOT / 'src'}")
    monkeypatch.setattr(dispatch.Link, "workers", lambda self: {other: 1})
    with pytest.raises(UserError, match=r"It has scikit-learn 0\.1, and this machine has"):
        grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address)
    cluster.client.retire_workers([other])


def test_only_tls_and_this_machine_are_private():
    """Nothing is connected to."""
    for address in ("tls://head.invalid:8786", "tcp://127.0.0.1:8786", "localhost:8786", "tcp://[::1]:8786"):
        require_private(address)
    for address in ("tcp://head.invalid:8786", "head.invalid:8786", "tcp://localhost.invalid:1", "0.0.0.0:1", "["):
        with pytest.raises(UserError, match="without TLS"):
            require_private(address)


@pytest.mark.slow
def test_a_scheduler_that_also_listens_to_the_network_is_sent_nothing(cluster, quiz, monkeypatch):
    monkeypatch.setattr(distributed.Client, "scheduler_info", lambda self: {"address": "tcp://head.invalid:8786"})
    monkeypatch.setattr(dispatch.Link, "call", lambda *_: pytest.fail("something was sent"))
    with pytest.raises(UserError, match="without TLS"):
        grade(quiz.assignment("quiz"), preview=True, scheduler=cluster.address)


def test_no_policy_is_shipped(course):
    opened = open_course(course.configure(excused='("zoe-excused",)').root)
    sent = pickle.dumps(CourseCopy.of(Setup(opened.assignment("hw1"), "", ())))
    assert b"r_squared" in sent and b"zoe-excused" not in sent
    assert b"PosixPath" not in sent.replace(b"PurePosixPath", b"")  # each system can make only its own kind


def test_dask_is_optional(quiz, monkeypatch):
    needed = with_imports(ROOT / "src", [ROOT / "src/lingrade/lms/gradescope/__main__.py"])
    assert {path.name for path in needed} & {"pool.py", "link.py"} == {"pool.py"}
    monkeypatch.setitem(sys.modules, "distributed", None)
    for module in ("dispatch", "link"):
        monkeypatch.delitem(sys.modules, f"lingrade.grading.cluster.{module}")
    with pytest.raises(UserError, match="`cluster` extra"):
        grade(quiz.assignment("quiz"), scheduler="tcp://127.0.0.1:0")
