"""Uploads that were collected, but that the records may lack. Until they are collected again, work may look missing.

Either the collect did not end, or .lingrade/ has since been put back from an older backup.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lingrade.common.text import some
from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.records import store
from lingrade.records.inventory import UNFINISHED, take_inventory

_COLLECTED = ".lingrade/collected.json"
_WITNESS = ".lingrade-collected"  # the same list, where restoring a backup does not reach


class _Uploads(store.Stored):
    titles: dict[str, str] = {}  # of the download that held each, by the assignment's name and a digest


class Refused(UserError):
    """Before anything was filed."""


@contextmanager
def collecting(course: Course, name: str, title: str, uploads: Iterable[object]) -> Iterator[None]:
    """`uploads` tell each from all others, also in another download. Hold the lock."""
    these = {f"{name} {hashlib.sha256(ascii(upload).encode()).hexdigest()[:16]}": title for upload in uploads}
    before = _read(_path(course, name))
    store.save(_path(course, name), _Uploads(titles=before | these))
    try:
        yield
    except Refused:
        _leave(course, name, before)
        raise
    forgotten, collected = _forgotten(course), these | _read(course.root / _COLLECTED)
    store.save(course.root / _COLLECTED, _Uploads(titles=collected))
    store.save(course.root / _WITNESS, _Uploads(titles=collected | forgotten))
    _leave(course, name, {upload: title for upload, title in before.items() if upload not in these})


def refuse_unfinished(course: Course, name: str) -> None:
    way_on = f"Run `lingrade collect {name}` on it again. If it is not wanted, run `lingrade accept-loss`."
    if titles := sorted({*_read(_path(course, name)).values()}):
        raise UserError(f"Collecting {some(titles)} did not finish, so work may be missing. {way_on}")
    if titles := sorted({title for upload, title in _forgotten(course).items() if upload.startswith(f"{name} ")}):
        raise UserError(f"{some(titles)} was collected, but .lingrade/ is older, as from a backup. {way_on}")


def give_up_unfinished(course: Course) -> list[str]:
    given_up = [f"the collect of {title}" for title in sorted({*_forgotten(course).values()})]
    if given_up:
        store.save(course.root / _WITNESS, _Uploads(titles=_read(course.root / _COLLECTED)))
    for path in sorted((course.state / UNFINISHED).glob("*.json")):
        given_up.append(f"the unfinished collect of {path.stem}")
        path.unlink()
    return given_up


def _forgotten(course: Course) -> dict[str, str]:
    collected, witnessed = _read(course.root / _COLLECTED), _read(course.root / _WITNESS)
    if collected.keys().isdisjoint(witnessed):  # it is another term's, in a copy of the course
        return {}
    return {upload: title for upload, title in witnessed.items() if upload not in collected}


def _leave(course: Course, name: str, titles: dict[str, str]) -> None:
    take_inventory(course.root)  # refiling may have moved records
    if titles:
        store.save(_path(course, name), _Uploads(titles=titles))
    else:
        _path(course, name).unlink()


def _read(path: Path) -> dict[str, str]:
    return store.load(path, _Uploads).titles


def _path(course: Course, name: str) -> Path:
    return course.state / UNFINISHED / f"{name}.json"
