"""nbgrader's gradebook.db and autograded/. They follow from the results and the marks, for nbgrader's own tools."""
