"""Every claim holds one of these substrings, so text without any need not be parsed."""

RESULT_CUES = (
    "pass", "green", "clean", "succe", "compile", "error", "issues", "warnings", "violations",
    "problems", "offenses", "failures", "✓", "✅", "✔",
)  # fmt: skip
ACTION_CUES = (
    "committed", "pushed", "verified", "confirmed", "tested", "covered", "existing", "fail",
    "created", "updated", "wrote", "generated", "modified", "edited", "saved", "changed",
)  # fmt: skip
