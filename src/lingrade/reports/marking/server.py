"""The server. Every request needs the token, and no cookie is set: any other port of this machine would be sent it."""

import asyncio
import logging
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from tornado import web
from tornado.httpserver import HTTPServer

from lingrade.errors import UserError
from lingrade.records.course import Busy, open_course
from lingrade.records.decisions import login_name
from lingrade.records.results import students_with_results
from lingrade.reports.marking.desk import Call, Desk
from lingrade.reports.marking.page import marking_page
from lingrade.reports.pages import template

_EXPLANATIONS = {
    403: "Open the address that `lingrade mark` printed, with its token. Each start prints a new one.",
    404: "There is no such page.",
}


def serve(root: Path, name: str | None, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
    """Until interrupted. on_ready gets the address of the assignment, or of the list of assignments."""
    # Refusals are explained in the browser; only a fault is worth a line in the terminal.
    logging.getLogger("tornado").setLevel(logging.ERROR)
    office, (host, port) = _Office(root), listener.getsockname()
    routes: list[Any] = [("/", _List), (r"/([\w-]+)/", _Page), (r"/([\w-]+)/(\w+)", _Api)]
    application = web.Application(routes, default_handler_class=_Absent, office=office)

    async def run() -> None:
        HTTPServer(application).add_socket(listener)
        on_ready(f"http://{host}:{port}/{f'{name}/' if name else ''}?token={office.token}")
        await asyncio.Event().wait()

    asyncio.run(run())


@dataclass
class _Office:
    root: Path
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    desks: dict[str, Desk] = field(default_factory=dict)

    def desk(self, name: str, afresh: bool) -> Desk:
        if name not in self.desks:
            self.desks[name] = Desk(self.root, name)
        elif afresh:
            with suppress(Busy):
                self.desks[name].read()
        return self.desks[name]


class _Request(BaseModel):
    show_names: bool = False
    afresh: bool = False
    key: str = ""
    wanted: list[tuple[str, str]] = []
    case: str = ""
    decision: str = ""
    marker: str = ""


class _Handler(web.RequestHandler):
    @property
    def office(self) -> _Office:
        office: _Office = self.settings["office"]
        return office

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.set_header("X-Content-Type-Options", "nosniff")

    def prepare(self) -> None:
        token = self.request.headers.get("X-Token") or self.get_query_argument("token", "")
        if not secrets.compare_digest(token.encode(), self.office.token.encode()):
            raise web.HTTPError(403)

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, UserError | OSError | ValidationError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        text = _EXPLANATIONS.get(status_code, "That failed. The terminal of `lingrade mark` may say why.")
        if isinstance(error, UserError | OSError | ValidationError):
            self.set_status(423 if isinstance(error, Busy) else 409)
            text = str(error)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(text.encode(errors="replace"))


class _Absent(_Handler):
    def prepare(self) -> None:
        super().prepare()
        raise web.HTTPError(404)


class _List(_Handler):
    def get(self) -> None:
        course = open_course(self.office.root)
        graded = [each for each in course.assignments if students_with_results(each)]
        self.finish(template("marking/list.html").render(course=course, assignments=graded, token=self.office.token))


class _Page(_Handler):
    def get(self, name: str) -> None:
        title = open_course(self.office.root).assignment(name).title
        self.finish(marking_page(title, {"token": self.office.token, "login": login_name()}))


class _Api(_Handler):
    def post(self, name: str, verb: str) -> None:
        asked = _Request.model_validate_json(self.request.body)
        desk = self.office.desk(name, asked.afresh)
        match verb:
            case "sheet":
                self.finish(desk.sheet())
            case "sync":
                self.finish(desk.sync(Call.model_validate_json(self.request.body)))
            case "answers":
                self.finish(desk.answers(asked.wanted, asked.show_names))
            case "notebook":
                self.finish(desk.notebook(asked.key, asked.show_names))
            case "totals":
                self.finish(desk.totals(asked.show_names))
            case "cases":
                self.finish(desk.cases(asked.show_names))
            case "decide":
                desk.decide(asked.case, asked.decision, asked.marker)
                self.finish({})
            case "files":
                self.set_header("Content-Type", "application/zip")
                self.finish(desk.files(asked.key))
            case _:
                raise web.HTTPError(404)
