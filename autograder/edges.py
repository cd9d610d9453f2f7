"""How near to a boundary, and how far from ordinary sizes, hidden inputs go.

A guard against rounding, such as `np.isclose` or an added 1e-6, does not make an answer wrong. These stop short of
where one would show. They are powers of 2, so that scaling or shifting by them rounds nothing.
"""

import numpy as np

BESIDE_ZERO = 2.0**-17  # a score or margin that is not 0: just under 1e-5
HAIR = 2.0**-14  # the gap between two numbers near 1 that are not equal: 6e-5
SMALL_DIVISOR = 2.0**-2  # a length or deviation. With a smaller one, 1e-6 added to its square would show
TINY, HUGE = 2.0**-10, 2.0**14  # factors for ordinary inputs


def extreme_units(spreads):
    """Factors for columns with these spreads, which make them small and huge by turns."""
    return np.resize([SMALL_DIVISOR, HUGE], len(spreads)) / spreads
