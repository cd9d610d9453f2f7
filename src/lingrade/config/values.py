"""The kinds of value that settings have."""

import re
from datetime import datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints


def _with_time_of_day(value: object) -> object:
    """A date alone would be read as its first minute, where people mean its last."""
    if isinstance(value, datetime) or (isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", value)):
        return value
    raise ValueError('write a date and a time of day, such as "2027-03-02 23:59"')


def known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError('use the name of a time zone, such as "Europe/Oslo"') from None
    if name in {"EST", "MST"}:  # these exist, but are an hour off all summer
        raise ValueError('use a zone that follows daylight saving time, such as "America/New_York"')
    return name


Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
DottedName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$")]
Positive = Annotated[float, Field(gt=0, strict=True)]
Count = Annotated[int, Field(ge=0, strict=True)]
Percent = Annotated[float, Field(ge=0, le=100, strict=True)]
Time = Annotated[datetime, BeforeValidator(_with_time_of_day)]

NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*"
# nbgrader, too, puts the name into patterns of files, and separates the parts of a name in the exchange with "+".
ADOPTED_NAME = r"[^\x00-\x20.*?\[\]/\\+-][^\x00-\x1f*?\[\]/\\+]*"

QuestionKind = Literal["code", "bug", "number", "choice", "select_all", "written"]
FeedbackLevel = Literal["withheld", "score", "hints", "full"]
CheckLevel = Literal["off", "form", "verdicts", "examples", "hints"]


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
