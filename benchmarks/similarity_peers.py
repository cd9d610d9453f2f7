"""Two other detectors, for benchmarks/similarity_real.py. Neither comes with lingrade: see docs/measurements.md."""

import importlib
import io
import itertools
import json
import subprocess
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


class Reading(NamedTuple):
    run: int  # the length of a fingerprint: tokens for Dolos, characters for copydetect
    common: float  # fingerprints that more than this share of the class has are ignored


class Cut(NamedTuple):
    """A pair is listed if it reaches both."""

    similarity: float
    overlap: int


Scores = dict[tuple[int, int], Cut]
LEAST_SIMILARITY = 0.2

_DOLOS = """
import { Dolos } from "@dodona/dolos-lib";
import { File } from "@dodona/dolos-core";
import { json } from "node:stream/consumers";
const { texts, course, options, least } = await json(process.stdin);
const files = texts.map((text, number) => new File(String(number), text));
const report = await new Dolos(options).analyze(files, "", new File("course", course));
const pairs = report.allPairs().filter((pair) => pair.similarity >= least);
console.log(JSON.stringify(pairs.map((p) => [+p.leftFile.path, +p.rightFile.path, p.similarity, p.overlap])));
"""


def dolos(installed_in: Path, texts: Sequence[str], course: str, reading: Reading) -> Scores:
    options = {"language": "python", "kgramLength": reading.run, "kgramsInWindow": 1}  # every fingerprint is kept
    options["maxFingerprintCount"] = _most_holders(texts, reading)
    given = json.dumps({"texts": texts, "course": course, "options": options, "least": LEAST_SIMILARITY})
    command = ["node", "--input-type=module", "--eval", _DOLOS]
    pairs = json.loads(subprocess.check_output(command, input=given, text=True, cwd=installed_in))
    return {(first, second): Cut(similarity, overlap) for first, second, similarity, overlap in pairs}


def copydetect(texts: Sequence[str], course: str, reading: Reading) -> Scores:
    """It has no setting for common fingerprints, so they are given to it as boilerplate."""
    tool = importlib.import_module("copydetect")
    held = Counter(each for text in texts for each in _hashes(text, reading.run))
    boilerplate = _hashes(course, reading.run) | {each for each in held if held[each] > _most_holders(texts, reading)}
    prints = [_fingerprint(text, reading.run, list(boilerplate)) for text in texts]
    scores = {}
    for (first, ours), (second, theirs) in itertools.combinations(enumerate(prints), 2):
        if not ours.hashes.isdisjoint(theirs.hashes):
            overlap, similarities, _ = tool.compare_files(ours, theirs)
            if min(similarities) >= LEAST_SIMILARITY:
                scores[first, second] = Cut(min(similarities), overlap)
    return scores


def _most_holders(texts: Sequence[str], reading: Reading) -> int:
    return max(3, round(reading.common * len(texts)))


@cache
def _hashes(text: str, run: int) -> frozenset[int]:
    return frozenset(_fingerprint(text, run, []).hashes)


def _fingerprint(text: str, run: int, boilerplate: list[int]) -> Any:
    tool = importlib.import_module("copydetect")
    return tool.CodeFingerprint("", run, 1, boilerplate, language="python", fp=io.StringIO(text))
