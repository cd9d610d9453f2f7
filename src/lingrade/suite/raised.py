"""Explaining an exception whose message, in NumPy's or Python's words, would not tell a learner the cause."""

import re
from collections.abc import Sequence

from lingrade.sandbox.older_numpy import TOO_LONG
from lingrade.suite.oracle import Call

_CAUSES = {
    r"bitwise_xor|operand type\(s\) for \^": "In Python a power is written `**`, not `^`.",
    r"operand type.*'(builtin_function_or_)?method'": "A method is named but never called. Add `()`, as in `y.mean()`.",
    r"truth value of an array": (
        "A condition (as of `if`, `and` or `assert`), `max` or `min` is given a whole array, but takes one value. "
        "To work entry by entry, use "
        "`np.where`, `&`, `|`, `np.maximum` or `np.minimum`."
    ),
    rf"only (length-1|size-1|0-dimensional) arrays can be converted|{TOO_LONG}": (
        "An array is used where one number is needed, as by `float` or a function from `math`. NumPy's own functions "
        "take arrays."
    ),
    r"input arrays must have same number of dimensions": (
        "A flat array is joined to a table. Make it a column, of shape `(n, 1)`, or use `np.column_stack`."
    ),
    r"array must be square": "`np.linalg.solve` or `inv` is given a matrix that is not square. Is a product missing?",
    r"arrays used as indices must be of integer|only integers, slices": (
        "Something that is not an integer is used as an index. `/` and `np.zeros` give floats."
    ),
    r"Cannot cast ufunc .* from dtype\('float\d+'\) to dtype\('int": (
        "Fractions are added in place to an array of integers. Make it an array of floats first."
    ),
}
_PRODUCT = r"size (\d{1,9}) is different from (\d{1,9})"
_DOT = r"not aligned: (\d{1,9}) \(dim \d\) != (\d{1,9})"
_BROADCAST = r"broadcast together with shapes \(([\d,]{1,40})\) \(([\d,]{1,40})\)"


def explain_raised(calls: Sequence[Call], sizes: dict[str, list[int]]) -> str | None:
    """`sizes` has the length of each axis of each argument, in each of these calls, which all raised."""
    messages = [call.reply.error.message for call in calls if call.reply.error]
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, messages[0]):
            return cause
    clashes = list(filter(None, map(_clash, messages)))
    if len(clashes) < len(messages) or len(set(clashes)) < 2:  # one pair of sizes could match by chance
        return None
    names = {tuple(size + 1 for size in counts): f"one more than {what}" for what, counts in reversed(sizes.items())}
    names |= {tuple(counts): what for what, counts in reversed(sizes.items())}
    first, second = (names.get(side) for side in zip(*clashes, strict=True))
    if not (first and second):
        return None
    return (
        f"Two arrays do not fit together: an axis as long as {first} meets one as long as {second}. Look for a "
        "missing transpose or `[:, None]`, a wrong `axis`, `*` in place of `@`, or an array of the wrong size."
    )


def _clash(message: str) -> tuple[int, int] | None:
    """The two lengths that did not fit, if that is what the message says."""
    found = re.search(_PRODUCT, message) or re.search(_DOT, message)
    if found:
        return int(found[1]), int(found[2])
    found = re.search(_BROADCAST, message)
    if not found:
        return None
    shapes = ([int(size) for size in reversed(shape.split(",")) if size] for shape in found.groups())
    return next(((a, b) for a, b in zip(*shapes, strict=False) if a != b and 1 not in (a, b)), None)
