"""The judge for an nbgrader course. Its tests share the notebook's variables, so they run in the student's process.

rehearsal    runs the source first, to learn what it needs and whether it passes; `autotest` writes its generated tests
stage        what the workers are told
job          one submission's result
running      runs its notebooks cell by cell, in a kernel
tracing      one test cell's run, with the earlier cells that explain it
scoring      what it earns, by nbgrader's rule; `doubts` says when a person must decide
telling      what went wrong, in words that show no hidden test
"""
