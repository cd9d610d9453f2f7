import pytest

from autograder.edges import TINY

pytestmark = pytest.mark.exercise("multinomial_nb_fit")


def documents(samples, awkward=False):
    for n_classes, d in ((3, 5), (2, 8), (4, 3)):
        y = samples.classes(n_classes, awkward)
        yield samples.word_counts(y, d), y


def test_priors(check, samples):
    """Gives each class's share of the documents as its prior."""
    for X, y in documents(samples):
        check.part("priors").matches_reference(X, y, 1.0)


@pytest.mark.weight(2)
def test_laplace(check, samples):
    """Gives each word's smoothed share of its class's words, with `alpha` = 1."""
    for X, y in documents(samples):
        check.part("word_probs").matches_reference(X, y, 1.0)
    y = samples.classes(2)
    check.part("word_probs").matches_reference(samples.word_counts(y, 110), y, 1.0)  # past any list of a fixed size


def test_alpha(check, samples, rng):
    """Smooths by other values of `alpha`."""
    for (X, y), low in zip(documents(samples), (0.1, 2.0, 0.5), strict=True):
        check.part("word_probs").matches_reference(X, y, round(rng.uniform(low, 1.5 * low), 2))


def test_unseen_words(check, samples):
    """Gives a probability above 0 to words that a class never uses, even if it uses none or `alpha` is tiny."""
    for X, y in documents(samples, awkward=True):  # so that the rows' order is tested too
        X[y == y[0], 0] = 0
        X[:, -1] = 0
        check.part("word_probs").matches_reference(X, y, 1.0)
    X, y = next(documents(samples))
    X[y == y[0], 0] = 0
    check.part("word_probs").matches_reference(X, y, TINY)
    X[y == y[0]] = 0  # a class of empty documents
    check.part("word_probs").matches_reference(X, y, 1.0)


@pytest.mark.same_calls("order of multinomial_nb_fit")
def test_order(check, samples):
    """Lists the labels that occur, in ascending order, with the priors in the same order."""
    for X, y in documents(samples, awkward=True):
        check.part("classes").matches_reference(X, y, 1.0)
        check.part("priors").matches_reference(X, y, 1.0)
