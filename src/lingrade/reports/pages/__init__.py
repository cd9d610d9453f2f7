"""The templates of the pages, and what they all need."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from lingrade.common.text import count, moment
from lingrade.records.results import ExerciseResult
from lingrade.reports.pages.code import highlighted
from lingrade.reports.pages.prose import explanation, markdown, prose
from lingrade.reports.pages.wrapping import wrapping


def template(name: str) -> Template:
    return _environment().get_template(name)


@cache  # it keeps the templates that it has compiled
def _environment() -> Environment:
    pages = Environment(
        loader=PackageLoader("lingrade.reports", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(prose=prose, markdown=markdown, highlighted=highlighted, counted=count, moment=moment)
    pages.filters.update(
        explanation=explanation, beyond_checks=_beyond_checks, points=lambda number: f"{round(number, 2):.10g}"
    )
    pages.filters.update(wrapping=wrapping)
    return pages


def _beyond_checks(exercise: ExerciseResult) -> str:
    """The message, without what the list of checks says anyway."""
    message = exercise.message.replace("Passed every check.", "")
    for check in exercise.checks:
        message = message.replace(f"Failed the check “{check.title}” {check.message}".strip(), "")
    return message.strip()
