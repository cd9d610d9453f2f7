"""Code as a row of tokens: how large it is, and how far two versions differ."""

import ast
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

MOST_IN_A_SLIP = 4  # names, numbers and operators
_TOKEN = re.compile(
    r"""\n\ *
    | \w*(?:'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")
    | \d[\d.]*(?:e[-+]\d+)?j? | \w+ | \.\.\. | (?:\*\*|//|<<|>>|[-+*/@%&|^<>=!:])=? | \S""",
    re.VERBOSE,
)


class _Bare(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        had_body = bool(getattr(node, "body", None))
        super().generic_visit(node)
        if had_body and not vars(node)["body"]:
            vars(node)["body"] = [ast.copy_location(ast.Pass(), node)]
        return node


def bare(source: str) -> ast.Module:
    """Without docstrings, and without annotations in signatures."""
    tree = ast.parse(source)
    _Bare().visit(tree)
    return ast.fix_missing_locations(tree)


@lru_cache(maxsize=4096)
def tokens(source: str) -> tuple[str, ...]:
    """The same however it is laid out. A line break and the indent after it are one."""
    return tuple(_TOKEN.findall(ast.unparse(bare(source)).replace("\n\n", "\n")))


def weight(some: Sequence[str]) -> int:
    """How many names, numbers and operators. `np.sum` is one."""
    return sum(map(_counts, some))


def pieces(text: str) -> list[str]:
    """Those names, numbers and operators."""
    return list(filter(_counts, _TOKEN.findall(text)))


def changed(old: Sequence[str], new: Sequence[str]) -> tuple[int, int, int]:
    """How many of the pieces go, how many come, and in how many places."""
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    kept = sum(block.size for block in matcher.get_matching_blocks())
    return len(old) - kept, len(new) - kept, sum(kind != "equal" for kind, *_ in matcher.get_opcodes())


def _counts(token: str) -> bool:
    return token.strip() not in "()[]{},:." and token != "np"


@lru_cache(maxsize=4096)
def distance(old: str, new: str) -> int:
    """The weight of what differs. A change that is made in several places counts once."""
    before, after = tokens(old), tokens(new)
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    distinct = {(before[start:end], after[first:last]) for kind, start, end, first, last in steps if kind != "equal"}
    return sum(max(weight(removed), weight(added)) for removed, added in distinct)
