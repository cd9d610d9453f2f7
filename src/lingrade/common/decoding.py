"""The one place where bytes that people saved become text."""

import codecs
import json


def decode(content: bytes, legacy: str = "cp1252", may_be_cut: bool = False) -> tuple[str, str]:
    """The text and its encoding: Unicode if it is valid as such, or else the `legacy` code page.

    Digests rest on this, so it is a rule and not a guess. charset-normalizer and UnicodeDammit garble a notebook that
    ends in the middle of a character; chardet does not, but takes longer than parsing the notebook.
    """
    encoding = json.detect_encoding(content)
    decoder = codecs.getincrementaldecoder(encoding)("surrogatepass" if may_be_cut else "strict")
    try:
        return decoder.decode(content, final=not may_be_cut), encoding
    except UnicodeError:
        return content.decode(legacy, "replace"), legacy
