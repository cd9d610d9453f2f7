"""`lingrade mark --split` and `--merge`."""

from pathlib import Path
from typing import TYPE_CHECKING

from lingrade.cli.terminal import say
from lingrade.common.text import count, some
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Assignment

_MOST_LISTED = 50


def split(assignment: "Assignment", markers: list[str], by_student: bool) -> None:
    from lingrade.reports.marking import packs

    done = packs.split(assignment, markers, "student" if by_student else "question")
    for pack in done.packs:
        if pack.path:
            answers = ", ".join(f"{number} of {title}" for title, number in pack.answers.items())
            size = f"{pack.path.stat().st_size / 1e6:.1f} MB"
            say(f"{pack.marker}: {pack.path.relative_to(assignment.course.root)} ({size}) has {answers}.")
        else:
            say(f"{pack.marker}: nothing is left for them.")
    if done.kept_back:
        kept = count(done.kept_back, "answer")
        say(
            f"In no pack, as the student's files decide them: {kept}. Use `lingrade mark {assignment.typed}`.", "yellow"
        )
    say("Send each marker their file, and keep it among staff: it has model answers.")
    say(f"When they send back what it saves: lingrade mark {assignment.typed} --merge FILE...")


def merge(assignment: "Assignment", files: list[Path]) -> None:
    from lingrade.reports.grades.queue import queue_of
    from lingrade.reports.marking import merge as merging

    merged = merging.merge(assignment, files)
    whose = ", ".join(f"{number} by {marker}" for marker, number in sorted(merged.new_marks.items()))
    taken = count(merged.new_marks.total(), "new mark") + (f" ({whose})" if whose else "")
    say(f"Merged {taken}." + (f" Already here: {count(merged.known_marks, 'mark')}." if merged.known_marks else ""))
    for told in merged.items:
        say(told)
    if merged.changed:
        say(f"The answer has changed since it was marked: {some(merged.changed, _MOST_LISTED)}.", "yellow")
    queue = {waiting.reason: waiting for waiting in queue_of(merged.grades)}
    for reason in ("two-marks", "rubric-item", "impossible-mark", "changed-override"):
        if reason in queue:
            needs = [(student, need) for student, needs in queue[reason].needs.items() for need in needs]
            listed = some((f"{who} ({', '.join(filter(None, (n.part, n.detail)))})" for who, n in needs), _MOST_LISTED)
            heading = "Conflict: two markers gave different marks" if reason == "two-marks" else queue[reason].title
            say(f"{heading}: {listed}. Pending until you decide in `lingrade mark {assignment.typed}`.", "yellow")
    unmarked = {(each.author, n.part) for each in merged.grades for n in each.needs if n.reason == "unmarked"}
    say(f"Still unmarked: {count(len(unmarked), 'answer')}. Next: lingrade status {assignment.typed}")
    if merged.homeless:
        raise UserError(
            f"Not merged, as their submissions are not graded here: {count(len(merged.homeless), 'mark')}. "
            f"Keep the files, and merge them again after `lingrade grade {assignment.typed}`."
        )
