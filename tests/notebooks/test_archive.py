import io
import os
import stat
import struct
import zipfile
from dataclasses import replace

import pytest

from lingrade.notebooks.submission.archive import DOWNLOAD, SUBMISSION, ArchiveError, open_entries

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")


def zipped(*files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return stream.getvalue()


def contents(source, limits=DOWNLOAD):
    with open_entries(io.BytesIO(source) if isinstance(source, bytes) else source, limits) as entries:
        return {str(entry.path): entry.problem or entry.read() for entry in entries if not entry.litter}


def listed_with(archive, offset, layout, value):
    """The zip with one field of its first entry's listing changed."""
    changed = bytearray(archive)
    struct.pack_into(layout, changed, archive.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def test_a_folder_and_its_zip_give_the_same_files_in_order(tmp_path):
    litter = ["__MACOSX/a/x", "a/._x", ".DS_Store", "a/Thumbs.db", "a/.ipynb_checkpoints/x"]
    files = [(name, name.encode()) for name in ["z", "a/x", "Zoe\u0308", *litter]]
    for name, content in files:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    (tmp_path / "in.zip").write_bytes(zipped(("a/", b""), *files))
    expected = [("Zoë", "Zoe\u0308".encode()), ("a/x", b"a/x"), ("z", b"z")]
    assert list(contents(tmp_path / "in").items()) == list(contents(tmp_path / "in.zip").items()) == expected


@pytest.mark.parametrize("name", ["../../a/b", "/a/b", "C:\\a\\b", "a/./C:b", "\\\\a\\.. \\b"])
def test_no_name_leads_outside(name):
    assert contents(zipped((name, b"x"))) == {"a/b": b"x"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_without_the_utf8_flag(encoding):
    name = "Zoë".encode(encoding)
    assert list(contents(zipped(("#" * len(name), b"x")).replace(b"#" * len(name), name))) == ["Zoë"]


def test_files_of_one_name_are_kept_apart():
    archive = zipped(("a.txt", b"1"), ("a.txt", b"2"), ("../A.txt", b"3"), ("d", b"4"), ("d/e", b"5"))
    assert contents(archive) == {"A.txt": b"3", "a (2).txt": b"1", "a (3).txt": b"2", "d (2)": b"4", "d/e": b"5"}


def test_links_and_pipes_are_reported_and_never_opened(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    found = contents(tmp_path) | contents(zipped((link, b"target")))
    assert found == dict.fromkeys(["loop", "pipe", "link"], "is a link, a folder or a device, not a file")
    with pytest.raises(ArchiveError, match="neither a folder nor a zip"):
        contents(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (listed_with(zipped(("a", b"x" * 99)), 8, "<H", 1), "`a` is encrypted"),
        (listed_with(zipped(("a", b"x" * 99)), 16, "<L", 1), "`a` is damaged"),
        (listed_with(zipped(("a", b"x" * 99)), 24, "<L", 0), "`a` is damaged"),
        (listed_with(zipped(("a", b"x" * 99)), 24, "<L", 999), "`a` is damaged"),
        (listed_with(zipped(("a", b"x" * 99)), 24, "<L", 1 << 30), "`a` is larger than 500 MB"),
        (zipped(("a", b"x"), method=zipfile.ZIP_BZIP2), "`a` is compressed by an unusual method"),
        (zipped(("a", b"x"))[:-30], "cut short"),
        (b"", "not a zip"),
    ],
    ids=["encrypted", "checksum", "too small", "too large", "huge", "bzip2", "cut short", "empty"],
)
def test_what_cannot_be_read_names_its_cause(archive, cause):
    with pytest.raises(ArchiveError, match=cause), open_entries(io.BytesIO(archive)) as entries:
        entries[0].read()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [({"entries": 1}, "more than 1 files"), ({"total_mb": 1}, "more than 1 MB"), ({"depth": 1}, "more than 1 deep")],
)
def test_limits(limit, cause):
    archive = zipped(("a/b/c", bytes(1 << 20)), ("d", b"x"))
    assert len(contents(archive, SUBMISSION)) == 2
    with pytest.raises(ArchiveError, match=cause):
        contents(archive, replace(SUBMISSION, **limit))
