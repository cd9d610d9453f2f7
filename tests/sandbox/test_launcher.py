import sys
import threading

import pytest

from lingrade.sandbox import launch
from lingrade.sandbox.settings import Settings


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_launcher_closes_though_its_zygote_misses_the_signal(monkeypatch):
    launcher = launch.ForkingLauncher(Settings([], [], [], memory_mb=512, disk_mb=16, lean=True))
    launcher.not_enforced()
    monkeypatch.setattr(launch.os, "kill", lambda pid, signal: None)
    closing = threading.Thread(target=launcher.close, daemon=True)
    closing.start()
    closing.join(60)
    assert not closing.is_alive()
