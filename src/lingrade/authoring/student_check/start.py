"""The top of the packed program. It can use nothing that is packed, and must parse in any Python."""

import importlib
import json
import pathlib
import sys
import tempfile

PACKAGE = "lingrade_check"  # not "lingrade", which an instructor's kernel may have loaded
SHEET = "sheet.json"


def start(files: "dict[str, str]", notebook: "dict[str, object] | None") -> None:
    """`notebook` has the kernel's names. Without it, this is validate.py."""
    if tuple(sys.version_info) < (3, 10):
        print("This check needs Python 3.10 or later.")
        return None if notebook else sys.exit(2)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, text in files.items():
            path = pathlib.Path(folder, PACKAGE, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        sys.path.insert(0, folder)
        try:
            way_in = importlib.import_module(f"{PACKAGE}.authoring.student_check.{'kernel' if notebook else 'script'}")
            way_in.main(json.loads(files[SHEET]), *[notebook] * bool(notebook))
        finally:
            sys.path.remove(folder)
            for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
                del sys.modules[name]
