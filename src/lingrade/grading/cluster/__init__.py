"""Grading on a dask cluster. `dispatch` and `link` run here, and `agent` in each dask worker.

For each of that one's threads, the agent starts a `host`: a process with a copy of the suite and one grading worker.
"""
