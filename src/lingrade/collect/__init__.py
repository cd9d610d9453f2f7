"""From an LMS's download, a folder of notebooks or nbgrader's exchange to submitted/."""

from lingrade.collect.report import Report, show_report
from lingrade.collect.run import collect

__all__ = ["Report", "collect", "show_report"]
