"""An exam's notebooks: the bank of questions, a paper and its layout, and the answers on it."""
