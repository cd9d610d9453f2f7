"""nbgrader's gradebook.db and autograded/. Scores there follow from the results; marks are read from there."""
