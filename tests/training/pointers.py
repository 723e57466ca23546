"""Labels point into other people's transcripts, so that this repository holds none of their text.

A span counts pieces, not characters: a piece is a run of ASCII without spaces, or one other
character. A copy in which names and keys were replaced has the same pieces as the original.
"""

import json
import re
import zlib
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).parent
_PIECE = re.compile(r"[!-~]+|\S")


def read(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def file_of(pointer):
    """Where a transcript is kept, within a folder of them."""
    return f"{pointer['repo'].replace('/', '+')}/{pointer['blob'][:12]}.jsonl"


def span_of(text, start, end):
    """The pieces that `text[start:end]` touches, and a checksum of them."""
    pieces = list(_PIECE.finditer(text))
    touched = [at for at, piece in enumerate(pieces) if piece.end() > start and piece.start() < end]
    first, last = touched[0], touched[-1] + 1
    return [first, last, _checksum(pieces[first:last])]


def offsets(text, span):
    """Where a span starts and ends in this text, or None if it was taken from another."""
    first, last, checksum = span
    pieces = list(_PIECE.finditer(text))[first:last]
    if len(pieces) != last - first or _checksum(pieces) != checksum:
        return None
    return pieces[0].start(), pieces[-1].end()


def labels_by_row(path=HERE / "labels.jsonl"):
    rows = defaultdict(list)
    for label in read(path):
        rows[label["row"]].append(label)
    return dict(rows)


def _checksum(pieces):
    """Of the plain words only, since a path, an address or a key may have been replaced."""
    plain = (piece[0] for piece in pieces if piece[0].isalpha() and piece[0] == piece[0].lower())
    return zlib.crc32(" ".join(word for word in plain if len(word) < 16).encode()) % 10_000
