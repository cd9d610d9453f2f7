"""Where an assignment of an nbgrader course differs from a homework. Its test cells are its exercises."""

import os
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Self, cast

from lingrade import config
from lingrade.course.assignment import Assignment
from lingrade.course.source import SourceCell, SourceNotebook, read_source
from lingrade.errors import UserError


class Adopted(Assignment):
    @property
    def adopted(self) -> Self:
        return self

    @property
    def settings(self) -> config.Adopted:
        return cast(config.Adopted, super().settings)

    @property
    def nbgrader(self) -> config.Nbgrader:
        return self.course.config.nbgrader

    @cached_property
    def source_paths(self) -> list[Path]:
        """Of its notebooks, in the order in which nbgrader runs them."""
        found = self.folder("source").glob("[!.]*.ipynb")
        paths = sorted(path for path in found if path.is_file() and path.stem not in self.settings.leave_out)
        if not paths:
            raise UserError(f"{self.folder('source')} has no notebook, but grading_config.py lists {self}.")
        return paths

    @cached_property
    def source(self) -> tuple[SourceNotebook, ...]:
        return read_source(self.course.root, self.source_paths, self.nbgrader, self.course.labels.get(self.name, {}))

    @cached_property
    def source_files(self) -> list[Path]:
        """Its data and modules."""
        found = []
        patterns = (*self.nbgrader.ignore, "*.ipynb", ".git")
        for folder, folders, names in os.walk(self.folder("source")):
            folders[:] = [name for name in folders if not any(fnmatch(name, each) for each in patterns)]
            found += [Path(folder, name) for name in names if not any(fnmatch(name, each) for each in patterns)]
        return sorted(filter(Path.is_file, found))

    @property
    def students_files(self) -> set[str]:
        """Those of the `source_files` of which the student's version counts, by path from the notebook."""
        return {Path(name).as_posix() for name in self.nbgrader.students_files.get(self.name, ())}

    @cached_property
    def points(self) -> dict[str, float]:
        return {cell.label: cell.points for cell in (*self._cells("test"), *self._cells("written", "task"))}

    @cached_property
    def exercises(self) -> dict[str, config.Exercise]:
        # Not validated, since a cell may be worth nothing.
        return {cell.label: config.Exercise.model_construct(points=cell.points) for cell in self._cells("test")}

    @cached_property
    def written(self) -> dict[str, config.Written]:
        cells = self._cells("written", "task")
        return {cell.label: config.Written.model_construct(points=cell.points) for cell in cells}

    @property
    def in_code(self) -> list[str]:
        return [*dict.fromkeys(self.settings.suites.values())]

    def notebook(self, stage: str) -> Path:
        """The first."""
        return self.folder(stage) / self.source_paths[0].name

    @property
    def is_built(self) -> bool:
        return True  # the handout follows from the source

    @property
    def notebook_names(self) -> list[str]:
        return [notebook.name for notebook in self.source]

    def part_in(self, notebook: str, grade_id: str) -> str:
        return self._labels.get((notebook, grade_id), f"{notebook}/{grade_id}")

    @property
    def material_stages(self) -> tuple[str, ...]:
        return ("release", "source")

    @property
    def cell_seconds(self) -> float:
        return self.settings.cell_seconds or self.nbgrader.timeout

    @property
    def python(self) -> str:
        """The path of the environment that is named, if one is."""
        named = self.settings.python or self.course.config.python
        return str(self.course.root / os.path.expanduser(named)) if named else ""

    def require_python(self) -> None:
        graded = (each for each in self.source if any(cell.grade_id and cell.kind == "code" for cell in each.cells))
        for notebook in (each for each in graded if not each.language.lower().startswith("python")):
            raise UserError(
                f"{self.folder('source') / notebook.file} is written in {notebook.language}, for the kernel "
                f"{notebook.kernel!r}. lingrade runs only Python, so keep grading {self} with nbgrader."
            )

    @cached_property
    def _labels(self) -> dict[tuple[str, str], str]:
        return {(notebook.name, cell.grade_id): cell.label for notebook in self.source for cell in notebook.cells}

    def _cells(self, *roles: str) -> list[SourceCell]:
        return [cell for notebook in self.source for cell in notebook.cells if cell.role in roles]
