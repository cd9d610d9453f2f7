"""AUTOTEST directives. nbgrader writes their tests, from the values that the source gives in the sandbox."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from lingrade.common.text import printable
from lingrade.course import Adopted
from lingrade.course.source import SourceNotebook
from lingrade.errors import UserError
from lingrade.grading.adopted.running import Runner
from lingrade.grading.adopted.stage import Stage
from lingrade.notebooks.adopted.work import solved
from lingrade.sandbox.launch import Launcher
from lingrade.sandbox.process import Process, Stopped

if TYPE_CHECKING:
    from nbformat import NotebookNode

NO_VALUES = "AUTOTEST could not write this test"


def expanded_tests(adopted: Adopted, stage: Stage, launcher: Launcher) -> dict[str, str]:
    """By cell. One whose values could not be had raises the cause, so that nobody passes it untested."""
    word = adopted.nbgrader.autotest.get("autotest_delimiter", "AUTOTEST")
    runner, expanded = Runner(stage, launcher, ""), dict[str, str]()
    runner.lay_out([solved(each) for each in stage.source], stage.files)
    for notebook in stage.source:
        wanted = [
            cell for cell in notebook.cells if cell.is_instructors and cell.kind == "code" and word in cell.source
        ]
        if wanted:
            expanded |= {cell.label: _raising("the source stopped before it") for cell in wanted}
            with suppress(Stopped), runner.kernel() as process:
                for label, text in _expanded(adopted, notebook, process):
                    if label in expanded:
                        expanded[label] = text
    return expanded


def _expanded(adopted: Adopted, notebook: SourceNotebook, process: Process) -> Iterator[tuple[str, str]]:
    from nbformat import from_dict

    errors: list[str] = []
    resources = {"kernel_name": notebook.kernel, "metadata": {"path": str(adopted.folder("source"))}}
    writer = _writer(adopted, resources)

    def execute(code: str) -> str | None:
        details = {"key": 0, "source": code, "given_lines": None, "keep": "whole value", "tools": {}, "guarded": []}
        ran = process.request("cell", adopted.cell_seconds, **details).ran
        assert ran
        errors.extend(f"the source raised {error.type}" for error in filter(None, [ran.error]))
        return writer.sanitizer(ran.whole_value) if ran.whole_value else None

    writer._execute_code_snippet = execute
    for index, cell in enumerate(notebook.cells):
        marks = {"nbgrader": {"grade": cell.role in {"test", "written"}}}
        node: NotebookNode = from_dict({"cell_type": cell.kind, "source": cell.source, "metadata": marks})
        before = len(errors)
        try:
            writer.preprocess_cell(node, resources, index)
        except (ValueError, KeyError) as error:
            raise UserError(f"nbgrader could not write the tests of {cell.label} in {adopted}: {error}") from None
        yield cell.label, _raising(errors[before]) if errors[before:] else node.source


def _writer(adopted: Adopted, resources: dict[str, Any]) -> Any:
    import yaml
    from nbgrader.preprocessors import InstantiateTests

    from lingrade.notebooks.adopted.release import QUIET

    settings = {"autotest_filename": "autotests.yml"} | adopted.nbgrader.autotest
    places = [folder / settings["autotest_filename"] for folder in (adopted.folder("source"), adopted.course.root)]
    templates = next((path for path in places if path.is_file()), None)
    if not templates:
        raise UserError(f"{adopted} has AUTOTEST directives, but {places[1]} is missing.")
    settings["autotest_filename"] = str(templates)
    writer = InstantiateTests(**settings, enforce_metadata=False, log=QUIET)
    writer.comment_strs = {resources["kernel_name"]: "#"}
    writer.sanitizer, writer.global_tests_loaded = writer.sanitizers["python3"], True
    try:
        writer._load_test_template_file(resources)
    except (yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError) as error:
        kernel = resources["kernel_name"]
        raise UserError(f"{templates} has no sound templates for {kernel!r}: {printable(repr(error))}") from None
    return writer


def _raising(cause: str) -> str:
    return f"raise RuntimeError({f'{NO_VALUES}: {cause}'!r})"
