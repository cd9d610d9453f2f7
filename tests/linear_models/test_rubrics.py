"""The rubrics of the course's written questions."""

from itertools import accumulate, takewhile

import nbformat
import pytest
from kit import ROOT, TEMPLATE

from lingrade.config import Exam

SETTINGS = {each.name: each.settings for each in TEMPLATE.assignments}

pytestmark = pytest.mark.parametrize("name", SETTINGS)


def written_points(settings):
    if not isinstance(settings, Exam):
        return {question: written.points for question, written in settings.written.items()}
    slots = [slot for slot in settings.slots.values() if slot.kind == "written"]
    return {question: slot.points for slot in slots for question in (*slot.pool, *slot.practice)}


def text_of(path):
    """A notebook's cells, since its JSON escapes the quotes and backslashes of an item."""
    if path.suffix == ".ipynb":
        return "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    return path.read_text("utf-8", errors="replace")


def test_every_written_question_has_a_rubric_and_nothing_else_has(name):
    assert set(SETTINGS[name].rubrics) == set(written_points(SETTINGS[name])) != set()


def test_the_leading_items_make_up_full_marks(name):
    for question, points in written_points(SETTINGS[name]).items():
        worths = [item.points for item in SETTINGS[name].rubrics[question].values()]
        assert points in accumulate(takewhile(lambda worth: worth > 0, worths)), question


def test_each_item_has_a_key_from_1_to_9(name):
    assert max(len(rubric) for rubric in SETTINGS[name].rubrics.values()) <= 9


def test_no_item_is_in_the_release(name):
    released = "\n".join(text_of(path) for path in (ROOT / "release").rglob("*") if path.is_file())
    assert SETTINGS[name].title in released
    comments = [item.comment for rubric in SETTINGS[name].rubrics.values() for item in rubric.values()]
    assert [comment for comment in comments if comment in released] == []
