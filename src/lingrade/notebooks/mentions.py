"""Whether a handout's or a paper's text names a file. A file that it does not name need not reach students."""

import re
from pathlib import PurePath
from urllib.parse import unquote

_SAVES = re.compile(
    r"""\b(to_(csv|excel|json|pickle|parquet|feather|html)|save\w*|imsave|dump|write_\w+)\(\s*(\w+,\s*)?\w*["']"""
    r"""|\bopen\(.*["']wb?["']|\)\.write_(text|bytes)\("""
)


def is_imported(text: str, file: PurePath) -> bool:
    module = re.escape(file.parts[0].removesuffix(".py"))
    return file.suffix == ".py" and bool(re.search(rf"(?m)^\s*(from|import)\s+([\w ]+,\s*)*{module}\b", text))


def is_mentioned(text: str, file: PurePath) -> bool:
    """With each of its folders, or solutions/data.csv would go along with data.csv."""
    parts = [re.escape(folder) + r"[/\\\"'`]" for folder in file.parent.parts] + [re.escape(file.name) + r"(?!\.?\w)"]
    return all(re.search(rf"(?<![\w.-]){part}", unquote(text)) for part in parts)


def is_saved(code: str, file: PurePath) -> bool:
    """Whether a line of the code plainly writes it."""
    return any(_SAVES.search(line) and is_mentioned(line, PurePath(file.name)) for line in code.split("\n"))


def is_made_by(code: str, file: PurePath) -> bool:
    """Whether the code writes it before it does anything else with it."""
    lines = (line for line in code.split("\n") if not line.lstrip().startswith("#"))
    return is_saved(next((line for line in lines if is_mentioned(line, PurePath(file.name))), ""), file)
