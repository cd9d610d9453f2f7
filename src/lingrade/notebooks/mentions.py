"""Whether a handout's or a paper's text names a file. A file that it does not name need not reach students."""

import re
from pathlib import PurePath
from urllib.parse import unquote


def is_imported(text: str, file: PurePath) -> bool:
    module = re.escape(file.parts[0].removesuffix(".py"))
    return file.suffix == ".py" and bool(re.search(rf"(?m)^\s*(from|import)\s+([\w ]+,\s*)*{module}\b", text))


def is_mentioned(text: str, file: PurePath) -> bool:
    """With each of its folders, or solutions/data.csv would go along with data.csv."""
    parts = [re.escape(folder) + r"[/\\\"'`]" for folder in file.parent.parts] + [re.escape(file.name) + r"(?!\.?\w)"]
    return all(re.search(rf"(?<![\w.-]){part}", unquote(text)) for part in parts)
