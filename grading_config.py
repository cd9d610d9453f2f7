"""The course's settings. Points are written only here; `lingrade build` carries them into the notebooks."""

from lingrade.config import Assignment, Category, Config, Credit, Exam, Exercise, RubricItem, Slot, Tolerance, Written

FROM_SCRATCH = ("sklearn", "scipy", "imblearn")

# In each rubric, the items of a full answer come first, and add up to the question's points: "full marks" gives those.
# After them come lesser answers, which stand in for one of those items, and misconceptions, which earn nothing.
CONFIG = Config(
    title="Linear models",
    # "auto" confines students' code as far as the system allows, and says what it cannot enforce.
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
            title="Homework 1: Linear regression",
            hours=4,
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
            rubrics={
                "duplicate_column": {
                    "singular": RubricItem(points=1, comment=r"Says that dependent columns make $A^\top A$ singular."),
                    "predictions": RubricItem(points=0.5, comment="Says that the predictions are unharmed."),
                    "sum": RubricItem(
                        points=0.5, comment="Says that each weight is arbitrary, as only their sum is determined."
                    ),
                    "repair": RubricItem(points=1, comment="Gives a repair that works, such as dropping one copy."),
                    "worse": RubricItem(
                        points=0, comment="Expects worse predictions, but the best fit predicts just as before."
                    ),
                    "rescales": RubricItem(points=0, comment="Offers rescaling, but the columns stay dependent."),
                },
                "reading_weights": {
                    "units": RubricItem(points=1, comment="Says that raw weights depend on the unit or the spread."),
                    "reading": RubricItem(
                        points=1, comment="Reads a bar as the change per standard deviation, the others held fixed."
                    ),
                    "half_read": RubricItem(
                        points=0.5, comment='Has only one of "per standard deviation" and "the others held fixed".'
                    ),
                    "cause": RubricItem(points=0, comment="Reads a weight as a cause, but it only describes the fit."),
                },
            },
        ),
        "hw2": Assignment(
            title="Homework 2: Regularisation",
            hours=5,
            reference="regularisation",
            forbidden=FROM_SCRATCH,
            exercises={
                "ridge_fit": Exercise(points=5),
                "bias_variance": Exercise(points=3),
                "ridge_cv_error": Exercise(points=4),
                "soft_threshold": Exercise(points=2),
                "lasso_fit": Exercise(points=6),
                "lam_max": Exercise(points=3),
            },
            written={
                "disc_and_diamond": Written(points=2),
                "changed_units": Written(points=3),
            },
            rubrics={
                "disc_and_diamond": {
                    "corners": RubricItem(points=0.5, comment="Says that the diamond's corners lie on the axes."),
                    "smooth": RubricItem(points=0.5, comment="Says that the smooth disc is seldom met on an axis."),
                    "variance": RubricItem(points=0.5, comment="Says that the lasso fits less noise, or varies less."),
                    "bias": RubricItem(points=0.5, comment="Says that the lasso pays for this with some bias."),
                    "less_bias": RubricItem(points=0, comment="Says that the lasso lowers the bias, but it adds bias."),
                },
                "changed_units": {
                    "rescales": RubricItem(points=1, comment="Says that least squares scales the weight up to match."),
                    "penalty": RubricItem(points=0.5, comment="Says that the penalty suppresses the larger weight."),
                    "zero": RubricItem(points=0.5, comment="Says that the zero is no evidence against the length."),
                    "repair": RubricItem(points=1, comment="Gives a repair that works, such as standardising."),
                    "agrees": RubricItem(points=0, comment="Trusts the lasso's zero, but it only reflects the unit."),
                },
            },
        ),
        "hw3": Assignment(
            title="Homework 3: Linear classifiers",
            hours=5,
            reference="classifiers",
            forbidden=FROM_SCRATCH,
            exercises={
                "predict_sign": Exercise(points=2),
                "signed_distance": Exercise(points=2),
                "perceptron_update": Exercise(points=4),
                "perceptron_fit": Exercise(points=2),
                "pocket_fit": Exercise(points=3, credit=False),
                "sigmoid": Exercise(points=3),
                "log_loss": Exercise(points=3),
                "logistic_gradient": Exercise(points=2),
                "logistic_fit": Exercise(points=2),
            },
            written={
                "restless_perceptron": Written(points=3),
                "distant_point": Written(points=2),
            },
            rubrics={
                "restless_perceptron": {
                    "overlap": RubricItem(
                        points=1, comment="Says that no line separates the customers, so some row forces an update."
                    ),
                    "many": RubricItem(points=0.5, comment="Says that many lines separate the toy table."),
                    "first": RubricItem(
                        points=0.5, comment="Says that it stops at the first separating line it finds."
                    ),
                    "remedy": RubricItem(
                        points=1, comment="Gives a remedy besides the pocket, such as averaging, or a smooth loss."
                    ),
                    "passes": RubricItem(points=0, comment="Offers more passes, but every pass makes an update."),
                    "rate": RubricItem(
                        points=0,
                        comment="Offers a smaller constant learning rate, which from zeros only rescales $w$ and $b$.",
                    ),
                },
                "distant_point": {
                    "squares": RubricItem(
                        points=1, comment="Says that squared error punishes a score too far on the correct side."
                    ),
                    "log_loss": RubricItem(
                        points=1, comment="Says that a confidently right row has almost no log-loss or gradient."
                    ),
                    "outlier": RubricItem(
                        points=0.5, comment="Says only that outliers pull on least squares, not why this one does."
                    ),
                    "robust": RubricItem(
                        points=0,
                        comment="Says that logistic regression ignores all far rows, but misclassified ones pull.",
                    ),
                },
            },
        ),
        "hw4": Assignment(
            title="Homework 4: Margins and many classes",
            hours=7,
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
            rubrics={
                "choosing_c": {
                    "price": RubricItem(points=0.5, comment="Says that $C$ prices hinge loss against width."),
                    "street": RubricItem(points=0.5, comment="Says that a wider street holds more support vectors."),
                    "choice": RubricItem(points=1, comment="Chooses the small $C$, for how it does on new data."),
                    "no_reason": RubricItem(
                        points=0.5, comment="Chooses the small $C$, with no reason that concerns new data."
                    ),
                    "training": RubricItem(
                        points=0, comment="Chooses by the training errors, which reward bending to the stray."
                    ),
                    "reversed": RubricItem(points=0, comment="Has $C$ backwards: a large $C$ makes the margin harder."),
                },
                "middle_class": {
                    "middle": RubricItem(points=1, comment="Says that no one line parts versicolor from the rest."),
                    "highest": RubricItem(points=1, comment="Says that the highest score wins, even if negative."),
                    "pairs": RubricItem(points=0.5, comment="Says that a pair of classes is easier to part."),
                    "cost": RubricItem(points=0.5, comment="Gives the cost as about $K^2/2$ classifiers."),
                    "imbalance": RubricItem(
                        points=0, comment="Blames the class sizes, but the cause is that versicolor lies between."
                    ),
                },
            },
        ),
        "hw5": Assignment(
            title="Homework 5: Imbalanced classes",
            hours=5,
            reference="imbalance",
            forbidden=FROM_SCRATCH,
            exercises={
                "confusion_matrix": Exercise(points=3),
                "classification_metrics": Exercise(points=4),
                "undersample": Exercise(points=3),
                "smote": Exercise(points=5),
                "balanced_class_weights": Exercise(points=2),
                "best_threshold": Exercise(points=3),
                "flag_frauds": Exercise(points=3, credit=False),
            },
            written={
                "too_good": Written(points=3),
                "choosing_a_remedy": Written(points=2),
            },
            rubrics={
                "too_good": {
                    "leak": RubricItem(points=0.5, comment="Names the leak between made-up rows and their parents."),
                    "recall": RubricItem(points=0.5, comment="Ties the nearest row's recall to the leak."),
                    "share": RubricItem(points=0.5, comment="Says that the test set's share of frauds is too high."),
                    "precision": RubricItem(points=0.5, comment="Ties the jump in precision to the share of frauds."),
                    "order": RubricItem(points=1, comment="Says to split first, and resample only the training rows."),
                    "test_too": RubricItem(points=0, comment="Resamples the test rows, which must stay untouched."),
                },
                "choosing_a_remedy": {
                    "precision": RubricItem(points=0.5, comment="Says that the slide hides a loss of precision."),
                    "figures": RubricItem(points=0.5, comment="Gives figures for the loss: about 0.7 to about 0.2."),
                    "smote": RubricItem(points=0.5, comment="Prefers SMOTE where a miss costs far more than an alarm."),
                    "threshold": RubricItem(
                        points=0.5, comment="Prefers the moved threshold where false alarms are costly."
                    ),
                    "no_costs": RubricItem(
                        points=0, comment="Chooses by a score alone, but the choice turns on what each error costs."
                    ),
                },
            },
        ),
        "hw6": Assignment(
            title="Homework 6: Neighbours and Bayes",
            hours=5,
            reference="neighbours",
            forbidden=FROM_SCRATCH,
            exercises={
                # By the expanded square, a distance of 0 comes out as the root of a rounding error: up to 1e-6.
                "pairwise_distances": Exercise(points=3, tolerance=Tolerance(absolute=1e-5)),
                "knn_vote": Exercise(points=5),
                "knn_regress": Exercise(points=2),
                "knn_loo_errors": Exercise(points=3, no_loops=True),
                "gaussian_nb_fit": Exercise(points=3),
                "gaussian_nb_predict": Exercise(points=4),
                "multinomial_nb_fit": Exercise(points=3),
            },
            written={
                "feature_units": Written(points=2),
                "choosing_a_model": Written(points=3),
            },
            rubrics={
                "feature_units": {
                    "widest": RubricItem(points=0.5, comment="Says that the widest feature dominates the distance."),
                    "evens": RubricItem(points=0.5, comment="Says that standardising evens out the features' spreads."),
                    "noise": RubricItem(points=1, comment="Says that random columns would still swamp the distance."),
                    "bare_no": RubricItem(points=0.5, comment="Says that random columns still do harm, but not why."),
                    "cures": RubricItem(
                        points=0, comment="Expects standardising to cure noise, but it gives noise an equal say."
                    ),
                },
                "choosing_a_model": {
                    "dependent": RubricItem(points=0.5, comment="Says that the independence assumption is false here."),
                    "bias": RubricItem(points=0.5, comment="Says that more data cannot remove a wrong model's bias."),
                    "fixed": RubricItem(
                        points=0.5, comment="Says that the parametric models keep their size and speed."
                    ),
                    "grows": RubricItem(points=0.5, comment="Says that nearest neighbours grows in memory and time."),
                    "missing": RubricItem(points=1, comment="Picks naive Bayes, dropping the missing feature's term."),
                    "no_method": RubricItem(
                        points=0.5, comment="Picks naive Bayes for the missing reading, but gives no way that works."
                    ),
                    "zero": RubricItem(points=0, comment="Puts in 0 or a mean for the reading, but that is a guess."),
                },
            },
        ),
        "project": Assignment(
            title="Project: From an untidy table to a model you can trust",
            hours=5,
            forbidden=FROM_SCRATCH,
            exercises={
                "clean": Exercise(points=5, tolerance=Tolerance(any_row_order=True), allowed=("sklearn", "scipy")),
                "class_means": Exercise(points=2, must_call=("groupby",), allowed=("sklearn", "scipy")),
                "Logistic": Exercise(points=6),
                "rates": Exercise(points=2, no_loops=True),
                "rates_plot": Exercise(points=2, allowed=("sklearn", "scipy")),
                "model": Exercise(points=8, allowed=("sklearn", "scipy")),
                "safe_before_the_split": Exercise(points=0.5, kind="choice"),
                "real_alarms": Exercise(points=0.5, kind="number"),
            },
            written={
                "which_threshold": Written(points=2, figure="rates_plot"),
                "lucky_coin": Written(points=2),
            },
            rubrics={
                "which_threshold": {
                    "misses": RubricItem(points=0.5, comment="Says that 0.5 misses most of the malignant rows."),
                    "reads": RubricItem(points=0.5, comment="Chooses a lower threshold, and reads off both rates."),
                    "costs": RubricItem(points=0.5, comment="Weighs a missed cancer against a false alarm."),
                    "flatters": RubricItem(
                        points=0.5, comment="Says that the curves come from the training rows, or from few cancers."
                    ),
                    "accuracy": RubricItem(points=0, comment="Chooses by accuracy, which the benign rows decide."),
                },
                "lucky_coin": {
                    "luck": RubricItem(points=0.5, comment="Says that the best of many scores is the luckiest."),
                    "few": RubricItem(points=0.5, comment="Says that so few malignant rows make the score vary."),
                    "validates": RubricItem(
                        points=0.5, comment="Chooses by cross-validation, or on separate validation rows."
                    ),
                    "test_last": RubricItem(points=0.5, comment="Uses the test rows once, for the chosen model."),
                    "pattern": RubricItem(points=0, comment="Says that the coin found a pattern, but it sees no data."),
                },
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
            rubrics={
                "growing_weights": {
                    "scaling": RubricItem(
                        points=4,
                        comment="Says that scaling up a separating model always lowers the loss: no finite optimum.",
                    ),
                    "extremes": RubricItem(points=2, comment="Says that the probabilities go to 0 and 1."),
                    "too_sure": RubricItem(points=1, comment="Says that the model becomes overconfident."),
                    "change": RubricItem(
                        points=2, comment="Gives a change with a finite optimum, such as a penalty or smoothed labels."
                    ),
                    "why": RubricItem(points=1, comment="Says why that change gives a finite optimum."),
                    "stops_early": RubricItem(
                        points=1, comment="Offers only stopping early, which halts the weights but gives no optimum."
                    ),
                    "rate": RubricItem(
                        points=0, comment="Offers a smaller learning rate, which only slows the growth."
                    ),
                },
                "twin_sensors": {
                    "collinear": RubricItem(
                        points=4,
                        comment="Says that the columns are nearly collinear, so noise sets the weights' difference.",
                    ),
                    "sum": RubricItem(points=2, comment="Says that predictions depend on the weights' steady sum."),
                    "disagree": RubricItem(points=1, comment="Says that predictions fail where the sensors disagree."),
                    "change": RubricItem(
                        points=2,
                        comment="Gives a change that works, such as ridge, or dropping or averaging the sensors.",
                    ),
                    "why": RubricItem(points=1, comment="Says why that change steadies the weights."),
                    "standardises": RubricItem(
                        points=0, comment="Offers standardising alone, but the columns stay nearly collinear."
                    ),
                },
                "chosen_on_the_test_rows": {
                    "too_low": RubricItem(points=1, comment="Says that the figure is likely to be too low."),
                    "luck": RubricItem(
                        points=3, comment="Says that choosing on the test rows favours a model that is lucky on them."
                    ),
                    "less": RubricItem(points=1, comment="Says that it would mislead less with 2,000 rows."),
                    "steadier": RubricItem(points=2, comment="Says that a mean over more rows varies less."),
                    "validates": RubricItem(
                        points=2, comment=r"Chooses $\lambda$ by cross-validation, or on separate validation rows."
                    ),
                    "test_last": RubricItem(points=1, comment="Uses the test rows only at the end."),
                    "training": RubricItem(
                        points=0, comment=r"Chooses $\lambda$ by the training error, which always favours no penalty."
                    ),
                },
                "mislabelled_row": {
                    "right": RubricItem(
                        points=3, comment="Says that a confidently right row has almost no loss or gradient."
                    ),
                    "wrong": RubricItem(points=2, comment="Says that a confidently wrong row has a large loss."),
                    "distance": RubricItem(points=2, comment="Says that a wrong row's loss grows with its distance."),
                    "remedy": RubricItem(
                        points=2, comment="Gives a remedy that works, such as checking the label or capping the loss."
                    ),
                    "why": RubricItem(points=1, comment="Says why that remedy works."),
                    "trains_on": RubricItem(
                        points=0, comment="Offers more steps or a smaller rate, but the optimum itself has moved."
                    ),
                },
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
            rubrics={
                "few_genes": {
                    "noise": RubricItem(points=2, comment="Says that more features than rows can fit noise exactly."),
                    "lasso": RubricItem(points=2, comment="Chooses the lasso, for its weights of exactly zero."),
                    "validates": RubricItem(
                        points=2, comment="Chooses the strength by cross-validation, or on rows held out for that."
                    ),
                    "no_reason": RubricItem(points=1, comment="Chooses the lasso, but not for its exact zeros."),
                    "training": RubricItem(
                        points=0, comment="Chooses the strength by the training error, which favours no penalty."
                    ),
                },
                "crawling_descent": {
                    "overshoots": RubricItem(points=2, comment="Says that steps overshoot along the income's weight."),
                    "one_rate": RubricItem(points=1, comment="Says that one rate has to serve both weights."),
                    "gradient": RubricItem(points=1, comment="Says that the share's gradient is far smaller."),
                    "scales": RubricItem(points=1, comment="Puts the features on one scale."),
                    "test_rows": RubricItem(points=1, comment="Scales the test rows by the training rows' figures."),
                    "own_figures": RubricItem(
                        points=0, comment="Scales the test rows by their own figures, which changes the units."
                    ),
                },
                "whom_to_ring": {
                    "endless": RubricItem(points=2, comment="Says that it never stops, as no line parts the classes."),
                    "no_chance": RubricItem(points=2, comment="Says that a sign or a raw score is no probability."),
                    "logistic": RubricItem(points=1, comment="Chooses logistic regression."),
                    "log_loss": RubricItem(points=1, comment="Says that the model minimises the log-loss."),
                    "settles": RubricItem(
                        points=0, comment="Expects it to settle, but with overlap every pass makes an update."
                    ),
                },
                "scaled_apart": {
                    "erased": RubricItem(
                        points=2, comment="Says that the test rows' own means erase the gap between the districts."
                    ),
                    "training": RubricItem(points=2, comment="Uses the training rows' means and deviations."),
                    "one_row": RubricItem(
                        points=2, comment="Says that one row has no spread, and loses all its information."
                    ),
                    "pooled": RubricItem(
                        points=0, comment="Standardises all the rows together, which leaks test rows into the fit."
                    ),
                },
                "copied_feature": {
                    "assumption": RubricItem(points=2, comment="Names the independence of features within each class."),
                    "counted": RubricItem(points=1, comment="Says that the same evidence is counted ten times."),
                    "outweighs": RubricItem(points=1, comment="Says that the copies outweigh the other features."),
                    "more_rows": RubricItem(
                        points=2, comment="Says that more rows cannot help, as the model itself is wrong."
                    ),
                    "bare_no": RubricItem(points=1, comment="Says that more rows cannot help, but not why."),
                    "repairs": RubricItem(
                        points=0, comment="Expects more rows to help, but they only sharpen a wrong model's estimates."
                    ),
                },
                "perfect_neighbour": {
                    "itself": RubricItem(points=2, comment="Says that each row is its own nearest neighbour."),
                    "trade": RubricItem(points=1, comment="Says that a larger $k$ has less variance and more bias."),
                    "why": RubricItem(points=1, comment="Explains $k$'s effect, such as that odd labels are outvoted."),
                    "validates": RubricItem(
                        points=2, comment="Chooses $k$ by cross-validation, or on rows held out for that."
                    ),
                    "reversed": RubricItem(
                        points=0, comment="Has the trade backwards: it is a small $k$ that has the most variance."
                    ),
                },
                "two_perfect_lines": {
                    "first": RubricItem(points=1, comment="Says that the perceptron keeps its first separating line."),
                    "widest": RubricItem(points=1, comment="Says that the SVM picks the widest margin."),
                    "room": RubricItem(points=2, comment="Says that the margin leaves room for new rows to vary."),
                    "stray": RubricItem(
                        points=2, comment="Says that every row must clear the street, so the nearest few decide it."
                    ),
                    "all_rows": RubricItem(
                        points=0, comment="Says that all rows shape the SVM's line, but only support vectors do."
                    ),
                },
                "accurate_screening": {
                    "majority": RubricItem(points=2, comment="Says that calling everyone healthy also scores 99%."),
                    "recall": RubricItem(points=1, comment="Asks for recall, and says what it measures."),
                    "precision": RubricItem(points=1, comment="Asks for precision, and says what it measures."),
                    "threshold": RubricItem(points=1, comment="Lowers the threshold to catch more cases."),
                    "cost": RubricItem(points=1, comment="Says that the cost is more false alarms."),
                    "refits": RubricItem(points=0, comment="Offers resampling or class weights, which need a refit."),
                },
            },
        ),
    },
)
