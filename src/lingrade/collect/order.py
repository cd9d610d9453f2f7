"""Which of a student's attempts counts."""

from collections.abc import Sequence
from datetime import datetime

from lingrade.attempts import Attempt, Attempts
from lingrade.config import Config

BY_HAND = "submitted"  # the source of an attempt that was found in submitted/


def should_count(config: Config, record: Attempts) -> Attempt | None:
    return record.get(record.chosen) or latest(config, record.attempts)


def latest(config: Config, attempts: Sequence[Attempt]) -> Attempt | None:
    """Of those that can be graded, if any can. Where neither times nor serials tell, the last to be collected."""
    return newest(config, [attempt for attempt in attempts if attempt.notebook] or attempts)


def newest(config: Config, attempts: Sequence[Attempt]) -> Attempt | None:
    def arrival(attempt: Attempt) -> tuple[datetime, int]:
        if attempt.time or attempt.serial or attempt.source == BY_HAND or not attempt.notebook:
            return attempt.collected, attempt.number
        # A notebook that comes again without a time may be from an old download.
        return min(other.collected for other in attempts if other.notebook == attempt.notebook), attempt.number

    in_order = sorted(attempts, key=arrival, reverse=True)
    not_older = (one for one in in_order if not any(is_older(config, one, other) for other in attempts))
    return next(not_older, in_order[0] if in_order else None)


def is_older(config: Config, one: Attempt, other: Attempt) -> bool:
    """As far as the downloads say."""
    if one.time and other.time:
        if config.local(one.time) != config.local(other.time):
            return config.local(one.time) < config.local(other.time)
        if is_rewrite(one, other):
            return True
    return one.source == other.source and bool(one.serial and other.serial and one.serial < other.serial)


def is_rewrite(one: Attempt, original: Attempt) -> bool:
    """A student can still edit a folder in the exchange after handing it in, and it keeps its time."""
    same_folder = one.source == original.source == "exchange" and one.time == original.time
    return same_folder and one.notebook != original.notebook and one.number > original.number
