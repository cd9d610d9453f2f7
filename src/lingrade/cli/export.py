"""`lingrade export`."""

import sys
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lingrade.cli.common import AnyName, CourseFolder, open_course, warn_misplaced
from lingrade.common.text import count, some
from lingrade.errors import UserError

if TYPE_CHECKING:
    from lingrade.course import Course

_MOST_LISTED = 50
_ONLY_CANVAS = "--late-penalty, --graded-individually and --graded-together go with grades for Canvas."


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    CANVAS_FEEDBACK = "canvas-feedback"
    MOODLE_FEEDBACK = "moodle-feedback"


class Deductor(StrEnum):
    LINGRADE = "lingrade"
    CANVAS = "canvas"


def export(
    context: typer.Context,
    name: AnyName = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where to write; - prints it. Default: grades.csv for a CSV, else a file in exports/.",
        ),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            case_sensitive=False,
            help=f"One of: {', '.join(Format)}. Default: that of --sheet or of -o FILE.xlsx, else csv.",
        ),
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option("--sheet", metavar="FILE", help="The LMS's gradebook or worksheet, to fill in.")
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            "--column", metavar="TITLE", help="What the LMS calls the assignment, or Moodle the grade's column."
        ),
    ] = None,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give the LMS a 0 for missing work whose deadline is not ahead.")
    ] = False,
    scale: Annotated[bool, typer.Option("--scale", help="Convert the grades to the sheet's maximum.")] = False,
    late_penalty: Annotated[
        Deductor | None,
        typer.Option(case_sensitive=False, help="For Canvas: which of the two deducts for late work. Remembered."),
    ] = None,
    individually: Annotated[
        bool | None,
        typer.Option(
            "--graded-individually/--graded-together",
            help="For Canvas: whether it grades the members of this assignment's groups individually. Remembered.",
            show_default=False,
        ),
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Write the grades for a spreadsheet or an LMS, or the feedback pages as a zip for an LMS.

    Without NAME, a spreadsheet has every assignment with submissions. An LMS takes one assignment at a time.
    """
    opened = open_course(context, course)
    if not format and not sheet:
        format = Format.XLSX if output and output.suffix.lower() == ".xlsx" else Format.CSV
    is_summary, is_feedback = format in {Format.CSV, Format.XLSX}, bool(format and format.endswith("-feedback"))
    if (is_summary or is_feedback) and (
        column or zero_missing or scale or (sheet and format != Format.MOODLE_FEEDBACK)
    ):
        raise UserError("--sheet, --column, --zero-missing and --scale go with an LMS's grades, as --format canvas.")
    told = (late_penalty is Deductor.CANVAS if late_penalty else None, individually)
    if told != (None, None) and format not in {None, Format.CANVAS}:
        raise UserError(_ONLY_CANVAS)
    if scale and not sheet:
        raise UserError("--scale takes the maximum from the LMS's sheet, so give that with --sheet FILE.")
    if is_summary:
        return run_export(opened, name, output, as_workbook=format is Format.XLSX)
    if not name:
        raise UserError("An LMS takes one assignment at a time. Name it, as in `lingrade export hw1 ...`.")
    if format and is_feedback:
        _export_feedback(opened, name, format.removesuffix("-feedback"), output, sheet)
    else:
        _export_to_lms(opened, name, format, output, sheet, column, zero_missing, scale, told)
    warn_misplaced(opened)


def run_export(course: "Course", name: str | None, output: Path | None, as_workbook: bool = False) -> None:
    from lingrade.cli.show import show_grades
    from lingrade.lms.export.summary import as_csv, summarise
    from lingrade.reports.grades.term import under_way

    names = course.names(name) if name else under_way(course) or course.names(None)
    summary = summarise(course, names, term=not name)
    if as_workbook:
        from lingrade.lms.export.xlsx import as_xlsx

        _deliver(course, as_xlsx(summary.rows), output, f"{name or 'grades'}.xlsx")
    elif str(output) == "-":
        sys.stdout.buffer.write(as_csv(summary).removeprefix(b"\xef\xbb\xbf"))
    else:
        _deliver(course, as_csv(summary), output or course.root / "grades.csv", "grades.csv")
    for each, grades in summary.grades.items():
        show_grades(each, grades.values())
    warn_misplaced(course)


def _export_to_lms(
    course: "Course",
    name: str,
    lms: str | None,
    output: Path | None,
    path: Path | None,
    column: str | None,
    zero_missing: bool,
    scale: bool,
    told: tuple[bool | None, bool | None],
) -> None:
    """`told` is whether Canvas deducts for lateness, and whether it grades individually."""
    from lingrade.cli.show import show_grades
    from lingrade.cli.terminal import say
    from lingrade.lms.export.sheets.fill import ImportFile
    from lingrade.lms.export.sheets.sheet import read_sheet
    from lingrade.lms.export.sheets.systems import SYSTEMS
    from lingrade.records.lms_facts import remember_canvas

    title = course.assignment(name).title
    sheet = path and read_sheet(path, lms, name, title, column)
    system = sheet.system if sheet else SYSTEMS[str(lms)]
    with course.locked():
        if told != (None, None):
            if system is not SYSTEMS["canvas"]:
                raise UserError(_ONLY_CANVAS)
            remember_canvas(course, name, *told)
        file = ImportFile(course, name, system, zero_missing)
        if sheet:
            file.fill_in(sheet, scale)
        else:
            file.build(column or title)
    show_grades(name, file.grades.values())
    _list(file.listed)
    if len(file.rows) == 1:
        with course.locked():
            file.record()
        raise UserError(f"There is no grade for {name} to send, so no file was written.")
    suffix = ".txt" if file.form.separator == "\t" else ".csv"
    _deliver(course, file.content, output, f"{name}-{system.name.lower()}{suffix}", spared=path)
    with course.locked():
        file.record()
    say(" ".join([f"It has {count(len(file.rows) - 1, 'grade')} for `{file.heading}`.", *file.notes]))
    say(f"Next, in {system.name}: {system.upload}.")


def _export_feedback(course: "Course", name: str, lms: str, output: Path | None, sheet: Path | None) -> None:
    from lingrade.cli.terminal import say
    from lingrade.lms.export.feedback_zip import UPLOAD, feedback_zip

    archive = feedback_zip(course, name, lms, sheet)
    _list(archive.listed)
    if not archive.pages:
        raise UserError(f"There is no page to return for {name}, so no file was written.")
    _deliver(course, archive.content, output, f"{name}-{lms}-feedback.zip", spared=sheet)
    say(f"It has {count(archive.pages, 'page')}.")
    say(f"Next, in {lms.title()}: {UPLOAD[lms]}.")


def _list(listed: Mapping[str, list[str]]) -> None:
    from lingrade.cli.terminal import say

    for what, students in sorted(listed.items()):
        say(f"{what}: {some(students, _MOST_LISTED)}.", "bold red" if what[:5].isupper() else "yellow")


def _deliver(course: "Course", content: bytes, output: Path | None, default: str, spared: Path | None = None) -> None:
    from lingrade.cli.terminal import say
    from lingrade.lms.export.output import write_export

    if str(output) == "-":
        sys.stdout.buffer.write(content)
    else:
        with course.locked():
            say(f"Wrote {write_export(course, content, output, default, spared)}")
