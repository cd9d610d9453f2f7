"""The one rule for whether a result, a mark or an override is out of date.

Each keeps digests of what it was made from, and holds while they are those of today. Two of them describe the same
thing, one by its bytes and one by its meaning, so it is enough that either of those two still matches.
"""

from typing import ClassVar, Self

from pydantic import BaseModel


class Digests(BaseModel):
    EITHER: ClassVar[set[str]]
    HARMLESS: ClassVar[set[str]] = set()

    def changes(self, now: Self) -> set[str]:
        return {name for name, digest in self if digest != getattr(now, name)}

    def holds(self, now: Self) -> bool:
        return self.holds_despite(self.changes(now))

    @classmethod
    def holds_despite(cls, changes: set[str]) -> bool:
        return changes - cls.HARMLESS < cls.EITHER  # none, or just one of the two


class GradedFrom(Digests):
    """What a result was graded from. `grade` runs again after any change, though the score may hold meanwhile."""

    EITHER = {"course", "scoring"}
    HARMLESS = {"engine"}  # upgrading lingrade must not take away a term's grades

    submission: str = ""
    course: str = ""
    engine: str = ""
    companions: str = ""
    scoring: str = ""  # of as much of the course as can move this score

    @property
    def version(self) -> str:
        """Tells one version of the suite and the engine from another."""
        return f"{self.course} {self.engine}"

    @property
    def is_format_1(self) -> bool:
        """Whether 0.1.0 stored it, which kept neither `companions` nor `scoring`."""
        return not self.scoring


class GivenFor(Digests):
    """What a mark or an override was given for. An edited handout can change the answer in an unchanged file."""

    EITHER = {"sha256", "answer"}

    sha256: str = ""  # of the graded file
    answer: str = ""  # a digest of the answer; for a whole assignment, the file's hash again
    points: float | None = None
    mark: float | None = None  # that an override took the place of

    @classmethod
    def file(cls, sha256: str, points: float | None = None) -> Self:
        return cls(sha256=sha256, answer=sha256, points=points)
