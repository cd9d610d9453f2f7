"""The rubrics as they now stand. A change to the configuration counts as one more edit of an item."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lingrade.common.text import some
from lingrade.course import CONFIG_FILE, Assignment
from lingrade.errors import UserError
from lingrade.records.marks.entries import ItemVersion, ItemVersions, Mark, derived_id, in_time_order, latest


@dataclass(frozen=True)
class Item:
    versions: list[ItemVersion]  # the latest; several where people edited it without seeing each other's edit

    @property
    def now(self) -> ItemVersion:
        return self.versions[-1]

    @property
    def is_disputed(self) -> bool:
        return len({None if each.removed else each.points for each in self.versions}) > 1

    def is_clear_for(self, mark: Mark) -> bool:
        """Whether it is known what the item does to a mark that has it."""
        is_taken = any(mark.id in each.taken_from for each in self.versions)
        return not self.is_disputed and (is_taken or not self.now.removed)


Rubric = dict[str, Item]  # by the item's name


def read_rubrics(assignment: Assignment) -> dict[str, Rubric]:
    """By question. The configuration's items come first, in its order."""
    versions: dict[tuple[str, str], list[ItemVersion]] = {key: [] for key in _configured(assignment)}
    for version in in_time_order(item_versions(assignment)):
        versions.setdefault((version.question, version.item), []).append(version)
    rubrics: dict[str, Rubric] = defaultdict(dict)
    for (question, item), all_versions in versions.items():
        rubrics[question][item] = Item(latest(all_versions) or all_versions)
    return rubrics


def item_versions(assignment: Assignment) -> list[ItemVersion]:
    """Those on record, and one for each item that the configuration has changed since."""
    stored = ItemVersions.read(assignment).entries
    return [*stored, *_changes_in_configuration(assignment, stored)]


def record_configured_items(assignment: Assignment) -> None:
    """Before anyone marks with them, so that a later change can be told from a marker's. Hold the lock."""
    versions = item_versions(assignment)
    if versions:
        ItemVersions(entries=versions).save(assignment)


def follow_configuration(assignment: Assignment) -> dict[str, Rubric]:
    """`read_rubrics`, for a reader that holds the lock. A change that moved a grade is then on record."""
    if ItemVersions.path(assignment).exists():
        record_configured_items(assignment)
    return read_rubrics(assignment)


def check_rubrics(assignment: Assignment) -> None:
    slots = assignment.exam.slots.values() if assignment.exam else ()
    questions = [name for slot in slots for name in (*slot.pool, *slot.practice)] or list(assignment.points)
    unknown = [name for name in assignment.settings.rubrics if name not in questions]
    if unknown:
        raise UserError(
            f"The settings have a rubric for {unknown[0]!r}, which is no question of {assignment}. "
            f"It has: {some(questions)}."
        )


def _configured(assignment: Assignment) -> dict[tuple[str, str], tuple[float, str]]:
    return {
        (question, name): (item.points, item.comment)
        for question, rubric in assignment.settings.rubrics.items()
        for name, item in rubric.items()
    }


def _changes_in_configuration(assignment: Assignment, stored: list[ItemVersion]) -> Iterator[ItemVersion]:
    configured = _configured(assignment)
    last_seen = {(each.question, each.item): each for each in stored if each.by == CONFIG_FILE}
    for key in {**configured, **last_seen}:
        last, now = last_seen.get(key), configured.get(key)
        before = last and last.as_configured
        if now == before:
            continue
        earlier = latest([each for each in stored if (each.question, each.item) == key])
        version = ItemVersion(
            id=derived_id(key, now, last and last.id),
            by=CONFIG_FILE,
            replaces=[each.id for each in earlier],
            question=key[0],
            item=key[1],
            points=now[0] if now else earlier[-1].points,
            comment=now[1] if now else earlier[-1].comment,
            removed=not now,
            as_configured=now,
        )
        if not (now and before) or now[0] != before[0]:
            yield version
        else:  # rewording must neither undo what markers did to its points, nor settle a dispute among them
            for each in earlier:
                kept = each.model_dump(include={"points", "removed", "taken_from"})
                yield version.model_copy(update=kept | {"id": derived_id(version.id, each.id)})
