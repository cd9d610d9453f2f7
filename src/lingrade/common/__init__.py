"""Plumbing that every layer uses and that knows nothing of courses: files, words, cores and where the package lies."""
