"""Whether the questions of each pool proved equally hard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lingrade.course import Exam
from lingrade.records.decisions import Void
from lingrade.reports.class_report.population import Work

FEWEST = 5  # scores on a question, and on the rest of its pool
_FALSE_ALARMS = 0.05  # in a fair exam, over all its questions
_DEALS = 999

Shares = Mapping[str, Sequence[float]]  # of the points, by question, for one pool


@dataclass(frozen=True)
class Outcome:
    question: str
    dealt: int
    counted: int
    share: float | None
    is_compared: bool
    decision: Void | None
    is_harder: bool = False
    cost: float = 0  # in points, on average, against the questions that have no warning
    remedy: float = 0  # the adjustment that makes that good


@dataclass(frozen=True)
class Pool:
    slot: str
    outcomes: list[Outcome]
    marked_only: bool


def pools(exam: Exam, works: list[Work], voids: Mapping[str, Void]) -> list[Pool]:
    earned = {slot: _earned(exam, slot, works) for slot in exam.slots}
    shares = [{name: [s for s in each if s is not None] for name, each in pool.items()} for pool in earned.values()]
    harder, found = harder_than_chance(shares), []
    for (slot, dealt), pool in zip(earned.items(), shares, strict=True):
        outcomes, points = [], exam.slots[slot].points
        usual = [share for name, each in pool.items() if name not in harder for share in each]
        for name, own in pool.items():
            mean, decision = float(np.mean(own)) if own else None, voids.get(slot) or voids.get(name)
            outcome = Outcome(name, len(dealt[name]), len(own), mean, name in _comparable(pool), decision)
            if name in harder:
                cost, remedy = np.mean(usual) - np.mean(own), _levelling(own, float(np.mean(usual)))
                outcome = replace(outcome, is_harder=True, cost=float(points * cost), remedy=points * remedy)
            outcomes.append(outcome)
        found.append(Pool(slot, outcomes, _is_being_marked(exam, slot, works)))
    return found


def harder_than_chance(exam: Sequence[Shares]) -> set[str]:
    """A permutation test, on the largest shortfall in the whole exam, since any question might have stood out.

    The questions were dealt at random. If they are equally hard, dealing the same scores again changes nothing.
    """
    rng, seen, by_chance = np.random.default_rng(0), {}, np.zeros(_DEALS)
    for pool in exam:
        shares = np.array([share for each in pool.values() for share in sorted(each)])
        names = _comparable(pool)
        if not names or np.ptp(shares) < 1e-9:
            continue
        standard = (shares - shares.mean()) / shares.std()
        deals = np.vstack([standard, rng.permuted(np.tile(standard, (_DEALS, 1)), axis=1)])
        ends = np.cumsum([len(each) for each in pool.values()])
        for name, hands in zip(pool, np.split(deals, ends[:-1], axis=1), strict=True):
            if name in names:
                shortfalls = _shortfalls(hands, len(shares))
                seen[name], by_chance = shortfalls[0], np.maximum(by_chance, shortfalls[1:])
    chances = {name: (1 + (by_chance >= own - 1e-9).sum()) / (1 + _DEALS) for name, own in seen.items()}
    return {name for name, chance in chances.items() if chance <= _FALSE_ALARMS}


def _shortfalls(hands: NDArray[np.float64], everyone: int) -> NDArray[np.float64]:
    """How far each row's sum falls short, in standard errors."""
    size = hands.shape[1]
    return np.asarray(-hands.sum(axis=1) / np.sqrt(size * (everyone - size) / (everyone - 1)))


def _comparable(pool: Shares) -> list[str]:
    everyone = sum(map(len, pool.values()))
    return [name for name, own in pool.items() if FEWEST <= len(own) <= everyone - FEWEST]


def _earned(exam: Exam, slot: str, works: list[Work]) -> dict[str, list[float | None]]:
    """A question that has left the pool since is there too."""
    earned: dict[str, list[float | None]] = {name: [] for name in exam.slots[slot].pool}
    # Blanks have their zero at once, so a question that is marked last would look hard until then.
    marked_only = _is_being_marked(exam, slot, works)
    for work in works:
        part = work.grade.parts[slot].before_void or work.grade.parts[slot]
        score = None if marked_only and not work.result.written[slot] else part.score
        earned.setdefault(work.result.question(slot), []).append(None if score is None else min(score / part.points, 1))
    return earned


def _is_being_marked(exam: Exam, slot: str, works: list[Work]) -> bool:
    parts = (work.grade.parts[slot] for work in works)
    return slot in exam.written and any((part.before_void or part).score is None for part in parts)


def _levelling(shares: Sequence[float], wanted: float) -> float:
    """The share to add for a mean of `wanted`. It is more than the gap, as nobody goes above full points."""
    added = np.linspace(0, 1, 201)
    return float(np.interp(wanted - 1e-9, [np.minimum(np.add(shares, each), 1).mean() for each in added], added))
