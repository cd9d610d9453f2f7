"""The grades that went to the LMS."""

from pydantic import BaseModel

from lingrade.records.store import Record


class SentGrade(BaseModel):
    value: str  # in the assignment's points, whatever they were scaled to; or "excused"
    possible: float
    before_penalty: bool = False  # the LMS deducts for lateness itself


class Sent(Record):
    PATH = ".lingrade/sent/{assignment}.json"

    entries: dict[str, SentGrade] = {}  # the latest, by student
    passed_over: dict[str, str] = {}  # the grades of those for whom no file could do anything, as they stood
