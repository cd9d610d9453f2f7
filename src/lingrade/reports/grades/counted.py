"""Whose work counts for each student, and which attempts held it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from lingrade.course import Assignment
from lingrade.notebooks.submission.folder import WorkDigests
from lingrade.records.attempts import BY_HAND, Attempt, Attempts
from lingrade.records.decisions import WHICH_WORK, Override, Overrides
from lingrade.records.submitted.folders import submission_folders
from lingrade.records.submitted.following import follow_attempts
from lingrade.records.submitted.order import FiledVersion, among, arrival, contending, copies_of, is_older, versions_in
from lingrade.records.submitted.summaries import Summaries


@dataclass(frozen=True)
class CountedWork:
    """The submission that counts for a student or a group, and how the other attempts stand to it."""

    author: str
    members: frozenset[str]  # everyone whom it is for
    digests: WorkDigests
    sha256: str
    copies: tuple[Attempt, ...]  # every attempt that held these answers
    others: tuple[Attempt, ...]
    rivals: tuple[FiledVersion, ...] = ()  # a copy of each work that may count, where there are several
    counted: FiledVersion | None = None  # None where there was nothing to compare
    thinner_since: tuple[
        FiledVersion, ...
    ] = ()  # later work that lost for answering less, and that staff have not weighed
    forerunners: tuple[Attempt, ...] = ()  # other attempts with the same answer cells, but other code below

    has_documents: bool = False  # beside the notebook

    @property
    def versions(self) -> tuple[FiledVersion, ...]:
        """What staff choose from."""
        return self.rivals or tuple(filter(None, (self.counted, *self.thinner_since)))

    def changed_since(self) -> set[str]:
        """The parts that later, thinner work may answer better."""
        counted = self.counted
        return {p for held in self.thinner_since if counted for p in held.answers.may_improve_on(counted.answers)}

    def as_submitted(self) -> "CountedWork":
        """This work without its drafts, once one of its copies is known to be no draft."""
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
        def origin(rival: FiledVersion) -> str:
            by = f"{rival.student}'s " if len({each.student for each in self.versions}) > 1 else ""
            came = "put in submitted/" if rival.attempt.source == BY_HAND else f"from {rival.attempt.download}"
            return f"`{rival.version.file}` of {by}attempt {rival.attempt.number}, {came}"

        return "; ".join(f"{number}: {origin(rival)}" for number, rival in enumerate(self.versions, 1)) + "."

    def current(self, override: Override) -> Override:
        """The override as if it had been made for the file that now counts, if that holds the same answers."""
        if override.given_for.sha256 not in self.same_work:
            return override
        return override.model_copy(update={"given_for": override.given_for.model_copy(update={"sha256": self.sha256})})


class ClassWork:
    """The work that counts for each student in one assignment. Hold the lock."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.filed = follow_attempts(assignment)
        self._folders = submission_folders(assignment)
        self._summaries = Summaries(assignment)
        self._known: dict[tuple[str, ...], CountedWork] = {}
        self._members: dict[str, frozenset[str]] = {}
        self.authors: dict[str, list[str]] = defaultdict(list)  # by student, who handed something in for them
        for author, work in self.filed.items():
            self._members[author] = frozenset([*assignment.group_of(author), *self._partners(work.record)])
            for member in self._members[author]:
                self.authors[member].append(author)

    def of(self, student: str) -> CountedWork | None:
        authors = tuple(self.authors.get(student, ()))
        if authors and authors not in self._known:
            self._known[authors] = self._counted_work(authors)
        return self._known.get(authors)

    def students_behind(self, work: CountedWork) -> list[str]:
        """Its author, then the other members for whom it counts, as a file of theirs may have counted before."""
        others = sorted(work.members - {work.author})
        return [work.author, *(each for each in others if (self.of(each) or work).author == work.author)]

    def _counted_work(self, authors: tuple[str, ...]) -> CountedWork:
        author, works = self._contending(authors)
        submission, counted = self._summaries.of(author, self._folders[author]), self._counted(author)
        records = [self.filed[each].record for each in authors]
        copies = copies_of(counted, records)
        others = [attempt for record in records for attempt in record.attempts if attempt not in copies]
        rivals = sorted((work[-1] for work in works), key=_as_collected) if len(works) > 1 else []
        sha256 = hashlib.sha256(hashes_of(rivals).encode()).hexdigest() if rivals else submission.sha256
        found = CountedWork(
            author, self._members[author], submission.digests, sha256, (*copies,), (*others,), (*rivals,)
        )
        found = replace(found, has_documents=submission.has_documents)
        return self._with_near_misses(found, works[0][0], authors) if len(works) == 1 else found

    def _with_near_misses(self, work: CountedWork, counted: FiledVersion, authors: tuple[str, ...]) -> CountedWork:
        config, records = self._assignment.course.config, {author: self.filed[author].record for author in authors}
        others = [h for a, record in records.items() for h in versions_in(record, a) if h.attempt in work.others]
        thinner_since = [
            held
            for held in others
            if held.answers.thinner_than(counted.answers)
            and held.answers.paper == counted.answers.paper
            and any(is_older(config, copy, held.attempt) for copy in work.copies)
            and not any(is_older(config, held.attempt, copy) for copy in work.copies)
            and held.attempt.number > (records[held.student].chosen_among or 0)
            and not any(held.version.sha256 in choice.given_for.answer for choice in self._choices(authors))
        ]
        return replace(
            work,
            counted=counted,
            thinner_since=tuple(sorted(thinner_since, key=_as_collected)),
            forerunners=tuple(held.attempt for held in others if held.answers.same_in_place(counted.answers)),
        )

    def _contending(self, authors: tuple[str, ...]) -> tuple[str, list[list[FiledVersion]]]:
        """Who has the work that counts, or one of those that may; and all that may."""
        config = self._assignment.course.config
        if len(authors) == 1:
            return authors[0], contending(config, self.filed[authors[0]].record, authors[0])
        for author in authors:
            self.filed[author].read_answers()
        own = {author: contending(config, self.filed[author].record, author) for author in authors}
        works = among(config, (held for author in authors for work in own[author] for held in work))
        works = self._preferred(works, [work for author in authors for work in own[author]]) or works
        if not works:
            return authors[0], []
        first = min(works[0], key=lambda h: (len(own[h.student]), h.answers.damaged, arrival(config, h.attempt)))
        return first.student, works if len(works) > 1 else own[first.student]

    def _preferred(
        self, works: list[list[FiledVersion]], each_members: list[list[FiledVersion]]
    ) -> list[list[FiledVersion]]:
        """The one that staff last chose, if they had all of these works to choose from."""
        students = {held.student for work in each_members for held in work}
        made_for = {student: self._choices([student]) for student in students}
        choices = [
            (choice.time, work)
            for work in works + each_members
            for held in work
            for choice in made_for[held.student]
            if choice.given_for.sha256 == held.version.sha256
            and all(any(copy.version.sha256 in choice.given_for.answer for copy in each) for each in works)
        ]
        return [max(choices, key=lambda choice: choice[0])[1]] if choices else []

    def _choices(self, students: Iterable[str]) -> list[Override]:
        standing = (Overrides.read(self._assignment, student).standing() for student in students)
        return [overrides[WHICH_WORK] for overrides in standing if WHICH_WORK in overrides]

    def _counted(self, author: str) -> Attempt:
        record = self.filed[author].record
        return next(attempt for attempt in record.attempts if attempt.number == record.counted)

    def _partners(self, record: Attempts) -> set[str]:
        """A member may be added with a later upload, whether or not that is the one that counts."""
        counted = record.get(record.counted)
        copies = copies_of(counted, [record]) if counted else []
        later = [a for a in record.attempts if counted and is_older(self._assignment.course.config, counted, a)]
        return {partner for attempt in (*copies, *later) for partner in attempt.partners}


def hashes_of(rivals: list[FiledVersion] | tuple[FiledVersion, ...]) -> str:
    return " ".join(sorted(rival.version.sha256 for rival in rivals))


def _as_collected(held: FiledVersion) -> tuple[object, ...]:
    return held.attempt.collected, held.student, held.attempt.number, held.version.file
