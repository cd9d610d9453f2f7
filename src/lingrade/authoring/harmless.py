"""Whether a student's function only computes. A suite runs unconfined, so no other code of theirs may go into one."""

import ast
import builtins
import math
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

IMPORTS = {"math": "import math", "np": "import numpy as np", "Counter": "from collections import Counter"}
_BUILT_IN = """abs all any bool dict divmod enumerate filter float frozenset int isinstance iter len list map max min
    next range reversed round set sorted str sum tuple type zip ValueError ZeroDivisionError IndexError KeyError"""
_OF_NUMPY = """T all any append arange argmax argmin argpartition argsort around array array_equal array_split asarray
    astype atleast_1d atleast_2d average bincount c_ choice clip column_stack concatenate corrcoef count_nonzero cov
    cumsum default_rng delete det diag diagonal diff dot dtype e einsum empty expand_dims eye flatten flip float32
    float64 full hstack identity inf inner insert int32 int64 integers inv isclose isin item linalg linspace lstsq max
    mean median min multi_dot nan nan_to_num ndim newaxis nonzero norm ones ones_like outer permutation pi pinv prod
    ptp r_ random ravel repeat reshape round searchsorted setdiff1d shape shuffle size solve sort split squeeze stack
    std sum swapaxes take tile tolist trace transpose uniform union1d unique var vstack where zeros zeros_like"""
_ATTRIBUTES = {
    *_OF_NUMPY.split(),
    *(name for name, value in vars(np).items() if isinstance(value, np.ufunc)),
    *(name for kind in (list, set, str, Counter, math) for name in dir(kind) if not name.startswith(("_", "format"))),
} - {"encode"}
_REFUSED = (ast.While, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom, ast.ClassDef, ast.With, ast.Match)


def objections(function: ast.FunctionDef, others: Collection[str]) -> Iterator[str]:
    """Each completes "It uses ...". It may call the `others` of the course's functions."""
    nodes = list(ast.walk(function))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    # A name that is set anywhere may still mean the built-in one elsewhere.
    own = {*own, *(node.arg for node in nodes if isinstance(node, ast.arg))}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    known = {*_BUILT_IN.split(), *IMPORTS, *others, *(name for name in own if name not in vars(builtins))}
    for node in nodes:
        if isinstance(node, _REFUSED):
            yield f"`{ast.unparse(node).split()[0]}`"
        elif isinstance(node, ast.Name) and (node.id not in known or node.id.startswith("__")):
            yield f"`{node.id}`"
        elif isinstance(node, ast.Attribute) and (node.attr not in _ATTRIBUTES or not isinstance(node.ctx, ast.Load)):
            yield f"`.{node.attr}`"
        elif isinstance(node, ast.FunctionDef) and node.decorator_list:
            yield "a decorator"
