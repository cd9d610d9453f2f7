"""Libraries that do not lie as plain files on an ordinary disk."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from installs import share
from kit import ENVIRONMENT, ROOT, Class, everything_said, lost, solved, was_kept_from_a_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")


def submit(course, attempts):
    for name, code in attempts.items():
        course.submit(name, solved().begin_with("r_squared", code))


def link_each_file(store, packages):
    """As uv and conda can."""
    shutil.copytree(store, packages, copy_function=os.symlink, dirs_exist_ok=True)


def link_each_package(store, packages):
    """As Nix does."""
    for entry in store.iterdir():
        (packages / entry.name).symlink_to(entry)


@pytest.mark.slow
@pytest.mark.parametrize("link", [link_each_file, link_each_package])
def test_linked_packages_are_readable_and_what_else_links_lead_to_is_not(course, tmp_path, link):
    venv, installed = tmp_path / "venv", Path(sysconfig.get_path("purelib"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    # The store lies in the course, and has another lingrade in it and beside it.
    store, last_year = course.root / ".cache/store", tmp_path / "last-year"
    share(installed, store, "*lingrade*", "playwright", "mypy", "jupyterlab", "notebook", "scipy", "sklearn", "tests")
    solutions = [store / "lingrade/solutions.py", store.parent / "other/solutions.py", last_year / "solutions.py"]
    for file in solutions:
        file.parent.mkdir()
        file.write_text("")
    link(store, packages)
    (packages / "old_course").symlink_to(last_year)
    (packages / "answers").symlink_to(course.root / "reference")

    hidden = [*solutions, packages / "lingrade/solutions.py", packages / "old_course/solutions.py"]
    hidden += [packages / "answers/regression.py", course.root / ".lingrade/secret"]
    assert all(path.exists() for path in hidden if path.parts[-2] != "lingrade")
    reads = {f"reads-{number}": f"open({str(path)!r})" for number, path in enumerate(hidden)}
    submit(course, {"honest": "import numpy.random, six, jinja2", **reads})
    results = Class(course.root, venv / "bin/python", env={**ENVIRONMENT, "PYTHONPATH": str(ROOT / "src")}).grade()

    assert lost(results["honest"]) == {}, everything_said(results["honest"])
    for name in reads:
        assert was_kept_from_a_file(results[name]), reads[name]


def test_what_pythons_own_modules_read_is_readable(course):
    attempts = {
        "time-zones": "import zoneinfo; zoneinfo.ZoneInfo('Europe/Paris')",
        "file-types": "import mimetypes; assert mimetypes.guess_type('a.csv')[0] == 'text/csv'",
        "spreadsheets": "import openpyxl",
        "locale": "import locale; locale.setlocale(locale.LC_CTYPE, 'C.UTF-8')",
        "user": "import getpass; getpass.getuser()",
    }
    submit(course, attempts)
    assert {name: everything_said(result) for name, result in course.grade().items() if lost(result)} == {}


_CONFINED = """
import os, resource, sys, tempfile
from pathlib import Path
import numpy
from lingrade.sandbox import confine
from lingrade.sandbox.settings import Settings
{before}
confinement = confine.Confinement(Settings([], [], [], 1024, 10), Path(sys.argv[1]))
{after}
"""


def run_confined(scratch, before="", after="", **environment):
    command = [sys.executable, "-c", _CONFINED.format(before=before, after=after), scratch]
    return subprocess.check_output(command, text=True, env={**ENVIRONMENT, **environment})


@pytest.mark.parametrize("is_linked", [False, True])
def test_time_zones_are_readable_wherever_python_keeps_them(tmp_path, is_linked):
    """Conda keeps them in its environment."""
    zones, scratch = tmp_path / "zoneinfo", tmp_path / "scratch"
    scratch.mkdir()
    shutil.copytree(Path(sysconfig.get_path("purelib"), "tzdata/zoneinfo"), tmp_path / "store")
    shutil.copytree(tmp_path / "store", zones, copy_function=os.symlink if is_linked else shutil.copy)
    after = "confinement.enter(); import zoneinfo; print(zoneinfo.ZoneInfo('Europe/Paris'))"
    assert run_confined(scratch, after=after, PYTHONTZPATH=str(zones)) == "Europe/Paris\n"


def test_on_a_file_system_like_wsl2s_each_readable_path_is_held_open(tmp_path):
    """Only a virtual machine has a real one, so every file system here is taken for such."""
    before = (
        "confine._FORGETFUL_FILE_SYSTEMS |= {line.split()[2] for line in open('/proc/mounts', 'rb')}\n"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (100, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))"
    )
    after = (
        "held = {path.resolve() for path in Path('/proc/self/fd').iterdir()}\n"
        "print(sorted(confine.readable_paths([]) - held))\n"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))\n"
        "confinement.enter(); import fractions; print(fractions.Fraction(2, 4))"
    )
    assert run_confined(tmp_path, before, after) == "[]\n1/2\n"
