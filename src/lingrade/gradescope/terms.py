"""What the zip tells the container besides the course, and how much a student is shown on those terms."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from lingrade.config import FeedbackLevel
from lingrade.gradescope import Visibility

TERMS_FILE = "terms.json"


class Terms(BaseModel):
    seeds: str  # in place of the secret
    last_deadline: AwareDatetime | None  # the course's own


class _Dates(BaseModel):
    due_date: AwareDatetime | None = None
    late_due_date: AwareDatetime | None = None


class _User(BaseModel):
    assignment: _Dates | None = None  # with this student's extension


class _Metadata(BaseModel):
    assignment: _Dates | None = None
    users: list[_User] = []


def level_shown(level: FeedbackLevel, visibility: Visibility, terms: Terms, metadata: Path) -> FeedbackLevel:
    """Results are written once, when the submission is graded, so they must be fit to show from then on."""
    if level != "full" or visibility == Visibility.after_published:
        return level
    try:
        deadlines = list(filter(None, [terms.last_deadline, *_deadlines_in(metadata)]))
    except (OSError, ValidationError) as error:
        print(f"Only hints are shown, since Gradescope's deadlines could not be read: {error}")
        return "hints"
    is_open = max(deadlines) > datetime.now(UTC) if deadlines else visibility == Visibility.visible
    return "hints" if is_open else "full"


def _deadlines_in(path: Path) -> list[datetime | None]:
    metadata = _Metadata.model_validate_json(path.read_bytes())
    dates = filter(None, [metadata.assignment, *(user.assignment for user in metadata.users)])
    # A deadline of 23:59 lasts to the end of that minute.
    return [due and due + timedelta(minutes=1) for each in dates for due in (each.due_date, each.late_due_date)]
