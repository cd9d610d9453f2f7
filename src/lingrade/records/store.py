"""Records under .lingrade/ that cannot be worked out again, so that damage to one is an error and not a fresh start."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from lingrade.common.files import write_if_changed
from lingrade.errors import UserError


class Stored(BaseModel):
    """Every field has a default, which is what a missing file reads as."""

    format: int = 1


_Record = TypeVar("_Record", bound=Stored)


def load(path: Path, kind: type[_Record]) -> _Record:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > kind().format:
            raise UserError(f"{path} was written by a newer lingrade (format {stored['format']}). Upgrade.")
        return kind.model_validate(stored)
    except FileNotFoundError:
        return kind()
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Restore it from a backup.") from None


def save(path: Path, record: Stored) -> None:
    # A file's name that the locale cannot decode holds lone surrogates, which only an escape can store.
    text = json.dumps(record.model_dump(mode="json"), indent=1, ensure_ascii=False)
    write_if_changed(path, text.encode(errors="backslashreplace"), durable=True)
