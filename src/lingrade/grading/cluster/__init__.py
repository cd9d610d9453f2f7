"""Grading on a dask cluster: dispatch and link run here, agent and host on each of its machines."""
