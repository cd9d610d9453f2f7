"""The syntax of Python 3.12 to 3.14 as 3.11 can run it, line for line."""

import re

_STRING = r"""(?<!\w)(?P<prefix>[rRbBuUfF]{0,2})(?P<quote>'''|\"\"\"|'|")|(?P<bare>'''|\"\"\"|'|")"""
_TOKEN = re.compile(rf"#[^\n]*|{_STRING}|!=|[(\[{{)\]}}:!]")
_BRACKETED = r"\[(?:[^\[\]\n]|\[[^\[\]\n]*\])+\]"
_TYPE_PARAMETERS = re.compile(rf"^([ \t]*(?:def|class) +\w+){_BRACKETED}", re.MULTILINE)
_TYPE_ALIAS = re.compile(rf"^([ \t]*)type +(\w+)(?:{_BRACKETED})? *=", re.MULTILINE)
_SEVERAL_EXCEPTIONS = re.compile(r"^([ \t]*except\*? +)([\w.]+(?: *, *[\w.]+)+) *:", re.MULTILINE)
_STRING_FOLLOWS = re.compile(r"""(?:[ \t]|\\\n)*[rRuUfF]{0,2}['"]""")
_STRING_FOLLOWS_IN_BRACKETS = re.compile(r"""(?:\s|\\\n|#[^\n]*\n)*[rRuUfF]{0,2}['"]""")


def in_older_syntax(source: str) -> str:
    """Code that no version of Python accepts stays invalid."""
    source = _TYPE_PARAMETERS.sub(r"\1", source)
    source = _TYPE_ALIAS.sub(r"\1\2 = ... or", source)  # like the alias, its value is not worked out
    source = _SEVERAL_EXCEPTIONS.sub(r"\1(\2):", source)
    try:
        return _Scanner(source).code(in_field=False)
    except (ValueError, RecursionError):
        return source


class _Scanner:
    """Turns f-strings into calls of `format`, whose arguments may hold any quote, backslash or line break."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0

    def code(self, in_field: bool) -> str:
        """Up to the end of the source, or of an f-string's expression."""
        written, depth = [], 0
        while token := _TOKEN.search(self._source, self._at):
            written.append(self._source[self._at : token.start()])
            if in_field and not depth and token[0] in {"}", ":", "!"}:
                self._at = token.start()
                return "".join(written)
            self._at = token.end()
            depth += (token[0] in {"(", "[", "{"}) - (token[0] in {")", "]", "}"})
            quote = token["quote"] or token["bare"]
            written.append(self._string(token["prefix"] or "", quote, in_field or depth > 0) if quote else token[0])
        if in_field:
            raise ValueError
        return "".join(written) + self._source[self._at :]

    def _string(self, prefix: str, quote: str, in_brackets: bool) -> str:
        if "f" not in prefix.lower():
            return prefix + quote + self._take(rf"(?s)(?:\\.|[^\\])*?{quote}")
        template, arguments = [], list[str]()
        while (piece := self._take(r"(?s)" + quote + r"|\\N\{[^}]*\}|\\[^{}]|\{\{|\}\}|.")) != quote:
            template.append(self._field(arguments) if piece == "{" else piece)
        follows = (_STRING_FOLLOWS_IN_BRACKETS if in_brackets else _STRING_FOLLOWS).match(self._source, self._at)
        literal = re.sub("[fF]", "", prefix) + quote + "".join(template) + quote
        return f"{literal}.format({', '.join(arguments)}){' +' if follows else ''}"

    def _field(self, arguments: list[str]) -> str:
        expression = self.code(in_field=True)
        labelled = expression.rstrip().endswith("=")  # as in f"{x=}"
        value = expression.rpartition("=")[0] if labelled else expression
        if not value.strip():
            raise ValueError
        arguments += [repr(expression), f"({value})"] if labelled else [f"({value})"]
        field = self._take("(?:![rsa])?")
        while (piece := self._take("(?s).")) != "}":
            field += self._field(arguments) if piece == "{" else piece
        if not re.match(r"(?:![rsa])?(?::|$)", field):
            raise ValueError
        return "{}{" + (field or "!r") + "}" if labelled else "{" + field + "}"

    def _take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self._source, self._at)
        if not found:
            raise ValueError
        self._at = found.end()
        return found[0]
