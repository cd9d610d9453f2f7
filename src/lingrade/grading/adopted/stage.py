"""All that a worker needs of an adopted assignment. It goes to a cluster's machines as it is."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lingrade.course.source import SourceNotebook
from lingrade.notebooks.adopted.moved import Moved
from lingrade.notebooks.adopted.placing import Placed
from lingrade.notebooks.adopted.work import Answered
from lingrade.records.rehearsals import Rehearsal
from lingrade.sandbox.settings import Settings


@dataclass(frozen=True)
class Stage:
    name: str
    source: tuple[SourceNotebook, ...]
    hidden_marks: tuple[str, str]
    files: Mapping[str, bytes]  # the instructor's, by path from the notebook
    students_files: set[str]  # those of them of which the student's version counts
    course_files: Mapping[str, bytes]
    reads: tuple[str, ...]  # as the setting
    python: str
    seconds: float  # for a cell
    hidden_messages: bool
    moved: Moved
    rehearsal: Rehearsal

    def sandbox(self, settings: Settings) -> Settings:
        outside = [path for path in map(os.path.expanduser, self.reads) if os.path.isabs(path)]
        return replace(
            settings,
            is_kernel=True,
            python=self.python,
            readable=outside,
            processes=self.rehearsal.processes,
            handout_imports=self.rehearsal.modules,
        )

    def text_of(self, notebook: Answered, cell: Placed) -> str:
        """As it runs."""
        original = notebook.original(cell)
        if original and original.is_instructors:
            return self.rehearsal.expanded.get(original.label, original.cleared)
        return cell.source
