"""An adopted notebook reaches no file, socket or other student, and its page shows no hidden test."""

import socket

import psutil
import pytest
from nbgrader_course import SQUARES, Nbcourse, answer, checks, scores, tried, work

CELLS = [answer("x", "reached = True"), checks("test", 1, "assert reached")]
WITH_PROGRAMS = [*CELLS, checks("program", 1, "out = !python -c 'print(6 * 7)' | cat\nassert out == ['42']")]


@pytest.mark.parametrize("cells", [CELLS, WITH_PROGRAMS], ids=["alone", "with programs"])
def test_nothing_outside_is_reached(tmp_path, cells):
    root, outside = tmp_path / "course", tmp_path / "private.txt"
    outside.write_text("private")
    mode = outside.stat().st_mode
    with socket.create_server(("127.0.0.1", 0)) as server:
        tricks = {
            "source": f"open({str(root / 'source/ps1/problem1.ipynb')!r}).read()",
            "classmate": f"open({str(root / 'submitted/ada/ps1/problem1.ipynb')!r}).read()",
            "left-behind": "import glob\nassert glob.glob('../../*/ps1/note') + glob.glob('note')",
            "reads": f"open({str(outside)!r}).read()",
            "writes": f"open({str(outside)!r}, 'w')",
            "modes": f"import os\nos.chmod({str(outside)!r}, 0)\nassert not os.stat({str(outside)!r}).st_mode & 0o777",
            "connects": f"import socket\nsocket.create_connection({server.getsockname()!r})",
            "signals": "import os\nos.kill(os.getppid(), 0)",
            "by-program": f"out = !cat {outside}\nassert out == ['private']",
        }
        students = {name: work(cells, x=f"{code}\nreached = True") for name, code in tricks.items()}
        students["ada"] = work(cells, x="open('note', 'w').close()\nreached = True")
        course = tried(root, cells, students, config="")
        results = course.grade("--force", "--workers", "1")
    assert [name for name, result in results.items() if result["exercises"]["test"]["score"]] == ["ada"]
    assert (outside.read_text(), outside.stat().st_mode) == ("private", mode)


def test_programs_end_with_their_notebook_and_cannot_multiply(tmp_path):
    students = {
        "ada": work(WITH_PROGRAMS),
        "lingers": work(WITH_PROGRAMS, x="!setsid sleep 987 >/dev/null 2>&1 &\nreached = True"),
        "many": work(WITH_PROGRAMS, x="!for n in $(seq 100); do sleep 987 & done; wait\nreached = True"),
        "waits": work(WITH_PROGRAMS, x="reached = True\n!sleep 987"),
    }
    course = tried(tmp_path, WITH_PROGRAMS, students)
    assert "It starts programs" in course.said
    assert [scores(course.results[student])["test"] for student in students] == [1, 1, 0, 1]
    assert {scores(result)["program"] for result in course.results.values()} == {1}
    assert not [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", "987"]]


def test_a_program_that_only_the_student_starts_is_left_to_a_person(tmp_path):
    students = {"needs": work(CELLS, x="reached = !echo 1"), "harmless": work(CELLS, x="!ls\nreached = True")}
    results = tried(tmp_path, CELLS, students).results
    assert [scores(results[student])["test"] for student in students] == [None, 1]


def test_what_the_source_reads_outside_its_folder_is_allowed_and_no_more(tmp_path):
    (tmp_path / "shared").mkdir()
    for name in ("data.txt", "key.txt"):
        (tmp_path / "shared" / name).write_text(name)
    reads = f"""
        import sys
        sys.path.append("../../..")
        import common
        reached = open("{tmp_path}/shared/data.txt").read() and open("../../../data/more.txt").read()
    """
    cells = [answer("x", reads), checks("test", 1, "assert reached")]
    students = {
        "ada": work(cells),
        "beside": work(cells, x=f"reached = open('{tmp_path}/shared/key.txt').read()"),
        "grades": work(cells, x="reached = open('../../../grades.csv').read()"),
    }
    files = {"data/more.txt": "more", "common.py": "", "grades.csv": "ada,1"}
    course = tried(tmp_path / "course", cells, students, files=files)
    assert f"It reads *.py, {tmp_path}/shared/data.txt, data/more.txt, so students' code may too." in course.said
    assert [course.results[student]["exercises"]["test"]["score"] for student in students] == [1, 0, 0]
    course.write("data/more.txt", "")
    assert course.grades()["ada"].status == "not_graded"


def test_a_source_that_looks_through_a_folder_of_notebooks_opens_it_to_nobody(tmp_path):
    for path in ("exchange/trial/inbound/a.txt", "solutions/ps2.ipynb", "library/tool.py", "library/key.txt"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text("private = 1")
    looks = (
        f"try:\n    os.listdir('{tmp_path}/{name}')\nexcept OSError:\n    pass" for name in ("exchange", "solutions")
    )
    imports = f"import os, sys\nsys.path.append('{tmp_path}/library')\nimport tool"
    cells = [answer("x", "\n".join([imports, *looks, "reached = True"])), CELLS[1]]
    private = {"inbound": "exchange/trial/inbound/a.txt", "solution": "solutions/ps2.ipynb", "key": "library/key.txt"}
    students = {name: work(cells, x=f"reached = open('{tmp_path}/{path}').read()") for name, path in private.items()}
    results = tried(tmp_path / "course", cells, students | {"ada": work(cells)}).results
    assert [name for name, result in results.items() if result["exercises"]["test"]["score"]] == ["ada"]


def test_students_work_cannot_be_named_for_reading(tmp_path):
    course = Nbcourse(tmp_path).source(CELLS)
    course.adopt()
    course.configure('reads=("submitted/ada",)')
    course.grade(code=1)
    assert "would show students private files" in course.last.stderr


QUOTES = """
import inspect, linecache
def squares(n):
    if n > 2:
        text = "".join(linecache.getlines(inspect.stack()[1].filename))
        raise {}
    return [1, 4]
"""


def test_no_page_shows_a_hidden_test(tmp_path):
    students = {
        "wrong": work(SQUARES, squares="squares = lambda n: [1, 4]"),
        "in-message": work(SQUARES, squares=QUOTES.format("ValueError(text)")),
        "in-type": work(SQUARES, squares=QUOTES.format("type(text, (Exception,), {})")),
        "later": work(SQUARES, root="def root(x):\n    raise ValueError(In[-5] + In[-4] + In[-3])"),
        "own-error": work(SQUARES, squares="def squares(n):\n    return [1, 4] if n < 3 else [][0]"),
    }
    course = tried(tmp_path, SQUARES, students)
    course.run("feedback", "ps1")
    for student in students:
        shown = course.page(student) + (tmp_path / f"autograded/{student}/ps1/problem1.ipynb").read_text()
        assert not [
            piece
            for piece in ("secret", "seventh", "squares(7)", "== 49", "total, 14")
            if piece in shown.split("</style>")[1]
        ]
    assert "A hidden test raised IndexError, in cell 5, line 2: list index out of range." in course.page("own-error")
    assert "the seventh is wrong" in course.results["wrong"]["exercises"]["test_squares"]["for_staff"]

    course.configure("hidden_messages=True")
    course.grade()
    course.run("feedback", "ps1")
    assert "the seventh is wrong" in course.page("wrong") and "squares(7)" not in course.page("wrong")
