"""Python, highlighted."""

from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

_LEXER = PythonLexer(stripnl=False, ensurenl=False)
_CLASSES = ((Comment, "c"), (String, "s"), (Number, "n"), (Keyword, "k"), (Operator.Word, "k"), (Name.Function, "f"))


@lru_cache(maxsize=256)
def highlighted(code: str) -> tuple[Markup, ...]:
    """Line by line."""
    lines: list[list[str]] = [[]]
    for token, text in _LEXER.get_tokens(code):
        style = next((style for kind, style in _CLASSES if is_token_subtype(token, kind)), None)
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append([])
            lines[-1].append(f'<span class="{style}">{escape(piece)}</span>' if style and piece else escape(piece))
    return tuple(Markup("".join(line)) for line in lines)
