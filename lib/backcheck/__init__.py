"""Holds a coding agent to its evidence.

On a full disk, Python can cache half of a module's bytecode, and then fails to import that module
for good. The cure is here, ahead of every other module, in a file too small to be written in part.
"""

__version__ = "0.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import SourceFileLoader
    from types import CodeType
else:
    SourceFileLoader = type(__spec__.loader)  # importlib is slow to load

_get_code = SourceFileLoader.get_code


class _Uncached(SourceFileLoader):
    """Finds the cache empty, and so compiles the source and caches it again."""

    def get_data(self, path: str) -> bytes:
        return super().get_data(path) if path == self.path else b""


def _get_whole_code(self: SourceFileLoader, fullname: str) -> "CodeType | None":
    try:
        return _get_code(self, fullname)
    except (EOFError, ValueError):
        return _get_code(_Uncached(self.name, self.path), fullname)


SourceFileLoader.get_code = _get_whole_code  # type: ignore[method-assign, assignment]
