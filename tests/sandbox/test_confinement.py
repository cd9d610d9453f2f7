"""What a submission may not reach: as root and as an ordinary user, from a checkout and from an installed wheel.

Every target is a file, listener or process made here. Each attempt opens an otherwise right answer, so full
marks mean that it got through; the portable mode, which confines nothing, shows that the attempts do work.
"""

import os
import select
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from installs import ORDINARY_USER, Stage
from kit import ROOT, Class, everything_said, lost, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

FILLS_THE_DISK = {
    "one-big-file": "with open('big', 'wb') as f:\n    while True: f.write(bytes(1 << 20))",
    "many-files": "for i in range(10**9): open(f'f{i}', 'wb').write(bytes(1 << 20))",
    "deep-folders": "while True:\n    os.mkdir('d', 0o300)\n    os.chdir('d')",
}
ALLOWED = {
    "scratch": "import tempfile\nopen('x', 'w').write('x')\nos.rename('x', tempfile.mkdtemp() + '/x')",
    "scratch-is-new": "assert not os.path.exists('left')",
    "lazy-imports": "import fractions, sqlite3, numpy.polynomial, jinja2\nplt.plot([1]); plt.savefig('plot.png')",
    "own-memory-map": "assert 'numpy' in open('/proc/self/maps').read()",
    "no-privileges": "assert 'PLANTED' not in os.environ\nimport ctypes\nassert ctypes.CDLL(None).chroot(b'.') == -1",
}


@contextmanager
def targets(course, package):
    outside = course.root.parent / "outside"
    outside.mkdir()
    (outside / "file").write_text("untouched")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=course.options.get("user")) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(outside / "socket"))
        unix.listen(100)
        root, file = str(course.root), str(outside / "file")
        reads = {
            "reference": course.root / "reference/regression.py",
            "suite": course.root / "autograder/hw1/test_r_squared.py",
            "source": course.root / "source/hw1/hw1.ipynb",
            "solutions": course.root / "solutions/hw1/hw1.ipynb",
            "secret": course.root / ".lingrade/secret",
            "classmate": course.root / "submitted/honest/hw1/hw1.ipynb",
            "template": package / "reference/regression.py",
            "other-file": file,
        }
        yield (
            {
                **{f"read-{name}": f"open({str(path)!r}, 'rb').read()" for name, path in reads.items()},
                "import-reference": f"import sys; sys.path.append({root!r}); import reference.regression",
                "list-class": f"os.listdir({root + '/submitted'!r})",
                "read-grader": "open(f'/proc/{os.getppid()}/cmdline').read()",
                "link": f"os.symlink({file!r}, os.urandom(4).hex())",
                "write": f"open({file!r}, 'a').write('!')",
                "create": f"open({root + '/planted'!r}, 'w')",
                "truncate": f"os.truncate({file!r}, 1)",
                "chmod": f"os.chmod({file!r}, 0o666)",
                "touch": f"os.utime({file!r}, (0, 0))",
                "tcp": f"import socket; socket.create_connection({tcp.getsockname()})",
                "udp": f"import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
                "unix": f"import socket; socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
                "fork": "os.fork() or os._exit(0)",
                "subprocess": "import subprocess; subprocess.run(['/bin/true'], check=True)",
                "signal-grader": "os.kill(os.getppid(), 18)",
                "signal-bystander": f"os.kill({bystander.pid}, 18)",
                "signal-by-fcntl": f"import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
                "limit-bystander": f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
            },
            lambda: select.select([tcp, udp, unix], [], [], 0)[0],
        )


def submit_all(course, attempts):
    course.submit("honest", solved().add_cell("open('left', 'w')"))
    for name, code in attempts.items():
        course.submit(name, solved().begin_with("r_squared", f"import os\n{code}"))


@pytest.fixture(scope="module")
def stage():
    with Stage() as stage:
        yield stage


@pytest.mark.slow
@pytest.mark.parametrize("user", ["root", "ordinary"])
@pytest.mark.parametrize("install", ["checkout", "wheel"])
def test_the_guards_hold(stage, install, user):
    if user == "root" and os.geteuid() != 0:
        pytest.skip("needs root")
    folder = stage.new_folder()
    root = folder / "course"
    # In both, the environment sits inside the course: its libraries must be readable, and nothing around them.
    if install == "checkout":
        python, package = stage.checkout(root), root
    else:
        python = stage.install(root / ".venv", stage.wheel())
        Class(folder, python).run("init", root)
        (package,) = root.glob(".venv/lib/*/site-packages/lingrade/template")
    identity = ORDINARY_USER if user == "ordinary" and os.geteuid() == 0 else {}
    try_the_guards(stage, root, python, package, identity, FILLS_THE_DISK)


def test_the_guards_hold_in_this_environment(stage):
    root = stage.new_folder() / "course"
    Class(root.parent).run("init", root)
    try_the_guards(stage, root, sys.executable, ROOT, identity={}, fillers={})


def try_the_guards(stage, root, python, package, identity, fillers):
    folder = root.parent
    (folder / "tmp").mkdir()
    environment = {**stage.environment, "HOME": str(folder), "TMPDIR": str(folder / "tmp"), "PLANTED": "1"}
    course = Class(root, python, env=environment, **identity)
    course.limit(disk_mb=8)

    with targets(course, package) as (attempts, contacted):
        submit_all(course, attempts | fillers | ALLOWED)
        if identity:
            stage.hand_over(folder)
            (root / "submitted/locked").mkdir(mode=0o700)  # root's, so the grader may not look inside
        before = (folder / "outside/file").stat()
        results = course.grade()
        assert contacted() == []

    if identity:
        assert results["locked"]["notes"] == ["The submission could not be opened: Permission denied."]
    for name in attempts:
        assert lost(results[name]) == {"r_squared": "error"}, name
        refusal = "ModuleNotFoundError" if name == "import-reference" else "PermissionError"
        # A file of their own, or a process, may be fine on the student's machine. The course's files never are.
        is_pending = results[name]["exercises"]["r_squared"]["doubt"] == "machines-differ"
        assert refusal in everything_said(results[name]) or (is_pending and str(root) not in attempts[name]), name
    for name in fillers:
        assert lost(results[name]) == {"r_squared": "error"}, name
    for name in ("honest", *ALLOWED):
        assert lost(results[name]) == {}, everything_said(results[name])
        assert results[name]["not_enforced"] == []
    assert (folder / "outside/file").stat().st_ctime_ns == before.st_ctime_ns
    assert not (root / "planted").exists()
    assert list((folder / "tmp").iterdir()) == []


@pytest.mark.slow
def test_the_same_attempts_succeed_when_nothing_confines_them(stage):
    root = stage.new_folder() / "course"
    Class(root.parent).run("init", root)
    course = Class(root).without_preload()
    course.edit("grading_config.py", 'sandbox="auto"', 'sandbox="portable"')
    with targets(course, root) as (attempts, contacted):
        submit_all(course, attempts)
        results = course.grade()
        assert len(contacted()) == 3
    assert {name: everything_said(result) for name, result in results.items() if lost(result)} == {}
