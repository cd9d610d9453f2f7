"""The course's settings. Points are written only here; `lingrade build` carries them into the notebooks."""

from lingrade.config import Assignment, Config, Exercise, Written

FROM_SCRATCH = ("sklearn", "scipy", "imblearn")

CONFIG = Config(
    title="Linear models",
    # "auto" confines students' code as far as the system allows, and says what it cannot enforce.
    # "strict" refuses to grade with anything less than all of it. "portable" confines nothing.
    sandbox="auto",
    preload=(
        "IPython.display",
        "matplotlib.pyplot",
        "sklearn.datasets",
        "sklearn.linear_model",
        "sklearn.metrics",
        "sklearn.model_selection",
    ),
    assignments={
        "hw1": Assignment(
            title="Homework 1: Linear regression",
            reference="regression",
            forbidden=FROM_SCRATCH,
            exercises={
                "predict_linear": Exercise(points=2),
                "regression_errors": Exercise(points=2),
                "r_squared": Exercise(points=3),
                "normal_equation": Exercise(points=4),
                "standardize": Exercise(points=2),
                "gradient_step": Exercise(points=4),
                "gradient_descent": Exercise(points=3),
            },
            written={
                "duplicate_column": Written(points=3),
                "reading_weights": Written(points=2),
            },
        ),
        "hw5": Assignment(
            title="Homework 5: Imbalanced classes",
            reference="imbalance",
            forbidden=FROM_SCRATCH,
            exercises={
                "confusion_matrix": Exercise(points=3),
                "classification_metrics": Exercise(points=4),
                "undersample": Exercise(points=3),
                "smote": Exercise(points=5),
                "balanced_class_weights": Exercise(points=2),
                "best_threshold": Exercise(points=3),
            },
            written={
                "too_good": Written(points=3),
                "choosing_a_remedy": Written(points=2),
            },
        ),
    },
)
