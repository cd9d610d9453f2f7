"""Letting a long formula run over several lines. A browser breaks no line within MathML, so a phone would cut it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, tostring

from markupsafe import Markup

_BREAKS = set("=≈∝←→≤≥+\N{MINUS SIGN}")
_CLOSING = set(")]}|‖")


@lru_cache(maxsize=256)
def wrapping(html: Markup) -> Markup:
    """Each formula as several, side by side. A line breaks at a wide space first, and else before a sign or words."""
    return Markup(re.sub(r"<math\b.*?</math>", lambda formula: _in_pieces(formula[0]), html, flags=re.S))


def _in_pieces(formula: str) -> str:
    try:
        math = fromstring(formula)
    except SyntaxError:  # someone typed a character that XML does not allow
        return formula
    if len(math) != 1 or math[0].tag != "mrow":
        return formula
    style = f' displaystyle="{str(math.get("display") == "block").lower()}"'
    clauses = [
        "".join(
            f"<math{style}>{''.join(tostring(each, 'unicode', method='html') for each in run)}</math>" for run in runs
        )
        for runs in map(_runs, _clauses(math[0]))
    ]
    if math.get("display") != "block" and len(clauses) == 1:
        return clauses[0]
    return "".join(f'<span class="clause">{clause}</span>' for clause in clauses)


def _clauses(row: Element) -> list[list[Element]]:
    clauses: list[list[Element]] = [[]]
    for element in row:
        if element.tag == "mspace" and element.get("width", "").startswith(("1", "2")):
            clauses.append([])
        else:
            clauses[-1].append(element)
    return clauses


def _runs(clause: list[Element]) -> Iterator[list[Element]]:
    run: list[Element] = []
    for element in clause:
        sign = element.text if element.tag == "mo" else None
        follows_a_value = run and (run[-1].tag != "mo" or run[-1].text in _CLOSING)
        if element.tag == "mtext" and run and re.search(r"\s", element.text or ""):
            yield run
            run = []
        elif sign in _BREAKS and follows_a_value:
            yield run
            run = []
            element.set("form", "infix")  # or, being first, it would be spaced like the sign of a number
        run.append(element)
    yield run
