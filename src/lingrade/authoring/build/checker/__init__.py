"""Making the students' own check, whose code is in `authoring/student_check/`.

recording   cases from the suite under a public seed, with small examples and sealed hints
own_files   the tests that must give none
sheets      all else that the check is told about a homework or a paper
bundle      the check, its sheet and the code that it needs, as one packed program
handout     what goes into a released notebook, and validate.py
"""
