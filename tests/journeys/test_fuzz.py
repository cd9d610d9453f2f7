"""Each parser gives a result or its own refusal, within the caps of benchmarks/fuzz.py."""

import json
import sys
from itertools import islice

import pytest

if sys.platform != "linux":
    pytest.skip("the caps need Linux", allow_module_level=True)

from fuzz import trials, verdict
from fuzz_targets import PARSERS


def reply(**fields):
    return json.dumps({"token": "1f", **fields})


def sheet(rows):
    return PARSERS["workbooks"].samples[0].decode().replace("</sheetData>", f"{rows}</sheetData>")


HANG = 10  # CPU seconds, so that a slow machine fails nothing
SAME_HASH = [number * sys.hash_info.modulus for number in range(30_000)]
RECEIPT = "hw1_ada_attempt_2026-03-02-21-26-00.txt\n\n"
FINDS = {
    "a set of numbers with one hash": ("replies", reply(value={"set": SAME_HASH}), "refused"),
    "keys with one hash": ("replies", reply(value={"dict": [[key, 0] for key in SAME_HASH]}), "refused"),
    "endless empty rows": ("replies", reply(value={"array": ["<f8", [10**6, 10**6, 0], ""]}), "refused"),
    "an error for each of many items": ("replies", reply(changed=[""] * 2_000_000), "refused"),
    "more items than can be encoded": ("replies", reply(value=[0] * 400_000), "refused"),
    "a day too large for C": ("times", "99999999999999999999/03/2026 21:26", "refused"),
    "a day too long for int": ("times", f"{'9' * 5000} March 2026 21:26", "refused"),
    "many rows, each tried in every language": ("times", "9:26\n" * 50_000, "refused"),
    "such a day in a name": ("downloads", "4021-77 - Ada Quill - 99999999999 Mar 2026 926 PM - hw1.ipynb", "read"),
    "a name of underscores": ("downloads", "a_" * 10_000, "read"),
    "a name of spaces": ("downloads", f"a{' ' * 19_000}b.ipynb", "read"),
    "a receipt of spaces": ("downloads", RECEIPT + " " * 60_000, "read"),
    "a receipt with a blank name": ("downloads", RECEIPT + "Name:" + " " * 60_000, "read"),
    "a wide header over many short rows": ("rosters", "id" + ",a" * 1900 + "\nx" * 45_000, "refused"),
    "a row far down": ("workbooks", sheet('<row r="99999999999"/>'), "refused"),
}


@pytest.mark.parametrize("find", FINDS)
def test_what_once_hung_or_crashed(find, tmp_path):
    parser, text, expected = FINDS[find]
    assert verdict(PARSERS[parser], text.encode(), tmp_path, HANG) == expected


@pytest.mark.parametrize("parser", PARSERS)
def test_mutated_input(parser, tmp_path):
    verdicts = {outcome for _, outcome in islice(trials(parser, 0, tmp_path, HANG), 60)}
    assert verdicts <= {"read", "refused"}
