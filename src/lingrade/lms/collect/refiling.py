"""Moving attempts that were filed under the wrong id, with everything that was made of them. Hold the lock.

The old record changes last, and every step before that can be repeated, so collecting again finishes a killed move.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from lingrade.course import Course
from lingrade.lms.collect.names import tagged
from lingrade.records import store
from lingrade.records.attempts import BY_HAND, NONE, Attempt, attempts_folder
from lingrade.records.decisions import Overrides
from lingrade.records.gradebook.refile import forget_student, move_submission
from lingrade.records.history import History
from lingrade.records.results import load_result, save_result
from lingrade.records.submitted.contents import discard
from lingrade.records.submitted.filed_work import Dossier

_STAGES = ("submitted", "autograded", "feedback")
_LOGS: dict[str, tuple[type[store.Stored], str]] = {
    "history": (History, "gradings"),
    "overrides": (Overrides, "entries"),
}

Move = tuple[str, str]  # from, to


def refile(
    course: Course,
    name: str,
    moves: Collection[Move],
    belongs_to: Callable[[str, Attempt], str],
    roster: Collection[str],
) -> Iterator[str]:
    """Yields a line for each choice that it makes."""
    # Whoever is to receive must first be rid of what is not theirs, or two swapped students' marks would mix.
    leaving = {old for old, _ in moves}
    first, then = [], []
    for old, new in sorted(moves):
        halfway = f".{tagged(f'{old} {new}')}"  # the dot hides it from every list of students
        if old.startswith("."):
            then.append((old, new, new))
        elif new in leaving or attempts_folder(course, name, halfway).exists():
            first.append((old, halfway, new))
            then.append((halfway, new, new))
        else:
            first.append((old, new, new))
    for old, new, owner in [*first, *then]:
        source = Dossier(course, name, old)
        source.keep_what_staff_put()
        attempts = source.record.attempts
        theirs = [attempt for attempt in attempts if belongs_to(old, attempt) == owner]
        # What staff put in by hand goes along, unless it may be another student's own.
        nobody_stays = old not in roster and all(a in theirs or a.source == BY_HAND for a in attempts)
        notebooks = {attempt.notebook for attempt in theirs}
        moving = [
            a for a in attempts if a in theirs or (a.source == BY_HAND and (nobody_stays or a.notebook in notebooks))
        ]
        if theirs:
            yield from _move(source, Dossier(course, name, new), moving, old in roster)
        if any(attempt.source == BY_HAND for attempt in source.record.attempts):
            yield f"What was put in submitted/{old}/{name} by hand stays with {old}, though other work went to {owner}."


def move_belongings(course: Course, name: str, old: str, new: str, counts: bool, enrolled: bool) -> list[str]:
    """Everything but the attempts. `counts` says whether this work, and not some of `new`'s own, is to be graded."""
    replaced = move_submission(course, name, old, new, counts)
    for kind, (log, key) in _LOGS.items():
        source, target = (course.state / kind / student / f"{name}.json" for student in (old, new))
        if source.exists():
            own, moved = (getattr(store.load(path, log), key) for path in (target, source))
            moved = [entry for entry in moved if entry not in own]
            store.save(target, log.model_validate({key: own + moved if counts else moved + own}))
            source.unlink()
    if counts and (result := load_result(course, name, old)):
        save_result(course, name, result.model_copy(update={"student": new}))
    (course.state / "results" / old / f"{name}.json").unlink(missing_ok=True)
    if counts:
        discard(course.student_folder("feedback", new, name))
    for stage in _STAGES:
        discard(course.student_folder(stage, old, name))
    for parent in (*(course.root / stage for stage in _STAGES), *(course.state / kind for kind in (*_LOGS, "results"))):
        _remove_if_empty(parent / old)
    if not enrolled and not (course.root / "submitted" / old).exists():
        forget_student(course, old)
    return [f"{new} had two marks for {part}: {kept:g} stands, not {lost:g}." for part, kept, lost in replaced]


def _move(source: Dossier, target: Dossier, moving: list[Attempt], enrolled: bool) -> list[str]:
    course, record = source.course, source.record
    target.keep_what_staff_put()
    arrived = {}
    for attempt in moving:
        known = [a for a in target.record.attempts if (a.collected, a.files) == (attempt.collected, attempt.files)]
        if known or source.files_of(attempt).exists():
            unread = attempt.model_copy(update={"versions": None})  # the other student has other exam papers
            arrived[attempt.number] = known[0] if known else target.add_copy(unread, source.files_of(attempt))
    if record.chosen in arrived:
        target.record.choose(arrived[record.chosen].number)
    target.save()

    record.attempts = [attempt for attempt in record.attempts if attempt not in moving]
    notes = []
    if not record.get(record.counted) and (record.counted or not record.attempts):
        counts = target.should_count() in arrived.values()
        notes = move_belongings(course, source.name, source.student, target.student, counts, enrolled)
        record.counted = None
    record.chosen = record.chosen if record.chosen == NONE or record.get(record.chosen) else None
    for attempt in moving:
        discard(source.files_of(attempt))
    if record.attempts:
        source.save()
    else:
        (source.folder / "attempts.json").unlink()
        _remove_if_empty(source.folder)
        _remove_if_empty(source.folder.parent)
    return notes


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        (folder / ".DS_Store").unlink(missing_ok=True)
        folder.rmdir()
