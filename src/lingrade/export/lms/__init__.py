"""Files that Canvas, Moodle, Blackboard and Brightspace import as one assignment's grades."""

from lingrade.export.lms.fill import ImportFile
from lingrade.export.lms.sheet import read_sheet
from lingrade.export.lms.systems import SYSTEMS

__all__ = ["SYSTEMS", "ImportFile", "read_sheet"]
