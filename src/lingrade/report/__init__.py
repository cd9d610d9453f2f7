"""The instructor's pages. Each section has a module here, and a template in pages/report/."""

from lingrade.report.write import write_report, write_term

__all__ = ["write_report", "write_term"]
