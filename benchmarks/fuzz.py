"""Mutated input for each parser: it must give a result or its own refusal, within caps on CPU time and memory.

python benchmarks/fuzz.py [--seconds 25] [--seed N] [PARSER ...]
"""

import argparse
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil
from fuzz_targets import PARSERS, Parser

CPU_SECONDS = 2  # for one input
MEMORY_BYTES = 500 << 20
_LONGEST_RUN = 60_000  # about the most that a name in a zip can have
_TOKENS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%'(),-./09:;<=[\\]_a{}\xff"),
    *(text.encode() for text in ("\u00b2", "\u0663", "\u0130", "\u2028", "\ufeff", "\ufdfa", "\u0301", "\U0001f600")),
    *b"null true NaN -1 1e999 99999999999999999999 [] {} .. \\ud800 \\u0000 \\n".split(),
]


class TooSlow(BaseException):
    """Not an Exception, which a parser might take for damage."""


def mutated(chance: random.Random, samples: Sequence[bytes]) -> bytes:
    data = chance.choice(samples)
    for _ in range(chance.choice([1, 1, 2, 4])):
        words = [match.span() for match in re.finditer(rb"\w+|\W", data[:5000])] or [(0, 0)]
        first = chance.randrange(len(words))
        start, end = words[first][0], words[min(first + chance.choice([0, 0, 1, 2, 5, 12]), len(words) - 1)][1]
        if chance.random() < 0.3:
            end = (start := chance.randint(0, len(data))) + 1
        other = chance.choice(samples)
        piece = chance.choice([chance.choice(_TOKENS), other[chance.randrange(len(other)) :][: chance.randint(1, 40)]])
        match chance.randrange(12):
            case 0:
                data = data[:start]
            case 1 | 2:
                data = data[:start] + data[end:]
            case 3 | 4:
                data = data[:start] + chance.randbytes(1) + data[start + 1 :]
            case 5 | 6:  # long and repetitive, which is what slows a regular expression
                unit = chance.choice([data[start:end] or piece, piece])
                run = unit * (chance.choice([200, 5000, _LONGEST_RUN]) // len(unit))
                data = data[:start] + run + data[chance.choice([start, end, len(data)]) :]
            case _:
                data = data[:start] + piece + data[chance.choice([start, end]) :]
    return data


@contextmanager
def capped(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TooSlow

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGPROF, stop)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY_BYTES, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def verdict(parser: Parser, data: bytes, folder: Path, seconds: float = CPU_SECONDS) -> str:
    """`read`, `refused`, or what went wrong and where."""
    try:
        with capped(seconds):
            parser.read(data, folder)
    except parser.refusals:
        return "refused"
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "/src/lingrade/" in frame.filename] or frames
        return f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
    return "read"


def trials(name: str, seed: int, folder: Path, seconds: float = CPU_SECONDS) -> Iterator[tuple[bytes, str]]:
    """Without end. The samples come first, uncapped: they must be read, and they do the imports."""
    parser = PARSERS[name]
    for sample in parser.samples:
        parser.read(sample, folder)
    for number in count():
        data = mutated(random.Random(f"{seed} {number}"), parser.samples)
        yield data, verdict(parser, data, folder, seconds)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    arguments.add_argument("--seconds", type=float, default=25, help="of CPU time, for each parser")
    arguments.add_argument("--seed", type=int, default=0)
    options, finds = arguments.parse_args(), set[str]()
    if unknown := set(options.parsers) - set(PARSERS):
        arguments.error(f"there is no parser {min(unknown)}. There are: {', '.join(PARSERS)}")
    for name in options.parsers or PARSERS:
        end, seen = time.process_time() + options.seconds, []
        with tempfile.TemporaryDirectory() as folder:
            for data, outcome in trials(name, options.seed, Path(folder)):
                seen.append(outcome)
                if outcome not in {"read", "refused", *finds}:
                    finds.add(outcome)
                    with tempfile.NamedTemporaryFile(prefix=f"fuzz-{name}-", delete=False) as kept:
                        kept.write(data)
                    print(f"{name}: {outcome}; the input is in {kept.name}", flush=True)
                if time.process_time() > end:
                    break
        read, refused = seen.count("read"), seen.count("refused")
        print(
            f"{name}: {len(seen)} inputs, {read} read, {refused} refused, {len(seen) - read - refused} failed",
            flush=True,
        )
    sys.exit(bool(finds))


if __name__ == "__main__":
    main()
