"""Moving attempts that were filed under the wrong id, with everything that was made of them. Hold the lock.

The old record changes last, and every step before that can be repeated, so collecting again finishes a killed move.
"""

from collections.abc import Callable, Collection, Iterator

from lingrade.course import Assignment
from lingrade.lms.collect.names import tagged
from lingrade.records.attempts import BY_HAND, NONE, Attempt, attempts_folder
from lingrade.records.moving import forget_attempts, move_belongings
from lingrade.records.submitted.contents import discard
from lingrade.records.submitted.filed_work import FiledWork

Move = tuple[str, str]  # from, to


def refile(
    assignment: Assignment, moves: Collection[Move], belongs_to: Callable[[str, Attempt], str], roster: Collection[str]
) -> Iterator[str]:
    """Yields a line for each choice that it makes."""
    # Whoever is to receive must first be rid of what is not theirs, or two swapped students' marks would mix.
    leaving = {old for old, _ in moves}
    first, then = [], []
    for old, new in sorted(moves):
        halfway = f".{tagged(f'{old} {new}')}"  # the dot hides it from every list of students
        if old.startswith("."):
            then.append((old, new, new))
        elif new in leaving or attempts_folder(assignment, halfway).exists():
            first.append((old, halfway, new))
            then.append((halfway, new, new))
        else:
            first.append((old, new, new))
    for old, new, owner in [*first, *then]:
        source = FiledWork(assignment, old)
        source.keep_what_staff_put()
        attempts = source.record.attempts
        theirs = [attempt for attempt in attempts if belongs_to(old, attempt) == owner]
        # What staff put in by hand goes along, unless it may be another student's own.
        by_hand = [attempt for attempt in attempts if attempt.source == BY_HAND]
        if old in roster or any(attempt not in theirs + by_hand for attempt in attempts):
            by_hand = [attempt for attempt in by_hand if attempt.notebook in {each.notebook for each in theirs}]
        moving = [attempt for attempt in attempts if attempt in theirs + by_hand]
        if theirs:
            _move(source, FiledWork(assignment, new), moving, old in roster)
        if any(attempt.source == BY_HAND for attempt in source.record.attempts):
            folder = f"submitted/{old}/{assignment}"
            yield f"What was put in {folder} by hand stays with {old}, though other work went to {owner}."


def _move(source: FiledWork, target: FiledWork, moving: list[Attempt], enrolled: bool) -> None:
    record = source.record
    target.keep_what_staff_put()
    arrived = {}
    for attempt in moving:
        same = (attempt.collected, attempt.files)
        known = [each for each in target.record.attempts if (each.collected, each.files) == same]
        if known or source.files_of(attempt).exists():
            unread = attempt.model_copy(update={"versions": None})  # the other student has other exam papers
            arrived[attempt.number] = known[0] if known else target.add_copy(unread, source.files_of(attempt))
    if record.chosen in arrived:
        target.record.choose(arrived[record.chosen].number)
    target.save()

    record.attempts = [attempt for attempt in record.attempts if attempt not in moving]
    if not record.get(record.counted) and (record.counted or not record.attempts):
        counts = target.should_count() in arrived.values()
        move_belongings(source.assignment, source.student, target.student, counts, enrolled)
        record.counted = None
    record.chosen = record.chosen if record.chosen == NONE or record.get(record.chosen) else None
    for attempt in moving:
        discard(source.files_of(attempt))
    if record.attempts:
        source.save()
    else:
        forget_attempts(source.assignment, source.student)
