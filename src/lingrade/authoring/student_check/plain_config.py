"""Takes the place of `lingrade.config` in the packed check, as students may lack pydantic."""

from types import SimpleNamespace
from typing import Any


class _Settings(SimpleNamespace):
    def model_copy(self, update: dict[str, Any]) -> "_Settings":
        return _Settings(**vars(self) | update)


Question = Tolerance = _Settings
