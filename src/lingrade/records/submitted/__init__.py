"""Which of a student's attempts counts, and keeping submitted/ in step with that."""
