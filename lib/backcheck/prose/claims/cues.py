"""Substring tests that every claim passes, so that most text need not be parsed."""

_SUCCESS = ("pass", "green", "clean", "succe", "compile", "✓", "✅", "✔")
_FAULTS = ("error", "issues", "warnings", "violations", "problems", "offenses", "failures")
_NONE = ("no", "0", "zero")
_DEEDS = ("committed", "pushed", "verified", "confirmed", "tested", "covered")
_BLAME = ("existing", "already", "main", "master", "develop", "trunk", "base", "upstream")
_FAILING = ("fail", "red", "broken")
_WRITING = ("created", "updated", "wrote", "generated", "modified", "edited", "saved", "changed")


def may_claim_result(lowered: str) -> bool:
    has = lowered.__contains__
    return any(map(has, _SUCCESS)) or (any(map(has, _FAULTS)) and any(map(has, _NONE)))


def may_claim_action(lowered: str) -> bool:
    has = lowered.__contains__
    return (
        any(map(has, _DEEDS))
        or (any(map(has, _WRITING)) and _may_name_file(lowered))
        or (any(map(has, _FAILING)) and any(map(has, _BLAME)))
    )


def _may_name_file(lowered: str) -> bool:
    return "file" in lowered or any(rest[:1].isalpha() for rest in lowered.split(".")[1:])
