"""What a child may say. Anything else is treated as a crash."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from lingrade.common.text import printable

_MOST_ITEMS = 100_000


def _tidy(text: object) -> object:
    # An object's address differs from run to run, and results must not.
    return printable(re.sub(r" at 0x[0-9a-fA-F]+", "", text)) if isinstance(text, str) else text


def _encodable(text: object) -> object:
    return text.encode(errors="replace").decode() if isinstance(text, str) else text


def _few(items: object) -> object:
    # Before they are validated: an error for each of a million items would fill the memory.
    if isinstance(items, list | dict) and len(items) > _MOST_ITEMS:
        raise ValueError("too many items")
    return items


_FEW = BeforeValidator(_few)
_Text = Annotated[str, BeforeValidator(_tidy)]
_Count = Annotated[int, Field(ge=0, lt=10**9)]


class _Untrusted(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    _few_fields = model_validator(mode="before")(_few)


class Raised(_Untrusted):
    type: _Text
    message: _Text = ""
    cell: _Count = 0  # 0 where no line of the notebook was involved
    line: _Count = 0
    from_cell: _Count = 0  # the graded function's own line, where the error is in something that it calls
    from_line: _Count = 0
    function: _Text = ""
    missing: _Text = ""  # the name, module, attribute or file that was not found


class LibraryUse(_Untrusted):
    package: _Text
    cell: _Count
    line: _Count


class CellError(_Untrusted):
    type: _Text
    message: _Text = ""
    missing: _Text = ""  # the name or module that was not found
    places: Annotated[list[Annotated[list[_Count], Field(min_length=2, max_length=2)]], _FEW] = []  # a key and a line


class Output(_Untrusted):
    text: Annotated[str, Field(max_length=5000), BeforeValidator(_encodable)] = ""
    picture: Annotated[str, Field(max_length=400_000, pattern=r"^[A-Za-z0-9+/=]*$")] = ""  # a PNG


class Ran(_Untrusted):
    """How a cell went in a kernel."""

    error: CellError | None = None
    value: _Text = ""  # the start of the first that it gave
    whole_value: Annotated[str, BeforeValidator(_encodable)] = ""  # the last, where that is asked for
    complaint: Annotated[str, Field(max_length=10_000), BeforeValidator(_encodable)] = ""  # a test's, on standard error
    was_noisy: bool = False  # anything else went there
    was_refused: bool = False  # something by the sandbox
    outputs: Annotated[list[Output], Field(max_length=30)] = []
    origins: Annotated[dict[str, _Text], _FEW] = {}
    altered: Annotated[list[_Text], _FEW] = []
    rebound: Annotated[list[str], _FEW] = []
    wanted: Annotated[list[str], _FEW] = []


class Reply(_Untrusted):
    token: str
    seconds: float = 0  # of CPU time; measured outside, whatever the child says
    threads: bool = False  # some are still running
    goes_on: bool = False  # to the next of the requests that were sent together
    error: Raised | None = None
    absent: _Text = ""  # the first thing that it used of a missing package's dummy
    # Of a call:
    value: Any = None
    too_large: bool = False
    changed: Annotated[list[_Count], _FEW] = Field(default_factory=list)  # the positions of arguments that it altered
    library: LibraryUse | None = None
    # Of a loaded notebook, as in `Namespace`. Plain defaults would be deep-copied for every reply.
    chosen: Annotated[dict[str, _Count], _FEW] = Field(default_factory=dict)
    tools: Annotated[list[str], _FEW] = Field(default_factory=list)
    # Of a kernel:
    ran: Ran | None = None
    was_interrupted: bool = False  # its time ran out; known outside, whatever the child says
    modules: Annotated[list[str], _FEW] = Field(default_factory=list)
