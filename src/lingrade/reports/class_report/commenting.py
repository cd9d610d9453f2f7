"""Writing one comment for a whole group."""

from dataclasses import dataclass

from lingrade.course import Assignment
from lingrade.errors import UserError
from lingrade.records.comments import GroupComment, GroupComments, add_group_comment, code_digest
from lingrade.records.course import locked
from lingrade.reports.class_report.groups import PLACEHOLDER, by_group, group_meant, recipients
from lingrade.reports.class_report.population import scored_work
from lingrade.reports.grades.reader import read_grades


@dataclass(frozen=True)
class Commented:
    exercise: str
    students: list[str]
    replaced: bool


def comment_on(assignment: Assignment, group: str, text: str | None) -> Commented:
    """A text of None takes the group's comment back."""
    reason = "" if text is None else _checked(text)
    with locked(assignment.course):
        comments = GroupComments.read(assignment)
        grades = read_grades(assignment).values()
        alike, standing = by_group(scored_work(grades)), comments.standing()
        behaviour = group_meant(assignment.name, group, {*alike, *standing})
        if behaviour in alike:
            exercise, members = alike[behaviour]
            entry = GroupComment(
                what=exercise,
                reason=reason,
                behaviour=behaviour,
                codes=sorted({code_digest(work.result.exercises[exercise]) for work in members}),
                graded_with=members[0].result.graded_from.version,
            )
        else:  # nobody behaves so now, but the old members may be known by their code
            earlier = standing[behaviour]
            entry = GroupComment(**earlier.model_dump(exclude={"reason", "time", "by"}), reason=reason)
        reached = recipients(entry, grades)
        replaced = behaviour in standing or any(comments.on(result, entry.what) for result in reached.values())
        if not reason and not replaced:
            raise UserError(f"Group {group} of {assignment} has no comment.")
        add_group_comment(assignment, entry)
    asked = (result.paper.questions[entry.what] for result in reached.values() if result.paper)
    return Commented(next(asked, entry.what), sorted(reached), replaced)


def _checked(text: str) -> str:
    if text.strip() in {"", PLACEHOLDER}:
        raise UserError("Write the comment that the students are to read. To take one back, use --clear.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UserError("The comment is not valid text. Set the terminal to UTF-8, and type it again.") from None
    return text.strip()
