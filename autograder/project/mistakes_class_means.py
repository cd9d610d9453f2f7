from lingrade.suite import solution

means = solution("class_means")

# Looking at the training rows alone is the point of the exercise.
means.mistake(
    "The test rows are in these means. Use the training rows only.",
    {"train.groupby": "biopsies.groupby"},
    credit="none",
)
means.mistake("Those are the medians, and not the means.", {".mean()": ".median()"}, credit="none")
means.mistake(
    "A row with one gap is left out of all four means. Skip only the missing value.",
    {"train.groupby": "train.dropna().groupby"},
)

means.alternative("class_means = X_train.groupby(y_train).mean()")
means.alternative('class_means = biopsies.query("split == \'train\'").groupby("malignant").mean(numeric_only=True)')
