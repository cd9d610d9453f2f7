"""Collects that began and did not end. Until they do, work that was handed in may look missing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lingrade import store
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.inventory import UNFINISHED, take_inventory
from lingrade.text import some


class _Unfinished(store.Stored):
    downloads: dict[str, str] = {}  # each one's title, by what a later download must share to make it good


@contextmanager
def collecting(course: Course, name: str, key: str, title: str) -> Iterator[None]:
    """Hold the lock."""
    before = store.load(_path(course, name), _Unfinished).downloads
    store.save(_path(course, name), _Unfinished(downloads=before | {key: title}))
    try:
        yield
    except Refused:
        _leave(course, name, before)
        raise
    _leave(course, name, {each: title for each, title in before.items() if each != key})


class Refused(UserError):
    """Before anything was filed."""


def refuse_unfinished(course: Course, name: str) -> None:
    if downloads := store.load(_path(course, name), _Unfinished).downloads:
        raise UserError(
            f"Collecting {some(downloads.values())} did not finish, so work that was handed in may be missing. "
            f"Run `lingrade collect {name}` on it again. If it is not wanted, run `lingrade accept-loss`."
        )


def _leave(course: Course, name: str, downloads: dict[str, str]) -> None:
    take_inventory(course.root)  # refiling may have moved records
    if downloads:
        store.save(_path(course, name), _Unfinished(downloads=downloads))
    else:
        _path(course, name).unlink()


def _path(course: Course, name: str) -> Path:
    return course.state / UNFINISHED / f"{name}.json"
