"""IPython's syntax as plain Python, line for line. In the sandbox, `get_ipython()` does nothing."""

import re

_CELL_MAGIC = re.compile(r"(\s*)%%(\w+)([^\n]*)\n?(.*)", re.DOTALL)
_PYTHON_BODY = {"time", "timeit", "capture", "prun", "debug"}
_EXTENSIONS = {"cython", "cython_inline", "fortran", "memit", "mprun", "pyinstrument", "pythran", "snakeviz"}
_TIMED_LINE = re.compile(r"^([ \t]*(?:\w[\w, ]*=[ \t]*)?)%time[ \t]+", re.MULTILINE)
# Jupyter runs these without their % when they stand alone.
_BARE_COMMAND = re.compile(r"^([ \t]*)((?:pip3?|conda|mamba|cd|ls|matplotlib) +[\w./~-])", re.MULTILINE)
_RUN = re.compile(r"""^%run +(?:-\w +)*["']?(?:\./)?([A-Za-z_][\w/-]*)(?:\.\w+)?["']?[ \t]*$""", re.MULTILINE)
_MAYBE_IPYTHON = re.compile(r"(?:^|=)[ \t]*[%!?]|\?[ \t]*$|^(?:>>>|In \[)", re.MULTILINE)
_LONGEST_CHUNK = 20_000  # IPython's transformer takes quadratic time


def written_file(source: str) -> tuple[str, str, str] | None:
    """The path, mode and text of a `%%writefile` cell."""
    magic = _CELL_MAGIC.match(source)
    if not magic or magic[2] not in {"writefile", "file"} or not magic[3].split():
        return None
    *options, filename = magic[3].split()
    return filename.strip("'\""), "a" if {"-a", "--append"} & set(options) else "w", magic[4] + "\n"


def is_defined_by_magic(name: str, source: str) -> bool:
    """Whether a cell that only an extension of Jupyter can run, such as `%%cython`, defines the name."""
    magic = _CELL_MAGIC.match(source)
    if not magic or magic[2] not in _EXTENSIONS:
        return False
    return re.search(rf"(?m)^(?:c?p?def .*?)?\b{re.escape(name)} *[(=]", magic[4]) is not None


def cell_as_python(source: str) -> str:
    magic = _CELL_MAGIC.match(source)
    if not magic:
        return source
    blank, name, _, body = magic.groups()
    lines_above = "\n" * blank.count("\n")
    if name in _PYTHON_BODY:
        return f"{lines_above}\n{body}"
    file = written_file(source)
    if not file:
        return ""
    filename, mode, text = file
    return f"{lines_above}open({filename!r}, {mode!r}, encoding='utf-8').write({text!r})"


def lines_as_python(chunk: str) -> str:
    chunk = _RUN.sub(lambda run: f"from {re.sub(r'[^A-Za-z0-9_.]', '_', run[1].replace('/', '.'))} import *", chunk)
    chunk = _BARE_COMMAND.sub(r"\1%\2", _TIMED_LINE.sub(r"\1", chunk))
    if len(chunk) > _LONGEST_CHUNK or not _MAYBE_IPYTHON.search(chunk):
        return chunk
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

    try:
        blank_lines = len(chunk) - len(chunk.lstrip("\n"))  # the transformer drops them
        return "\n" * blank_lines + str(TransformerManager().transform_cell(chunk))
    except Exception:  # it raises what it likes on malformed code; Python's parser will name the fault
        return chunk
