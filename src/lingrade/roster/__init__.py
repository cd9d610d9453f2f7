"""The class list."""

from lingrade.roster.students import Student, everyone, read_roster, save_roster

__all__ = ["Student", "everyone", "read_roster", "save_roster"]
