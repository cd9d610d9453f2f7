"""The look of the feedback's pictures. Yours and the right one differ in shape as well as in colour."""

import numpy as np

YOURS = {"color": "#c2410c", "linestyle": "-", "linewidth": 2, "label": "yours", "zorder": 3}
RIGHT = {"color": "#1d4ed8", "linestyle": "--", "linewidth": 2, "label": "right", "zorder": 4}
DATA = {"color": "#6b7280", "s": 18}


def legend(figure):
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)


def keep_in_view(axes, right, yours):
    """Shows both where that leaves the right one readable. Returns a remark if yours had to be cut off."""
    low, high = np.min(right), np.max(right)
    span = (high - low) or 1
    yours = np.clip(np.nan_to_num(yours, nan=low), low - 3 * span, high + 3 * span)
    bottom, top = min(low, yours.min()), max(high, yours.max())
    axes.set_ylim(bottom - 0.06 * (top - bottom or 1), top + 0.06 * (top - bottom or 1))
    return " Yours runs off the picture." if np.isin(yours, [low - 3 * span, high + 3 * span]).any() else ""
