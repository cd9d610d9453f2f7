"""From a notebook's cells to the statements worth running. Nothing here runs a student's code."""
