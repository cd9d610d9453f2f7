"""A submission's page: the notebook in autograded/, with the student's saved outputs and the model answers.

Both are added when the page is opened. Grading does not pay for them, and nothing can copy them into feedback.
"""

import html
import json
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import pass_context
from jinja2.runtime import Context
from nbconvert.exporters import HTMLExporter
from nbgrader.server_extensions.formgrader.handlers import template_path

from lingrade.course import Course
from lingrade.errors import UserError
from lingrade.notebooks.cells import built_cells
from lingrade.notebooks.master import nbgrader_marks
from lingrade.records.papers import read_papers
from lingrade.records.results import load_result
from lingrade.records.submitted.folders import read_submission, submission_folders
from lingrade.reports.marking import clean
from lingrade.reports.marking.saved import saved_outputs

TEMPLATES = Path(__file__).parent / "templates"


class SubmissionPages:
    """What the formgrader takes for its exporter."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._exporter = _Exporter(  # type: ignore[no-untyped-call]
            template_name="formgrade",
            template_file="submission.html.j2",
            extra_template_basedirs=[template_path],
            extra_template_paths=[str(TEMPLATES), template_path],
        )

    def from_filename(self, filename: str, resources: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        assignment, student = self._course.assignment(resources["assignment_id"]), resources["student"]
        result = load_result(assignment, student)
        if not result or result.status != "graded":
            raise UserError(f"This submission is no longer graded. Run `lingrade grade {assignment}`.")
        notebook = json.loads(Path(filename).read_bytes())
        cells = notebook["cells"]
        folder = submission_folders(assignment).get(student)
        submission = read_submission(assignment, student, folder) if folder else None
        if submission and submission.digest == result.graded_from.submission:
            changed, saved = False, saved_outputs(submission.read().notebook, cells)
        else:
            changed, saved = True, {}
        models = {cell.grade_id: cell.source for cell in built_cells(assignment, "source")}
        if result.paper:
            paper = read_papers(assignment, student)[result.paper.number - 1]
            models = {slot: question.key for slot, question in paper.questions.items()}
        for index, cell in enumerate(cells):
            part = nbgrader_marks(cell).get("grade_id")
            cell["metadata"]["index"] = index
            if part in result.written:
                cell["metadata"]["model_answer"] = models.get(part, "")
                if cell["cell_type"] == "markdown":
                    cell["metadata"]["answer"] = clean.answer(result.written[part] or "*No answer.*")
        # nbgrader's template does not escape these.
        names = {key: html.escape(resources[key] or "") for key in ("student", "first_name", "last_name")}
        additions = {"result": result, "changed": changed, "saved": saved, "notebook_path": ""}
        return self._exporter.from_notebook_node(nbformat.v4.to_notebook(notebook), resources | names | additions)


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Context, source: str, model: bool = False) -> str:
        answer = None if model else context["cell"].metadata.get("answer")
        return str(super().markdown2html(context, source) if answer is None else answer)
