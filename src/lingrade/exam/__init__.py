"""Exams: bank -> deal -> record -> paper; and scoring numbers and choices."""
