"""Grades on their way out: to a spreadsheet or an LMS."""
