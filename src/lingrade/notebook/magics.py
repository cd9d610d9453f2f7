"""IPython's syntax as plain Python, line for line. In the sandbox, `get_ipython()` does nothing."""

import re

_CELL_MAGIC = re.compile(r"(\s*)%%(\w+)([^\n]*)\n?(.*)", re.DOTALL)
_PYTHON_BODY = {"time", "timeit", "capture", "prun", "debug"}
_TIMED_LINE = re.compile(r"^([ \t]*(?:\w[\w, ]*=[ \t]*)?)%time[ \t]+", re.MULTILINE)
# Jupyter runs these without their % when they stand alone.
_BARE_COMMAND = re.compile(r"^([ \t]*)((?:pip3?|conda|mamba|cd|ls|matplotlib) +[\w./~-])", re.MULTILINE)
_MAYBE_IPYTHON = re.compile(r"(?:^|=)[ \t]*[%!?]|\?[ \t]*$|^(?:>>>|In \[)", re.MULTILINE)
_LONGEST_CHUNK = 20_000  # IPython's transformer takes quadratic time


def cell_as_python(source: str) -> str:
    magic = _CELL_MAGIC.match(source)
    if not magic:
        return source
    blank, name, arguments, body = magic.groups()
    lines_above = "\n" * blank.count("\n")
    if name in _PYTHON_BODY:
        return f"{lines_above}\n{body}"
    if name in {"writefile", "file"} and arguments.split():
        *options, filename = arguments.split()
        mode = "a" if {"-a", "--append"} & set(options) else "w"
        return f"{lines_above}open({filename!r}, {mode!r}, encoding='utf-8').write({body + chr(10)!r})"
    return ""


def lines_as_python(chunk: str) -> str:
    chunk = _BARE_COMMAND.sub(r"\1%\2", _TIMED_LINE.sub(r"\1", chunk))
    if len(chunk) > _LONGEST_CHUNK or not _MAYBE_IPYTHON.search(chunk):
        return chunk
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

    try:
        blank_lines = len(chunk) - len(chunk.lstrip("\n"))  # the transformer drops them
        return "\n" * blank_lines + str(TransformerManager().transform_cell(chunk))
    except Exception:  # it raises what it likes on malformed code; Python's parser will name the fault
        return chunk
