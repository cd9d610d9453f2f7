"""Other versions of biopsies.csv, and the hidden rows.

new_biopsies.csv holds the rows of the Breast Cancer Wisconsin (Diagnostic) table that are not handed out, with a few
gaps put in. The table is by W. H. Wolberg, W. N. Street and O. L. Mangasarian (doi:10.24432/C5DW2B), under CC BY 4.0.
"""

import io
from pathlib import Path

import numpy as np
import pandas as pd

FILE = "biopsies.csv"
FEATURES = ["texture", "smoothness", "compactness", "symmetry"]
_MISSING = ["?", "-1"]


def as_text(path=FILE):
    """With every cell as the file spells it."""
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def as_read(text):
    """As the notebook reads it."""
    return pd.read_csv(io.StringIO(text.to_csv(index=False)))


def rescaled(text, factors):
    """`factors` has a number for each feature, or for each row and feature."""
    numbers = text[FEATURES].replace(_MISSING, np.nan).astype(float) * factors
    return text.assign(**numbers.map("{:.8g}".format).mask(numbers.isna(), text[FEATURES]))


def with_other_test_rows(text, rng):
    """Whatever is learnt from the test rows comes out differently, and the training rows are as they were."""
    is_test = text["split"] == "test"
    # A small shift moves medians. A large one would make all settings score alike, and hide a choice among them.
    factors = np.where(is_test, rng.uniform(1.05, 1.08), 1.0)
    # Two far rows move minima, maxima and deviations.
    complete = text.loc[is_test & ~text[FEATURES].isin(_MISSING).any(axis=1), "id"].unique()
    factors[text["id"] == complete[0]], factors[text["id"] == complete[1]] = 0.1, 6
    # With the diagnoses swapped, the setting that was best on the test rows is now about the worst.
    swapped = text["diagnosis"].str.strip().str[:1].str.lower().map({"m": "B", "b": "M"})
    return rescaled(text, factors[:, None]).assign(diagnosis=text["diagnosis"].mask(is_test, swapped))


def hidden_rows(units):
    """Their features and their classes. Most are malignant, which neither sensitivity nor specificity depends on."""
    rows = pd.read_csv(Path(__file__).with_name("new_biopsies.csv"))
    return rows[FEATURES] * units, rows["malignant"].to_numpy()
