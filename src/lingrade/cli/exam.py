"""What the commands do for an exam."""

from typing import TYPE_CHECKING

from lingrade.errors import UserError
from lingrade.text import count, some

if TYPE_CHECKING:
    from lingrade.course import Course


def build_exam(course: "Course", name: str, is_named: bool, redraw: bool, practice: int, gave: list[str]) -> None:
    """Papers go on record, so they are dealt only when the exam is asked for by name."""
    from lingrade.exam import build
    from lingrade.roster import read_roster
    from lingrade.terminal import say

    if any(option.count("=") != 1 for option in gave):
        raise UserError("Write --gave as STUDENT=OTHER, where OTHER is the student whose paper they were handed.")
    changed = build.build_outline(course, name)
    say(f"{name}: its outline in release/ is {'updated' if changed else 'up to date'}.")
    if practice:
        with course.locked():
            folder = build.Builder(course, name).practice(practice)
        return say(f"{name}: wrote {count(practice, 'practice paper')}, with keys, in {folder}.")
    if not is_named:
        return say(f"{name}: for the students' papers, run `lingrade build {name}`.")
    if not read_roster(course):
        return say(
            f"{name}: NO PAPERS were built, as there is no roster. Give `lingrade roster` the class list.", "yellow"
        )
    with course.locked():
        dealt = build.Builder(course, name).deal(redraw, dict(option.split("=") for option in gave))
    new = len(dealt.students.get(build.NEW, []))
    say(f"{name}: {count(dealt.papers, 'paper')}, {new} of them new, in papers/; their keys are in keys/.")
    remarks = {
        build.MAKE_UP: "A fresh paper for their make-up",
        build.REDRAWN: "Redrawn; hand out the new paper",
        build.STALE: "Left as it was built, though the exam has changed. If it is not handed out yet, add --redraw",
        build.MENDED: f"The key has changed; run `lingrade grade {name}` again",
        build.GIVEN: f"Now on record with the other's paper; run `lingrade grade {name}` again",
    }
    for event, remark in remarks.items():
        if students := dealt.students.get(event):
            say(f"{remark} ({len(students)}): {some(students, 10)}.", "yellow")
