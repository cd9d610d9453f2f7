"""When a result, a mark or an override is out of date."""

import pytest

from lingrade.records.freshness import GivenFor, GradedFrom

RESULT = GradedFrom(submission="s", course="c", engine="e", companions="m", scoring="k")
MARK = GivenFor(sha256="f", answer="a", points=3)


@pytest.mark.parametrize(
    ("changed", "holds"),
    [
        ([], True),
        (["engine"], True),
        (["course"], True),
        (["scoring"], True),
        (["course", "engine"], True),
        (["course", "scoring"], False),
        (["course", "scoring", "engine"], False),
        (["submission"], False),
        (["companions"], False),
        (["submission", "course"], False),
    ],
    ids=str,
)
def test_a_result_holds_while_the_work_and_what_scores_it_are_the_same(changed, holds):
    now = RESULT.model_copy(update=dict.fromkeys(changed, "other"))
    assert RESULT.changes(now) == set(changed)
    assert RESULT.holds(now) == holds


@pytest.mark.parametrize(
    ("changed", "holds"),
    [
        ({}, True),
        ({"sha256": "saved again"}, True),
        ({"answer": "read otherwise"}, True),
        ({"sha256": "another file", "answer": "another answer"}, False),
        ({"points": 4}, False),
        ({"points": None}, False),
        ({"mark": 0}, False),
        ({"sha256": "saved again", "points": 4}, False),
    ],
    ids=str,
)
def test_a_mark_holds_for_the_same_file_or_answer_at_the_same_points(changed, holds):
    assert MARK.holds(MARK.model_copy(update=changed)) == holds


def test_a_decision_on_a_whole_file_holds_for_no_other():
    assert GivenFor.file("one", 10).holds(GivenFor.file("one", 10))
    assert not GivenFor.file("one", 10).holds(GivenFor.file("two", 10))


def test_a_result_without_a_scoring_digest_holds_only_for_the_very_same_course():
    stored = GradedFrom(submission="s", course="c", engine="e", companions="m")
    assert stored.is_format_1 and not RESULT.is_format_1
    assert stored.holds(RESULT)
    assert not stored.holds(RESULT.model_copy(update={"course": "other"}))
