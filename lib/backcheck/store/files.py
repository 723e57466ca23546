"""Reading and writing files without hanging, tearing or racing."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

BLOCK_BYTES = 64 * 1024
_BINARY = getattr(os, "O_BINARY", 0)


class TooLargeError(OSError):
    """Reading on would pass a limit."""


def open_regular(path: str) -> BinaryIO:
    """Open a regular file. A pipe or device, which could block for ever, raises OSError."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | _BINARY)
    except ValueError as error:
        raise OSError("not a usable path") from error
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError("not a regular file")
    return open(descriptor, "rb", buffering=BLOCK_BYTES)


def read_whole(path: str, limit: int) -> bytes:
    with open_regular(path) as file:
        size = os.fstat(file.fileno()).st_size
        if size > limit:
            raise TooLargeError(f"larger than {limit:,} bytes")
        return file.read(size)


def read_tail(path: str, limit: int) -> bytes:
    with open_regular(path) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - limit))
        return file.read(min(size, limit))


def lines_backward(path: str, budget: int, end: int | None = None) -> Iterator[bytes]:
    """Yield lines from the last, or from byte `end`; raise TooLargeError past `budget` bytes."""
    with open_regular(path) as file:
        size = file.seek(0, os.SEEK_END)
        size = position = size if end is None else max(0, min(end, size))
        pieces: list[bytes] = []  # of the line that crosses blocks, last piece first
        while position:
            if size - position >= budget:
                raise TooLargeError(f"more than {budget:,} bytes back")
            step = min(BLOCK_BYTES, position)
            position = file.seek(position - step)
            start, *lines = file.read(step).split(b"\n")
            if lines:
                lines[-1] += b"".join(reversed(pieces))
                pieces.clear()
                yield from reversed(lines)
            pieces.append(start)
        yield b"".join(reversed(pieces))


def lines_forward(path: str, longest: int) -> Iterator[bytes | None]:
    """Yield lines from first to last, and None for each one over `longest` bytes."""
    with open_regular(path) as file:
        if os.fstat(file.fileno()).st_size < longest:
            yield from file
        while line := file.readline(longest):
            if len(line) < longest or line.endswith(b"\n"):
                yield line
                continue
            while line and not line.endswith(b"\n"):
                line = file.readline(BLOCK_BYTES)
            yield None


def private_folder(path: str) -> None:
    """Create a folder, and any missing parents, for this user alone."""
    parent = os.path.dirname(path)
    if parent and parent != path and not os.path.isdir(parent):
        private_folder(parent)
    os.makedirs(path, mode=0o700, exist_ok=True)


def write_atomic(path: str, content: bytes, mode: int = 0o600, *, durable: bool = False) -> None:
    """Replace a file in one step. `durable` also guards against a power cut, at a cost."""
    draft = _unique(path, "tmp")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(descriptor)
        os.chmod(draft, mode)
        os.replace(draft, path)
    except BaseException:
        discard(draft)
        raise


def take(path: str, limit: int) -> tuple[bytes, float] | None:
    """Remove a file, and return its content and time. Of racing callers, one gets it."""
    taken = _unique(path, "taken")
    try:
        os.rename(path, taken)
    except FileNotFoundError:
        return None
    try:
        return read_whole(taken, limit), os.stat(taken).st_mtime
    finally:
        discard(taken)


def discard(path: str) -> None:
    """Remove a file, if that can be done."""
    try:
        os.unlink(path)
    except OSError:
        return


def _unique(path: str, suffix: str) -> str:
    return f"{path}.{os.urandom(6).hex()}.{suffix}"
