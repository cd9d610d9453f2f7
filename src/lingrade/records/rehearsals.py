"""What an adopted assignment's source did when it was run as a submission. Students' notebooks are held against it."""

from contextlib import suppress

from lingrade.course import Adopted
from lingrade.errors import UserError
from lingrade.records.store import Record, Stored


class Seen(Stored):
    """Of one test cell."""

    fault: str = ""  # why the source does not get its full points
    lacking: list[str] = []  # the packages for want of which it does not
    value: str = ""  # that the cell gave
    complaint: str = ""  # that it wrote to standard error
    origins: dict[str, str] = {}  # of the functions that it relies on
    altered: list[str] = []  # what the source itself replaces


class Rehearsal(Record):
    PATH = ".lingrade/rehearsals/{assignment}.json"

    made_from: str = ""  # a digest of the source and the engine
    environment: str = ""  # and one of the packages
    seed: int = 0
    tests: dict[str, Seen] = {}
    expanded: dict[str, str] = {}  # the text of each test cell that has AUTOTEST directives, as nbgrader makes it
    modules: list[str] = []  # to import beforehand
    imported: list[str] = []  # every package that it uses
    reads: list[str] = []  # as the setting of that name
    processes: bool = False  # it starts programs
    refused: list[str] = []  # what it wanted besides, and did not get
    seconds: float = 0

    @property
    def lacking(self) -> list[str]:
        return sorted({package for seen in self.tests.values() for package in seen.lacking})

    @property
    def faults(self) -> dict[str, str]:
        return {name: seen.fault for name, seen in self.tests.items() if seen.fault}


def last_rehearsal(adopted: Adopted) -> Rehearsal:
    """It may be out of date. A damaged one reads as none, since running the source again restores it."""
    with suppress(UserError):
        return Rehearsal.read(adopted)
    return Rehearsal()
