"""Wrong answers that are alike, and the instructor's comments on them.

An answer is in the group of its behaviour. If it has a repair or a named mistake, it is in the group of that too.
"""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix

from lingrade.common.text import printable, some
from lingrade.errors import UserError
from lingrade.records.comments import GroupComment, GroupComments
from lingrade.records.results import ExerciseResult, Result
from lingrade.reports.class_report.population import Work
from lingrade.reports.grades.grade import Grade

SHORTEST_ID = 6
PLACEHOLDER = "YOUR COMMENT"


@dataclass(frozen=True)
class Group:
    id: str
    exercise: str
    works: list[Work]
    comments: Counter[str]  # how many of them get each; several only where a change to the suite joined groups

    @property
    def question(self) -> str:
        return self.works[0].result.question(self.exercise)

    @property
    def shown(self) -> Work:
        """The member that is quickest to understand."""
        answers = [(work, work.result.exercises[self.exercise]) for work in self.works]
        return min(answers, key=lambda each: (not each[1].example, len(each[1].code)))[0]

    @property
    def answer(self) -> ExerciseResult:
        return self.shown.result.exercises[self.exercise]


@dataclass(frozen=True)
class Groups:
    unexplained: list[Group]  # by a known mistake or a general pattern; the largest first
    explained: list[Group]  # only those with a comment
    idle: dict[str, GroupComment]  # by id, the comments on what nobody does at present
    ungrouped: int
    ids: dict[str, str]  # of every group, by its digest


def groups(works: list[Work], comments: GroupComments, grades: Collection[Grade]) -> Groups:
    alike, standing = by_group(works), comments.standing()
    ids = short_ids({*alike, *standing})
    unexplained: list[Group] = []
    explained: list[Group] = []
    for digest, (name, members) in alike.items():
        answers = ((work, work.result.exercises[name]) for work in members)
        unnamed = [work for work, answer in answers if not answer.named_mistakes and answer.groups[0] == digest]
        listed = unnamed or members
        said = Counter(filter(None, (comments.on(work.result, name) for work in listed)))
        is_own = any(work.result.exercises[name].groups[0] == digest for work in listed)
        is_said_elsewhere = any(key in standing for work in listed for key in work.result.exercises[name].groups)
        if unnamed or (said and (digest in standing or (is_own and not is_said_elsewhere))):
            (unexplained if unnamed else explained).append(Group(ids[digest], name, listed, said))

    loose = [
        exercise
        for work in works
        for exercise in work.result.exercises.values()
        if exercise.went_wrong and not exercise.diagnosis and not exercise.behaviour
    ]
    idle = {ids[key]: entry for key, entry in standing.items() if not recipients(entry, grades)}
    unexplained.sort(key=lambda group: (-len(group.works), group.exercise, group.id))
    return Groups(unexplained, explained, idle, len(loose), ids)


def recipients(comment: GroupComment, grades: Iterable[Grade]) -> dict[str, Result]:
    """Everyone on whose page it goes. The excused are in no statistic, but they get a page."""
    return {grade.student: grade.result for grade in grades if grade.result and comment.covers(grade.result)}


def by_group(works: list[Work]) -> dict[str, tuple[str, list[Work]]]:
    """The exercise and the members of each group, by its digest. No two exercises share one."""
    alike: dict[str, tuple[str, list[Work]]] = {}
    for work in works:
        for name, exercise in work.result.exercises.items():
            for digest in exercise.groups:
                alike.setdefault(digest, (name, []))[1].append(work)
    return alike


def short_ids(digests: Iterable[str]) -> dict[str, str]:
    """As much of each digest as tells it from the others."""
    ordered, shared = sorted(digests), defaultdict[str, int](int)
    for pair in pairwise(ordered):
        for each in pair:
            shared[each] = max(shared[each], len(commonprefix(pair)))  # noqa: RUF071 (these are no paths)
    return {each: each[: max(SHORTEST_ID, shared[each] + 1)] for each in ordered}


def group_meant(name: str, group: str, digests: Collection[str]) -> str:
    """The digest that an id stands for, in the assignment of that name."""
    start = group.strip().lower()
    matches = [each for each in digests if each.startswith(start)] if len(start) >= SHORTEST_ID else []
    if not matches:
        raise UserError(
            f"{name} has no group {printable(group, 80)!r}. Ids change with the suite, and work that awaits grading "
            f"is in no group. `lingrade report {shlex.quote(name)}` shows the present ones."
        )
    if len(matches) > 1:
        raise UserError(f"Several groups of {name} begin with {start}. Say which: {some(short_ids(matches).values())}.")
    return matches[0]
