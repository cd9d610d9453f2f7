"""The course's settings. Points are written only here; `lingrade build` carries them into the notebooks."""

from lingrade.config import Assignment, Category, Config, Exam, Exercise, Slot, Tolerance, Written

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
    categories={"homework": Category(weight=50), "exams": Category(weight=50)},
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
        "hw2": Assignment(
            title="Homework 2: Regularisation",
            reference="regularisation",
            forbidden=FROM_SCRATCH,
            exercises={
                "ridge_fit": Exercise(points=5),
                "bias_variance": Exercise(points=3),
                "ridge_cv_error": Exercise(points=4),
                "soft_threshold": Exercise(points=2),
                "lasso_fit": Exercise(points=6),
            },
            written={
                "disc_and_diamond": Written(points=2),
                "changed_units": Written(points=3),
            },
        ),
        "hw3": Assignment(
            title="Homework 3: Linear classifiers",
            reference="classifiers",
            forbidden=FROM_SCRATCH,
            exercises={
                "predict_sign": Exercise(points=2),
                "signed_distance": Exercise(points=2),
                "perceptron_update": Exercise(points=4),
                "perceptron_fit": Exercise(points=2),
                "sigmoid": Exercise(points=3),
                "log_loss": Exercise(points=3),
                "logistic_gradient": Exercise(points=2),
                "logistic_fit": Exercise(points=2),
            },
            written={
                "restless_perceptron": Written(points=3),
                "distant_point": Written(points=2),
            },
        ),
        "hw4": Assignment(
            title="Homework 4: Margins and many classes",
            reference="margins",
            forbidden=FROM_SCRATCH,
            exercises={
                "margin_width": Exercise(points=1),
                "svm_objective": Exercise(points=3),
                "svm_subgradient": Exercise(points=3),
                "svm_fit": Exercise(points=3),
                "support_vectors": Exercise(points=1),
                "ovr_predict": Exercise(points=1),
                "ovo_predict": Exercise(points=2),
                "softmax": Exercise(points=3),
                "cross_entropy": Exercise(points=1),
                "softmax_gradient": Exercise(points=2),
            },
            written={
                "choosing_c": Written(points=2),
                "middle_class": Written(points=3),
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
        "hw6": Assignment(
            title="Homework 6: Neighbours and Bayes",
            reference="neighbours",
            forbidden=FROM_SCRATCH,
            exercises={
                # By the expanded square, a distance of 0 comes out as the root of a rounding error: up to 1e-6.
                "pairwise_distances": Exercise(points=3, tolerance=Tolerance(absolute=1e-5)),
                "knn_vote": Exercise(points=5),
                "knn_regress": Exercise(points=2),
                "gaussian_nb_fit": Exercise(points=3),
                "gaussian_nb_predict": Exercise(points=4),
                "multinomial_nb_fit": Exercise(points=3),
            },
            written={
                "feature_units": Written(points=2),
                "choosing_a_model": Written(points=3),
            },
        ),
        "midterm": Exam(
            title="Midterm exam",
            reference="midterm",
            minutes=90,
            grace_minutes=5,
            forbidden=FROM_SCRATCH,
            slots={
                "q1": Slot(
                    kind="choice",
                    points=3,
                    pool=("exploding_loss", "feature_of_noise", "shifted_feature", "cost_of_features"),
                    practice=("negative_r_squared",),
                ),
                "q2": Slot(
                    kind="choice",
                    points=3,
                    pool=("raised_intercept", "doubled_rate", "overflowing_sigmoid", "logistic_weight"),
                    practice=("surer_threshold",),
                ),
                "q3": Slot(
                    kind="select_all",
                    points=6,
                    pool=("larger_penalty", "changed_unit", "overfitted_model", "reading_a_lasso"),
                    practice=("five_folds",),
                ),
                "q4": Slot(
                    kind="number",
                    points=9,
                    pool=("r_squared_of_line", "bias_and_variance", "lasso_objective"),
                    practice=("rmse_of_plane",),
                ),
                "q5": Slot(
                    kind="number",
                    points=9,
                    pool=("step_of_descent", "ridge_line", "lasso_line"),
                    practice=("least_squares_line",),
                ),
                "q6": Slot(
                    kind="number",
                    points=9,
                    pool=("perceptron_pass", "perceptron_from_zeros", "perceptron_one_row"),
                    practice=("perceptron_new_scores",),
                ),
                "q7": Slot(
                    kind="number",
                    points=9,
                    pool=("distances_to_plane", "log_loss_of_rows", "slope_of_log_loss"),
                    practice=("probabilities_of_rows",),
                ),
                "q8": Slot(
                    kind="code",
                    points=15,
                    pool=("weighted_least_squares", "elastic_step", "ridge_towards"),
                    practice=("ridge_per_feature",),
                ),
                "q9": Slot(
                    kind="code",
                    points=15,
                    pool=("margin_perceptron", "smoothed_logistic_fit", "exponential_fit"),
                    practice=("logistic_by_rows",),
                ),
                "q10": Slot(
                    kind="bug",
                    points=12,
                    pool=("scale_to_range", "forecast_rmse", "brier_score"),
                    practice=("line_per_feature",),
                ),
                "q11": Slot(
                    kind="written",
                    points=10,
                    pool=("growing_weights", "twin_sensors", "chosen_on_the_test_rows"),
                    practice=("mislabelled_row",),
                ),
            },
        ),
        "final": Exam(
            title="Final exam",
            reference="final",
            minutes=150,
            grace_minutes=5,
            forbidden=FROM_SCRATCH,
            slots={
                "q1": Slot(
                    kind="choice",
                    points=2,
                    pool=("repeated_rows", "enormous_penalty", "tripled_model", "starting_loss"),
                    practice=("targets_in_cents",),
                ),
                "q2": Slot(
                    kind="choice",
                    points=2,
                    pool=("deleted_row", "hard_margin_overlap", "rows_per_classifier", "larger_price"),
                    practice=("softmax_borders",),
                ),
                "q3": Slot(
                    kind="choice",
                    points=2,
                    pool=("every_row_votes", "why_logs", "unseen_word", "ten_times_the_rows"),
                    practice=("many_dimensions",),
                ),
                "q4": Slot(
                    kind="select_all",
                    points=4,
                    pool=("about_least_squares", "about_log_loss", "about_the_perceptron", "about_bias_and_variance"),
                    practice=("about_descent",),
                ),
                "q5": Slot(
                    kind="select_all",
                    points=4,
                    pool=("never_flag", "lower_threshold", "honest_rows_copied", "about_undersampling"),
                    practice=("about_f1",),
                ),
                "q6": Slot(
                    kind="number",
                    points=6,
                    pool=("raw_weights", "standardized_prediction", "best_intercept"),
                    practice=("pooled_errors",),
                ),
                "q7": Slot(
                    kind="number",
                    points=6,
                    pool=("baseline_folds", "proximal_step", "boundary_weights"),
                    practice=("ridge_two_features",),
                ),
                "q8": Slot(
                    kind="number",
                    points=6,
                    pool=("objective_of_svm", "slope_of_svm", "widest_street"),
                    practice=("break_even_price",),
                ),
                "q9": Slot(
                    kind="number",
                    points=6,
                    pool=("one_vs_one_votes", "softmax_loss", "slope_of_softmax"),
                    practice=("one_vs_rest_winner",),
                ),
                "q10": Slot(
                    kind="number",
                    points=6,
                    pool=("precision_and_recall", "three_class_weights", "smote_row"),
                    practice=("scores_at_threshold",),
                ),
                "q11": Slot(
                    kind="number",
                    points=6,
                    pool=("vote_of_neighbours", "posterior_of_spam", "gaussian_scores"),
                    practice=("mean_of_neighbours",),
                ),
                "q12": Slot(
                    kind="bug",
                    points=8,
                    pool=("ridge_training_errors", "running_log_loss", "updates_per_row"),
                    practice=("forecast_error",),
                ),
                "q13": Slot(
                    kind="code",
                    points=10,
                    pool=("tempered_softmax", "smoothed_cross_entropy", "squared_hinge_objective"),
                    practice=("ovr_or_abstain",),
                ),
                "q14": Slot(
                    kind="code",
                    points=10,
                    pool=("f_beta", "balanced_accuracy", "cheapest_threshold"),
                    practice=("error_rates",),
                ),
                "q15": Slot(
                    kind="code",
                    points=10,
                    pool=("distance_weighted_vote", "radius_regress", "presence_probs"),
                    practice=("nearest_mean",),
                ),
                "q16": Slot(
                    kind="written",
                    points=6,
                    pool=("few_genes", "crawling_descent", "whom_to_ring"),
                    practice=("scaled_apart",),
                ),
                "q17": Slot(
                    kind="written",
                    points=6,
                    pool=("copied_feature", "perfect_neighbour", "two_perfect_lines"),
                    practice=("accurate_screening",),
                ),
            },
        ),
    },
)
