"""The notebooks of an nbgrader course.

placing      which of a student's cells is which of the source's, with the instructor's put back
reliance     what each test cell rests on: answers, functions and given values
parts        the title, the question and the comments that go with each cell that gets a score
work         what a placed notebook answers
submission   which files in a student's folder are the assignment's notebooks
files        the instructor's files, which a notebook finds beside it
release      the source as nbgrader records it and hands it out
moved        the exercises that have a suite, as a homework of their own
"""
