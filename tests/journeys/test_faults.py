"""A quick form of benchmarks/faults.py: after a fault and a rerun, a course equals one that was never disturbed."""

import random
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the faults need Linux", allow_module_level=True)

from disturbed import Fault
from faults import Term

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    return Term(tmp_path_factory.mktemp("term"))


def test_the_undisturbed_term_has_something_to_lose(term):
    after = term.steps["regrade"].after
    assert after[".lingrade/history/102/words.json"]["gradings"][-1]["kept"] == {"word_counts": 4}
    assert "Say more." in str(after["gradebook.db"])
    assert ",4.75" in after["the export"]


@pytest.mark.parametrize(
    ("step", "victims"),
    [
        ("first collect", ["main", "group"]),
        ("first grade", ["group"]),
        ("second collect", ["main", "group"] * 2),
        ("regrade", ["main"]),
    ],
)
def test_a_kill_at_a_write_loses_nothing(term, step, victims):
    chance = random.Random(step)
    for victim in victims:
        fault = Fault(victim, write=chance.randint(1, term.steps[step].undisturbed.writes))
        assert term.kill(step, fault) == (True, [])


@pytest.mark.parametrize(
    ("step", "room"), [("second collect", 500), ("second grade", 3000), ("feedback", 500), ("export", 10)]
)
def test_a_full_disk_is_named_and_loses_nothing(term, step, room):
    assert term.fill(step, room) == (True, [])


def test_a_locked_gradebook_is_waited_for_but_not_for_ever(term):
    assert term.lock("export", "EXCLUSIVE", seconds=0.5) == []
    assert term.lock("regrade", "IMMEDIATE", seconds=None, patience=1) == []
