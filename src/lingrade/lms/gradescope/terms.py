"""What the zip tells the container besides the course, and how much a student is shown on those terms."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from lingrade.config import FeedbackLevel
from lingrade.lms.gradescope import Visibility

TERMS_FILE = "terms.json"
_SOONEST_PUBLISHED = timedelta(hours=2)  # after the due date; minutes of grace are over by then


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
    if level != "full":
        return level
    try:
        given = _Metadata.model_validate_json(metadata.read_bytes())
    except (OSError, ValidationError) as error:
        print(f"Only hints are shown, since Gradescope's deadlines could not be read: {error}")
        return "hints"
    dates = filter(None, [given.assignment, *(user.assignment for user in given.users)])
    # A deadline of 23:59 lasts to the end of that minute.
    deadlines = [due + timedelta(minutes=1) for each in dates for due in (each.due_date, each.late_due_date) if due]
    if terms.last_deadline:
        deadlines.append(terms.last_deadline)
    seen = datetime.now(UTC)
    if visibility == Visibility.after_published and given.assignment and given.assignment.due_date:
        seen = max(seen, given.assignment.due_date + _SOONEST_PUBLISHED)
    is_open = max(deadlines) > seen if deadlines else visibility == Visibility.visible
    return "hints" if is_open else "full"
