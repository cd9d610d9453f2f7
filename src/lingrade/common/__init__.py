"""Plumbing that every layer uses and that knows nothing of courses: files, encodings, words, cores and paths."""
