"""People's text as HTML that can run nothing, load nothing and lead nowhere."""

import html
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST_MARKDOWN, _LONGEST_FORMULA = 20_000, 2000
_MACRO = re.compile(r"\\((re)?new|def|let|Declare)")  # one that calls itself twice would never finish
_ELEMENTS = re.compile(
    r"m(ath|row|[ion]|text|space|frac|sqrt|root|style|su[bp]|subsup|under|over|underover|table|t[rd])"
)
_ATTRIBUTES = {"display", "displaystyle", "accent", "stretchy", "fence", "form", "mathvariant", "linethickness"}
_ATTRIBUTES |= {"columnalign", "movablelimits"}
_BARS, _OPENING, _CLOSING = set("|‖"), set("([{⟨"), set(")]}⟩")


def prose(text: str) -> Markup:
    """Escaped first; then `backticks` become code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def explanation(text: str) -> Markup:
    """The course's own words on a mistake: as `prose`, and with $formulas$."""
    pieces = re.split(r"(`[^`]+`)|\$(\S(?:[^$]*\S)?)\$", text)
    inline = {"display_mode": False}
    return Markup("").join(
        Markup(_formula(piece, inline)) if number % 3 == 2 else prose(piece)
        for number, piece in enumerate(pieces)
        if piece
    )


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """With $formulas$, as MathML. HTML, links and images stay as they were typed."""
    if len(text) > _LONGEST_MARKDOWN:
        return Markup('<p class="verbatim">{}</p>').format(text)
    return Markup(_parser().render(text))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True}).disable(["link", "image", "autolink", "reference"])
    # A formula may have spaces inside its dollars or digits beside them. With both, as in "$5 or $6", it is money.
    for is_spaced in (False, True):
        dollarmath_plugin(
            parser,
            allow_labels=False,
            allow_space=is_spaced,
            allow_digits=not is_spaced,
            double_inline=True,
            renderer=_formula,
        )
    # The page's own outline must not depend on what someone typed.
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>")
    parser.add_render_rule("fence", _fence)
    return parser


def _fence(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """What follows the backticks may be the first words of an answer, rather than a language."""
    info = tokens[index].info.strip()
    words = "" if info in {"", "python", "py"} else f"{info}\n"
    return f"<pre><code>{escape(words + tokens[index].content)}</code></pre>\n"


def _formula(latex: str, options: dict[str, Any]) -> str:
    return _converted(latex, "block" if options["display_mode"] else "inline")


@lru_cache(maxsize=1024)
def _converted(latex: str, display: str) -> str:
    try:
        if len(latex) <= _LONGEST_FORMULA and not _MACRO.search(latex):
            latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)  # which the converter lacks
            return _mathml(convert_to_element(latex, display=display))
    except Exception:  # it raises what it likes on malformed LaTeX
        pass
    return f"<code>{escape(latex)}</code>"


def _mathml(element: Element, before: Element | None = None) -> str:
    tag = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    kept = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if tag == "mspace" and re.fullmatch(r"[0-2](\.\d+)?em", element.get("width", "")):
        kept["width"] = element.attrib["width"]
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in (kept | _as_in_tex(element, before)).items())
    children = "".join(map(_mathml, element, [None, *element]))
    tag = "mo" if _is_function(element) else tag
    return f"<{tag}{attributes}>{escape(_text(element))}{children}</{tag}>"


def _as_in_tex(element: Element, before: Element | None) -> dict[str, str]:
    """A browser stretches a bar to the tallest thing in its formula, and spaces any sign as if it had two sides."""
    sign = _text(element) if element.tag == "mo" else ""
    if sign in _BARS | _OPENING | _CLOSING and not element.get("fence"):  # which `\\left` and `\\right` set
        gap = "0.1em" if sign in _BARS else "0"  # or a bar would touch a fraction's line
        return {"stretchy": "false", "lspace": gap, "rspace": gap}
    if sign in ("+", "\N{MINUS SIGN}") and before is not None and before.tag == "mo":
        return {"form": "prefix"} if _text(before) in _OPENING | set(",=<>≤≥≈·") else {}
    return {"lspace": "0.17em", "rspace": "0.17em"} if _is_function(element) else {}


def _is_function(element: Element) -> bool:
    return element.tag == "mi" and len(_text(element)) > 1  # such as `ln`


def _text(element: Element) -> str:
    return html.unescape(element.text or "")
