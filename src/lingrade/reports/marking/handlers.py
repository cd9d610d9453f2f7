"""Those of the formgrader's handlers that marking needs. No other is served, so none can run nbgrader's steps."""

import json
import re
from typing import Any

from nbgrader.api import MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.server_extensions.formgrader import apihandlers, handlers
from nbgrader.server_extensions.formgrader.base import BaseHandler
from tornado import web

from lingrade.errors import UserError
from lingrade.records.results import load_result
from lingrade.reports.marking.listing import Listing

# "1,000" could be one or a thousand, so a comma takes at most two decimals.
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+|\d*,\d\d?", re.ASCII)
_EXPLANATIONS = {
    403: "Open the address that `lingrade mark` printed, with its token. Each start prints a new one.",
    404: "There is no such page. This server only marks; lingrade's commands do the rest.",
}


class _Handler(BaseHandler):  # type: ignore[misc]
    url_prefix = "."

    @property
    def api(self) -> Listing:
        listing: Listing = self.settings["listing"]
        return listing

    @property
    def coursedir(self) -> CourseDirectory:
        return CourseDirectory(root=str(self.api.course.root))

    async def prepare(self) -> None:
        await super().prepare(_redirect_to_login=False)

    def on_finish(self) -> None:
        self.gradebook.db.remove()  # `lingrade grade` may change any row that the session remembers

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, UserError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        text = _EXPLANATIONS.get(status_code, "That failed. The terminal of `lingrade mark` may say why.")
        if isinstance(error, UserError):
            self.set_status(409)
            text = str(error)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text)


class _ToList(_Handler):
    """An assignment has one notebook, so the list of its notebooks is skipped."""

    def get(self, name: str = "") -> None:
        self.redirect(f"/formgrader/gradebook/{name}/{name}" if name else "/formgrader/gradebook")


class _Navigation(_Handler):
    def get(self, submission_id: str, direction: str, which: str | None) -> None:
        try:
            name = self.gradebook.find_submission_notebook_by_id(submission_id).notebook.name
        except MissingEntry:
            raise web.HTTPError(404) from None
        ids = [
            entry.id
            for entry in self.api.entries(name)
            if {None: True, "incorrect": entry.failed_tests, "unmarked": entry.unmarked}[which]
        ]
        before, after = [i for i in ids if i < submission_id], [i for i in ids if i > submission_id]
        onward = before[::-1] if direction == "prev" else after + before if which == "unmarked" else after
        if onward:
            self.redirect(f"/formgrader/submissions/{onward[0]}/?{self.request.query}")
        else:
            self.redirect(f"/formgrader/gradebook/{name}/{name}")


class _Grade(_Handler, apihandlers.GradeHandler):  # type: ignore[misc]
    """nbgrader's own stores whatever it is sent."""

    def put(self, grade_id: str) -> None:
        try:
            grade = self.gradebook.find_grade_by_id(grade_id)
        except MissingEntry:
            raise web.HTTPError(404) from None
        result = load_result(self.api.course.assignment(grade.assignment.name), grade.student.id)
        shown = self.request.headers.get("X-Submission-Digest")
        if shown and not (result and result.graded_from.submission == shown):
            raise UserError("A newer submission was graded after this page was opened. Reload the page.")
        typed = self.get_json_body() or {}
        limits = {"manual_score": grade.max_score, "extra_credit": grade.notebook.notebook.max_score}
        self.request.body = json.dumps({key: _points(typed.get(key), most) for key, most in limits.items()}).encode()
        super().put(grade_id)


def _points(typed: object, most: float) -> float | None:
    text = "" if typed is None else str(typed).strip()
    if not text:
        return None
    if not _NUMBER.fullmatch(text) or float(text.replace(",", ".")) > most:
        raise UserError(f'"{text}" is not a number from 0 to {most:g}.')
    return float(text.replace(",", "."))


class _Absent(_Handler):
    async def prepare(self) -> None:
        await super().prepare()
        raise web.HTTPError(404)


def _ours(stock: type) -> type:
    return type(stock.__name__, (_Handler, stock), {})


_NAME = r"([\w-]+)"
ROUTES = [
    (r"/(?:formgrader/?)?", _ToList),
    (r"/formgrader/gradebook/?", _ours(handlers.GradebookAssignmentsHandler)),
    (rf"/formgrader/gradebook/{_NAME}/?", _ToList),
    (rf"/formgrader/gradebook/{_NAME}/{_NAME}/?", _ours(handlers.GradebookNotebookSubmissionsHandler)),
    (r"/formgrader/submissions/(\w+)/?", _ours(handlers.SubmissionHandler)),
    (r"/formgrader/submissions/(\w+)/(next|prev)(?:_(incorrect|unmarked))?/?", _Navigation),
    (r"/formgrader/api/assignments", _ours(apihandlers.AssignmentCollectionHandler)),
    (rf"/formgrader/api/submitted_notebooks/{_NAME}/{_NAME}", _ours(apihandlers.SubmittedNotebookCollectionHandler)),
    (r"/formgrader/api/submitted_notebook/(\w+)/flag", _ours(apihandlers.FlagSubmissionHandler)),
    (r"/formgrader/api/grades", _ours(apihandlers.GradeCollectionHandler)),
    (r"/formgrader/api/grade/(\w+)", _Grade),
    (r"/formgrader/api/comments", _ours(apihandlers.CommentCollectionHandler)),
    (r"/formgrader/api/comment/(\w+)", _ours(apihandlers.CommentHandler)),
    (r".*", _Absent),
]
