"""One self-contained HTML page for each student."""

from lingrade.feedback.write import Pages, page_path, write_feedback

__all__ = ["Pages", "page_path", "write_feedback"]
