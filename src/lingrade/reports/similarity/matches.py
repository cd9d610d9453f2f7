"""Which submissions share more that is rare than chance would explain."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lingrade.reports.similarity.work import Topic, Work

THRESHOLD = 3.5  # benchmarks/similarity.py measures what it finds

# By the kind of topic: how many shared traits count for anything, and how many make one point.
_FEWEST = {"code": 3, "behaviour": 1, "names": 4, "comments": 5, "written": 12}
_ONE_POINT = {"code": 8, "behaviour": 2, "names": 8, "comments": 20, "written": 4}
# What a quarter of the class writes is common, or this many in a small class.
_COMMON_SHARE, _COMMON_AT_LEAST = 0.25, 6
# Full agreement adds this many times the points. Each pair is taken to differ in a few traits, as little proves little.
_FOR_AGREEMENT, _ASSUMED_DIFFERENT = 3, 5
# A near-copy has this much of what is unusual in it from one other submission, in at least this many topics.
_RING_SHARE, _RING_TOPICS = 0.6, 3
# For each submission: the entries of the index that are read, and the submissions that it is then compared with.
_ENTRIES_READ, _CANDIDATES = 10_000, 8


@dataclass(frozen=True)
class Evidence:
    topic: Topic
    points: float
    traits: frozenset[int]
    others: int  # further submissions that have a typical one of these traits


@dataclass(frozen=True)
class Match:
    first: Work
    second: Work
    evidence: list[Evidence]  # the strongest first
    agreement: float  # from 0 to 1: how much of the unusual code in either one's exercises is in both

    @property
    def points(self) -> float:
        """Students who meet by chance in two answers still differ in the others."""
        return sum(each.points for each in self.evidence) * (1 + _FOR_AGREEMENT * self.agreement**2)


def find_matches(works: Sequence[Work]) -> list[Match]:
    """The strongest first. Of a large ring, only enough pairs to connect it."""
    index = _Index(works)
    pairs = {(min(a, b), max(a, b)) for a in range(len(works)) for b in index.candidates[a]}
    matches = (index.match(a, b) for a, b in sorted(pairs))
    return sorted((match for match in matches if match.points >= THRESHOLD), key=lambda match: -match.points)


class _Index:
    """Submissions go by their positions."""

    def __init__(self, works: Sequence[Work]) -> None:
        self._works = works
        self._sizes = [Counter(work.topics.values()) for work in works]
        self._answers = [{t for t, topic in w.topics.items() if topic.kind == "code" and topic.name} for w in works]
        held = Counter(trait for work in works for trait in work.topics)
        self._holders: dict[int, list[int]] = defaultdict(list)
        for position, work in enumerate(works):
            for trait in work.topics:
                if held[trait] > 1:
                    self._holders[trait].append(position)
        self.candidates = list(self._candidates())

        # Near-copies count as one voice, or a ring would make its own code common.
        self._voices: list[int] = []
        for position, candidates in enumerate(self.candidates):
            earlier = (self._voices[other] for other in candidates if other < position)
            self._voices.append(next((v for v in earlier if self._is_near_copy(position, v)), position))
        self._spread = {trait: len({self._voices[p] for p in holders}) for trait, holders in self._holders.items()}
        self._common = max(_COMMON_AT_LEAST, _COMMON_SHARE * len(set(self._voices)))

    def _candidates(self) -> Iterator[list[int]]:
        """For each submission, those that hold most of its rarest traits."""
        # The traits of one answer tend to have the same holders, who need reading only once.
        circles = sorted({tuple(holders) for holders in self._holders.values()}, key=lambda each: (len(each), each))
        ranks, arrays = {circle: rank for rank, circle in enumerate(circles)}, [np.array(each) for each in circles]
        rank_of = {trait: ranks[tuple(holders)] for trait, holders in self._holders.items()}
        for work in self._works:
            votes, room = np.zeros(len(self._works)), _ENTRIES_READ
            within = dict(sorted(Counter(rank_of[t] for t in work.topics if t in rank_of).items()))
            for rank, traits in within.items():
                holders = arrays[rank]
                votes[holders[:room]] += math.log1p(traits) * math.log1p(len(self._works) / len(holders))
                room -= len(holders)
                if room <= 0:
                    break
            voted = np.flatnonzero(votes)
            best = voted[np.argsort(-votes[voted], kind="stable")[: _CANDIDATES + len(work.members)]].tolist()
            # The first holder of its largest circle too, or a large ring would fall apart into its closest factions.
            first = [circles[max(within, key=within.__getitem__)][0]] if within else []
            yield [other for other in first + best if not work.members & self._works[other].members]

    def _shared(self, a: int, b: int) -> dict[Topic, list[int]]:
        topics, shared = self._works[a].topics, defaultdict(list)
        for trait in topics.keys() & self._works[b].topics.keys():
            shared[topics[trait]].append(trait)
        return {topic: traits for topic, traits in shared.items() if len(traits) >= _FEWEST[topic.kind]}

    def _is_near_copy(self, a: int, b: int) -> bool:
        alike = [
            topic
            for topic, traits in self._shared(a, b).items()
            if topic.kind in {"code", "written"} and len(traits) >= _RING_SHARE * self._sizes[a][topic]
        ]
        own = [topic for topic, size in self._sizes[a].items() if topic.kind == "code" and size >= _FEWEST["code"]]
        return len(alike) >= max(_RING_TOPICS, _RING_SHARE * len(own))

    def match(self, a: int, b: int) -> Match:
        evidence = (self._evidence(a, b, topic, traits) for topic, traits in self._shared(a, b).items())
        ordered = sorted(filter(None, evidence), key=lambda each: (-each.points, each.topic))
        both = len(self._answers[a] & self._answers[b])
        either = len(self._answers[a]) + len(self._answers[b]) - both
        return Match(self._works[a], self._works[b], ordered, both / (either + _ASSUMED_DIFFERENT))

    def _evidence(self, a: int, b: int, topic: Topic, shared: list[int]) -> Evidence | None:
        theirs = len({self._voices[a], self._voices[b]})
        others = {trait: max(0, self._spread[trait] - theirs) for trait in shared}
        rare = [trait for trait in shared if others[trait] + 1 < self._common]
        if len(rare) < _FEWEST[topic.kind]:
            return None
        # The traits of one answer come together, so each further one adds less.
        points = sum(
            (1 - math.log(count + 1, self._common)) * math.log2(1 + 1 / (_ONE_POINT[topic.kind] + place))
            for place, count in enumerate(sorted(others[trait] for trait in rare))
        )
        # Answers that differ in most of what is unusual about them have met by chance.
        overlap = len(shared) / max(len(shared), min(self._sizes[a][topic], self._sizes[b][topic]))
        holders = sorted(len(self._holders[trait]) for trait in rare)
        return Evidence(topic, points * overlap, frozenset(rare), holders[len(holders) // 2] - 2)
