"""The course's secret, from which hidden inputs and exam papers derive. Hold the lock."""

import secrets
from pathlib import Path

from lingrade.common.files import write_if_changed
from lingrade.course import Course
from lingrade.errors import UserError

SECRET_PATH = ".lingrade/secret"


def read_secret(course: Course) -> str:
    """Made on first use."""
    path = course.root / SECRET_PATH
    if not path.exists():
        _draw(path)
    secret = path.read_text("utf-8-sig", errors="replace").strip()
    if not secret:
        raise UserError(f"{path} is empty. Restore it, or run `lingrade secret --new` to grade on new inputs.")
    return secret


def replace_secret(course: Course) -> Path | None:
    """Returns where the old one is kept."""
    path, kept = course.root / SECRET_PATH, None
    if path.exists():
        number = len([*path.parent.glob("secret-*")]) + 1
        kept = path.rename(path.with_name(f"secret-{number}"))
    _draw(path)
    return kept


def _draw(path: Path) -> None:
    write_if_changed(path, f"{secrets.token_hex(32)}\n".encode(), mode=0o600, durable=True)
