import numpy as np

from lingrade.suite import alternative, base_solution, mistake


@base_solution("ovo_predict")
def base(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    votes = np.eye(n_classes)[np.where(pair_scores >= 0, second, first)].sum(axis=1)
    return votes.argmax(axis=1)


base.mistake(
    "The class that loses the most pairs is picked. Pick the one with the most votes, and check their direction. In "
    "the pair (i, j), a score of 0 or more is a vote for j, the larger class.",
    {"second, first": "first, second"},
)
base.mistake(
    "The votes go the wrong way. In the pair (i, j), a score of 0 or more is a vote for j, the larger class.",
    {"pair_scores >= 0, second, first": "pair_scores > 0, first, second"},
)
base.mistake(
    "A score of exactly 0 votes for the first class of its pair. It should vote for the second: use `>=`.",
    {"pair_scores >= 0": "pair_scores > 0"},
)


@mistake("ovo_predict", "A score of exactly 0 casts no vote. It should vote for the second class of its pair.")
def zero_abstains(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    classes = np.eye(n_classes)
    votes = (pair_scores > 0) @ classes[second] + (pair_scores < 0) @ classes[first]
    return votes.argmax(axis=1)


base.mistake(
    "The columns are read as (0, 1), (0, 2), (1, 2), (0, 3), ... All the pairs of class 0 come first: (0, 1), (0, 2),"
    " (0, 3), ...",
    {"first, second = np.triu_indices(n_classes, 1)": "second, first = np.tril_indices(n_classes, -1)"},
)


@mistake("ovo_predict", "The scores themselves are added up. Each pair casts one vote, however large its score.")
def adds_scores(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    classes = np.eye(n_classes)
    return np.argmax(pair_scores @ (classes[second] - classes[first]), axis=1)


@mistake("ovo_predict", "Each vote is weighted by the size of its score. Every vote counts as 1.")
def weighted_votes(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    classes = np.eye(n_classes)
    votes = pair_scores.clip(min=0) @ classes[second] - pair_scores.clip(max=0) @ classes[first]
    return votes.argmax(axis=1)


base.mistake(
    "A tied vote goes to the largest of the tied classes. Give it to the smallest.",
    {"votes.argmax(axis=1)": "n_classes - 1 - votes[:, ::-1].argmax(axis=1)"},
)


@mistake(
    "ovo_predict",
    "A tied vote is settled by the summed scores, as in scikit-learn. Here it goes to the smallest of the tied "
    "classes.",
    credit="one slip",
)
def ties_by_scores(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    classes = np.eye(n_classes)
    votes = np.eye(n_classes)[np.where(pair_scores >= 0, second, first)].sum(axis=1)
    return np.argmax(votes + 1e-3 * pair_scores @ (classes[second] - classes[first]), axis=1)


@mistake(
    "ovo_predict",
    "A tied vote goes to whichever class got a vote first, as with `Counter.most_common`. Give it to the smallest.",
)
def ties_to_first_seen(pair_scores, n_classes):
    from collections import Counter

    first, second = np.triu_indices(n_classes, 1)
    return [Counter(row).most_common(1)[0][0] for row in np.where(pair_scores >= 0, second, first)]


@mistake("ovo_predict", "Negative scores cast no vote. A negative score is a vote for the first class of its pair.")
def only_positive_votes(pair_scores, n_classes):
    _, second = np.triu_indices(n_classes, 1)
    return np.argmax((pair_scores >= 0) @ np.eye(n_classes)[second], axis=1)


base.mistake(
    "This is the table of votes. Return the class with the most votes in each row.", {"votes.argmax(axis=1)": "votes"}
)
base.mistake(
    "This is the winner's number of votes. Return the winning class: `argmax`, not `max`.",
    {"votes.argmax(axis=1)": "votes.max(axis=1)"},
)
base.mistake(
    "This finds the best row for each class. Find the best class for each row, with `axis=1`.",
    {"votes.argmax(axis=1)": "votes.argmax(axis=0)"},
)
base.mistake(
    "The votes of earlier rows are carried over. Start each row's count from zero.",
    {"votes.argmax(axis=1)": "votes.cumsum(axis=0).argmax(axis=1)"},
)


@mistake(
    "ovo_predict",
    "This is the column with the highest score. A column is a pair of classes, not a class: count the pairs' votes.",
)
def best_column(pair_scores, n_classes):
    return pair_scores.argmax(axis=1)


base.mistake(
    "Every pair reads column 0. Move on to the next column after each pair.",
    {"pair_scores >= 0": "pair_scores[:, :1] >= 0"},
)
base.mistake(
    "The pair (i, j) reads column `i + j - 1`, which is right only up to three classes. Count the pairs as you go.",
    {"pair_scores >= 0": "pair_scores[:, first + second - 1] >= 0"},
    credit="one slip",
)
base.mistake(
    "The scores are compared with 0.5, as if they were probabilities. Compare them with 0.",
    {"pair_scores >= 0": "pair_scores >= 0.5"},
)


@mistake(
    "ovo_predict",
    "A class gets at most one vote, however many pairs it wins. Add the votes one at a time: `= 1` does not count "
    "repeats, and nor does `+= 1` with an array of indices.",
    credit="one slip",
)
def votes_do_not_add_up(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    return np.eye(n_classes)[np.where(pair_scores >= 0, second, first)].max(axis=1).argmax(axis=1)


@mistake(
    "ovo_predict", "Only negative scores cast a vote. A score of 0 or more is a vote for the second class of its pair."
)
def only_negative_votes(pair_scores, n_classes):
    first, _ = np.triu_indices(n_classes, 1)
    return np.argmax((pair_scores < 0) @ np.eye(n_classes)[first], axis=1)


base.mistake(
    "The pair (i, j) reads column `j - i - 1`, as if the count of columns began again for each i. Keep one count "
    "through all the pairs.",
    {"pair_scores >= 0": "pair_scores[:, second - first - 1] >= 0"},
    credit="one slip",
)


@alternative("ovo_predict")
def nested_loops(pair_scores, n_classes):
    winners = []
    for row in pair_scores:
        votes, column = [0] * n_classes, 0
        for i in range(n_classes):
            for j in range(i + 1, n_classes):
                votes[i if row[column] < 0 else j] += 1
                column += 1
        winners.append(votes.index(max(votes)))
    return winners


@alternative("ovo_predict")
def wins_less_losses(pair_scores, n_classes):
    first, second = np.triu_indices(n_classes, 1)
    classes = np.eye(n_classes)
    return np.argmax(np.where(pair_scores < 0, -1, 1) @ (classes[second] - classes[first]), axis=1)
