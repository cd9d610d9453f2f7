"""One student's exam paper: its questions, and their key."""

from pydantic import BaseModel, Field

from lingrade.config import QuestionKind


class Option(BaseModel):
    text: str
    right: bool
    why: str = ""


class Question(BaseModel):
    name: str
    kind: QuestionKind
    source: str  # a digest of what the master showed of it
    statement: str  # Markdown, as on the paper
    stub: str = ""  # what a function's cell starts with; for a bug, the faulty code
    self_checks: list[str] = []
    # The rest is the key.
    key: str  # an answer for full marks
    working: str = ""
    values: list[float] = []
    decimals: int = 0
    is_rounded: bool = Field(False, exclude=True)  # the values are, in a homework; a paper stores exact ones
    slips: dict[str, list[float]] = {}
    options: list[Option] = []  # in the paper's order

    @property
    def seen(self) -> tuple[object, ...]:
        return self.name, self.kind, self.statement, self.stub, self.self_checks


class Paper(BaseModel):
    drawn_for: str  # the student; another one's where papers were mixed up
    sitting: int = 1  # 2 for a make-up
    suite: str = ""  # a digest of the tests and the reference when it was dealt
    questions: dict[str, Question]  # by slot
