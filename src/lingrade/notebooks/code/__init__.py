"""From a notebook's cells to the statements worth running: magics, newer -> parse -> statement -> program."""
