"""Whose file counts for each student, and what is known of when it came."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from lingrade.attempts import read_attempts
from lingrade.course import Course
from lingrade.intake import read_submission, submission_folders
from lingrade.result import load_result
from lingrade.timestamp import read_timestamp


@dataclass(frozen=True)
class HandIn:
    author: str
    members: frozenset[str]  # everyone whom it is for
    digest: str
    sha256: str
    time: datetime | None = None  # when these bytes first came, in UTC
    marked_late: bool | None = None
    first_collected: datetime | None = None  # of copies that came without a time: they cannot have come later
    cautions: tuple[str, ...] = ()


class HandIns:
    """Of one assignment. Files are read only when asked for."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        self._folders = submission_folders(course, name)
        self._attempts = {author: read_attempts(course, name, author) for author in self._folders}
        self._own: dict[str, HandIn] = {}
        groups = {student: group for group in course.assignment(name).groups for student in group}
        self._members: dict[str, frozenset[str]] = {}
        self.authors: dict[str, list[str]] = defaultdict(list)  # by student, who handed something in for them
        for author, record in self._attempts.items():
            partners = [p for attempt in record.attempts if attempt.number == record.counted for p in attempt.partners]
            self._members[author] = frozenset([author, *groups.get(author, ()), *partners])
            for member in self._members[author]:
                self.authors[member].append(author)

    def of(self, student: str) -> HandIn | None:
        offered = [self._read(author) for author in self.authors.get(student, ())]
        if len(offered) < 2:
            return next(iter(offered), None)
        # Of a group's identical files the first counts, and of its different ones the last that can be read.
        first_copies: dict[str, HandIn] = {}
        for each in sorted(offered, key=lambda each: (bool(each.marked_late), _when(each, datetime.max))):
            first_copies.setdefault(each.sha256, each)
        chosen = max(first_copies.values(), key=lambda each: (self._is_readable(each), _when(each, datetime.min)))
        if len(first_copies) == 1:
            return chosen
        caution = f"The group handed in different files. That of {chosen.author} counts."
        return replace(chosen, cautions=(*chosen.cautions, caution))

    def _is_readable(self, hand_in: HandIn) -> bool:
        result = load_result(self._course, self._name, hand_in.author)
        return bool(hand_in.sha256) and not (result and result.status == "unreadable")

    def _read(self, author: str) -> HandIn:
        if author not in self._own:
            submission = read_submission(author, self._folders[author])
            hand_in = HandIn(author, self._members[author], submission.digest, submission.sha256)
            self._own[author] = self._timed(hand_in)
        return self._own[author]

    def _timed(self, hand_in: HandIn) -> HandIn:
        config, record = self._course.config, self._attempts[hand_in.author]
        same = [
            attempt
            for attempt in record.attempts
            if (attempt.notebook == hand_in.sha256 and (hand_in.sha256 or attempt.number == record.counted))
            or (not attempt.notebook and any(file.sha256 == hand_in.sha256 for file in attempt.files))
        ]
        times = [config.local(attempt.time).astimezone(UTC) for attempt in same if attempt.time]
        hand_in = replace(
            hand_in,
            marked_late=min((attempt.marked_late for attempt in same if attempt.marked_late is not None), default=None),
            first_collected=min((attempt.collected for attempt in same if not attempt.time), default=None),
        )
        if times:
            return replace(hand_in, time=min(times))
        if record.attempts and not same:
            caution = "The file in submitted/ is none of those that were collected, so their times do not count."
            hand_in = replace(hand_in, cautions=(caution,))
        try:
            time = read_timestamp(config, self._folders[hand_in.author])
        except ValueError as error:
            return replace(hand_in, cautions=(*hand_in.cautions, f"timestamp.txt was ignored: {error}."))
        return replace(hand_in, time=time and time.astimezone(UTC))


def _when(hand_in: HandIn, otherwise: datetime) -> datetime:
    return hand_in.time or otherwise.replace(tzinfo=UTC)
