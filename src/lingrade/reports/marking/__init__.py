"""nbgrader's formgrader on a server of our own, which can mark and nothing else."""
