"""Finding, reading, repairing and splitting notebooks. Nothing here runs a student's code or stores anything.

cells                    any notebook's JSON as cells
master, handout          the notebooks in source/ and release/; `staff_only` is what must not get from one to the other
completion, stubs        what a build adds to a master; `material` is what grading takes from it and its folder
submission/              a student's folder: which file is the work, and what it answers
code/                    cells as statements, and which of them are worth running
written, edition         answers in prose, and parts that the student's copy of the handout lacks
exam/                    the bank of questions, papers, and numbers and letters as people type them
"""
