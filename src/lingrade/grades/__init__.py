"""Each student's grade as it stands: the stored result, with people's marks and the course's policy applied."""

from lingrade.grades.grade import Grade, Part
from lingrade.grades.reader import GradeReader, read_grades

__all__ = ["Grade", "GradeReader", "Part", "read_grades"]
