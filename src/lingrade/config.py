"""The types that a course's grading_config.py is written in."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

__all__ = ["Assignment", "Config", "Exercise", "Limits", "Tolerance", "Written"]

_Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_FolderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
_Positive = Annotated[float, Field(gt=0, strict=True)]


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Tolerance(_Data):
    """How far a number may lie from the reference's."""

    relative: Annotated[float, Field(ge=0, lt=1)] = 1e-5
    absolute: Annotated[float, Field(ge=0)] = 1e-8


class Limits(_Data):
    """What one submission may use. Seconds are CPU seconds."""

    call_seconds: _Positive = 3
    exercise_seconds: _Positive = 30
    statement_seconds: _Positive = 2
    memory_mb: Annotated[int, Field(ge=64)] = 1024
    disk_mb: Annotated[int, Field(ge=1)] = 32


class Exercise(_Data):
    """A function that a hidden suite grades."""

    points: _Positive
    tolerance: Tolerance = Tolerance()
    allowed: tuple[_Identifier, ...] = ()  # exceptions to the assignment's forbidden packages


class Written(_Data):
    """A question that a person marks."""

    points: _Positive


class Assignment(_Data):
    title: str
    reference: _Identifier  # the module in reference/ that holds a right version of each exercise
    exercises: Annotated[dict[_Identifier, Exercise], Field(min_length=1)]  # in the notebook's order
    written: dict[_Identifier, Written] = {}
    forbidden: tuple[_Identifier, ...] = ()  # packages that a graded function may not call
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        if shared := sorted(self.exercises.keys() & self.written.keys()):
            raise ValueError(f"{shared[0]!r} is both an exercise and a written question")
        return self

    @property
    def points(self) -> dict[str, float]:
        """Of every exercise and written question, by name."""
        parts: dict[str, Exercise | Written] = {**self.exercises, **self.written}
        return {name: part.points for name, part in parts.items()}


class Config(_Data):
    title: str
    assignments: Annotated[dict[_FolderName, Assignment], Field(min_length=1)]
    sandbox: Literal["auto", "strict", "portable"] = "auto"
    preload: tuple[str, ...] = ()  # modules to import once, before any submission
