"""IPython without a screen. It keeps only as much of a cell's output as someone will look at."""

import asyncio
import base64
import builtins
import contextlib
import getpass
import hashlib
import io
import os
import re
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import IO, Any, NoReturn

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

_MOST_TEXT, _MOST_OUTPUTS, _MOST_PICTURE_BYTES = 5000, 12, 400_000
_MOST_FRAMES = 20
_CELL_FILE = re.compile(r"<ipython-input-(\d+)-")
_IDLE_MAGICS = ("autosave", "clear", "conda", "less", "mamba", "man", "micromamba", "more", "pip", "uv")
_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b")
_ONLY_SHOWS = re.compile(
    r"(cat|date|echo|head|ls|nvidia-smi|pwd|tail|wc|which|pip3? (list|show)|python3? -(V|-version))\b[^>|;&`$]*"
)
_AWAITS = re.compile(r"\b(await|async)\b")
_WARNING_MODULES = {"warnings", "_py_warnings", "tqdm"}
_ERROR_LEVEL = 40  # of the logging module
_WIDGET_BACKENDS = {"notebook", "nbagg", "widget", "ipympl"}
_NO_COMMAND = 127


def cell_key(code: CodeType) -> int | None:
    """None for code that is in no cell."""
    found = _CELL_FILE.match(code.co_filename)
    return int(found[1]) if found else None


class _Compiler(CachingCompiler):
    key = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<ipython-input-{self.key}-{hashlib.sha256(transformed_code.encode()).hexdigest()[:12]}>"


class _Results(DisplayHook):
    shell: "Shell"

    def compute_format_data(self, result: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return super().compute_format_data(result) if self.shell.keep else ({}, {})

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: object = None) -> None:
        self.shell.values.append(str(format_dict.get("text/plain", "")))
        self.shell.show(format_dict)

    def log_output(self, format_dict: object) -> None:
        pass


class _Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: object, **kwargs: object) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.show(data)

    def clear_output(self, wait: bool = False) -> None:
        assert isinstance(self.shell, Shell)
        self.shell.outputs.clear()


class _Stream(io.TextIOBase):
    encoding = "UTF-8"

    def __init__(self, descriptor: int, on_text: Callable[[str], None]) -> None:
        self._descriptor, self._on_text = descriptor, on_text
        self.name = "stdout" if descriptor == 1 else "stderr"

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        self._on_text(text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        pass


class Shell(InteractiveShell):
    keep = ""
    may_start_programs = False
    needs: frozenset[str] = frozenset()  # the modules that it had before any of the course's

    def take_over_streams(self, scratch: str, is_students: Callable[[CodeType], bool]) -> None:
        self._scratch, self._is_students = scratch, is_students
        self._loop = asyncio.new_event_loop()
        self.outputs: list[dict[str, str]] = []
        self._programs_errors: IO[bytes] | None = None
        if self.may_start_programs:
            self._programs_errors = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
            os.dup2(self._programs_errors.fileno(), 2)
        sys.stdout, sys.stderr = _Stream(1, self._print), _Stream(2, self._complain)

    def perform(self, key: int, source: str, keep: str) -> None:
        """`keep` is "value" for a test, "whole value" for AUTOTEST, "outputs" for a cell that a person marks, or ""."""
        self.keep, self.outputs = keep, []
        self.values: list[str] = []
        self._error: BaseException | None = None
        self._complaint, self._was_noisy, self._was_refused = "", False, False
        vars(self.compile)["key"] = key
        assert self.display_formatter
        # Drawing a figure takes longer than most notebooks do.
        self.display_formatter.active_types = ["text/plain", *["image/png"] * (keep == "outputs")]
        # As in Jupyter, a replacement of these lasts for one cell.
        builtins.input = getpass.getpass = _no_input
        # There, a loop is running. IPython starts one of its own for a cell that awaits.
        asyncio._set_running_loop(None if _AWAITS.search(source) else self._loop)
        try:
            result = self.run_cell(source, store_history=True)
        finally:
            asyncio._set_running_loop(None)
        self._error = self._error or result.error_before_exec or result.error_in_exec

    def outcome(self) -> dict[str, Any]:
        """The fields of a `replies.Ran`."""
        if self._programs_errors:
            self._programs_errors.seek(0)
            self._complaint += self._programs_errors.read(_MOST_TEXT).decode(errors="replace")
            self._programs_errors.truncate(0)
        return {
            "error": None if self._error is None else self._describe(self._error),
            "value": self.values[0][:100] if self.values else "",
            "whole_value": self.values[-1] if self.values and self.keep == "whole value" else "",
            "complaint": self._complaint.replace(self._scratch, ""),
            "was_noisy": self._was_noisy,
            "was_refused": self._was_refused,
            "outputs": self.outputs,
        }

    def show(self, data: dict[str, Any]) -> None:
        if self.keep != "outputs" or len(self.outputs) >= _MOST_OUTPUTS:
            return
        picture = data.get("image/png")
        picture = base64.b64encode(picture).decode() if isinstance(picture, bytes) else picture
        if isinstance(picture, str) and len(picture) <= _MOST_PICTURE_BYTES:
            self.outputs.append({"picture": "".join(picture.split())})
        else:
            self._print(f"{data.get('text/plain', '')}\n")

    def _print(self, text: str) -> None:
        if self.keep == "outputs":
            if not self.outputs or "text" not in self.outputs[-1]:
                self.outputs.append({"text": ""})
            self.outputs[-1]["text"] += text[: _MOST_TEXT - len(self.outputs[-1]["text"])]

    def _complain(self, text: str) -> None:
        """A test may report a failure on standard error. Warnings, and what the student's code says there, are none."""
        if self.keep == "value" and text:
            if any(map(self._is_only_noise, _frames())):
                self._was_noisy = True
            else:
                self._complaint = (self._complaint + text)[-_MOST_TEXT:]

    def _is_only_noise(self, frame: FrameType) -> bool:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package == "logging" and "record" in frame.f_locals:
            return bool(frame.f_locals["record"].levelno < _ERROR_LEVEL)
        return package in _WARNING_MODULES or self._is_students(frame.f_code)

    def _describe(self, error: BaseException) -> dict[str, Any]:
        try:
            message = str(error.msg if isinstance(error, SyntaxError) else error)[:2000].replace(os.getcwd(), ".")
        except Exception:
            message = ""
        lines = [(cell_key(frame.f_code), line or 0) for frame, line in traceback.walk_tb(error.__traceback__)]
        places = [[key, line] for key, line in lines if key is not None]
        if isinstance(error, SyntaxError) and not places:
            places = [[vars(self.compile)["key"], error.lineno or 0]]
        missing = getattr(error, "name", None) if isinstance(error, NameError | ModuleNotFoundError) else None
        self._was_refused |= any(map(_is_refusal, _causes(error)))
        return {
            "type": type(error).__name__.replace("_IncompleteInput", "Syntax"),  # as Python itself would report it
            "message": message.replace(self._scratch, "~"),
            "missing": missing if isinstance(missing, str) else "",
            "places": places[:_MOST_FRAMES] + places[_MOST_FRAMES:][-1:],
        }

    def showtraceback(self, exc_tuple: Any = None, *args: object, **kwargs: object) -> None:
        """A magic such as %run shows an error without raising it. nbgrader counts that too."""
        self._error = self._error or (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *args: object, **kwargs: object) -> None:
        self.showtraceback()

    # IPython 9 would keep every line that is printed, and format every traceback, for its history.
    def _tee(self, channel: object) -> Any:
        return contextlib.nullcontext()

    def _format_exception_for_storage(self, *args: object, **kwargs: object) -> dict[str, Any]:
        return {}

    def enable_gui(self, gui: object = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("agg" if gui in _WIDGET_BACKENDS else gui or "inline")

    def ask_exit(self) -> None:
        pass

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)
        if self.may_start_programs or not _ONLY_SHOWS.fullmatch(command.strip()):
            self._print(self._command(command))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        output = self._command(self.var_expand(cmd, depth=depth + 1))
        return SList(output.splitlines()) if split else output

    def _command(self, command: str) -> str:
        """In Jupyter, a command that fails does not stop its cell."""
        self.user_ns["_exit_code"] = _NO_COMMAND
        if _INSTALLS.search(command):
            return ""
        if not self.may_start_programs:
            sys.audit("os.system", command)
            self._was_refused = True
            return ""
        program = "/bin/bash" if os.path.exists("/bin/bash") else None
        ran = subprocess.run(command, shell=True, executable=program, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.user_ns["_exit_code"] = ran.returncode
        return ran.stdout.decode(errors="replace")


def new_shell(may_start_programs: bool) -> Shell:
    # Libraries tell a notebook from a terminal by this name.
    Shell.__name__ = Shell.__qualname__ = "ZMQInteractiveShell"
    shell: Shell = Shell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),  # its thread could not be forked
        compiler_class=_Compiler,
        displayhook_class=_Results,
        display_pub_class=_Displays,
        display_page=True,
    )
    with contextlib.suppress(Exception):
        shell.run_line_magic("load_ext", "storemagic")
    for name in _IDLE_MAGICS:
        shell.register_magic_function(lambda line: None, "line", name)
    shell.may_start_programs, shell.needs = may_start_programs, frozenset(sys.modules)
    return shell


def _no_input(*args: object, **kwargs: object) -> NoReturn:
    raise StdinNotImplementedError("nobody is there to type an answer to input()")


def _frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame
        frame = frame.f_back


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_MOST_FRAMES):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _is_refusal(error: BaseException) -> bool:
    """Whether it may be the sandbox's doing."""
    return isinstance(error, PermissionError) or type(error).__name__ == "gaierror"
