"""Where lingrade's own files lie. The sandbox hides these folders, and the engine's digest covers the first."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The course that `lingrade init` copies: inside an installed package, and in a checkout the repository itself.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
