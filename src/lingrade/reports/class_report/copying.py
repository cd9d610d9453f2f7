"""Answers that are wrong for a student's own paper, but right for a classmate's."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lingrade.notebooks.exam.options import numbers_agree
from lingrade.notebooks.exam.paper import Paper, Question

_FALSE_ALARMS = 0.05  # strong matches that an honest class is expected to give
_STEPS = 4  # to a unit of surprise, so that its sums are few

_Key = tuple[float, ...] | str


@dataclass(frozen=True)
class Answer:
    """A wrong one that no known slip explains."""

    slot: str
    text: str  # as it was read
    own_key: str
    is_number: bool


@dataclass(frozen=True)
class Match:
    student: str
    classmates: list[str]  # whose papers fit equally well
    answers: list[Answer]
    luck: float  # the chance that some classmate's paper would fit this student's honest answers as well
    is_strong: bool

    @property
    def numbers(self) -> int:
        return sum(answer.is_number for answer in self.answers)


def unexplained(slot: str, question: Question, text: str) -> Answer | None:
    """`text` is what a wrong answer was read as."""
    if question.kind == "number":
        given = _numbers(text)
        coarse = ([round(value, places) for value in question.values] for places in range(question.decimals))
        if given in coarse or any(numbers_agree(given, slip, question.decimals) for slip in question.slips.values()):
            return None
    return Answer(slot, text, question.key.strip('"'), question.kind == "number")


class Keys:
    """The numbers and letters of every paper, by slot and by value."""

    def __init__(self) -> None:
        self._owners: list[str] = []
        self._papers_of: dict[str, list[int]] = defaultdict(list)
        self._papers: dict[str, dict[tuple[int, _Key], list[int]]] = defaultdict(lambda: defaultdict(list))

    def add(self, paper: Paper) -> None:
        for slot, question in paper.questions.items():
            if question.values or question.options:
                key = _rounded(question.values, question.decimals) or question.key.strip('"')
                self._papers[slot][question.decimals, key].append(len(self._owners))
        self._papers_of[paper.drawn_for].append(len(self._owners))
        self._owners.append(paper.drawn_for)

    def matches(self, wrong: Mapping[str, Sequence[Answer]]) -> list[Match]:
        """The paper that best fits each student's wrong answers. The least likely by chance comes first."""
        slots = {slot: _Slot(papers) for slot, papers in self._papers.items()}
        tried = {student: answers for student, answers in wrong.items() if any(each.is_number for each in answers)}
        found = (self._best(student, answers, slots, len(tried)) for student, answers in tried.items())
        return sorted(filter(None, found), key=lambda match: (match.luck, match.student))

    def _best(self, student: str, answers: Sequence[Answer], slots: Mapping[str, "_Slot"], tried: int) -> Match | None:
        holders = [slots[answer.slot].holders(answer) for answer in answers]
        chances = [slots[answer.slot].chance(len(each)) for answer, each in zip(answers, holders, strict=True)]
        surprises, has_number = np.zeros(len(self._owners), int), np.zeros(len(self._owners), bool)
        for answer, papers, chance in zip(answers, holders, chances, strict=True):
            surprises[papers] += _surprise(chance)
            has_number[papers] |= answer.is_number
        has_number[self._papers_of[student]] = False
        if not has_number.any():
            return None
        most = surprises[has_number].max()
        best = np.flatnonzero(has_number & (surprises == most))
        shared = [(answer, papers) for answer, papers in zip(answers, holders, strict=True) if best[0] in papers]
        for _, papers in shared:
            best = best[np.isin(best, papers)]
        luck = 1 - (1 - _chance_of_at_least(most, chances)) ** (len(self._owners) - 1)
        is_strong = sum(answer.is_number for answer, _ in shared) > 1 and luck * tried <= _FALSE_ALARMS
        classmates = list(dict.fromkeys(self._owners[paper] for paper in best))
        return Match(student, classmates, [answer for answer, _ in shared], luck, is_strong)


class _Slot:
    def __init__(self, papers: Mapping[tuple[int, _Key], list[int]]) -> None:
        self._papers = {key: np.array(each) for key, each in papers.items()}
        self._decimals = {decimals for decimals, _ in papers}
        self._size = sum(map(len, papers.values()))
        # How many keys there are in effect, from how often two papers have the same.
        self._variety = (math.comb(self._size, 2) + 1) / (sum(math.comb(len(each), 2) for each in papers.values()) + 1)

    def holders(self, answer: Answer) -> NDArray[np.int_]:
        keys = ((n, _rounded(_numbers(answer.text), n) if answer.is_number else answer.text) for n in self._decimals)
        return np.concatenate([np.zeros(0, int), *(self._papers[key] for key in keys if key in self._papers)])

    def chance(self, holders: int) -> float:
        """The chance that any one paper has this key. The share that do overstates it: among 8, it is 1/8 at least."""
        return max(holders, 1) / (self._size + self._variety)


def _surprise(chance: float) -> int:
    return round(-_STEPS * math.log(chance))


def _chance_of_at_least(surprise: int, chances: Sequence[float]) -> float:
    """The chance that one classmate's paper fits this well. Each of its slots was drawn on its own."""
    sums = np.ones(1)  # the chance of each total surprise
    for chance in chances:
        step = np.zeros(_surprise(chance))
        sums = np.append(sums, step) * (1 - chance) + np.append(step, sums) * chance
    return min(float(sums[surprise:].sum()), 1)


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _rounded(values: Sequence[float], decimals: int) -> tuple[float, ...]:
    return tuple(round(value, decimals or 6) for value in values)
