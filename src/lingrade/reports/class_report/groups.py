"""Wrong answers that behave alike, and the instructor's comments on them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix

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
    unexplained: list[Group]  # the largest first
    explained: list[Group]  # only those with a comment, which a known mistake has since caught up with
    idle: dict[str, GroupComment]  # by id, the comments on what nobody does at present
    ungrouped: int


def groups(works: list[Work], comments: GroupComments, grades: Collection[Grade]) -> Groups:
    alike, standing = by_behaviour(works), comments.standing()
    ids = short_ids({*alike, *standing})
    unexplained: list[Group] = []
    explained: list[Group] = []
    for behaviour, (name, members) in alike.items():
        undiagnosed = [work for work in members if not work.result.exercises[name].diagnosis]
        listed = undiagnosed or members
        said = Counter(filter(None, (comments.on(work.result, name) for work in listed)))
        if undiagnosed or said:
            (unexplained if undiagnosed else explained).append(Group(ids[behaviour], name, listed, said))

    loose = [
        exercise
        for work in works
        for exercise in work.result.exercises.values()
        if exercise.status in {"wrong", "error", "timeout"} and not exercise.diagnosis and not exercise.behaviour
        if not exercise.read_as and not exercise.unsure  # an exam's numbers and letters have no behaviour
    ]
    idle = {ids[key]: entry for key, entry in standing.items() if not recipients(entry, grades)}
    unexplained.sort(key=lambda group: (-len(group.works), group.exercise, group.id))
    return Groups(unexplained, explained, idle, len(loose))


def recipients(comment: GroupComment, grades: Iterable[Grade]) -> dict[str, Result]:
    """Everyone on whose page it goes. The excused are in no statistic, but they get a page."""
    return {grade.student: grade.result for grade in grades if grade.result and comment.covers(grade.result)}


def by_behaviour(works: list[Work]) -> dict[str, tuple[str, list[Work]]]:
    """The exercise and the members of each group. No two exercises share a behaviour."""
    alike: dict[str, tuple[str, list[Work]]] = {}
    for work in works:
        for name, exercise in work.result.exercises.items():
            if exercise.behaviour:
                alike.setdefault(exercise.behaviour, (name, []))[1].append(work)
    return alike


def short_ids(behaviours: Iterable[str]) -> dict[str, str]:
    """As much of each digest as tells it from the others."""
    ordered, shared = sorted(behaviours), defaultdict[str, int](int)
    for pair in pairwise(ordered):
        for each in pair:
            shared[each] = max(shared[each], len(commonprefix(pair)))  # noqa: RUF071 (these are no paths)
    return {each: each[: max(SHORTEST_ID, shared[each] + 1)] for each in ordered}
