"""The marking page as one file. Its scripts are joined in the order of `_SCRIPTS`, and each says what it is for."""

import base64
import hashlib
import json
from importlib.resources import files

from markupsafe import Markup

from lingrade.reports.pages import template

_SCRIPTS = (
    "elements standing outbox book server pack walk editor rubric fields answer group notebook case lists input main"
)


def marking_page(title: str, data: dict[str, object]) -> str:
    """`data` has either a `pack`, or what the page needs to call the server."""
    own = files(__name__)
    scripts = [own.joinpath(f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split()]
    script = "\n".join(['"use strict";', *scripts])
    return template("marking/page.html").render(
        title=title,
        is_pack="pack" in data,
        style=Markup(own.joinpath("marking.css").read_text("utf-8")),
        data=Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
