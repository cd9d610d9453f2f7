"""The server: the formgrader's marking pages in a bare Tornado application.

Jupyter's own application would read the user's configuration, and bring kernels, terminals and a file browser.
"""

import asyncio
import logging
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from jupyter_server.auth.authorizer import AllowAllAuthorizer
from jupyter_server.auth.identity import IdentityProvider
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH as MATHJAX
from nbgrader.api import Gradebook
from nbgrader.server_extensions.formgrader.handlers import static_path, template_path
from tornado import web
from tornado.httpserver import HTTPServer

from lingrade.course import Course
from lingrade.records.gradebook.database import database_url
from lingrade.reports.marking.handlers import ROUTES
from lingrade.reports.marking.listing import Listing
from lingrade.reports.marking.page import TEMPLATES, SubmissionPages

# The formgrader and MathJax need inline scripts, so it is cleaning, not this, that stops a student's.
_CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval'; img-src 'self' data:; font-src 'self' data: about:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def serve(course: Course, name: str | None, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
    """Until interrupted. on_ready gets the address of the assignment's list, or of the list of assignments."""
    # Refusals are explained in the browser; only a fault is worth a line in the terminal.
    logging.getLogger("tornado").setLevel(logging.ERROR)
    token = secrets.token_hex(24)
    host, port = listener.getsockname()
    path = f"/formgrader/gradebook/{name}/{name}" if name else "/formgrader/gradebook"

    async def run() -> None:
        HTTPServer(_application(course, token)).add_socket(listener)
        on_ready(f"http://{host}:{port}{path}?token={token}")
        await asyncio.Event().wait()

    asyncio.run(run())


def _application(course: Course, token: str) -> web.Application:
    gradebook = Gradebook(database_url(course))
    identity = IdentityProvider(token=token, cookie_options={"path": "/", "samesite": "Lax"})
    folders = {"formgrader/static": static_path, "mathjax": MATHJAX, "lingrade": Path(__file__).parent / "static"}
    return web.Application(
        [*((f"/{url}/(.*)", web.StaticFileHandler, {"path": str(path)}) for url, path in folders.items()), *ROUTES],
        base_url="/",
        identity_provider=identity,
        authorizer=AllowAllAuthorizer(identity_provider=identity),
        cookie_secret=secrets.token_bytes(32),
        headers={"Content-Security-Policy": _CONTENT_POLICY, "Cache-Control": "no-store"},
        log_function=lambda handler: None,
        nbgrader_bad_setup=False,
        nbgrader_gradebook=gradebook,
        nbgrader_exporter=SubmissionPages(course),
        nbgrader_jinja2_env=Environment(loader=FileSystemLoader([TEMPLATES, template_path]), autoescape=True),
        listing=Listing(course, gradebook),
    )
