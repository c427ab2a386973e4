"""tieout"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tieout.api.calls import mine

__all__ = ["mine"]

# Each name is imported when first used, so that the command line starts at once.
_HOMES = {"mine": "tieout.api.calls"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
