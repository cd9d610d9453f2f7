"""Process pools and progress bars, in a sandbox with one process and no screen."""

import concurrent.futures
import multiprocessing.context
import multiprocessing.pool
import sys
import threading
from collections.abc import Callable
from copy import deepcopy
from types import ModuleType
from typing import Any


class _Pool(multiprocessing.pool.ThreadPool):
    """One thread, so that every run is alike. As in a process, a task works on a copy of its arguments."""

    def __init__(self, processes: Any = None, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any) -> None:
        super().__init__(1, initializer, initargs)

    def _setup_queues(self) -> None:
        super()._setup_queues()  # type: ignore[misc]
        put = vars(self)["_quick_put"]
        vars(self)["_quick_put"] = lambda task: put(deepcopy(task))


class _Executor(concurrent.futures.ThreadPoolExecutor):
    def __init__(
        self, max_workers: Any = None, mp_context: Any = None, initializer: Any = None, initargs: Any = (), **_: Any
    ) -> None:
        super().__init__(1, initializer=initializer, initargs=initargs)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return super().submit(function, *deepcopy(args), **deepcopy(kwargs))


def run_pools_in_threads() -> None:
    context = multiprocessing.context.BaseContext
    context.Lock = lambda _: threading.Lock()  # type: ignore[method-assign, assignment, return-value]
    context.Pool = staticmethod(_Pool)  # type: ignore[method-assign, assignment]
    vars(multiprocessing)["Pool"] = _Pool
    vars(concurrent.futures)["ProcessPoolExecutor"] = _Executor


def tame_progress_bars() -> None:
    """Makes tqdm plain, if it is imported. Its widgets need a browser, and its monitor is a thread that never ends."""
    tqdm = sys.modules.get("tqdm.std")
    if not tqdm or not tqdm.tqdm.monitor_interval:
        return
    tqdm.tqdm.monitor_interval = 0
    for flavour in ("notebook", "auto", "autonotebook"):
        module = sys.modules[f"tqdm.{flavour}"] = vars(sys.modules["tqdm"])[flavour] = ModuleType(f"tqdm.{flavour}")
        vars(module).update(tqdm=tqdm.tqdm, tqdm_notebook=tqdm.tqdm, trange=tqdm.trange, tnrange=tqdm.trange)
