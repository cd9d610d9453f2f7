"""The limits on the course's own code, where a student chooses its input."""

import signal
import sys
import time

import pytest

from lingrade.suite.bounds import OutOfTime, bounded


@pytest.fixture(params=["timer", "tracer"])
def system(request, monkeypatch):
    if request.param == "tracer":
        monkeypatch.delattr(signal, "setitimer")  # as on Windows


def compute(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


@pytest.mark.parametrize("seconds", [0.02, 0, -1])
def test_computing_is_stopped(system, seconds):
    with pytest.raises(OutOfTime), bounded(seconds, 100):
        compute(20)


def test_the_limit_ends_with_the_block(system):
    with bounded(0.1, 100):
        compute(0.001)
    compute(0.2)
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_memory_is_limited_within_the_block_only():
    with pytest.raises(MemoryError), bounded(20, 100):
        bytearray(300 << 20)
    assert len(bytearray(300 << 20)) == 300 << 20
