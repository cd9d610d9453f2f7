"""Whose work counts for each student, and which attempts held it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from lingrade.course import Course
from lingrade.notebooks.submission.folder import read_submission
from lingrade.records.attempts import BY_HAND, Attempt, Attempts
from lingrade.records.decisions import WHICH_WORK, Override, read_overrides
from lingrade.records.submitted.folders import submission_folders
from lingrade.records.submitted.following import follow_attempts
from lingrade.records.submitted.order import Held, among, arrival, contending, copies_of, held_in, is_older


@dataclass(frozen=True)
class HandIn:
    author: str
    members: frozenset[str]  # everyone whom it is for
    digest: str
    companions_digest: str
    sha256: str
    has_modules: bool  # of the student's own
    copies: tuple[Attempt, ...]  # every attempt that held these answers
    others: tuple[Attempt, ...]
    rivals: tuple[Held, ...] = ()  # a copy of each work that may count, where there are several
    counted: Held | None = None  # None where there was nothing to compare
    thinner_since: tuple[Held, ...] = ()  # later work that lost for answering less, and that staff have not weighed
    forerunners: tuple[Attempt, ...] = ()  # others, which differ from it only below the answer cells

    @property
    def versions(self) -> tuple[Held, ...]:
        """What staff choose from."""
        return self.rivals or tuple(filter(None, (self.counted, *self.thinner_since)))

    def changed_since(self) -> set[str]:
        """The parts that later, thinner work may answer better."""
        counted = self.counted
        return {p for held in self.thinner_since if counted for p in held.answers.may_improve_on(counted.answers)}

    def as_submitted(self) -> "HandIn":
        """Without drafts, once one of its copies is known to be none."""
        is_submitted = any(copy.draft is False for copy in self.copies)
        return replace(self, copies=tuple(copy for copy in self.copies if not (copy.draft and is_submitted)))

    @cached_property
    def same_work(self) -> set[str]:
        """The hashes of the files that hold these answers. What staff decided for one holds for all."""
        if len({id(rival.attempt) for rival in self.rivals}) > 1:
            return {self.sha256}
        if self.rivals:
            return {"", self.sha256, *(rival.version.sha256 for rival in self.rivals)}
        return {self.sha256, *filter(None, (copy.notebook for copy in self.copies))}

    def listed_versions(self) -> str:
        def origin(rival: Held) -> str:
            by = f"{rival.student}'s " * (len({each.student for each in self.versions}) > 1)
            came = "put in submitted/" if rival.attempt.source == BY_HAND else f"from {rival.attempt.download}"
            return f"`{rival.version.file}` of {by}attempt {rival.attempt.number}, {came}"

        return "; ".join(f"{number}: {origin(rival)}" for number, rival in enumerate(self.versions, 1)) + "."

    def current(self, override: Override) -> Override:
        """As if it had been made for the file that now counts, if that holds the same answers."""
        if override.occasion.sha256 not in self.same_work:
            return override
        return override.model_copy(update={"occasion": override.occasion.model_copy(update={"sha256": self.sha256})})


class HandIns:
    """Of one assignment. Hold the lock."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        self.dossiers = follow_attempts(course, name)
        self._folders = submission_folders(course, name)
        self._known: dict[tuple[str, ...], HandIn] = {}
        groups = {student: group for group in course.assignment(name).groups for student in group}
        self._members: dict[str, frozenset[str]] = {}
        self.authors: dict[str, list[str]] = defaultdict(list)  # by student, who handed something in for them
        for author, dossier in self.dossiers.items():
            self._members[author] = frozenset([author, *groups.get(author, ()), *self._partners(dossier.record)])
            for member in self._members[author]:
                self.authors[member].append(author)

    def of(self, student: str) -> HandIn | None:
        authors = tuple(self.authors.get(student, ()))
        if authors and authors not in self._known:
            self._known[authors] = self._hand_in(authors)
        return self._known.get(authors)

    def _hand_in(self, authors: tuple[str, ...]) -> HandIn:
        author, works = self._contending(authors)
        submission, counted = read_submission(author, self._folders[author]), self._counted(author)
        records = [self.dossiers[each].record for each in authors]
        copies = copies_of(counted, records)
        others = [attempt for record in records for attempt in record.attempts if attempt not in copies]
        rivals = sorted((work[-1] for work in works), key=_as_collected) if len(works) > 1 else []
        sha256 = hashlib.sha256(hashes_of(rivals).encode()).hexdigest() if rivals else submission.sha256
        digests = submission.digest, submission.companions_digest, sha256
        has_modules = any(name.endswith(".py") for name in submission.companions)
        found = HandIn(author, self._members[author], *digests, has_modules, (*copies,), (*others,), (*rivals,))
        return self._with_near_misses(found, works[0][0], authors) if len(works) == 1 else found

    def _with_near_misses(self, hand_in: HandIn, counted: Held, authors: tuple[str, ...]) -> HandIn:
        config, records = self._course.config, {author: self.dossiers[author].record for author in authors}
        others = [h for a, record in records.items() for h in held_in(record, a) if h.attempt in hand_in.others]
        thinner_since = [
            held
            for held in others
            if held.answers.thinner_than(counted.answers)
            and held.answers.paper == counted.answers.paper
            and any(is_older(config, copy, held.attempt) for copy in hand_in.copies)
            and not any(is_older(config, held.attempt, copy) for copy in hand_in.copies)
            and held.attempt.number > (records[held.student].chosen_among or 0)
            and not any(held.version.sha256 in choice.occasion.answer for choice in self._choices(authors))
        ]
        return replace(
            hand_in,
            counted=counted,
            thinner_since=tuple(sorted(thinner_since, key=_as_collected)),
            forerunners=tuple(held.attempt for held in others if held.answers.same_in_place(counted.answers)),
        )

    def _contending(self, authors: tuple[str, ...]) -> tuple[str, list[list[Held]]]:
        """Who has the work that counts, or one of those that may; and all that may."""
        config = self._course.config
        for author in authors if len(authors) > 1 else ():
            self.dossiers[author].read_answers()
        own = {author: contending(config, self.dossiers[author].record, author) for author in authors}
        if len(authors) == 1:
            return authors[0], own[authors[0]]
        works = among(config, (held for author in authors for work in own[author] for held in work))
        works = self._preferred(works, [work for author in authors for work in own[author]]) or works
        if not works:
            return authors[0], []
        first = min(works[0], key=lambda h: (len(own[h.student]), h.answers.damaged, arrival(config, h.attempt)))
        return first.student, works if len(works) > 1 else own[first.student]

    def _preferred(self, works: list[list[Held]], each_members: list[list[Held]]) -> list[list[Held]]:
        """The one that staff last chose, if they had all of these works to choose from."""
        students = {held.student for work in each_members for held in work}
        made_for = {student: self._choices([student]) for student in students}
        choices = [
            (choice.time, work)
            for work in works + each_members
            for held in work
            for choice in made_for[held.student]
            if choice.occasion.sha256 == held.version.sha256
            and all(any(copy.version.sha256 in choice.occasion.answer for copy in each) for each in works)
        ]
        return [max(choices, key=lambda choice: choice[0])[1]] if choices else []

    def _choices(self, students: Iterable[str]) -> list[Override]:
        standing = (read_overrides(self._course, self._name, student).standing() for student in students)
        return [overrides[WHICH_WORK] for overrides in standing if WHICH_WORK in overrides]

    def _counted(self, author: str) -> Attempt:
        record = self.dossiers[author].record
        return next(attempt for attempt in record.attempts if attempt.number == record.counted)

    def _partners(self, record: Attempts) -> set[str]:
        """A member may be added with a later upload, whether or not that is the one that counts."""
        counted = record.get(record.counted)
        copies = copies_of(counted, [record]) if counted else []
        later = [a for a in record.attempts if counted and is_older(self._course.config, counted, a)]
        return {partner for attempt in (*copies, *later) for partner in attempt.partners}


def hashes_of(rivals: list[Held] | tuple[Held, ...]) -> str:
    return " ".join(sorted(rival.version.sha256 for rival in rivals))


def _as_collected(held: Held) -> tuple[object, ...]:
    return held.attempt.collected, held.student, held.attempt.number, held.version.file
