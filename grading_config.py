"""The course's settings. Each assignment's points, rubrics and exam pools are in settings/.

To fill in: `timezone`, `late`, and the first line of each assignment. Remove the # before each.
"""

from lingrade.config import Assignment, Category, Config, Credit, Exam, LatePolicy, Sitting, include

FROM_SCRATCH = ("sklearn", "scipy", "imblearn")

CONFIG = Config(
    title="Linear models",
    # timezone="Continent/City",
    # late=LatePolicy(percent_per_day=10, cap_percent=50, grace_minutes=15, free_days=0),
    #
    # "auto" refuses to grade where students' code could reach your files, and says what else it cannot enforce.
    # "strict" refuses to grade with anything less than all of it. "portable" confines nothing.
    sandbox="auto",
    # An answer that is one slip from right earns at least 75% of its points, and two slips 40%.
    credit=Credit(one_slip=0.75, two_slips=0.4),
    # The last cell of each homework names the check that an answer fails, with a small example and a hint.
    student_check="hints",
    preload=(
        "IPython.display",
        "matplotlib.pyplot",
        "sklearn.datasets",
        "sklearn.linear_model",
        "sklearn.metrics",
        "sklearn.model_selection",
    ),
    categories={"homework": Category(weight=50), "exams": Category(weight=50)},
    assignments={
        "hw1": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Homework 1: Linear regression",
            hours=4,
            reference="regression",
            forbidden=FROM_SCRATCH,
            **include("settings/hw1.py"),
        ),
        "hw2": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Homework 2: Regularisation",
            hours=5,
            reference="regularisation",
            forbidden=FROM_SCRATCH,
            **include("settings/hw2.py"),
        ),
        "hw3": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Homework 3: Linear classifiers",
            hours=5,
            reference="classifiers",
            forbidden=FROM_SCRATCH,
            **include("settings/hw3.py"),
        ),
        "hw4": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Homework 4: Margins and many classes",
            hours=7,
            reference="margins",
            forbidden=FROM_SCRATCH,
            **include("settings/hw4.py"),
        ),
        "hw5": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Homework 5: Imbalanced classes",
            hours=5,
            reference="imbalance",
            forbidden=FROM_SCRATCH,
            **include("settings/hw5.py"),
        ),
        "hw6": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Homework 6: Neighbours and Bayes",
            hours=5,
            reference="neighbours",
            forbidden=FROM_SCRATCH,
            **include("settings/hw6.py"),
        ),
        "project": Assignment(
            # due="YYYY-MM-DD 23:59",
            title="Project: From an untidy table to a model you can trust",
            hours=5,
            forbidden=FROM_SCRATCH,
            **include("settings/project.py"),
        ),
        "midterm": Exam(
            # sitting=Sitting(opens="YYYY-MM-DD 10:00"),
            title="Midterm exam",
            reference="midterm",
            minutes=90,
            grace_minutes=5,
            forbidden=FROM_SCRATCH,
            **include("settings/midterm.py"),
        ),
        "final": Exam(
            # sitting=Sitting(opens="YYYY-MM-DD 10:00"),
            title="Final exam",
            reference="final",
            minutes=150,
            grace_minutes=5,
            forbidden=FROM_SCRATCH,
            **include("settings/final.py"),
        ),
    },
)
