"""From a notebook's cells to the statements worth running: magics, newer -> parse -> statement -> program.

`variables` does that for answers that are variables, and `rules` reads an answer for how it is written.
"""
