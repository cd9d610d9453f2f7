from lingrade.suite import solution

rates = solution("rates")

rates.mistake("A row whose probability equals the threshold is not flagged. Use `>=`.", {">= thr": "> thr"})
rates.mistake(
    "The second result is the share of benign rows that are flagged. Specificity is the share that are not.",
    {"1 - flagged": "flagged"},
)
rates.mistake(
    "The counts are divided by all the rows. Divide each by the size of its own class.",
    {
        "flagged[y == 1].mean(axis=0)": "flagged[y == 1].sum(axis=0) / len(y)",
        "1 - flagged[y == 0].mean(axis=0)": "(~flagged[y == 0]).sum(axis=0) / len(y)",
    },
)

rates.alternative(
    """
def rates(y, p, thresholds):
    flagged = np.less_equal.outer(thresholds, p).astype(int)
    return flagged @ y / y.sum(), (1 - flagged) @ (1 - y) / (1 - y).sum()
"""
)
rates.alternative(
    """
def rates(y, p, thresholds):
    def share_below(label):
        return np.searchsorted(np.sort(p[y == label]), thresholds) / np.sum(y == label)

    return [1 - share_below(1), share_below(0)]
"""
)
