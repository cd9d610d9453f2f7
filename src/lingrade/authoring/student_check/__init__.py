"""The students' own check. It runs on their machines, from a handout's last cell or from validate.py.

`authoring/build/checker/` packs it with the parts of lingrade that it imports, so that it reads a notebook and compares
values just as the grader does. All that it reaches must run in Python 3.10, and need no package but NumPy.

start                the packed program's first lines
kernel, script       the two ways in
sheet                what the build tells it
work                 what reading the cells shows
examiner, fresh      a verdict on each answer; in a new process that runs the saved notebook from the top
cases, hints         trying an answer on the public cases, and naming a known mistake
patience             stopping an endless loop
report               the words at the end
plain_config         stands in for `lingrade.config`
"""
