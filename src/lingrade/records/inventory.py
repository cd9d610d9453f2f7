"""Noticing that a record has gone. A missing one would read as empty, and so change grades without a word."""

import glob
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from lingrade.common.files import write_if_changed
from lingrade.common.text import some
from lingrade.errors import UserError
from lingrade.records.attempts import Attempts
from lingrade.records.comments import GroupComments
from lingrade.records.decisions import Overrides, Settled, Voids
from lingrade.records.extensions import Extensions
from lingrade.records.history import History
from lingrade.records.matches import Matches
from lingrade.records.papers import PAPER_FILES, Papers, Proceedings
from lingrade.records.roster import Roster
from lingrade.records.secret import SECRET_PATH
from lingrade.records.store import Record

UNFINISHED = ".lingrade/unfinished/{assignment}.json"  # there while a collect has not ended
_GRADEBOOK, _INVENTORY = "gradebook.db", ".lingrade/inventory"
# Every kind of record is listed here, or named as harmless to lose in tests/records/test_store.py.
# These follow a student's work when it is refiled under another id. Each has one list, whose field is named here.
STUDENT_LOGS: dict[type[Record], str] = {History: "gradings", Overrides: "entries"}
_MOVABLE = [Attempts.pattern(), *(kind.pattern() for kind in STUDENT_LOGS)]
_FIXED = [kind.pattern() for kind in (Roster, Matches, Papers, Voids, Settled, Extensions, Proceedings, GroupComments)]
_FIXED.append(PAPER_FILES.format(assignment="*"))


def refuse_losses(root: Path) -> None:
    lost = losses(root)
    if SECRET_PATH in lost:
        way_on = "To grade everyone again on new inputs instead, run `lingrade secret --new`."
    elif lost:
        way_on = "To go on without, and lose what staff had entered there, run `lingrade accept-loss`."
    else:
        return
    named = [".lingrade/"] if SECRET_PATH in lost and not _has_dealt_or_graded(root) else lost
    raise UserError(
        f"Missing from {root}, or emptied: {some(named, 5)}. Grades depend on it, so restore it from a backup. {way_on}"
    )


def losses(root: Path) -> list[str]:
    """The paths that the inventory lists, and that are gone."""
    listed = _listed(root)
    if listed is None:  # then the others vouch for these two
        has_graded, has_autograded = _has_dealt_or_graded(root), any(glob.iglob("autograded/*/*/*", root_dir=root))
        expected = {SECRET_PATH: has_graded or _holds_scores(root), _GRADEBOOK: has_graded and has_autograded}
        listed = [path for path, is_expected in expected.items() if is_expected]
    if any(glob.iglob(UNFINISHED.format(assignment="*"), root_dir=root)):
        listed = [path for path in listed if not any(map(Path(path).match, _MOVABLE))]
    return [path for path in listed if _is_gone(root, path)]


def take_inventory(root: Path) -> None:
    found = [path for pattern in _MOVABLE + _FIXED for path in glob.iglob(pattern, root_dir=root)]
    if (root / SECRET_PATH).exists() and _has_dealt_or_graded(root):
        found.append(SECRET_PATH)
    has_scores = _holds_scores(root)
    if has_scores or (has_scores is None and _GRADEBOOK in (_listed(root) or ())):
        found.append(_GRADEBOOK)
    if found or (root / _INVENTORY).exists():
        write_if_changed(root / _INVENTORY, os.fsencode("\n".join(sorted(Path(path).as_posix() for path in found))))


def _is_gone(root: Path, path: str) -> bool:
    return _holds_scores(root) is False if path == _GRADEBOOK else not os.path.exists(root / path)


def _listed(root: Path) -> list[str] | None:
    try:
        return [line for line in os.fsdecode((root / _INVENTORY).read_bytes()).split("\n") if line]
    except FileNotFoundError:
        return None


def _has_dealt_or_graded(root: Path) -> bool:
    return any(any(glob.iglob(f".lingrade/{kind}/*/*", root_dir=root)) for kind in ("results", "history", "papers"))


def _holds_scores(root: Path) -> bool | None:
    """nbgrader puts an empty gradebook in the place of a missing one. None if it is busy or damaged."""
    if not (root / _GRADEBOOK).exists():
        return False
    try:
        with closing(sqlite3.connect(root / _GRADEBOOK, timeout=0)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'lingrade_answer'").fetchone():
                return False
            return bool(database.execute("SELECT 1 FROM lingrade_answer").fetchone())
    except sqlite3.Error:
        return None
