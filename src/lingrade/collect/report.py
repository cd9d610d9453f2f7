"""What a collect did, in words."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lingrade.attempts import Attempt, Attempts
from lingrade.collect.order import BY_HAND, is_older, is_rewrite, newest
from lingrade.collect.upload import Download
from lingrade.config import Config
from lingrade.terminal import say
from lingrade.text import count, some

_SOURCES = {"files": "plain files", "exchange": "nbgrader's exchange"}
_NO_TIMES = {
    "canvas": "Canvas's download has no times, so its late marker is used.",
    "moodle": "Moodle's download has no times: they are in its grading worksheet, for --worksheet FILE.",
    "files": "Plain files have no times, and file dates are not used.",
}


@dataclass
class Report:
    headline: str = ""
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    ungradable: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def show_report(name: str, report: Report) -> None:
    say(f"{name}: {report.headline}", "bold")
    for note in report.notes:
        say(note)
    if report.missing:
        say(f"Missing ({len(report.missing)}): {some(report.missing, 100)}", "yellow")
    sections = {
        "Matched nobody, and NOT collected. Enrol them and collect again, or use the option shown": report.unmatched,
        "Left out": report.left_out,
        "Cannot be graded": report.ungradable,
        "Choices made": report.choices,
        "Worth a look": report.doubts,
    }
    for title, lines in sections.items():
        if lines:
            say(f"{title}:", "yellow")
            for line in dict.fromkeys(lines):
                say(f"- {line}")
    say(f"Next: lingrade grade {name}")


def headline(download: Download, new: int, unchanged: int) -> str:
    source = _SOURCES.get(download.source, download.source.capitalize())
    unfiled = len(download.uploads) - new - unchanged
    rest = f", {unfiled} not collected" if unfiled else ""
    found = f"{count(len(download.uploads), 'attempt')} in {download.title} ({source})"
    return f"{found}: {new} new, {unchanged} unchanged{rest}."


def general_notes(download: Download, has_roster: bool, has_worksheet: bool) -> Iterator[str]:
    yield from download.notes
    if download.source in _NO_TIMES and not any(upload.time for upload in download.uploads):
        yield _NO_TIMES[download.source]
    if download.source == "canvas" and has_roster:
        yield "For group work it names one member only: list the `groups` in grading_config.py."
    if late := sum(bool(upload.marked_late) for upload in download.uploads):
        yield f"{count(late, 'attempt')} marked late."
    if not has_roster:
        yield "There is no roster, so the download's ids are the students' ids. After `lingrade roster`, collect again."
    if download.source == "moodle" and not has_worksheet:
        yield (
            "If these are groups, only the worksheet names their members. Without it, --match each group to one "
            "member, and list the `groups` in grading_config.py."
        )


def explain_choice(
    config: Config, student: str, record: Attempts, offered: Sequence[Attempt], counted_before: int | None
) -> str | None:
    """Why an attempt counts, unless it is plainly the latest. `offered` are those in the download."""
    counted, other = record.get(record.counted), newest(config, offered)
    if not counted or not other:
        return None
    if other.notebook == counted.notebook:
        displaced = [a for a in record.attempts if a.number == counted_before] or offered
        rivals = [a for a in displaced if a.notebook not in ("", counted.notebook)]
        if not (rivals := [a for a in rivals if a.source == BY_HAND or not is_older(config, a, counted)]):
            return None
        other = rivals[-1]
    start = f"{student}: {describe(counted)} counts; {describe(other)}"
    if not other.notebook:
        return f"{start} cannot be graded."
    if other.source == BY_HAND:
        why = "is kept"
    elif record.chosen:
        why = "is not the one that staff chose"
    elif is_rewrite(other, counted):
        why = "is the same folder of the exchange, edited afterwards"
    elif is_older(config, other, counted):
        why = "is older"
    else:
        why = "was collected before it, and no time tells them apart"
    return f"{start} {why}. To count that one: --use {shlex.quote(f'{student}={other.number}')}"


def describe(attempt: Attempt) -> str:
    origin = "put in submitted/ by hand" if attempt.source == BY_HAND else some((f.name for f in attempt.files), 2)
    time = f", {attempt.time:%Y-%m-%d %H:%M %Z}".rstrip() if attempt.time else ""
    return f"attempt {attempt.number} ({origin or 'no file'}{time})"
