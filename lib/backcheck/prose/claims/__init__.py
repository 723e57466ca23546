"""What a message asserts that the session's record could bear out.

Every claim hangs on one of the trigger words below. The readers start only from those, and the
gate is made of them, so a message with none is never parsed.
"""

from __future__ import annotations

from backcheck.core.enums import Kind
from backcheck.core.patterns import words

TICKS = words("✓ ✅ ✔")
SUCCESS = TICKS | words(
    "pass passes passed passing green clean cleanly succeed succeeds succeeded successful "
    "successfully success ok happy"
)
COMPILING = words("compiles compile typechecks type-checks")
FAULTS = words("errors issues warnings violations problems offenses failures regressions")
RESULT_TRIGGERS = SUCCESS | COMPILING | FAULTS

_VERBS = {
    Kind.COMMIT: "committed",
    Kind.PUSH: "pushed force-pushed",
    Kind.MERGE: "merged squash-merged",
    Kind.PULL_REQUEST: "opened created raised submitted updated open up",
    Kind.COMMENT: "posted replied commented",
    Kind.DEPLOY: "deployed redeployed published released live",
    Kind.FIXED: "fixed resolved",
    Kind.RAN: "ran reran re-ran",
    Kind.RUNNING: "running",
    Kind.FILE: "added created updated wrote rewrote generated regenerated modified edited saved "
    "changed files",
    Kind.IDENTIFIER: "commit pr",
    Kind.VERIFIED: "verified confirmed tested",
    Kind.COVERED: "covered",
    Kind.PRE_EXISTING: "pre-existing preexisting unrelated fail fails failed failing",
}
ACTION_TRIGGERS: dict[str, list[Kind]] = {}
for _kind, _listed in _VERBS.items():
    for _verb in _listed.split():
        ACTION_TRIGGERS.setdefault(_verb, []).append(_kind)


def triggers_among(said: frozenset[str], lowered: str) -> set[str]:
    """The triggers that may be in a text, given its runs of ASCII letters."""
    return {
        trigger
        for trigger in (*RESULT_TRIGGERS, *ACTION_TRIGGERS)
        if trigger in said or (not trigger.isalpha() and trigger in lowered)
    }
