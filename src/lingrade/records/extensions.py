"""Extensions that an LMS granted. They hold like those in grading_config.py."""

from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from lingrade.config import Config
from lingrade.records import store


class Extension(BaseModel):
    student: str
    until: datetime  # without a zone where it is the course's


class Extensions(store.Stored):
    granted: dict[str, Extension] = {}  # by the LMS's id for the student


def extensions_path(state: Path, name: str) -> Path:
    return state / "extensions" / f"{name}.json"


def with_extensions(config: Config, state: Path) -> Config:
    assignments = dict(config.assignments)
    for name, assignment in config.assignments.items():
        extensions = dict(assignment.extensions)
        for each in store.load(extensions_path(state, name), Extensions).granted.values():
            if assignment.due and config.local(each.until) > config.local(extensions.get(each.student, assignment.due)):
                extensions[each.student] = each.until
                assignments[name] = assignment.model_copy(update={"extensions": extensions})
    return config.model_copy(update={"assignments": assignments})
