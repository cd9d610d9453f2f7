"""A right version of every exercise, in plain NumPy."""
