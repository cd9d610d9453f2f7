from lingrade.suite import solution

LEAKS = (
    "Your model changes when only the test rows do, so they leak into it. Fit every step on the training rows alone, "
    "resample only those, and choose no setting or threshold by its score on the test rows."
)
MISSES_THE_RARE_CLASS = (
    "Your model misses too many malignant rows, as one does that is left to favour the common class. "
    "Weight the classes, resample the training rows or lower the threshold."
)
FIT = "model.fit(X_train, y_train)"
WEIGHTED = 'class_weight="balanced"'

model = solution("model")

# Caring about the rare class is one point of the exercise.
model.mistake(MISSES_THE_RARE_CLASS, {WEIGHTED: ""}, credit="none")
# Not leaking is the point of the exercise.
model.mistake(LEAKS, {FIT: 'model.fit(biopsies[FEATURES], biopsies["malignant"])'}, credit="none")
# Not leaking is the point of the exercise.
model.mistake(LEAKS, {FIT: "model.fit(X_train.fillna(biopsies[FEATURES].median()), y_train)"}, credit="none")
model.mistake(LEAKS, {FIT: "model[-1].fit(model[:-1].fit(biopsies[FEATURES]).transform(X_train), y_train)"})
model.mistake(
    LEAKS,
    """
grown = biopsies.groupby("malignant").sample(300, replace=True, random_state=0)
grown = grown[grown["split"] == "train"]
model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression()).fit(grown[FEATURES], grown["malignant"])
""",
)
model.mistake(
    LEAKS,
    """
tried = [
    make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(C=C, class_weight="balanced"))
    for C in (0.001, 0.1, 10)
]
model = max(tried, key=lambda each: balanced_accuracy_score(y_test, each.fit(X_train, y_train).predict(X_test)))
""",
)

model.alternative(
    """
from sklearn.model_selection import GridSearchCV

steps = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(class_weight="balanced"))
model = GridSearchCV(steps, {"logisticregression__C": [0.1, 10]}, scoring="balanced_accuracy", cv=3)
model.fit(X_train, y_train)
print(model.score(X_test, y_test))
"""
)
model.alternative(
    """
from sklearn.model_selection import FixedThresholdClassifier

steps = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
model = FixedThresholdClassifier(steps, threshold=y_train.mean()).fit(X_train, y_train)
"""
)
model.alternative(
    """
grown = train.groupby("malignant").sample(200, replace=True)
model = make_pipeline(StandardScaler(), SimpleImputer(), LogisticRegression())
model.fit(grown[FEATURES].to_numpy(), grown["malignant"].to_numpy())
"""
)
model.alternative(
    """
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

logs = make_column_transformer((FunctionTransformer(np.log), ["texture", "compactness", "symmetry"]))
model = make_pipeline(logs, SimpleImputer(), StandardScaler(), SVC(class_weight="balanced")).fit(X_train, y_train)
"""
)
model.alternative(
    """
from sklearn.ensemble import RandomForestClassifier

forest = RandomForestClassifier(20, min_samples_leaf=10, class_weight="balanced", random_state=0)
model = make_pipeline(SimpleImputer(), forest).fit(X_train, y_train)
"""
)
