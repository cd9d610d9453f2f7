"""What staff decided over the tests' heads. Entries are only ever added; for each thing, the last one stands."""

import getpass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from lingrade.course import Course
from lingrade.records import store

# No exercise can have these names.
TOTAL, DAYS_LATE, WHICH_WORK = "(total)", "(days late)", "(which work)"
ACCEPTED = {"draft": "(draft)", "other-paper": "(other paper)", "first-sitting": "(first sitting)"}  # by reason


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


class Decision(BaseModel):
    what: str  # an exercise, a question, or one of the names above
    reason: str
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    by: str = Field(default_factory=_user)


class Occasion(BaseModel):
    """What an override was decided on."""

    sha256: str = ""  # of the graded file
    answer: str = ""  # a digest; that of the file, for the whole assignment
    points: float | None = None
    mark: float | None = None  # in the formgrader

    def still_holds(self, now: "Occasion") -> bool:
        same_work = self.sha256 == now.sha256 or self.answer == now.answer
        return same_work and (self.points, self.mark) == (now.points, now.mark)


class Override(Decision):
    value: float | None  # None takes an earlier override back
    occasion: Occasion


class Void(Decision):
    """Of an exercise, a written question or a slot; or of one question of an exam's pool, for those who got it."""

    how: Literal["full points", "left out", "added"] | None  # None takes an earlier one back
    points: float = 0  # that are added


class Overrides(store.Stored):
    entries: list[Override] = []

    def standing(self) -> dict[str, Override]:
        return {
            what: last for what, last in {each.what: each for each in self.entries}.items() if last.value is not None
        }


class Voids(store.Stored):
    entries: list[Void] = []

    def standing(self) -> dict[str, Void]:
        return {what: last for what, last in {each.what: each for each in self.entries}.items() if last.how}


class Settled(store.Stored):
    """Of a whole assignment."""

    closed: Decision | None = None  # missing work counts as 0, though there is no deadline
    ignored: dict[str, Decision] = {}  # uploads that are no student's
    other_people: dict[str, Decision] = {}  # unknown ids that are no misspelling


def read_overrides(course: Course, name: str, student: str) -> Overrides:
    return store.load(_overrides_path(course, name, student), Overrides)


def add_override(course: Course, name: str, student: str, override: Override) -> None:
    entries = [*read_overrides(course, name, student).entries, override]
    store.save(_overrides_path(course, name, student), Overrides(entries=entries))


def has_overrides(course: Course, name: str) -> bool:
    return any((course.state / "overrides").glob(f"*/{name}.json"))


def read_voids(course: Course, name: str) -> Voids:
    return store.load(course.state / "voids" / f"{name}.json", Voids)


def add_void(course: Course, name: str, void: Void) -> None:
    store.save(course.state / "voids" / f"{name}.json", Voids(entries=[*read_voids(course, name).entries, void]))


def read_settled(course: Course, name: str) -> Settled:
    return store.load(course.state / "settled" / f"{name}.json", Settled)


def save_settled(course: Course, name: str, settled: Settled) -> None:
    store.save(course.state / "settled" / f"{name}.json", settled)


def _overrides_path(course: Course, name: str, student: str) -> Path:
    return course.state / "overrides" / student / f"{name}.json"
