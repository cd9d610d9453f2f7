"""Exams: bank -> deal -> record -> paper, and from a handed-in paper to its result."""
