"""A release gives away no more than it must, and a build loses nobody's file."""

import json
import shutil
from contextlib import contextmanager

import nbformat
import pytest
from kit import Class, set_aside
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.utils import compute_checksum
from quiz import write_quiz

from lingrade.authoring.build import homework as build
from lingrade.authoring.build.built_files import LISTS, BuiltFiles
from lingrade.authoring.build.side_files import files_to_hold_back
from lingrade.common.files import files_under
from lingrade.errors import UserError
from lingrade.notebooks.exam.bank import read_bank
from lingrade.records.course import open_course
from lingrade.records.roster import Student, save_roster

CONFIG = """
from lingrade.config import *
parts = dict(exercises={"twice": Exercise(points=2)}, written={"why": Written(points=1)})
hw = Assignment(title="Sums", reference="sums", **parts)
CONFIG = Config(title="Sums", assignments={"hw1": hw})
"""
SOLUTION = "doubled = sum([x, x]) if x else 0  # SECRET\n    return doubled"
SCHEME = "=== BEGIN MARK SCHEME ===\nSECRET ![](attachment:scheme.png)\n=== END MARK SCHEME ==="


def pictures(*names):
    """Each is base64 that reads as SECRET, unless it is the question's."""
    return {name: {"image/png": "PUBLIC00" if "question" in name else "SECRET00"} for name in names}


def marked(id, **kinds):
    marks = {"schema_version": 3, "grade_id": id, "grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": marks | kinds}


def master():
    code = f"def twice(x):\n    ### BEGIN SOLUTION\n    {SOLUTION}\n    ### END SOLUTION"
    tests = "assert twice(1) == 2\n### BEGIN HIDDEN TESTS\nopen('expected.txt'), 'SECRET'\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell("Double it. Hand in hw1.ipynb and hw1.pdf."),
        new_code_cell(code, metadata=marked("twice_code", solution=True)),
        new_code_cell(tests, metadata=marked("twice", grade=True, locked=True, points=2)),
        new_markdown_cell("Why?"),
        new_markdown_cell("SECRET", metadata=marked("why", grade=True, solution=True, points=1)),
    ]
    return new_notebook(cells=cells)


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def released(course):
    folder = course.root / "release/hw1"
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def editing(course, name="hw1"):
    yield (notebook := nbformat.read(path := course.root / f"source/{name}/{name}.ipynb", 4))
    nbformat.write(notebook, path)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Small. Running the solutions is slow, and tested elsewhere."""
    monkeypatch.setattr(build, "run_solutions", lambda *arguments: [])
    files = {"grading_config.py": CONFIG, "reference/sums.py": "", "source/hw1/hw1.ipynb": nbformat.writes(master())}
    write(tmp_path / "course", files)
    return Class(tmp_path / "course")


def test_nothing_of_a_model_answer_or_mark_scheme_is_in_the_release(course):
    write(course.root, {"source/hw1/expected.txt": "SECRET", "source/hw1/drawn.png": "SECRET"})
    with editing(course) as notebook:
        intro, code, _, question, answer = notebook.cells
        intro.source += "\n<!-- SECRET\n-->`<!-- code -->`"
        code.source += "\n# BEGIN MARK SCHEME\n# SECRET\n# END MARK SCHEME"
        code.outputs = [new_output("stream", text="SECRET")]
        code.metadata |= {"colab": {"referenced_widgets": ["SECRET"]}, "tags": ["mine"]}
        question.source += f" ![](attachment:the%20question.png)\n{SCHEME}"
        question.attachments = pictures("the question.png", "scheme.png", "deleted.png")
        answer.source += f" ![](attachment:answer.png) ![](drawn.png)\n{SCHEME}"
        answer.attachments = pictures("answer.png", "scheme.png")
        notebook.cells.insert(4, new_markdown_cell(SCHEME, attachments=pictures("scheme.png")))
        notebook.metadata.widgets = {"state": "SECRET"}
    course.run("build")
    files = released(course)
    assert sorted(files) == ["hw1.ipynb", "validate.py"] and "SECRET" not in "".join(files.values())

    nbformat.validate(release := nbformat.reads(files["hw1.ipynb"], 4))
    intro, code, _, question, answer, _check = release.cells
    assert (question.attachments, answer.source) == (pictures("the question.png"), "YOUR ANSWER HERE")
    assert intro.source.endswith("\n`<!-- code -->`") and code.metadata.tags == ["mine"]
    assert answer.metadata.nbgrader.checksum == compute_checksum(answer)
    solutions = (course.root / "solutions/hw1/hw1.ipynb").read_text()
    assert solutions.count("answer.png") == 2 and "scheme" not in solutions.lower()
    assert build.out_of_date(open_course(course.root).assignment("hw1")) == []


def test_of_the_files_beside_the_master_only_data_and_modules_are_released(course, command):
    solved = f"def twice(x):\n    {SOLUTION}\n"
    scratch = nbformat.writes(new_notebook(cells=[new_code_cell("SECRET")]))
    strays = {
        **dict.fromkeys(["hw1-Copy1.ipynb", "Untitled.ipynb", "hw1.ipynb.bak"], scratch),
        **dict.fromkeys(["hw1.pdf", "hw1 (1).html", "table.csv~", "Answers.txt", "solutions/a.png"], "SECRET"),
        "try.py": solved,
        "notes.txt": "### BEGIN HIDDEN TESTS\nSECRET",
    }
    tutorial = nbformat.writes(new_notebook(cells=[new_markdown_cell(f"Read.\n{SCHEME}")]))
    needed = {"table.csv": "", "data/hw1.csv": "", "answers.csv": "", "tutorial.ipynb": tutorial}
    needed |= {"helpers.py": "import hw1_plots", "hw1_plots.py": ""}
    hidden = {".ipynb_checkpoints/hw1-checkpoint.ipynb": scratch}
    write(course.root / "source/hw1", strays | needed | hidden)
    with editing(course) as notebook:
        notebook.cells.insert(
            0, new_code_cell("import os, helpers\n# See tutorial.ipynb, and the survey's answers.csv.")
        )
    said = command(course, "build").err
    assert released(course).keys() == {"hw1.ipynb", "validate.py", *needed}
    assert "SECRET" not in "".join(released(course).values())
    assert all(f"source/hw1/{name}" in said for name in strays)

    write(course.root, {"source/hw1/helpers.py": solved})
    with pytest.raises(UserError, match=r"helpers\.py holds a solution"):
        command(course, "build")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# BEGIN HIDDEN TEST\nSECRET\n# END HIDDEN TEST", "`# BEGIN HIDDEN TEST` is not a marker"),
        ("### begin solution\nSECRET\n### end solution", "is not a marker"),
        ("# BEGN HIDDEN TESTS\nSECRET\n# END HIDDEN TESTS", "has no `BEGIN HIDDEN TESTS`"),
        ("# BEGIN MARK SCHEME\nSECRET", "no end mark scheme statement"),
    ],
)
def test_a_marker_that_would_hide_nothing_stops_the_build(course, command, tmp_path, text, cause):
    write_quiz(tmp_path / "exam")
    for each, name in [(course, "hw1"), (Class(tmp_path / "exam"), "quiz")]:
        with editing(each, name) as notebook:
            notebook.cells[2].source += f"\n{text}"
        with pytest.raises(UserError, match=f"cell 3: .*({cause}|would show students)"):
            command(each, "build", name)
        assert not (each.root / "release").exists()


def test_nothing_of_a_model_answer_or_mark_scheme_is_on_a_paper(tmp_path, command):
    write_quiz(tmp_path)
    course = Class(tmp_path)
    save_roster(open_course(tmp_path), [Student(id="ada")])
    with editing(course, "quiz") as notebook:
        notebook.metadata.widgets = {"state": "SECRET"}
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.source += "\n# BEGIN MARK SCHEME\n# SECRET\n# END MARK SCHEME"
                cell.outputs = [new_output("stream", text="SECRET")]
            else:
                cell.source = cell.source.replace("answer to", "SECRET ![](attachment:answer.png)")
                cell.source = (
                    cell.source.replace("Option one", "Option one<!-- SECRET -->") + f"\n<!--SECRET-->\n{SCHEME}"
                )
                cell.attachments = pictures("answer.png", "scheme.png")
    for step in (["build", "quiz"], ["build", "quiz", "--practice", 1], ["deliver", "quiz"]):
        command(course, *step)
    given = [path for folder in ("release", "papers", "exports", "practice") for path in files_under(tmp_path / folder)]
    assert sorted(path.name for path in given if b"SECRET" in path.read_bytes()) == ["quiz-key.html", "quiz-key.ipynb"]
    assert read_bank(open_course(tmp_path).exam("quiz")).entries["twice"].statement == "Write `twice`."


def forget(course, what):
    for folder in what:
        shutil.rmtree(course.root / folder)


@pytest.mark.parametrize("lost", [[], [".lingrade"], ["solutions/.built"]], ids=["in place", "a clone", "no list"])
def test_a_build_removes_its_own_stale_files_and_keeps_peoples(course, command, lost):
    write(course.root, {"source/hw1/old.csv": "1", "source/hw1/table.csv": "1"})
    command(course, "build")
    mine = {"release/hw1/slides.pdf": "mine", "solutions/hw1/notes.txt": "mine"}
    write(course.root, mine | {"source/hw1/table.csv": "2"})
    (course.root / "source/hw1/old.csv").unlink()
    with editing(course) as notebook:
        notebook.cells[0].source = "Reworded."
    forget(course, lost)
    said = command(course, "build").err
    assert sorted(released(course)) == ["hw1.ipynb", "slides.pdf", "table.csv", "validate.py"]
    assert all((course.root / name).read_text() == "mine" for name in mine) and set_aside(course.root) == []
    assert "left for students to get: release/hw1/slides.pdf." in said
    assert build.out_of_date(open_course(course.root).assignment("hw1")) == []


def test_work_in_a_built_file_is_set_aside(course, command):
    write(course.root, {"source/hw1/old.csv": "1"})
    command(course, "build")
    edited = ["release/hw1/.ipynb_checkpoints/hw1-checkpoint.ipynb", "release/hw1/hw1.ipynb", "release/hw1/old.csv"]
    write(course.root, dict.fromkeys([*edited, "solutions/hw1/hw1.ipynb"], "mine"))
    (course.root / "source/hw1/old.csv").unlink()
    command(course, "build")
    assert set_aside(course.root) == [(name, b"mine") for name in [*edited, "solutions/hw1/hw1.ipynb"]]
    assert sorted(released(course)) == ["hw1.ipynb", "validate.py"]


def test_without_any_record_what_a_build_copied_leaves_the_release_and_nothing_is_lost(course, command):
    write(course.root, {"source/hw1/old.csv": "1"})
    command(course, "build")
    copied = {f"{stage}/hw1/answers.txt": "SECRET" for stage in ("source", "release", "solutions")}
    write(course.root, copied | {"release/hw1/slides.pdf": "mine"})
    (course.root / "source/hw1/old.csv").unlink()
    forget(course, [".lingrade", "solutions/.built"])
    command(course, "build")
    assert sorted(released(course)) == ["hw1.ipynb", "slides.pdf", "validate.py"]
    assert {("release/hw1/answers.txt", b"SECRET"), ("release/hw1/old.csv", b"1")} <= set(set_aside(course.root))


def test_the_committed_lists_know_every_built_file(new_class):
    """Or an instructor's first build would set the template's own files aside."""
    course = open_course(new_class().root)
    for name in course.config.assignments:
        built = [path for stage in ("release", "solutions") for path in files_under(course.root / stage / name)]
        listed = (course.root / LISTS / f"{name}.json").read_text()
        BuiltFiles(course.assignment(name), {path: path.read_bytes() for path in built}).update()
        assert (course.root / LISTS / f"{name}.json").read_text() == listed


def test_a_new_course_rebuilds_without_setting_anything_aside(new_class, command, monkeypatch):
    monkeypatch.setattr(build, "run_solutions", lambda *arguments: [])
    course = new_class()
    for name in ("hw1", "midterm"):
        with editing(course, name) as notebook:
            notebook.cells[0].source += " Reworded."
        assert "updated" in command(course, "build", name).err
    assert set_aside(course.root) == []


def test_what_is_saved_in_source_during_a_build_stays(course, command, monkeypatch):
    def meanwhile(*arguments):
        write(course.root, {"source/hw1/new.csv": "1"})
        with editing(course) as notebook:
            notebook.cells[0].source = "Saved meanwhile."

    course.edit("grading_config.py", "points=2", "points=3")
    monkeypatch.setattr(build, "run_solutions", meanwhile)
    with pytest.raises(UserError, match="saved during the build"):
        command(course, "build")
    assert json.loads((course.root / "source/hw1/hw1.ipynb").read_bytes())["cells"][0]["source"] == ["Saved meanwhile."]
    assert (course.root / "source/hw1/new.csv").exists()


@pytest.mark.parametrize(
    "content",
    [
        "λ = 1  # the whole of a solution, at some length".encode() + b"\n# caf\xe9",
        b"\x01\x00" * 500 + b"### BEGIN SOLUTION",
        "### BEGIN SOLUTION".encode("utf-16"),
    ],
    ids=["with a stray byte", "after binary data", "in UTF-16"],
)
def test_a_solution_is_held_back_however_its_file_is_encoded(tmp_path, content):
    source = "### BEGIN SOLUTION\nλ = 1  # the whole of a solution, at some length\n### END SOLUTION"
    master = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    (tmp_path / "extra.dat").write_bytes(content)
    (tmp_path / "harmless.dat").write_bytes(b"\x01\x00" * 500)
    assert files_to_hold_back(tmp_path / "hw1.ipynb", master) == [tmp_path / "extra.dat"]
