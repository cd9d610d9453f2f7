"""Finding, reading, repairing and splitting notebooks. Nothing here runs a student's code or stores anything.

cells, handout, master   the course's own notebooks; `staff_only` is what students must not get of them
submission/              a student's folder: which file is the work, and what it answers
code/                    cells as statements, and which of them are worth running
written, edition         answers in prose, and parts that the student's copy of the handout lacks
exam/                    the bank of questions, papers, and numbers and letters as people type them
"""
