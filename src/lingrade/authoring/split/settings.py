"""An entry in grading_config.py for each part, in the place of the whole's."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from lingrade.authoring.config_text import ConfigText, quoted
from lingrade.authoring.split.master import Part
from lingrade.config import Config
from lingrade.course import CONFIG_FILE, Assignment
from lingrade.course.config_file import load_config
from lingrade.errors import UserError

_BY_NAME = ("exercises", "written", "rubrics")


def divided_config(whole: Assignment, parts: Sequence[Part]) -> bytes:
    path = whole.course.root / CONFIG_FILE
    text = ConfigText(path.read_bytes())
    refusal = f'{path} must have "{whole}": Assignment(...) written out in `assignments`'
    if not text.setting(whole.name, "exercises"):
        raise UserError(f"The entry of {whole} cannot be found. {refusal}.")
    try:
        text.repeat_assignment(whole.name, [part.name for part in parts])
        for part in parts:
            _narrow(text, whole, part)
        is_right = _is_divided(_loaded(text), whole, parts)
    except (SyntaxError, UserError):
        is_right = False
    if not is_right:
        raise UserError(
            f"The entry of {whole} cannot be divided. {refusal}, with each of its exercises, written questions and "
            "rubrics, and must not use that name elsewhere."
        )
    return text.content()


def _narrow(text: ConfigText, whole: Assignment, part: Part) -> None:
    text.set(part.name, "title", quoted(part.title))
    for keyword in _BY_NAME:
        for name in whole.points.keys() - part.graded:
            text.remove_item(part.name, keyword, name)
    if (hours := whole.settings.hours) and text.setting(part.name, "hours"):
        share = sum(whole.points[name] for name in part.graded) / sum(whole.points.values())
        text.set(part.name, "hours", quoted(max(0.1, round(hours * share, 1))))


def _loaded(text: ConfigText) -> Config:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, CONFIG_FILE)).write_bytes(text.content())
        return load_config(path)


def _is_divided(config: Config, whole: Assignment, parts: Sequence[Part]) -> bool:
    """The file is a program, so only running it shows what the edits did."""
    names = whole.course.config.assignments.keys() - {whole.name} | {part.name for part in parts}
    return config.assignments.keys() == names and all(
        getattr(config.assignments[part.name], keyword).keys() == getattr(whole.settings, keyword).keys() & part.graded
        for part in parts
        for keyword in _BY_NAME
    )
