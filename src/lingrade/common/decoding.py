"""The one place where bytes that people saved become text."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def encoding_of(content: bytes, legacy: str = "cp1252") -> str:
    """Unicode, or the `legacy` code page. Among all code pages, a few accented names would be too little to go by."""
    import chardet  # slow to load, and most commands decode nothing

    # charset-normalizer and UnicodeDammit garble a file that ends in the middle of a character.
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=(*_UNICODE, legacy),
        no_match_encoding=legacy,
        compat_names=False,
    )
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def decode(content: bytes, legacy: str = "cp1252") -> str:
    return content.decode(encoding_of(content, legacy), "replace")
