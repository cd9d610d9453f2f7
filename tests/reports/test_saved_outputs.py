"""What the marker is shown of a student's saved outputs and written answers."""

import re

import pytest
from saved import HOSTILE_HTML, display, png

from lingrade.reports.marking.saved_outputs import outputs_of, without_pasted_images
from lingrade.reports.pages import template


def shown(*outputs, **cell):
    return "".join(outputs_of({"cell_type": "code", "source": "x", "outputs": list(outputs), **cell}, str))


def answer(text):
    return str(template("marking/pieces.html").module.written(without_pasted_images(text), False, []))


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


def test_images_pasted_into_an_answer_are_shown():
    assert "<img" in shown(cell_type="markdown", attachments={"a.png": {"image/png": png()}})
    pasted = f"See ![sketch](data:image/png;base64,{png()})"
    assert "<img" in shown(cell_type="markdown", source=pasted)
    assert "<p>See ![sketch](pasted)</p>" in answer(pasted)


@pytest.mark.parametrize(
    "text",
    ["[1]: singular", "<!-- singular -->", "<singular>", "```singular\nx\n```", "[a](b 'singular')", "x" * 20_001],
    ids=lambda text: text[:20],
)
def test_no_word_of_an_answer_is_lost(text):
    visible = re.sub("<[^>]*>", "", answer(text).partition("<details>")[0])
    assert re.findall(r"\w+", visible.replace("&lt;", "").replace("&gt;", "")) == re.findall(r"\w+", text)


@pytest.mark.parametrize("text", ["$50% singular$", "|a|\n|-|\n|b|singular|"])
def test_what_rendering_may_drop_can_be_read_as_typed(text):
    assert f"As typed</summary><pre>{text}</pre>" in answer(text)


@pytest.mark.parametrize(
    ("text", "is_formula"), [("$ w = 1 $", True), ("$y \\neq d $.", True), ("3$\\times$3", True), ("$5 or $6", False)]
)
def test_a_formula_may_have_spaces_as_in_jupyter(text, is_formula):
    assert ("<math" in answer(text)) == is_formula
