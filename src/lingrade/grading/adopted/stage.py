"""All that a worker needs of an adopted assignment. It goes to a cluster's machines as it is."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lingrade.course.source import SourceNotebook
from lingrade.notebooks.adopted.moved import Moved
from lingrade.notebooks.adopted.placing import Placed
from lingrade.notebooks.adopted.work import Answered
from lingrade.records.rehearsals import Rehearsal
from lingrade.sandbox.settings import MODULES, Settings


@dataclass(frozen=True)
class Stage:
    name: str
    source: tuple[SourceNotebook, ...]
    hidden_marks: tuple[str, str]
    files: Mapping[str, bytes]  # the instructor's, by path from the notebook
    students_files: set[str]  # those of them of which the student's version counts
    course_files: Mapping[str, bytes]
    reads: tuple[str, ...]  # as the setting
    readable: list[str]  # the paths that the absolute ones of those name
    python: str
    seconds: float  # for a cell
    hidden_messages: bool
    moved: Moved
    rehearsal: Rehearsal

    def sandbox(self, settings: Settings) -> Settings:
        on_the_path = [os.path.expanduser(name).removesuffix(MODULES) for name in self.reads if name.endswith(MODULES)]
        return replace(
            settings,
            is_kernel=True,
            python=self.python,
            readable=self.readable,
            listable=list(filter(os.path.isabs, on_the_path)),
            processes=self.rehearsal.processes,
            handout_imports=self.rehearsal.modules,
        )

    def text_of(self, notebook: Answered, cell: Placed) -> str:
        """As it runs."""
        original = notebook.original(cell)
        if original and original.is_instructors:
            return self.rehearsal.expanded.get(original.label, original.cleared)
        return cell.source
