"""What the build adds to a handout for students alone: the settings, folded cells, and the cell that checks their work.

Reading a notebook takes it all off again. So no grade depends on it, and a new due date outdates no result.
"""

import ast
import re

from lingrade.notebooks.code.parse import syntax_tree

# Colab shows such a first line in place of the code. Formatters leave a line alone that ends so.
_TITLE, _KEEP = "# @title ", "  # fmt: skip"
_CHECK_TITLE = f"{_TITLE}Check your work. Run this cell as often as you like."
_UNPACK = 'exec(__import__("zlib").decompress(__import__("base64").b64decode("'
_CHECK = re.compile(
    rf'(?m)^(?:{re.escape(_CHECK_TITLE)}|{re.escape(_UNPACK)}([A-Za-z0-9_+/=]*)"\)\), {{.{{,30}}}}\)(?:{_KEEP})?)$\n?'
)
_STRING = "|".join(rf"{quote}[^{quote}\\\n]*(?:\\.[^{quote}\\\n]*)*{quote}" for quote in "'\"")
_FOLDED = re.compile(rf"(?m)^{_TITLE}.*\nexec\(({_STRING})\){_KEEP}$")
_BEGIN, _END = "<!-- settings -->", "<!-- /settings -->"


def with_settings(title_cell: str, text: str) -> str:
    heading, _, rest = title_cell.partition("\n\n")
    return f"{heading}\n\n{_BEGIN}\n\n{text}\n\n{_END}\n\n{rest}".rstrip("\n")


def folded(code: str) -> str:
    """In two lines, as VS Code folds no cell by its metadata."""
    comment = re.match(r"#+ *(.+)", code)
    return f"{_TITLE}{comment[1] if comment else 'Run this cell; you need not read it.'}\nexec({code!r}){_KEEP}"


def unpacking(packed: str, notebook: str) -> str:
    """The line that runs a packed program, which finds the value of the expression `notebook` under that name."""
    return f'{_UNPACK}{packed}")), {{"notebook": {notebook}}}){_KEEP}'


def check_cell(packed: str) -> str:
    return f"{_CHECK_TITLE}\n{unpacking(packed, 'globals()')}"


def packed_in(text: str) -> str:
    return "".join(_CHECK.findall(text))


def undressed(text: str) -> str:
    """Of a cell, or of a whole script. Whatever a student wrote beside the build's lines stays."""
    if _UNPACK in text or _TITLE in text:
        text = _FOLDED.sub(_unfolded, _CHECK.sub("", text))
    above, _, rest = text.partition(_BEGIN)
    _, end, below = rest.partition(_END)
    # In an exported script, each line of prose starts with a #.
    return above.removesuffix("# ") + re.sub(r"\A\n?(#? ?\n)?", "", below) if end else text


def _unfolded(found: re.Match[str]) -> str:
    match syntax_tree(found[1], "eval"):
        case ast.Expression(body=ast.Constant(value=str(code))):
            return code
    return found[0]
