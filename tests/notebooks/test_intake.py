"""Reading submissions as people save them."""

import hashlib
import json
import os

import pytest
from kit import HW1, TEMPLATE, lost, solved

from lingrade.notebooks.cells import Unreadable, built_cells, read_cells
from lingrade.notebooks.submission.folder import read_folder
from lingrade.notebooks.written import written_answers
from lingrade.records.submitted.folders import read_submission

TEXT = json.dumps(solved().add_cell("β̂ = '🙂'").notebook, indent=1, ensure_ascii=False)


def stripped(draft):
    for cell in draft.notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    return draft


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace('\\n"', '\\r\\n"').encode(),
    ],
    ids=["bom", "utf-16", "crlf", "crlf in cells"],
)
def test_encodings_and_line_endings_change_nothing(content):
    assert read_cells(content) == read_cells(TEXT.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"<!doctype html>", "web page"),
        (TEXT[:5000].encode(), "cut short"),
        (b"\xff\xfe\xfd", "UTF-8"),
        (b"[1, 2]", "not a Jupyter notebook"),
        (b"[" * 100_000, "deeply nested"),
        (b'{"cells": [3]}', "Cell 1"),
        (b'{"cells": [{"cell_type": "Code", "source": ""}]}', "Cell 1"),
        (b'{"cells": [%s{}]}' % (b"{}," * 6000), "more than 5000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_cells(content)


def test_which_file_is_graded(course):
    folder = course.submit("a", solved(), "HW1 (1).IPYNB").parent
    assert "only notebook" in read_submission(HW1, "a", folder).notes[0]
    course.submit("a", solved().begin_with("r_squared", "return 0").write("reading_weights", "Units."), "copy.ipynb")
    course.submit("a", solved().write("reading_weights", "Scale."), "HW1 (1).IPYNB")
    assert "unclear which" in read_submission(HW1, "a", folder).problem
    course.submit("a", solved())
    assert [rival.file for rival in read_submission(HW1, "a", folder).rivals] == ["HW1 (1).IPYNB", "copy.ipynb"]
    course.submit("a", solved().write("reading_weights", "Scale.").write("duplicate_column", "Singular."))
    assert read_submission(HW1, "a", folder).notes == ("Graded `hw1.ipynb`, not `HW1 (1).IPYNB` and `copy.ipynb`.",)


def test_the_modules_and_data_that_the_code_names_come_along(course):
    draft = solved().answer("r_squared", "from scores import r_squared").add_cell("open('notes/a.txt')")
    folder = course.submit("a", draft, "work/hw1.ipynb").parent.parent
    scores = f"import pkg.sums\nTABLE = 'table.csv'\n{solved().code('r_squared')}".encode()
    named = {"scores-1.py": scores, "pkg/__init__.py": b"", "pkg/sums.py": b"", "table.csv": b"1", "notes/a.txt": b"a"}
    for name, content in (named | {"unused.py": b"", "unused.csv": b"", "../table.csv": b"2"}).items():
        course.submit("a", content, f"work/{name}")
    submission = read_submission(HW1, "a", folder)
    assert (submission.file, submission.flags) == ("work/hw1.ipynb", ())
    assert submission.companions == {name.replace("-1", ""): content for name, content in named.items()}


@pytest.mark.parametrize(
    "make", [lambda path: path.symlink_to(TEMPLATE.assignment("hw1").notebook("solutions")), os.mkfifo]
)
def test_only_real_files_are_read(course, make):
    path = course.submit("a", b"")
    path.unlink()
    make(path)
    assert "not a file" in read_submission(HW1, "a", path.parent).problem


def test_odd_submissions_go_all_the_way(course):
    course.submit("stripped", stripped(solved()))
    course.submit("other-homework", json.dumps({"cells": [{"cell_type": "code", "source": "x = 1"}]}).encode())
    course.submit(os.fsdecode(b"caf\xe9"), solved())
    results = course.grade()
    assert lost(results["stripped"]) == lost(results[r"caf\xe9"]) == {}
    assert results["other-homework"]["status"] == "unreadable"


def written(draft):
    cells = read_cells(json.dumps(draft.notebook).encode())
    return written_answers(cells, built_cells(TEMPLATE.assignment("hw1"), "release"), HW1.written)


def test_written_answers_are_found_without_metadata():
    draft = solved().write("duplicate_column", "YOUR ANSWER HERE\nSingular.").write("reading_weights", "Units.")
    assert written(stripped(draft)) == {"duplicate_column": "Singular.", "reading_weights": "Units."}


def test_a_written_answer_is_blank_only_if_it_is_nowhere():
    assert written(solved()) == {"duplicate_column": "", "reading_weights": ""}
    position = next(i for i, cell in enumerate(solved().notebook["cells"]) if cell["id"] == "reading-weights-answer")
    assert written(solved().add_cell("# Units.", position + 1))["reading_weights"] == "# Units."
    draft = solved()
    draft.notebook["cells"][position - 1]["source"].append("\nIt is the units.")
    assert "It is the units." in written(draft)["reading_weights"]


@pytest.mark.parametrize(
    ("names", "start"),
    [
        (["hw1.ipynb"], "5c38f9c493c34b91"),
        (["hw1-1.ipynb"], "db0b4e1a4ef6b6b1"),
        (["Zoe\u0308.IPYNB", "a/hw1.ipynb"], "d19a32e7dc44bccf"),
        (["hw1.ipynb", "hw1 (1).ipynb", "old.ipynb"], "6ba5415833b6e17a"),
        (["hw1.ipynb", "hw1.py", ".ipynb_checkpoints/hw1-checkpoint.ipynb"], "5c38f9c493c34b91"),
    ],
)
def test_digests_are_those_that_the_first_release_stored(course, names, start):
    notebook = b'{"cells": [{"cell_type": "code", "source": "def r_squared(a, b): return %d"}]}'
    paths = [course.submit("a", notebook % 0 + b" " * number, name) for number, name in enumerate(names)]
    submission = read_submission(HW1, "a", paths[0].parent)
    assert submission.digest.startswith(start)
    assert (submission.file, submission.sha256) == (names[0], hashlib.sha256(notebook % 0).hexdigest())


def test_a_folder_outside_the_course(tmp_path):
    release = TEMPLATE.assignment("hw1").notebook("release")
    (tmp_path / "work").write_bytes(TEXT.encode("utf-16"))
    submission = read_folder("a", tmp_path, release)
    assert (submission.file, submission.fault(), submission.read().notebook) == ("work", None, json.loads(TEXT))
    (tmp_path / "work").rename(tmp_path / "hw2.ipynb")
    assert "none of hw2's" in read_folder("a", tmp_path, TEMPLATE.assignment("hw2").notebook("release")).fault()


def test_limits_on_size_spare_a_notebook_with_the_right_name(course):
    folder = course.submit("a", b"").parent
    os.truncate(folder / "hw1.ipynb", 101 << 20)
    assert "larger than 100 MB" in read_submission(HW1, "a", folder).problem
    course.submit("a", solved())
    course.submit("a", b"", "deep/" * 31 + "file")
    submission = read_submission(HW1, "a", folder)
    assert (submission.file, submission.fault()) == ("hw1.ipynb", None)
    assert "more than 30 deep" in submission.flags[0]
