"""What benchmarks/similarity_real.py plants, and how it counts."""

import ast
import random

import pytest
from similarity_class import Student
from similarity_peers import Cut
from similarity_plants import KINDS, copy_of, is_distinctive, text_of
from similarity_real import Plant, Trial, our_entries, peer_entries, tally, trials

from lingrade.reports.similarity.work import Reader

PLAIN = "def top(items, k):\n    return sorted(items)[-k:]"
ODD = """\
def top(items, k):
    kept = []  # the best so far
    for f in items[::-1]:
        place = sum(1 for each in kept if each > f)
        kept = (kept[:place] + [f] + kept[place:])[:k]
        print(f"kept {f}")
    while len(kept) < k and min(items) < 0:
        kept.append(abs(kept[-1]) // 2)
    return kept"""
plain, odd = Student({"top": PLAIN}, []), Student({"top": ODD}, [])


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_keeps_only_what_its_kind_says(kind):
    copy, copied = copy_of(odd, plain, kind, random.Random(0))
    names = {node.id for node in ast.walk(ast.parse(text_of(copy))) if isinstance(node, ast.Name)}
    assert copied == ["top"]
    assert bool(names & {"items", "kept", "f"}) == (kind in {"verbatim", "reformatted"})
    assert ("the best so far" in text_of(copy)) == (kind in {"verbatim", "renamed"})


def test_distinctive_work_is_long_and_like_no_other():
    renamed = Student({"top": ODD.replace("kept", "best")}, [])
    assert is_distinctive(odd.answers, [plain], [PLAIN])
    assert not is_distinctive(odd.answers, [renamed], [])
    assert not is_distinctive(odd.answers, [], [ODD])
    assert not is_distinctive(plain.answers, [], [])


def test_entries_are_planted_twins_or_false():
    trial = Trial([], Reader([], []), [odd] * 5 + [plain] * 2, [Plant("verbatim", {0, 1}, True)])
    scores = {(0, 1): Cut(1, 9), (1, 2): Cut(0.5, 9), (3, 4): Cut(1, 9), (5, 6): Cut(1, 9), (4, 5): Cut(1, 8)}
    counts = tally(trial, peer_entries(scores, Cut(0.5, 9)))
    assert [counts[key] for key in ("entries", "planted", "twins", "false", "named")] == [3, 1, 1, 1, 5]
    assert counts["verbatim, distinctive found"] == 1


def test_a_folder_becomes_a_trial(tmp_path):
    (tmp_path / "students").mkdir()
    (tmp_path / "exercises.txt").write_text("top")
    for number in range(4):
        (tmp_path / f"students/{number}.py").write_text(f"import math\n{ODD}\n")
    (trial,) = trials(tmp_path, size=30, plants=2, seed=0)
    assert trial.students[0] == Student({"top": ODD}, ["import math"])
    assert trial.plants == [Plant("verbatim", {0, 1}, False), Plant("renamed", {2, 3}, False)]


def test_our_entries_go_by_position():
    assert our_entries(Trial([], Reader(["top"], [PLAIN]), [odd, *[plain] * 10, odd], [])) == [{0, 11}]
