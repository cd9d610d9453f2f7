"""Bytes as people save them."""

import pytest

from lingrade.common.decoding import decode, encoding_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_cut_within_a_character_keeps_all_before_it(encoding):
    whole = '{"cells": [{"cell_type": "code", "source": "θ = 1  # 🙂'
    content = whole.encode(encoding)
    assert (decode(content), encoding_of(content)) == (whole, encoding)
    for lost in (1, 2, 3):
        assert decode(content[:-lost]).rstrip("\ufffd") == whole[:-1]


@pytest.mark.parametrize(("text", "legacy"), [("André", "cp1252"), ("“CAFÉ”", "cp1252"), ("Groß", "cp437")])
def test_a_last_accent_is_not_taken_for_a_cut(text, legacy):
    assert decode(text.encode(legacy), legacy) == text


@pytest.mark.parametrize("claim", ["", "<meta charset='windows-1252'>", "# coding: latin-1\n", "\x1b$B"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_after_a_megabyte_is_read_whatever_the_text_claims(claim, encoding):
    text = claim + "x = 1\n" * 200_000 + "# Zoë\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("rows", [0, 1, 3, 30, 3000])
def test_plain_ascii_is_utf_8_so_that_a_sheet_goes_back_without_a_mark(rows):
    sheet = "Student,ID,SIS User ID,hw1 (17)\r\n" + "".join(f'"Quill, Ada",{n},s{n},\r\n' for n in range(rows))
    assert encoding_of(sheet.encode()) == "utf-8"
