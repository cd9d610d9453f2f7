"""What differs between the systems."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class System:
    name: str
    download: str  # how to get its sheet
    upload: str
    separators: str  # that its importer takes; the first is the usual one
    heading: re.Pattern[str] | None = None  # of an assignment's column, with its `title` and `most` points


CANVAS = System(
    "Canvas",
    download="Grades > Export > Export Entire Gradebook",
    upload="Grades > Import, choose the file, and review the changes",
    separators=",;",
    heading=re.compile(r"(?P<title>.+) \(\d+\)", re.DOTALL),
)
MOODLE = System(
    "Moodle",
    download="the assignment's Submissions > Actions > Download grading worksheet",
    upload="the assignment's Submissions > Actions > Upload grading worksheet",
    separators=",",
)
BLACKBOARD = System(
    "Blackboard",
    download="Grade Center > Work Offline > Download, or Gradebook > Download Gradebook",
    upload="Grade Center > Work Offline > Upload, or Gradebook > Upload Gradebook",
    separators=",\t",
    heading=re.compile(r"(?P<title>.+?)\s*(\[[^[\]\d]*(?P<most>\d[\d.,]*)\s*(?P<shown>[^[\]]*)\])?\s*\|\s*\d+"),
)
BRIGHTSPACE = System(
    "Brightspace",
    download="Grades > Enter Grades > Export, with Points grade ticked",
    upload="Grades > Enter Grades > Import",
    separators=",\t",
    heading=re.compile(r"(?P<title>.+) Points Grade\s*(<.*?MaxPoints:\s*(?P<most>[\d.,]+).*|<.*)?", re.IGNORECASE),
)
SYSTEMS = {system.name.lower(): system for system in (CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE)}

END_OF_LINE = "End-of-Line Indicator"  # Brightspace's last column
