"""Papers and keys as pages to print. But for a key's rubrics, they are made from the record alone."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

from markupsafe import Markup

from lingrade.config import RubricItem
from lingrade.notebooks.exam.options import numbers_text
from lingrade.notebooks.exam.paper import Paper
from lingrade.notebooks.master import Notebook
from lingrade.reports.pages import template


class Printer:
    def __init__(self, rubrics: Mapping[str, Mapping[str, RubricItem]]) -> None:
        self._rubrics = rubrics
        self._sheets, self._page = template("paper/sheets.html"), template("paper.html")

    def sheets(self, paper: Paper, notebook: Notebook, is_key: bool = False) -> Markup:
        """`notebook` is the paper's, which has its cover and its points as they were handed out."""
        cells = notebook["cells"]
        marks = [cell["metadata"].get("nbgrader") for cell in cells]
        title, *cover, _ = cells[: len(list(takewhile(lambda mark: not mark, marks)))]
        heading, _, owner = title["source"].partition("\n\n")
        return Markup(
            self._sheets.render(
                title=heading.removeprefix("# "),
                owner=owner,
                cover=[cell["source"] for cell in cover if cell["cell_type"] == "markdown"],
                points={mark["grade_id"]: mark["points"] for mark in marks if mark},
                questions=paper.questions,
                is_key=is_key,
                rubrics=self._rubrics,
                numbers_text=numbers_text,
            )
        )

    def page(self, title: str, papers: Iterable[Markup]) -> bytes:
        return self._page.render(title=title, papers=papers).encode(errors="replace")
