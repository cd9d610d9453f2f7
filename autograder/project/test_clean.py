import pytest

from autograder.project.biopsies import FEATURES, as_read, as_text, rescaled

pytestmark = pytest.mark.exercise("clean")


def another_file(rng, size):
    """In another order, with other ids, and in other units."""
    text = as_text().sample(frac=1, random_state=rng)
    ids = text["id"].unique()
    text["id"] = text["id"].map(dict(zip(ids, rng.choice(90_000, len(ids), replace=False), strict=True)))
    # Two biopsies with the same measurements are still two.
    twin = text[text["diagnosis"] != ""].head(1).assign(id=90_000)
    text.loc[len(text)] = twin.iloc[0]
    return rescaled(text, size * rng.uniform(1, 2, len(FEATURES)))


@pytest.fixture
def untidy(rng):
    """In units in which a percentage is not known by its size."""
    return [another_file(rng, size) for size in (0.02, 30)]


@pytest.fixture
def right_rows(untidy):
    """With no row to drop, so that a fault in that does not cost the other repairs their points."""
    return [text[text["diagnosis"] != ""].drop_duplicates("id") for text in untidy]


def test_rows(check, untidy):
    """Keeps one row for each biopsy that has a diagnosis, under its `id`."""
    for text in untidy:
        check.part("split").matches_reference(as_read(text))


def test_diagnoses(check, right_rows):
    """Reads every spelling of the diagnosis."""
    for text in right_rows:
        check.part("malignant").matches_reference(as_read(text))


def test_gaps(check, right_rows):
    """Gives numbers, with NaN for `?` and for `-1`."""
    for text in right_rows:
        for column in ("texture", "compactness", "symmetry"):
            check.part(column).matches_reference(as_read(text))


def test_units(check, right_rows):
    """Gives both labs' smoothness in the same unit."""
    for text in right_rows:
        check.part("smoothness").matches_reference(as_read(text[text["smoothness"] != "-1"]))


def test_whole_table(check, untidy):
    """Makes all the repairs together, and has exactly the six columns."""
    for text in untidy:
        check.matches_reference(as_read(text))
