"""Which of a student's attempts counts: the rule in `counting`, with what downloads say of their order."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from lingrade.config import Config
from lingrade.notebooks.submission.counting import Answers, Version, contenders
from lingrade.records.attempts import BY_HAND, Attempt, Attempts


@dataclass(frozen=True)
class FiledVersion:
    """A file, and the attempt that holds it."""

    attempt: Attempt
    version: Version
    student: str = ""

    @property
    def answers(self) -> Answers:
        return self.version.answers


def versions_in(record: Attempts, student: str = "") -> list[FiledVersion]:
    return [
        FiledVersion(attempt, version, student)
        for attempt in record.attempts
        if attempt.number == record.chosen or not any(is_rewrite(attempt, other) for other in record.attempts)
        for version in attempt.versions or ()
    ]


def contending(config: Config, record: Attempts, student: str = "") -> list[list[FiledVersion]]:
    """The work that may count. Staff's choice beats all that they had to choose from, and all that is older."""
    held, chosen = versions_in(record, student), record.get(record.chosen)
    if record.chosen is None:
        return among(config, held)
    seen = [a for a in record.attempts if a.number <= (record.chosen_among or record.last_number)]
    known = [each.answers for each in held if each.attempt in seen]
    open_still = [
        each
        for each in held
        if each.attempt is chosen
        or not (any(map(each.answers.same_as, known)) or any(is_older(config, each.attempt, old) for old in seen))
    ]

    def is_before(one: FiledVersion, other: FiledVersion) -> bool:
        stands_for = seen if one.attempt is chosen and other.attempt is not chosen else [one.attempt]
        return any(is_older(config, attempt, other.attempt) for attempt in stands_for)

    return contenders(open_still, lambda each: each.answers, is_before)


def among(config: Config, held: Iterable[FiledVersion]) -> list[list[FiledVersion]]:
    return contenders(held, lambda each: each.answers, lambda one, other: is_older(config, one.attempt, other.attempt))


def should_count(config: Config, record: Attempts) -> Attempt | None:
    """Where several contend, it is one of them, and the grade is pending."""
    works = contending(config, record)
    if not works:  # nothing can be graded, or there was nothing to compare
        return record.get(record.last_number if record.chosen is None else record.chosen)

    def unfitness(copy: FiledVersion) -> tuple[object, ...]:
        # The first, so that a later file gains nothing by differing in a way that we overlook.
        attempt, answers = copy.attempt, copy.answers
        first = arrival(config, attempt), attempt.number
        return not attempt.notebook, answers.damaged, answers.script, attempt.number != record.counted, first

    return min((copy for copies in works for copy in copies), key=unfitness).attempt


def copies_of(attempt: Attempt, records: Iterable[Attempts]) -> list[Attempt]:
    """The attempts that held its answers, itself included."""
    if not attempt.notebook:
        return [attempt]
    copies = {id(attempt): attempt}
    for record in records:
        for each in versions_in(record):
            if any(each.answers.same_as(version.answers) for version in attempt.versions or ()):
                copies[id(each.attempt)] = each.attempt
        for other in record.attempts:
            has_the_file = any(file.sha256 == attempt.notebook != other.notebook for file in other.files)
            if attempt.source == BY_HAND and has_the_file:  # staff picked one of its files
                copies[id(other)] = other
    return list(copies.values())


def arrival(config: Config, attempt: Attempt) -> tuple[bool, datetime, int]:
    """For sorting, as far as anything tells."""
    time = config.local(attempt.time) if attempt.time else datetime.max.replace(tzinfo=UTC)
    return bool(attempt.marked_late), time, attempt.serial or 0


def is_older(config: Config, one: Attempt, other: Attempt) -> bool:
    """Whether the downloads say that `one` came before `other`."""
    time = one.time or (one.collected if one.source == BY_HAND else None)
    if time and other.time and config.local(time) != config.local(other.time):
        return config.local(time) < config.local(other.time)
    return one.source == other.source and bool(one.serial and other.serial and one.serial < other.serial)


def is_rewrite(one: Attempt, original: Attempt) -> bool:
    """A student can still edit a folder in the exchange after handing it in, and it keeps its time."""
    same_folder = one.source == original.source == "exchange" and one.time == original.time
    return same_folder and bool(original.notebook) and one.number > original.number
