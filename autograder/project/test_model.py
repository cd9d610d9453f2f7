"""The model is judged by what it does, so its steps may be any."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from autograder.project.biopsies import FEATURES, FILE, hidden_rows, with_other_test_rows
from autograder.project.mistakes_model import LEAKS, MISSES_THE_RARE_CLASS

pytestmark = pytest.mark.exercise("model")


def check_beats_a_coin(notebook, units):
    X, y = hidden_rows(units)
    notebook.score(balanced_accuracy_score, y, X, at_least=0.58)


def verdicts(notebook, X):
    """Its scores too, if it has any: a leak through a median may move no row across the threshold."""
    model = notebook.call()
    methods = ["predict", *[name for name in ("predict_proba", "decision_function") if hasattr(model, name)][:1]]
    return np.column_stack([np.asarray(notebook.of(model, name).call(X), float) for name in methods])


@pytest.mark.weight(2)
def test_beats_a_coin(in_other_units, units):
    """Has a balanced accuracy of at least 0.58 on hidden rows, some of which have gaps."""
    check_beats_a_coin(in_other_units, units)


@pytest.mark.weight(3)
def test_both_classes(in_other_units, units):
    """Has a sensitivity and a specificity of at least 0.6 on those rows."""
    X, y = hidden_rows(units)
    flags = np.asarray(in_other_units.call().predict(X))
    assert np.isin(flags, [0, 1]).all(), "`predict` should give 0 or 1 for each row."
    sensitivity, specificity = flags[y == 1].mean(), 1 - flags[y == 0].mean()
    # Only a model that tells the classes apart is held back by the imbalance alone.
    assert sensitivity >= 0.6 or sensitivity + specificity < 2 * 0.58, MISSES_THE_RARE_CLASS
    assert sensitivity >= 0.6, "Too few of the malignant rows are flagged."
    assert specificity >= 0.6, "Too many of the benign rows are flagged."


@pytest.mark.weight(3)
def test_no_leak(check, in_other_units, other_file, units, shared_rng, rng):
    """Beats a coin, and is the same model when only the test rows are different."""
    check_beats_a_coin(in_other_units, units)  # or a model that learns nothing would pass
    rows, _ = hidden_rows(units)
    # Many rows, so that some lie near any boundary, and with gaps in every column.
    X = pd.DataFrame({name: rng.choice(rows[name], 2000) * rng.uniform(0.9, 1.1, 2000) for name in FEATURES})
    changed = check.with_hidden_data({FILE: with_other_test_rows(other_file, shared_rng)})
    assert np.allclose(verdicts(in_other_units, X), verdicts(changed, X), rtol=0, atol=1e-9), LEAKS
