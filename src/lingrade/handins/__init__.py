"""Which of the recorded attempts counts, and keeping submitted/ in step with that."""
