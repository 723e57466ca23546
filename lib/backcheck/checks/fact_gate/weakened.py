"""Moved to `actions.unsaid`. This goes with its last caller."""


def weakened(*_: object) -> None:
    return None
