"""Making other people's text safe as the name of a file or folder, on any system.

These names are stored, so the same text must always give the same. pathvalidate gives others for some, and cuts the
suffix off a long one.
"""

import hashlib
import os
import re
import unicodedata

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\ud800-\udfff]|[. ]$')
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\..*)?")  # by Windows
_MOST_BYTES = 200
_MOST_ID_BYTES = 80


def file_name(name: str) -> str:
    name = _FORBIDDEN.sub("_", name)
    if len(name.encode()) > _MOST_BYTES:
        stem, suffix = os.path.splitext(name)
        name = f"{_cut(stem, _MOST_BYTES - 30)}-{_tag(name)}{_cut(suffix, 20)}"
    return f"_{name}" if _RESERVED.fullmatch(name) else name


def student_id(text: str) -> str:
    """The text itself if it is safe; otherwise `tagged`."""
    return text if text == _plain(text) else tagged(text)


def tagged(text: str) -> str:
    """An id that no other text gives."""
    return f"{_plain(text).replace('.', '_')}-{_tag(text)}"


def _plain(text: str) -> str:
    # A leading dot would hide the folder, and nbgrader reads brackets as patterns.
    visible = re.sub(r"^[. -]|[\[\]]|[^\S ]", "_", unicodedata.normalize("NFC", text))
    return _cut(file_name(visible), _MOST_ID_BYTES) or "_"


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _tag(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
