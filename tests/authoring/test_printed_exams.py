"""Whoever sits an exam has the paper and nothing else."""

import re

import pytest
from kit import TEMPLATE

from lingrade.notebooks.exam.bank import read_bank
from lingrade.reports.pages import template
from lingrade.reports.pages.prose import markdown

# For each double bar: its height in lines of text, and how far it is from what comes before it, in pixels.
BARS = """bars => bars.map(bar => {
    const box = bar.getBoundingClientRect(), before = (bar.closest("msup") ?? bar).previousElementSibling;
    return [box.height / parseFloat(getComputedStyle(bar).fontSize), box.left - before.getBoundingClientRect().right];
})"""


def printed(browser, text):
    page = browser.new_page()
    page.emulate_media(media="print")
    page.set_content(template("paper.html").render(title="", papers=[markdown(text)]))
    return page


@pytest.mark.parametrize("name", ["objective_of_svm", "squared_hinge_objective", "nearest_mean"])
def test_a_norm_has_two_like_bars_that_touch_nothing(browser, name):
    page = printed(browser, read_bank(TEMPLATE.exam("final")).entries[name].statement)
    heights, gaps = zip(*page.locator("mo", has_text="‖").evaluate_all(BARS), strict=True)
    assert len(heights) == 2 and heights[0] == heights[1] < 1.3
    assert min(gaps) > 1


def test_signs_are_spaced_and_stretched_as_in_tex():
    assert markdown(r"$\left\| \frac{a}{b} \right\|$").count('stretchy="true"') == 2
    assert markdown("$(-1, -2) - |x| - 3$").count('form="prefix"') == 2
    assert re.search(r'rspace="0\.\d+em">ln<', markdown(r"$\ln 2$"))


@pytest.mark.parametrize("exam", ["midterm", "final"])
def test_no_question_sends_the_student_to_a_homework(exam):
    entries = read_bank(TEMPLATE.exam(exam)).entries
    shown = {name: [each.statement, each.stub, *(o.text for o in each.options)] for name, each in entries.items()}
    assert [name for name, texts in shown.items() if re.search(r"(?i)homework|\bhw\d|lecture", " ".join(texts))] == []
