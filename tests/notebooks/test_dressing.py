"""What the build adds to a handout comes off again, however the student hands it in."""

import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import HW1, solved
from nbconvert import PythonExporter

from lingrade.notebooks import dressing
from lingrade.notebooks.cells import built_cells, cells_in, read_cells
from lingrade.notebooks.handout import load_handout
from lingrade.notebooks.master import master_cells
from lingrade.notebooks.submission.reading import read_file
from lingrade.notebooks.written import title_of, written_answers


@given(st.text(st.sampled_from("ab #'\"\\\n()é")))
def test_any_code_unfolds_as_it_was(code):
    assert dressing.folded(code).count("\n") == 1
    assert dressing.undressed(dressing.folded(code)) == code


def test_the_handout_is_read_as_the_master_has_it():
    stored, read = json.loads(HW1.notebook("release").read_bytes())["cells"], built_cells(HW1, "release")
    assert len(stored) - 1 == len(read) == len(master_cells(HW1))
    for number in (0, 4):
        assert "".join(stored[number]["source"]) != read[number].source == master_cells(HW1)[number].source


def test_an_exported_script_loses_it_too():
    draft = solved().write("duplicate_column", "").write("reading_weights", "")
    script, _ = PythonExporter().from_notebook_node(nbformat.reads(draft.content().decode(), 4))
    cells = read_file(script.encode(), load_handout(HW1.notebook("release"))).cells
    assert "b64decode" in script and not any("b64decode" in cell.source for cell in cells)
    assert any(cell.source.startswith("# The self-checks.") for cell in cells)
    assert set(written_answers(cells, built_cells(HW1, "release"), HW1.written).values()) == {""}


@pytest.mark.parametrize("cut", [len("  # fmt: skip"), 50])
def test_a_check_that_was_typed_into_takes_no_other_cell_along(cut):
    notebook = solved().notebook
    notebook["cells"][-1]["source"] = "".join(notebook["cells"][-1]["source"])[:-cut]
    whole = read_cells(solved().content())
    assert cells_in(notebook)[: len(whole)] == whole and len(cells_in(notebook)) == len(whole) + (cut == 50)


def test_a_title_keeps_the_capitals_of_its_question():
    assert title_of("choosing_c", "**Written question: choosing C.** Why?") == "Choosing C"
    assert title_of("choosing_c", "Why?") == "Choosing c"
