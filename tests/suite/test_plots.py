"""Figures as data: the many ways to draw the same picture agree, and others do not."""

import json

import matplotlib
import numpy as np
import pandas as pd
import pytest

from lingrade.config import Tolerance
from lingrade.sandbox.codec import as_text, decode, encode
from lingrade.sandbox.figures import end_figures, watch_pyplot
from lingrade.sandbox.plots import read_figure
from lingrade.suite.compare import Mismatch, compare

matplotlib.use("Agg")
import matplotlib.pyplot as plt

X, Y = np.array([2.0, 4, 6, 8]), np.array([3.0, 1, 4, 1.5])
NAMES = {
    "plt": plt,
    "np": np,
    "x": X,
    "y": Y,
    "by_hour": pd.Series(Y, X.astype(int)),
    "by_name": pd.Series(Y, ["ant", "bee", "cat", "dog"]),
    "by_day": pd.Series(Y, pd.date_range("2027-03-01", periods=4)),
    "by_month": pd.Series(Y, pd.date_range("2027-03-01", periods=4, freq="MS")),
    "by_letter": pd.Series(np.arange(12.0) ** 2 % 7, list("abcdefghijkl")),
    "gappy": pd.Series([np.nan, 1, 4, 2], X),
    "rows": pd.DataFrame({"kind": list("baba"), "code": [1, 0, 1, 0], "x": X, "y": Y}),
    "pairs": pd.DataFrame({"x": X, "y": Y}, ["ant", "bee", "cat", "dog"]),
}


GROUPS = "for k, d in rows.groupby('kind'): plt.scatter(d.x, d.y, label=k)\nplt.legend()"
PAIRS = "pairs.plot.bar()"
BOXES = "plt.boxplot([x, y], tick_labels=['x', 'y'])"
CURVE = "t = np.linspace(-5, 5, 100); plt.plot(t, np.tanh(t))"


def drawn(code):
    watch_pyplot()
    exec(code, dict(NAMES))
    return decode(json.loads(as_text(encode(read_figure(end_figures())))))


@pytest.mark.parametrize(
    "actual, expected",
    [
        ("by_hour.plot(marker='o', color='red', figsize=(9, 2))", "plt.plot(x, y)"),
        ("plt.plot(x[::-1], y[::-1]); plt.axhline(2); plt.plot([0, 9], [0, 9])", "plt.plot(x, y)"),
        ("plt.plot(x, y); plt.xticks(x, ['2h', '4h', '6h', '8h'])", "plt.plot(x, y)"),
        ("plt.plot(x, 2 * y); plt.plot(x, y)", "plt.plot(x, y); plt.plot(x, 2 * y)"),
        ("plt.plot(x, y, 'o')", "plt.scatter(x, y)"),
        ("plt.scatter(x[2:], y[2:]); plt.scatter(x[:2], y[:2])", "plt.scatter(x, y, c=y); plt.colorbar()"),
        ("by_hour.plot.bar()", "plt.bar(x, y)"),
        ("plt.bar(x, y, align='edge', width=0.3)", "by_hour.plot.bar()"),
        ("by_name.plot.barh()", "plt.bar(by_name.index, y)"),
        ("plt.bar(range(4), y, tick_label=['Ants', 'Bees', 'Cats', 'Dogs'])", "by_name.plot.bar()"),
        ("by_name.plot()", "plt.plot(by_name.index, y)"),
        ("by_day.plot()", "plt.plot(by_day.index, y)"),
        ("by_month.plot()", "plt.plot(by_month.index, y)"),
        ("by_hour.hist(bins=3)", "plt.hist(y, bins=3)"),
        ("plt.pcolormesh(np.outer(x, y))", "plt.imshow(np.outer(x, y))"),
        ("plt.plot(x, y); plt.plot(x, 0 * x + 2); plt.scatter(x, y); plt.plot(6, 4, 'r*')", "plt.plot(x, y)"),
        ("plt.plot(x, y, 'o-')", "plt.plot(x, y); plt.scatter(x, y)"),
        ("plt.plot(x, y)", "plt.plot(x, y); plt.plot([0, 1], [0, 1]); plt.axvline(3)"),
        ("plt.scatter(x, y); plt.plot([0, 9], [1, 19])", "plt.scatter(x, y); plt.plot(x, 2 * x + 1)"),
        ("plt.scatter(x, y); plt.axline((0, 1), slope=2)", "plt.scatter(x, y); plt.plot([2, 8], [5, 17])"),
        ("plt.plot(x, y); plt.axhline(2)", "plt.plot(x, y); plt.plot(x, 0 * x + 2)"),
        ("plt.bar(by_name.index, y, yerr=0.1, capsize=4)", "by_name.plot.bar()"),
        ("plt.barh(by_name.index[::-1], y[::-1])", "by_name.plot.bar()"),
        ("plt.bar(x, -y)", "plt.barh(x, -y)"),
        ("plt.hist(y, bins=3, histtype='step')", "plt.hist(y, bins=3)"),
        ("plt.hist(y, bins=3, histtype='stepfilled')", "plt.hist(y, bins=3)"),
        ("plt.plot(x, y, label='Train loss')", "plt.plot(x, y, label='train')"),
        ("plt.plot(x, y); plt.suptitle('Mine')", "plt.plot(x, y); plt.title('Theirs')"),
        ("plt.plot(y); plt.show(); plt.plot(x, y); plt.show(); plt.close(); plt.clf()", "plt.plot(x, y)"),
        ("plt.plot(x, y); plt.close(plt.gcf())", "plt.plot(x, y)"),
        ("by_letter.plot()", "plt.plot(by_letter.index, by_letter)"),
        ("plt.plot(by_letter.index, by_letter)", "by_letter.plot()"),
        ("gappy.dropna().plot()", "gappy.plot()"),
        ("plt.scatter(x[1:], gappy.dropna())", "plt.scatter(x, gappy)"),
        ("plt.barh(x, y); plt.xlabel('n'); plt.xscale('log')", "plt.bar(x, y); plt.ylabel('n'); plt.yscale('log')"),
        ("plt.hist(y); plt.plot([2, 2], [0, 9], label='mean')", "plt.hist(y); plt.axvline(2, label='mean')"),
        ("for k, d in rows.groupby('kind'): plt.scatter(d.kind, d.y)", "plt.scatter(rows.kind, y)"),
        ("pairs[['y', 'x']].plot.bar()", PAIRS),
        ("pairs.plot.barh()", PAIRS),
        ("plt.legend(plt.scatter(x, y, c=rows.code).legend_elements()[0], 'ab')", GROUPS),
        (GROUPS, "plt.legend(plt.scatter(x, y, c=rows.code).legend_elements()[0], 'ab')"),
        ("for r in rows.itertuples(): plt.plot(r.x, r.y, 'o', c=f'C{r.code}')\nplt.legend('ba')", GROUPS),
        ("plt.scatter(x, y, c=[*'rgrg']); plt.legend([plt.Circle((0, 0), color=c) for c in 'gr'], 'ab')", GROUPS),
        (
            "plt.plot(x, 2 * y, 'k--'); plt.plot(x, y, 'k'); plt.legend(['test', 'train'])",
            "plt.plot(x, y, label='train'); plt.plot(x, 2 * y, label='test'); plt.legend()",
        ),
        ("plt.boxplot([x, y], tick_labels=[*'xy'], patch_artist=True, widths=0.7, showmeans=True, notch=True)", BOXES),
        ("plt.boxplot([x, y], positions=[0, 3], showcaps=False, tick_labels=['X', 'Y'])", BOXES),
        ("pairs.plot.box()", BOXES),
        (BOXES.replace("],", "], orientation='horizontal',", 1), BOXES),
        (BOXES.replace("],", "], medianprops={'zorder': 3}, showmeans=True, meanline=True,", 1), BOXES),
        ("plt.boxplot([x, 0 * y], showcaps=False, tick_labels=[1, 2], positions=[0, 1])", "plt.boxplot([x, 0 * y])"),
        ("plt.scatter(x, y); plt.scatter(x, y); plt.scatter(x[2:], y[2:], c='r')", "plt.scatter(x, y)"),
        (
            "plt.plot(x, y, label='Daily'); plt.plot(x, 2 * y, label='Rides, weekly'); plt.legend()",
            "plt.plot(x, y, label='Rides'); plt.plot(x, 2 * y, label='Mean'); plt.legend()",
        ),
        ("pairs.boxplot()", "plt.boxplot([x, y])"),
        ("t = np.arange(-5, 5, 0.02); plt.plot(t, np.tanh(t))", CURVE),
        (CURVE.replace("100", "50"), CURVE),
    ],
)
def test_the_same_picture_agrees(actual, expected):
    compare(drawn(actual), drawn(expected), Tolerance())


@pytest.mark.parametrize(
    "actual, expected, words",
    [
        ("plt.plot(y)", "plt.plot(x, y)", "has a value at x = 0 that should be at 2"),
        ("plt.plot(x, y + (x == 6))", "plt.plot(x, y)", "should be 4 at x = 6, but is 5"),
        ("plt.plot(x[[0, 2, 1, 3]], y[[0, 2, 1, 3]])", "plt.plot(x, y)", "does not show the right data"),
        ("plt.scatter(y, x)", "plt.scatter(x, y)", "does not show the right data"),
        ("plt.plot(x, y); plt.plot(x, 2 * y)", "plt.plot(x, y)", "should have 1 line, but has 2"),
        (
            "plt.plot(x, y); plt.plot(x, y)",
            "plt.plot(x, y); plt.plot(x, 2 * y, label='twice')",
            "line for “twice” should be 6 at x = 2",
        ),
        ("plt.scatter(x, y)", "plt.plot(x, y)", "should show a line, but shows points"),
        ("plt.plot(x, y)", "plt.semilogy(x, y)", "should have a log scale"),
        ("plt.plot(x, y)", "plt.plot(x, y, label='a'); plt.legend()", "has no legend"),
        ("plt.plot(x, y); plt.xlabel(' ')", "plt.plot(x, y); plt.xlabel('x')", "has no label on its x axis"),
        ("plt.bar(x + 2, y)", "plt.bar(x, y)", "should be at 2"),
        ("plt.bar(range(4), y)", "by_hour.plot.bar()", "does not show the right data"),
        ("by_name.sort_values().plot.bar()", "by_name.plot.bar()", "in the order ant, bee, cat, dog"),
        ("plt.bar(by_name.index[::-1], y)", "by_name.plot.bar()", "does not show the right data"),
        ("plt.bar(['bee', 'ant', 'pet', 'dog'], y)", "by_name.plot.bar()", "on another's bar"),
        ("plt.bar(['Bees', 'Ants', 'Cats', 'Dogs'], y)", "by_name.plot.bar()", "in the order ant, bee"),
        ("plt.scatter(x, y)", "plt.scatter(x, y); plt.plot([2, 8], [5, 17])", "should show a line and points"),
        ("plt.plot([2, 8], [5, 16])", "plt.plot(x, 2 * x + 1)", "the wrong slope or height"),
        ("plt.plot(x, y); plt.plot(2, 3, 'o')", "plt.plot(x, y); plt.plot(6, 4, 'o')", "should be at 6"),
        ("plt.plot(x, y); plt.scatter(x, y + 1)", "plt.plot(x, y)", "but shows a line and points"),
        ("plt.bar(x, y); plt.bar(x, x)", "plt.bar(x, y); plt.bar(x, x, bottom=y)", "have its bars stacked"),
        ("plt.bar(x, -y)", "plt.bar(x, y)", "should be 3 at x = 2, but is -3"),
        (
            "plt.plot(x, y, label='Test'); plt.plot(x, 2 * y, label='Train')",
            "plt.plot(x, y, label='train'); plt.plot(x, 2 * y, label='test')",
            "has “Train” on the wrong data",
        ),
        (
            "plt.scatter(x[:1], y[:1], label='a'); plt.scatter(x[1:], y[1:], label='b')",
            "plt.scatter(x[:2], y[:2], label='a'); plt.scatter(x[2:], y[2:], label='b')",
            "has “a” on the wrong data",
        ),
        ("by_day.shift(freq='D').plot()", "by_day.plot()", "does not show the right data"),
        ("plt.hist(y, bins=4)", "plt.hist(y, bins=3)", "should have 3 values, but has 4"),
        ("plt.imshow(np.outer(y, x))", "plt.imshow(np.outer(x, y))", "other values in its image"),
        ("plt.plot(x, y)", "plt.subplot(121).plot(x, y); plt.subplot(122).plot(x, y)", "should have 2 panels"),
        ("by_letter.shift(fill_value=0).plot()", "plt.plot(by_letter.index, by_letter)", "not show the right data"),
        ("gappy.fillna(0).plot()", "gappy.plot()", "should have 3 values, but has 4"),
        ("plt.barh(x, y); plt.ylabel('n')", "plt.bar(x, y); plt.ylabel('n')", "no label on its x axis"),
        ("plt.hist(y); plt.axvline(3, label='mean')", "plt.hist(y); plt.axvline(2, label='mean')", "the wrong data"),
        ("plt.scatter(rows.kind[::-1], y)", "plt.scatter(rows.kind, y)", "does not show the right data"),
        (GROUPS.replace(", label=k", "").replace("legend()", "legend(rows.kind.unique())"), GROUPS, "the wrong data"),
        ("plt.scatter(x, y, label='all'); plt.legend()", GROUPS, "a name of its own for each"),
        (GROUPS.replace("label=k", "label='kind'"), GROUPS, "a name of its own for each"),
        ("plt.boxplot([x, y])", BOXES, "does not name its values"),
        (GROUPS.replace("'kind'", "x > 5"), GROUPS, "each group a colour of its own"),
        ("pairs.plot.bar().legend('yx')", PAIRS, "has “x” on the wrong data"),
        (
            "plt.plot(x, y); plt.plot(x, 2 * y); plt.legend(['test', 'train'])",
            "plt.plot(x, y, label='train'); plt.plot(x, 2 * y, label='test'); plt.legend()",
            "has “train” on the wrong data",
        ),
        (BOXES.replace("],", "], usermedians=[5, 2],", 1), BOXES, "should be 2.25 at “y”, but is 2"),
        (BOXES.replace("[x, y]", "[y, x]"), BOXES, "does not show the right data"),
        ("plt.plot(x, y)", BOXES, "should show boxes, but shows a line"),
        ("plt.subplot(projection='3d').scatter(x, y, x)", "plt.scatter(x, y)", "shows no series"),
        (CURVE.replace("100", "200").replace("h(t)", "h(1.05 * t)"), CURVE, "does not show the right data"),
        (CURVE.replace("5, 100", "3, 80"), CURVE, "does not show the right data"),
        ("plt.plot(0.99 ** np.arange(99))", "plt.plot(0.99 ** np.arange(100))", "should have 100 values"),
    ],
)
def test_another_picture_does_not(actual, expected, words):
    with pytest.raises(Mismatch) as mismatch:
        compare(drawn(actual), drawn(expected), Tolerance())
    assert words in str(mismatch.value)


@pytest.mark.parametrize("names", ["['Cats', 'Ants', 'Dogs', 'Bees']", "['Katze', 'Ameise', 'Hund', 'Biene']"])
def test_bars_in_any_order_may_have_other_names(names):
    tolerance = Tolerance(any_row_order=True)
    compare(drawn(f"plt.bar({names}, [4, 3, 1.5, 1])"), drawn("by_name.plot.bar()"), tolerance)
    with pytest.raises(Mismatch):
        compare(drawn(f"plt.bar({names}, [4, 3, 2, 1])"), drawn("by_name.plot.bar()"), tolerance)
