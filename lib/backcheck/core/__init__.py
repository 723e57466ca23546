"""What every layer shares: the model of a session, settings, limits and paths."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def load(module: str) -> "Any":
    """Import a module by its full name. importlib would do the same, and is slow to load."""
    return __import__(module, fromlist=["__name__"])
