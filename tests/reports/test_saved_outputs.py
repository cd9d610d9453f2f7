"""What the marker is shown of a student's saved outputs and written answers."""

import json
import re

import pytest
from kit import HW1, TEMPLATE, handout, solved
from saved import HOSTILE_HTML, display, png

from lingrade.records.submitted.folders import read_submission
from lingrade.reports.marking import clean
from lingrade.reports.marking.saved import saved_outputs


def shown(*outputs, **cell):
    notebook = {"cells": [{"cell_type": "code", "source": "x", "outputs": list(outputs), **cell}]}
    ((saved,),) = saved_outputs(notebook, [{"source": "x"}]).values()
    return saved.html


def test_outputs_keep_their_places_without_metadata():
    notebook = json.loads(TEMPLATE.assignment("hw1").notebook("solutions").read_bytes())
    expected = {index for index, cell in enumerate(notebook["cells"]) if cell.get("outputs")}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    place = max(expected)
    notebook["cells"].insert(
        place + 1, {"cell_type": "code", "source": "1 < 2", "outputs": [display("image/png", png())]}
    )
    saved = saved_outputs(notebook, handout().notebook["cells"])
    assert saved.keys() == expected
    assert [item.code for item in saved[place]] == ["", "<pre>1 &lt; 2</pre>"]


def test_a_script_has_none_and_a_notebook_cut_short_keeps_some(course):
    def saved(student, content, filename):
        folder = course.submit(student, content, filename).parent
        return saved_outputs(read_submission(HW1, student, folder).read().notebook, handout().notebook["cells"])

    assert saved("script", solved().code("r_squared").encode(), "hw1.py") == {}
    whole = TEMPLATE.assignment("hw1").notebook("solutions").read_bytes()
    assert set() < saved("cut", whole[:-2000], "hw1.ipynb").keys() <= saved("whole", whole, "hw1.ipynb").keys()


def test_damaged_outputs_cost_only_themselves():
    damaged = [None, {"output_type": [], "data": 1}, display("text/html", [1]), {"output_type": "stream", "text": {}}]
    assert shown(*damaged, display("text/plain", "kept"), attachments=[]).endswith("kept</pre>")


def test_html_keeps_only_text_and_tables():
    html = shown(display("text/html", HOSTILE_HTML))
    assert set(re.findall(r"<(\w[^>]*)>", html)) == {"li", "p", "table", "tbody", "tr", "td", 'p class="left-out"'}
    assert "ran=1" not in html


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("text/plain", ["\x1b[31m<b>", "old"], "<pre>&lt;b&gt;old</pre>"),
        ("text/plain", "a" * 10_007, "7 characters are not shown"),
        ("image/jpeg", png(), 'src="data:image/png;base64,'),
        ("image/png", '"><script>', "cannot be read"),
        ("image/png", png((6000, 6000)), "over 30 megapixels"),
        ("image/png", "A" * (7 << 20), "over 5 MB"),
        ("image/svg+xml", "<svg/>", 'src="data:image/svg+xml;base64,'),
        ("image/svg+xml", "<svg><script/></svg>", "holds code"),
        ("text/html", "<b>" * 4001, "Very long HTML"),
        ("text/latex", "$<x>$", "<pre>$&lt;x&gt;$</pre>"),
        ("application/javascript", "ran = 1", "script or widget is not shown"),
        ("application/pdf", "", "another kind is not shown"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_kind_is_shown_or_named(kind, value, expected):
    assert expected in shown(display(kind, value))


def test_a_flood_of_outputs_is_cut_short():
    assert shown(*[display("text/plain", "x")] * 1000).count("<pre>") == 30
    assert shown(*[{"output_type": "stream", "text": "x"}] * 1000) == f"<pre>{'x' * 1000}</pre>"
    assert "outputs are too large" in shown(*[display("image/svg+xml", "x" * (4 << 20))] * 5)


def test_images_pasted_into_an_answer_are_shown():
    assert "<img" in shown(cell_type="markdown", attachments={"a.png": {"image/png": png()}})
    pasted = f"See ![sketch](data:image/png;base64,{png()})"
    assert "<img" in shown(cell_type="markdown", source=pasted)
    assert clean.answer(pasted) == "<p>See <em>[image: sketch (pasted)]</em></p>\n"


@pytest.mark.parametrize(
    "text",
    ["[1]: singular", "<!-- singular -->", "<singular>", "```singular\nx\n```", "[a](b 'singular')", "x" * 20_001],
    ids=lambda text: text[:20],
)
def test_no_word_of_an_answer_is_lost(text):
    visible = re.sub("<[^>]*>", "", clean.answer(text))
    assert re.findall(r"\w+", visible.replace("&lt;", "").replace("&gt;", "")) == re.findall(r"\w+", text)
