"""Bytes as people save them."""

import pytest

from lingrade.common.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_cut_within_a_character_keeps_all_before_it(encoding):
    content = '{"θ": "🙂'.encode(encoding)
    assert decode(content) == ('{"θ": "🙂', encoding)
    for lost in (1, 2, 3):
        assert decode(content[:-lost], may_be_cut=True) == ('{"θ": "', encoding)


@pytest.mark.parametrize(("text", "legacy"), [("André", "cp1252"), ("“CAFÉ”", "cp1252"), ("Groß", "cp437")])
def test_a_last_accent_is_not_taken_for_a_cut(text, legacy):
    assert decode(text.encode(legacy), legacy) == (text, legacy)
