"""The judge for an nbgrader course. Its tests share the notebook's variables, so they run in the student's process.

rehearsal    runs the source first, to learn what it needs and whether it passes; `autotest` writes its generated tests
stage        what the workers are told
job          one submission's result
running      runs its notebooks cell by cell, in a kernel
scoring      what each test cell earns, by nbgrader's rule, and when a person must decide
telling      what went wrong, in words that show no hidden test
"""
