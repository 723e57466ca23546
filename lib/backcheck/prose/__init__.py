"""What a message says: its claims, guesses and admissions."""

_LETTERS = bytes(code if chr(code).isalpha() and code < 128 else 32 for code in range(256))


def letter_runs(lowered: str) -> frozenset[str]:
    """The runs of ASCII letters in a text, which is all that a gate needs to know of it."""
    return frozenset(lowered.encode("ascii", "replace").translate(_LETTERS).decode().split())
