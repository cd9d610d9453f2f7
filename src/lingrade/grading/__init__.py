"""From submissions to results. Students' code itself runs in neither of these processes, but in the sandbox.

The main process holds the course's lock, and is the only one that writes to the course.
    run      finds what is new or changed, makes a `job` of each, and stores the results
    pool     has a worker for each core, from `spawning`; cluster/ has them on other machines, once their `health` is
             checked

A worker holds pytest, the suite and the reference, and grades one submission after another.
    worker   its main loop; `grader` makes a submission's result, with the `doubts` that a person must settle
    judge    decides each exercise, by the best `candidate`; `stand_ins` and `obstacles` remove outside causes
    trying   runs the tests once; `calling` takes their scripts to the answer; `typed` scores numbers and choices
    session  keeps the notebook loaded in the sandbox; `explain` says what went wrong in it

Once the tests have scored, evidence/ looks for a small example of a failure and repair/ for its cause; `conclusion`
then gives any `credit`. exam/ has what only exams need, and adopted/ is the judge for the test cells of an nbgrader
course. `past` is for notebooks from before an exercise was renamed or dropped.
"""
